//! What is worked out about a file once, for all the units that read it.

use std::sync::OnceLock;

use parking_lot::Mutex;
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
    /// By [`FileId::index`].
    slots: Mutex<Vec<Option<Slot>>>,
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
    is_text: OnceLock<bool>,
    holds_code: OnceLock<bool>,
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
        let mut slots = self.store.slots.lock();
        if slots.len() <= id.index() {
            slots.resize(id.index() + 1, None);
        }
        *slots[id.index()].get_or_insert_with(|| {
            let entry = Entry {
                id,
                outline: OnceLock::new(),
                is_text: OnceLock::new(),
                holds_code: OnceLock::new(),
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
        let mut positions = outline_positions.lock();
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

    pub fn is_text(self) -> bool {
        let starts_with_zeros = || self.text.as_bytes().first_chunk::<16>().is_some_and(|it| it.contains(&0));
        *self.entry.is_text.get_or_init(|| !starts_with_zeros())
    }

    /// Whether including it adds to a unit's code, rather than only declaring.
    pub fn holds_code(self, sources: &Sources) -> bool {
        *self.entry.holds_code.get_or_init(|| {
            let extension = sources.path(self.id()).extension().unwrap_or_default().as_encoded_bytes();
            matches!(extension, b"m" | b"mm" | b"c" | b"cc" | b"cpp" | b"cxx" | b"inc" | b"def")
                || self.summary().emits_code
        })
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
