//! Selects from the assembled plan what the command line asks about, and adds the named files that no program holds.

pub mod locked;
mod programs;
mod prune;
mod scope;
mod unseen;

use std::path::Path;

use self::scope::Scope;
use crate::model::BuildPlan;
use crate::project::assemble::{Assembly, Method, assumed};
use crate::project::disk::Survey;
use crate::project::error::Error;

/// `targets` are the names given with `--target`.
pub fn select(assembly: Assembly<'_>, survey: &Survey, targets: &[String]) -> Result<BuildPlan, Error> {
    let scope = Scope::new(&assembly, survey);
    let Assembly { mut draft, method, discovery } = assembly;
    let Survey { named, tree, area, .. } = survey;

    // A file of a program that is about to be dropped still has a target, so this comes first.
    let leftovers = discovery.as_ref().map(|discovery| discovery.leftovers());
    let is_wanted = |file: &Path| scope.wants(file) && !leftovers.as_ref().is_some_and(|it| it.holds(file));
    let left_over = |files| draft.left_over(files, is_wanted);
    let unlinked = if method == Method::Whole { Vec::new() } else { left_over(&tree.sources) };
    let mut strays = if method == Method::Discovery { left_over(&tree.binaries) } else { Vec::new() };

    programs::keep_named(&mut draft, targets)?;
    programs::keep_holding(&mut draft.plan, |file| scope.selects_program_of(draft.sources.path(file)));
    let named_binaries: Vec<&Path> = named.binaries().collect();
    if method != Method::Whole {
        assumed::join_binaries(&mut draft, &named_binaries);
    }
    if targets.is_empty() {
        assumed::add_unlinked(&mut draft, &unlinked);
        strays.retain(|stray| !named_binaries.contains(stray));
        assumed::add_strays(&mut draft, area, &strays);
    }

    if let Some(discovery) = &discovery {
        let problems = discovery.problems(&draft, scope.for_problems());
        draft.plan.problems.extend(problems);
    }
    let outside = tree.unreadable_outside.iter().map(|(_, unreadable)| unreadable);
    for (folder, cause) in tree.unreadable.iter().filter(|(folder, _)| area.holds(folder)).chain(outside) {
        draft.problem(folder, format!("cannot be listed: {cause}"));
    }

    let mut plan = draft.plan;
    plan.scope = scope.for_findings();
    prune::prune(&mut plan);
    unseen::spread(&mut plan);
    Ok(plan)
}
