//! A file cut into directives and the text between them, once for all units that include it.
//!
//! This pass finds `#` and `/*` at the speed of a text search and lexes nothing else.

use std::ops::Range;
use std::sync::OnceLock;

use memchr::{memchr, memchr2, memmem, memrchr};
use once_cell::race::OnceBox;
use smallvec::SmallVec;

use super::macros::{Lookups, MacroName};
use super::predefined::is_built_in;
use super::search::Nearby;
use super::template::Template;
use crate::frontend::syntax::lexer::{next_token, word_end};
use crate::frontend::syntax::literal::{comment_end, is_continued, quoted_end};
use crate::frontend::syntax::window::find_near;
use crate::frontend::syntax::{Kind, Limit, MAX_DIRECTIVE_BYTES, MAX_DIRECTIVES};

#[derive(Debug, Default)]
pub struct Outline {
    pub parts: Box<[Part]>,
    /// The first conditional directive without a partner.
    pub unbalanced_at: Option<u32>,
    /// The limit that the file is past, and where. It then has no parts.
    pub refusal: Option<(Limit, u32)>,
}

#[derive(Debug)]
pub enum Part {
    Text(Span),
    Define(Define),
    Undefine(MacroName),
    Include(Include),
    /// An arm of a conditional. `next` is the index of the next arm, or of the `#endif`.
    Arm {
        test: Test,
        is_first: bool,
        next: u32,
        /// The first value that its expression had.
        verdict: OnceBox<Verdict>,
    },
    EndIf,
    PragmaOnce,
}

#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn of(self, text: &str) -> &str {
        &text[self.range()]
    }
}

#[derive(Debug)]
pub struct Define {
    pub name: MacroName,
    /// The parameters and the replacement.
    pub rest: Span,
    pub template: OnceBox<Template>,
}

#[derive(Debug)]
pub struct Include {
    /// `"A.h"`, `<Kit/A.h>` or a macro that gives one.
    pub operand: Span,
    pub is_import: bool,
    pub nearby: OnceLock<Nearby>,
}

#[derive(Debug)]
pub struct Verdict {
    pub value: bool,
    pub lookups: Lookups,
    /// The address of the settings, where the value depends on more of them than macros.
    pub settings: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub enum Test {
    Expression(Span),
    Defined(MacroName),
    Undefined(MacroName),
    /// `#else`, or a question about a name that is always defined.
    Settled(bool),
}

impl Outline {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let mut builder = Builder::default();
        let mut text_start = 0;
        let directives = directives(bytes);
        builder.parts.reserve(2 * directives.len() + 1);
        for (count, directive) in directives.iter().enumerate() {
            if count == MAX_DIRECTIVES || directive.len() > MAX_DIRECTIVE_BYTES {
                let limit = if count == MAX_DIRECTIVES { Limit::Directives } else { Limit::DirectiveSize };
                return Self { refusal: Some((limit, directive.start as u32)), ..Self::default() };
            }
            builder.text(bytes, text_start..directive.start);
            text_start = directive.end;
            builder.directive(&text[..directive.end], directive.start);
        }
        builder.text(bytes, text_start..bytes.len());
        builder.finish()
    }

    /// The text outside directives, in every arm.
    pub fn text_spans(&self) -> impl Iterator<Item = Span> {
        self.parts.iter().filter_map(|part| if let Part::Text(span) = part { Some(*span) } else { None })
    }
}

/// Each directive, from its `#` to the end of its logical line.
fn directives(bytes: &[u8]) -> SmallVec<[Range<usize>; 32]> {
    static COMMENT: OnceLock<memmem::Finder<'static>> = OnceLock::new();
    static RAW_STRING: OnceLock<memmem::Finder<'static>> = OnceLock::new();
    let comment = COMMENT.get_or_init(|| memmem::Finder::new("/*"));
    let raw_string = RAW_STRING.get_or_init(|| memmem::Finder::new("R\""));

    // Most of a source file lies after its last directive.
    let searched = &bytes[..memrchr(b'#', bytes).map_or(0, |last| last + 1)];
    let mut found = SmallVec::new();
    // All before `at` is settled. Only a comment or a raw string can hide a later line's `#`.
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
            at = directive_end(bytes, hash);
            found.push(hash..at);
            if found.len() > MAX_DIRECTIVES {
                break;
            }
        }
        from = at.max(hash + 1);
    }
    found
}

