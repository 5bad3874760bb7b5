//! A file cut into directives and the text between them, once for all units that include it.
//!
//! Some parts have a cell in which the first unit leaves what it worked out, for the units that follow.

mod directives;
mod names;
mod span;
mod template;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::OnceLock;

use memchr::memchr2;
use once_cell::race::OnceBox;
use smallvec::SmallVec;

pub use self::directives::directives;
pub use self::names::{DefineId, Lookup, Lookups, MacroName, NameFilter, NameHash};
pub use self::span::Span;
pub use self::template::{Role, Template, TemplateToken};
use super::predefined::is_built_in;
use super::search::Nearby;
use super::settings::SettingsId;
use crate::frontend::comments;
use crate::frontend::syntax::lexer::{next_token, word_end};
use crate::frontend::syntax::literal::unterminated_strings;
use crate::frontend::syntax::{Limit, MAX_DIRECTIVE_BYTES, MAX_DIRECTIVES, TokenKind};

#[derive(Debug, Default)]
pub struct Outline {
    pub parts: Box<[Part]>,
    /// How many includes the file has, in all arms.
    pub include_count: usize,
    /// The offset of the first conditional directive that has no partner.
    pub unbalanced_at: Option<u32>,
    /// The limit that the file is past, and the offset at which it is. Such a file has no parts.
    pub refusal: Option<(Limit, u32)>,
}

#[derive(Debug)]
pub enum Part {
    Text(Span),
    Define(Define),
    Undefine(MacroName),
    Include(Include),
    /// An arm of a conditional. `next` is the index of the next arm, or of the `#endif`.
    Arm {
        test: Test,
        is_first: bool,
        next: u32,
        /// The value that its expression had in the first unit that evaluated it.
        verdict: OnceBox<Verdict>,
    },
    EndIf,
    PragmaOnce,
    /// `#pragma push_macro("NAME")`.
    PushMacro(MacroName),
    /// `#pragma pop_macro("NAME")`.
    PopMacro(MacroName),
    /// A comment that may be a suppression, from `loadlint:` on. It counts only where a unit reaches it.
    Suppression(Span),
    /// The offset of a string that is never closed, which is a problem only where a unit reaches it.
    UnterminatedString(u32),
}

#[derive(Debug)]
pub struct Define {
    pub name: MacroName,
    /// The parameters and the replacement.
    pub rest: Span,
    pub template: OnceBox<Template>,
}

#[derive(Debug)]
pub struct Include {
    /// `"A.h"`, `<Kit/A.h>` or a macro that gives one.
    pub operand: Span,
    pub is_import: bool,
    pub nearby: OnceLock<Nearby>,
}

/// The value of an `#if` expression, and what that value depends on.
#[derive(Debug)]
pub struct Verdict {
    pub value: bool,
    pub lookups: Lookups,
    /// The settings under which the value holds, if it depends on more of them than their macros.
    pub settings: Option<SettingsId>,
}

#[derive(Clone, Copy, Debug)]
pub enum Test {
    Expression(Span),
    Defined(MacroName),
    Undefined(MacroName),
    /// `#else`, or a question about a name that is always defined.
    Settled(bool),
}

impl Outline {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let mut builder = Builder {
            suppressions: comments::in_c_family(text).into(),
            unterminated_strings: unterminated_strings(text).into(),
            ..Builder::default()
        };
        let mut text_start = 0;
        let directives = directives(bytes);
        builder.parts.reserve(2 * directives.len() + 1);
        for (count, directive) in directives.iter().enumerate() {
            if count == MAX_DIRECTIVES || directive.len() > MAX_DIRECTIVE_BYTES {
                let limit = if count == MAX_DIRECTIVES { Limit::Directives } else { Limit::DirectiveSize };
                return Self { refusal: Some((limit, directive.start as u32)), ..Self::default() };
            }
            builder.text(bytes, text_start..directive.start);
            text_start = directive.end;
            builder.directive(&text[..directive.end], directive.start);
        }
        builder.text(bytes, text_start..bytes.len());
        builder.finish()
    }

    /// The index of the `#endif` of the conditional that has an arm, or its `#endif`, at `index`.
    pub fn end_of_conditional(&self, mut index: usize) -> usize {
        while let Part::Arm { next, .. } = self.parts[index] {
            index = next as usize;
        }
        index
    }

    /// The macro of an `#ifndef` that encloses the whole file.
    pub fn include_guard(&self) -> Option<MacroName> {
        match self.parts.first()? {
            Part::Arm { test: Test::Undefined(name), next, .. } if *next as usize + 1 == self.parts.len() => {
                Some(*name)
            }
            _ => None,
        }
    }

    /// The text outside directives, in every arm.
    pub fn text_spans(&self) -> impl Iterator<Item = Span> {
        self.parts.iter().filter_map(|part| if let Part::Text(span) = part { Some(*span) } else { None })
    }
}

#[derive(Default)]
struct Builder {
    parts: Vec<Part>,
    unbalanced_at: Option<u32>,
    /// For each open conditional, its latest arm and where its `#if` is.
    open: SmallVec<[(usize, usize); 4]>,
    /// The suppressions that have not been added yet.
    suppressions: VecDeque<Range<usize>>,
    /// The unterminated strings that have not been added yet.
    unterminated_strings: VecDeque<usize>,
}

