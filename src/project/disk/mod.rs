//! The files on disk: which ones there are, and what their names say about them. No manifest is read here.

mod build_files;
pub mod dependency_folders;
pub mod file_kind;
pub mod folder_roles;
mod named_paths;
pub mod package_stores;
mod path_set;
mod paths;
mod patterns;
mod project_root;
mod repository;
mod spelling;
mod tree;

use std::path::{Path, PathBuf};

pub use self::file_kind::{FileKind, ManifestKind};
pub use self::named_paths::NamedPaths;
pub use self::package_stores::PackageFolders;
pub use self::path_set::PathSet;
pub use self::paths::{
    common_folder, entries_of, folder_of, name_of, sort_bytewise, stem_of, subfolders, under,
};
pub use self::patterns::Patterns;
pub use self::project_root::project_root;
pub use self::repository::repository_of;
pub use self::spelling::{composed, listed_spelling, spelled_like, spelling_on_disk};
pub use self::tree::Tree;

/// The paths of the command line, and the files in and around them.
pub struct Survey {
    pub named: NamedPaths,
    pub tree: Tree,
    /// Where sources and binaries that are in no target are taken from: the named folders and files, and
    /// under `--focus` the working folder.
    pub area: PathSet,
    pub packages: PackageFolders,
}

impl Survey {
    /// Lists the named paths, and the `roots` in which projects are looked for. With `packages`, what lies in
    /// their stores is left out, as is all that lies in `foreign`.
    pub fn new(
        roots: &[PathBuf],
        named: NamedPaths,
        mut packages: Option<PackageFolders>,
        foreign: &[PathBuf],
    ) -> Self {
        let mut tree = Tree::walk(&[roots, &named.folders].concat(), &named.files);
        foreign.iter().for_each(|folder| tree.remove(&tree.listed_path(folder.clone())));
        if let Some(packages) = &mut packages {
            packages.set_aside(&mut tree, &named);
        }
        let working_folder = named.is_focus.then_some(named.working_folder.as_path());
        let area = PathSet::new(named.paths_but_manifests().chain(working_folder), &tree);
        Self { named, tree, area, packages: packages.unwrap_or_default() }
    }

    /// The named path that holds `path`, or else the root. Only what lies below it can be a dependency.
    pub fn home_of<'p>(&'p self, path: &'p Path) -> Option<&'p Path> {
        let root = self.tree.root_of(path);
        let Some(named) = self.area.holder_of(path) else { return root };
        // Naming `node_modules` or `Pods` as a whole does not make their contents the user's own.
        let is_installed =
            named.file_name().is_some_and(|name| dependency_folders::is_installed(name.as_ref()));
        if is_installed && Some(named) != root { named.parent() } else { Some(named) }
    }

    /// The checkouts that hold the listed folders, the named files and the working folder, innermost first.
    pub fn repositories(&self) -> Vec<&Path> {
        let files = self.named.files.iter().filter(|(file, _)| self.tree.root_of(file).is_none());
        let mut folders: Vec<_> = files.filter_map(|(file, _)| file.parent()).collect();
        folders.dedup();
        folders.extend(self.tree.roots().iter().chain([&self.named.working_folder]).map(PathBuf::as_path));
        let mut repositories: Vec<_> = folders.into_iter().filter_map(repository_of).collect();
        repositories.sort_by(|a, b| b.cmp(a));
        repositories.dedup();
        repositories
    }
}
