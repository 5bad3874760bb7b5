//! Sorts the paths of the command line by what they are.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::description::Context;
use super::kind::{self, BINARY, Kind, Manifest};
use super::scope::common_folder;
use super::{Error, Request};
use crate::source::{ReadError, Sources, read_start};

#[derive(Debug, Default)]
pub struct Named {
    pub folders: Vec<PathBuf>,
    /// Files and bundles.
    pub files: Vec<(PathBuf, Kind)>,
    /// Whether a path is a file that can change any finding: a project, lock, xcconfig or config file.
    pub has_build_file: bool,
}

impl Named {
    pub fn new(request: &Request, sources: &Sources) -> Result<Self, Error> {
        let mut named = Self::default();
        for path in &request.paths {
            named.has_build_file |= is_build_file(path);
            let unreadable = |error: io::Error| Error::Unreadable {
                path: sources.display(path),
                cause: error.to_string(),
            };
            let metadata = match std::fs::metadata(path) {
                Ok(metadata) => metadata,
                // A list of changed files also holds those that were deleted.
                Err(error) if error.kind() == ErrorKind::NotFound && request.focus => continue,
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    return Err(Error::MissingPath { path: sources.display(path) });
                }
                Err(error) => return Err(unreadable(error)),
            };
            let name = kind::name_of(path);
            if metadata.is_dir() {
                match kind::of_bundle(name) {
                    Some(kind) => named.files.push((path.clone(), kind)),
                    None => named.folders.push(path.clone()),
                }
            } else if let (b"project.pbxproj" | b"contents.xcworkspacedata", Some(bundle)) =
                (name, path.parent())
            {
                named.files.extend(kind::of_path(bundle).map(|kind| (bundle.to_owned(), kind)));
            } else if let Some(kind) = kind::of_file(name) {
                named.files.push((path.clone(), kind));
            } else {
                match read_start(path) {
                    Ok(start) => named.files.extend(kind::of_start(&start).map(|kind| (path.clone(), kind))),
                    Err(ReadError::Io(error)) if !request.focus => return Err(unreadable(error)),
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

    pub fn manifests(&self) -> impl Iterator<Item = (&Path, Manifest)> {
        self.files.iter().filter_map(|(path, kind)| match kind {
            Kind::Manifest(manifest) => Some((path.as_path(), *manifest)),
            _ => None,
        })
    }

    pub fn paths_but_manifests(&self) -> impl Iterator<Item = &Path> {
        let files = self.files.iter().filter(|(_, kind)| !matches!(kind, Kind::Manifest(_)));
        self.folders.iter().chain(files.map(|(path, _)| path)).map(PathBuf::as_path)
    }

    /// The folder that holds all that is analysed, and a name for it as one program.
    pub fn base_and_name(&self, context: Context<'_>) -> (PathBuf, String) {
        let working_folder = context.sources.working_folder();
        let files = self.files.iter().filter_map(|(path, _)| path.parent());
        let mut folders = self.folders.iter().map(PathBuf::as_path).chain(files);
        let first =
            if context.request.focus { working_folder } else { folders.next().unwrap_or(working_folder) };
        let base = common_folder(first, folders);
        let names: Vec<_> = self.paths().map(kind::stem_of).collect();
        let name =
            if context.request.focus || names.len() > 3 { kind::stem_of(base) } else { names.join("+") };
        (context.tree.listed_path(base.to_owned()), name)
    }

    pub fn is_only_binaries(&self) -> bool {
        self.folders.is_empty() && !self.files.is_empty() && self.binaries().count() == self.files.len()
    }
}

fn is_build_file(path: &Path) -> bool {
    let name = kind::name_of(path);
    matches!(kind::of_path(path), Some(Kind::Manifest(_)))
        || name.ends_with(b".xcconfig")
        || matches!(
            name,
            b"project.pbxproj"
                | b"contents.xcworkspacedata"
                | b"Podfile"
                | b"Podfile.lock"
                | b"Package.resolved"
                | b"Cartfile.resolved"
                | b"loadlint.toml"
        )
}
