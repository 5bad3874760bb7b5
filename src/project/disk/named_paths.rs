//! Sorts the paths of the command line by what they are.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::build_files::is_build_file;
use super::file_kind::{self, BINARY, FileKind};
use super::paths::{common_folder, name_of, stem_of};
use super::project_root::{holds_project, project_root};
use super::tree::Tree;
use crate::project::error::Error;
use crate::source::{ReadError, Sources, read_start};

#[derive(Debug, Default)]
pub struct NamedPaths {
    pub folders: Vec<PathBuf>,
    /// The named files, and the bundles that act as files.
    pub files: Vec<(PathBuf, FileKind)>,
    /// Whether a path is a file that can change any finding: a project, lock, xcconfig or config file.
    pub has_build_file: bool,
    /// `--focus`: the paths say what to report on, and the project around the working folder is analysed.
    pub is_focus: bool,
    pub working_folder: PathBuf,
}

impl NamedPaths {
    pub fn new(paths: &[PathBuf], is_focus: bool, sources: &Sources) -> Result<Self, Error> {
        let mut named =
            Self { is_focus, working_folder: sources.working_folder().to_owned(), ..Self::default() };
        for path in paths {
            named.has_build_file |= is_build_file(path);
            let unreadable = |error: io::Error| Error::Unreadable {
                path: sources.display(path),
                cause: error.to_string(),
            };
            let metadata = match std::fs::metadata(path) {
                Ok(metadata) => metadata,
                // A list of changed files also holds those that were deleted.
                Err(error) if error.kind() == ErrorKind::NotFound && is_focus => continue,
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    return Err(Error::MissingPath { path: sources.display(path) });
                }
                Err(error) => return Err(unreadable(error)),
            };
            let name = name_of(path);
            if metadata.is_dir() {
                match file_kind::of_bundle(name) {
                    Some(kind) => named.files.push((path.clone(), kind)),
                    None => named.folders.push(path.clone()),
                }
            } else if let (
                b"project.pbxproj" | b"project.xcproj" | b"contents.xcworkspacedata",
                Some(bundle),
            ) = (name, path.parent())
            {
                named.files.extend(file_kind::of_path(bundle).map(|kind| (bundle.to_owned(), kind)));
            } else if let Some(kind) = file_kind::of_file(name) {
                named.files.push((path.clone(), kind));
            } else {
                match read_start(path) {
                    Ok(start) => {
                        named.files.extend(file_kind::of_start(&start).map(|kind| (path.clone(), kind)))
                    }
                    Err(ReadError::Io(error)) if !is_focus => return Err(unreadable(error)),
                    Err(_) => {}
                }
            }
        }
        Ok(named)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.folders.iter().chain(self.files.iter().map(|(path, _)| path)).map(PathBuf::as_path)
    }

    pub fn binaries(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter(|(_, kind)| *kind == BINARY).map(|(path, _)| path.as_path())
    }

    pub fn manifests(&self) -> impl Iterator<Item = &Path> {
        self.files
            .iter()
            .filter(|(_, kind)| matches!(kind, FileKind::Manifest(_)))
            .map(|(path, _)| path.as_path())
    }

    pub fn paths_but_manifests(&self) -> impl Iterator<Item = &Path> {
        let files = self.files.iter().filter(|(_, kind)| !matches!(kind, FileKind::Manifest(_)));
        self.folders.iter().chain(files.map(|(path, _)| path)).map(PathBuf::as_path)
    }

    /// The folder that holds all that is analysed, and a name for it as one program.
    pub fn base_and_name(&self, tree: &Tree) -> (PathBuf, String) {
        let base = self.base();
        let names: Vec<_> = self.paths().map(stem_of).collect();
        let name = if self.is_focus || names.len() > 3 { stem_of(base) } else { names.join("+") };
        (tree.listed_path(base.to_owned()), name)
    }

    /// The project that holds all that is analysed.
    pub fn project_root(&self) -> Option<&Path> {
        project_root(self.base(), None)
    }

    /// The folder that holds all that is analysed.
    fn base(&self) -> &Path {
        let working_folder = self.working_folder.as_path();
        let files = self.files.iter().filter_map(|(path, _)| path.parent());
        let mut folders = self.folders.iter().map(PathBuf::as_path).chain(files);
        let first = if self.is_focus { working_folder } else { folders.next().unwrap_or(working_folder) };
        common_folder(first, folders)
    }

    pub fn is_only_binaries(&self) -> bool {
        self.folders.is_empty() && !self.files.is_empty() && self.binaries().count() == self.files.len()
    }

    /// The folders whose projects may compile the named files. `settings_folder` holds `loadlint.toml`.
    pub fn search_roots(&self, settings_folder: Option<&Path>) -> Vec<PathBuf> {
        let working_folder = self.working_folder.as_path();
        let root_of = |folder: &'_ Path| {
            // Where nothing marks a root, a project beside the folder may still compile its files.
            let unmarked = if folder.starts_with(working_folder) { working_folder } else { folder };
            project_root(folder, settings_folder).unwrap_or(unmarked).to_owned()
        };
        if self.is_focus {
            return vec![root_of(working_folder)];
        }
        let mut roots: Vec<_> = self.folders.iter().map(|folder| root_of(folder)).collect();
        let mut seen = FxHashSet::default();
        for (file, kind) in self.files.iter().filter(|(_, kind)| *kind != BINARY) {
            let is_manifest = matches!(kind, FileKind::Manifest(_));
            let Some(folder) = file.parent().filter(|folder| seen.insert((*folder, is_manifest))) else {
                continue;
            };
            let root = root_of(folder);
            // A source alone is worth the search only if it lies in the folder of a project.
            let mut around = folder.ancestors().take_while(|folder| folder.starts_with(&root));
            if is_manifest || around.any(holds_project) {
                roots.push(root);
            }
        }
        roots
    }
}
