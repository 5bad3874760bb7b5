//! Text to tokens. Most of a source file is function bodies, which one token can stand for.

use std::ops::Range;

use super::literal::{comment_end, quoted_end};
use super::{Kind, Limit, MAX_BRACKET_DEPTH, MAX_TOKENS, Token};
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

    /// The text between a group's braces.
    pub fn inside(group: &Token<'s>) -> Self {
        let whole = Self { text: group.text, file: group.file, offset: group.offset, version: group.version };
        whole.slice(1..group.text.len() - 1)
    }

    /// Appends every token.
    pub fn lex(self, tokens: &mut Vec<Token<'s>>) {
        let mut at = 0;
        while let Some((kind, range)) = next_token(self.text.as_bytes(), at) {
            tokens.push(self.token(kind, range.clone(), at));
            at = range.end;
        }
    }

    /// Appends the tokens, with one [`Kind::Group`] for each pair of braces but a namespace's.
    pub fn lex_grouped(self, tokens: &mut Vec<Token<'s>>) -> Result<(), Limit> {
        let bytes = self.text.as_bytes();
        // Braces that close in a later stretch, last first, so that none is searched from twice.
        let mut unclosed: Vec<usize> = Vec::new();
        let mut at = 0;
        while let Some((mut kind, mut range)) = next_token(bytes, at) {
            if kind == Kind::Punct(b'{') {
                if unclosed.last() == Some(&range.start) {
                    unclosed.pop();
                } else if !opens_namespace(tokens) {
                    match closing_brace(bytes, range.start)? {
                        Ok(end) => (kind, range.end) = (Kind::Group, end),
                        Err(inner) => unclosed = inner,
                    }
                }
            }
            if tokens.len() >= MAX_TOKENS {
                return Err(Limit::Tokens);
            }
            tokens.push(self.token(kind, range.clone(), at));
            at = range.end;
        }
        Ok(())
    }

    /// The kind of every token, without storing any.
    pub fn kinds(self) -> impl Iterator<Item = Kind> {
        let bytes = self.text.as_bytes();
        std::iter::successors(next_token(bytes, 0), |(_, range)| next_token(bytes, range.end))
            .map(|(kind, _)| kind)
    }

    fn token(self, kind: Kind, range: Range<usize>, previous_end: usize) -> Token<'s> {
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

const WORD: u8 = 1;
const SPACE: u8 = 2;
/// What matters while a body is skipped.
const STRUCTURE: u8 = 4;

const CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' | 0x80.. => WORD,
            0..=b' ' | b'\\' => SPACE,
            b'{' | b'}' | b'"' | b'\'' | b'/' => STRUCTURE,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

pub fn is_word_byte(byte: u8) -> bool {
    CLASSES[byte as usize] == WORD
}

/// The end of the word that starts at `at`; `at` itself if none does.
pub fn word_end(bytes: &[u8], mut at: usize) -> usize {
    while bytes.get(at).is_some_and(|byte| is_word_byte(*byte)) {
        at += 1;
    }
    at
}

/// The first token from `at`, past spaces, comments and line continuations.
#[inline]
pub fn next_token(bytes: &[u8], mut at: usize) -> Option<(Kind, Range<usize>)> {
    const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();
    loop {
        let byte = *bytes.get(at)?;
        if CLASSES[byte as usize] == SPACE {
            at += 1;
            continue;
        }
        let (kind, end) = match byte {
            b'0'..=b'9' => (Kind::Number, number_end(bytes, at)),
            b'"' => (Kind::String, quoted_end(bytes, at)),
            b'\'' => (Kind::Character, quoted_end(bytes, at)),
            0xc2 if bytes[at..].starts_with(NO_BREAK_SPACE) => {
                at += NO_BREAK_SPACE.len();
                continue;
            }
            _ if is_word_byte(byte) => word_or_prefixed_string(bytes, at),
            b'/' => match comment_end(bytes, at) {
                Some(end) => {
                    at = end;
                    continue;
                }
                None => punctuation(bytes, at),
            },
            _ => punctuation(bytes, at),
        };
        return Some((kind, at..end));
    }
}

fn word_or_prefixed_string(bytes: &[u8], start: usize) -> (Kind, usize) {
    let end = word_end(bytes, start + 1);
    match (bytes.get(end), &bytes[start..end]) {
        (Some(b'"'), b"L" | b"u" | b"U" | b"u8" | b"R" | b"LR" | b"uR" | b"UR" | b"u8R") => {
            (Kind::String, quoted_end(bytes, end))
        }
        _ => (Kind::Word, end),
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

/// Whether `namespace a::b` or `extern "C"` comes last: what their braces hold is at file scope.
fn opens_namespace(tokens: &[Token<'_>]) -> bool {
    match tokens {
        [.., keyword, language] if language.kind == Kind::String => keyword.text == "extern",
        _ => {
            let name = tokens
                .iter()
                .rev()
                .take(16)
                .take_while(|token| token.kind == Kind::Word || token.text == "::");
            name.into_iter().any(|token| token.text == "namespace")
        }
    }
}

/// The index after the partner of the brace at `open` or, if it has none here, the braces after it
/// that have none either, last first.
fn closing_brace(bytes: &[u8], open: usize) -> Result<Result<usize, Vec<usize>>, Limit> {
    let mut inner: Vec<usize> = Vec::new();
    let mut at = open + 1;
    while let Some(found) = next_structure(bytes, at) {
        at = found + 1;
        match bytes[found] {
            b'{' if inner.len() >= MAX_BRACKET_DEPTH => return Err(Limit::BracketDepth),
            b'{' => inner.push(found),
            b'}' if inner.pop().is_none() => return Ok(Ok(at)),
            b'}' => {}
            b'/' => at = comment_end(bytes, found).unwrap_or(at),
            _ => at = quoted_end(bytes, found),
        }
    }
    inner.reverse();
    Ok(Err(inner))
}

#[inline]
fn next_structure(bytes: &[u8], mut at: usize) -> Option<usize> {
    // Eight table lookups without a branch between them pass over plain code twice as fast.
    while let Some(chunk) = bytes[at..].first_chunk::<8>() {
        if chunk.iter().fold(0, |classes, byte| classes | CLASSES[*byte as usize]) & STRUCTURE != 0 {
            break;
        }
        at += 8;
    }
    bytes[at..].iter().position(|byte| CLASSES[*byte as usize] == STRUCTURE).map(|found| at + found)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Sources;

    fn grouped(text: &str) -> Vec<&str> {
        let file = Sources::new("/".into()).id("/a.m".as_ref());
        let mut tokens = Vec::new();
        Text { text, file, offset: 0, version: 0 }.lex_grouped(&mut tokens).unwrap();
        tokens.iter().map(|token| token.text).collect()
    }

    #[test]
    fn literals_and_comments_hide_braces() {
        let body = r#"{ '}'; "\"}"; /* } */ R"x(")})x"; 1'000; // }
        }"#;
        assert_eq!(grouped(&format!("f() {body} g")), ["f", "(", ")", body, "g"]);
    }

    #[test]
    fn an_unclosed_brace_stays_a_token() {
        assert_eq!(grouped("{ a { b } { c"), ["{", "a", "{ b }", "{", "c"]);
    }

    #[test]
    fn namespaces_are_entered() {
        assert_eq!(grouped("namespace a::b { f {} }"), ["namespace", "a", "::", "b", "{", "f", "{}", "}"]);
    }
}
