//! A tolerant preprocessor. A unit replays only directives, which gives its macros and the stretches of
//! text that are in force; text is lexed and expanded when a parser asks for it.

mod buffer;
mod condition;
mod entered;
mod expand;
mod listing;
mod macros;
mod outline;
pub mod predefined;
mod replay;
mod search;
mod template;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use self::buffer::Buffer;
pub use self::expand::Expander;
pub use self::macros::{Lookups, MacroName, Macros};
pub use self::outline::{Outline, Span};
pub use self::predefined::REACT_NATIVE_MACROS;
pub use self::replay::Preprocessor;
pub use self::search::{HeaderSearch, IncludeFolders, Nearby};
use super::files::File;
use super::summary::Sketch;
use crate::frontend::syntax::lexer::Text;
use crate::model::Problem;
use crate::source::FileId;

/// What a source file, or the settings that precede it, add to a unit.
pub struct Preprocessed<'s> {
    pub macros: Arc<Macros<'s>>,
    /// The text of the source file, and of the files that it includes for their code.
    pub code: Vec<Text<'s>>,
    pub headers: Headers<'s>,
    pub includes: Arc<[FileId]>,
    pub problems: Vec<Problem>,
    /// The files that were entered, and whether each may be entered only once.
    entered: FxHashMap<FileId, bool>,
}

/// The text in force of the headers that only declare.
pub struct Headers<'s> {
    pub visits: Vec<Visit<'s>>,
    runs: Vec<Run>,
}

/// One pass through a header.
#[derive(Clone, Copy)]
pub struct Visit<'s> {
    pub file: File<'s>,
    /// A copy of the summary's, so that a search passes over most headers without touching them.
    pub declared: Sketch,
    runs: Span,
}

#[derive(Clone, Copy)]
struct Run {
    span: Span,
    version: u32,
}

impl Preprocessed<'_> {
    pub fn shrink_to_fit(&mut self) {
        self.code.shrink_to_fit();
        self.headers.visits.shrink_to_fit();
        self.headers.runs.shrink_to_fit();
    }
}

impl<'s> Headers<'s> {
    /// The text of a visit that lies within `span`.
    pub fn text(&self, visit: Visit<'s>, span: Span) -> impl Iterator<Item = Text<'s>> {
        let runs = &self.runs[visit.runs.range()];
        let first = runs.partition_point(|run| run.span.end <= span.start);
        runs[first..].iter().take_while(move |run| run.span.start < span.end).map(move |run| {
            let shared = Span { start: run.span.start.max(span.start), end: run.span.end.min(span.end) };
            Text {
                text: shared.of(visit.file.text),
                file: visit.file.id(),
                offset: shared.start,
                version: run.version,
            }
        })
    }
}
