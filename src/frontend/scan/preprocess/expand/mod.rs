//! Macro expansion as clang does it, within stated limits.
//!
//! A body in braces stays one unlexed token, unless it is part of a macro's argument.

mod substitute;

use std::ops::Range;

use smallvec::SmallVec;

use super::macros::{Macro, Macros};
use crate::frontend::scan::files::Files;
use crate::frontend::scan::outline::{Lookups, Template};
use crate::frontend::syntax::lexer::Text;
use crate::frontend::syntax::{
    EXPANSION_PER_TOKEN, Limit, MAX_EXPANSION, MAX_MACRO_DEPTH, MAX_TOKENS, Token, TokenBuffer, TokenKind,
};
use crate::source::Place;

pub struct Expander<'a, 's> {
    files: Files<'s>,
    macros: &'a Macros<'s>,
    /// The macros whose replacements are being rescanned.
    active: Vec<Macro<'s>>,
    argument_depth: usize,
    /// The last token of the outermost use, whose line is `__LINE__`.
    use_end: Option<Token<'s>>,
    counter: usize,
    /// How many tokens the outermost use has made so far.
    made_for_use: usize,
    /// How many more tokens all uses together may make.
    allowance: usize,
    /// Whether the text is that of an `#if`, where the operands of `defined` and `__has_…` are not expanded.
    in_condition: bool,
    /// The record of every name that is looked up, if the caller wants one.
    pub lookups: Option<Lookups>,
}

/// Tokens still to be read: replacements, last first, on top of the text.
struct Unread<'a, 's> {
    pending: TokenBuffer<'s>,
    rest: std::slice::Iter<'a, Token<'s>>,
}

/// The tokens of one use, and where each argument lies in them.
#[derive(Default)]
struct Arguments<'s> {
    tokens: TokenBuffer<'s>,
    ranges: SmallVec<[Range<usize>; 4]>,
    /// The expanded form of each argument that has been needed and may hold a macro, by position.
    expanded: Vec<Option<TokenBuffer<'s>>>,
}

impl<'s> Arguments<'s> {
    fn written(&self, position: usize) -> &[Token<'s>] {
        self.ranges.get(position).map_or(&[], |range| &self.tokens[range.clone()])
    }
}

impl<'a, 's> Expander<'a, 's> {
    pub fn new(files: Files<'s>, macros: &'a Macros<'s>) -> Self {
        Self {
            files,
            macros,
            active: Vec::new(),
            argument_depth: 0,
            use_end: None,
            counter: 0,
            made_for_use: 0,
            allowance: MAX_EXPANSION,
            in_condition: false,
            lookups: None,
        }
    }

    pub fn for_condition(self) -> Self {
        Self { in_condition: true, lookups: Some(Lookups::default()), ..self }
    }

