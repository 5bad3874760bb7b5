//! What is worked out about a file once, for all the units that read it.

use std::borrow::Cow;
use std::sync::OnceLock;

use once_cell::race::OnceBox;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::parsed::ParsedExcerpts;
use super::preprocess::Outline;
use super::summary::{Key, Sketch, Summary};
use crate::frontend::comments;
use crate::model::Problem;
use crate::source::{FileId, Place, ReadError, Sources, counted_line, extension, is_text, merge_conflict};

/// Owns what tokens and macros borrow.
#[derive(Default)]
pub struct Store {
    /// By [`FileId::index`].
    entries: boxcar::Vec<Entry>,
    commented: boxcar::Vec<FileId>,
    /// Those of the code that is read on demand, in no fixed order.
    pub(super) problems: boxcar::Vec<Problem>,
    texts: boxcar::Vec<String>,
    outlines: boxcar::Vec<(String, Outline)>,
    outline_positions: Mutex<FxHashMap<String, usize>>,
}

#[derive(Default)]
struct Entry {
    /// Unset for a source that has only been lent.
    text: OnceLock<Cow<'static, str>>,
    opened: OnceLock<Opened>,
}

/// What every unit that includes a file needs of it, side by side in memory.
struct Opened {
    id: FileId,
    outline: Outline,
    is_text: bool,
    /// Of a header. A source with a conflict is never opened here.
    conflict: Option<u32>,
    /// Whether including it adds to a unit's code, rather than only declaring.
    holds_code: bool,
    declared: Sketch,
    details: OnceBox<Details>,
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
    opened: &'s Opened,
}

impl Store {
    fn entry(&self, id: FileId) -> &Entry {
        loop {
            match self.entries.get(id.index()) {
                Some(entry) => return entry,
                // Another thread may be adding the same one, and a blank too many does no harm.
                None => _ = self.entries.push(Entry::default()),
            }
        }
    }
}

impl<'s> Files<'s> {
    pub fn open(self, id: FileId) -> Result<File<'s>, &'s ReadError> {
        let entry = self.store.entry(id);
        let text: &str = match (self.lent(id), entry.text.get()) {
            (Some(text), _) => text,
            (None, Some(text)) => text,
            (None, None) => {
                let text = self.sources.lasting_text(id)?;
                entry.text.get_or_init(|| text.clone())
            }
        };
        Ok(File { text, opened: entry.opened.get_or_init(|| self.study(id, text)) })
    }

    pub fn line_of(self, id: FileId, offset: u32) -> u32 {
        let counted = self.lent(id).and_then(|text| counted_line(text, offset));
        counted.unwrap_or_else(|| self.sources.line_of(id, offset))
    }

    fn lent(self, id: FileId) -> Option<&'s str> {
        self.lent.filter(|(lent, _)| *lent == id).map(|(_, text)| *text)
    }

    /// All the searches of a text are made at once, while it is in the processor's cache.
    fn study(self, id: FileId, text: &str) -> Opened {
        if comments::may_hold_any(text) {
            self.store.commented.push(id);
        }
        let is_named_as_source = matches!(
            extension(self.sources.path(id)),
            b"m" | b"mm" | b"c" | b"cc" | b"cpp" | b"cxx" | b"inc" | b"def"
        );
        let outline = Outline::new(text);
        let details = (!is_named_as_source).then(|| Details::new(text, &outline));
        let summary = details.as_ref().map(|details| &details.summary);
        Opened {
            id,
            outline,
            is_text: is_text(text),
            conflict: (!is_named_as_source).then(|| merge_conflict(text)).flatten().map(|at| at as u32),
            holds_code: summary.is_none_or(|summary| summary.emits_code),
            declared: summary.map(|summary| summary.declared).unwrap_or_default(),
            details: details.map_or_else(OnceBox::new, OnceBox::with_value),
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

impl Details {
    fn new(text: &str, outline: &Outline) -> Box<Self> {
        let summary = Summary::new(text, outline);
        Box::new(Self { summary, definitions: OnceLock::new(), parsed: ParsedExcerpts::default() })
    }
}

impl<'s> File<'s> {
    pub fn id(self) -> FileId {
        self.opened.id
    }

    pub fn outline(self) -> &'s Outline {
        &self.opened.outline
    }

    pub fn is_text(self) -> bool {
        self.opened.is_text
    }

    pub fn conflict(self) -> Option<Place> {
        Some(Place::offset(self.id(), self.opened.conflict? as usize))
    }

    pub fn holds_code(self) -> bool {
        self.opened.holds_code
    }

    pub fn declared(self) -> Sketch {
        self.opened.declared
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

    fn details(self) -> &'s Details {
        self.opened.details.get_or_init(|| Details::new(self.text, self.outline()))
    }
}
