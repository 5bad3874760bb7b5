//! What a package manager installed and no program links: other platforms' code, demos, tests and spare binaries.

use std::path::{Path, PathBuf};

use super::Discovery;
use crate::project::disk::{ManifestKind, PathSet, Survey, dependency_folders};
use crate::project::formats::Manifest;

/// Tells the files that count only where a program links them.
pub struct Leftovers<'s> {
    survey: &'s Survey,
    /// The folders of the user's own projects, each of which says all that it links.
    projects: PathSet,
    /// The installed dependencies and checkouts whose manifests say what they build.
    described: PathSet,
}

impl Leftovers<'_> {
    pub fn holds(&self, file: &Path) -> bool {
        let survey = self.survey;
        // `--focus` names whatever changed. Otherwise a path that is named inside a dependency is asked about.
        let home = if survey.named.is_focus { survey.tree.root_of(file) } else { survey.home_of(file) };
        let Some(home) = home else { return false };
        let is_installed = || file.strip_prefix(home).is_ok_and(dependency_folders::is_installed);
        let is_described = || self.described.holder_of(file).is_some_and(|folder| folder.starts_with(home));
        is_described() || (is_installed() && self.has_project_for(file))
    }

    /// Whether a project lies in or above the folder that the file was installed into. One elsewhere in the
    /// repository says nothing about that file.
    fn has_project_for(&self, file: &Path) -> bool {
        let is_install_root = |folder: &&Path| {
            file.strip_prefix(folder)
                .ok()
                .and_then(|below| below.iter().next())
                .is_some_and(|name| dependency_folders::is_installed(name.as_ref()))
        };
        let mut roots = file.ancestors().filter(is_install_root);
        self.projects.holds(file)
            || roots.any(|root| self.projects.iter().any(|project| project.starts_with(root)))
    }
}

impl<'d> Discovery<'d> {
    pub fn leftovers(&self) -> Leftovers<'d> {
        let is_dependency =
            |manifest: &Manifest| manifest.checkout_of.is_some() || self.is_installed(manifest);
        let mut described = PathSet::default();
        for manifest in self.manifests.iter().filter(|manifest| is_dependency(manifest)) {
            described.insert(self.dependency_folder(manifest).unwrap_or(manifest.folder()));
        }
        let is_own =
            |manifest: &Manifest| !is_dependency(manifest) && self.dependency_folder(manifest).is_none();
        let is_own_project = |manifest: &Manifest| {
            manifest.kind == ManifestKind::XcodeProject
                && is_own(manifest)
                && !manifest.description.modules.is_empty()
        };
        let mut projects = self.described_folders(is_own);
        for manifest in self.manifests.iter().filter(|manifest| is_own_project(manifest)) {
            projects.insert(manifest.folder());
        }
        Leftovers { survey: self.survey, projects, described }
    }
}

/// The manifests of the tree, without those in `node_modules` where an app's Podfile chooses among them.
pub fn manifests_worth_reading(survey: &Survey) -> Vec<(PathBuf, ManifestKind)> {
    let is_from_npm = |path: &Path| {
        let inside = survey.home_of(path).and_then(|home| path.strip_prefix(home).ok());
        inside.is_some_and(|inside| inside.iter().any(|name| name == "node_modules"))
            && !survey.named.manifests().any(|named| named == path)
    };
    let (from_npm, mut wanted): (Vec<_>, Vec<_>) =
        survey.tree.manifests.iter().cloned().partition(|(path, _)| is_from_npm(path));
    let is_app = |(path, kind): &(PathBuf, _)| {
        *kind == ManifestKind::XcodeProject && path.with_file_name("Podfile").exists()
    };
    // A podspec of the user's own finds its dependencies among the other podspecs.
    let is_own_podspec = |(path, kind): &(PathBuf, _)| {
        *kind == ManifestKind::Podspec && !path.iter().any(|name| name == "Pods")
    };
    if !wanted.iter().any(is_app) || wanted.iter().any(is_own_podspec) {
        wanted.extend(from_npm);
    }
    wanted
}
