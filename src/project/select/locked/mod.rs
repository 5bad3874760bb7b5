//! Lets a lock stand in for the dependencies that are not installed, where their versions are the locked ones.

mod graft;
mod verdict;

use std::path::Path;

use rustc_hash::FxHashSet;

use self::graft::Graft;
use self::verdict::{Absence, Verdict};
use super::{prune, unseen};
use crate::model::{
    Basis, BuildPlan, Dependency, DependencyKind, LOCK_FILE, LinkOrder, Lock, LockUse, LockedDependency,
    LockedProgram, Name, Program, Target, TargetId, TargetKind, Unseen,
};
use crate::project::formats::{self, Context};
use crate::source::Sources;

pub fn stand_in(plan: &mut BuildPlan, lock_use: &LockUse, context: Context<'_>) {
    let complaints_before = complaints(plan);
    if lock_use.is_imposed {
        remove_dependencies(plan, &lock_use.lock);
    }
    let mut graft = Graft::new(lock_use, context.sources);
    for program in plan.programs.clone().iter().filter(|program| program.basis != Basis::Unlinked) {
        let pinned = pinned_for(program, plan, &lock_use.lock, context);
        let absence = Absence { program, pinned: &pinned, lock_use, configuration: context.configuration };
        fill(plan, &absence, &mut graft);
        plan.stand_ins.pinned.extend(pinned);
    }
    unseen::spread(plan);

    let complaints_left = complaints(plan);
    let is_settled = |text: &&String| !complaints_left.iter().any(|left| left.contains(text.as_str()));
    let settled: Vec<_> = complaints_before.iter().filter(is_settled).collect();
    plan.problems.retain(|problem| !settled.iter().any(|text| problem.message.contains(text.as_str())));
}

/// The programs of a lock without the user's own code, for when that is not at hand.
pub fn plan_of_lock(lock_use: &LockUse, sources: &Sources) -> BuildPlan {
    let (mut plan, mut graft) = (BuildPlan::default(), Graft::new(lock_use, sources));
    for locked in lock_use.lock.programs.iter().filter(|program| !program.is_test) {
        let root = plan.targets.next_idx();
        for (index, (name, _)) in locked.targets.iter().enumerate() {
            let kind = if index == 0 { TargetKind::Executable } else { TargetKind::Archive };
            plan.targets.push(Target::new(name.clone(), kind, LinkOrder::Known(LOCK_FILE.to_owned())));
        }
        let program = Program {
            name: locked.name.clone(),
            root,
            host: None,
            platform: locked.platform,
            arch: Default::default(),
            basis: Basis::Declared,
            targets: (root.index()..plan.targets.len()).map(TargetId::new).collect(),
            unseen: Vec::new(),
        };
        if !program.targets.is_empty() {
            fill(
                &mut plan,
                &Absence { program: &program, pinned: &[], lock_use, configuration: None },
                &mut graft,
            );
            plan.programs.push(program);
        }
    }
    unseen::spread(&mut plan);
    plan
}

fn fill(plan: &mut BuildPlan, absence: &Absence<'_>, graft: &mut Graft<'_>) {
    let Absence { program, lock_use, .. } = *absence;
    let lock = &lock_use.lock;
    let Some(locked) = lock.program(&program.name) else { return };
    let present: FxHashSet<_> =
        program.targets.iter().filter_map(|target| Some(plan.dependency_of(*target)?.name)).collect();
    let mut standing = Vec::new();
    let absent = locked.needs.iter().filter(|needed| !present.contains(&needed.name));
    for entry in absent.filter_map(|needed| lock.entry(needed)) {
        match absence.verdict(entry) {
            Verdict::NotMissed => {}
            Verdict::StandsIn => {
                forget(plan, program, |part| is_part_of(part, entry));
                standing.push(entry);
            }
            Verdict::Unseen(replacement) => {
                forget(plan, program, |part| is_part_of(part, entry));
                plan.targets[program.host.unwrap_or(program.root)].cannot_see(replacement);
            }
        }
    }
    let has_no_code = |missing: &Dependency| {
        let is_same = |it: &Dependency| it.name == missing.name && (it.version.is_none() || it == missing);
        lock.without_code.iter().any(is_same)
    };
    forget(plan, program, |part| part.of_dependency().is_some_and(has_no_code));
    if accounts_for_all_pods(plan, absence, locked) {
        let asks_for_pods =
            |part: &Unseen| part.next_step.as_ref().is_some_and(|step| step.contains("pod install"));
        forget(plan, program, |part| part.of_dependency().is_none() && asks_for_pods(part));
    }
    graft.add(plan, program, locked, &standing);
}

