//! What each root and each `+initialize` swizzles, with the arms of one idiom taken as one hook.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Launch;
use super::graph::{Effect, MethodRef, NodeId, Rewiring, Step, Swizzle};
use crate::runtime::{Holder, Process};

pub struct Hook<'h, 'a> {
    pub target: MethodRef<'a>,
    /// The method that brings the new body, if it is one.
    pub alias: Option<MethodRef<'a>>,
    pub how: Rewiring,
    /// Whether code may first add the target to the class, which keeps the change from its superclass.
    pub may_add_first: bool,
    /// The steps from the root or `+initialize` to the call that swizzles.
    pub steps: Vec<&'h Step<'a>>,
}

impl<'h, 'a> Hook<'h, 'a> {
    /// The last step in the file that installs it. A helper in another file only carries it out.
    pub fn site(&self) -> &'h Step<'a> {
        let first = self.steps[0];
        self.steps.iter().rfind(|step| step.place.file == first.place.file).unwrap_or(&first)
    }
}

impl<'a> Launch<'a> {
    /// The hooks of the roots in launch order, then the hooks of each `+initialize`.
    pub fn hooks(&self) -> Vec<Hook<'_, 'a>> {
        let is_rewiring = |step: &Step<'_>| matches!(step.effect, Effect::Swizzle(_) | Effect::AddMethod(_));
        let paths =
            self.paths(is_rewiring, |step| is_rewiring(step) || matches!(step.effect, Effect::Call(_)));
        let entries = self
            .entries
            .iter()
            .copied()
            .chain(self.initializes.iter().map(|initialize| initialize.for_class));
        let (mut hooks, mut added, mut spent) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
        for entry in entries.filter(|entry| paths.reaches(*entry)) {
            let mut found = Vec::new();
            let mut adds_unknown = false;
            // For each node, the step that calls it and the node of that step.
            let mut callers: FxHashMap<NodeId, (NodeId, &Step<'a>)> = FxHashMap::default();
            let mut pending = std::collections::VecDeque::from([entry]);
            while let Some(node) = pending.pop_front() {
                // What runs once belongs to the first root that gets there.
                let steps = self.nodes[node].steps.iter().enumerate();
                for (_, step) in
                    steps.filter(|(index, step)| !step.guard.once || spent.insert((node, *index)))
                {
                    match &step.effect {
                        Effect::Call(callee) if paths.reaches(*callee) && !callers.contains_key(callee) => {
                            callers.insert(*callee, (node, step));
                            pending.push_back(*callee);
                        }
                        Effect::AddMethod(Some(method)) => _ = added.insert(**method),
                        Effect::AddMethod(None) => adds_unknown = true,
                        Effect::Swizzle(swizzle) => {
                            added.extend(swizzle.method.filter(|_| swizzle.how == Rewiring::Replace));
                            let back = std::iter::successors(Some((node, step)), |(node, _)| {
                                callers.get(node).copied()
                            });
                            found.extend(hook(&self.process, swizzle, back.map(|(_, step)| step).collect()));
                        }
                        _ => {}
                    }
                }
            }
            hooks.extend(each_once(found).map(|hook| Hook { may_add_first: adds_unknown, ..hook }));
        }
        hooks.iter_mut().for_each(|hook| hook.may_add_first |= added.contains(&hook.target));
        hooks
    }
}

fn hook<'h, 'a>(
    process: &Process<'a>,
    swizzle: &Swizzle<'a>,
    mut steps: Vec<&'h Step<'a>>,
) -> Option<Hook<'h, 'a>> {
    steps.reverse();
    let (target, alias) = match (swizzle.method?, swizzle.other) {
        (first, Some(second)) if is_alias_of(process, first, second) => (second, Some(first)),
        (first, second) => (first, second.filter(|second| *second != first)),
    };
    Some(Hook { target, alias, how: swizzle.how, may_add_first: false, steps })
}

/// An exchange takes its methods in either order. The alias is the one that was written for it.
fn is_alias_of<'a>(process: &Process<'a>, alias: MethodRef<'a>, target: MethodRef<'a>) -> bool {
    let is_original = |method: MethodRef<'a>| {
        let mut ancestry = process.ancestry(method.class);
        ancestry.any(|class| process.system_implements(class, method.side, method.selector))
    };
    let is_in_category = |method: MethodRef<'a>| {
        let definition = process.dispatch(method.class, method.side, method.selector)?;
        Some(matches!(definition.holder, Holder::Category(_)))
    };
    let is_named_after = |a: &str, b: &str| a.len() > b.len() && a.to_lowercase().contains(&b.to_lowercase());
    if is_original(alias) != is_original(target) {
        return is_original(target);
    }
    is_named_after(alias.selector, target.selector)
        || !is_named_after(target.selector, alias.selector)
            && is_in_category(alias) == Some(true)
            && is_in_category(target) != Some(true)
}

/// One hook for each target, an exchange if there is one. Storing the old body under an alias is no hook.
fn each_once<'h, 'a>(mut hooks: Vec<Hook<'h, 'a>>) -> impl Iterator<Item = Hook<'h, 'a>> {
    hooks.sort_by_key(|hook| (hook.how != Rewiring::Exchange, hook.alias.is_none()));
    let aliases: FxHashSet<_> = hooks.iter().filter_map(|hook| hook.alias).collect();
    let mut targets = FxHashSet::default();
    hooks.into_iter().filter(move |hook| {
        (hook.alias.is_some() || !aliases.contains(&hook.target)) && targets.insert(hook.target)
    })
}
