//! Finds the settings that apply to a run.

use std::path::{Path, PathBuf};

const FILE_NAME: &str = "loadlint.toml";

/// The nearest file above all the paths. Without one, the file of the first path, by name, that has
/// one: a commit often holds files from beside the app's folder too.
pub fn discover(paths: &[PathBuf]) -> Option<PathBuf> {
    let common = paths.first()?.ancestors().find(|folder| paths.iter().all(|path| path.starts_with(folder)));
    common.and_then(nearest).or_else(|| {
        let mut sorted: Vec<_> = paths.iter().collect();
        sorted.sort();
        sorted.into_iter().find_map(|path| nearest(path))
    })
}

fn nearest(path: &Path) -> Option<PathBuf> {
    path.ancestors().map(|folder| folder.join(FILE_NAME)).find(|file| file.symlink_metadata().is_ok())
}
