//! Follows the directives of a file and of all that it includes.

mod include;

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::arms::DirectiveContext;
use super::entered::Entered;
use super::hidden::hidden_launch_code;
use super::layer::Layer;
use super::macros::{Macro, Macros};
use super::umbrella::{ReplayRecord, Umbrella, Umbrellas};
use super::{Headers, Preprocessed, Preprocessor, Run, SharedUmbrella, Visit};
use crate::frontend::scan::files::OpenedFile;
use crate::frontend::scan::outline::{Lookups, MacroName, Part, Span, Test};
use crate::frontend::scan::predefined::{self, LIBRARY_MACROS, SDK_MACROS};
use crate::frontend::syntax::LimitError;
use crate::frontend::syntax::lexer::Text;
use crate::model::{Comment, Language, Name, Problem};
use crate::source::{FileId, NOT_TEXT, Place};

/// How many headers a unit's lists have room for at first.
const USUAL_HEADERS: usize = 28;

impl<'a, 's> Preprocessor<'a, 's> {
    /// Replays what precedes every file of a language: predefined macros, `-D` and the prefix headers.
    pub fn prefix(self, language: Language) -> Result<Preprocessed<'s>, LimitError> {
        let Self { files, settings, .. } = self;
        let mut replay = Replay::new(self, None);
        let target = predefined::target_macros(settings, language);
        for text in [&target, SDK_MACROS, &predefined::command_line_macros(settings)] {
            replay.parts(files.built_in(text), false)?;
        }
        for path in &settings.prefix_headers {
            replay.enter(files.sources.id(path), true, false)?;
        }
        Ok(replay.finish())
    }

    /// Replays a source. `umbrellas` are those that other sources with the same prefix have met.
    pub fn source(
        self,
        file: FileId,
        prefix: &'a Preprocessed<'s>,
        umbrellas: &'a Umbrellas<'s>,
    ) -> Result<Preprocessed<'s>, LimitError> {
        let mut replay = Replay { umbrellas: Some(umbrellas), ..Replay::new(self, Some(prefix)) };
        replay.code.extend(&prefix.code);
        replay.enter(file, false, true)?;
        Ok(replay.finish())
    }

    /// Replays an umbrella header by itself. One that holds code, or leaves a macro pushed, is not shared.
    fn umbrella(self, file: FileId, prefix: &'a Preprocessed<'s>) -> Option<Umbrella<'s>> {
        let mut replay = Replay { record: Some(ReplayRecord::default()), ..Replay::new(self, Some(prefix)) };
        replay.enter(file, false, false).ok()?;
        let is_shareable = replay.code.is_empty() && replay.pushed.values().all(Vec::is_empty);
        let record = replay.record.take().filter(|_| is_shareable)?;
        Some(Umbrella::new(Layer::new(replay.finish()), record))
    }
}

struct Replay<'a, 's> {
    preprocessor: Preprocessor<'a, 's>,
    prefix: Option<&'a Preprocessed<'s>>,
    /// Set only while a source is replayed.
    umbrellas: Option<&'a Umbrellas<'s>>,
    /// Set only while an umbrella header is replayed by itself.
    record: Option<ReplayRecord<'s>>,
    umbrella: Option<SharedUmbrella<'s>>,
    macros: Macros<'s>,
    pushed: FxHashMap<&'s str, Vec<Option<Macro<'s>>>>,
    code: Vec<Text<'s>>,
    headers: Headers<'s>,
    includes: Vec<FileId>,
    missing_headers: Vec<Name>,
    comments: Vec<Comment>,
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

impl<'a, 's> Replay<'a, 's> {
    fn new(preprocessor: Preprocessor<'a, 's>, prefix: Option<&'a Preprocessed<'s>>) -> Self {
        Self {
            preprocessor,
            prefix,
            umbrellas: None,
            record: None,
            umbrella: None,
            macros: match prefix {
                Some(prefix) => Macros::on_top_of(prefix.macros.clone()),
                None => Macros::with_stand_ins(preprocessor.files.built_in(LIBRARY_MACROS)),
            },
            pushed: prefix.map(|prefix| prefix.pushed.clone()).unwrap_or_default(),
            code: Vec::with_capacity(16),
            headers: Headers {
                visits: Vec::with_capacity(USUAL_HEADERS),
                runs: Vec::with_capacity(USUAL_HEADERS),
            },
            includes: Vec::with_capacity(USUAL_HEADERS),
            missing_headers: Vec::new(),
            comments: Vec::new(),
            problems: Vec::new(),
            entered: Entered::with_capacity(USUAL_HEADERS),
            stack: Vec::with_capacity(16),
            open_runs: Vec::with_capacity(16),
            parts_seen: 0,
            implementation: (0, false),
        }
    }

