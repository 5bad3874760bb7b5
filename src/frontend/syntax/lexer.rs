//! Text to tokens.

use std::ops::Range;

use super::literal::{comment_end, quoted_end};
use super::{Kind, Token};
use crate::source::FileId;

/// A stretch of a file that holds no directive.
#[derive(Clone, Copy, Debug)]
pub struct Text<'s> {
    pub text: &'s str,
    pub file: FileId,
    /// Of `text` within the file.
    pub offset: u32,
    pub version: u32,
}

impl<'s> Text<'s> {
    pub fn slice(self, range: Range<usize>) -> Self {
        Self { text: &self.text[range.clone()], offset: self.offset + range.start as u32, ..self }
    }

    /// The text of a [`Kind::Stretch`], or that between a group's braces.
    pub fn inside(token: &Token<'s>) -> Self {
        let whole = Self { text: token.text, file: token.file, offset: token.offset, version: token.version };
        if token.kind == Kind::Stretch { whole } else { whole.slice(1..token.text.len() - 1) }
    }

    /// Appends every token.
    pub fn lex(self, tokens: &mut Vec<Token<'s>>) {
        let mut at = 0;
        while let Some((kind, range)) = next_token_inline(self.text.as_bytes(), at) {
            tokens.push(self.token(kind, range.clone(), at));
            at = range.end;
        }
    }

    /// The kind of every token, without storing any.
    pub fn kinds(self) -> impl Iterator<Item = Kind> {
        let bytes = self.text.as_bytes();
        std::iter::successors(next_token(bytes, 0), |(_, range)| next_token(bytes, range.end))
            .map(|(kind, _)| kind)
    }

    #[inline(always)]
    pub(super) fn token(self, kind: Kind, range: Range<usize>, previous_end: usize) -> Token<'s> {
        Token {
            kind,
            file: self.file,
            offset: self.offset + range.start as u32,
            version: self.version,
            follows_space: range.start > previous_end,
            is_frozen: false,
            text: &self.text[range],
        }
    }
}

#[derive(Clone, Copy)]
enum Start {
    Space,
    Letter,
    /// Punctuation that nothing can continue.
    Single,
    Other,
}

const STARTS: [Start; 256] = {
    let mut starts = [Start::Other; 256];
    let mut byte = 0;
    while byte < 128 {
        starts[byte] = match byte as u8 {
            0..=b' ' | b'\\' => Start::Space,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => Start::Letter,
            b'(' | b')' | b'[' | b']' | b'{' | b'}' | b';' | b',' | b'@' => Start::Single,
            _ => Start::Other,
        };
        byte += 1;
    }
    starts
};

/// The first index from `at` whose byte is `wanted`, or else the length. If `wanted` has no branches, this
/// compiles to vector instructions.
#[inline(always)]
pub(super) fn position(bytes: &[u8], mut at: usize, wanted: impl Fn(u8) -> bool) -> usize {
    while let Some(chunk) = bytes.get(at..).and_then(<[u8]>::first_chunk::<16>) {
        let mut hits = [0_u8; 16];
        for (hit, byte) in hits.iter_mut().zip(chunk) {
            *hit = if wanted(*byte) { 0xff } else { 0 };
        }
        match u128::from_le_bytes(hits) {
            0 => at += 16,
            hits => return at + hits.trailing_zeros() as usize / 8,
        }
    }
    while bytes.get(at).is_some_and(|byte| !wanted(*byte)) {
        at += 1;
    }
    at
}

#[inline(always)]
pub fn is_word_byte(byte: u8) -> bool {
    let (is_letter, is_digit) = ((byte | 0x20).wrapping_sub(b'a') < 26, byte.wrapping_sub(b'0') < 10);
    is_letter | is_digit | (byte == b'_') | (byte == b'$') | (byte >= 0x80)
}

/// The end of the word that starts at `at`; `at` itself if none does.
#[inline(always)]
pub fn word_end(bytes: &[u8], at: usize) -> usize {
    position(bytes, at, |byte| !is_word_byte(byte))
}

/// The first token from `at`, past spaces, comments and line continuations.
pub fn next_token(bytes: &[u8], at: usize) -> Option<(Kind, Range<usize>)> {
    next_token_inline(bytes, at)
}

#[inline(always)]
pub(super) fn next_token_inline(bytes: &[u8], mut at: usize) -> Option<(Kind, Range<usize>)> {
    // One space or none is the rule, and a branch on which it is would often be mispredicted.
    at += usize::from(*bytes.get(at)? == b' ');
    loop {
        let byte = *bytes.get(at)?;
        match STARTS[byte as usize] {
            Start::Space => at = position(bytes, at + 1, |byte| byte > b' '),
            Start::Single => return Some((Kind::Punct(byte), at..at + 1)),
            Start::Letter => {
                let end = word_end(bytes, at + 1);
                let (kind, end) = if bytes.get(end) == Some(&b'"') {
                    word_or_prefixed_string(bytes, at, end)
                } else {
                    (Kind::Word, end)
                };
                return Some((kind, at..end));
            }
            Start::Other => match other_token(bytes, at) {
                (Kind::End, end) => at = end,
                (kind, end) => return Some((kind, at..end)),
            },
        }
    }
}

/// The kind and the end of a rarer token. [`Kind::End`] stands for a comment or a space.
fn other_token(bytes: &[u8], start: usize) -> (Kind, usize) {
    const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();
    match bytes[start] {
        b'0'..=b'9' => (Kind::Number, number_end(bytes, start)),
        b'"' => (Kind::String, quoted_end(bytes, start)),
        b'\'' => (Kind::Character, quoted_end(bytes, start)),
        b'/' => comment_end(bytes, start).map_or_else(|| punctuation(bytes, start), |end| (Kind::End, end)),
        0xc2 if bytes[start..].starts_with(NO_BREAK_SPACE) => (Kind::End, start + NO_BREAK_SPACE.len()),
        0x80.. => (Kind::Word, word_end(bytes, start)),
        _ => punctuation(bytes, start),
    }
}

/// For a word that a quote follows.
fn word_or_prefixed_string(bytes: &[u8], start: usize, quote: usize) -> (Kind, usize) {
    match &bytes[start..quote] {
        b"L" | b"u" | b"U" | b"u8" | b"R" | b"LR" | b"uR" | b"UR" | b"u8R" => {
            (Kind::String, quoted_end(bytes, quote))
        }
        _ => (Kind::Word, quote),
    }
}

fn number_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    loop {
        match bytes[at - 1..] {
            [_, next, ..] if is_word_byte(next) || next == b'.' => at += 1,
            [b'e' | b'E' | b'p' | b'P', b'+' | b'-', ..] => at += 1,
            [_, b'\'', next, ..] if next.is_ascii_hexdigit() => at += 1,
            _ => return at,
        }
    }
}

fn punctuation(bytes: &[u8], start: usize) -> (Kind, usize) {
    match bytes[start..] {
        [b'.', b'.', b'.', ..] | [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => {
            (Kind::Operator, start + 3)
        }
        [b'.', b'0'..=b'9', ..] => (Kind::Number, number_end(bytes, start)),
        [b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=', ..]
        | [b'-', b'>', ..] => (Kind::Operator, start + 2),
        [first @ (b':' | b'#' | b'&' | b'|' | b'+' | b'-' | b'<' | b'>'), second, ..] if first == second => {
            (Kind::Operator, start + 2)
        }
        _ => (Kind::Punct(bytes[start]), start + 1),
    }
}
