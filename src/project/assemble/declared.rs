//! Chooses the programs among the targets that manifests describe.

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::Draft;
use super::link_graph::{files_in_programs, files_of, linked_into, reached_from, targets_of};
use super::resolve::Resolved;
use crate::model::{Basis, BuildPlan, TargetId, TargetKind};
use crate::project::disk::ManifestKind;
use crate::project::formats::{ManifestId, Manifests, Role};

/// Adds a program for each app, tool and test bundle of the chosen manifests, and for each library that
/// none of them links. A format adds nothing for files that a more exact one has described.
pub fn add_programs(
    draft: &mut Draft<'_>,
    manifests: &Manifests,
    resolved: &Resolved,
    chosen: &[ManifestId],
) {
    let covered = files_in_programs(&draft.plan);
    let plan = &draft.plan;
    let adds_files = |target: TargetId| {
        let has_own = !plan.targets[target].inputs.is_empty();
        let targets = if has_own { vec![target] } else { reached_from([target], &plan.targets) };
        files_of(targets, plan).any(|file| !covered.contains(&file))
    };
    let modules = manifests
        .modules()
        .filter(|(id, module)| !module.is_pod && chosen.binary_search(&id.manifest).is_ok());
    let candidates: Vec<_> = modules
        .map(|(id, module)| (resolved.targets[&id], module))
        .filter(|(target, _)| adds_files(*target))
        .collect();
    let products = candidates.iter().filter(|(_, module)| !matches!(module.role, Role::Test { .. }));
    let roots = outermost(&products.map(|(target, _)| *target).collect::<Vec<_>>(), plan, resolved);
    for (target, module) in candidates {
        if module.role != Role::Library || roots.contains(&target) {
            let program = draft.add_program(target, module.platform, Basis::Declared);
            program.host = resolved.hosts.get(&target).copied();
        }
    }
}

/// The targets that none of the others links, and one of each set that link each other in a cycle.
fn outermost(targets: &[TargetId], plan: &BuildPlan, resolved: &Resolved) -> FxHashSet<TargetId> {
    // A library is the same whether it is built for its own platform, for its user's, or merged.
    let identity = |target: &TargetId| resolved.modules.get(target).copied();
    let libraries = targets.iter().flat_map(|target| &plan.targets[*target].deps).map(|linked| linked.target);
    let linked: FxHashSet<_> = reached_from(libraries, &plan.targets).iter().map(identity).collect();
    let mut roots: FxHashSet<_> =
        targets.iter().copied().filter(|it| !linked.contains(&identity(it))).collect();
    let mut reached: FxHashSet<_> =
        reached_from(roots.iter().copied(), &plan.targets).iter().map(identity).collect();
    for target in targets {
        if !reached.contains(&identity(target)) {
            roots.insert(*target);
            reached.extend(reached_from([*target], &plan.targets).iter().map(identity));
        }
    }
    roots
}

/// Xcode builds a package's library as a framework where two images of a program would each hold a copy,
/// unless its product is declared static. A test bundle does not count, since the app is shipped without it.
pub fn share_packages(plan: &mut BuildPlan, manifests: &Manifests, resolved: &Resolved) {
    let is_from_xcode = |target: TargetId| resolved.is_from(manifests, target, ManifestKind::XcodeProject);
    for program in plan.programs.clone().iter().filter(|program| is_from_xcode(program.root)) {
        let mut copies: FxHashMap<TargetId, usize> = FxHashMap::default();
        let is_image =
            |target: &TargetId| plan.targets[*target].kind.is_image() && !plan.targets[*target].is_test;
        let images = targets_of(program, &plan.targets).into_iter().filter(is_image);
        for target in images.flat_map(|image| linked_into(image, &plan.targets)) {
            *copies.entry(target).or_default() += 1;
        }
        let is_static =
            |target| resolved.modules.get(target).is_some_and(|id| manifests.module(*id).is_always_static);
        let static_products = copies.iter().filter(|(target, count)| **count > 1 && is_static(*target));
        let duplicated: FxHashSet<_> = static_products
            .flat_map(|(product, _)| &plan.targets[*product].deps)
            .map(|linked| linked.target)
            .collect();
        for (&target, &count) in copies.iter().filter(|(target, _)| !duplicated.contains(*target)) {
            let is_package = !is_from_xcode(target) && resolved.modules.contains_key(&target);
            if count > 1 && is_package && !plan.targets[target].inputs.is_empty() {
                plan.targets[target].kind = TargetKind::Dylib;
            }
        }
        if plan.targets[program.root].is_test {
            let is_static_here = |target: &TargetId| {
                plan.targets[*target].is_in_package && !plan.targets[*target].kind.is_image()
            };
            let provided: FxHashSet<_> = copies.into_keys().filter(is_static_here).collect();
            unlink_from(program.root, &provided, plan);
        }
    }
}

/// Takes the `provided` targets out of an image's link. A library on the way to one is copied first, since
/// other images link it as it is.
fn unlink_from(image: TargetId, provided: &FxHashSet<TargetId>, plan: &mut BuildPlan) {
    let mut on_the_way = linked_into(image, &plan.targets);
    on_the_way.retain(|target| {
        !provided.contains(target)
            && linked_into(*target, &plan.targets).iter().any(|it| provided.contains(it))
    });
    let copy_of = |target: TargetId| {
        (target, if target == image { image } else { plan.targets.push(plan.targets[target].clone()) })
    };
    let copies: FxHashMap<_, _> = on_the_way.into_iter().map(copy_of).collect();
    for copy in copies.values() {
        let deps = &mut plan.targets[*copy].deps;
        deps.retain(|linked| !provided.contains(&linked.target));
        deps.iter_mut()
            .for_each(|linked| linked.target = *copies.get(&linked.target).unwrap_or(&linked.target));
    }
}

/// A target may take a library from a package or subproject while its Podfile still names it. Without
/// installed pods nothing shows that it links both, so the pod is dropped.
pub fn drop_repeated_pods(plan: &mut BuildPlan, manifests: &Manifests, resolved: &Resolved) {
    let is_pod =
        |target: &TargetId| resolved.modules.get(target).is_some_and(|id| manifests.module(*id).is_pod);
    for target in plan.targets.indices().filter(|target| !is_pod(target)) {
        let libraries = plan.targets[target].deps.iter().map(|linked| linked.target);
        let (mut pods, others): (Vec<_>, Vec<_>) = libraries.partition(is_pod);
        if pods.is_empty() {
            continue;
        }
        let mut others = reached_from(others, &plan.targets);
        others.retain(|other| !is_pod(other));
        let taken: FxHashSet<_> = files_of([others, vec![target]].concat(), plan).collect();
        pods.retain(|pod| files_of(vec![*pod], plan).any(|file| taken.contains(&file)));
        plan.targets[target].deps.retain(|linked| !pods.contains(&linked.target));
    }
}
