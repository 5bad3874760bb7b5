//! What is worked out about a file once, for all the units that read it.

use std::borrow::Cow;
use std::sync::OnceLock;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::parsed::ParsedExcerpts;
use super::preprocess::Outline;
use super::summary::{Key, Sketch, Summary};
use crate::frontend::comments;
use crate::model::Problem;
use crate::source::{FileId, Place, ReadError, Sources, counted_line, is_text, merge_conflict};

/// Owns what tokens and macros borrow.
#[derive(Default)]
pub struct Store {
    entries: boxcar::Vec<Entry>,
    /// By [`FileId::index`].
    slots: Mutex<Vec<Option<Slot>>>,
    commented: boxcar::Vec<FileId>,
    /// Those of the code that is read on demand, in no fixed order.
    pub(super) problems: boxcar::Vec<Problem>,
    texts: boxcar::Vec<String>,
    outlines: boxcar::Vec<(String, Outline)>,
    outline_positions: Mutex<FxHashMap<String, usize>>,
}

/// A file's place in the [`Store`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot(u32);

impl Slot {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

struct Entry {
    id: FileId,
    slot: Slot,
    /// Unset for a source that has only been lent.
    text: OnceLock<Cow<'static, str>>,
    opened: OnceLock<Opened>,
    /// Whether including it adds to a unit's code, and what it declares.
    gist: OnceLock<(bool, Sketch)>,
    details: OnceLock<Box<Details>>,
}

/// What every unit that includes a file needs of it, side by side in memory.
struct Opened {
    outline: Outline,
    is_text: bool,
    /// Of a header. A source with a conflict is never opened here.
    conflict: Option<u32>,
    is_named_as_source: bool,
}

/// What only a header has.
struct Details {
    summary: Summary,
    definitions: OnceLock<Vec<Key>>,
    parsed: ParsedExcerpts,
}

#[derive(Clone, Copy)]
pub struct Files<'s> {
    pub sources: &'s Sources,
    pub store: &'s Store,
    /// A source's text that has been read without being kept. What is worked out from it holds only offsets.
    pub lent: Option<&'s (FileId, &'s str)>,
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
            let entry = |index: usize| Entry {
                id,
                slot: Slot(index as u32),
                text: OnceLock::new(),
                opened: OnceLock::new(),
                gist: OnceLock::new(),
                details: OnceLock::new(),
            };
            Slot(self.store.entries.push_with(entry) as u32)
        })
    }

    pub fn id(self, slot: Slot) -> FileId {
        self.store.entries[slot.index()].id
    }

    pub fn open(self, slot: Slot) -> Result<File<'s>, &'s ReadError> {
        let entry = &self.store.entries[slot.index()];
        let text: &str = match (self.lent(entry.id), entry.text.get()) {
            (Some(text), _) => text,
            (None, Some(text)) => text,
            (None, None) => {
                let text = self.sources.lasting_text(entry.id)?;
                entry.text.get_or_init(|| text.clone())
            }
        };
        Ok(File { text, outline: &entry.opened.get_or_init(|| self.outline(entry.id, text)).outline, entry })
    }

    pub fn line_of(self, id: FileId, offset: u32) -> u32 {
        let counted = self.lent(id).and_then(|text| counted_line(text, offset));
        counted.unwrap_or_else(|| self.sources.line_of(id, offset))
    }

    fn lent(self, id: FileId) -> Option<&'s str> {
        self.lent.filter(|(lent, _)| *lent == id).map(|(_, text)| *text)
    }

    fn outline(self, id: FileId, text: &str) -> Opened {
        // Searched now, while the text is in the processor's cache.
        if comments::may_hold_any(text) {
            self.store.commented.push(id);
        }
        let path = self.sources.path(id).as_os_str().as_encoded_bytes();
        let extension = path.rsplit(|byte| *byte == b'.').next().unwrap_or_default();
        let is_named_as_source =
            matches!(extension, b"m" | b"mm" | b"c" | b"cc" | b"cpp" | b"cxx" | b"inc" | b"def");
        Opened {
            outline: Outline::new(text),
            is_text: is_text(text),
            conflict: (!is_named_as_source).then(|| merge_conflict(text)).flatten().map(|at| at as u32),
            is_named_as_source,
        }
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

    pub fn slot(self) -> Slot {
        self.entry.slot
    }

    pub fn is_text(self) -> bool {
        self.entry.opened.get().is_some_and(|opened| opened.is_text)
    }

    pub fn conflict(self) -> Option<Place> {
        Some(Place::offset(self.id(), self.entry.opened.get()?.conflict? as usize))
    }

    /// Whether including it adds to a unit's code, rather than only declaring.
    pub fn holds_code(self) -> bool {
        self.entry.opened.get().is_some_and(|opened| opened.is_named_as_source) || self.gist().0
    }

    pub fn declared(self) -> Sketch {
        self.gist().1
    }

    pub fn summary(self) -> &'s Summary {
        &self.details().summary
    }

    pub fn parsed(self) -> &'s ParsedExcerpts {
        &self.details().parsed
    }

    /// The functions and C++ classes that it may define, sorted.
    pub fn definitions(self) -> &'s [Key] {
        self.details().definitions.get_or_init(|| super::summary::definitions(self))
    }

    pub fn may_define(self, key: Key) -> bool {
        self.definitions().binary_search(&key).is_ok()
    }

    fn gist(self) -> (bool, Sketch) {
        *self.entry.gist.get_or_init(|| (self.summary().emits_code, self.summary().declared))
    }

    fn details(self) -> &'s Details {
        self.entry.details.get_or_init(|| {
            let summary = Summary::new(self.text, self.outline);
            Box::new(Details { summary, definitions: OnceLock::new(), parsed: ParsedExcerpts::default() })
        })
    }
}
