//! Pods that are installed are an ordinary Xcode project. The lock files add their versions, and show
//! whether they are the pods that the Podfile's authors meant.

use std::path::Path;

use super::evaluation::Evaluator;
use super::lockfile::Lockfile;
use super::podfile::PodSource;
use super::resolution::{INSTALL, not_installed};
use crate::model::{Dependency, DependencyKind, Platform};
use crate::project::formats::context::Context;
use crate::project::formats::description::{Description, Role};

/// The differences that the problem names. It counts the others.
const NAMED_DIFFERENCES: usize = 3;

/// `root` is the folder that holds `Pods`.
pub fn add_versions(context: Context<'_>, root: &Path, description: &mut Description) {
    let path = root.join("Podfile.lock");
    let wanted = Lockfile::read(context, &path, root, &mut description.problems);
    let installed =
        Lockfile::read(context, &root.join("Pods/Manifest.lock"), root, &mut description.problems);
    if let Some(lockfile) = installed.as_ref().or(wanted.as_ref()) {
        description.dependencies.extend(dependencies(context, root, lockfile));
    }
    let (Some(wanted), Some(installed)) = (wanted, installed) else { return };
    let mut differences = differences(&wanted, &installed);
    if differences.is_empty() {
        return;
    }
    if differences.len() > NAMED_DIFFERENCES {
        let others = differences.split_off(NAMED_DIFFERENCES).len();
        differences.push(format!("{others} more"));
    }
    let message = format!("differs from the installed pods: {}; {INSTALL}", differences.join(", "));
    description.problems.push(context.problem(&path, message));
    for (pod, version) in wanted.versions.iter().filter(|(pod, _)| !installed.versions.contains_key(*pod)) {
        for app in description.modules.iter_mut().filter(|module| module.role == Role::Program) {
            app.target.cannot_see(not_installed(downloaded(pod, version)));
        }
    }
}

fn downloaded(pod: &str, version: &str) -> Dependency {
    Dependency { version: Some(version.to_owned()), ..Dependency::new(pod, DependencyKind::Pod) }
}

/// A pod with a `:path` is part of an npm or pub package, or else the user's own.
fn dependencies(context: Context<'_>, root: &Path, lockfile: &Lockfile) -> Vec<Dependency> {
    let mut session = Evaluator::in_folder(context, root, Platform::default()).host;
    let dependency = |(pod, version): (&String, &String)| {
        let Some(folder) = lockfile.folders.get(pod) else { return Some(downloaded(pod, version)) };
        let PodSource::Folder(_, dependency) = session.source_in(pod, folder) else { return None };
        dependency.map(|it| Dependency { version: it.version.or_else(|| Some(version.clone())), ..it })
    };
    lockfile.versions.iter().filter_map(dependency).collect()
}

fn differences(wanted: &Lockfile, installed: &Lockfile) -> Vec<String> {
    let mut differences = Vec::new();
    for (pod, version) in &wanted.versions {
        match installed.versions.get(pod) {
            None => differences.push(format!("{pod} is missing")),
            Some(other) if other != version => {
                differences.push(format!("{pod} is {other} instead of {version}"))
            }
            Some(_) => {}
        }
    }
    let surplus = installed.versions.keys().filter(|pod| !wanted.versions.contains_key(*pod));
    differences.extend(surplus.map(|pod| format!("{pod} is no longer wanted")));
    if differences.is_empty() && !wanted.needs.keys().eq(installed.needs.keys()) {
        differences.push("other subspecs are installed".to_owned());
    }
    differences
}
