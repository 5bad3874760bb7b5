//! Where comments and literals end, and what literals hold.

use std::ops::Range;

use memchr::{memchr, memmem};

use super::window::find_near;

/// How a string ends whose last GBK or Shift JIS character has a backslash as its second half.
const LEGACY_END: &[u8] = "\u{fffd}\\\"".as_bytes();

/// The end of the comment that starts at `start`, if one does.
pub fn comment_end(bytes: &[u8], start: usize) -> Option<usize> {
    match bytes.get(start + 1)? {
        b'/' => Some(line_end(bytes, start)),
        b'*' => {
            let mut at = start + 3;
            while let Some(found) = bytes.get(at..).and_then(|rest| memchr(b'/', rest)) {
                at += found + 1;
                if bytes[at - 2] == b'*' {
                    return Some(at);
                }
            }
            Some(bytes.len())
        }
        _ => None,
    }
}

/// The index of the first line break from `at` that no backslash continues.
pub fn line_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(found) = find_near(bytes, at, [b'\n']) {
        at = found;
        if !is_continued(bytes, at) {
            return at;
        }
        at += 1;
    }
    bytes.len()
}

/// Whether a backslash precedes the line break at `newline`. Clang allows spaces between them.
pub fn is_continued(bytes: &[u8], newline: usize) -> bool {
    let last = bytes[..newline].iter().rposition(|byte| !matches!(byte, b' ' | b'\t'));
    // A backslash after a byte that is not UTF-8 is the second half of a GBK or Shift JIS character.
    last.is_some_and(|last| bytes[last] == b'\\' && !bytes[..last].ends_with("\u{fffd}".as_bytes()))
}

/// The end of the literal whose opening quote is at `start`. One left open ends with its line.
pub fn quoted_end(bytes: &[u8], start: usize) -> usize {
    let quote = bytes[start];
    if quote == b'\'' && is_digit_separator(bytes, start) {
        return start + 1;
    }
    if let Some(end) = raw_string_end(bytes, start) {
        return end;
    }
    let mut at = start + 1;
    while let Some(found) = find_near(bytes, at, [quote, b'\\', b'\n']) {
        at = found;
        match bytes[at] {
            b'\\' => at = escape_end(bytes, at),
            b'\n' => return legacy_end(&bytes[..at], start).unwrap_or(at),
            _ => return at + 1,
        }
    }
    legacy_end(bytes, start).unwrap_or(bytes.len())
}

/// The index after the escape at `backslash`. Clang allows blanks between a backslash and a line break.
fn escape_end(bytes: &[u8], backslash: usize) -> usize {
    let blanks = bytes[backslash + 1..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    backslash + 2 + if bytes.get(backslash + 1 + blanks) == Some(&b'\n') { blanks } else { 0 }
}

/// Where a string that seems open ends, if its last backslash is the second half of a GBK or Shift JIS character.
fn legacy_end(line: &[u8], start: usize) -> Option<usize> {
    // A longer line could be searched again from each of its quotes.
    const LONGEST_LINE: usize = 4096;
    memmem::find(&line[start..], LEGACY_END)
        .filter(|_| line.len() - start <= LONGEST_LINE)
        .map(|found| start + found + LEGACY_END.len())
}

fn is_digit_separator(bytes: &[u8], quote: usize) -> bool {
    const LONGEST_NUMBER: usize = 96;
    let before = bytes[..quote].iter().rev().take(LONGEST_NUMBER);
    let first = before.take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'\'' | b'_')).last();
    first.is_some_and(u8::is_ascii_digit) && bytes.get(quote + 1).is_some_and(u8::is_ascii_hexdigit)
}

fn raw_string_end(bytes: &[u8], quote: usize) -> Option<usize> {
    const LONGEST_DELIMITER: usize = 16;
    if bytes[quote] != b'"' || !bytes[..quote].ends_with(b"R") {
        return None;
    }
    let word =
        bytes[..quote].iter().rev().take(4).take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_');
    if !matches!(&bytes[quote - word.count()..quote], b"R" | b"LR" | b"uR" | b"UR" | b"u8R") {
        return None;
    }
    let length = bytes[quote + 1..].iter().take(LONGEST_DELIMITER + 1).position(|byte| *byte == b'(')?;
    let closer = [b")", &bytes[quote + 1..quote + 1 + length], b"\""].concat();
    Some(memmem::find(&bytes[quote..], &closer).map_or(bytes.len(), |found| quote + found + closer.len()))
}

