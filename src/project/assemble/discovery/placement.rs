//! What a manifest's place in the tree says: whose it is, and which folder it describes.

use std::path::Path;

use super::Discovery;
use crate::project::disk::{ManifestKind, PathSet, common_folder, dependency_folders, file_kind};
use crate::project::formats::Manifest;

impl Discovery<'_> {
    /// A manifest's folder, relative to the named folder or the root that holds it.
    pub(super) fn relative_folder<'m>(&self, manifest: &'m Manifest) -> &'m Path {
        let folder = manifest.folder();
        let home = self.survey.home_of(folder);
        home.and_then(|home| folder.strip_prefix(home).ok()).unwrap_or(Path::new(""))
    }

    /// Whether a package manager put a manifest there.
    pub(super) fn is_installed(&self, manifest: &Manifest) -> bool {
        let folder = self.relative_folder(manifest);
        let is_plugin = manifest.kind == ManifestKind::CordovaPlugin
            && folder.parent().is_some_and(|it| it.ends_with("plugins"));
        is_plugin || dependency_folders::is_installed(folder)
    }

    /// The folder of the dependency that a manifest is part of.
    pub(super) fn dependency_folder<'m>(&self, manifest: &'m Manifest) -> Option<&'m Path> {
        let inside = self.relative_folder(manifest);
        let Some(owner) = dependency_folders::dependency_holding(inside) else {
            return self.is_installed(manifest).then(|| manifest.folder());
        };
        let is_same =
            |folder: &&Path| dependency_folders::dependency_holding(folder).as_ref() == Some(&owner);
        manifest.folder().ancestors().nth(inside.ancestors().skip(1).take_while(is_same).count())
    }

    /// The folders in which some manifests say what is built, so that any other source there is in no target.
    pub(super) fn described_folders(&self, counts: impl Fn(&Manifest) -> bool) -> PathSet {
        let mut folders = PathSet::default();
        for manifest in self.manifests.iter().filter(|manifest| counts(manifest)) {
            // A package of Swift tools says nothing about the app around it.
            let is_xcode = manifest.kind == ManifestKind::XcodeProject;
            if !manifest.files().any(|file| is_xcode || !file_kind::is_swift(file)) {
                continue;
            }
            let is_own = self.dependency_folder(manifest).is_none();
            let own_files =
                manifest.files().filter(|file| is_own && self.survey.tree.root_of(file).is_some());
            folders.insert(common_folder(manifest.folder(), own_files));
        }
        folders
    }
}