    fn finish(self) -> Preprocessed<'s> {
        let Self { code, headers, umbrella, comments, problems, pushed, missing_headers, .. } = self;
        let is_source = self.umbrellas.is_some();
        let entered = if is_source { FxHashMap::default() } else { self.entered.iter().collect() };
        let (macros, includes) = (Arc::new(self.macros), self.includes.into());
        Preprocessed {
            macros,
            code,
            headers,
            includes,
            umbrella,
            comments,
            problems,
            entered,
            pushed,
            missing_headers,
        }
    }

    fn at(&self, file: OpenedFile<'s>) -> DirectiveContext<'_, 's> {
        DirectiveContext { preprocessor: self.preprocessor, macros: &self.macros, file }
    }

    /// Whether a file may be entered only once, or `None` if it has not been entered.
    fn was_entered(&self, id: FileId) -> Option<bool> {
        let in_umbrella = || self.umbrella.as_ref()?.layer.preprocessed.entered.get(&id);
        self.entered.get(id).or_else(|| in_umbrella().or_else(|| self.prefix?.entered.get(&id)).copied())
    }

    fn enter(&mut self, id: FileId, is_once: bool, is_code: bool) -> Result<(), LimitError> {
        let is_new = self.was_entered(id).is_none();
        self.entered.insert(id, is_once);
        let opened = self.preprocessor.files.open(id).map_err(|error| error.to_string());
        let file = match opened.and_then(|file| file.is_text().then_some(file).ok_or_else(|| NOT_TEXT.into()))
        {
            Ok(file) => file,
            Err(message) => {
                self.problems.extend(is_new.then(|| Problem::new(Place::whole(id), message)));
                return Ok(());
            }
        };
        if let Some((limit, at)) = file.outline().refusal {
            return Err(LimitError { limit, place: Place::offset(id, at as usize) });
        }
        if is_new {
            self.note_new_file(file);
        }
        let first_run = self.open_runs.len();
        self.stack.push((id, self.macros.version()));
        let holds_code = file.holds_code() || (self.preprocessor.is_cxx && file.may_construct_globals());
        self.parts(file, is_code || holds_code)?;
        self.stack.pop();
        if self.open_runs.len() > first_run {
            let start = self.headers.runs.len();
            self.headers.runs.extend(self.open_runs.drain(first_run..));
            let runs = Span::new(start..self.headers.runs.len());
            self.headers.visits.push(Visit { file, declared: file.declared(), runs });
        }
        Ok(())
    }

    fn note_new_file(&mut self, file: OpenedFile<'s>) {
        let is_source = self.umbrellas.is_some() && self.stack.is_empty();
        self.includes.extend((!is_source).then_some(file.id()));
        if let (Some(record), Some((parent, _))) = (&mut self.record, self.stack.last()) {
            record.add_child(*parent, file.id());
        }
        if let Some(at) = file.outline().unbalanced_at {
            let place = Place::offset(file.id(), at as usize);
            self.problems.push(Problem::new(place, "this conditional directive has no partner"));
        }
        if let Some(place) = file.conflict() {
            self.problems.push(Problem::new(place, "has merge conflict markers, so both sides were read"));
        }
    }

