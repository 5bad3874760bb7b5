//! Tells from text alone which units cannot use some names, so that their bodies need not be parsed.
//!
//! The search may answer yes in error. It answers no in error only where `##` pastes a name from four or more words,
//! or pastes the name of a C++ class.

use std::cell::LazyCell;

use aho_corasick::{AhoCorasick, MatchKind};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Scanner;
use super::bodies::ScannedCode;
use super::files::OpenedFile;
use super::outline::Part;
use super::predefined::{LIBRARY_MACROS, SDK_MACROS};
use super::summary::may_define;
use crate::frontend::switched_off::holds;
use crate::frontend::syntax::lexer::{is_word_byte, word_end};
use crate::frontend::syntax::literal::comments_and_literals;
use crate::model::{Define, Unit};
use crate::source::FileId;

impl Scanner<'_> {
    /// For each unit, whether one of its bodies may use any of `names`.
    pub fn may_use(&self, units: &[(&ScannedCode<'_>, &Unit)], names: &[&str]) -> Vec<bool> {
        let is_built_in = |search: &NameSearch| search.finds(LIBRARY_MACROS) || search.finds(SDK_MACROS);
        let Some(search) = NameSearch::new(names).filter(|search| !is_built_in(search)) else {
            return vec![true; units.len()];
        };
        let headers = Unit::headers_of(units.iter().map(|(_, unit)| *unit));
        let may_offer =
            |id: &FileId| self.files.open(*id).is_ok_and(|file| search.finds_in_definitions(file));
        let offering: FxHashSet<FileId> = headers.into_par_iter().filter(may_offer).collect();
        let in_code = |id: &FileId| self.files.open(*id).is_ok_and(|file| search.finds(file.text));
        let in_define = |define: &Define| matches!(define, Define::Set(text) if search.finds(text));
        let may_use = |(code, unit): &(&ScannedCode<'_>, &Unit)| {
            let Some(code_headers) = &code.code_headers else { return true };
            unit.headers().any(|header| offering.contains(&header))
                || self.input(code.input).settings.defines.iter().any(in_define)
                || code_headers.iter().chain([&unit.file]).any(in_code)
        };
        units.par_iter().map(may_use).collect()
    }
}

/// A search for the words that are one of some names, or that `##` may paste into one.
struct NameSearch {
    pieces: AhoCorasick,
    /// The names, with spaces between them.
    names: String,
}

impl NameSearch {
    fn new(names: &[&str]) -> Option<Self> {
        let pieces = names.iter().flat_map(|name| pieces(name)).filter(|piece| !piece.is_empty());
        let pieces = AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(pieces).ok()?;
        Some(Self { pieces, names: names.join(" ") })
    }

    /// Whether a text has such a word outside its comments and literals.
    fn finds(&self, text: &str) -> bool {
        let (bytes, mut searched) = (text.as_bytes(), 0);
        let prose = LazyCell::new(|| comments_and_literals(bytes).collect::<Vec<_>>());
        self.pieces.find_iter(bytes).any(|piece| {
            if piece.start() < searched {
                return false;
            }
            let before = bytes[..piece.start()].iter().rev().take_while(|byte| is_word_byte(**byte)).count();
            let word = piece.start() - before..word_end(bytes, piece.end());
            searched = word.end;
            text.get(word.clone()).is_none_or(|word| self.names.contains(word)) && !holds(&prose, word.start)
        })
    }

    /// Whether a header may have such a word in a macro, an inline function or an alias, which a body can use.
    fn finds_in_definitions(&self, header: OpenedFile<'_>) -> bool {
        let is_in_macro =
            |part: &Part| matches!(part, Part::Define(define) if self.finds(define.rest.of(header.text)));
        self.finds(header.text)
            && (may_define(header.text.as_bytes())
                || !header.summary().aliases.is_empty()
                || header.outline().parts.iter().any(is_in_macro))
    }
}

/// The parts of a name to search for: its thirds. Pasting it from up to three words leaves one third whole.
/// A member of a C++ class often has a short and common name, so the search is for its class, which a user must see.
fn pieces(name: &str) -> Vec<&[u8]> {
    match name.rsplit("::").nth(1) {
        Some(class) => vec![class.as_bytes()],
        None => (0..3).map(|n| &name.as_bytes()[name.len() * n / 3..name.len() * (n + 1) / 3]).collect(),
    }
}
