//! Which file an `#import` means: the one beside the importer, in an include folder, or of that name.

mod listing;

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::{Mutex, RwLock};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::listing::Importer;
use self::listing::{Folder, Header, Listing, Position, bytes_of, split_name};
use super::predefined::system_header;
use crate::model::{BuildPlan, Platform, letters};
use crate::source::{FileId, Sources, caseless_hash, link_target, normalize};

/// What an operand means without any include folder. That is the same for every unit.
#[derive(Clone, Copy, Debug)]
pub enum Nearby {
    Beside(FileId),
    ByName(FileId),
    /// A header that the SDK or the build supplies. It defines no macro that decides what is compiled: the SDK's
    /// have stand-ins, and the header that Swift generates has none.
    Supplied,
    Missing,
}

pub struct HeaderSearch<'s> {
    sources: &'s Sources,
    /// The id of each listed header, by its position.
    ids: Vec<FileId>,
    listing: Listing<'s>,
    /// The [`letters`] of the names of the plan's targets and dependencies.
    modules: FxHashSet<String>,
    /// The [`caseless_hash`] of each name in each include folder.
    contents: Mutex<FxHashMap<PathBuf, Arc<OnceLock<Vec<u64>>>>>,
}

/// One list of include folders, and what has been found in it.
pub struct IncludeFolders<'s> {
    folders: &'s [PathBuf],
    /// The folders that hold each file or folder name, in order, by the [`caseless_hash`] of the name.
    holders: OnceLock<FxHashMap<u64, Vec<u32>>>,
    found: RwLock<FxHashMap<Box<str>, Option<FileId>>>,
}

impl<'s> IncludeFolders<'s> {
    pub fn new(folders: &'s [PathBuf]) -> Self {
        Self { folders, holders: OnceLock::new(), found: RwLock::default() }
    }
}

impl<'s> HeaderSearch<'s> {
    pub fn new(sources: &'s Sources, plan: &'s BuildPlan) -> Self {
        let paths = &plan.headers;
        let dependencies = plan.owners.iter().filter(|owner| owner.is_vendored).map(|owner| &owner.name);
        let modules = plan
            .targets
            .iter()
            .map(|target| &target.name)
            .chain(dependencies)
            .map(|name| letters(name))
            .collect();
        let (listing, ids) = rayon::join(|| Listing::new(paths), || sources.ids(paths));
        Self { sources, ids, listing, modules, contents: Mutex::default() }
    }

