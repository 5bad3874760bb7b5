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
    counts: Counts,
}

#[derive(Clone, Copy)]
enum Counts {
    Anywhere,
    /// The name is only the start of the selector.
    WhereCalled,
    /// The name has a capital initial, so by itself it is a type's.
    AsMemberOrInString,
}

pub fn spellings<'q>(selectors: &[&'q str]) -> FxHashMap<String, Vec<Spelling<'q>>> {
    let mut names: FxHashMap<String, Vec<Spelling<'q>>> = FxHashMap::default();
    for selector in selectors {
        let keyword = first_keyword(selector);
        let tails = ["With", "By"]
            .into_iter()
            .filter_map(|word| Some(with_small_initial(keyword.split_once(word)?.1)));
        let imported = Some(with_small_initialism(keyword)).filter(|name| name != keyword);
        for name in [keyword.to_owned()].into_iter().chain(imported).chain(property_of(selector)).chain(tails)
        {
            let is_like_a_type = name.starts_with(char::is_uppercase);
            let counts = if is_like_a_type { Counts::AsMemberOrInString } else { Counts::Anywhere };
            names.entry(name).or_default().push(Spelling { selector, counts });
        }
        let heads = keyword.match_indices(char::is_uppercase).map(|(end, _)| &keyword[..end]);
        for head in heads.filter(|head| !matches!(*head, "" | "init" | "is" | "set")) {
            names
                .entry(head.to_owned())
                .or_default()
                .push(Spelling { selector, counts: Counts::WhereCalled });
        }
    }
    names
}

/// Swift imports `URLString` as `urlString`.
fn with_small_initialism(word: &str) -> String {
    let capitals = word.bytes().take_while(u8::is_ascii_uppercase).count();
    let starts_next_word = capitals > 1 && word[capitals..].starts_with(char::is_lowercase);
    let (initialism, rest) = word.split_at(capitals - usize::from(starts_next_word));
    initialism.to_ascii_lowercase() + rest
}

/// Calls `found` with each selector that a name outside comments may stand for, and the name's bytes.
pub fn find(
    text: &str,
    names: &FxHashMap<String, Vec<Spelling<'_>>>,
    mut found: impl FnMut(&str, Range<usize>),
) {
    let mut check = |word: &str, offset: usize, is_code: bool| {
        let spellings = names.get(word).into_iter().flatten().filter(|spelling| match spelling.counts {
            Counts::Anywhere => true,
            Counts::WhereCalled => text[offset + word.len()..].starts_with('('),
            Counts::AsMemberOrInString => !is_code || text[..offset].ends_with('.'),
        });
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
                        check(piece.trim_end_matches(is_separator), offset, token.kind == TokenKind::Word);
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
