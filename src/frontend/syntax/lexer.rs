//! Cuts text into tokens.

use std::ops::Range;

use wide::u8x16;

use super::literal::{comment_end, quoted_end};
use super::token::Expansion;
use super::window::{WIDE, Window, between, equal, run_end};
use super::{MAX_TOKENS, Token, TokenKind};
use crate::source::FileId;

/// A stretch of a file that holds no directive.
#[derive(Clone, Copy, Debug)]
pub struct Text<'s> {
    pub text: &'s str,
    pub file: FileId,
    /// Where `text` starts in the file.
    pub offset: u32,
    /// How many macro definitions precede the text in its unit.
    pub version: u32,
}

impl<'s> Text<'s> {
    pub fn slice(self, range: Range<usize>) -> Self {
        Self { text: &self.text[range.clone()], offset: self.offset + range.start as u32, ..self }
    }

    /// The text of a [`TokenKind::Stretch`], or that between a group's braces.
    pub fn inside(token: &Token<'s>) -> Self {
        let whole = Self { text: token.text, file: token.file, offset: token.offset, version: token.version };
        if token.kind == TokenKind::Stretch { whole } else { whole.slice(1..token.text.len() - 1) }
    }

    /// Appends every token.
    pub fn lex(self, tokens: &mut Vec<Token<'s>>) {
        let mut at = self.lex_plain(0, tokens);
        while let Some((kind, range)) = next_token(self.text.as_bytes(), at) {
            tokens.push(self.token(kind, range.clone(), at));
            at = self.lex_plain(range.end, tokens);
        }
    }

    /// Appends the words and lone marks from `at`, which are most tokens, and gives the end of the last.
    /// It stops before a `{`, and before whatever only [`next_token`] can tell.
    pub(super) fn lex_plain(self, mut at: usize, tokens: &mut Vec<Token<'s>>) -> usize {
        while tokens.len() + WIDE < MAX_TOKENS {
            let (window, base) = (Window::<WIDE>::at(self.text.as_bytes(), at), at);
            let (words, visible) = (window.mask(word_bytes), !window.mask(spaces));
            // A token that reaches the window's last byte may continue, so it is left to the next window.
            let mut lasts = visible & !(words & words >> 1) & u64::MAX >> 1;
            let mut firsts = visible & !(words & words << 1);
            while lasts != 0 {
                let (start, end) = (firsts.trailing_zeros() as usize, lasts.trailing_zeros() as usize + 1);
                let (first, next) = (window.0[start % WIDE], window.0[end % WIDE]);
                let (kind, doubts) = PLAIN[first as usize];
                if doubts & FOLLOWERS[next as usize] != 0 {
                    return at;
                }
                tokens.push(self.token(kind, base + start..base + end, at));
                (at, firsts, lasts) = (base + end, firsts & (firsts - 1), lasts & (lasts - 1));
            }
            if at == base || base + WIDE > self.text.len() {
                break;
            }
        }
        at
    }

    /// The kind of every token, without storing any.
    pub fn kinds(self) -> impl Iterator<Item = TokenKind> {
        let bytes = self.text.as_bytes();
        std::iter::successors(next_token(bytes, 0), |(_, range)| next_token(bytes, range.end))
            .map(|(kind, _)| kind)
    }

    #[inline(always)]
    pub(super) fn token(self, kind: TokenKind, range: Range<usize>, previous_end: usize) -> Token<'s> {
        Token {
            kind,
            file: self.file,
            offset: self.offset + range.start as u32,
            version: self.version,
            follows_space: range.start > previous_end,
            expansion: Expansion::default(),
            text: &self.text[range],
        }
    }
}

// Classes of the byte that follows a token, as bits.
const ANY: u8 = 1;
const QUOTE: u8 = 2;
const OPERATOR_TAIL: u8 = 4;

/// For a token's first byte: its usual kind, and the classes of following byte that can change that kind.
const PLAIN: [(TokenKind, u8); 256] = {
    let mut table = [(TokenKind::End, ANY); 256];
    let mut byte = 0_u8;
    while byte < 128 {
        table[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => (TokenKind::Word, QUOTE),
            b'(' | b')' | b'[' | b']' | b'}' | b';' | b',' | b'@' => (TokenKind::Punct(byte), 0),
            b'0'..=b'9' | b'"' | b'\'' | b'/' | b'\\' | b'{' => (TokenKind::End, ANY),
            _ => (TokenKind::Punct(byte), OPERATOR_TAIL),
        };
        byte += 1;
    }
    table
};

/// The classes to which each byte belongs.
const FOLLOWERS: [u8; 256] = {
    let mut table = [ANY; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        table[byte as usize] |= match byte {
            b'"' => QUOTE,
            b'0'..=b'9' | b'=' | b'.' | b':' | b'#' | b'&' | b'|' | b'+' | b'-' | b'<' | b'>' => {
                OPERATOR_TAIL
            }
            _ => 0,
        };
        byte += 1;
    }
    table
};

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// [`is_word_byte`] for 16 bytes at once. A [`Window`] reads only the top bit of each answer.
#[inline(always)]
fn word_bytes(bytes: u8x16) -> u8x16 {
    let letters = between(bytes | u8x16::splat(0x20), b'a', b'z');
    letters | between(bytes, b'0', b'9') | equal(bytes, b'_') | equal(bytes, b'$') | bytes
}

