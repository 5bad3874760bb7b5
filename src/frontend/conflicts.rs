//! Finds a merge conflict in a source. Markers in a comment, in a string or under C's `#if 0` are valid code.

use super::switched_off::{self, holds};
use super::syntax::literal::comments_and_literals;
use crate::source::first_conflict_marker;
use crate::swift::Lexer;

/// Where the first conflict of a C-family file starts.
pub fn in_c_family(text: &str) -> Option<usize> {
    first_conflict_marker(text)?;
    let (quoted, off) =
        (comments_and_literals(text.as_bytes()).collect::<Vec<_>>(), switched_off::spans(text));
    first_outside(text, |at| holds(&quoted, at) || holds(&off, at))
}

/// Where the first conflict of a Swift file starts. Swift parses every arm of an `#if`.
pub fn in_swift(text: &str) -> Option<usize> {
    first_conflict_marker(text)?;
    let quotes: Vec<_> = text.match_indices("\"\"\"").map(|(at, _)| at).collect();
    let mut hidden = Lexer::comments_of(text);
    hidden.extend(quotes.chunks_exact(2).map(|pair| pair[0]..pair[1]));
    hidden.sort_unstable_by_key(|range| range.start);
    first_outside(text, |at| holds(&hidden, at))
}

/// The first whole conflict with a marker that is not hidden.
fn first_outside(text: &str, is_hidden: impl Fn(usize) -> bool) -> Option<usize> {
    let mut from = 0;
    loop {
        let start = from + first_conflict_marker(&text[from..])?;
        let middle = start + text[start..].find("\n=======\n")? + 1;
        let end = middle + text[middle..].find("\n>>>>>>> ")? + 1;
        if ![start, middle, end].into_iter().all(&is_hidden) {
            return Some(start);
        }
        from = end;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CONFLICT: &str = "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n";

    #[test]
    fn only_markers_in_code_count() {
        for (open, close) in [("/*\n", "*/\n"), ("s = R\"(\n", ")\";\n"), ("#if 0\n/**/\n", "#endif\n")] {
            let quoted = [open, CONFLICT, close].concat();
            assert_eq!(in_c_family(&quoted), None);
            assert_eq!(in_c_family(&(quoted.clone() + CONFLICT)), Some(quoted.len()));
        }
        assert_eq!(in_c_family("/*\n<<<<<<< ours\n*/\n=======\n*/\n>>>>>>> theirs\n"), Some(3));
        assert_eq!(in_swift(&format!("let s = \"\"\"\n{CONFLICT}\"\"\"\n/*\n{CONFLICT}*/")), None);
        assert_eq!(in_swift(CONFLICT), Some(0));
    }
}
