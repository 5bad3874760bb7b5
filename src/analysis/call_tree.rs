//! The call graph below one root as a tree, pruned to the steps that matter at launch.

use rustc_hash::FxHashSet;

use super::graph::{Effect, NodeId, Obstacle, Rewiring, Step};
use super::{Launch, NeededBy, Paths};
use crate::model::Severity;
use crate::source::Place;

/// One row of a call tree.
#[derive(Clone, Copy)]
pub struct Branch<'l, 'a> {
    pub step: &'l Step<'a>,
    /// The node that takes the step.
    pub node: NodeId,
    pub depth: usize,
    /// The step's place or, for the runtime's own work, the place of the code that causes it.
    pub place: Place,
    pub may: bool,
    /// Whether something else than this root needs the work too.
    pub is_shared: bool,
    /// Whether an earlier row already shows what the callee does.
    pub is_repeat: bool,
    /// Why the callee's body was not traced.
    pub obstacle: Option<Obstacle>,
}

/// Makes the trees of one launch.
pub struct CallTrees<'l, 'a> {
    launch: &'l Launch<'a>,
    to_heavy_work: Paths<'l, 'a>,
}

/// A node whose steps are being listed.
#[derive(Clone, Copy)]
struct Visit {
    node: NodeId,
    next: usize,
    depth: usize,
    /// For the runtime's own work: the place that causes it, and whether that is under a condition.
    cause: Option<(Place, bool)>,
    /// The row of the call, if it is to be dropped when nothing is listed below it.
    optional_row: Option<usize>,
}

impl<'l, 'a> CallTrees<'l, 'a> {
    pub fn new(launch: &'l Launch<'a>) -> Self {
        Self { launch, to_heavy_work: launch.paths(|step| is_heavy(&step.effect), |_| true) }
    }

    /// The rows of a root, each caller before its callees. A node is opened once, as its work is counted once.
    pub fn of(&self, root: usize) -> Vec<Branch<'l, 'a>> {
        let launch = self.launch;
        let entry = launch.entries[root];
        let (mut rows, mut opened) = (Vec::new(), FxHashSet::default());
        let mut stack = vec![Visit { node: entry, next: 0, depth: 0, cause: None, optional_row: None }];
        while let Some(top) = stack.last_mut() {
            let visit = *top;
            top.next += 1;
            let Some(step) = launch.nodes[visit.node].steps.get(visit.next) else {
                if visit.optional_row.is_some_and(|row| row + 1 == rows.len()) {
                    rows.pop();
                }
                stack.pop();
                continue;
            };
            let row = self.branch(step, visit);
            let callee = step.effect.callee().filter(|_| !matches!(step.effect, Effect::RealizeAll(_)));
            let Some(node) = callee else {
                rows.extend(is_listed(&step.effect).then_some(row));
                continue;
            };
            let is_new = opened.insert(node);
            let inner = Visit { node, next: 0, depth: visit.depth, cause: None, optional_row: None };
            if launch.nodes[node].routine.is_none() {
                stack.extend(is_new.then_some(Visit { cause: Some((row.place, row.may)), ..inner }));
            } else if let obstacle @ Some(_) = launch.obstacle_at(node) {
                rows.push(Branch { obstacle, ..row });
            } else if visit.node == entry {
                // The root's own body needs no row.
                stack.extend(is_new.then_some(inner));
            } else if is_new {
                let optional_row = matches!(step.effect, Effect::Call(_)).then_some(rows.len());
                rows.push(row);
                stack.push(Visit { depth: visit.depth + 1, optional_row, ..inner });
            } else if self.to_heavy_work.reaches(node) {
                rows.push(Branch { is_repeat: true, ..row });
            } else if matches!(step.effect, Effect::Initialize { .. }) {
                rows.push(row);
            }
        }
        rows
    }

    fn branch(&self, step: &'l Step<'a>, visit: Visit) -> Branch<'l, 'a> {
        let (place, may) = visit.cause.unwrap_or((step.place, false));
        let worker = match step.effect {
            Effect::Initialize { .. } => visit.node,
            _ => step.effect.callee().unwrap_or(visit.node),
        };
        Branch {
            step,
            node: visit.node,
            depth: visit.depth,
            place,
            may: may || step.guard.may,
            is_shared: self.launch.users[worker] == NeededBy::Several,
            is_repeat: false,
            obstacle: None,
        }
    }
}

impl Launch<'_> {
    /// Why a node only stands in for a body that was not traced.
    pub(super) fn obstacle_at(&self, node: NodeId) -> Option<Obstacle> {
        match self.nodes[node].steps[..] {
            [Step { effect: Effect::NotFollowed { obstacle, callee: None }, .. }] => {
                Some(obstacle).filter(|_| matches!(obstacle, Obstacle::UnreadBody | Obstacle::Limit))
            }
            _ => None,
        }
    }
}

fn is_heavy(effect: &Effect<'_>) -> bool {
    match effect {
        Effect::Hazard(hazard) => hazard.severity > Severity::Note,
        Effect::Swizzle { how, .. } => *how != Rewiring::Add,
        _ => false,
    }
}

fn is_listed(effect: &Effect<'_>) -> bool {
    is_heavy(effect)
        || matches!(effect, Effect::Realize(_) | Effect::RealizeAll(_) | Effect::NotFollowed { .. })
}
