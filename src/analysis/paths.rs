//! Shortest call chains. One search from the goals serves every root.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Launch;
use super::graph::{Effect, Node, NodeId, Routine, Step};
use crate::finding::Label;

/// For each node that can reach a goal, the step that leads toward the nearest one.
pub struct Paths<'p, 'a> {
    launch: &'p Launch<'a>,
    /// Empty if there is no goal. With each step, whether it is the goal.
    toward: Vec<Option<(usize, bool)>>,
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
        let mut toward = vec![None; if goals.is_empty() { 0 } else { self.nodes.len() }];
        let mut pending = VecDeque::new();
        for (node, step) in goals {
            toward[node].get_or_insert((step, true));
            pending.push_back(node);
        }
        while let Some(node) = pending.pop_front() {
            for &(caller, step) in &self.callers()[node] {
                if toward[caller].is_none() && is_passable(&self.nodes[caller].steps[step]) {
                    toward[caller] = Some((step, false));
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

    /// The steps that a root takes in the nodes that can reach a goal, the nearest first.
    pub fn steps_toward<'p>(
        &'p self,
        root: usize,
        paths: &'p Paths<'p, 'a>,
    ) -> impl Iterator<Item = &'p Step<'a>> {
        let first_own = self.first_own_node(root);
        let (mut pending, mut seen) = (VecDeque::from([self.entries[root]]), FxHashSet::default());
        let next_node = move || {
            let node = pending.pop_front()?;
            let steps =
                self.nodes[node].steps.iter().filter(move |step| node >= first_own || !step.guard.once);
            let callees = steps.clone().filter_map(|step| step.effect.callee());
            pending.extend(callees.filter(|callee| paths.reaches(*callee) && seen.insert(*callee)));
            Some(steps)
        };
        std::iter::from_fn(next_node).flatten()
    }

    /// Nodes are numbered in launch order, and a root's entry comes after all that it added.
    fn first_own_node(&self, root: usize) -> NodeId {
        root.checked_sub(1).map_or(0, |previous| self.entries[previous] + 1)
    }

    fn callers(&self) -> &[Vec<(NodeId, usize)>] {
        self.callers.get_or_init(|| {
            let mut callers = vec![Vec::new(); self.nodes.len()];
            for (caller, node) in self.nodes.iter().enumerate() {
                for (index, step) in node.steps.iter().enumerate() {
                    step.effect.callee().into_iter().for_each(|callee| callers[callee].push((caller, index)));
                }
            }
            callers
        })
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
        self.toward.get(node).is_some_and(Option::is_some)
    }

    /// The steps from a node to its nearest goal, which is the last of them. Empty if it has none.
    pub fn from(&self, mut node: NodeId) -> Vec<&'p Step<'a>> {
        let mut steps = Vec::new();
        while let Some(&Some((index, is_goal))) = self.toward.get(node) {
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