impl Builder {
    fn text(&mut self, bytes: &[u8], range: Range<usize>) {
        self.suppressions_before(range.end);
        while let Some(&at) = self.unterminated_strings.front().filter(|at| **at < range.end) {
            self.unterminated_strings.pop_front();
            // One before the text is in a directive, where clang allows it.
            self.parts.extend((at >= range.start).then_some(Part::UnterminatedString(at as u32)));
        }
        // Between most directives there is only a line break, which needs no lexing.
        if !matches!(bytes[range.clone()], [] | [b'\n'])
            && let Some((_, first)) = next_token(&bytes[..range.end], range.start)
        {
            self.parts.push(Part::Text(Span::new(first.start..range.end)));
        }
    }

    fn suppressions_before(&mut self, end: usize) {
        let count = self.suppressions.iter().take_while(|comment| comment.start < end).count();
        self.parts
            .extend(self.suppressions.drain(..count).map(|comment| Part::Suppression(Span::new(comment))));
    }

    /// Adds the directive that starts at `hash` and runs to the end of `text`.
    fn directive(&mut self, text: &str, hash: usize) {
        let bytes = text.as_bytes();
        let Some((TokenKind::Word, keyword)) = next_token(bytes, hash + 1) else { return };
        let start = next_token(bytes, keyword.end).map_or(bytes.len(), |(_, range)| range.start);
        let rest = Span::new(start..bytes.len());
        let name = Span::new(start..word_end(bytes, start));
        let hashed = || MacroName::new(name, bytes);
        let asks = |is_wanted: bool| match is_wanted {
            _ if is_built_in(name.of(text)) => Test::Settled(is_wanted),
            true => Test::Defined(hashed()),
            false => Test::Undefined(hashed()),
        };
        let part = match &bytes[keyword.clone()] {
            b"import" => return self.include(bytes, start, true),
            b"include" => return self.include(bytes, start, false),
            b"define" => Part::Define(Define {
                name: hashed(),
                rest: Span { start: name.end, ..rest },
                template: OnceBox::new(),
            }),
            b"undef" => Part::Undefine(hashed()),
            b"pragma" => return self.parts.extend(pragma(text, name)),
            b"if" => return self.first_arm(Test::Expression(rest), hash),
            b"ifdef" => return self.first_arm(asks(true), hash),
            b"ifndef" => return self.first_arm(asks(false), hash),
            b"elif" => return self.later_arm(Test::Expression(rest), hash),
            b"elifdef" => return self.later_arm(asks(true), hash),
            b"elifndef" => return self.later_arm(asks(false), hash),
            b"else" => return self.later_arm(Test::Settled(true), hash),
            b"endif" if self.close_arm(hash).is_some() => Part::EndIf,
            _ => return,
        };
        self.parts.push(part);
    }

    /// Adds an include whose operand starts at `start`. `bytes` end with the directive.
    fn include(&mut self, bytes: &[u8], start: usize, is_import: bool) {
        let closer = match &bytes[start..] {
            [b'"' | b'<', path @ ..] => memchr2(b'"', b'>', path),
            _ => None,
        };
        let operand = Span::new(start..closer.map_or(bytes.len(), |length| start + length + 2));
        self.parts.push(Part::Include(Include { operand, is_import, nearby: OnceLock::new() }));
    }

    fn first_arm(&mut self, test: Test, at: usize) {
        self.open.push((self.parts.len(), at));
        self.parts.push(Part::Arm { test, is_first: true, next: 0, verdict: OnceBox::new() });
    }

    fn later_arm(&mut self, test: Test, at: usize) {
        if let Some(opened_at) = self.close_arm(at) {
            self.open.push((self.parts.len(), opened_at));
            self.parts.push(Part::Arm { test, is_first: false, next: 0, verdict: OnceBox::new() });
        }
    }

    /// Ends the open arm at the next part, and gives where its `#if` is.
    fn close_arm(&mut self, at: usize) -> Option<usize> {
        let Some((arm, opened_at)) = self.open.pop() else {
            self.unbalanced_at.get_or_insert(at as u32);
            return None;
        };
        let here = self.parts.len();
        if let Part::Arm { next, .. } = &mut self.parts[arm] {
            *next = here as u32;
        }
        Some(opened_at)
    }

    fn finish(mut self) -> Outline {
        while let Some(&(_, opened_at)) = self.open.last() {
            self.unbalanced_at.get_or_insert(opened_at as u32);
            self.close_arm(opened_at);
            self.parts.push(Part::EndIf);
        }
        let include_count = self.parts.iter().filter(|part| matches!(part, Part::Include(_))).count();
        Outline { parts: self.parts.into(), include_count, unbalanced_at: self.unbalanced_at, refusal: None }
    }
}

/// The pragma whose first word is `name`, if it is one that the preprocessor obeys.
fn pragma(text: &str, name: Span) -> Option<Part> {
    let bytes = text.as_bytes();
    let quoted_name = || {
        let (_, parenthesis) = next_token(bytes, name.end as usize)?;
        let (_, string) =
            next_token(bytes, parenthesis.end).filter(|(kind, _)| *kind == TokenKind::String)?;
        Some(MacroName::new(Span::new(string.start + 1..word_end(bytes, string.start + 1)), bytes))
    };
    match name.of(text) {
        "once" => Some(Part::PragmaOnce),
        "push_macro" => quoted_name().map(Part::PushMacro),
        "pop_macro" => quoted_name().map(Part::PopMacro),
        _ => None,
    }
}
