//! Lists one folder and those below it, in parallel, without a system call for each file.

use std::ffi::OsString;
use std::fs::FileType;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Tree;
use crate::project::kind::{self, BINARY, Kind};

/// Each list comes out all but sorted, which spares comparing long paths on one thread afterwards.
pub fn list(folder: &Path) -> Tree {
    let (mut tree, mut entries) = (Tree::default(), Vec::new());
    if let Err(error) = read_entries(folder, &mut entries) {
        tree.unreadable.push((folder.to_owned(), error.to_string()));
    }
    entries.sort_unstable_by(|a, b| a.sort_key.cmp(&b.sort_key));
    let folders: Vec<_> = entries.iter().filter(|entry| entry.role == Role::Folder).collect();
    let mut deeper = folders.into_par_iter().map(|entry| list(&entry.path)).collect::<Vec<_>>().into_iter();
    for Entry { path, role, .. } in entries {
        match role {
            Role::Link => tree.links.push(path),
            Role::Folder => tree.append(deeper.next().unwrap_or_default()),
            Role::File(kind) => tree.add(path, kind),
            Role::Bundle(kind) => {
                if kind == BINARY && !kind::is_app(&path) {
                    tree.headers.append(&mut list(&path).headers);
                }
                tree.add(path, kind);
            }
        }
    }
    tree
}

struct Entry {
    path: PathBuf,
    role: Role,
    /// The name, and after a folder's the `/` that its files' paths have there.
    sort_key: OsString,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    File(Kind),
    Bundle(Kind),
    Folder,
    Link,
}

fn read_entries(folder: &Path, entries: &mut Vec<Entry>) -> io::Result<()> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        let (file_type, mut name) = (entry.file_type()?, entry.file_name());
        let Some(role) = role_of(name.as_encoded_bytes(), file_type) else { continue };
        let mut path = PathBuf::with_capacity(folder.as_os_str().len() + 1 + name.len());
        path.extend([folder.as_os_str(), &name]);
        if file_type.is_dir() {
            name.push("/");
        }
        entries.push(Entry { path, role, sort_key: name });
    }
    Ok(())
}

fn role_of(name: &[u8], file_type: FileType) -> Option<Role> {
    if file_type.is_symlink() {
        Some(Role::Link)
    } else if !file_type.is_dir() {
        kind::of_file(name).map(Role::File)
    } else {
        (!kind::is_skipped_folder(name)).then(|| kind::of_bundle(name).map_or(Role::Folder, Role::Bundle))
    }
}
