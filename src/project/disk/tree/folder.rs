//! Lists one folder and those below it, in parallel, without a system call for each file.

use std::ffi::OsString;
use std::fs::FileType;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Tree;
use crate::project::disk::file_kind::{self, BINARY, FileKind};
use crate::project::disk::repository::is_nested_worktree;

/// The lists come out nearly sorted, so the final sort of their long paths has little to do.
pub(super) fn list(folder: &Path) -> Tree {
    list_unless(folder, |_| false)
}

/// Lists nothing if the folder has a `.git` file and `is_left_out` says so.
fn list_unless(folder: &Path, is_left_out: fn(&Path) -> bool) -> Tree {
    let (mut tree, mut entries) = (Tree::default(), Vec::new());
    if let Err(error) = read_entries(folder, &mut entries) {
        tree.unreadable.push((folder.to_owned(), error.to_string()));
    }
    if entries.iter().any(|entry| entry.kind == ChildKind::GitFile) && is_left_out(folder) {
        tree.set_aside.push(folder.to_owned());
        return tree;
    }
    entries.sort_unstable_by(|a, b| a.sort_key.cmp(&b.sort_key));
    let folders: Vec<_> = entries.iter().filter(|entry| entry.kind == ChildKind::Folder).collect();
    let mut deeper = folders
        .into_par_iter()
        .map(|entry| list_unless(&entry.path, is_nested_worktree))
        .collect::<Vec<_>>()
        .into_iter();
    for Child { path, kind, .. } in entries {
        match kind {
            ChildKind::GitFile => {}
            ChildKind::Link => tree.links.push(path),
            ChildKind::Folder => tree.append(deeper.next().unwrap_or_default()),
            ChildKind::File(kind) => tree.add(path, kind),
            ChildKind::Bundle(kind) => {
                if kind == BINARY && !file_kind::is_app(&path) {
                    tree.headers.append(&mut list(&path).headers);
                }
                tree.add(path, kind);
            }
        }
    }
    tree
}

struct Child {
    path: PathBuf,
    kind: ChildKind,
    /// The name, followed by `/` for a folder, so that children sort as their full paths do.
    sort_key: OsString,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ChildKind {
    File(FileKind),
    Bundle(FileKind),
    Folder,
    Link,
    /// A `.git` that is a file, as in a worktree or a submodule.
    GitFile,
}

fn read_entries(folder: &Path, entries: &mut Vec<Child>) -> io::Result<()> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        let (file_type, mut name) = (entry.file_type()?, entry.file_name());
        let Some(kind) = kind_of(name.as_encoded_bytes(), file_type) else { continue };
        let mut path = PathBuf::with_capacity(folder.as_os_str().len() + 1 + name.len());
        path.extend([folder.as_os_str(), &name]);
        if file_type.is_dir() {
            name.push("/");
        }
        entries.push(Child { path, kind, sort_key: name });
    }
    Ok(())
}

fn kind_of(name: &[u8], file_type: FileType) -> Option<ChildKind> {
    if file_type.is_symlink() {
        Some(ChildKind::Link)
    } else if name == b".git" && file_type.is_file() {
        Some(ChildKind::GitFile)
    } else if !file_type.is_dir() {
        file_kind::of_file(name).map(ChildKind::File)
    } else {
        (!file_kind::is_skipped_folder(name))
            .then(|| file_kind::of_bundle(name).map_or(ChildKind::Folder, ChildKind::Bundle))
    }
}
