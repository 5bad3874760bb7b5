//! Removes from a plan whatever no program reaches.

use index_vec::{Idx, IndexVec, index_vec};
use rustc_hash::FxHashSet;

use crate::model::BuildPlan;
use crate::project::assemble::link_graph::targets_in_programs;

pub fn prune(plan: &mut BuildPlan) {
    let reached = targets_in_programs(plan);
    let target_ids = keep(&mut plan.targets, reached);
    for program in &mut plan.programs {
        program.root = target_ids[program.root];
        program.host = program.host.map(|host| target_ids[host]);
    }

    for target in &mut plan.targets {
        // A build compiles a file once, however often it is listed.
        let mut files = FxHashSet::with_capacity_and_hasher(target.inputs.len(), Default::default());
        target.inputs.retain(|input| files.insert(plan.inputs[*input].file));
    }
    let used = plan.targets.iter().flat_map(|target| target.inputs.iter().copied());
    let input_ids = keep(&mut plan.inputs, used);
    for target in &mut plan.targets {
        target.deps.iter_mut().for_each(|dependency| dependency.target = target_ids[dependency.target]);
        target.inputs.iter_mut().for_each(|input| *input = input_ids[*input]);
    }

    let owner_ids = keep(&mut plan.owners, plan.inputs.iter().map(|input| input.owner));
    plan.inputs.iter_mut().for_each(|input| input.owner = owner_ids[input.owner]);

    let mut seen = FxHashSet::default();
    plan.problems.retain(|problem| seen.insert(problem.clone()));
}

/// Keeps the items at `used` in their order, and gives the new index for each old one.
fn keep<I: Idx, T>(items: &mut IndexVec<I, T>, used: impl IntoIterator<Item = I>) -> IndexVec<I, I> {
    let mut is_used: IndexVec<I, bool> = index_vec![false; items.len()];
    used.into_iter().for_each(|index| is_used[index] = true);
    let mut flags = is_used.iter();
    items.retain(|_| flags.next() == Some(&true));
    let indices =
        is_used.iter().scan(0, |kept, is_used| Some(std::mem::replace(kept, *kept + usize::from(*is_used))));
    indices.map(I::from_usize).collect()
}
