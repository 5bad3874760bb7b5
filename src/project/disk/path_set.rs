//! A set of files and folders, in which a folder stands for all that is below it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::tree::Tree;

/// Its members have the paths under which the tree lists them.
#[derive(Clone, Default)]
pub struct PathSet(FxHashSet<OsString>);

impl PathSet {
    pub fn new<'p>(paths: impl IntoIterator<Item = &'p Path>, tree: &Tree) -> Self {
        Self(paths.into_iter().map(|path| tree.listed_path(path.to_owned()).into()).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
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
