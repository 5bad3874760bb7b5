//! Finds the comments that may be suppressions: those whose first word is `loadlint:`.
//!
//! The marker in the middle of a sentence is prose, and after a second `//` it is commented out.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem;
use rayon::prelude::*;

use super::syntax::literal;
use crate::model::{Comment, Unit};
use crate::source::{FileId, Place, Sources, extension};
use crate::swift::Lexer;

const MARKER: &str = "loadlint:";

/// The files that a unit's findings can point at.
pub fn files_of(unit: &Unit) -> impl Iterator<Item = FileId> {
    unit.places().map(|place| place.file).chain([unit.file])
}

/// The suppressions of a C-family text in every `#if` arm, each from the marker to the end of its line.
pub fn in_c_family(text: &str) -> Vec<Range<usize>> {
    if !has_marker(text) {
        return Vec::new();
    }
    literal::comments(text).filter_map(|comment| suppression(text, comment)).collect()
}

/// The suppressions of files that the scanner has not read.
pub fn in_files(mut files: Vec<FileId>, sources: &Sources) -> Vec<Comment> {
    files.sort_unstable_by_key(|file| file.index());
    files.dedup();
    let in_file = |file: FileId| {
        let text = sources.text(file).unwrap_or_default();
        let found =
            if extension(sources.path(file)) == b"swift" { in_swift(text) } else { in_c_family(text) };
        found
            .into_iter()
            .map(move |range| Comment { place: Place::span(file, range.clone()), text: text[range].into() })
    };
    files.into_par_iter().flat_map_iter(in_file).collect()
}

/// Puts comments in path and source order, each once.
pub fn sort(comments: &mut Vec<Comment>, sources: &Sources) {
    comments.sort_unstable_by_key(|comment| (sources.path(comment.place.file).as_os_str(), comment.place.at));
    comments.dedup();
}

fn in_swift(text: &str) -> Vec<Range<usize>> {
    if !has_marker(text) {
        return Vec::new();
    }
    Lexer::comments_of(text).into_iter().filter_map(|comment| suppression(text, comment)).collect()
}

fn has_marker(text: &str) -> bool {
    static FINDER: LazyLock<memmem::Finder<'static>> = LazyLock::new(|| memmem::Finder::new(MARKER));
    FINDER.find(text.as_bytes()).is_some()
}

/// The line of a comment that starts with the marker, if that is the comment's first word.
fn suppression(text: &str, comment: Range<usize>) -> Option<Range<usize>> {
    let spelling = &text[comment.clone()];
    let content = match spelling.strip_prefix("//") {
        Some(rest) => rest.strip_prefix(['/', '!']).unwrap_or(rest).trim_start(),
        None => {
            spelling[1..].trim_start_matches(|letter: char| letter.is_whitespace() || "*!".contains(letter))
        }
    };
    let line = content.lines().next().filter(|line| line.starts_with(MARKER))?;
    let start = comment.end - content.len();
    Some(start..start + line.strip_suffix("*/").unwrap_or(line).trim_end().len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_comment_of_its_own_counts() {
        let text = "s = \"// loadlint:a\"; // loadlint:b\n/**\n * loadlint:c */ /*loadlint:d*/ /// loadlint:e\n\
                    // never write loadlint:f\n/* never write\n loadlint:g */ /*\n// loadlint:h\n*/\n\
                    //// loadlint:i\n//  // loadlint:j";
        for found in [in_c_family(text), in_swift(text)] {
            let found: Vec<_> = found.into_iter().map(|range| &text[range][MARKER.len()..]).collect();
            assert_eq!(found, ["b", "c", "d", "e"]);
        }
    }
}
