//! Applies the path patterns of `loadlint.toml`.

use std::path::Path;

use globset::GlobSet;

use crate::config::Config;

pub fn is_excluded(config: &Config, path: &Path) -> bool {
    outermost_match(config, &config.exclude, path).is_some()
}

/// The outermost of `path` and its folders that one of the patterns matches.
pub fn outermost_match<'p>(config: &Config, patterns: &GlobSet, path: &'p Path) -> Option<&'p Path> {
    if patterns.is_empty() {
        return None;
    }
    let inside = path.strip_prefix(&config.folder).ok()?;
    inside.ancestors().filter(|part| !part.as_os_str().is_empty() && patterns.is_match(part)).last()
}
