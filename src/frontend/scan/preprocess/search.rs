//! Which file an `#import` means: the one beside the importer, in an include folder, or of that name.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::predefined::system_header;
use crate::frontend::scan::files::{Files, Slot};
use crate::model::Platform;
use crate::source::{FileId, normalize};

/// What an operand means without any include folder. That is the same for every unit.
#[derive(Clone, Copy, Debug)]
pub enum Nearby {
    Beside(Slot),
    ByName(Slot),
    Missing,
}

/// The project's headers by name.
pub struct HeaderSearch<'s> {
    files: Files<'s>,
    paths: &'s [PathBuf],
    slots: Vec<OnceLock<Slot>>,
    /// Indices into `paths`, by lower-case file name.
    by_name: FxHashMap<Box<[u8]>, Vec<u32>>,
    /// The folders under which all headers are in `paths`, so that a miss needs no system call.
    listed_folders: FxHashSet<&'s [u8]>,
    listings: Mutex<FxHashMap<&'s Path, Arc<OnceLock<Vec<OsString>>>>>,
}

/// One list of include folders, and what has been found in it.
pub struct IncludeFolders<'s> {
    folders: &'s [PathBuf],
    /// The folders that hold each file or folder name, in order.
    holders: OnceLock<FxHashMap<OsString, Vec<u32>>>,
    found: RwLock<FxHashMap<Box<str>, Option<Slot>>>,
}

impl<'s> IncludeFolders<'s> {
    pub fn new(folders: &'s [PathBuf]) -> Self {
        Self { folders, holders: OnceLock::new(), found: RwLock::default() }
    }
}

impl<'s> HeaderSearch<'s> {
    pub fn new(files: Files<'s>, paths: &'s [PathBuf]) -> Self {
        let mut by_name: FxHashMap<Box<[u8]>, Vec<u32>> =
            FxHashMap::with_capacity_and_hasher(paths.len(), Default::default());
        let mut listed_folders = FxHashSet::default();
        for (index, path) in paths.iter().enumerate() {
            let (folder, name) = split_name(bytes_of(path));
            by_name.entry(name.to_ascii_lowercase().into()).or_default().push(index as u32);
            listed_folders.insert(folder);
        }
        let slots = paths.iter().map(|_| OnceLock::new()).collect();
        Self { files, paths, slots, by_name, listed_folders, listings: Mutex::default() }
    }

    /// `operand` has its quotes or angle brackets.
    pub fn nearby(&self, importer: FileId, operand: &str) -> Nearby {
        let Some((is_quoted, written)) = split_operand(operand) else { return Nearby::Missing };
        let importer = self.files.sources.path(importer);
        if let Some(slot) = is_quoted.then(|| self.beside(importer, written)).flatten() {
            return Nearby::Beside(slot);
        }
        let means_sdk =
            (!is_quoted || written.contains('/')) && system_header(written, Platform::default()).is_some();
        if means_sdk {
            Nearby::Missing
        } else {
            self.closest(importer, written).map_or(Nearby::Missing, Nearby::ByName)
        }
    }

    /// Include folders come after the importer's own folder, and before a match by name.
    pub fn resolve(&self, nearby: Nearby, operand: &str, folders: &IncludeFolders<'s>) -> Option<Slot> {
        match nearby {
            Nearby::Beside(slot) => Some(slot),
            Nearby::ByName(slot) => self.in_folders(operand, folders).or(Some(slot)),
            Nearby::Missing => self.in_folders(operand, folders),
        }
    }

    fn beside(&self, importer: &Path, written: &str) -> Option<Slot> {
        let (folder, _) = split_name(bytes_of(importer));
        let is_settled =
            written.ends_with(".h") && !written.contains("..") && self.listed_folders.contains(folder);

        let path = || normalize(&importer.parent().unwrap_or(importer).join(written));
        let deeper = written.contains('/').then(path);
        let (folder, name) =
            deeper.as_deref().map_or((folder, written.as_bytes()), |path| split_name(bytes_of(path)));
        if let Some(slot) = self.listed(folder, name) {
            return Some(slot);
        }

        if is_settled { None } else { self.on_disk(&path()) }
    }

    /// The header `name` in `folder`, in any letter case, as macOS finds it.
    fn listed(&self, folder: &[u8], name: &[u8]) -> Option<Slot> {
        let parts = |index: &&u32| split_name(bytes_of(&self.paths[**index as usize]));
        let matches = self.named(name).iter().filter(|index| parts(index).0.eq_ignore_ascii_case(folder));
        matches.min_by_key(|index| parts(index) != (folder, name)).map(|index| self.slot(*index))
    }

