//! A file's tokens as they are written: no macro is expanded, and every arm of an `#if` is there.

use std::ops::Range;

use crate::frontend::syntax::lexer::Text;
use crate::frontend::syntax::literal::line_end;
use crate::frontend::syntax::{Token, TokenBuffer, TokenKind, Tokens};
use crate::source::{Edit, FileId};

/// Words that can stand before an expression and are no part of it.
const STATEMENT_WORDS: [&str; 7] = ["return", "else", "in", "do", "case", "throw", "goto"];

const UPDATES: [&str; 12] = ["+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--"];

pub struct WrittenFile<'s> {
    pub id: FileId,
    pub text: &'s str,
    /// The code without its directives, and then the body of each macro.
    pub tokens: Vec<Token<'s>>,
    pub macros: Vec<Macro<'s>>,
    /// For a bracket, its partner.
    partners: Vec<Option<u32>>,
    /// For each token, the innermost bracket that is open around it.
    parents: Vec<Option<u32>>,
}

pub struct Macro<'s> {
    pub name: &'s str,
    pub parameters: Vec<&'s str>,
    pub body: Range<usize>,
}

/// A message expression. Numbers are indices of tokens.
pub struct Send {
    pub receiver: Range<usize>,
    pub selector: String,
    pub keywords: Vec<usize>,
}

/// What dot syntax does with a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    /// `+=` and the like, which send both accessors.
    Update,
}

impl<'s> WrittenFile<'s> {
    pub fn new(id: FileId, text: &'s str) -> Self {
        let mut all = TokenBuffer::spare();
        Text { text, file: id, offset: 0, version: 0 }.lex(&mut all);
        let (mut tokens, mut definitions, mut at) = (Vec::with_capacity(all.len()), Vec::new(), 0);
        while let Some(token) = all.get(at) {
            let mut length = 1;
            if token.is(b'#') {
                let end = line_end(text.as_bytes(), token.offset as usize);
                length = all[at..].partition_point(|it| (it.offset as usize) < end).max(1);
                definitions
                    .extend((length > 2 && all.text(at + 1) == "define").then(|| &all[at..at + length]));
            } else {
                tokens.push(*token);
            }
            at += length;
        }
        let macros = definitions.into_iter().map(|line| append_macro(line, &mut tokens)).collect();
        let mut file = Self { id, text, tokens, macros, partners: Vec::new(), parents: Vec::new() };
        file.match_brackets();
        file
    }

    fn match_brackets(&mut self) {
        let mut open: Vec<u32> = Vec::new();
        self.partners = vec![None; self.tokens.len()];
        self.parents.reserve_exact(self.tokens.len());
        for (at, token) in self.tokens.iter().enumerate() {
            // The arms of an `#if` and the bodies of macros can leave a bracket open.
            if token.is(b'#') && token.text.is_empty() || self.tokens.directive(at) == Some("end") {
                open.clear();
            }
            let closes = |start: &mut u32| {
                matches!(
                    (self.tokens[*start as usize].text, token.text),
                    ("(", ")") | ("[", "]") | ("{", "}")
                )
            };
            if let Some(start) = open.pop_if(closes) {
                self.partners[start as usize] = Some(at as u32);
                self.partners[at] = Some(start);
            }
            self.parents.push(open.last().copied());
            open.extend((token.kind.nesting() > 0).then_some(at as u32));
        }
    }

    pub fn partner(&self, at: usize) -> Option<usize> {
        self.partners.get(at)?.map(|index| index as usize)
    }

    pub fn parent(&self, at: usize) -> Option<usize> {
        self.parents.get(at)?.map(|index| index as usize)
    }

