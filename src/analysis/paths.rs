//! Shortest call chains. One search from the goals serves every root.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Launch;
use super::graph::{Effect, Node, NodeId, Routine, Step};
use crate::finding::Label;

/// For each node that can reach a goal, the step that leads toward the nearest one.
pub struct Paths<'p, 'a> {
    launch: &'p Launch<'a>,
    /// With each step, whether it is the goal.
    toward: FxHashMap<NodeId, (usize, bool)>,
}

/// For each node, the nearest few different goals that it leads to by no step that runs once, each with
/// its distance.
pub struct NearestGoals<'p, 'a>(FxHashMap<NodeId, Vec<(usize, &'p Step<'a>)>>);

/// The calls of all nodes, by callee and then in order.
pub(super) struct Callers {
    calls: Vec<(u32, u32)>,
    /// Where each node's start, and where the last one's end.
    starts: Vec<usize>,
}

impl Callers {
    fn new(nodes: &[Node<'_>]) -> Self {
        let (mut found, mut starts) = (Vec::new(), vec![0; nodes.len() + 1]);
        for (caller, node) in nodes.iter().enumerate() {
            for (index, step) in node.steps.iter().enumerate() {
                let Some(callee) = step.effect.callee() else { continue };
                found.push((callee, (caller as u32, index as u32)));
                starts[callee] += 1;
            }
        }
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let mut calls = vec![(0, 0); found.len()];
        for (callee, call) in found.into_iter().rev() {
            starts[callee] -= 1;
            calls[starts[callee]] = call;
        }
        Self { calls, starts }
    }
}

impl<'a> Launch<'a> {
    /// A goal is a hazard, a swizzle or an added method.
    pub fn paths(
        &self,
        is_goal: impl Fn(&Step<'a>) -> bool,
        is_passable: impl Fn(&Step<'a>) -> bool,
    ) -> Paths<'_, 'a> {
        let is_wanted = |(node, index): &(NodeId, usize)| {
            let step = &self.nodes[*node].steps[*index];
            is_goal(step) && is_passable(step)
        };
        self.paths_to(self.notable.iter().copied().filter(is_wanted).collect(), &is_passable)
    }

    /// `goals` are nodes, each with the index of one of its steps.
    pub fn paths_to(
        &self,
        goals: Vec<(NodeId, usize)>,
        is_passable: impl Fn(&Step<'a>) -> bool,
    ) -> Paths<'_, 'a> {
        let mut toward = FxHashMap::default();
        let mut pending = VecDeque::new();
        for (node, step) in goals {
            toward.entry(node).or_insert((step, true));
            pending.push_back(node);
        }
        while let Some(node) = pending.pop_front() {
            for (caller, step) in self.callers(node) {
                if let Entry::Vacant(entry) = toward.entry(caller)
                    && is_passable(&self.nodes[caller].steps[step])
                {
                    entry.insert((step, false));
                    pending.push_back(caller);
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

    /// Goals with the same `key` count as one, and a node keeps at most `limit`.
    pub fn nearest_goals<'p, K: Eq + Hash + Copy>(
        &'p self,
        key: impl Fn(&'p Step<'a>) -> Option<K>,
        limit: usize,
    ) -> NearestGoals<'p, 'a> {
        let goals = self.notable.iter().map(|(node, index)| (*node, &self.nodes[*node].steps[*index]));
        let goals = goals.filter(|(_, goal)| !goal.guard.once);
        let mut pending: VecDeque<_> =
            goals.filter_map(|(node, goal)| Some((node, 0, goal, key(goal)?))).collect();
        let (mut nearest, mut seen) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
        while let Some((node, distance, goal, key)) = pending.pop_front() {
            let known = nearest.entry(node).or_default();
            if known.len() < limit && seen.insert((node, key)) {
                known.push((distance, goal));
                let callers =
                    self.callers(node).filter(|(caller, step)| !self.nodes[*caller].steps[*step].guard.once);
                pending.extend(callers.map(|(caller, _)| (caller, distance + 1, goal, key)));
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

    /// Nodes are numbered in launch order, and a root's entry comes after all that it added.
    fn first_own_node(&self, root: usize) -> NodeId {
        root.checked_sub(1).map_or(0, |previous| self.entries[previous] + 1)
    }

    /// Each with the index of the calling step.
    fn callers(&self, node: NodeId) -> impl Iterator<Item = (NodeId, usize)> {
        let Callers { calls, starts } = self.callers.get_or_init(|| Callers::new(&self.nodes));
        calls[starts[node]..starts[node + 1]].iter().map(|(caller, step)| (*caller as usize, *step as usize))
    }

    /// Steps as users see them: what each calls, at the place of the call.
    pub fn chain(&self, steps: &[&Step<'a>]) -> Vec<Label> {
        steps.iter().filter_map(|step| Some(Label::new(step.place, self.step_label(step)?))).collect()
    }

    /// `None` for a step that is the runtime's own business.
    fn step_label(&self, step: &Step<'a>) -> Option<String> {
        Some(match &step.effect {
            Effect::Hazard(hazard) => hazard.call.clone(),
            Effect::Swizzle(swizzle) => swizzle.call.to_owned(),
            Effect::Read(global) | Effect::Write { global, .. } => global.name.to_owned(),
            Effect::Use { class, how: super::Use::Message, .. } => {
                format!("a message to {}", self.process.class_label(*class))
            }
            Effect::Use { class, .. } => format!("a lookup of {}", self.process.class_label(*class)),
            Effect::RealizeAll(_) => "a scan of all classes".to_owned(),
            effect => match self.nodes[effect.callee()?].routine.as_ref()? {
                Routine::Method(definition) => self.process.definition_label(*definition),
                Routine::Function(name) => name.to_string(),
                Routine::Block => "a block".to_owned(),
            },
        })
    }
}

/// The few steps that rules look for, so that no search has to go through all of them.
pub(super) fn notable(nodes: &[Node<'_>]) -> Vec<(NodeId, usize)> {
    let steps = nodes
        .iter()
        .enumerate()
        .flat_map(|(id, node)| node.steps.iter().enumerate().map(move |(index, step)| (id, index, step)));
    let notable = steps.filter(|(.., step)| {
        matches!(step.effect, Effect::Hazard(_) | Effect::Swizzle(_) | Effect::AddMethod(_))
    });
    notable.map(|(id, index, _)| (id, index)).collect()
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
    pub fn from(&self, mut node: NodeId) -> Vec<&'p Step<'a>> {
        let mut steps = Vec::new();
        while let Some(&(index, is_goal)) = self.toward.get(&node) {
            let step = &self.launch.nodes[node].steps[index];
            steps.push(step);
            match step.effect.callee().filter(|_| !is_goal) {
                Some(callee) => node = callee,
                None => break,
            }
        }
        steps
    }
}
