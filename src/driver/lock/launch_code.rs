//! Flattens the call graph of the dependencies' roots and `+initialize`s into recorded steps.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{
    Effect, Evidence, Guard, Implementation, Launch, MethodRef, NodeId, Origin, Routine, StepId, Use,
    own_work,
};
use crate::link::ObjectId;
use crate::model::{
    BodyId, LockedAction, LockedBody, LockedStep, MAX_LOCKED_COUNT, Name, NamedMethod, OrderedMap,
    OrderedSet, UnitId,
};
use crate::runtime::{Definition, Naming};

type BodyKey = (UnitId, BodyId);

#[derive(Default)]
pub struct LaunchCode {
    pub steps: FxHashMap<BodyKey, Vec<LockedStep>>,
    pub shared_work: BTreeMap<Name, LockedBody>,
}

/// All that one root or `+initialize` does itself, without what the runtime does for it.
#[derive(Default)]
struct Walk {
    /// Each node, and whether control flow decides if it runs.
    nodes: OrderedMap<NodeId, bool>,
    steps: Vec<(StepId, Guard)>,
    calls_into_own_code: u32,
}

#[derive(Clone, Copy)]
struct Recorder<'r, 'a> {
    evidence: Evidence<'a>,
    launch: &'r Launch<'a>,
}

pub fn record<'a>(evidence: Evidence<'a>, launch: &Launch<'a>) -> LaunchCode {
    let recorder = Recorder { evidence, launch };
    let starts = recorder.starts();
    let walks: Vec<_> = starts.values().map(|start| recorder.walk(*start)).collect();
    let mut users = OrderedMap::<NodeId, Vec<usize>>::default();
    for (index, walk) in walks.iter().enumerate() {
        walk.nodes.keys().for_each(|node| users.entry(*node).or_default().push(index));
    }
    // Nodes that the same walks reach are one piece of work.
    let mut pieces = OrderedMap::<&[usize], Vec<NodeId>>::default();
    users.iter().for_each(|(node, users)| pieces.entry(users).or_default().push(*node));

    let mut code = LaunchCode::default();
    let mut lists: Vec<Vec<_>> = walks.iter().map(|walk| recorder.uses_of_classes(walk)).collect();
    for (users, nodes) in pieces {
        let work = recorder.work(&walks[users[0]], &nodes);
        if let [only] = users {
            lists[*only].extend(work);
        } else if !work.is_empty() {
            let name = unused_name(&recorder.label(nodes[0]), |name| code.shared_work.contains_key(name));
            users.iter().for_each(|user| {
                lists[*user].push(step(LockedAction::Shares(name.clone()), Guard::default()))
            });
            code.shared_work.insert(name, LockedBody { steps: Some(work), ..LockedBody::default() });
        }
    }
    code.steps = starts.keys().copied().zip(lists).collect();
    recorder.add_swizzles(&starts, &mut code);
    code
}

/// `name`, or else the first of `name#2`, `name#3` and so on that is free.
pub fn unused_name(name: &str, is_taken: impl Fn(&str) -> bool) -> Name {
    let mut candidates =
        std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}#{number}")));
    candidates.find(|candidate| !is_taken(candidate)).unwrap_or_default().into()
}

fn step(action: LockedAction, Guard { may, once }: Guard) -> LockedStep {
    LockedStep { action, may, once }
}

