//! Swift text to tokens. A bracketed group is one token, so bodies are passed over without being split.

use std::ops::Range;

use memchr::{memchr, memmem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name, keyword or number, without backticks.
    Word,
    /// `@objc`, without the `@`.
    Attribute,
    /// `#if`, without the `#`.
    Directive,
    /// What stands between a pair of brackets, named by the opening one.
    Group(u8),
    /// A string or a regular expression, with its delimiters.
    Literal,
    Symbol(u8),
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'t> {
    pub kind: TokenKind,
    pub text: &'t str,
    /// Where `text` starts in the file.
    pub offset: usize,
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.offset..self.offset + self.text.len()
    }

    pub fn is_word(&self, word: &str) -> bool {
        self.kind == TokenKind::Word && self.text == word
    }

    pub fn is_symbol(&self, symbol: u8) -> bool {
        self.kind == TokenKind::Symbol(symbol)
    }
}

pub struct Lexer<'t> {
    /// The file up to the end of the span that is being read.
    text: &'t str,
    position: usize,
    /// The comments that have been passed over.
    comments: Vec<Range<usize>>,
    /// Where each `#` outside strings and comments stands, also inside groups.
    directives: Vec<usize>,
    /// Where the bracket, string or comment opens that the text never closes.
    pub unclosed: Option<usize>,
}

/// What the lexer is inside of while it passes over a group or a string.
#[derive(Clone, Copy)]
enum Nesting {
    Brackets,
    String { hashes: usize, is_multiline: bool },
}

impl<'t> Iterator for Lexer<'t> {
    type Item = Token<'t>;

    fn next(&mut self) -> Option<Token<'t>> {
        let starts_line = self.skip_trivia();
        let start = self.position;
        let first = *self.rest().first()?;
        let (kind, span) = if let Some(string) = self.open_string() {
            self.close(string, start)?;
            (TokenKind::Literal, start..self.position)
        } else if self.skip_regex() {
            (TokenKind::Literal, start..self.position)
        } else if is_word_byte(first) {
            (TokenKind::Word, self.word())
        } else {
            self.position += 1;
            match first {
                b'(' | b'[' | b'{' => {
                    self.close(Nesting::Brackets, start)?;
                    (TokenKind::Group(first), start + 1..self.position - 1)
                }
                b'@' => (TokenKind::Attribute, self.word()),
                b'#' => {
                    self.directives.push(start);
                    (TokenKind::Directive, self.word())
                }
                b'`' => {
                    let word = self.word();
                    self.position += usize::from(self.rest().starts_with(b"`"));
                    (TokenKind::Word, word)
                }
                _ => (TokenKind::Symbol(first), start..self.position),
            }
        };
        Some(Token { kind, offset: span.start, text: self.text.get(span)?, starts_line })
    }
}

impl<'t> Lexer<'t> {
    pub fn new(file: &'t str, span: Range<usize>) -> Self {
        Self {
            text: &file[..span.end],
            position: span.start,
            comments: Vec::new(),
            directives: Vec::new(),
            unclosed: None,
        }
    }

