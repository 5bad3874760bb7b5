//! Leaves the programs that the command line asks about.

use rustc_hash::FxHashMap;

use super::Error;
use super::draft::Draft;
use super::reach::{reached_from, roots, targets_of};
use super::scope::PathSet;
use crate::model::{Basis, BuildPlan, InputId};
use crate::source::Sources;

/// `--target`. A library that is named becomes a program of its own.
pub fn by_name(draft: &mut Draft<'_>) -> Result<(), Error> {
    let names = &draft.request.targets;
    let targets = reached_from(roots(&draft.plan), &draft.plan.targets);
    for name in names {
        if draft.plan.programs.iter().any(|program| program.name == *name) {
            continue;
        }
        let Some(library) = targets.iter().find(|target| draft.plan.targets[**target].name == *name) else {
            let mut known: Vec<_> =
                targets.iter().map(|target| draft.plan.targets[*target].name.to_string()).collect();
            known.sort();
            known.dedup();
            return Err(Error::UnknownTarget { name: name.clone(), known });
        };
        draft.add_program(*library, draft.platform_of(*library), Basis::Declared);
    }
    draft.plan.programs.retain(|program| names.is_empty() || names.iter().any(|name| program.name == *name));
    Ok(())
}

/// Leaves the programs that hold a file in `scope`, or any file if there is no scope.
pub fn by_scope(plan: &mut BuildPlan, scope: Option<&PathSet>, sources: &Sources) {
    let is_in_scope =
        |input: &InputId| scope.is_none_or(|scope| scope.holds(sources.path(plan.inputs[*input].file)));
    let mut answers = FxHashMap::default();
    plan.programs.retain(|program| {
        let mut targets = targets_of(program, &plan.targets).into_iter();
        targets.any(|target| {
            *answers.entry(target).or_insert_with(|| plan.targets[target].inputs.iter().any(is_in_scope))
        })
    });
}
