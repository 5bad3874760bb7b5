//! Finds the settings that apply to a path.

use std::path::PathBuf;

const FILE_NAME: &str = "loadlint.toml";

/// The nearest file at or above the paths.
pub fn discover(paths: &[PathBuf]) -> Option<PathBuf> {
    paths.first()?.ancestors().map(|folder| folder.join(FILE_NAME)).find(|file| file.exists())
}
