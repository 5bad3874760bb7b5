//! Follows the directives of a file and of all that it includes.

use std::cell::OnceCell;
use std::sync::Arc;

use memchr::memmem;
use once_cell::race::OnceBox;
use rustc_hash::FxHashMap;

use super::condition::{self, Questions};
use super::entered::Entered;
use super::expand::Expander;
use super::macros::{Macro, Macros};
use super::{Headers, Preprocessed, Run, Visit};
use crate::frontend::scan::files::{Files, OpenedFile};
use crate::frontend::scan::outline::{Include, Lookups, Part, Span, Test, Verdict};
use crate::frontend::scan::predefined::{self, LIBRARY_MACROS, SDK_MACROS, is_built_in};
use crate::frontend::scan::search::{HeaderSearch, Importer, IncludeFolders, Nearby, split_operand};
use crate::frontend::scan::settings::SettingsId;
use crate::frontend::syntax::lexer::Text;
use crate::frontend::syntax::{Limit, LimitError, MAX_DIRECTIVES, MAX_INCLUDE_DEPTH, TokenBuffer};
use crate::model::{CompileSettings, Language, Problem};
use crate::source::{FileId, NOT_TEXT, Place};

const USUAL_HEADERS: usize = 28;

/// The compiler as one set of settings configures it.
#[derive(Clone, Copy)]
pub struct Preprocessor<'a, 's> {
    pub files: Files<'s>,
    pub search: &'a HeaderSearch<'s>,
    pub folders: &'a IncludeFolders<'s>,
    pub settings: &'s CompileSettings,
    pub settings_id: SettingsId,
}

impl<'a, 's> Preprocessor<'a, 's> {
    /// What precedes every file of a language: predefined macros, `-D` and the prefix headers.
    pub fn prefix(self, language: Language) -> Result<Preprocessed<'s>, LimitError> {
        let Self { files, settings, .. } = self;
        let mut replay = Replay::new(self, None);
        let target = predefined::target_macros(settings, language);
        for text in [&target, SDK_MACROS, &predefined::command_line_macros(settings)] {
            replay.parts(CurrentFile { file: files.built_in(text), is_code: false })?;
        }
        for path in &settings.prefix_headers {
            replay.enter(files.sources.id(path), true, false)?;
        }
        Ok(replay.finish())
    }

    pub fn source(self, file: FileId, prefix: &'a Preprocessed<'s>) -> Result<Preprocessed<'s>, LimitError> {
        let mut replay = Replay::new(self, Some(prefix));
        replay.code.extend(&prefix.code);
        replay.enter(file, false, true)?;
        Ok(replay.finish())
    }
}

struct Replay<'a, 's> {
    preprocessor: Preprocessor<'a, 's>,
    prefix: Option<&'a Preprocessed<'s>>,
    macros: Macros<'s>,
    code: Vec<Text<'s>>,
    headers: Headers<'s>,
    includes: Vec<FileId>,
    problems: Vec<Problem>,
    entered: Entered,
    /// The open files, each with the version of the macros at its start.
    stack: Vec<(FileId, u32)>,
    /// The runs of the open headers, innermost last.
    open_runs: Vec<Run>,
    parts_seen: usize,
    /// How much of `code` has been searched, and whether it ends inside an `@implementation`.
    implementation: (usize, bool),
}

/// A file whose directives are being followed.
#[derive(Clone, Copy)]
struct CurrentFile<'s> {
    file: OpenedFile<'s>,
    /// Whether its text is part of the unit's code, rather than declarations.
    is_code: bool,
}

impl CurrentFile<'_> {
    fn place(self, span: Span) -> Place {
        Place::offset(self.file.id(), span.start as usize)
    }
}

impl<'a, 's> Replay<'a, 's> {
    fn new(preprocessor: Preprocessor<'a, 's>, prefix: Option<&'a Preprocessed<'s>>) -> Self {
        Self {
            preprocessor,
            prefix,
            macros: match prefix {
                Some(prefix) => Macros::on_top_of(prefix.macros.clone()),
                None => Macros::with_stand_ins(preprocessor.files.built_in(LIBRARY_MACROS)),
            },
            code: Vec::with_capacity(16),
            headers: Headers {
                visits: Vec::with_capacity(USUAL_HEADERS),
                runs: Vec::with_capacity(USUAL_HEADERS),
            },
            includes: Vec::with_capacity(USUAL_HEADERS),
            problems: Vec::new(),
            entered: Entered::with_capacity(USUAL_HEADERS),
            stack: Vec::with_capacity(16),
            open_runs: Vec::with_capacity(16),
            parts_seen: 0,
            implementation: (0, false),
        }
    }

