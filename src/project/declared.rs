//! Chooses the programs among the targets that manifests describe.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::description::Role;
use super::draft::Draft;
use super::kind::Manifest;
use super::manifests::Entry;
use super::reach::{linked_into, reached_from, targets_of};
use super::resolve::{self, Resolved};
use crate::model::{Basis, BuildPlan, TargetId, TargetKind};
use crate::source::FileId;

/// Adds a program for each app, tool and test bundle of the chosen entries, and for each library that
/// none of them links. A format adds nothing for files that a more exact one has described.
pub fn add_programs(draft: &mut Draft<'_>, entries: &[Entry], resolved: &Resolved, chosen: &[usize]) {
    let covered = files_in_programs(&draft.plan);
    let plan = &draft.plan;
    let adds_files = |target: TargetId| {
        let has_own = !plan.targets[target].inputs.is_empty();
        let targets = if has_own { vec![target] } else { reached_from([target], &plan.targets) };
        targets
            .iter()
            .flat_map(|it| &plan.targets[*it].inputs)
            .any(|input| !covered.contains(&plan.inputs[*input].file))
    };
    let modules = resolve::modules(entries).filter(|((entry, _), _)| chosen.binary_search(entry).is_ok());
    let candidates: Vec<_> = modules
        .map(|(id, module)| (resolved.targets[&id], module))
        .filter(|(it, _)| adds_files(*it))
        .collect();

    // A library is the same whether it is built for its own platform, for its user's, or merged.
    let identity =
        |target: &TargetId| (resolved.entries.get(target).copied(), plan.targets[*target].name.clone());
    let users = candidates.iter().filter(|(_, module)| !matches!(module.role, Role::Test { .. }));
    let used =
        users.clone().flat_map(|(target, _)| &plan.targets[*target].deps).map(|dependency| dependency.target);
    let linked: FxHashSet<_> = reached_from(used, &plan.targets).iter().map(identity).collect();
    let mut roots: FxHashSet<_> =
        users.clone().map(|(target, _)| *target).filter(|it| !linked.contains(&identity(it))).collect();
    // Libraries that link each other in a cycle are all linked, yet need a program.
    let mut reached: FxHashSet<_> =
        reached_from(roots.iter().copied(), &plan.targets).iter().map(identity).collect();
    for (target, _) in users {
        if !reached.contains(&identity(target)) {
            roots.insert(*target);
            reached.extend(reached_from([*target], &plan.targets).iter().map(identity));
        }
    }
    for (target, module) in
        candidates.iter().filter(|(target, module)| module.role != Role::Library || roots.contains(target))
    {
        draft.add_program(*target, module.platform, Basis::Declared).host =
            resolved.hosts.get(target).copied();
    }
}

pub fn files_in_programs(plan: &BuildPlan) -> FxHashSet<FileId> {
    let targets = reached_from(super::reach::roots(plan), &plan.targets);
    targets
        .iter()
        .flat_map(|target| &plan.targets[*target].inputs)
        .map(|input| plan.inputs[*input].file)
        .collect()
}

/// The wanted files that no program holds, and that are not excluded.
pub fn left_over<'f>(
    draft: &Draft<'_>,
    files: &'f [PathBuf],
    is_wanted: impl Fn(&Path) -> bool,
) -> Vec<&'f Path> {
    let covered = files_in_programs(&draft.plan);
    let is_left = |file: &&Path| {
        is_wanted(file) && !covered.contains(&draft.sources.id(file)) && !draft.is_excluded(file)
    };
    files.iter().map(PathBuf::as_path).filter(is_left).collect()
}

/// Xcode builds a package's library as a framework where two images of a program would each hold a copy.
/// Pods that are not installed are taken to be frameworks there too.
pub fn share_packages(plan: &mut BuildPlan, entries: &[Entry], resolved: &Resolved) {
    for program in
        plan.programs.iter().filter(|program| resolved.is_from(entries, program.root, Manifest::XcodeProject))
    {
        let mut copies: FxHashMap<TargetId, usize> = FxHashMap::default();
        let is_image = |target: &TargetId| plan.targets[*target].kind.is_image();
        let images = targets_of(program, &plan.targets).into_iter().filter(is_image);
        images
            .flat_map(|image| linked_into(image, &plan.targets))
            .for_each(|it| *copies.entry(it).or_default() += 1);
        for (target, count) in copies {
            if count > 1
                && !resolved.is_from(entries, target, Manifest::XcodeProject)
                && resolved.entries.contains_key(&target)
                && !plan.targets[target].inputs.is_empty()
            {
                plan.targets[target].kind = TargetKind::Dylib;
            }
        }
    }
}

/// A target may take a library from a package or subproject while its Podfile still names it. Without
/// installed pods nothing shows that it links both.
pub fn drop_repeated_pods(plan: &mut BuildPlan, entries: &[Entry], resolved: &Resolved) {
    for target in
        plan.targets.indices().filter(|target| resolved.is_from(entries, *target, Manifest::XcodeProject))
    {
        let libraries = plan.targets[target].deps.iter().map(|dependency| dependency.target);
        let (mut pods, others): (Vec<_>, Vec<_>) =
            libraries.partition(|library| resolved.is_from(entries, *library, Manifest::Podspec));
        if pods.is_empty() {
            continue;
        }
        let files_of = |targets: Vec<TargetId>| {
            targets.into_iter().flat_map(|it| &plan.targets[it].inputs).map(|input| plan.inputs[*input].file)
        };
        let taken: FxHashSet<_> =
            files_of([reached_from(others, &plan.targets), vec![target]].concat()).collect();
        pods.retain(|pod| files_of(reached_from([*pod], &plan.targets)).any(|file| taken.contains(&file)));
        plan.targets[target].deps.retain(|dependency| !pods.contains(&dependency.target));
    }
}
