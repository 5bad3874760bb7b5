//! A tolerant preprocessor. A unit replays only directives, which gives its macros and the stretches of
//! text that are in force; text is lexed and expanded when a parser asks for it.

mod arms;
mod condition;
mod entered;
mod expand;
mod hidden;
mod layer;
mod macros;
mod replay;
mod umbrella;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::expand::Expander;
pub use self::layer::{Excerpt, Layer};
use self::macros::Macro;
pub use self::macros::Macros;
pub use self::umbrella::Umbrellas;
use super::files::{Files, OpenedFile};
use super::outline::Span;
use super::search::{HeaderSearch, IncludeFolders};
use super::settings::SettingsId;
use super::summary::Sketch;
use crate::frontend::syntax::Token;
use crate::frontend::syntax::lexer::Text;
use crate::model::{Comment, CompileSettings, Name, Problem};
use crate::source::FileId;

/// The compiler as one set of settings configures it.
#[derive(Clone, Copy)]
pub struct Preprocessor<'a, 's> {
    pub files: Files<'s>,
    pub search: &'a HeaderSearch<'s>,
    pub folders: &'a IncludeFolders<'s>,
    pub settings: &'s CompileSettings,
    pub settings_id: SettingsId,
    pub is_cxx: bool,
}

/// What a source file, or the settings that precede it, add to a unit.
pub struct Preprocessed<'s> {
    pub macros: Arc<Macros<'s>>,
    /// The text of the source file, and of the files that it includes for their code.
    pub code: Vec<Text<'s>>,
    pub headers: Headers<'s>,
    /// The headers that were entered, without those that only the umbrella entered.
    pub includes: Arc<[FileId]>,
    pub umbrella: Option<SharedUmbrella<'s>>,
    /// The suppressions in the arms that were taken.
    pub comments: Vec<Comment>,
    pub problems: Vec<Problem>,
    /// The files that were entered, and whether each may be entered only once. It is empty for a source, which
    /// nothing follows.
    entered: FxHashMap<FileId, bool>,
    /// The definitions that `push_macro` has saved, latest last.
    pushed: FxHashMap<&'s str, Vec<Option<Macro<'s>>>>,
    /// The operands of the includes that name neither a file nor a header of the SDK.
    missing_headers: Vec<Name>,
}

/// An umbrella header that was replayed once, and how it fits into one of the units that share it.
pub struct SharedUmbrella<'s> {
    pub layer: Arc<Layer<'s>>,
    /// The umbrella's headers that the unit had entered before, and so does not enter through it.
    skipped: Arc<FxHashSet<FileId>>,
    /// How many of the unit's own visits come before the umbrella's.
    visits_before: usize,
    /// What is added to a version of the umbrella's macros to give the unit's.
    version_shift: u32,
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

/// Spells the operand of an include that macros have made, or that `__has_include` has.
fn header_name(tokens: &[Token<'_>]) -> String {
    tokens.iter().map(|token| token.text).collect()
}
