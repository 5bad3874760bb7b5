//! Finds a merge conflict in a source. Markers inside a comment or a string are valid code, and no conflict.

use std::ops::Range;

use super::syntax::literal::comments_and_literals;
use crate::source::first_conflict_marker;
use crate::swift::Lexer;

/// Where the first conflict of a C-family file starts.
pub fn in_c_family(text: &str) -> Option<usize> {
    first_conflict_marker(text)?;
    first_outside(text, &comments_and_literals(text.as_bytes()).collect::<Vec<_>>())
}

/// Where the first conflict of a Swift file starts.
pub fn in_swift(text: &str) -> Option<usize> {
    first_conflict_marker(text)?;
    let quotes: Vec<_> = text.match_indices("\"\"\"").map(|(at, _)| at).collect();
    let mut hidden = Lexer::comments_of(text);
    hidden.extend(quotes.chunks_exact(2).map(|pair| pair[0]..pair[1]));
    hidden.sort_unstable_by_key(|range| range.start);
    first_outside(text, &hidden)
}

/// The first whole conflict that has a marker outside all of `hidden`, which is sorted.
fn first_outside(text: &str, hidden: &[Range<usize>]) -> Option<usize> {
    let is_code = |at: usize| {
        hidden[..hidden.partition_point(|range| range.start <= at)].last().is_none_or(|range| range.end <= at)
    };
    let mut from = 0;
    loop {
        let start = from + first_conflict_marker(&text[from..])?;
        let middle = start + text[start..].find("\n=======\n")? + 1;
        let end = middle + text[middle..].find("\n>>>>>>> ")? + 1;
        if [start, middle, end].into_iter().any(is_code) {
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
        for (open, close) in [("/*\n", "*/\n"), ("s = R\"(\n", ")\";\n")] {
            let quoted = [open, CONFLICT, close].concat();
            assert_eq!(in_c_family(&quoted), None);
            assert_eq!(in_c_family(&(quoted.clone() + CONFLICT)), Some(quoted.len()));
        }
        assert_eq!(in_c_family("/*\n<<<<<<< ours\n*/\n=======\n*/\n>>>>>>> theirs\n"), Some(3));
        assert_eq!(in_swift(&format!("let s = \"\"\"\n{CONFLICT}\"\"\"\n/*\n{CONFLICT}*/")), None);
        assert_eq!(in_swift(CONFLICT), Some(0));
    }
}
