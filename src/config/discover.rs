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

/// The file in a direct subfolder, such as `ios/`, where just one subfolder has one.
pub fn only_one_below(folder: &Path) -> Option<PathBuf> {
    let candidates = folder.read_dir().ok()?.flatten().map(|entry| entry.path().join(FILE_NAME));
    let mut files = candidates.filter(|file| file.is_file());
    files.next().filter(|_| files.next().is_none())
}

fn nearest(path: &Path) -> Option<PathBuf> {
    path.ancestors().map(|folder| folder.join(FILE_NAME)).find(|file| file.symlink_metadata().is_ok())
}
