//! A tolerant preprocessor. A unit replays only directives, which gives its macros and the stretches of
//! text that are in force; text is lexed and expanded when a parser asks for it.

mod condition;
mod entered;
mod expand;
mod macros;
mod replay;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use self::expand::Expander;
pub use self::macros::Macros;
pub use self::replay::Preprocessor;
use super::files::OpenedFile;
use super::outline::Span;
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
    pub file: OpenedFile<'s>,
    /// What the header declares. This copy lets a search pass over most headers without touching them.
    pub declared: Sketch,
    /// The indices of its runs in [`Headers`].
    runs: Span,
}

/// A stretch of a header that is in force, and the version of the macros there.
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
