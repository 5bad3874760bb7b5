//! Chooses among a package's manifests, as SwiftPM's `findManifest` does with the newest toolchain.

use std::path::{Path, PathBuf};

use crate::project::disk::entries_of;
use crate::source::read_text;

/// The newest `Package@swift-N.swift` if it asks for newer tools than the `Package.swift` at `path`, else that.
pub fn newest(path: &Path) -> PathBuf {
    let versioned = path.parent().into_iter().flat_map(entries_of).filter_map(|neighbour| {
        let name = neighbour.file_name()?.to_str()?;
        Some((numbers(name.strip_prefix("Package@swift-")?.strip_suffix(".swift")?)?, neighbour))
    });
    match versioned.max() {
        Some((_, newest)) if tools_version(&newest) > tools_version(path) => newest,
        _ => path.to_owned(),
    }
}

/// The version in `// swift-tools-version:5.9`.
fn tools_version(manifest: &Path) -> Option<[u32; 3]> {
    let text = read_text(manifest).ok()?.to_ascii_lowercase();
    let rest = text.split_once("swift-tools-version")?.1.trim_start_matches([':', ' ', '\t']);
    numbers(rest.split(|character: char| !character.is_ascii_digit() && character != '.').next()?)
}

fn numbers(version: &str) -> Option<[u32; 3]> {
    let mut numbers = [0; 3];
    for (number, part) in numbers.iter_mut().zip(version.split('.')) {
        *number = part.parse().ok()?;
    }
    Some(numbers)
}