    pub fn expand(&mut self, tokens: &[Token<'s>]) -> Result<TokenBuffer<'s>, Limit> {
        self.allowance += tokens.len() * EXPANSION_PER_TOKEN;
        self.rescan(tokens)
    }

    /// Where the latest macro was used.
    pub fn latest_use(&self) -> Option<Place> {
        self.use_end.map(|token| token.place())
    }

    /// Replaces each group and stretch among expanded tokens by its own tokens, expanded.
    pub fn open_groups(&mut self, tokens: &[Token<'s>]) -> Result<TokenBuffer<'s>, Limit> {
        let mut out = TokenBuffer::spare();
        // The arguments of a macro can run from one stretch into the next.
        for run in tokens.chunk_by(|a, b| a.kind == TokenKind::Stretch && b.kind == TokenKind::Stretch) {
            let first = run[0];
            if !first.is_unlexed() {
                out.push(first);
                continue;
            }
            let is_long = run.iter().map(|token| token.text.len()).sum::<usize>() > MAX_TOKENS;
            if is_long && run.iter().flat_map(|token| Text::inside(token).kinds()).nth(MAX_TOKENS).is_some() {
                return Err(Limit::Tokens);
            }
            let mut inner = TokenBuffer::spare();
            run.iter().for_each(|token| Text::inside(token).lex(&mut inner));
            let brace = |byte, text| {
                (first.kind == TokenKind::Group).then(|| first.with(TokenKind::Punct(byte), text))
            };
            out.extend(brace(b'{', "{"));
            out.extend_from_slice(&self.expand(&inner)?);
            out.extend(brace(b'}', "}"));
        }
        Ok(out)
    }

    fn rescan(&mut self, tokens: &[Token<'s>]) -> Result<TokenBuffer<'s>, Limit> {
        let mut out = TokenBuffer::spare();
        let mut input = Unread { pending: TokenBuffer::spare(), rest: tokens.iter() };
        loop {
            if input.pending.is_empty() && self.lookups.is_none() {
                out.extend_from_slice(self.take_plain(&mut input));
            }
            let Some(mut token) = self.next(&mut input) else { return Ok(out) };
            let is_plain = self.lookups.is_none() && !self.macros.may_define(token.text);
            if is_plain
                || token.kind != TokenKind::Word
                || token.expansion.is_frozen()
                || self.is_condition_operand(&out)
            {
                out.push(token);
                continue;
            }
            match self.definition(&token) {
                None => out.push(if token.text.starts_with("__") { self.builtin(token) } else { token }),
                Some(found) if self.active.iter().any(|active| active.id() == found.id()) => {
                    token.expansion.freeze();
                    out.push(token);
                }
                Some(found) if found.template().parameter_count.is_some() && !input.is_at_parenthesis() => {
                    out.push(token)
                }
                Some(_) if out.len() > MAX_TOKENS => return Err(Limit::Tokens),
                Some(found) => self.replace(found, token, &mut input)?,
            }
        }
    }

    /// Takes the tokens before the first that may be a macro.
    fn take_plain<'t>(&self, input: &mut Unread<'t, 's>) -> &'t [Token<'s>] {
        let rest = input.rest.as_slice();
        let count = rest.iter().position(|token| self.macros.may_define(token.text));
        let (plain, rest) = rest.split_at(count.unwrap_or(rest.len()));
        input.rest = rest.iter();
        plain
    }

    #[inline]
    fn next(&mut self, input: &mut Unread<'_, 's>) -> Option<Token<'s>> {
        while let Some(token) = input.pending.pop() {
            if token.kind != TokenKind::End {
                return Some(token);
            }
            self.active.pop();
        }
        input.rest.next().copied()
    }

    /// Whether the next token of an `#if` is an operand that clang does not expand.
    fn is_condition_operand(&self, out: &[Token<'s>]) -> bool {
        /// The most tokens that the path of a header is taken to have.
        const LONGEST_PATH: usize = 64;
        if !self.in_condition {
            return false;
        }
        let open = out.iter().rev().take(LONGEST_PATH).position(|token| token.is(b'(') || token.is(b')'));
        let call = &out[open.map_or(out.len(), |distance| (out.len() - distance).saturating_sub(2))..];
        match call {
            _ if out.last().is_some_and(|last| last.text == "defined") => true,
            [question, open, operand @ ..] if open.is(b'(') => match question.text {
                "__has_include" | "__has_include_next" => operand.first().is_some_and(|first| first.is(b'<')),
                name => {
                    operand.is_empty()
                        && (name == "defined" || name.starts_with("__has_") || name.starts_with("__is_"))
                }
            },
            _ => false,
        }
    }

    #[inline]
    fn definition(&mut self, token: &Token<'s>) -> Option<Macro<'s>> {
        let found = match &mut self.lookups {
            Some(lookups) => self.macros.get_recording(token.text, token.version, token.offset, lookups),
            None => self.macros.get(token.text, token.version),
        };
        found.or_else(|| self.macros.stand_in(token.text))
    }

    fn builtin(&mut self, token: Token<'s>) -> Token<'s> {
        let value = match token.text {
            "__COUNTER__" => {
                self.counter += 1;
                self.counter - 1
            }
            "__LINE__" => {
                let at = self.use_end.filter(|_| !self.is_outermost()).unwrap_or(token);
                self.files.sources.line_of(at.file, at.offset) as usize
            }
            #[cfg(test)]
            "__PANIC__" => panic!("a test asked for it"),
            _ => return token,
        };
        token.with(TokenKind::Number, self.files.keep(value.to_string()))
    }

    fn is_outermost(&self) -> bool {
        self.active.is_empty() && self.argument_depth == 0
    }

    fn replace(
        &mut self,
        found: Macro<'s>,
        name: Token<'s>,
        input: &mut Unread<'_, 's>,
    ) -> Result<(), Limit> {
        if self.active.len() + self.argument_depth >= MAX_MACRO_DEPTH {
            return Err(Limit::MacroDepth);
        }
        let is_outermost = self.is_outermost();
        if is_outermost {
            self.made_for_use = 0;
        }
        let template = found.template();
        let mut arguments = if template.parameter_count.is_some() {
            self.arguments(template, input)
        } else {
            Arguments::default()
        };
        if is_outermost {
            self.use_end = Some(arguments.tokens.last().copied().unwrap_or(name));
        }
        self.spend(arguments.tokens.len() + 1)?;
        input.pending.push(name.with(TokenKind::End, ""));
        let start = input.pending.len();
        self.substitute(found, &template.items, name, &mut arguments, &mut input.pending)?;
        if let Some(first) = input.pending.get_mut(start) {
            first.follows_space = name.follows_space;
            input.pending[start..].reverse();
            self.active.push(found);
        } else {
            input.pending.pop();
        }
        Ok(())
    }

    fn arguments(&mut self, template: &Template, input: &mut Unread<'_, 's>) -> Arguments<'s> {
        let count = template.parameter_count.unwrap_or_default();
        let mut arguments = Arguments { tokens: TokenBuffer::spare(), ..Arguments::default() };
        let (mut depth, mut start) = (0_usize, 1);
        while let Some(token) = self.next(input) {
            if token.kind == TokenKind::Group {
                input.open(token);
                continue;
            }
            let index = arguments.tokens.len();
            arguments.tokens.push(token);
            match token.kind {
                TokenKind::Punct(b'(') => depth += 1,
                TokenKind::Punct(b')') if depth > 1 => depth -= 1,
                TokenKind::Punct(b')') => {
                    arguments.ranges.push(start..index);
                    break;
                }
                // The last parameter takes any further commas, as a variadic one must.
                TokenKind::Punct(b',') if depth == 1 && arguments.ranges.len() + 1 < count => {
                    arguments.ranges.push(start..index);
                    start = index + 1;
                }
                _ => {}
            }
        }
        arguments
    }

    /// Counts tokens against the limits for one use and for all uses.
    fn spend(&mut self, tokens: usize) -> Result<(), Limit> {
        self.made_for_use += tokens;
        self.allowance = self.allowance.checked_sub(tokens).ok_or(Limit::MacroSize)?;
        if self.made_for_use > MAX_EXPANSION { Err(Limit::MacroSize) } else { Ok(()) }
    }
}

impl<'s> Unread<'_, 's> {
    /// Puts a group back as its own tokens. In an argument, its commas and macros count as any others do.
    fn open(&mut self, group: Token<'s>) {
        let start = self.pending.len();
        Text { text: group.text, file: group.file, offset: group.offset, version: group.version }
            .lex(&mut self.pending);
        self.pending[start..].iter_mut().take(1).for_each(|brace| brace.follows_space = group.follows_space);
        self.pending[start..].reverse();
    }

    fn is_at_parenthesis(&self) -> bool {
        let mut upcoming = self.pending.iter().rev().chain(self.rest.clone());
        upcoming.find(|token| token.kind != TokenKind::End).is_some_and(|token| token.is(b'('))
    }
}