/// Whether the lock knows every pod of `Podfile.lock`, and no local pod is missing. It then does not matter
/// that the Podfile is absent, or could be evaluated only in part.
fn accounts_for_all_pods(plan: &BuildPlan, absence: &Absence<'_>, locked: &LockedProgram) -> bool {
    let lock = &absence.lock_use.lock;
    let mut pods = absence.pinned.iter().filter(|pin| pin.kind == DependencyKind::Pod).peekable();
    let is_there = |name: &Name| absence.program.targets.iter().any(|it| plan.targets[*it].name == *name);
    pods.peek().is_some()
        && pods.all(|pod| lock.entry(pod).is_some() || lock.without_code.contains(pod))
        && locked.targets.iter().all(|(name, _)| is_there(name))
}

fn forget(plan: &mut BuildPlan, program: &Program, is_settled: impl Fn(&Unseen) -> bool) {
    for target in &program.targets {
        plan.targets[*target].unseen.retain(|part| !is_settled(part));
    }
}

/// A project may also link one of a dependency's libraries by its file name.
fn is_part_of(part: &Unseen, entry: &LockedDependency) -> bool {
    let Some(missing) = part.of_dependency() else { return false };
    let stem =
        Path::new(missing.name.as_str()).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
    let is_its_library = |name: &str| name == stem || stem.strip_prefix("lib") == Some(name);
    missing.name == entry.dependency.name
        || missing.kind == DependencyKind::Library && entry.targets.iter().any(|it| is_its_library(it.name()))
}

/// Leaves only the user's own targets in the programs that the lock has.
fn remove_dependencies(plan: &mut BuildPlan, lock: &Lock) {
    let locked = plan.programs.iter().filter(|program| lock.program(&program.name).is_some());
    let targets: FxHashSet<_> = locked.flat_map(|program| program.targets.iter().copied()).collect();
    let removed: FxHashSet<_> = targets.iter().filter(|it| plan.dependency_of(**it).is_some()).collect();
    for target in &targets {
        let Target { deps, unseen, .. } = &mut plan.targets[*target];
        deps.retain(|link| !removed.contains(&link.target));
        unseen.retain(|part| part.of_dependency().is_none_or(|it| it.kind == DependencyKind::Library));
    }
    prune::prune(plan);
    unseen::spread(plan);
}

fn pinned_for(program: &Program, plan: &BuildPlan, lock: &Lock, context: Context<'_>) -> Vec<Dependency> {
    let root = &plan.targets[program.root];
    let locked = lock.dependencies.iter().map(|entry| &entry.dependency);
    let packages: Vec<_> =
        locked.filter(|it| it.kind == DependencyKind::Npm).map(|it| it.name.as_str()).collect();
    let by_podfile = root.manifest.iter().flat_map(|project| formats::pinned(context, project, &packages));
    by_podfile.chain(root.pinned_packages.iter().cloned()).collect()
}

/// The words by which problems refer to unseen parts: the installation that they ask for, or a missing library.
fn complaints(plan: &BuildPlan) -> FxHashSet<String> {
    let mut complaints = FxHashSet::default();
    for part in plan.programs.iter().flat_map(|program| &program.unseen) {
        complaints.extend(part.next_step.clone());
        let as_files =
            ["a", "framework", "xcframework"].map(|ending| format!("{}.{ending}, which", part.name()));
        complaints.extend(as_files.into_iter().filter(|_| part.of_dependency().is_some()));
    }
    complaints
}