    /// A link to one of the project's headers is that header.
    fn on_disk(&self, path: &Path) -> Option<Slot> {
        path.metadata().ok().filter(|metadata| !metadata.is_dir())?;
        let real = path.canonicalize().ok()?;
        let (folder, name) = split_name(bytes_of(&real));
        self.listed(folder, name).or_else(|| Some(self.files.slot(self.files.sources.id(path))))
    }

    /// Of the headers with the operand's name: the longest matching path suffix, then the nearest.
    fn closest(&self, importer: &Path, written: &str) -> Option<Slot> {
        let (importer, written) = (bytes_of(importer), written.as_bytes());
        let path_of = |index: &&u32| bytes_of(&self.paths[**index as usize]);
        let has_folders = written.iter().any(is_separator);
        let likeness = |index: &&u32| {
            let path = path_of(index);
            let suffixes = path.rsplit(is_separator).zip(written.rsplit(is_separator));
            let alike =
                suffixes.take_while(|(ours, theirs)| has_folders && ours.eq_ignore_ascii_case(theirs));
            (alike.count(), split_name(&path[..shared_length(path, importer)]).0.len())
        };
        let depth = |index: &&u32| memchr::memchr_iter(b'/', path_of(index)).count();
        let candidates = self.named(split_name(written).1);
        let others = candidates.iter().filter(|index| path_of(index) != importer);
        let ranked =
            others.map(|index| (if candidates.len() == 1 { (0, 0) } else { likeness(&index) }, index));
        let best = ranked
            .min_by(|a, b| b.0.cmp(&a.0).then_with(|| depth(&a.1).cmp(&depth(&b.1))))
            .map(|(_, index)| index);
        best.map(|index| self.slot(*index))
    }

    fn in_folders(&self, operand: &str, folders: &IncludeFolders<'s>) -> Option<Slot> {
        if folders.folders.is_empty() {
            return None;
        }
        if let Some(found) = folders.found.read().unwrap_or_else(PoisonError::into_inner).get(operand) {
            return *found;
        }
        let (_, written) = split_operand(operand)?;
        let first = Path::new(written).components().next()?;
        let holders = match first {
            std::path::Component::Normal(name) => Cow::from(
                folders
                    .holders
                    .get_or_init(|| self.holders(folders.folders))
                    .get(name)
                    .map_or(&[][..], Vec::as_slice),
            ),
            _ => (0..folders.folders.len() as u32).collect(),
        };
        let found = holders.iter().find_map(|index| {
            let path = normalize(&folders.folders[*index as usize].join(written));
            let (folder, name) = split_name(bytes_of(&path));
            self.listed(folder, name).or_else(|| self.on_disk(&path))
        });
        folders.found.write().unwrap_or_else(PoisonError::into_inner).insert(operand.into(), found);
        found
    }

    /// Listing each folder once spares a system call for each pair of folder and import.
    fn holders(&self, folders: &'s [PathBuf]) -> FxHashMap<OsString, Vec<u32>> {
        let mut holders: FxHashMap<OsString, Vec<u32>> = FxHashMap::default();
        for (index, folder) in folders.iter().enumerate() {
            let listing = self
                .listings
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .entry(folder)
                .or_default()
                .clone();
            let list =
                || folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name()).collect();
            for name in listing.get_or_init(list) {
                holders.entry(name.clone()).or_default().push(index as u32);
            }
        }
        holders
    }

    fn named(&self, name: &[u8]) -> &[u32] {
        self.by_name.get(name.to_ascii_lowercase().as_slice()).map_or(&[], Vec::as_slice)
    }

    fn slot(&self, index: u32) -> Slot {
        *self.slots[index as usize]
            .get_or_init(|| self.files.slot(self.files.sources.id(&self.paths[index as usize])))
    }
}

/// Whether an operand is in quotes rather than angle brackets, and its path.
pub fn split_operand(operand: &str) -> Option<(bool, &str)> {
    let quoted = operand.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let angled = || operand.strip_prefix('<')?.strip_suffix('>');
    quoted.map(|path| (true, path)).or_else(|| angled().map(|path| (false, path)))
}

/// The length of the common start. Paths share long ones, so whole words are compared first.
fn shared_length(a: &[u8], b: &[u8]) -> usize {
    let words = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0).take_while(|(a, b)| a == b).count();
    8 * words + a[8 * words..].iter().zip(&b[8 * words..]).take_while(|(a, b)| a == b).count()
}

fn bytes_of(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

fn is_separator(byte: &u8) -> bool {
    std::path::is_separator(char::from(*byte))
}

fn split_name(path: &[u8]) -> (&[u8], &[u8]) {
    path.iter().rposition(is_separator).map_or((&[], path), |at| (&path[..at], &path[at + 1..]))
}
