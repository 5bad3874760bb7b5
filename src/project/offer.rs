//! The libraries that a folder offers to an app, as opposed to its examples, tests and dependencies.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::description::{Module, Role};
use super::kind::Manifest;
use super::manifests::Entry;
use super::resolve::{self, ModuleId};
use super::{layout, owners};

/// `path` is a folder or a manifest. An app offers nothing.
pub fn libraries(entries: &[Entry], path: &Path) -> Vec<ModuleId> {
    let rank = |entry: &Entry| {
        let inside = entry.path.strip_prefix(path).ok()?;
        let folder = inside.parent().unwrap_or(inside);
        let is_aside = folder.iter().any(|part| layout::is_aside(&part.to_string_lossy()));
        let is_own = !is_aside && owners::dependency_holding(folder).is_none();
        // An Xcode project beside a package manager's manifest is often stale, or builds a demo.
        let rank = (folder.iter().count(), entry.kind == Manifest::XcodeProject, entry.kind);
        (is_own && !entry.description.modules.is_empty() && entry.kind != Manifest::CompileCommands)
            .then_some(rank)
    };
    let ranks: Vec<_> = entries.iter().map(rank).collect();
    let Some(best) = ranks.iter().flatten().min() else { return Vec::new() };
    let candidates: Vec<_> =
        resolve::modules(entries).filter(|((entry, _), _)| ranks[*entry] == Some(*best)).collect();
    let is_app = |module: &Module| module.role == Role::Program && !layout::is_aside(&module.target.name);
    if best.2 == Manifest::XcodeProject && candidates.iter().any(|(_, module)| is_app(module)) {
        return Vec::new();
    }
    // Only a pod's first module is what `pod "Name"` gives.
    distinct(candidates.into_iter().filter(|((_, index), _)| best.2 != Manifest::Podspec || *index == 0))
}

/// The libraries that compile files in a folder which has no manifest of its own.
pub fn libraries_compiling(entries: &[Entry], folder: &Path) -> Vec<ModuleId> {
    distinct(
        resolve::modules(entries).filter(|(_, module)| module.paths().any(|file| file.starts_with(folder))),
    )
}

/// One library of each set that builds the same files, as a framework and a static library may.
fn distinct<'m>(modules: impl Iterator<Item = (ModuleId, &'m Module)>) -> Vec<ModuleId> {
    let mut libraries: Vec<_> = modules.filter(|(_, module)| module.role == Role::Library).collect();
    let platform = libraries.iter().map(|(_, module)| module.platform).min();
    let mut taken = FxHashSet::default();
    libraries.retain(|(_, module)| {
        let is_new = Some(module.platform) == platform && !module.paths().any(|file| taken.contains(file));
        taken.extend(module.paths().filter(|_| is_new));
        is_new
    });
    libraries.into_iter().map(|(id, _)| id).collect()
}
