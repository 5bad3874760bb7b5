//! Follows the links between a plan's targets.

use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use crate::model::{BuildPlan, Program, Target, TargetId, breadth_first};
use crate::source::FileId;

type Targets = IndexVec<TargetId, Target>;

/// The targets that a program links, its root and host included, each once.
pub fn targets_of(program: &Program, targets: &Targets) -> Vec<TargetId> {
    reached_from(program.host.into_iter().chain([program.root]), targets)
}

/// The targets that any program links, each once.
pub fn targets_in_programs(plan: &BuildPlan) -> Vec<TargetId> {
    let roots = plan.programs.iter().flat_map(|program| program.host.into_iter().chain([program.root]));
    reached_from(roots, &plan.targets)
}

pub fn files_in_programs(plan: &BuildPlan) -> FxHashSet<FileId> {
    files_of(targets_in_programs(plan), plan).collect()
}

/// The files of some targets, without those of the libraries that they link.
pub fn files_of(targets: Vec<TargetId>, plan: &BuildPlan) -> impl Iterator<Item = FileId> {
    targets.into_iter().flat_map(|target| &plan.targets[target].inputs).map(|input| plan.inputs[*input].file)
}

/// The roots and all that they link, directly or not, nearest first.
pub fn reached_from(roots: impl IntoIterator<Item = TargetId>, targets: &Targets) -> Vec<TargetId> {
    search(roots, targets, |_| true)
}

/// An image's target, and the static libraries whose code may go into it.
pub fn linked_into(image: TargetId, targets: &Targets) -> Vec<TargetId> {
    search([image], targets, |library| !library.kind.is_image())
}

fn search(
    roots: impl IntoIterator<Item = TargetId>,
    targets: &Targets,
    follows: fn(&Target) -> bool,
) -> Vec<TargetId> {
    breadth_first(roots, |target| {
        targets[target].deps.iter().map(|linked| linked.target).filter(|library| follows(&targets[*library]))
    })
}
