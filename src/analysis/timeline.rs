//! The launch in order: each `+load`, `+initialize` and initializer, and when each class is realized.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

use super::graph::{Effect, NodeId, Nodes, Routine, Step, StepId, Use};
use crate::link::ClassId;
use crate::runtime::{ClassRef, Definition, Listing, Process};

#[derive(Default)]
pub struct Timeline<'a> {
    pub events: Vec<Event<'a>>,
    /// The program's own classes that are realized before `main`, in order.
    pub realized: Vec<Realized>,
    /// Every call that the launch made, each with the call that it was made under.
    trail: Vec<(Option<usize>, StepId)>,
}

pub struct Event<'a> {
    /// An index into the process's roots.
    pub root: usize,
    /// What runs and for which class, unless it is the root itself.
    pub triggered: Option<(Definition<'a>, ClassRef<'a>)>,
    /// How many events enclose this one: 0 for a root.
    pub depth: usize,
    pub may: bool,
}

pub struct Realized {
    pub class: ClassId,
    pub cause: Cause,
    pub may: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Cause {
    Listed(Listing),
    SuperclassOf(ClassId),
    /// Launch code uses the class or, where `how` is `None`, scans all classes.
    Code {
        root: usize,
        how: Option<Use>,
        trail: Trail,
    },
}

/// Names the calls from a root to a step.
#[derive(Clone, Copy, Debug)]
pub struct Trail(usize);

impl<'a> Timeline<'a> {
    /// The steps from the root to the one that a trail names.
    pub fn steps<'n>(&self, trail: Trail, nodes: &'n Nodes<'a>) -> Vec<&'n Step<'a>> {
        let entries = std::iter::successors(Some(trail.0), |entry| self.trail[*entry].0);
        let mut steps: Vec<_> = entries
            .map(|entry| self.trail[entry].1)
            .map(|step| &nodes[step.node].steps[step.index])
            .collect();
        steps.reverse();
        steps
    }
}

pub fn timeline<'a>(process: &Process<'a>, nodes: &Nodes<'a>, entries: &[NodeId]) -> Timeline<'a> {
    let mut walk = Walk {
        process,
        nodes,
        timeline: Timeline::default(),
        visits: index_vec![Visit::Never; nodes.len()],
        initialized: FxHashSet::default(),
        positions: index_vec![None; process.link.classes.len()],
        has_realized_all: None,
    };
    for (class, listing) in &process.listed {
        walk.realize(*class, Cause::Listed(*listing), false);
    }
    for (root, entry) in entries.iter().enumerate() {
        walk.timeline.events.push(Event { root, triggered: None, depth: 0, may: process.roots[root].may() });
        walk.run(root, *entry);
    }
    walk.timeline
}

#[derive(Clone, Copy)]
enum Visit {
    Never,
    /// The node is on the stack, at this step and under this many events.
    Open {
        step: usize,
        depth: usize,
    },
    Done {
        may: bool,
    },
}

#[derive(Clone, Copy)]
struct Activation {
    node: NodeId,
    next: usize,
    depth: usize,
    may: bool,
    trail: Option<usize>,
}

struct Walk<'w, 'a> {
    process: &'w Process<'a>,
    nodes: &'w Nodes<'a>,
    timeline: Timeline<'a>,
    visits: IndexVec<NodeId, Visit>,
    initialized: FxHashSet<ClassRef<'a>>,
    /// Where each class stands among the realized ones.
    positions: IndexVec<ClassId, Option<usize>>,
    /// Set once launch code has scanned all classes. It holds whether that scan is under a condition.
    has_realized_all: Option<bool>,
}

impl<'a> Walk<'_, 'a> {
    fn run(&mut self, root: usize, entry: NodeId) {
        let mut stack = vec![Activation { node: entry, next: 0, depth: 0, may: false, trail: None }];
        while let Some(top) = stack.last_mut() {
            let current = *top;
            top.next += 1;
            if current.next == self.nodes[current.node].steps.len() {
                self.visits[current.node] = Visit::Done { may: current.may };
                stack.pop();
                continue;
            }
            self.visits[current.node] = Visit::Open { step: current.next, depth: current.depth };
            stack.extend(self.step(root, current));
        }
    }

    /// Takes a step, and gives the call that it starts if that can still trigger anything.
    fn step(&mut self, root: usize, at: Activation) -> Option<Activation> {
        let step = &self.nodes[at.node].steps[at.next];
        let (node, may) = (step.effect.callee()?, at.may || step.guard.may);
        let trail = self.timeline.trail.len();
        self.timeline.trail.push((at.trail, StepId { node: at.node, index: at.next }));
        let mut depth = at.depth;
        match step.effect {
            Effect::Use { class, how, .. } => {
                self.realize(class, Cause::Code { root, how: Some(how), trail: Trail(trail) }, may);
            }
            Effect::RealizeAll(_) => {
                if self.has_realized_all.is_none_or(|was_may| was_may && !may) {
                    self.has_realized_all = Some(may);
                    for class in self.process.link.classes.indices().map(ClassRef::Own) {
                        self.realize(class, Cause::Code { root, how: None, trail: Trail(trail) }, may);
                    }
                }
                return None;
            }
            Effect::Initialize { class, .. } if !self.initialized.insert(class) => return None,
            Effect::Initialize { class: receiver, .. } | Effect::Resend { receiver, .. } => {
                let is_recursive =
                    matches!((&step.effect, self.visits[node]), (Effect::Resend { .. }, Visit::Open { .. }));
                let Some(Routine::Method(definition)) = self.nodes[node].routine else { return None };
                depth += 1;
                self.timeline.events.push(Event {
                    root,
                    triggered: Some((definition, receiver)),
                    depth,
                    may,
                });
                if is_recursive {
                    return None;
                }
            }
            _ => {}
        }
        let next = match self.visits[node] {
            Visit::Never => 0,
            Visit::Done { may: was_may } if was_may && !may => 0,
            // A `+initialize` can call the code that triggered it, which then gets past that send.
            Visit::Open { step, depth: outer } if outer < depth => step,
            _ => return None,
        };
        Some(Activation { node, next, depth, may, trail: Some(trail) })
    }

    fn realize(&mut self, class: ClassRef<'a>, mut cause: Cause, may: bool) {
        let mut next = Some(class);
        while let Some(ClassRef::Own(class)) = next {
            let realized = &mut self.timeline.realized;
            match self.positions[class] {
                Some(position) if realized[position].may && !may => {
                    realized[position] = Realized { class, cause, may }
                }
                // A class's own entry in the list says more than a subclass's does.
                Some(position)
                    if matches!(
                        (cause, realized[position].cause),
                        (Cause::Listed(_), Cause::SuperclassOf(_))
                    ) =>
                {
                    return realized[position].cause = cause;
                }
                Some(_) => return,
                None => {
                    self.positions[class] = Some(realized.len());
                    realized.push(Realized { class, cause, may });
                }
            }
            cause = Cause::SuperclassOf(class);
            next = self.process.superclass(ClassRef::Own(class));
        }
    }
}
