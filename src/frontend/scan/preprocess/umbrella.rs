//! Lets units share one replay of a header that imports very many others.
//!
//! Otherwise an app whose files all import such a header takes time in the square of its size. The umbrella is
//! replayed once, straight after the prefix. A unit has usually imported its own header before it, so it checks
//! that what it has done so far would not have changed that replay. The check looks only at the unit's own few
//! headers and macros. Where it fails, the unit replays the umbrella itself.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::layer::Layer;
use super::macros::{Macro, Macros};
use crate::frontend::scan::files::Files;
use crate::frontend::scan::outline::{DefineId, Lookups, NameHash, Outline};
use crate::source::FileId;

const MIN_INCLUDES: usize = 48;
const MIN_PARTS_OF_C_HEADER: usize = 1000;

/// Whether a header is worth sharing: it has many includes of its own, or is the long main header of a C library
/// such as SQLite. A long header that is imported does not count, since it would take the place of a later umbrella.
pub fn is_umbrella(header: &Outline, is_import: bool) -> bool {
    header.include_count >= MIN_INCLUDES || !is_import && header.parts.len() >= MIN_PARTS_OF_C_HEADER
}

/// The umbrellas that have been replayed after one prefix.
#[derive(Default)]
pub struct Umbrellas<'s>(Mutex<FxHashMap<FileId, Arc<Replayed<'s>>>>);

/// The first unit that needs an umbrella fills this, with `None` if the umbrella cannot be shared.
type Replayed<'s> = OnceLock<Option<Arc<Umbrella<'s>>>>;

impl<'s> Umbrellas<'s> {
    pub fn get_or_replay(
        &self,
        file: FileId,
        replay: impl FnOnce() -> Option<Umbrella<'s>>,
    ) -> Option<Arc<Umbrella<'s>>> {
        let cell = self.0.lock().entry(file).or_default().clone();
        cell.get_or_init(|| replay().map(Arc::new)).clone()
    }
}

pub struct Umbrella<'s> {
    pub layer: Arc<Layer<'s>>,
    record: ReplayRecord<'s>,
}

/// What the replay of an umbrella depended on, and which of its headers did what.
#[derive(Default)]
pub struct ReplayRecord<'s> {
    /// For each name that a directive looked up, the different definitions that were found.
    reads: FxHashMap<NameHash, SmallVec<[MacroRead; 1]>>,
    /// The headers that each header entered.
    children: FxHashMap<FileId, Vec<FileId>>,
    /// The macros that each header changed.
    changes: FxHashMap<FileId, Vec<&'s str>>,
}

struct MacroRead {
    definition: Option<DefineId>,
    /// The header that found this definition, or `None` if several did.
    only_by: Option<FileId>,
}

impl ReplayRecord<'_> {
    pub fn add_child(&mut self, parent: FileId, child: FileId) {
        self.children.entry(parent).or_default().push(child);
    }

    pub fn add_read(&mut self, file: FileId, name: NameHash, definition: Option<DefineId>) {
        let reads = self.reads.entry(name).or_default();
        match reads.iter_mut().rfind(|read| read.definition == definition) {
            Some(read) => read.only_by = read.only_by.filter(|reader| *reader == file),
            None => reads.push(MacroRead { definition, only_by: Some(file) }),
        }
    }

    pub fn add_lookups(&mut self, file: FileId, lookups: &Lookups) {
        lookups.unknown.iter().for_each(|name| self.add_read(file, *name, None));
        for lookup in &lookups.known {
            self.add_read(file, NameHash::of(lookup.name.as_bytes()), lookup.definition);
        }
    }
}

impl<'s> Umbrella<'s> {
    pub fn new(layer: Layer<'s>, mut record: ReplayRecord<'s>) -> Self {
        for change in layer.preprocessed.macros.own_changes() {
            record.changes.entry(change.file).or_default().push(change.name);
        }
        Self { layer: Arc::new(layer), record }
    }

    /// The headers of the umbrella that a unit would skip, if the rest of the replay holds for that unit.
    /// `entered` are the unit's files so far, each with whether it may be entered only once.
    pub fn fit(
        &self,
        entered: &FxHashMap<FileId, bool>,
        macros: &Macros<'s>,
        files: Files<'s>,
    ) -> Option<FxHashSet<FileId>> {
        let replayed = &self.layer.preprocessed;
        let skipped: FxHashSet<_> =
            entered.keys().copied().filter(|id| replayed.entered.contains_key(id)).collect();
        let is_guarded = |id: FileId| {
            files.open(id).is_ok_and(|file| {
                file.outline().include_guard().is_some_and(|name| macros.defines(name, file.text))
            })
        };
        let is_skipped_whole = |id: &FileId| {
            let children = self.record.children.get(id).map_or(&[][..], Vec::as_slice);
            (entered[id] || replayed.entered[id] || is_guarded(*id))
                && children.iter().all(|child| entered.contains_key(child))
        };
        let in_skipped = skipped.iter().filter_map(|id| self.record.changes.get(id)).flatten().copied();
        let mut differing = macros.own_changes().iter().map(|change| change.name).chain(in_skipped);
        let fits = skipped.iter().all(is_skipped_whole)
            && differing.all(|name| self.reads_hold(name, macros, &skipped));
        fits.then_some(skipped)
    }

    /// Whether the headers that are not skipped would find the same for `name` after a unit's `macros`.
    fn reads_hold(&self, name: &str, macros: &Macros<'s>, skipped: &FxHashSet<FileId>) -> bool {
        let reads = self.record.reads.get(&NameHash::of(name.as_bytes())).into_iter().flatten();
        let mut reads =
            reads.filter(|read| read.only_by.is_none_or(|file| !skipped.contains(&file))).peekable();
        let in_unit = macros.get(name, macros.version()).map(Macro::id);
        let stays_unchanged =
            || self.layer.preprocessed.macros.files_changing(name).all(|file| skipped.contains(&file));
        reads.peek().is_none() || (reads.all(|read| read.definition == in_unit) && stays_unchanged())
    }
}