    pub fn importer(&self, file: FileId) -> Importer<'s> {
        Importer::new(self.sources.path(file))
    }

    /// Looks beside the importer, then by name. `operand` has its quotes or angle brackets.
    pub fn nearby(&self, importer: &Importer<'_>, operand: &str) -> Nearby {
        let Some((is_quoted, written)) = split_operand(operand) else { return Nearby::Supplied };
        let namesakes = self.listing.namesakes(written.as_bytes());
        if let Some(id) = is_quoted.then(|| self.beside(importer, written, namesakes)).flatten() {
            return Nearby::Beside(id);
        }
        let is_in_sdk = system_header(written, Platform::default()).is_some();
        let means_sdk = is_in_sdk && (!is_quoted || written.contains('/'));
        let closest = (!means_sdk).then(|| self.listing.closest(namesakes, importer, written.as_bytes()));
        match closest.flatten() {
            Some(position) => Nearby::ByName(self.id(position)),
            None if is_in_sdk || written.ends_with("-Swift.h") => Nearby::Supplied,
            None => Nearby::Missing,
        }
    }

    /// The file that an include means. Include folders come after the importer's own folder, and before a match by name.
    pub fn resolve<'o>(
        &self,
        nearby: Nearby,
        operand: impl FnOnce() -> &'o str,
        folders: &IncludeFolders<'s>,
    ) -> Option<FileId> {
        let in_folders =
            || if folders.folders.is_empty() { None } else { self.in_folders(operand(), folders) };
        match nearby {
            Nearby::Beside(id) => Some(id),
            Nearby::ByName(id) => in_folders().or(Some(id)),
            Nearby::Supplied | Nearby::Missing => in_folders(),
        }
    }

    /// Answers `__has_include`. A match by name is not enough for `<Kit/Config.h>`: unless an include folder
    /// leads to it, some `Config.h` must belong to Kit.
    pub fn exists(&self, importer: &Importer<'_>, operand: &str, folders: &IncludeFolders<'s>) -> bool {
        let nearby = self.nearby(importer, operand);
        let (Nearby::ByName(_), Some((is_quoted, written))) = (nearby, split_operand(operand)) else {
            return self.resolve(nearby, || operand, folders).is_some();
        };
        let library = match written.split_once('/') {
            Some((folder, _)) => letters(folder),
            // Xcode's header maps give a quoted name every header of the project.
            None if is_quoted => return true,
            None => letters(written.split('.').next().unwrap_or(written)),
        };
        let is_library =
            |folder: &OsStr| !library.is_empty() && letters(&folder.to_string_lossy()).starts_with(&library);
        let mut namesakes = self.listing.paths_of(self.listing.namesakes(written.as_bytes()));
        self.in_folders(operand, folders).is_some()
            || self.modules.contains(&library)
            || namesakes.any(|path| path.parent().is_some_and(|folder| folder.iter().any(is_library)))
    }

    fn beside(&self, importer: &Importer<'_>, written: &str, namesakes: &[Header]) -> Option<FileId> {
        let Importer { path: importer, folder, .. } = *importer;
        let path = || normalize(&importer.parent().unwrap_or(importer).join(written));
        let listed = match written.contains('/') {
            true => self.listed(&path()),
            false => {
                self.listing.find(namesakes, folder, written.as_bytes()).map(|position| self.id(position))
            }
        };
        let is_settled = || written.ends_with(".h") && !written.contains("..") && self.listing.covers(folder);
        listed.or_else(|| if is_settled() { None } else { self.on_disk(&path()) })
    }

    fn listed(&self, path: &Path) -> Option<FileId> {
        let (folder, name) = split_name(bytes_of(path));
        self.listing
            .find(self.listing.namesakes(name), Folder::new(folder), name)
            .map(|position| self.id(position))
    }

    /// Finds a file that is not listed. A symbolic link to one of the project's headers gives that header.
    fn on_disk(&self, path: &Path) -> Option<FileId> {
        if let Some(id) = link_target(path).and_then(|target| self.listed(&target)) {
            return Some(id);
        }
        path.metadata().ok().filter(|metadata| !metadata.is_dir())?;
        let real = path.canonicalize().ok()?;
        self.listed(&real).or_else(|| Some(self.sources.id(path)))
    }

    fn in_folders(&self, operand: &str, folders: &IncludeFolders<'s>) -> Option<FileId> {
        if let Some(found) = folders.found.read().get(operand) {
            return *found;
        }
        let (_, written) = split_operand(operand)?;
        let first = Path::new(written).components().next()?;
        let holders = match first {
            std::path::Component::Normal(name) => Cow::from(
                folders
                    .holders
                    .get_or_init(|| self.holders(folders.folders))
                    .get(&caseless_hash(name.as_encoded_bytes()))
                    .map_or(&[][..], Vec::as_slice),
            ),
            _ => (0..folders.folders.len() as u32).collect(),
        };
        let found = holders.iter().find_map(|index| {
            let path = normalize(&folders.folders[*index as usize].join(written));
            self.listed(&path).or_else(|| self.on_disk(&path))
        });
        folders.found.write().insert(operand.into(), found);
        found
    }

    /// Lists each folder once, which spares a system call for each pair of a folder and an import.
    fn holders(&self, folders: &'s [PathBuf]) -> FxHashMap<u64, Vec<u32>> {
        let mut holders: FxHashMap<u64, Vec<u32>> = FxHashMap::default();
        for (index, folder) in folders.iter().enumerate() {
            let names = self.contents.lock().entry(folder.clone()).or_default().clone();
            let hash = |entry: DirEntry| caseless_hash(entry.file_name().as_encoded_bytes());
            let list = || folder.read_dir().into_iter().flatten().flatten().map(hash).collect();
            for name in names.get_or_init(list) {
                holders.entry(*name).or_default().push(index as u32);
            }
        }
        holders
    }

    fn id(&self, position: Position) -> FileId {
        self.ids[position as usize]
    }
}

/// Whether an operand is in quotes rather than angle brackets, and its path.
pub fn split_operand(operand: &str) -> Option<(bool, &str)> {
    let quoted = operand.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let angled = || operand.strip_prefix('<')?.strip_suffix('>');
    quoted.map(|path| (true, path)).or_else(|| angled().map(|path| (false, path)))
}
