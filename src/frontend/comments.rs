//! Finds the comments that may be suppressions: those whose first word is `loadlint:`.
//!
//! The marker in the middle of a sentence is prose, and after a second `//` it is commented out.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem;
use rayon::prelude::*;

use super::syntax::literal;
use super::{swift, switched_off};
use crate::model::{Comment, Input, Unit};
use crate::source::{FileId, Place, Sources};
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

/// The suppressions of C-family files that the scanner has not read, such as the originals of rewriter output.
/// The macros that they were compiled with are not known, so only an arm that no build compiles is left out.
pub fn in_files(mut files: Vec<FileId>, sources: &Sources) -> Vec<Comment> {
    files.sort_unstable_by_key(|file| file.index());
    files.dedup();
    let in_file = |file: FileId| {
        let text = sources.text(file).unwrap_or_default();
        outside(in_c_family(text), || switched_off::spans(text), file, text)
    };
    files.into_par_iter().flat_map_iter(in_file).collect()
}

/// The suppressions of a Swift source, in the arms whose code is read.
pub fn in_swift_source(input: &Input, sources: &Sources) -> Vec<Comment> {
    let text = sources.text(input.file).unwrap_or_default();
    outside(in_swift(text), || swift::unread_spans(text, &input.settings), input.file, text)
}

fn outside(
    found: Vec<Range<usize>>,
    dead_spans: impl FnOnce() -> Vec<Range<usize>>,
    file: FileId,
    text: &str,
) -> Vec<Comment> {
    let dead = if found.is_empty() { Vec::new() } else { dead_spans() };
    let live = found.into_iter().filter(|range| !switched_off::holds(&dead, range.start));
    live.map(|range| Comment { place: Place::span(file, range.clone()), text: text[range].into() }).collect()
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
