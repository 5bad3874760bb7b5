//! Respells what clang reads past, so that no lexer or search has to: Unicode spaces, and line continuations
//! inside a token. The text keeps its length, so its offsets still hold in the file.

use std::borrow::Cow;

use memchr::{memchr_iter, memchr2_iter};

use super::literal::{comments_and_literals, is_continued};

pub fn plain_spelling(text: &str) -> Cow<'_, str> {
    let mut bytes = Cow::Borrowed(text.as_bytes());
    move_continuations(text.as_bytes(), &mut bytes);
    if has_unicode_space(text) {
        replace_unicode_spaces(&mut bytes);
    }
    match bytes {
        Cow::Borrowed(_) => text.into(),
        Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
    }
}

/// Moves each continuation that may cut a token to the end of that token. Clang deletes continuations before
/// it lexes, so where one stands does not change the meaning.
fn move_continuations(original: &[u8], bytes: &mut Cow<'_, [u8]>) {
    let may_go_on = |byte: u8| byte.is_ascii_graphic() && !b";,{})".contains(&byte);
    let mut done = 0;
    for start in memchr_iter(b'\\', original) {
        if start <= done || !may_go_on(original[start - 1]) || continuation_end(original, start).is_none() {
            continue;
        }
        let (mut at, mut rest_of_token, mut continuations) = (start, Vec::new(), Vec::new());
        while let Some(&byte) = original.get(at) {
            if let Some(end) = continuation_end(original, at) {
                continuations.extend_from_slice(&original[at..end]);
                at = end;
            } else if byte.is_ascii_graphic() && rest_of_token.last().is_none_or(|last| may_go_on(*last)) {
                rest_of_token.push(byte);
                at += 1;
            } else {
                break;
            }
        }
        if !rest_of_token.is_empty() {
            bytes.to_mut()[start..at].copy_from_slice(&[rest_of_token, continuations].concat());
        }
        done = at;
    }
}

/// The index after the line break, if a continuation starts at `start`.
fn continuation_end(bytes: &[u8], start: usize) -> Option<usize> {
    let rest = bytes[start..].strip_prefix(b"\\")?;
    let newline = start + 1 + rest.iter().position(|byte| !matches!(byte, b' ' | b'\t'))?;
    (bytes[newline] == b'\n' && is_continued(bytes, newline)).then_some(newline + 1)
}

fn is_unicode_space(letter: char) -> bool {
    const MONGOLIAN_VOWEL_SEPARATOR: char = '\u{180e}';
    !letter.is_ascii() && (letter.is_whitespace() || letter == MONGOLIAN_VOWEL_SEPARATOR)
}

/// In UTF-8, every Unicode space starts with one of four bytes.
fn has_unicode_space(text: &str) -> bool {
    let mut starts =
        memchr2_iter(0xc2, 0xe1, text.as_bytes()).chain(memchr2_iter(0xe2, 0xe3, text.as_bytes()));
    !text.is_ascii() && starts.any(|at| text[at..].starts_with(is_unicode_space))
}

/// Replaces each Unicode space outside comments and literals by as many plain spaces as it has bytes.
fn replace_unicode_spaces(bytes: &mut Cow<'_, [u8]>) {
    let (mut spaces, mut start) = (Vec::new(), 0);
    for skipped in comments_and_literals(bytes).chain(std::iter::once(bytes.len()..bytes.len())) {
        let code = &bytes[start..skipped.start];
        if !code.is_ascii() {
            let code = String::from_utf8_lossy(code);
            spaces.extend(
                code.match_indices(is_unicode_space).map(|(at, space)| start + at..start + at + space.len()),
            );
        }
        start = skipped.end;
    }
    spaces.into_iter().for_each(|space| bytes.to_mut()[space].fill(b' '));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_continuation_moves_to_the_end_of_its_token() {
        assert_eq!(plain_spelling("sl\\\ne\\ \nep (1); a;\\\nb"), "sleep\\\n\\ \n (1); a;\\\nb");
        assert_eq!(plain_spelling("#define F\\\n(x) x #\\\n# 1"), "#define F(x)\\\n x ##\\\n 1");
    }

    #[test]
    fn a_unicode_space_stays_only_in_literals_and_comments() {
        assert_eq!(plain_spelling("a\u{3000}é\u{a0}\"\u{a0}\"//\u{a0}"), "a   é  \"\u{a0}\"//\u{a0}");
    }

    #[test]
    fn the_quick_search_finds_every_unicode_space() {
        let mut letters = '\0'..='\u{ffff}';
        assert!(letters.all(|letter| has_unicode_space(&letter.to_string()) == is_unicode_space(letter)));
    }

    #[test]
    fn plain_text_is_not_copied() {
        assert!(matches!(plain_spelling("#define A b\\\n  c // é\n\"\\n\""), Cow::Borrowed(_)));
    }
}
