//! One file has many paths on a Mac: in any letter case, with accents composed or not, and through links such as
//! `/tmp` and `/var`. A run must know it by one of them, or it would read the file twice.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::paths::{entries_of, name_of, under};
use super::tree::Tree;
use crate::source::{caseless_eq, normalize};

/// `path` as it is reached from `anchor`: through the innermost folder of `anchor` that the path leads into.
/// A link that leads out of that folder stays in the path, as does a link to a file.
pub fn spelled_like(path: &Path, anchor: &Path) -> PathBuf {
    let is_link_to_file = path.is_symlink() && !path.is_dir();
    let through = |folder: &Path| {
        let real_folder = folder.canonicalize().ok()?;
        path.ancestors().skip(usize::from(is_link_to_file)).find_map(|start| {
            let inside = folder.join(start.canonicalize().ok()?.strip_prefix(&real_folder).ok()?);
            Some(inside.join(path.strip_prefix(start).ok()?))
        })
    };
    normalize(anchor.ancestors().find_map(through).as_deref().unwrap_or(path))
}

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
    let name = name.as_encoded_bytes();
    let alike = entries_of(&parent).into_iter().filter(|entry| caseless_eq(name_of(entry), name));
    alike.min_by_key(|entry| name_of(entry) != name)
}

/// The path under which the tree lists a file or folder, however it is spelled.
pub fn listed_spelling(path: PathBuf, tree: &Tree) -> PathBuf {
    tree.listed_path(spelling_on_disk(&path, tree).unwrap_or(path))
}

/// A path with each accent as one character, as git writes it. Finder writes the letter and the accent apart.
pub fn composed(path: &Path) -> Cow<'_, Path> {
    match path.to_str() {
        Some(text) if !text.is_ascii() => PathBuf::from(text.nfc().collect::<String>()).into(),
        _ => path.into(),
    }
}
