//! The folders that Swift packages are downloaded into. What is in them is only ever linked.

use std::path::{Path, PathBuf};

use super::file_kind::ManifestKind;
use super::named_paths::NamedPaths;
use super::paths::sort_bytewise;
use super::tree::Tree;

/// The file in which SwiftPM notes what a store holds.
pub const RECORD: &str = "workspace-state.json";

/// The places for remote packages that the command line, the settings and the walk give.
#[derive(Debug, Default)]
pub struct PackageFolders {
    /// `--packages`, `packages` in `loadlint.toml`, and the paths of the command line that lie in a store.
    pub named: Vec<PathBuf>,
    /// The other packages on the command line. Each is a checkout if a project asks for one of its name.
    pub possible_clones: Vec<PathBuf>,
    /// The stores that the walk came across.
    pub in_tree: Vec<PathBuf>,
}

impl PackageFolders {
    /// Takes stores and their checkouts out of `paths`, unless nothing else is named.
    pub fn take_from(paths: &mut NamedPaths, given: Vec<PathBuf>) -> Self {
        let mut folders = Self { named: given, ..Self::default() };
        if paths.is_focus {
            return folders;
        }
        let is_downloaded = |path: &Path| store_around(path).is_some() || is_derived_data(path);
        if !paths.paths().all(is_downloaded) {
            folders.named.extend(paths.folders.extract_if(.., |folder| is_downloaded(folder)));
        }
        let packages =
            paths.manifests().filter(|path| path.ends_with("Package.swift")).filter_map(Path::parent);
        folders.possible_clones =
            paths.folders.iter().map(PathBuf::as_path).chain(packages).map(Path::to_owned).collect();
        folders
    }

    /// Takes the stores out of `tree`, so that no demo or unused target in them becomes a program.
    pub fn set_aside(&mut self, tree: &mut Tree, paths: &NamedPaths) {
        let packages = tree.manifests.iter().filter(|(_, kind)| *kind == ManifestKind::SwiftPackage);
        self.in_tree =
            packages.filter_map(|(path, _)| Some(store_around(path.parent()?)?.to_owned())).collect();
        sort_bytewise(&mut self.in_tree);
        for folder in self.in_tree.iter().chain(&self.named) {
            let is_asked_about = !paths.is_focus && paths.paths().any(|path| path.starts_with(folder));
            if !is_asked_about && !paths.working_folder.starts_with(folder) {
                tree.set_aside(folder);
            }
        }
    }
}

/// Whether SwiftPM or Xcode downloads packages into a folder.
pub fn is_store(folder: &Path) -> bool {
    let has_usual_name = folder.ends_with("SourcePackages") || folder.ends_with(".build");
    has_usual_name && folder.is_dir() || folder.join(RECORD).is_file()
}

/// The store that a folder is, or whose `checkouts` or single checkout it is.
pub fn store_around(folder: &Path) -> Option<&Path> {
    let checkouts = folder.ancestors().take(2).find(|folder| folder.ends_with("checkouts"));
    checkouts.map_or(Some(folder), Path::parent).filter(|folder| is_store(folder))
}

/// Whether a folder is a `DerivedData`, or that of one project inside it.
fn is_derived_data(folder: &Path) -> bool {
    folder.ends_with("DerivedData")
        || folder.join("info.plist").is_file() && folder.join("SourcePackages").is_dir()
}