    fn finish(self) -> Preprocessed<'s> {
        let Self { macros, code, headers, includes, problems, entered, prefix, .. } = self;
        // Only a prefix has more text after it, which must know what was entered.
        let entered = if prefix.is_none() { entered.iter().collect() } else { FxHashMap::default() };
        Preprocessed { macros: Arc::new(macros), code, headers, includes: includes.into(), problems, entered }
    }

    fn was_entered(&self, id: FileId) -> Option<bool> {
        self.entered.get(id).or_else(|| self.prefix?.entered.get(&id).copied())
    }

    fn enter(&mut self, id: FileId, is_once: bool, is_code: bool) -> Result<(), LimitError> {
        let files = self.preprocessor.files;
        let is_source = self.prefix.is_some() && self.stack.is_empty();
        let is_new = self.entered.insert(id, is_once)
            && self.prefix.is_none_or(|prefix| !prefix.entered.contains_key(&id));
        let file = match files.open(id) {
            Ok(file) => file,
            Err(error) => {
                self.problems.extend(is_new.then(|| Problem::new(Place::whole(id), error.to_string())));
                return Ok(());
            }
        };
        if !file.is_text() {
            self.problems.extend(is_new.then(|| Problem::new(Place::whole(file.id()), NOT_TEXT)));
            return Ok(());
        }
        let outline = file.outline();
        if let Some((limit, at)) = outline.refusal {
            return Err(LimitError { limit, place: Place::offset(file.id(), at as usize) });
        }
        if is_new {
            self.includes.extend((!is_source).then_some(file.id()));
            let unbalanced = |at: u32| {
                Problem::new(
                    Place::offset(file.id(), at as usize),
                    "this conditional directive has no partner",
                )
            };
            self.problems.extend(outline.unbalanced_at.map(unbalanced));
            self.problems.extend(
                file.conflict()
                    .map(|place| Problem::new(place, "has merge conflict markers, so both sides were read")),
            );
        }
        let first_run = self.open_runs.len();
        self.stack.push((id, self.macros.version()));
        self.parts(CurrentFile { file, is_code: is_code || file.holds_code() })?;
        self.stack.pop();
        if self.open_runs.len() > first_run {
            let start = self.headers.runs.len();
            self.headers.runs.extend(self.open_runs.drain(first_run..));
            let runs = Span::new(start..self.headers.runs.len());
            self.headers.visits.push(Visit { file, declared: file.declared(), runs });
        }
        Ok(())
    }

    fn parts(&mut self, current: CurrentFile<'s>) -> Result<(), LimitError> {
        let parts = &current.file.outline().parts;
        let mut index = 0;
        // Whether the last step was a jump past an arm that is not taken.
        let mut seeks_arm = false;
        let importer = OnceCell::new();
        while let Some(part) = parts.get(index) {
            index += 1;
            self.parts_seen += 1;
            match part {
                Part::Text(span) if current.is_code => self.code.push(self.text(current, *span)),
                Part::Text(span) => self.open_runs.push(Run { span: *span, version: self.macros.version() }),
                Part::Define(define) => {
                    self.macros.set(define.name, current.file.text, Some(Macro::new(current.file, define)))
                }
                Part::Undefine(name) => self.macros.set(*name, current.file.text, None),
                Part::Include(include) => self.include(current, &importer, include)?,
                Part::Arm { test, is_first, next, verdict } => {
                    let may_be_taken = *is_first || seeks_arm;
                    let is_taken = may_be_taken && self.holds(current, *test, verdict)?;
                    seeks_arm = may_be_taken && !is_taken;
                    index = if is_taken { index } else { *next as usize };
                }
                Part::EndIf => seeks_arm = false,
                Part::PragmaOnce => _ = self.stack.last().map(|(id, _)| self.entered.insert(*id, true)),
            }
        }
        Ok(())
    }

    fn text(&self, current: CurrentFile<'s>, span: Span) -> Text<'s> {
        Text {
            text: span.of(current.file.text),
            file: current.file.id(),
            offset: span.start,
            version: self.macros.version(),
        }
    }

    fn include(
        &mut self,
        current: CurrentFile<'s>,
        importer: &OnceCell<Importer<'s>>,
        include: &'s Include,
    ) -> Result<(), LimitError> {
        let Preprocessor { search, folders, .. } = self.preprocessor;
        let written = || include.operand.of(current.file.text);
        let importer = || importer.get_or_init(|| search.importer(current.file.id()));
        let mut expanded = None::<String>;
        let nearby = match include.nearby.get() {
            Some(known) => *known,
            None if written().starts_with(['"', '<']) => {
                *include.nearby.get_or_init(|| search.nearby(importer(), written()))
            }
            None => {
                let (tokens, _) = self.expanded(current, include.operand)?;
                search.nearby(importer(), expanded.insert(tokens.iter().map(|token| token.text).collect()))
            }
        };
        // Most includes are settled without a look at the text, which is seldom in the processor's cache.
        let operand = || expanded.as_deref().unwrap_or_else(written);
        let Some(id) = search.resolve(nearby, operand, folders) else { return Ok(()) };
        match self.was_entered(id) {
            Some(true) => return Ok(()),
            Some(false) if include.is_import => return Ok(()),
            Some(false) if self.stack.contains(&(id, self.macros.version())) => {
                // A match by name is a guess, so the compiler may never meet this cycle.
                if !matches!(nearby, Nearby::ByName(guess) if guess == id) {
                    let message = format!(
                        "{} includes itself without end, past the include depth limit of {MAX_INCLUDE_DEPTH}",
                        operand()
                    );
                    self.problems.push(Problem::new(current.place(include.operand), message));
                }
                return Ok(());
            }
            _ => {}
        }
        let refusal = |limit| Err(LimitError { limit, place: current.place(include.operand) });
        if self.stack.len() >= MAX_INCLUDE_DEPTH {
            return refusal(Limit::IncludeDepth);
        }
        if self.parts_seen > MAX_DIRECTIVES {
            return refusal(Limit::Directives);
        }
        let is_code = current.is_code && self.is_in_implementation();
        self.enter(id, include.is_import, is_code)
    }

    /// Whether the code so far ends inside an `@implementation`. A header included there holds methods.
    fn is_in_implementation(&mut self) -> bool {
        let (searched, mut is_inside) = self.implementation;
        for run in &self.code[searched..] {
            let last = |word: &str| memmem::rfind(run.text.as_bytes(), word.as_bytes());
            match (last("@implementation"), last("@end")) {
                (None, None) => {}
                (opening, end) => is_inside = opening > end,
            }
        }
        self.implementation = (self.code.len(), is_inside);
        is_inside
    }

    fn holds(
        &self,
        current: CurrentFile<'s>,
        test: Test,
        known: &OnceBox<Verdict>,
    ) -> Result<bool, LimitError> {
        let version = self.macros.version();
        let span = match test {
            Test::Settled(value) => return Ok(value),
            Test::Defined(name) => return Ok(self.macros.defines(name, current.file.text)),
            Test::Undefined(name) => return Ok(!self.macros.defines(name, current.file.text)),
            Test::Expression(span) => span,
        };
        let settings = self.preprocessor.settings_id;
        let applies = |known: &&Verdict| {
            known.settings.is_none_or(|asked| asked == settings)
                && self.macros.agree_with(&known.lookups, |_| version)
        };
        if let Some(known) = known.get().filter(applies) {
            return Ok(known.value);
        }
        let (tokens, lookups) = self.expanded(current, span)?;
        let mut asker =
            Asker { replay: self, importer: current.file.id(), lookups, has_asked_settings: false };
        let value = condition::evaluate(&tokens, &mut asker)
            .map_err(|limit| LimitError { limit, place: current.place(span) })?;
        known.get_or_init(|| {
            Box::new(Verdict {
                value,
                lookups: asker.lookups,
                settings: asker.has_asked_settings.then_some(settings),
            })
        });
        Ok(value)
    }

    fn expanded(
        &self,
        current: CurrentFile<'s>,
        span: Span,
    ) -> Result<(TokenBuffer<'s>, Lookups), LimitError> {
        let mut tokens = TokenBuffer::spare();
        self.text(current, span).lex(&mut tokens);
        let mut expander = Expander::new(self.preprocessor.files, &self.macros).for_condition();
        let tokens =
            expander.expand(&tokens).map_err(|limit| LimitError { limit, place: current.place(span) })?;
        Ok((tokens, expander.lookups.unwrap_or_default()))
    }
}

/// Answers the questions of one `#if`, and records what the answers depend on.
struct Asker<'r, 'a, 's> {
    replay: &'r Replay<'a, 's>,
    importer: FileId,
    lookups: Lookups,
    has_asked_settings: bool,
}

impl Questions for Asker<'_, '_, '_> {
    fn is_defined(&mut self, name: &str) -> bool {
        let macros = &self.replay.macros;
        macros.get_recording(name, macros.version(), 0, &mut self.lookups).is_some() || is_built_in(name)
    }

    fn has_include(&mut self, operand: &str) -> bool {
        self.has_asked_settings = true;
        let Preprocessor { search, folders, settings, .. } = self.replay.preprocessor;
        let in_sdk =
            split_operand(operand).and_then(|(_, path)| predefined::system_header(path, settings.platform));
        in_sdk == Some(true)
            || search
                .resolve(search.nearby(&search.importer(self.importer), operand), || operand, folders)
                .is_some()
    }

    fn has_arc(&mut self) -> bool {
        self.has_asked_settings = true;
        !self.replay.preprocessor.settings.without_arc
    }
}
