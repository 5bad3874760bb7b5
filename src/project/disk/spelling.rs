//! Finds a path whose letter case is wrong, as a Mac's file system does.

use std::path::{Path, PathBuf};

use super::paths::under;
use super::tree::Tree;
use crate::source::caseless_eq;

/// The path as the disk spells it, or `None` if nothing is there in any letter case.
pub fn spelling_on_disk(path: &Path, tree: &Tree) -> Option<PathBuf> {
    if !under(&tree.sources, path).is_empty() || tree.roots().iter().any(|root| root.starts_with(path)) {
        return Some(path.to_owned());
    }
    let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return Some(path.to_owned()) };
    let parent = if !tree.covers(parent) && parent.is_dir() {
        parent.to_owned()
    } else {
        spelling_on_disk(parent, tree)?
    };
    let names = std::fs::read_dir(&parent).ok()?.filter_map(|entry| Some(entry.ok()?.file_name()));
    let alike = names.filter(|other| caseless_eq(other.as_encoded_bytes(), name.as_encoded_bytes()));
    Some(parent.join(alike.min_by_key(|other| (other != name, other.clone()))?))
}