    fn rest(&self) -> &'t [u8] {
        self.text.as_bytes().get(self.position..).unwrap_or_default()
    }

    fn word(&mut self) -> Range<usize> {
        let start = self.position;
        self.position += self.rest().iter().take_while(|byte| is_word_byte(**byte)).count();
        start..self.position
    }

    /// Every comment of a file, in order.
    pub fn comments_of(file: &str) -> Vec<Range<usize>> {
        Lexer::past_end_of(file).comments
    }

    /// Where each directive of a file starts, in order.
    pub fn directives_of(file: &str) -> Vec<usize> {
        Lexer::past_end_of(file).directives
    }

    fn past_end_of(file: &'t str) -> Self {
        let mut lexer = Self::new(file, 0..file.len());
        lexer.by_ref().for_each(drop);
        lexer
    }

    /// Passes over spaces and comments, and returns whether they held the end of a line.
    fn skip_trivia(&mut self) -> bool {
        let mut passed_line_end = false;
        loop {
            match self.rest().first() {
                Some(byte) if byte.is_ascii_whitespace() => {
                    passed_line_end |= *byte == b'\n';
                    self.position += 1;
                }
                Some(b'/') if self.skip_comment() => {}
                _ => return passed_line_end,
            }
        }
    }

    fn skip_comment(&mut self) -> bool {
        let (start, rest) = (self.position, self.rest());
        let length = match rest {
            [b'/', b'/', ..] => memchr(b'\n', rest).unwrap_or(rest.len()),
            [b'/', b'*', ..] => block_comment_length(rest).unwrap_or_else(|| {
                self.unclosed.get_or_insert(start);
                rest.len()
            }),
            _ => return false,
        };
        self.comments.push(start..start + length);
        self.position += length;
        true
    }

    fn hashes(&self) -> usize {
        const MAX_HASHES: usize = 64;
        self.rest().iter().take(MAX_HASHES).take_while(|byte| **byte == b'#').count()
    }

    fn open_string(&mut self) -> Option<Nesting> {
        let hashes = self.hashes();
        let after_quote = self.rest()[hashes..].strip_prefix(b"\"")?;
        // `#"""#` is a raw string that holds one quote.
        let is_multiline = after_quote.starts_with(b"\"\"") && after_quote.get(2) != Some(&b'#');
        self.position += hashes + if is_multiline { 3 } else { 1 };
        Some(Nesting::String { hashes, is_multiline })
    }

    /// Passes over `#/…/#`, or over `/…/` where an operand is due.
    fn skip_regex(&mut self) -> bool {
        const MAX_BARE_LENGTH: usize = 1000;
        let (hashes, rest) = (self.hashes(), self.rest());
        let Some(pattern) = rest[hashes..].strip_prefix(b"/") else { return false };
        let end = if hashes > 0 {
            Some(memmem::find(pattern, &[b"/", &rest[..hashes]].concat()).unwrap_or(pattern.len()))
        } else {
            let before = self.text.as_bytes()[..self.position].trim_ascii_end();
            let is_operand = matches!(before.last(), Some(b'=' | b'(' | b',' | b':'))
                && !matches!(pattern.first(), Some(b' ' | b')' | b','));
            let line = pattern.iter().take(MAX_BARE_LENGTH).take_while(|byte| is_operand && **byte != b'\n');
            line.enumerate().position(|(index, byte)| *byte == b'/' && !pattern[..index].ends_with(b"\\"))
        };
        let Some(end) = end else { return false };
        self.position = (self.position + end + 2 * (hashes + 1)).min(self.text.len());
        true
    }

    /// Passes over the rest of a group or string that was opened at `start`.
    fn close(&mut self, outermost: Nesting, start: usize) -> Option<()> {
        let mut enclosing = Vec::new();
        let mut current = outermost;
        while self.position < self.text.len() {
            let step = match current {
                Nesting::Brackets => self.step_in_code(),
                Nesting::String { hashes, is_multiline } => self.step_in_string(hashes, is_multiline),
            };
            match step {
                Step::Stay => {}
                Step::Enter(inner) => enclosing.push(std::mem::replace(&mut current, inner)),
                Step::Leave => match enclosing.pop() {
                    Some(outer) => current = outer,
                    None => return Some(()),
                },
            }
        }
        self.unclosed.get_or_insert(start);
        None
    }

    fn step_in_code(&mut self) -> Step {
        let Some(byte) = self.advance_to(|byte| IS_STRUCTURE[usize::from(byte)]) else { return Step::Stay };
        if matches!(byte, b'"' | b'#' | b'/') {
            if let Some(string) = self.open_string() {
                return Step::Enter(string);
            }
            if self.skip_comment() || self.skip_regex() {
                return Step::Stay;
            }
            self.directives.extend((byte == b'#').then_some(self.position));
        }
        self.position += 1;
        match byte {
            b'(' | b'[' | b'{' => Step::Enter(Nesting::Brackets),
            b')' | b']' | b'}' => Step::Leave,
            _ => Step::Stay,
        }
    }

    fn step_in_string(&mut self, hashes: usize, is_multiline: bool) -> Step {
        let Some(byte) = self.advance_to(|byte| matches!(byte, b'"' | b'\\' | b'\n')) else {
            return Step::Stay;
        };
        self.position += 1;
        match byte {
            b'\n' if !is_multiline => Step::Leave,
            b'\\' if self.hashes() >= hashes => {
                self.position += hashes;
                let is_interpolation = self.rest().starts_with(b"(");
                self.position += 1;
                if is_interpolation { Step::Enter(Nesting::Brackets) } else { Step::Stay }
            }
            b'"' if !is_multiline || self.rest().starts_with(b"\"\"") => {
                let after_first_quote = self.position;
                self.position += if is_multiline { 2 } else { 0 };
                let is_end = self.hashes() >= hashes;
                self.position = if is_end { self.position + hashes } else { after_first_quote };
                if is_end { Step::Leave } else { Step::Stay }
            }
            _ => Step::Stay,
        }
    }

    fn advance_to(&mut self, is_wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let rest = self.rest();
        let distance = rest.iter().position(|byte| is_wanted(*byte)).unwrap_or(rest.len());
        self.position += distance;
        rest.get(distance).copied()
    }
}

enum Step {
    Stay,
    Enter(Nesting),
    Leave,
}

/// The bytes that can open or close something.
static IS_STRUCTURE: [bool; 256] = {
    let mut table = [false; 256];
    let mut bytes: &[u8] = b"()[]{}\"#/";
    while let [byte, rest @ ..] = bytes {
        table[*byte as usize] = true;
        bytes = rest;
    }
    table
};

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// The length of the block comment that `text` starts with. Swift's block comments nest.
fn block_comment_length(text: &[u8]) -> Option<usize> {
    let (mut depth, mut position) = (0, 0);
    loop {
        position += memchr::memchr2(b'/', b'*', &text[position..])?;
        match text[position..] {
            [b'/', b'*', ..] => (depth, position) = (depth + 1, position + 2),
            [b'*', b'/', ..] if depth == 1 => return Some(position + 2),
            [b'*', b'/', ..] => (depth, position) = (depth - 1, position + 2),
            _ => position += 1,
        }
    }
}