fn is_first_on_line(bytes: &[u8], index: usize, blank_until: usize) -> bool {
    match bytes[..index].iter().rposition(|byte| !matches!(byte, b' ' | b'\t' | b'\x0c')) {
        Some(before) if bytes[before] == b'\n' => !is_continued(bytes, before),
        Some(before) => before + 1 == blank_until,
        None => true,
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
    while let Some(found) = find_near(bytes, at, [b'\n', b'/', b'"']) {
        at = found;
        at = match bytes[at] {
            b'\n' if !is_continued(bytes, at) => return at,
            b'/' => comment_end(bytes, at).unwrap_or(at + 1),
            b'"' if bytes[at - 1] != b'\'' => quoted_end(bytes, at),
            _ => at + 1,
        };
    }
    bytes.len()
}

#[derive(Default)]
struct Builder {
    parts: Vec<Part>,
    unbalanced_at: Option<u32>,
    /// For each open conditional, its latest arm and where its `#if` is.
    open: SmallVec<[(usize, usize); 4]>,
}

impl Builder {
    fn text(&mut self, bytes: &[u8], range: Range<usize>) {
        // Most directives follow another.
        if !matches!(bytes[range.clone()], [] | [b'\n'])
            && let Some((_, first)) = next_token(&bytes[..range.end], range.start)
        {
            self.parts.push(Part::Text(Span::new(first.start..range.end)));
        }
    }

    /// `text` ends with the directive.
    fn directive(&mut self, text: &str, hash: usize) {
        let bytes = text.as_bytes();
        const IMPORT: &[u8] = b"#import ";
        if let Some([b'"' | b'<', ..]) = bytes[hash..].strip_prefix(IMPORT) {
            return self.include(bytes, hash + IMPORT.len(), true);
        }
        let Some((Kind::Word, keyword)) = next_token(bytes, hash + 1) else { return };
        let start = next_token(bytes, keyword.end).map_or(bytes.len(), |(_, range)| range.start);
        let rest = Span::new(start..bytes.len());
        let name = Span::new(start..word_end(bytes, start));
        let hashed = || MacroName::new(name, bytes);
        let asks = |is_wanted: bool| match is_wanted {
            _ if is_built_in(name.of(text)) => Test::Settled(is_wanted),
            true => Test::Defined(hashed()),
            false => Test::Undefined(hashed()),
        };
        let part = match &bytes[keyword.clone()] {
            b"import" => return self.include(bytes, start, true),
            b"include" => return self.include(bytes, start, false),
            b"define" => Part::Define(Define {
                name: hashed(),
                rest: Span { start: name.end, ..rest },
                template: OnceBox::new(),
            }),
            b"undef" => Part::Undefine(hashed()),
            b"pragma" if &bytes[name.range()] == b"once" => Part::PragmaOnce,
            b"if" => return self.first_arm(Test::Expression(rest), hash),
            b"ifdef" => return self.first_arm(asks(true), hash),
            b"ifndef" => return self.first_arm(asks(false), hash),
            b"elif" => return self.later_arm(Test::Expression(rest), hash),
            b"elifdef" => return self.later_arm(asks(true), hash),
            b"elifndef" => return self.later_arm(asks(false), hash),
            b"else" => return self.later_arm(Test::Settled(true), hash),
            b"endif" if self.close_arm(hash).is_some() => Part::EndIf,
            _ => return,
        };
        self.parts.push(part);
    }

    /// `bytes` end with the directive, whose operand is at `start`.
    fn include(&mut self, bytes: &[u8], start: usize, is_import: bool) {
        let closer = match &bytes[start..] {
            [b'"' | b'<', path @ ..] => memchr2(b'"', b'>', path),
            _ => None,
        };
        let operand = Span::new(start..closer.map_or(bytes.len(), |length| start + length + 2));
        self.parts.push(Part::Include(Include { operand, is_import, nearby: OnceLock::new() }));
    }

    fn first_arm(&mut self, test: Test, at: usize) {
        self.open.push((self.parts.len(), at));
        self.parts.push(Part::Arm { test, is_first: true, next: 0, verdict: OnceBox::new() });
    }

    fn later_arm(&mut self, test: Test, at: usize) {
        if let Some(opened_at) = self.close_arm(at) {
            self.open.push((self.parts.len(), opened_at));
            self.parts.push(Part::Arm { test, is_first: false, next: 0, verdict: OnceBox::new() });
        }
    }

    /// Ends the open arm at the next part, and gives where its `#if` is.
    fn close_arm(&mut self, at: usize) -> Option<usize> {
        let Some((arm, opened_at)) = self.open.pop() else {
            self.unbalanced_at.get_or_insert(at as u32);
            return None;
        };
        let here = self.parts.len();
        if let Part::Arm { next, .. } = &mut self.parts[arm] {
            *next = here as u32;
        }
        Some(opened_at)
    }

    fn finish(mut self) -> Outline {
        while let Some(&(_, opened_at)) = self.open.last() {
            self.unbalanced_at.get_or_insert(opened_at as u32);
            self.close_arm(opened_at);
            self.parts.push(Part::EndIf);
        }
        // Shrinking the list would leave it in the larger block.
        Outline { parts: self.parts.drain(..).collect(), unbalanced_at: self.unbalanced_at, refusal: None }
    }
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
