//! Where to look for projects, and which files a run is about.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::Request;
use super::kind::{self, Kind, Manifest};
use super::named::Named;
use super::walk::Tree;

/// The folders whose projects may compile the named files.
pub fn search_roots(request: &Request, named: &Named, working_folder: &Path) -> Vec<PathBuf> {
    if request.focus {
        return vec![repository_of(working_folder).unwrap_or(working_folder).to_owned()];
    }
    let root_of = |folder: &'_ Path| {
        let root = repository_of(folder).or(folder.starts_with(working_folder).then_some(working_folder));
        root.unwrap_or(folder).to_owned()
    };
    let mut roots: Vec<_> = named.folders.iter().map(|folder| root_of(folder)).collect();
    let mut seen = FxHashSet::default();
    for (file, kind) in named.files.iter().filter(|(_, kind)| *kind != kind::BINARY) {
        let Some(folder) =
            file.parent().filter(|folder| seen.insert((*folder, matches!(kind, Kind::Manifest(_)))))
        else {
            continue;
        };
        let root = root_of(folder);
        // A source alone is worth the search only if it lies in the folder of a project.
        let mut around = folder.ancestors().take_while(|folder| folder.starts_with(&root));
        if matches!(kind, Kind::Manifest(_)) || around.any(holds_project) {
            roots.push(root);
        }
    }
    roots
}

pub fn repository_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}

fn holds_project(folder: &Path) -> bool {
    std::fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| {
        let kind = kind::of_path(Path::new(&entry.file_name()));
        matches!(
            kind,
            Some(Kind::Manifest(Manifest::XcodeProject | Manifest::Workspace | Manifest::CompileCommands))
        )
    })
}

/// Files and folders, under the paths by which the tree lists them.
#[derive(Default)]
pub struct PathSet(FxHashSet<OsString>);

impl PathSet {
    pub fn new<'p>(paths: impl IntoIterator<Item = &'p Path>, tree: &Tree) -> Self {
        Self(paths.into_iter().map(|path| tree.listed_path(path.to_owned()).into()).collect())
    }

    pub fn holds(&self, path: &Path) -> bool {
        self.holder_of(path).is_some()
    }

    /// The innermost member that is `path` or one of its folders.
    pub fn holder_of<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        path.ancestors().find(|folder| self.0.contains(folder.as_os_str()))
    }

    pub fn insert(&mut self, path: &Path) {
        self.0.insert(path.into());
    }

    pub fn iter(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(Path::new)
    }

    pub fn sorted(&self) -> Vec<PathBuf> {
        let mut paths: Vec<_> = self.0.iter().map(PathBuf::from).collect();
        paths.sort();
        paths
    }
}

/// The deepest folder that holds `first` and all the others.
pub fn common_folder<'p>(first: &'p Path, others: impl IntoIterator<Item = &'p Path>) -> &'p Path {
    others
        .into_iter()
        .fold(first, |common, path| common.ancestors().find(|it| path.starts_with(it)).unwrap_or(common))
}
