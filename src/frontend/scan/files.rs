//! What is worked out about a file once, for all the units that read it.

use std::sync::{Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::parsed::ParsedExcerpts;
use super::preprocess::Outline;
use super::summary::{Key, Summary};
use crate::frontend::comments;
use crate::source::{FileId, ReadError, Sources};

/// Owns what tokens and macros borrow.
#[derive(Default)]
pub struct Store {
    entries: boxcar::Vec<Entry>,
    slots: Mutex<FxHashMap<FileId, Slot>>,
    commented: boxcar::Vec<FileId>,
    texts: boxcar::Vec<String>,
    outlines: boxcar::Vec<(String, Outline)>,
    outline_positions: Mutex<FxHashMap<String, usize>>,
}

/// A file's place in the [`Store`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot(u32);

struct Entry {
    id: FileId,
    outline: OnceLock<Outline>,
    summary: OnceLock<Summary>,
    definitions: OnceLock<Vec<Key>>,
    parsed: ParsedExcerpts,
}

#[derive(Clone, Copy)]
pub struct Files<'s> {
    pub sources: &'s Sources,
    pub store: &'s Store,
}

/// A file that could be read.
#[derive(Clone, Copy)]
pub struct File<'s> {
    pub text: &'s str,
    pub outline: &'s Outline,
    entry: &'s Entry,
}

impl<'s> Files<'s> {
    pub fn slot(self, id: FileId) -> Slot {
        let mut slots = self.store.slots.lock().unwrap_or_else(PoisonError::into_inner);
        *slots.entry(id).or_insert_with(|| {
            let entry = Entry {
                id,
                outline: OnceLock::new(),
                summary: OnceLock::new(),
                definitions: OnceLock::new(),
                parsed: ParsedExcerpts::default(),
            };
            Slot(self.store.entries.push(entry) as u32)
        })
    }

    pub fn id(self, slot: Slot) -> FileId {
        self.store.entries[slot.0 as usize].id
    }

    pub fn open(self, slot: Slot) -> Result<File<'s>, &'s ReadError> {
        let entry = &self.store.entries[slot.0 as usize];
        let text = self.sources.text(entry.id)?;
        let outline = entry.outline.get_or_init(|| {
            // Searched now, while the text is in the processor's cache.
            if comments::may_hold_any(text) {
                self.store.commented.push(entry.id);
            }
            Outline::new(text)
        });
        Ok(File { text, outline, entry })
    }

    /// The files that some unit has read and that may speak to loadlint, in no fixed order.
    pub fn commented(self) -> impl Iterator<Item = FileId> {
        self.store.commented.iter().map(|(_, id)| *id)
    }

    /// Keeps text that is in no file.
    pub fn keep(self, text: String) -> &'s str {
        &self.store.texts[self.store.texts.push(text)]
    }

    /// Keeps directives that are in no file. Equal texts give the very same macros.
    pub fn keep_directives(self, text: String) -> (&'s str, &'s Outline) {
        let Store { outlines, outline_positions, .. } = self.store;
        let mut positions = outline_positions.lock().unwrap_or_else(PoisonError::into_inner);
        let position = positions
            .entry(text)
            .or_insert_with_key(|text| outlines.push((text.clone(), Outline::new(text))));
        let (text, outline) = &outlines[*position];
        (text, outline)
    }
}

impl<'s> File<'s> {
    pub fn id(self) -> FileId {
        self.entry.id
    }

    pub fn summary(self) -> &'s Summary {
        self.entry.summary.get_or_init(|| Summary::new(self.text, self.outline))
    }

    pub fn parsed(self) -> &'s ParsedExcerpts {
        &self.entry.parsed
    }

    /// The functions and C++ classes that it may define, sorted.
    pub fn definitions(self) -> &'s [Key] {
        self.entry.definitions.get_or_init(|| super::summary::definitions(self))
    }
}