    /// Follows the parts of a file. `is_code` says whether its text is the unit's code, rather than declarations.
    fn parts(&mut self, file: OpenedFile<'s>, is_code: bool) -> Result<(), LimitError> {
        let parts = &file.outline().parts;
        let mut index = 0;
        // Whether the last step was a jump past an arm that is not taken.
        let mut seeks_arm = false;
        let importer = OnceCell::new();
        while let Some(part) = parts.get(index) {
            index += 1;
            self.parts_seen += 1;
            match part {
                Part::Text(span) if is_code => self.code.push(self.at(file).text(*span)),
                Part::Text(span) => self.open_runs.push(Run { span: *span, version: self.macros.version() }),
                Part::Define(define) => self.macros.set(define.name, file, Some(Macro::new(file, define))),
                Part::Undefine(name) => self.macros.set(*name, file, None),
                Part::Include(include) => self.include(file, is_code, &importer, include)?,
                Part::Arm { is_first: false, next, .. } if !seeks_arm => index = *next as usize,
                Part::Arm { test, next, verdict, .. } => {
                    let context =
                        DirectiveContext { preprocessor: self.preprocessor, macros: &self.macros, file };
                    let note = |lookups: &Lookups| {
                        self.record.iter_mut().for_each(|record| record.add_lookups(file.id(), lookups))
                    };
                    let is_taken = context.holds(*test, verdict, note)?;
                    if let Test::Defined(name) | Test::Undefined(name) = test {
                        self.note_read(file, *name);
                    }
                    if is_code {
                        self.report_hidden_launch_code(file, *test, is_taken, index..*next as usize);
                    }
                    seeks_arm = !is_taken;
                    index = if is_taken { index } else { *next as usize };
                }
                Part::EndIf => seeks_arm = false,
                Part::PragmaOnce => self.entered.insert(file.id(), true),
                Part::PushMacro(name) => {
                    self.note_read(file, *name);
                    let name = name.span.of(file.text);
                    self.pushed.entry(name).or_default().push(self.macros.get(name, self.macros.version()));
                }
                Part::PopMacro(name) => {
                    if let Some(saved) = self.pushed.get_mut(name.span.of(file.text)).and_then(Vec::pop) {
                        self.macros.set(*name, file, saved);
                    }
                }
                Part::Suppression(span) => {
                    self.comments
                        .push(Comment { place: self.at(file).place(*span), text: span.of(file.text).into() });
                }
                Part::UnterminatedString(at) => {
                    let message = "this string is never closed, so the code after it may be misread";
                    self.problems.push(Problem::new(Place::offset(file.id(), *at as usize), message));
                }
            }
        }
        Ok(())
    }

    fn note_read(&mut self, file: OpenedFile<'s>, name: MacroName) {
        if let Some(record) = &mut self.record {
            let definition = self.macros.get(name.span.of(file.text), self.macros.version());
            record.add_read(file.id(), name.hash, definition.map(Macro::id));
        }
    }

    /// Reports launch code that was left out because of a macro that a missing header may define. `arm` are the
    /// parts of the arm that has `test`.
    fn report_hidden_launch_code(
        &mut self,
        file: OpenedFile<'s>,
        test: Test,
        is_taken: bool,
        arm: Range<usize>,
    ) {
        let umbrella = self.umbrella.as_ref().map(|umbrella| &umbrella.layer.preprocessed);
        let earlier = self.prefix.into_iter().chain(umbrella).flat_map(|layer| &layer.missing_headers);
        let (context, outline) = (self.at(file), file.outline());
        let left_out = if is_taken { arm.end..outline.end_of_conditional(arm.end) } else { arm };
        let missing = earlier.chain(&self.missing_headers);
        let problem = hidden_launch_code(context, test, is_taken, &outline.parts[left_out], missing);
        self.problems.extend(problem);
    }
}
