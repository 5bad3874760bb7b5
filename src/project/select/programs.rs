//! Drops the programs that the command line does not ask about.

use rustc_hash::FxHashMap;

use crate::model::{Basis, BuildPlan, InputId, TargetId};
use crate::project::assemble::Draft;
use crate::project::assemble::link_graph::{targets_in_programs, targets_of};
use crate::project::error::Error;
use crate::source::FileId;

/// Keeps the programs that `--target` names, if it names any. A named library becomes a program of its own.
pub fn keep_named(draft: &mut Draft<'_>, names: &[String]) -> Result<(), Error> {
    let targets = targets_in_programs(&draft.plan);
    for name in names {
        if draft.plan.programs.iter().any(|program| program.name == *name) {
            continue;
        }
        let target_name = |target: &TargetId| &draft.plan.targets[*target].name;
        let Some(library) = targets.iter().find(|target| *target_name(target) == *name) else {
            let mut known: Vec<_> = targets.iter().map(|target| target_name(target).to_string()).collect();
            known.sort();
            known.dedup();
            return Err(Error::UnknownTarget { name: name.clone(), known });
        };
        draft.add_program(*library, draft.platform_of(*library), Basis::Declared);
    }
    draft.plan.programs.retain(|program| names.is_empty() || names.iter().any(|name| program.name == *name));
    Ok(())
}

/// Keeps the programs that hold a wanted file.
pub fn keep_holding(plan: &mut BuildPlan, is_wanted: impl Fn(FileId) -> bool) {
    let is_wanted = |input: &InputId| is_wanted(plan.inputs[*input].file);
    let mut answers = FxHashMap::default();
    plan.programs.retain(|program| {
        let mut targets = targets_of(program, &plan.targets).into_iter();
        targets.any(|target| {
            *answers.entry(target).or_insert_with(|| plan.targets[target].inputs.iter().any(is_wanted))
        })
    });
}
