//! Shortest call chains. One search from the goals serves every root.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Launch;
use super::graph::{Effect, Node, NodeId, Nodes, Routine, Step, StepId};
use crate::finding::Label;
use crate::runtime::Labels;

/// For each node that can reach a goal, the step that leads toward the nearest one.
pub struct Paths<'p, 'a> {
    launch: &'p Launch<'a>,
    /// The step to take from each node, and whether that step is the goal itself.
    toward: FxHashMap<NodeId, (StepId, bool)>,
}

/// For each node, the nearest few different goals that it leads to by no step that runs once, each with
/// its distance.
pub struct NearestGoals<'p, 'a>(FxHashMap<NodeId, Vec<(usize, &'p Step<'a>)>>);

/// For each node, the steps that call it, in order.
pub(super) type Callers = IndexVec<NodeId, SmallVec<[StepId; 1]>>;

fn find_callers(nodes: &Nodes<'_>) -> Callers {
    let mut callers: Callers = index_vec![SmallVec::new(); nodes.len()];
    for (id, step) in all_steps(nodes) {
        step.effect.callee().into_iter().for_each(|callee| callers[callee].push(id));
    }
    callers
}

fn all_steps<'n, 'a>(nodes: &'n Nodes<'a>) -> impl Iterator<Item = (StepId, &'n Step<'a>)> {
    nodes.iter_enumerated().flat_map(|(node, Node { steps, .. })| {
        steps.iter().enumerate().map(move |(index, step)| (StepId { node, index }, step))
    })
}

impl<'a> Launch<'a> {
    pub fn steps(&self) -> impl Iterator<Item = (StepId, &Step<'a>)> {
        all_steps(&self.nodes)
    }

