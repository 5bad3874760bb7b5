//! The names under which Swift code may use a selector.
//!
//! Swift shortens an imported name by the types of its parameters, which are not known here. So every likely
//! shortening counts.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{first_keyword, property_of, with_small_initial};
use crate::swift::{Lexer, TokenKind};

/// Brackets nested deeper than this are searched as plain text, comments included.
const MAX_DEPTH: usize = 64;

/// What a Swift name may stand for.
pub struct Spelling<'q> {
    selector: &'q str,
    /// Whether the name is only the start of the selector, and so counts only where it is called.
    needs_call: bool,
}

pub fn spellings<'q>(selectors: &[&'q str]) -> FxHashMap<String, Vec<Spelling<'q>>> {
    let mut names: FxHashMap<String, Vec<Spelling<'q>>> = FxHashMap::default();
    for selector in selectors {
        let keyword = first_keyword(selector);
        let tails = ["With", "By"]
            .into_iter()
            .filter_map(|word| Some(with_small_initial(keyword.split_once(word)?.1)));
        for name in std::iter::once(keyword.to_owned()).chain(property_of(selector)).chain(tails) {
            names.entry(name).or_default().push(Spelling { selector, needs_call: false });
        }
        let heads = keyword.match_indices(char::is_uppercase).map(|(end, _)| &keyword[..end]);
        for head in heads.filter(|head| !matches!(*head, "" | "init" | "is" | "set")) {
            names.entry(head.to_owned()).or_default().push(Spelling { selector, needs_call: true });
        }
    }
    names
}

/// Calls `found` with each selector that a name outside comments may stand for, and the name's bytes.
pub fn find(
    text: &str,
    names: &FxHashMap<String, Vec<Spelling<'_>>>,
    mut found: impl FnMut(&str, Range<usize>),
) {
    let mut check = |word: &str, offset: usize| {
        let is_called = text[offset + word.len()..].starts_with('(');
        let spellings = names.get(word).into_iter().flatten().filter(|it| is_called || !it.needs_call);
        spellings.for_each(|spelling| found(spelling.selector, offset..offset + word.len()));
    };
    let mut pending = vec![(0..text.len(), 0)];
    while let Some((span, depth)) = pending.pop() {
        for token in Lexer::new(text, span) {
            match token.kind {
                TokenKind::Group(_) if depth < MAX_DEPTH => pending.push((token.span(), depth + 1)),
                TokenKind::Word | TokenKind::Literal | TokenKind::Group(_) => {
                    let mut offset = token.offset;
                    for piece in token.text.split_inclusive(is_separator) {
                        check(piece.trim_end_matches(is_separator), offset);
                        offset += piece.len();
                    }
                }
                _ => {}
            }
        }
    }
}

fn is_separator(letter: char) -> bool {
    !letter.is_alphanumeric() && letter != '_'
}
