//! Brings a lock up to date without losing what it knew of dependencies that are not installed.

use std::collections::BTreeSet;

use super::record::record;
use crate::driver::Reading;
use crate::model::{BuildPlan, Dependency, DependencyKind, Lock, LockUse, LockedDependency};

pub struct Update {
    pub lock: Lock,
    /// The dependencies that the old lock has read, that are not installed, and that it cannot speak for.
    pub lost: Vec<String>,
}

pub fn update(reading: &Reading<'_>, LockUse { lock: old, folder, .. }: &LockUse) -> Update {
    let (plan, request) = (&reading.run.plan, &reading.run.options.request);
    let mut lock = record(&reading.simulate(), folder);
    lock.configuration = request.configuration.clone().unwrap_or_else(|| "Release".to_owned());
    // What is at hand of a partial installation can read differently from the whole.
    let is_partial = !plan.stand_ins.keys.is_empty();
    if lock.configuration == old.configuration {
        for entry in &mut lock.dependencies {
            let better = |old: &&LockedDependency| {
                is_partial && !old.targets.is_empty()
                    || knows_more(old, entry)
                    || old.targets.is_empty() && entry.targets.is_empty()
            };
            if let Some(old) = old.entry(&entry.dependency).filter(better) {
                *entry = old.clone();
            }
        }
        for program in lock.programs.iter_mut().filter(|_| is_partial) {
            if let Some(old) = old.program(&program.name).filter(|old| old.needs == program.needs) {
                *program = old.clone();
            }
        }
    }
    lock.without_code = without_code(plan, &lock, old);
    Update { lost: lost(plan, &lock, old), lock }
}

fn knows_more(old: &LockedDependency, new: &LockedDependency) -> bool {
    !old.targets.is_empty() && (new.targets.is_empty() || old.unread.len() < new.unread.len())
}

/// The pinned dependencies that no program got anything from.
fn without_code(plan: &BuildPlan, lock: &Lock, old: &Lock) -> Vec<Dependency> {
    let mut unseen = plan.programs.iter().flat_map(|program| &program.unseen);
    let is_all_installed = plan.stand_ins.keys.is_empty() && unseen.all(|part| part.next_step.is_none());
    let is_unused =
        |pin: &&Dependency| lock.dependencies.iter().all(|entry| entry.dependency.name != pin.name);
    let entry = |pin: &Dependency| match pin.kind {
        // Most npm packages are scripts, and updating those must not outdate the lock.
        DependencyKind::Npm if lock.dependencies.iter().any(|it| it.dependency.kind == pin.kind) => {
            Some(Dependency { version: None, ..pin.clone() })
        }
        DependencyKind::Pod => (is_all_installed || old.without_code.contains(pin)).then(|| pin.clone()),
        _ => None,
    };
    Vec::from_iter(plan.stand_ins.pinned.iter().filter(is_unused).filter_map(entry).collect::<BTreeSet<_>>())
}

fn lost(plan: &BuildPlan, lock: &Lock, old: &Lock) -> Vec<String> {
    let is_read = |entry: &&LockedDependency| !entry.targets.is_empty();
    let read: BTreeSet<_> = lock.dependencies.iter().filter(is_read).map(|it| &it.dependency.name).collect();
    let is_missed = |gone: &&Dependency| {
        let mut unseen = plan.programs.iter().flat_map(|program| &program.unseen);
        unseen.any(|part| match part.of_dependency() {
            Some(missing) => missing.name == gone.name,
            None => part.may_hide(gone.kind),
        })
    };
    let gone = old
        .dependencies
        .iter()
        .filter(is_read)
        .map(|it| &it.dependency)
        .filter(|it| !read.contains(&it.name));
    gone.filter(is_missed).map(|dependency| dependency.name.to_string()).collect()
}
