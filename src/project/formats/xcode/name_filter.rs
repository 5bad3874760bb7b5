//! `EXCLUDED_SOURCE_FILE_NAMES`, with the exceptions in `INCLUDED_SOURCE_FILE_NAMES`.

use std::path::Path;

use globset::{Glob, GlobBuilder, GlobSet};

use super::settings::Settings;
use crate::source::normalize;

pub struct NameFilter {
    excluded: GlobSet,
    included: GlobSet,
}

impl NameFilter {
    /// `folder` is the project's `SRCROOT`.
    pub fn new(settings: &Settings<'_>, folder: &Path) -> Self {
        let patterns = |key| {
            let patterns = settings.words(key);
            GlobSet::new(patterns.iter().filter_map(|pattern| glob(pattern, folder))).unwrap_or_default()
        };
        Self {
            excluded: patterns("EXCLUDED_SOURCE_FILE_NAMES"),
            included: patterns("INCLUDED_SOURCE_FILE_NAMES"),
        }
    }

    pub fn admits(&self, path: &Path) -> bool {
        !self.excluded.is_match(path) || self.included.is_match(path)
    }
}

/// Mirrors swift-build's `matchesFilenamePattern`: a relative pattern matches as many of a path's last
/// components as it has itself, and no `*` crosses a `/`.
fn glob(pattern: &str, folder: &Path) -> Option<Glob> {
    // As in `fnmatch`, braces and an unclosed bracket stand for themselves, and `**` is no more than `*`.
    let mut pattern = pattern.replace('{', "[{]").replace('}', "[}]");
    while pattern.contains("**") {
        pattern = pattern.replace("**", "*");
    }
    // `$(SRCROOT)` expands to `.` here, but to an absolute path in Xcode.
    let whole = if pattern.starts_with("./") || pattern.starts_with('/') {
        let folder = globset::escape(&folder.to_string_lossy());
        normalize(&Path::new(&folder).join(pattern)).to_string_lossy().into_owned()
    } else {
        format!("**/{pattern}")
    };
    GlobBuilder::new(&whole).literal_separator(true).allow_unclosed_class(true).build().ok()
}
