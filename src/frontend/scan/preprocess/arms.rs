//! Decides whether an arm of a conditional is taken.

use once_cell::race::OnceBox;

use super::Preprocessor;
use super::condition::{self, Questions};
use super::expand::Expander;
use super::macros::Macros;
use crate::frontend::scan::files::OpenedFile;
use crate::frontend::scan::outline::{Lookups, Span, Test, Verdict};
use crate::frontend::scan::predefined::{self, is_built_in, is_set_by_the_build};
use crate::frontend::scan::search::split_operand;
use crate::frontend::syntax::lexer::Text;
use crate::frontend::syntax::{LimitError, TokenBuffer};
use crate::model::Name;
use crate::source::Place;

/// The values that are tried for an unknown macro: that of a switch that is on, and that of a late version.
const TRIED_VALUES: [i64; 2] = [1, i32::MAX as i64];

/// A point in a file, with the macros that are in force there.
#[derive(Clone, Copy)]
pub struct DirectiveContext<'a, 's> {
    pub preprocessor: Preprocessor<'a, 's>,
    pub macros: &'a Macros<'s>,
    pub file: OpenedFile<'s>,
}

impl<'s> DirectiveContext<'_, 's> {
    /// Whether a test holds. `known` is what it gave in another unit. `note` is shown the macros that an
    /// expression depends on.
    pub fn holds(
        self,
        test: Test,
        known: &OnceBox<Verdict>,
        note: impl FnOnce(&Lookups),
    ) -> Result<bool, LimitError> {
        let span = match test {
            Test::Settled(value) => return Ok(value),
            Test::Defined(name) => return Ok(self.macros.defines(name, self.file.text)),
            Test::Undefined(name) => return Ok(!self.macros.defines(name, self.file.text)),
            Test::Expression(span) => span,
        };
        let settings = self.preprocessor.settings_id;
        let applies = |known: &&Verdict| {
            known.settings.is_none_or(|asked| asked == settings)
                && self.macros.agree_with(&known.lookups, |_| self.macros.version())
        };
        if let Some(known) = known.get().filter(applies) {
            note(&known.lookups);
            return Ok(known.value);
        }
        let (value, Asker { lookups, has_asked_settings, .. }) = self.evaluate(span, 0)?;
        note(&lookups);
        known.get_or_init(|| {
            Box::new(Verdict { value, lookups, settings: has_asked_settings.then_some(settings) })
        });
        Ok(value)
    }

    /// The macro that is not defined, and with which the test would not give `value`.
    pub fn deciding_unknown(self, test: Test, value: bool) -> Option<(Name, Span)> {
        match test {
            Test::Settled(_) => None,
            Test::Defined(name) | Test::Undefined(name) => {
                let spelling = name.span.of(self.file.text);
                self.may_come_from_a_header(spelling).then(|| (spelling.into(), name.span))
            }
            Test::Expression(span) => TRIED_VALUES.into_iter().find_map(|assumed| {
                let (other_value, asker) = self.evaluate(span, assumed).ok()?;
                Some((asker.first_unknown.filter(|_| other_value != value)?, span))
            }),
        }
    }

    /// Expands the operand of a directive, and gives the macros that the result depends on.
    pub fn expand(self, span: Span) -> Result<(TokenBuffer<'s>, Lookups), LimitError> {
        let mut tokens = TokenBuffer::spare();
        self.text(span).lex(&mut tokens);
        let mut expander = Expander::new(self.preprocessor.files, self.macros).for_condition();
        let tokens =
            expander.expand(&tokens).map_err(|limit| LimitError { limit, place: self.place(span) })?;
        Ok((tokens, expander.lookups.unwrap_or_default()))
    }

    pub fn text(self, span: Span) -> Text<'s> {
        Text {
            text: span.of(self.file.text),
            file: self.file.id(),
            offset: span.start,
            version: self.macros.version(),
        }
    }

    pub fn place(self, span: Span) -> Place {
        Place::span(self.file.id(), span.start as usize..span.end as usize)
    }

    fn may_come_from_a_header(self, name: &str) -> bool {
        !is_set_by_the_build(name) && !self.macros.was_mentioned(name) && self.macros.stand_in(name).is_none()
    }
}

impl<'a, 's> DirectiveContext<'a, 's> {
    fn evaluate(self, span: Span, assumed: i64) -> Result<(bool, Asker<'a, 's>), LimitError> {
        let (tokens, lookups) = self.expand(span)?;
        let mut asker =
            Asker { context: self, assumed, first_unknown: None, lookups, has_asked_settings: false };
        let value = condition::evaluate(&tokens, &mut asker);
        Ok((value.map_err(|limit| LimitError { limit, place: self.place(span) })?, asker))
    }
}

/// Answers the questions of one `#if`, and records what the answers depend on.
struct Asker<'a, 's> {
    context: DirectiveContext<'a, 's>,
    /// The value given to each macro that a missing header may define. 0 leaves them undefined.
    assumed: i64,
    first_unknown: Option<Name>,
    lookups: Lookups,
    has_asked_settings: bool,
}

impl Questions for Asker<'_, '_> {
    fn is_defined(&mut self, name: &str) -> bool {
        let macros = self.context.macros;
        macros.get_recording(name, macros.version(), 0, &mut self.lookups).is_some()
            || is_built_in(name)
            || self.value_of_unknown(name) != 0
    }

    fn value_of_unknown(&mut self, name: &str) -> i64 {
        if self.assumed == 0 || !self.context.may_come_from_a_header(name) {
            return 0;
        }
        self.first_unknown.get_or_insert_with(|| name.into());
        self.assumed
    }

    fn has_include(&mut self, operand: &str) -> bool {
        self.has_asked_settings = true;
        let Preprocessor { search, folders, settings, .. } = self.context.preprocessor;
        let in_sdk =
            split_operand(operand).and_then(|(_, path)| predefined::system_header(path, settings.platform));
        in_sdk == Some(true) || search.exists(&search.importer(self.context.file.id()), operand, folders)
    }

    fn has_arc(&mut self) -> bool {
        self.has_asked_settings = true;
        !self.context.preprocessor.settings.without_arc
    }

    fn is_target(&mut self, part: &str, name: &str) -> bool {
        self.has_asked_settings = true;
        predefined::is_target(self.context.preprocessor.settings, part, name)
    }
}
