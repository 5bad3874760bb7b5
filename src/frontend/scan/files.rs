//! What is worked out about a file once, for all the units that read it.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::sync::OnceLock;

use once_cell::race::OnceBox;
use rustc_hash::FxBuildHasher;

use super::outline::Outline;
use super::per_file::PerFile;
use super::summary::{Definitions, Sketch, SubjectKey, Summary};
use crate::frontend::conflicts;
use crate::frontend::syntax::plain_spelling;
use crate::model::Problem;
use crate::source::{FileId, Place, ReadError, Sources, extension, is_text};

/// Owns what the scanner's tokens and macros borrow, so it must outlive the scanner.
#[derive(Default)]
pub struct Store {
    studies: PerFile<OnceLock<Study>>,
    /// The problems of code that was read on demand, in no fixed order.
    pub(super) problems: boxcar::Vec<Problem>,
    /// The text of the tokens that `#` and `##` have made.
    made_texts: boxcar::Vec<String>,
}

/// What a file's text alone tells.
struct Study {
    id: FileId,
    /// The text in its plain spelling, where that differs from the file.
    respelled: Option<String>,
    outline: Outline,
    is_text: bool,
    /// Where a header's first merge conflict starts. A source with one is never opened here.
    conflict: Option<u32>,
    /// Whether including the file adds to a unit's code, rather than only declaring.
    holds_code: bool,
    declared: Sketch,
    /// Made at once for a header, and on first use for a source.
    summary: OnceBox<Summary>,
    /// What it defines when it is read as C, and as C++.
    definitions: [OnceBox<Definitions>; 2],
}

/// Opens files, and keeps what is learned about them.
#[derive(Clone, Copy)]
pub struct Files<'s> {
    pub sources: &'s Sources,
    pub store: &'s Store,
}

/// A file that could be read.
#[derive(Clone, Copy)]
pub struct OpenedFile<'s> {
    pub text: &'s str,
    study: &'s Study,
}

impl<'s> Files<'s> {
    pub fn open(self, id: FileId) -> Result<OpenedFile<'s>, &'s ReadError> {
        Ok(self.with_text(id, self.sources.text(id)?))
    }

    /// Opens directives that are in no file. Equal texts are one file, so they define the very same macros.
    pub fn built_in(self, text: &str) -> OpenedFile<'s> {
        let name = format!("<built-in {:016x}>", FxBuildHasher.hash_one(text));
        let id = self.sources.insert(name.as_ref(), text);
        self.with_text(id, self.sources.text(id).unwrap_or_default())
    }

    fn with_text(self, id: FileId, text: &'s str) -> OpenedFile<'s> {
        let study = self.store.studies.get(id).get_or_init(|| self.study(id, text));
        OpenedFile { text: study.respelled.as_deref().unwrap_or(text), study }
    }

    /// Makes all the searches of a text at once, while it is in the processor's cache.
    fn study(self, id: FileId, text: &str) -> Study {
        let respelled = plain_spelling(text);
        let text = &*respelled;
        let is_header = !matches!(
            extension(self.sources.path(id)),
            b"m" | b"mm" | b"c" | b"cc" | b"cpp" | b"cxx" | b"inc" | b"def"
        );
        let outline = Outline::new(text);
        let summary = is_header.then(|| Box::new(Summary::new(text, &outline)));
        Study {
            id,
            outline,
            is_text: is_text(text),
            conflict: is_header.then(|| conflicts::in_c_family(text)).flatten().map(|at| at as u32),
            holds_code: summary.as_ref().is_none_or(|summary| summary.emits_code),
            declared: summary.as_ref().map(|summary| summary.declared).unwrap_or_default(),
            summary: summary.map_or_else(OnceBox::new, OnceBox::with_value),
            definitions: Default::default(),
            respelled: if let Cow::Owned(text) = respelled { Some(text) } else { None },
        }
    }

    /// Keeps the text of a token that is in no file.
    pub fn keep(self, text: String) -> &'s str {
        &self.store.made_texts[self.store.made_texts.push(text)]
    }
}

impl<'s> OpenedFile<'s> {
    pub fn id(self) -> FileId {
        self.study.id
    }

    pub fn outline(self) -> &'s Outline {
        &self.study.outline
    }

    pub fn is_text(self) -> bool {
        self.study.is_text
    }

    pub fn conflict(self) -> Option<Place> {
        Some(Place::offset(self.id(), self.study.conflict? as usize))
    }

    pub fn holds_code(self) -> bool {
        self.study.holds_code
    }

    pub fn declared(self) -> Sketch {
        self.study.declared
    }

    pub fn summary(self) -> &'s Summary {
        self.study.summary.get_or_init(|| Box::new(Summary::new(self.text, self.outline())))
    }

    /// The sorted keys of the file's inline functions or, in C++, of all its names.
    pub fn definitions(self, is_cxx: bool) -> &'s [SubjectKey] {
        &self.defined(is_cxx).names
    }

    /// Whether a header may define a C++ global that each unit which reads it then constructs.
    pub fn may_construct_globals(self) -> bool {
        self.defined(true).may_construct_globals
    }

    fn defined(self, is_cxx: bool) -> &'s Definitions {
        let read = || Box::new(Definitions::new(self.id(), self.text, self.outline(), is_cxx));
        self.study.definitions[usize::from(is_cxx)].get_or_init(read)
    }
}