#[inline(always)]
fn spaces(bytes: u8x16) -> u8x16 {
    between(bytes, 0, b' ')
}

/// The end of the word that starts at `at`; `at` itself if none does.
#[inline(always)]
pub fn word_end(bytes: &[u8], at: usize) -> usize {
    run_end(bytes, at, word_bytes)
}

/// The first token from `at`, past spaces, comments and line continuations.
pub fn next_token(bytes: &[u8], mut at: usize) -> Option<(TokenKind, Range<usize>)> {
    // Most tokens follow one space or none. Adding avoids a branch that would often be mispredicted.
    at += usize::from(*bytes.get(at)? == b' ');
    loop {
        bytes.get(at)?;
        match token_at(bytes, at) {
            (TokenKind::End, end) => at = end,
            (kind, end) => return Some((kind, at..end)),
        }
    }
}

/// The kind and the end of what starts at `start`. [`TokenKind::End`] stands for a comment or a space.
#[inline(always)]
fn token_at(bytes: &[u8], start: usize) -> (TokenKind, usize) {
    const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();
    match bytes[start] {
        0..=b' ' | b'\\' => (TokenKind::End, run_end(bytes, start + 1, spaces)),
        b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => word_or_prefixed_string(bytes, start),
        byte @ (b'(' | b')' | b'[' | b']' | b'{' | b'}' | b';' | b',' | b'@') => {
            (TokenKind::Punct(byte), start + 1)
        }
        b'0'..=b'9' => (TokenKind::Number, number_end(bytes, start)),
        b'"' => (TokenKind::String, quoted_end(bytes, start)),
        b'\'' => (TokenKind::Character, quoted_end(bytes, start)),
        b'/' => {
            comment_end(bytes, start).map_or_else(|| punctuation(bytes, start), |end| (TokenKind::End, end))
        }
        0xc2 if bytes[start..].starts_with(NO_BREAK_SPACE) => (TokenKind::End, start + NO_BREAK_SPACE.len()),
        0x80.. => (TokenKind::Word, word_end(bytes, start)),
        _ => punctuation(bytes, start),
    }
}

#[inline(always)]
fn word_or_prefixed_string(bytes: &[u8], start: usize) -> (TokenKind, usize) {
    let end = word_end(bytes, start + 1);
    let is_prefix =
        |word: &[u8]| matches!(word, b"L" | b"u" | b"U" | b"u8" | b"R" | b"LR" | b"uR" | b"UR" | b"u8R");
    match bytes.get(end) {
        Some(b'"') if is_prefix(&bytes[start..end]) => (TokenKind::String, quoted_end(bytes, end)),
        _ => (TokenKind::Word, end),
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

fn punctuation(bytes: &[u8], start: usize) -> (TokenKind, usize) {
    match bytes[start..] {
        [b'.', b'.', b'.', ..] | [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => {
            (TokenKind::Operator, start + 3)
        }
        [b'.', b'0'..=b'9', ..] => (TokenKind::Number, number_end(bytes, start)),
        [b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=', ..]
        | [b'-', b'>', ..] => (TokenKind::Operator, start + 2),
        [first @ (b':' | b'#' | b'&' | b'|' | b'+' | b'-' | b'<' | b'>'), second, ..] if first == second => {
            (TokenKind::Operator, start + 2)
        }
        _ => (TokenKind::Punct(bytes[start]), start + 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Sources;

    #[test]
    fn windows_give_the_same_tokens_as_single_steps() {
        let file = Sources::new("/".into()).id("/a.m".as_ref());
        let long = ["w", " "].map(|piece| piece.repeat(WIDE - 2));
        let marks = (0..128_u8).map(|byte| char::from(byte).to_string());
        let common =
            ["name", "u8", "R", "é", "\u{a0}", "/* */", " ", "\n", "\n", ".", "1", &long[0], &long[1]];
        let pieces: Vec<String> = marks.chain(common.repeat(8).into_iter().map(str::to_owned)).collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5_000 {
            let text: String =
                (0..random.usize(..60)).map(|_| &*pieces[random.usize(..pieces.len())]).collect();
            let mut tokens = Vec::new();
            Text { text: &text, file, offset: 0, version: 0 }.lex(&mut tokens);
            let found =
                tokens.iter().map(|it| (it.kind, it.offset as usize..it.offset as usize + it.text.len()));
            let step = |at| next_token(text.as_bytes(), at);
            assert!(found.eq(std::iter::successors(step(0), |(_, range)| step(range.end))), "{text:?}");
        }
    }

    #[test]
    fn both_tests_for_word_bytes_agree() {
        assert!((0..=u8::MAX).all(|byte| is_word_byte(byte) == (word_end(&[byte], 0) == 1)));
    }
}