    /// The text of the token that lies `distance` before `at`.
    pub fn before(&self, at: usize, distance: usize) -> &'s str {
        self.tokens.text(at.wrapping_sub(distance))
    }

    /// The tokens between the bracket at `open` and its partner.
    pub fn inside(&self, open: usize) -> Option<Range<usize>> {
        self.partner(open).filter(|close| *close > open).map(|close| open + 1..close)
    }

    /// The arguments of the call whose name is at `name`.
    pub fn arguments(&self, name: usize) -> Option<Vec<Range<usize>>> {
        let inside = self.inside(name + 1).filter(|_| self.tokens.is(name + 1, b'('))?;
        Some(self.tokens.split_commas(inside).collect())
    }

    /// The tokens outside macros' bodies.
    pub fn code(&self) -> Range<usize> {
        0..self.macros.first().map_or(self.tokens.len(), |first| first.body.start - 1)
    }

    pub fn macro_at(&self, at: usize) -> Option<&Macro<'s>> {
        self.macros.iter().find(|definition| definition.body.contains(&at))
    }

    /// The token of the code that starts at a byte offset.
    pub fn token_at(&self, offset: u32) -> Option<usize> {
        self.tokens[self.code()].binary_search_by_key(&offset, |token| token.offset).ok()
    }

    /// The bytes from the first of some tokens to the last.
    pub fn span(&self, tokens: Range<usize>) -> Range<usize> {
        let last = &self.tokens[tokens.end - 1];
        self.tokens[tokens.start].offset as usize..last.offset as usize + last.text.len()
    }

    pub fn spelling(&self, tokens: Range<usize>) -> &'s str {
        if tokens.is_empty() { "" } else { self.text.get(self.span(tokens)).unwrap_or_default() }
    }

    /// The tokens without the spaces and comments between them.
    pub fn joined(&self, tokens: Range<usize>) -> String {
        tokens.map(|at| self.tokens.text(at)).collect()
    }

    pub fn has_directive(&self, tokens: Range<usize>) -> bool {
        self.spelling(tokens).lines().any(|line| line.trim_start().starts_with('#'))
    }

    pub fn replace(&self, tokens: Range<usize>, text: impl Into<String>) -> Edit {
        Edit { file: self.id, range: self.span(tokens), text: text.into() }
    }

    /// What precedes a token on its line.
    pub fn line_before(&self, at: usize) -> &'s str {
        self.text[..self.tokens[at].offset as usize].rsplit('\n').next().unwrap_or_default()
    }

    pub fn ends_expression(&self, at: usize) -> bool {
        match self.tokens.kind(at) {
            TokenKind::Word => !STATEMENT_WORDS.contains(&self.tokens.text(at)),
            TokenKind::Number | TokenKind::String | TokenKind::Character => true,
            kind => kind.nesting() < 0 || matches!(self.tokens.text(at), "++" | "--"),
        }
    }

    /// Whether the bracket at `open` calls or subscripts what precedes it.
    pub fn is_postfix(&self, open: usize) -> bool {
        let before = open.wrapping_sub(1);
        self.tokens.is(before, b']') || self.tokens.word(before).is_some() && self.ends_expression(before)
    }

    /// The tokens of the selector, if the bracket at `open` is that of a `@selector`.
    pub fn selector_expression(&self, open: usize) -> Option<Range<usize>> {
        self.inside(open).filter(|_| self.tokens.directive(open.saturating_sub(2)) == Some("selector"))
    }

    /// What is done with the word at `at`, if it is dot syntax. The `.name =` of a struct's initializer is not.
    pub fn dot_access(&self, at: usize) -> Option<Access> {
        let tokens = &self.tokens[..];
        tokens.word(at).filter(|_| self.before(at, 1) == "." && !matches!(self.before(at, 2), "{" | ","))?;
        let next = tokens.text(at + 1);
        let is_incremented = || {
            let mut earlier =
                (0..at).rev().filter(|index| tokens.word(*index).is_none() && !tokens.is(*index, b'.'));
            next != "." && earlier.next().is_some_and(|start| matches!(tokens.text(start), "++" | "--"))
        };
        Some(match next {
            "=" => Access::Write,
            _ if UPDATES.contains(&next) || is_incremented() => Access::Update,
            _ => Access::Read,
        })
    }

    /// The keys in the string at `at`. Key-value coding sends each key of a path, and may set the last.
    pub fn keys(&self, at: usize) -> impl Iterator<Item = &'s str> + use<'s> {
        self.tokens.text(at).trim_matches('"').split('.')
    }

    /// The message that the bracket at `open` starts, if it starts one.
    pub fn send(&self, open: usize) -> Option<Send> {
        let inside = self.inside(open).filter(|_| self.tokens.is(open, b'['))?;
        let is_keyword =
            |at: usize| at > inside.start && self.tokens.word(at).is_some() && self.ends_expression(at - 1);
        let (mut selector, mut keywords, mut conditionals) = (String::new(), Vec::new(), 0);
        let mut at = inside.start;
        while at < inside.end {
            match self.tokens.text(at) {
                "?" => conditionals += 1,
                ":" if conditionals > 0 => conditionals -= 1,
                ":" if is_keyword(at - 1) => {
                    keywords.push(at - 1);
                    selector.extend([self.before(at, 1), ":"]);
                }
                ":" => selector.push(':'),
                _ => {}
            }
            at = self.inside(at).map_or(at, |group| group.end) + 1;
        }
        let last = inside.end - 1;
        // `list[(int)index]` has the shape of a message to `(int)`.
        let is_cast_index = self.is_postfix(open) && self.tokens.is(inside.start, b'(');
        if selector.is_empty() && is_keyword(last) && !is_cast_index {
            keywords.push(last);
            selector.push_str(self.tokens.text(last));
        }
        Some(Send { receiver: inside.start..*keywords.first()?, selector, keywords })
    }
}

/// Appends the body of the `#define` in `line`, after an empty `#` that parts it from what precedes it.
fn append_macro<'s>(line: &[Token<'s>], tokens: &mut Vec<Token<'s>>) -> Macro<'s> {
    let has_parameters = line.is(3, b'(') && !line[3].follows_space;
    let start = if has_parameters { line.skip(3).min(line.len()) } else { 3 };
    let parameters = line[3..start].iter().filter_map(Token::word).collect();
    tokens.push(Token { text: "", ..line[0] });
    let first = tokens.len();
    tokens.extend_from_slice(&line[start..]);
    Macro { name: line[2].text, parameters, body: first..tokens.len() }
}
