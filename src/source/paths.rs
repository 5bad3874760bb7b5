//! Path arithmetic that never touches the disk.

use std::path::{Component, Path, PathBuf};

/// Removes `.` and `..` by name alone, as Xcode does.
pub fn normalize(path: &Path) -> PathBuf {
    let mut result = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if result.file_name().is_some() => drop(result.pop()),
            Component::ParentDir if result.has_root() => {}
            other => result.push(other),
        }
    }
    result
}

pub fn relative(path: &Path, base: &Path) -> String {
    let relative = match path.strip_prefix(base) {
        Ok(inside) => inside.to_owned(),
        Err(_) => pathdiff::diff_paths(path, base).unwrap_or_else(|| path.to_owned()),
    };
    match relative.to_string_lossy() {
        name if name.is_empty() => ".".to_owned(),
        name => name.replace(std::path::MAIN_SEPARATOR, "/"),
    }
}

/// What follows a path's last dot, or the whole path if it has none. `Path::extension` is several times slower.
pub fn extension(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes().rsplit(|byte| *byte == b'.').next().unwrap_or_default()
}

pub fn last_component(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn is_glob(pattern: &str) -> bool {
    pattern.contains(['*', '?', '[', '{'])
}

/// Whether `path` is among `sorted`, which must be in bytewise order.
pub fn is_listed(sorted: &[PathBuf], path: &Path) -> bool {
    sorted.binary_search_by(|entry| entry.as_os_str().cmp(path.as_os_str())).is_ok()
}
