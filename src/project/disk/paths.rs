//! Parts of paths, and lists of paths in bytewise order.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

/// The last component of a path. `Path::file_name` is several times slower.
pub fn name_of(path: &Path) -> &[u8] {
    let bytes = path.as_os_str().as_encoded_bytes();
    memchr::memrchr2(b'/', std::path::MAIN_SEPARATOR as u8, bytes).map_or(bytes, |at| &bytes[at + 1..])
}

/// The bytes before the last component, which tell quickly whether two files lie side by side.
pub fn folder_of(path: &Path) -> &[u8] {
    let bytes = path.as_os_str().as_encoded_bytes();
    &bytes[..bytes.len() - name_of(path).len()]
}

/// The file name without its last extension, for people to read.
pub fn stem_of(path: &Path) -> String {
    path.file_stem().map_or_else(|| "program".to_owned(), |stem| stem.to_string_lossy().into_owned())
}

/// The deepest folder that holds `first` and all the others.
pub fn common_folder<'p>(first: &'p Path, others: impl IntoIterator<Item = &'p Path>) -> &'p Path {
    others
        .into_iter()
        .fold(first, |common, path| common.ancestors().find(|it| path.starts_with(it)).unwrap_or(common))
}

/// Sorts paths as bytes and removes repeats.
pub fn sort_bytewise(paths: &mut Vec<PathBuf>) {
    paths.par_sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    paths.dedup_by(|a, b| a.as_os_str() == b.as_os_str());
}

/// The part of a bytewise sorted list that lies inside `folder`.
pub fn under<'t>(sorted: &'t [PathBuf], folder: &Path) -> &'t [PathBuf] {
    let prefix = folder.join("");
    let prefix = prefix.as_os_str().as_encoded_bytes();
    let rest = &sorted[sorted.partition_point(|path| path.as_os_str().as_encoded_bytes() < prefix)..];
    &rest[..rest.partition_point(|path| path.as_os_str().as_encoded_bytes().starts_with(prefix))]
}

/// What a folder holds, in bytewise order, without the files that macOS adds. One that cannot be listed holds
/// nothing.
pub fn entries_of(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut entries: Vec<_> = paths.filter(|path| !is_finder_data(name_of(path))).collect();
    entries.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    entries
}

/// The folders in a folder, in bytewise order.
pub fn subfolders(folder: &Path) -> Vec<PathBuf> {
    entries_of(folder).into_iter().filter(|path| path.is_dir()).collect()
}

/// Whether a name is that of a folder's view settings, or of the `._` twin that holds a file's attributes in an
/// archive or on a foreign disk.
pub fn is_finder_data(name: &[u8]) -> bool {
    name.starts_with(b"._") || name == b".DS_Store"
}