    pub fn step(&self, id: StepId) -> &Step<'a> {
        &self.nodes[id.node].steps[id.index]
    }

    /// The shortest paths to the hazards, swizzles and added methods for which `is_goal` holds.
    pub fn paths(
        &self,
        is_goal: impl Fn(&Step<'a>) -> bool,
        is_passable: impl Fn(&Step<'a>) -> bool,
    ) -> Paths<'_, 'a> {
        let is_wanted = |id: &StepId| is_goal(self.step(*id)) && is_passable(self.step(*id));
        self.paths_to(self.notable.iter().copied().filter(is_wanted).collect(), &is_passable)
    }

    pub fn paths_to(&self, goals: Vec<StepId>, is_passable: impl Fn(&Step<'a>) -> bool) -> Paths<'_, 'a> {
        let mut toward = FxHashMap::default();
        let mut pending = VecDeque::new();
        for goal in goals {
            toward.entry(goal.node).or_insert((goal, true));
            pending.push_back(goal.node);
        }
        while let Some(node) = pending.pop_front() {
            for call in self.callers(node) {
                if let Entry::Vacant(entry) = toward.entry(call.node)
                    && is_passable(self.step(call))
                {
                    entry.insert((call, false));
                    pending.push_back(call.node);
                }
            }
        }
        Paths { launch: self, toward }
    }

    /// A root's shortest way to a goal. What runs once is done by the first root that gets there, so
    /// the root may take such a step only in a node that no earlier root reaches. `repeated` holds
    /// the ways that take no such step.
    pub fn first_path<'p>(
        &'p self,
        root: usize,
        is_goal: impl Fn(&Step<'a>) -> bool,
        repeated: &Paths<'p, 'a>,
    ) -> Vec<&'p Step<'a>> {
        let first_own = self.first_own_node(root);
        let mut callers = FxHashMap::default();
        let mut pending = VecDeque::from([self.entries[root]]);
        while let Some(node) = pending.pop_front() {
            let goal = || self.nodes[node].steps.iter().find(|step| is_goal(step)).map(|step| vec![step]);
            let end = if node >= first_own { goal() } else { Some(repeated.from(node)) };
            if let Some(end) = end {
                let back = std::iter::successors(callers.get(&node), |(caller, _)| callers.get(caller));
                let start: Vec<_> = back.map(|(_, step)| *step).collect();
                return start.into_iter().rev().chain(end).collect();
            }
            for step in &self.nodes[node].steps {
                if let Some(callee) =
                    step.effect.callee().filter(|callee| *callee >= first_own || repeated.reaches(*callee))
                    && let Entry::Vacant(entry) = callers.entry(callee)
                {
                    entry.insert((node, step));
                    pending.push_back(callee);
                }
            }
        }
        Vec::new()
    }

    /// The nearest goals of each node. Goals with the same `key` count as one, and a node keeps at most `limit`.
    pub fn nearest_goals<'p, K: Eq + Hash + Copy>(
        &'p self,
        key: impl Fn(&'p Step<'a>) -> Option<K>,
        limit: usize,
    ) -> NearestGoals<'p, 'a> {
        let goals = self.notable.iter().map(|id| (id.node, self.step(*id)));
        let goals = goals.filter(|(_, goal)| !goal.guard.once);
        let mut pending: VecDeque<_> =
            goals.filter_map(|(node, goal)| Some((node, 0, goal, key(goal)?))).collect();
        let (mut nearest, mut seen) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
        while let Some((node, distance, goal, key)) = pending.pop_front() {
            let known = nearest.entry(node).or_default();
            if known.len() < limit && seen.insert((node, key)) {
                known.push((distance, goal));
                let callers = self.callers(node).filter(|call| !self.step(*call).guard.once);
                pending.extend(callers.map(|call| (call.node, distance + 1, goal, key)));
            }
        }
        NearestGoals(nearest)
    }

    /// The goals that a root reaches, the nearest first. Only the nodes that it is first to reach are walked.
    pub fn goals_of<'p>(
        &'p self,
        root: usize,
        is_goal: impl Fn(&Step<'a>) -> bool,
        repeated: &NearestGoals<'p, 'a>,
    ) -> impl Iterator<Item = &'p Step<'a>> {
        let first_own = self.first_own_node(root);
        let (mut pending, mut seen) = (VecDeque::from([(self.entries[root], 0)]), FxHashSet::default());
        let mut goals = Vec::new();
        while let Some((node, depth)) = pending.pop_front() {
            if node < first_own {
                let beyond = repeated.0.get(&node).into_iter().flatten();
                goals.extend(beyond.map(|(distance, goal)| (depth + distance, *goal)));
            } else {
                goals.extend(
                    self.nodes[node].steps.iter().filter(|step| is_goal(step)).map(|goal| (depth, goal)),
                );
                let callees = self.nodes[node].callees().filter(|callee| seen.insert(*callee));
                pending.extend(callees.map(|callee| (callee, depth + 1)));
            }
        }
        goals.sort_by_key(|(distance, _)| *distance);
        goals.into_iter().map(|(_, goal)| goal)
    }

    /// The first node that a root added. Nodes are numbered in launch order, and a root's entry comes after all that it added.
    fn first_own_node(&self, root: usize) -> NodeId {
        root.checked_sub(1).map_or(NodeId::new(0), |previous| self.entries[previous] + 1)
    }

    fn callers(&self, node: NodeId) -> impl Iterator<Item = StepId> {
        self.callers.get_or_init(|| find_callers(&self.nodes))[node].iter().copied()
    }

    /// Steps as users see them: what each calls, at the place of the call.
    pub fn chain(&self, steps: &[&Step<'a>], labels: Labels<'_, 'a>) -> Vec<Label> {
        steps.iter().filter_map(|step| Some(Label::new(step.place, self.step_label(step, labels)?))).collect()
    }

    /// What a step calls, or `None` for the runtime's own bookkeeping.
    pub fn step_label(&self, step: &Step<'a>, labels: Labels<'_, 'a>) -> Option<String> {
        Some(match &step.effect {
            Effect::Hazard(hazard) => hazard.call.clone(),
            Effect::Swizzle { call, .. } => (*call).to_owned(),
            Effect::Read(global) | Effect::Write { global, .. } => global.name.to_owned(),
            Effect::Use { class, how: super::Use::Message, .. } => {
                format!("a message to {}", labels.class(*class))
            }
            Effect::Use { class, .. } => format!("a lookup of {}", labels.class(*class)),
            Effect::NotFollowed { obstacle, callee } => {
                format!("{}, not followed: {}", callee.unwrap_or("a call"), obstacle.reason())
            }
            Effect::RealizeAll(_) => "a scan of all classes".to_owned(),
            effect => match self.nodes[effect.callee()?].routine.as_ref()? {
                Routine::Method(definition) => labels.definition(*definition),
                Routine::Function(name) => name.to_string(),
                Routine::Block => "a block".to_owned(),
            },
        })
    }
}

/// The few steps that rules look for, so that no search has to go through all of them.
pub(super) fn notable(nodes: &Nodes<'_>) -> Vec<StepId> {
    let is_notable = |step: &Step<'_>| matches!(step.effect, Effect::Hazard(_) | Effect::Swizzle { .. });
    all_steps(nodes).filter(|(_, step)| is_notable(step)).map(|(id, _)| id).collect()
}

impl<'p, 'a> Paths<'p, 'a> {
    pub fn reaches(&self, node: NodeId) -> bool {
        self.toward.contains_key(&node)
    }

    /// The roots that reach a goal, in launch order.
    pub fn roots(&self) -> Vec<usize> {
        let roots = self.toward.keys().filter_map(|node| self.launch.entries.binary_search(node).ok());
        let mut roots: Vec<_> = roots.collect();
        roots.sort_unstable();
        roots
    }

    /// The steps from a node to its nearest goal, which is the last of them. Empty if it has none.
    pub fn from(&self, node: NodeId) -> Vec<&'p Step<'a>> {
        self.ids_from(node).map(|step| self.launch.step(step)).collect()
    }

    pub fn ids_from(&self, node: NodeId) -> impl Iterator<Item = StepId> {
        let next = |(step, is_goal): &(StepId, bool)| {
            let callee = self.launch.step(*step).effect.callee().filter(|_| !is_goal)?;
            self.toward.get(&callee).copied()
        };
        std::iter::successors(self.toward.get(&node).copied(), next).map(|(step, _)| step)
    }
}
