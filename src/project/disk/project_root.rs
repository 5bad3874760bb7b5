//! The folder that holds all of a project. It is found from the path alone, so it is the same from every working
//! folder.

use std::path::Path;

use super::file_kind::{self, FileKind, ManifestKind};
use super::paths::entries_of;
use super::repository::repository_of;

/// The checkout that holds a folder. Outside one, the outermost folder around it with a manifest or the settings.
pub fn project_root<'p>(folder: &'p Path, settings_folder: Option<&Path>) -> Option<&'p Path> {
    repository_of(folder).or_else(|| {
        // A stray manifest in a folder that everything shares must not make a run list all of it.
        let shared = [std::env::home_dir(), Some(std::env::temp_dir()), Some("/tmp".into())];
        let shared: Vec<_> = shared.iter().flatten().filter_map(|it| it.canonicalize().ok()).collect();
        let is_shared = |folder: &Path| shared.iter().any(|it| it.starts_with(folder));
        let around = folder.ancestors().take_while(|folder| !is_shared(folder));
        around.filter(|folder| Some(*folder) == settings_folder || starts_project(folder)).last()
    })
}

/// Whether a folder holds a description of a whole build.
pub fn holds_project(folder: &Path) -> bool {
    use ManifestKind::{CompileCommands, Workspace, XcodeProject};
    manifests_in(folder).any(|kind| matches!(kind, XcodeProject | Workspace | CompileCommands))
}

/// React Native and Flutter keep the Xcode project in `ios`, beside the packages that it links.
fn starts_project(folder: &Path) -> bool {
    let is_package = || ["package.json", "pubspec.yaml"].iter().any(|name| folder.join(name).is_file());
    manifests_in(folder).next().is_some()
        || is_package() && ["ios", "macos", "ios/App"].iter().any(|name| holds_project(&folder.join(name)))
}

fn manifests_in(folder: &Path) -> impl Iterator<Item = ManifestKind> {
    entries_of(folder).into_iter().filter_map(|entry| match file_kind::of_path(&entry)? {
        FileKind::Manifest(kind) => Some(kind),
        _ => None,
    })
}
