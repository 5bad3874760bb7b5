//! Libraries that no project links together, but that the user means to.

use std::path::Path;

use super::Discovery;
use crate::model::{Basis, TargetId};
use crate::project::draft::Draft;
use crate::project::reach::reached_from;
use crate::project::scope::PathSet;
use crate::project::{layout, offer};

impl Discovery<'_> {
    /// The libraries of two or more named paths, unless one program links them all anyway.
    pub(super) fn named_together(&self, draft: &Draft<'_>, loose: &[&Path]) -> Vec<TargetId> {
        let paths =
            self.named.folders.iter().map(AsRef::as_ref).chain(self.named.manifests().map(|(path, _)| path));
        if self.context.request.focus || self.named.paths().count() < 2 {
            return Vec::new();
        }
        let mut offers = Vec::new();
        for path in paths.map(|path| self.context.tree.listed_path(path.to_owned())) {
            let has_manifest = self.entries.iter().any(|entry| entry.path.starts_with(&path));
            let offer = if has_manifest { offer::libraries } else { offer::libraries_compiling };
            let libraries: Vec<_> =
                offer(&self.entries, &path).iter().map(|id| self.resolved.targets[id]).collect();
            offers.extend((!libraries.is_empty() && !offers.contains(&libraries)).then_some(libraries));
        }
        let libraries = offers.concat();
        let links_all = |root: TargetId| {
            let reached = reached_from([root], &draft.plan.targets);
            libraries.iter().all(|library| reached.contains(library))
        };
        let is_known = draft
            .plan
            .programs
            .iter()
            .any(|program| program.basis == Basis::Declared && links_all(program.root));
        if !loose.is_empty() || (offers.len() > 1 && !is_known) { libraries } else { Vec::new() }
    }

    /// The libraries in `node_modules`, `plugins`, `Pods` or a vendor folder of an app that has no project.
    pub(super) fn dependencies_without_project(&self, loose: &[&Path]) -> Vec<TargetId> {
        let own = self.described_folders(|entry| self.dependency_folder(entry).is_none());
        let mut folders = PathSet::default();
        for entry in self.entries.iter().filter(|entry| self.area.holds(&entry.path)) {
            let Some(folder) = self.dependency_folder(entry) else { continue };
            let app = self.area.holder_of(folder).unwrap_or(folder);
            let has_project = own.holds(folder) || own.iter().any(|described| described.starts_with(app));
            let is_aside = self.inside(entry).iter().any(|part| layout::is_aside(&part.to_string_lossy()));
            if !has_project && !is_aside && (self.is_installed(entry) || !loose.is_empty()) {
                folders.insert(folder);
            }
        }
        let libraries =
            folders.sorted().into_iter().flat_map(|folder| offer::libraries(&self.entries, &folder));
        libraries.map(|id| self.resolved.targets[&id]).collect()
    }
}
