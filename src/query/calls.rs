//! Each root's call tree, in words.

use rayon::prelude::*;

use super::program::Program;
use crate::analysis::{Branch, CallTrees, Effect, MethodRef, Obstacle, Routine, Simulation};
use crate::finding::listed;
use crate::model::OrderedSet;
use crate::runtime::ClassRef;
use crate::view::{CallKind, CallTreeView, CallView};

/// The most rows of one tree where all trees are listed. Many roots can share one large tree.
const ROWS_AMONG_ALL: usize = 200;

/// For each program, the tree of each root in launch order.
pub fn call_trees(simulation: &Simulation<'_>) -> Vec<Vec<CallTreeView>> {
    super::each_program(simulation, |program| {
        let trees = CallTrees::new(program.launch);
        let roots = (0..program.process.roots.len()).into_par_iter();
        roots.map(|root| program.call_tree(&trees.of(root), ROWS_AMONG_ALL)).collect()
    })
}

impl<'a> Program<'_, 'a> {
    pub fn call_tree(self, branches: &[Branch<'_, 'a>], limit: usize) -> CallTreeView {
        CallTreeView {
            calls: branches.iter().take(limit).map(|branch| self.call(branch)).collect(),
            calls_left_out: branches.len().saturating_sub(limit),
        }
    }

    fn call(self, branch: &Branch<'_, 'a>) -> CallView {
        let (kind, label, remark) = self.describe_call(branch);
        CallView {
            depth: branch.depth,
            kind,
            label,
            remark: if branch.is_repeat { Some("as above".to_owned()) } else { remark },
            may: branch.may,
            shared: branch.is_shared,
            location: self.evidence.sources.locate(branch.place),
        }
    }

    fn describe_call(self, branch: &Branch<'_, 'a>) -> (CallKind, String, Option<String>) {
        let labels = self.labels();
        let callee = || self.launch.step_label(branch.step, labels).unwrap_or_default();
        let not_followed = |obstacle: Obstacle| Some(format!("not followed: {}", obstacle.reason()));
        if let Some(obstacle) = branch.obstacle {
            return (CallKind::NotFollowed, callee(), not_followed(obstacle));
        }
        match &branch.step.effect {
            Effect::Hazard(hazard) => (CallKind::Heavy, callee(), Some(hazard.does.to_owned())),
            Effect::Swizzle { .. } => (CallKind::Swizzle, callee(), Some(self.swizzle_remark(branch))),
            Effect::RealizeAll(_) => {
                (CallKind::Realize, "every class".to_owned(), Some("realized".to_owned()))
            }
            Effect::Realize(class) => {
                let remark = match class {
                    ClassRef::Own(_) => "realized",
                    ClassRef::External(_) => "its categories are attached",
                };
                (CallKind::Realize, labels.class(*class).into_owned(), Some(remark.to_owned()))
            }
            Effect::Initialize { class, node } => {
                let is_inherited = matches!(&self.launch.nodes[*node].routine,
                    Some(Routine::Method(method)) if self.process.class_holding(method.holder) != *class);
                let receiver = is_inherited.then(|| format!(" self={}", labels.class(*class)));
                let label = callee() + receiver.as_deref().unwrap_or_default();
                (CallKind::Initialize, label, Some("run by the first message".to_owned()))
            }
            Effect::Resend { .. } => (CallKind::Call, callee(), Some("sent by hand".to_owned())),
            Effect::NotFollowed { obstacle, callee } => {
                (CallKind::NotFollowed, callee.unwrap_or("a call").to_owned(), not_followed(*obstacle))
            }
            _ => (CallKind::Call, callee(), None),
        }
    }

    /// Names the methods that a swizzling call hooks, where they are known.
    fn swizzle_remark(self, branch: &Branch<'_, 'a>) -> String {
        let hooks = self.launch.swizzling.hooks.iter().filter(|hook| {
            matches!(&hook.origin.steps[..], [.., caller, call]
                if call.place == branch.step.place && caller.effect.callee() == Some(branch.node))
        });
        let methods = hooks.map(|hook| {
            let MethodRef { class, side, selector } = hook.target;
            self.labels().method(class, side, selector)
        });
        let methods = Vec::from_iter(methods.collect::<OrderedSet<_>>());
        if methods.is_empty() { "swizzles".to_owned() } else { format!("swizzles {}", listed(&methods, 3)) }
    }
}
