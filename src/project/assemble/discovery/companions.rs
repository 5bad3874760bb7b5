//! Libraries that no project links together, but that the user means to.

use std::path::Path;

use super::Discovery;
use crate::model::{Basis, TargetId};
use crate::project::assemble::draft::Draft;
use crate::project::assemble::link_graph::reached_from;
use crate::project::assemble::offered_libraries;
use crate::project::disk::{PathSet, Survey, folder_roles};

impl Discovery<'_> {
    /// The libraries of two or more named paths, unless one program links them all anyway.
    pub(super) fn named_together(&self, draft: &Draft<'_>, loose: &[&Path]) -> Vec<TargetId> {
        let Survey { named, tree, .. } = self.survey;
        if named.is_focus || named.paths().count() < 2 {
            return Vec::new();
        }
        let mut offers = Vec::new();
        for path in named.folders.iter().map(AsRef::as_ref).chain(named.manifests()) {
            let path = tree.listed_path(path.to_owned());
            let modules = if self.manifests.iter().any(|manifest| manifest.path.starts_with(&path)) {
                offered_libraries::offered_by(&self.manifests, &path)
            } else {
                offered_libraries::compiling_files_in(&self.manifests, &path)
            };
            let libraries: Vec<_> = modules.iter().map(|id| self.resolved.targets[id]).collect();
            if !libraries.is_empty() && !offers.contains(&libraries) {
                offers.push(libraries);
            }
        }
        let libraries = offers.concat();
        let links_all = |root: TargetId| {
            let reached = reached_from([root], &draft.plan.targets);
            libraries.iter().all(|library| reached.contains(library))
        };
        let mut declared = draft.plan.programs.iter().filter(|program| program.basis == Basis::Declared);
        let is_known = declared.any(|program| links_all(program.root));
        if !loose.is_empty() || (offers.len() > 1 && !is_known) { libraries } else { Vec::new() }
    }

    /// The libraries in `node_modules`, `plugins`, `Pods` or a vendor folder of an app that has no project.
    pub(super) fn dependencies_without_project(&self, loose: &[&Path]) -> Vec<TargetId> {
        let area = &self.survey.area;
        let own = self.described_folders(|manifest| self.dependency_folder(manifest).is_none());
        let mut folders = PathSet::default();
        for manifest in self.manifests.iter().filter(|manifest| area.holds(&manifest.path)) {
            let Some(folder) = self.dependency_folder(manifest) else { continue };
            let app = self.survey.home_of(folder).unwrap_or(folder);
            let has_project = own.holds(folder) || own.iter().any(|described| described.starts_with(app));
            let mut names = self.relative_folder(manifest).iter().map(|name| name.to_string_lossy());
            let is_aside = names.any(|name| folder_roles::is_test_or_example(&name));
            if !has_project && !is_aside && (self.is_installed(manifest) || !loose.is_empty()) {
                folders.insert(folder);
            }
        }
        let folders = folders.sorted();
        let libraries =
            folders.iter().flat_map(|folder| offered_libraries::offered_by(&self.manifests, folder));
        libraries.map(|id| self.resolved.targets[&id]).collect()
    }
}
