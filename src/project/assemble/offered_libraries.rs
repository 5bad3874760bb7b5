//! The libraries that a folder offers to an app, as opposed to its examples, tests and dependencies.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::project::disk::{ManifestKind, dependency_folders, folder_roles};
use crate::project::formats::{Manifest, Manifests, Module, ModuleId, Role};

/// The libraries of the best manifest at or below `path`, which is a folder or a manifest. An app offers none.
pub fn offered_by(manifests: &Manifests, path: &Path) -> Vec<ModuleId> {
    let rank = |manifest: &Manifest| {
        let inside = manifest.path.strip_prefix(path).ok()?;
        let folder = inside.parent().unwrap_or(inside);
        let is_aside = folder.iter().any(|part| folder_roles::is_test_or_example(&part.to_string_lossy()));
        let is_own = !is_aside && dependency_folders::dependency_holding(folder).is_none();
        let has_targets = !manifest.description.modules.is_empty()
            && manifest.kind != ManifestKind::CompileCommands
            && manifest.checkout_of.is_none();
        // An Xcode project beside a package manager's manifest is often stale, or builds a demo.
        let rank = (folder.iter().count(), manifest.kind == ManifestKind::XcodeProject, manifest.kind);
        (is_own && has_targets).then_some(rank)
    };
    let ranks: Vec<_> = manifests.iter().map(rank).collect();
    let Some(&best @ (_, _, kind)) = ranks.iter().flatten().min() else { return Vec::new() };
    let candidates: Vec<_> =
        manifests.modules().filter(|(id, _)| ranks[id.manifest.index()] == Some(best)).collect();
    let is_app = |module: &Module| {
        module.role == Role::Program && !folder_roles::is_test_or_example(&module.target.name)
    };
    if kind == ManifestKind::XcodeProject && candidates.iter().any(|(_, module)| is_app(module)) {
        return Vec::new();
    }
    // Only a pod's first module is what `pod "Name"` gives.
    distinct(candidates.into_iter().filter(|(id, _)| kind != ManifestKind::Podspec || id.index == 0))
}

/// The libraries that compile files in a folder which has no manifest of its own.
pub fn compiling_files_in(manifests: &Manifests, folder: &Path) -> Vec<ModuleId> {
    distinct(manifests.modules().filter(|(_, module)| module.paths().any(|file| file.starts_with(folder))))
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
