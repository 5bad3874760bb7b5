//! Decides who owns each file of a plan.

use std::path::{Path, PathBuf};

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::settings_patterns::outermost_match;
use crate::config::Config;
use crate::model::{InputKind, Name, Owner, OwnerId};
use crate::project::disk::{Survey, dependency_folders, folder_of};
use crate::source::FileId;

pub struct Ownership<'a> {
    config: &'a Config,
    /// Folders of the user's own code. What lies above the first that holds a file says nothing about its owner.
    homes: Vec<PathBuf>,
    /// The binaries that the user asked about, which count as their own code wherever they lie.
    named_binaries: Vec<PathBuf>,
    of_file: FxHashMap<FileId, OwnerId>,
    ids: FxHashMap<(Name, bool), OwnerId>,
    /// The last folder that was looked up, and its dependency. Files come folder by folder.
    last_folder: (Vec<u8>, Option<Owner>),
}

impl<'a> Ownership<'a> {
    pub fn new(config: &'a Config, survey: &Survey) -> Self {
        // The settings, the checkout and the project are the same wherever loadlint is run from, so they come first.
        let settings_folder = config.file_folder();
        let working_folder = survey.named.working_folder.as_path();
        let roots =
            survey.tree.roots().iter().map(PathBuf::as_path).filter(|root| !root.starts_with(working_folder));
        let mut others: Vec<_> = roots.chain([working_folder]).collect();
        others.sort_by_key(|home| std::cmp::Reverse(home.as_os_str().len()));
        let homes = settings_folder
            .into_iter()
            .chain(survey.repositories())
            .chain(survey.named.project_root())
            .chain(others)
            .map(Path::to_owned)
            .collect();
        Self {
            config,
            homes,
            named_binaries: survey
                .named
                .binaries()
                .filter(|_| !survey.named.is_focus)
                .map(Path::to_owned)
                .collect(),
            of_file: FxHashMap::default(),
            ids: FxHashMap::default(),
            last_folder: Default::default(),
        }
    }

    /// The owner of a file, which is added to `owners` if it is new. The first answer for a file stays.
    ///
    /// `of_target` owns the file if it is a package manager's dependency, or if the path names no other owner.
    pub fn assign(
        &mut self,
        (file, path): (FileId, &Path),
        kind: InputKind,
        of_target: &Owner,
        owners: &mut IndexVec<OwnerId, Owner>,
    ) -> OwnerId {
        if let Some(owner) = self.of_file.get(&file) {
            return *owner;
        }
        let by_path = if of_target.dependency.is_some() { None } else { self.by_path(path, kind) };
        let owner = by_path.as_ref().unwrap_or(of_target);
        let is_named = kind == InputKind::Binary && self.named_binaries.iter().any(|named| named == path);
        let as_own = is_named.then(|| Owner::own(owner.name.clone()));
        let owner = as_own.as_ref().unwrap_or(owner);
        let id = *self
            .ids
            .entry((owner.name.clone(), owner.is_vendored))
            .or_insert_with(|| owners.push(owner.clone()));
        if owners[id].dependency.is_none() {
            owners[id].dependency.clone_from(&owner.dependency);
        }
        self.of_file.insert(file, id);
        id
    }

    /// The dependency that a file is part of, by its folders or by `vendored` in `loadlint.toml`.
    fn by_path(&mut self, path: &Path, kind: InputKind) -> Option<Owner> {
        // A binary may be a bundle, whose own name is that of the dependency.
        let is_binary = kind == InputKind::Binary;
        let folder = || path.parent().filter(|_| !is_binary).unwrap_or(path);
        let spelling = if is_binary { path.as_os_str().as_encoded_bytes() } else { folder_of(path) };
        if self.last_folder.0 != spelling {
            let inside = self.homes.iter().find_map(|home| folder().strip_prefix(home).ok());
            let owner = match inside {
                Some(inside) => dependency_folders::dependency_holding(inside),
                None => dependency_folders::in_pub_cache(folder()),
            };
            self.last_folder = (spelling.to_owned(), owner);
        }
        self.last_folder.1.clone().or_else(|| {
            let matched = outermost_match(self.config, &self.config.vendored, path)?;
            let is_the_file = matched.file_name() == path.file_name() && !is_binary;
            let name = if is_the_file { folder() } else { matched }.file_name()?;
            Some(Owner::vendored(name.to_string_lossy()))
        })
    }
}
