//! The versions that `Podfile.lock` and the lock file of npm ask for, whatever is installed.

use std::path::Path;

use super::lockfile::Lockfile;
use super::npm::{self, LockedVersions, Package};
use crate::model::{Dependency, DependencyKind};
use crate::project::formats::context::Context;

/// The pods that a project downloads, the npm packages that it names, and those of `other_packages` that are
/// pinned.
pub fn pinned(context: Context<'_>, project: &Path, other_packages: &[&str]) -> Vec<Dependency> {
    let podfile = super::podfile_of(project);
    let root = podfile.as_deref().unwrap_or(project).parent().unwrap_or(project);
    let mut pinned = Vec::new();
    // The reader of the project has reported the problems of these files.
    if let Some(lockfile) = Lockfile::read(context, &root.join("Podfile.lock"), root, &mut Vec::new()) {
        let downloaded = lockfile.versions.iter().filter(|(pod, _)| !lockfile.folders.contains_key(*pod));
        pinned.extend(downloaded.map(|(pod, version)| Dependency {
            version: Some(version.clone()),
            ..Dependency::new(pod, DependencyKind::Pod)
        }));
    }
    if let Some(app) = Package::folder_around(root).and_then(|folder| Package::read(context, folder).ok()) {
        let versions = LockedVersions::read(context, &app);
        let mut names = app.names_in(&["dependencies"]);
        names.extend(other_packages.iter().copied().filter(|name| versions.get(name).is_some()));
        pinned.extend(names.into_iter().map(|name| npm::dependency(name, versions.get(name))));
    }
    pinned
}
