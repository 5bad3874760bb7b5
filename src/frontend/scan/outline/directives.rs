//! Finds a file's directives at the speed of a text search, by looking only for `#` and what can hide one.

use std::ops::Range;
use std::sync::OnceLock;

use memchr::{memchr, memmem, memrchr};
use smallvec::SmallVec;

use crate::frontend::syntax::MAX_DIRECTIVES;
use crate::frontend::syntax::literal::{comment_end, is_continued, prose_directive_end, quoted_end};
use crate::frontend::syntax::window::find_near;

/// Each directive, from its `#` to the end of its logical line.
pub fn directives(bytes: &[u8]) -> SmallVec<[Range<usize>; 32]> {
    static COMMENT: OnceLock<memmem::Finder<'static>> = OnceLock::new();
    static RAW_STRING: OnceLock<memmem::Finder<'static>> = OnceLock::new();
    let comment = COMMENT.get_or_init(|| memmem::Finder::new("/*"));
    let raw_string = RAW_STRING.get_or_init(|| memmem::Finder::new("R\""));

    // Most of a source file lies after its last directive.
    let searched = &bytes[..memrchr(b'#', bytes).map_or(0, |last| last + 1)];
    let mut found = SmallVec::new();
    // The text before `at` has been searched. Only a comment or a raw string can hide a later line's `#`.
    let (mut at, mut hider, mut blank_until) = (0, None::<[usize; 2]>, 0);
    let mut from = 0;
    while let Some(hash) = searched.get(from..).and_then(|rest| Some(from + memchr(b'#', rest)?)) {
        loop {
            let search = |finder: &memmem::Finder<'_>, known: Option<usize>| match known {
                Some(known) if known >= at => known,
                _ => searched
                    .get(at..)
                    .and_then(|rest| finder.find(rest))
                    .map_or(bytes.len(), |offset| at + offset),
            };
            let next = [
                search(comment, hider.map(|known| known[0])),
                search(raw_string, hider.map(|known| known[1])),
            ];
            hider = Some(next);
            let candidate = next[0].min(next[1]);
            if candidate > hash {
                break;
            }
            let line_start = memrchr(b'\n', &bytes[at..candidate]).map_or(at, |offset| at + offset + 1);
            let starts_line = is_first_on_line(bytes, candidate, blank_until);
            at = pass(bytes, line_start, candidate + 1);
            blank_until = if starts_line && candidate == next[0] { at } else { 0 };
        }
        if hash >= at && is_first_on_line(bytes, hash, blank_until) {
            at = prose_directive_end(bytes, hash).unwrap_or_else(|| directive_end(bytes, hash));
            found.push(hash..at);
            if found.len() > MAX_DIRECTIVES {
                break;
            }
        }
        from = at.max(hash + 1);
    }
    found
}

/// Whether only blanks and continuations precede `index` on its line. A comment that ends at `blank_until` is blank.
fn is_first_on_line(bytes: &[u8], mut index: usize, blank_until: usize) -> bool {
    loop {
        match bytes[..index].iter().rposition(|byte| !matches!(byte, b' ' | b'\t' | b'\x0b' | b'\x0c')) {
            Some(before) if bytes[before] != b'\n' => return before + 1 == blank_until,
            Some(newline) if is_continued(bytes, newline) => {
                index = memrchr(b'\\', &bytes[..newline]).unwrap_or_default()
            }
            _ => return true,
        }
    }
}

/// Steps over literals and comments from `at` until `target` is behind.
fn pass(bytes: &[u8], mut at: usize, target: usize) -> usize {
    while at <= target {
        let Some(found) = find_near(&bytes[..=target], at, [b'/', b'"', b'\'']) else { return target + 1 };
        at = found;
        at = if bytes[at] == b'/' { comment_end(bytes, at).unwrap_or(at + 1) } else { quoted_end(bytes, at) };
    }
    at
}

fn directive_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(found) = find_near(bytes, at, [b'\n', b'/', b'"', b'\'']) {
        at = found;
        at = match bytes[at] {
            b'\n' if !is_continued(bytes, at) => return at,
            b'/' => comment_end(bytes, at).unwrap_or(at + 1),
            b'"' | b'\'' => quoted_end(bytes, at),
            _ => at + 1,
        };
    }
    bytes.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<&str> {
        directives(text.as_bytes()).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn comments_and_strings_hide_directives() {
        assert_eq!(
            found("/*\n#a\n*/\nx = \"/*\";\n#b\n// /*\n  #c\nR\"(\n#d\n)\" \"R\"\n/**/ #e"),
            ["#b", "#c", "#e"]
        );
    }

    #[test]
    fn a_directive_runs_to_the_end_of_its_logical_line() {
        assert_eq!(
            found("#a \\\n#b /*\n*/ c\n#pragma mark don't\nd #e"),
            ["#a \\\n#b /*\n*/ c", "#pragma mark don't"]
        );
    }
}