/// The end of a directive whose text clang does not lex, if one starts at `hash`. A `/*` or a quote in it
/// opens nothing.
pub fn prose_directive_end(bytes: &[u8], hash: usize) -> Option<usize> {
    fn after<'b>(bytes: &'b [u8], word: &str) -> Option<&'b [u8]> {
        let start = bytes.iter().position(|byte| byte.is_ascii_graphic() && *byte != b'\\')?;
        bytes[start..]
            .strip_prefix(word.as_bytes())
            .filter(|rest| !rest.first().is_some_and(u8::is_ascii_alphanumeric))
    }
    let end = line_end(bytes, hash);
    let rest = &bytes[hash + 1..end];
    let text = after(rest, "warning")
        .or_else(|| after(rest, "error"))
        .or_else(|| after(after(rest, "pragma")?, "mark"));
    text.map(|_| end)
}

/// Every comment, string and character literal of a file, in order.
pub fn comments_and_literals(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = find_near(bytes, at, [b'/', b'"', b'\'', b'#'])?;
            let end = match bytes[start] {
                b'#' => None,
                b'/' => comment_end(bytes, start),
                _ => Some(quoted_end(bytes, start)),
            };
            if let Some(end) = end {
                at = end;
                return Some(start..end);
            }
            let is_hash = bytes[start] == b'#' && is_line_start(bytes, start);
            at = is_hash.then(|| prose_directive_end(bytes, start)).flatten().unwrap_or(start + 1);
        }
    })
}

/// Whether only blanks precede `at` on its line. A byte that is not ASCII may be part of a Unicode space.
fn is_line_start(bytes: &[u8], at: usize) -> bool {
    bytes[..at]
        .iter()
        .rfind(|byte| byte.is_ascii() && !matches!(byte, b' ' | b'\t'))
        .is_none_or(|byte| *byte == b'\n')
}

/// Every comment of a file, in order.
pub fn comments(text: &str) -> impl Iterator<Item = Range<usize>> {
    comments_and_literals(text.as_bytes()).filter(|range| text.as_bytes()[range.start] == b'/')
}

/// Where the strings start that are never closed, in order.
pub fn unterminated_strings(text: &str) -> Vec<usize> {
    let bytes = text.as_bytes();
    let is_open = |string: &Range<usize>| {
        let inside = &bytes[string.start + 1..string.end];
        let escapes = || inside.iter().rev().skip(1).take_while(|byte| **byte == b'\\').count();
        !inside.ends_with(b"\"") || (escapes() % 2 == 1 && !inside.ends_with(LEGACY_END))
    };
    // Pairing the quotes alone is far quicker than finding every comment, and it clears nearly every file.
    let string_from =
        |at: usize| memchr(b'"', &bytes[at..]).map(|found| at + found..quoted_end(bytes, at + found));
    if !std::iter::successors(string_from(0), |string| string_from(string.end)).any(|string| is_open(&string))
    {
        return Vec::new();
    }
    let strings = comments_and_literals(bytes).filter(|range| bytes[range.start] == b'"');
    strings.filter(is_open).map(|string| string.start).collect()
}

/// What stands between a string's quotes, with escapes left as they are.
pub fn unquote(literal: &str) -> &str {
    let inner = literal.split_once('"').map_or(literal, |(_, inner)| inner);
    inner.strip_suffix('"').unwrap_or(inner)
}

/// The value of an integer literal in any base, with any suffix.
pub fn integer(literal: &str) -> Option<i64> {
    if literal.contains('\'') {
        return integer(&literal.replace('\'', ""));
    }
    let digits = literal.trim_end_matches(['u', 'U', 'l', 'L']);
    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&digits[2..], 16),
        [b'0', b'b' | b'B', ..] => (&digits[2..], 2),
        [b'0', _, ..] => (&digits[1..], 8),
        _ => (digits, 10),
    };
    u64::from_str_radix(digits, radix).ok().map(|value| value as i64)
}
