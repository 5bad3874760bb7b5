//! What is worked out about a file once, for all the units that read it.

use std::sync::{Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::preprocess::Outline;
use super::summary::{Key, Summary};
use crate::source::{FileId, ReadError, Sources};

/// Owns what tokens and macros borrow.
#[derive(Default)]
pub struct Store {
    entries: boxcar::Vec<Entry>,
    slots: Mutex<FxHashMap<FileId, Slot>>,
    texts: boxcar::Vec<String>,
    outlines: boxcar::Vec<Outline>,
}

/// A file's place in the [`Store`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot(u32);

struct Entry {
    id: FileId,
    outline: OnceLock<Outline>,
    summary: OnceLock<Summary>,
    definitions: OnceLock<Vec<Key>>,
}

#[derive(Clone, Copy)]
pub struct Files<'s> {
    pub sources: &'s Sources,
    pub store: &'s Store,
}

/// A file that could be read.
#[derive(Clone, Copy)]
pub struct File<'s> {
    pub slot: Slot,
    pub text: &'s str,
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
            };
            Slot(self.store.entries.push(entry) as u32)
        })
    }

    pub fn id(self, slot: Slot) -> FileId {
        self.store.entries[slot.0 as usize].id
    }

    pub fn open(self, slot: Slot) -> Result<File<'s>, &'s ReadError> {
        let entry = &self.store.entries[slot.0 as usize];
        Ok(File { slot, text: self.sources.text(entry.id)?, entry })
    }

    /// The files that some unit has read, in no fixed order.
    pub fn preprocessed(self) -> impl Iterator<Item = FileId> {
        self.store.entries.iter().filter_map(|(_, entry)| entry.outline.get().map(|_| entry.id))
    }

    /// Keeps text that is in no file.
    pub fn keep(self, text: String) -> &'s str {
        &self.store.texts[self.store.texts.push(text)]
    }

    pub fn keep_outline(self, text: &str) -> &'s Outline {
        &self.store.outlines[self.store.outlines.push(Outline::new(text))]
    }
}

impl<'s> File<'s> {
    pub fn id(self) -> FileId {
        self.entry.id
    }

    pub fn outline(self) -> &'s Outline {
        self.entry.outline.get_or_init(|| Outline::new(self.text))
    }

    pub fn summary(self) -> &'s Summary {
        self.entry.summary.get_or_init(|| Summary::new(self.text, self.outline()))
    }

    /// The functions and C++ classes that it may define, sorted.
    pub fn definitions(self) -> &'s [Key] {
        self.entry.definitions.get_or_init(|| super::summary::definitions(self))
    }
}
