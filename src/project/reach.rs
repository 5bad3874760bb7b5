//! Which targets a program or a target leads to.

use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use crate::model::{BuildPlan, Program, Target, TargetId};

/// The targets that a program links, its roots included, each once.
pub fn targets_of(program: &Program, targets: &IndexVec<TargetId, Target>) -> Vec<TargetId> {
    reached_from(program.host.into_iter().chain([program.root]), targets)
}

/// The roots and hosts of all programs.
pub fn roots(plan: &BuildPlan) -> impl Iterator<Item = TargetId> {
    plan.programs.iter().flat_map(|program| program.host.into_iter().chain([program.root]))
}

pub fn reached_from(
    roots: impl IntoIterator<Item = TargetId>,
    targets: &IndexVec<TargetId, Target>,
) -> Vec<TargetId> {
    search(roots, targets, |_| true)
}

/// An image's target, and the static libraries whose code may go into it.
pub fn linked_into(image: TargetId, targets: &IndexVec<TargetId, Target>) -> Vec<TargetId> {
    search([image], targets, |library| !library.kind.is_image())
}

fn search(
    roots: impl IntoIterator<Item = TargetId>,
    targets: &IndexVec<TargetId, Target>,
    follows: fn(&Target) -> bool,
) -> Vec<TargetId> {
    let mut seen = FxHashSet::default();
    let mut reached: Vec<TargetId> = roots.into_iter().filter(|root| seen.insert(*root)).collect();
    let mut next = 0;
    while let Some(target) = reached.get(next) {
        let deps = targets[*target].deps.iter().map(|dependency| dependency.target);
        reached.extend(deps.filter(|library| follows(&targets[*library]) && seen.insert(*library)));
        next += 1;
    }
    reached
}
