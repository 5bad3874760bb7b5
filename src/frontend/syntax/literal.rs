//! Where comments and literals end, and what literals hold.

use std::ops::Range;

use memchr::{memchr, memchr3, memmem};

use super::window::find_near;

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
            b'\\' => at += 2,
            b'\n' => return legacy_end(&bytes[..at], start).unwrap_or(at),
            _ => return at + 1,
        }
    }
    legacy_end(bytes, start).unwrap_or(bytes.len())
}

/// Where a string that seems open ends, if its last backslash is the second half of a GBK or Shift JIS character.
fn legacy_end(line: &[u8], start: usize) -> Option<usize> {
    const END: &[u8] = "\u{fffd}\\\"".as_bytes();
    // A longer line could be searched again from each of its quotes.
    const LONGEST_LINE: usize = 4096;
    memmem::find(&line[start..], END)
        .filter(|_| line.len() - start <= LONGEST_LINE)
        .map(|found| start + found + END.len())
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

/// Every comment of a file, in order.
pub fn comments(text: &str) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(skipped) = memchr3(b'/', b'"', b'\'', &bytes[at..]) {
        let start = at + skipped;
        at = if bytes[start] != b'/' {
            quoted_end(bytes, start)
        } else if let Some(end) = comment_end(bytes, start) {
            found.push(start..end);
            end
        } else {
            start + 1
        };
    }
    found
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