impl<'a> Recorder<'_, 'a> {
    /// The node of each root and `+initialize` that lies in a dependency and could be read.
    fn starts(self) -> OrderedMap<BodyKey, NodeId> {
        let Launch { process, nodes, entries, initializes, .. } = self.launch;
        let body_under = |entry: NodeId| nodes[entry].callees().last();
        let roots =
            process.roots.iter().zip(entries).map(|(root, it)| (root.object, root.body(), body_under(*it)));
        let triggered: FxHashMap<_, _> = (nodes.iter().flat_map(|node| node.steps.iter()))
            .filter_map(|it| {
                if let Effect::Initialize { class, node } = it.effect { Some((class, node)) } else { None }
            })
            .collect();
        let initializes = initializes.iter().map(|initialize| {
            let Definition { holder, method, .. } = initialize.definition;
            let node = triggered.get(&process.class_holding(holder)).copied();
            (process.object_of(holder), method.body, node.or_else(|| body_under(initialize.off_main_thread)))
        });
        let start = |(object, body, node): (ObjectId, Option<BodyId>, Option<NodeId>)| {
            let unit = process.link.objects[object].id;
            self.is_in_dependency(object).then(|| self.evidence.code.body(unit, body?))??;
            Some(((unit, body?), node?))
        };
        roots.chain(initializes).filter_map(start).collect()
    }

    fn is_in_dependency(self, object: ObjectId) -> bool {
        self.evidence.plan.owners[self.launch.process.link.objects[object].owner].is_vendored
    }

    /// The user's own code is left out, so that editing it does not outdate the lock.
    fn walk(self, start: NodeId) -> Walk {
        let nodes = &self.launch.nodes;
        let mut walk = Walk::default();
        walk.nodes.insert(start, false);
        let mut stack = vec![(StepId { node: start, index: 0 }, Guard::default())];
        while let Some((id, outer)) = stack.pop() {
            let Some(step) = nodes[id.node].steps.get(id.index) else { continue };
            stack.push((StepId { index: id.index + 1, ..id }, outer));
            let guard = outer | step.guard;
            let Effect::Call(callee) = step.effect else {
                walk.steps.push((id, guard));
                continue;
            };
            if nodes[callee].steps.first().is_some_and(|first| !self.is_in_dependency(first.object)) {
                walk.calls_into_own_code += 1;
            } else if walk.nodes.get(&callee).is_none_or(|was_conditional| *was_conditional && !guard.may) {
                walk.nodes.insert(callee, guard.may);
                stack.push((StepId { node: callee, index: 0 }, guard));
            }
        }
        walk
    }

    /// The steps whose cost depends on the rest of the program, and is worked out again when they are replayed.
    fn uses_of_classes(self, walk: &Walk) -> Vec<LockedStep> {
        let process = &self.launch.process;
        let name = |class| Name::new(process.name(class));
        let action = |id: StepId| match self.launch.step(id).effect {
            Effect::Use { class, how: Use::Message, .. } => Some(LockedAction::Messages(name(class))),
            Effect::Use { class, how: Use::Lookup, .. } => Some(LockedAction::LooksUp(name(class))),
            Effect::Use { class, how: Use::Introspection, .. } => Some(LockedAction::Inspects(name(class))),
            Effect::RealizeAll(_) => Some(LockedAction::ScansClasses),
            Effect::Resend { node, receiver } => {
                let Some(Routine::Method(definition)) = self.launch.nodes[node].routine else { return None };
                let method = self.named(MethodRef::of(process, definition));
                Some(LockedAction::Resends { method, receiver: name(receiver) })
            }
            _ => None,
        };
        let mut steps = OrderedSet::default();
        for (action, guard) in walk.steps.iter().filter_map(|(id, guard)| Some((action(*id)?, guard))) {
            let certain = step(action, Guard::default());
            if !steps.contains(&certain) {
                steps.insert(LockedStep { may: guard.may, ..certain });
            }
        }
        let mut steps = Vec::from_iter(steps);
        steps.extend(counts(0, walk.calls_into_own_code));
        steps
    }

    /// The hazards in some nodes, and the amount of their other work.
    fn work(self, walk: &Walk, nodes: &[NodeId]) -> Vec<LockedStep> {
        let (wanted, mut seen) = (FxHashSet::from_iter(nodes), FxHashSet::default());
        let mut steps = Vec::new();
        for (id, guard) in walk.steps.iter().filter(|(id, _)| wanted.contains(&id.node) && seen.insert(*id)) {
            if let Effect::Hazard(hazard) = &self.launch.step(*id).effect {
                let action = LockedAction::Hazard {
                    kind: hazard.kind.name().into(),
                    severity: hazard.severity,
                    call: hazard.call.clone(),
                    does: hazard.does.to_owned(),
                    awaits_thread: hazard.awaits_thread,
                };
                steps.push(step(action, *guard));
            }
        }
        let works = nodes.iter().map(|node| own_work(&self.launch.process, &self.launch.nodes[*node]));
        let total = works.reduce(|a, b| a + b).unwrap_or_default();
        steps.extend(counts(total.swizzles as u32, total.calls_not_followed as u32));
        steps
    }

    fn add_swizzles(self, starts: &OrderedMap<BodyKey, NodeId>, code: &mut LaunchCode) {
        let Launch { process, nodes, swizzling, .. } = self.launch;
        let hooks = swizzling.hooks.iter().map(|hook| {
            let is_known = hook.code != Implementation::Unknown;
            let body = is_known.then(|| hook.code.label(process.labels(Naming::Program)).into());
            (&hook.origin, LockedAction::Swizzles { method: self.named(hook.target), hook: body })
        });
        let unresolved = swizzling.unresolved().into_iter().map(|(rewrite, _)| {
            (&rewrite.origin, LockedAction::TriesToSwizzle(rewrite.method.map(|method| self.named(method))))
        });
        let mut all: Vec<_> = hooks.chain(unresolved).collect();
        all.sort_by_key(|(origin, _)| origin.number);
        let key_of = |origin: &Origin<'a>| {
            let node = origin.start().effect.callee()?;
            match nodes[node].routine {
                Some(Routine::Method(it)) => {
                    Some((process.link.objects[process.object_of(it.holder)].id, it.method.body?))
                }
                _ => starts.iter().find(|(_, start)| **start == node).map(|(key, _)| *key),
            }
        };
        for (origin, action) in all {
            if let Some(steps) = key_of(origin).and_then(|key| code.steps.get_mut(&key)) {
                steps.push(step(action, Guard { may: origin.is_conditional, once: false }));
            }
        }
    }

    fn named(self, method: MethodRef<'a>) -> NamedMethod {
        let class = self.launch.process.name(method.class).into();
        NamedMethod { side: method.side, class, selector: method.selector.into() }
    }

    fn label(self, node: NodeId) -> String {
        match &self.launch.nodes[node].routine {
            Some(Routine::Method(it)) => self.launch.process.labels(Naming::Finding).definition(*it),
            Some(Routine::Function(name)) => name.to_string(),
            Some(Routine::Block) | None => "a block".to_owned(),
        }
    }
}

fn counts(swizzles: u32, calls_not_followed: u32) -> Option<LockedStep> {
    let [swizzles, calls_not_followed] = [swizzles, calls_not_followed].map(|it| it.min(MAX_LOCKED_COUNT));
    let action = LockedAction::Counts { swizzles, calls_not_followed };
    (swizzles > 0 || calls_not_followed > 0).then(|| step(action, Guard::default()))
}
