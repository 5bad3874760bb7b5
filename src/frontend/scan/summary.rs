//! What a header declares and where, in any configuration, so that a unit parses only what it needs.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use memchr::{memchr3, memmem};
use rustc_hash::FxBuildHasher;

use super::outline::{MacroName, Outline, Span};
use crate::frontend::syntax::declaration::{declaration, signature};
use crate::frontend::syntax::lexer::{Text, next_token, word_end};
use crate::frontend::syntax::literal::{comment_end, quoted_end};
use crate::frontend::syntax::{TokenBuffer, TokenKind, Tokens, file_scope, lex_grouped};
use crate::source::FileId;

/// Something that a header can declare.
#[derive(Clone, Copy, Debug, Hash)]
pub enum Subject<'a> {
    /// The `@interface` and its extensions.
    Class(&'a str),
    Category(&'a str, &'a str),
    CategoriesOf(&'a str),
    Protocol(&'a str),
    /// A function or a C++ class.
    Definition(&'a str),
    /// Any `@compatibility_alias`.
    Alias,
}

/// A [`Subject`], hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SubjectKey(u64);

impl Subject<'_> {
    pub fn key(self) -> SubjectKey {
        SubjectKey(FxBuildHasher.hash_one(self))
    }
}

/// A set of keys that may answer yes for one that it lacks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sketch(u64);

impl Sketch {
    fn bit(key: SubjectKey) -> u64 {
        1 << (key.0 % 64)
    }

    pub fn may_hold(self, key: SubjectKey) -> bool {
        self.0 & Self::bit(key) != 0
    }
}

#[derive(Debug, Default)]
pub struct Summary {
    /// The keys of `declarations`, and that of [`Subject::Alias`] if there are aliases.
    pub declared: Sketch,
    /// The declarations, sorted by key. Each span runs from one `@end` to the next, so it holds the attributes too.
    pub declarations: Vec<(SubjectKey, Span)>,
    /// The class and category names as written, which may be macros, each with its declaration.
    pub names: Vec<(MacroName, Span)>,
    /// The alias and the class of each `@compatibility_alias`.
    pub aliases: Vec<(Span, Span)>,
    /// Whether the header holds an `@implementation` or a constructor, which its importers emit.
    pub emits_code: bool,
}

/// Where the current declaration starts, and how many declarations and names were recorded before it.
#[derive(Default)]
struct OpenSpan {
    start: usize,
    declarations: usize,
    names: usize,
}

impl Summary {
    pub fn new(text: &str, outline: &Outline) -> Self {
        let mut summary = Self::default();
        let mut open = OpenSpan::default();
        for span in outline.text_spans() {
            let bytes = &text.as_bytes()[..span.end as usize];
            summary.emits_code |= mentions_constructor(&bytes[span.start as usize..]);
            let mut at = span.start as usize;
            while let Some(found) = memchr3(b'@', b'/', b'"', &bytes[at..]).map(|offset| at + offset) {
                at = match bytes[found] {
                    b'/' => comment_end(bytes, found).unwrap_or(found + 1),
                    b'"' => quoted_end(bytes, found),
                    _ => word_end(bytes, found + 1),
                };
                match &bytes[found..at] {
                    b"@end" => open = summary.close(open, at),
                    b"@implementation" => summary.emits_code = true,
                    b"@interface" | b"@protocol" | b"@compatibility_alias" => {
                        summary.add(&text[found..at], &text[..bytes.len()], at);
                    }
                    _ => {}
                }
            }
        }
        summary.close(open, text.len());
        let alias = summary.aliases.first().map(|_| Subject::Alias.key());
        let keys = summary.declarations.iter().map(|(key, _)| *key).chain(alias);
        summary.declared = Sketch(keys.fold(0, |bits, key| bits | Sketch::bit(key)));
        summary.declarations.sort_by_key(|(key, _)| *key);
        summary
    }

    pub fn spans_of(&self, wanted: SubjectKey) -> impl Iterator<Item = Span> {
        let first = self.declarations.partition_point(|(key, _)| *key < wanted);
        self.declarations[first..].iter().take_while(move |(key, _)| *key == wanted).map(|(_, span)| *span)
    }

    /// Gives what was recorded since `open` the span that runs from there to `end`.
    fn close(&mut self, open: OpenSpan, end: usize) -> OpenSpan {
        let OpenSpan { start, declarations, names } = open;
        let span = Span::new(start..end);
        self.declarations[declarations..].iter_mut().for_each(|entry| entry.1 = span);
        self.names[names..].iter_mut().for_each(|entry| entry.1 = span);
        OpenSpan { start: end, declarations: self.declarations.len(), names: self.names.len() }
    }

    /// Records the declaration whose `keyword` ends at `at`.
    fn add(&mut self, keyword: &str, text: &str, at: usize) {
        /// The most tokens to read, which is far more than a list of generic parameters has.
        const REACH: usize = 64;
        let bytes = text.as_bytes();
        let following =
            std::iter::successors(next_token(bytes, at), |(_, range)| next_token(bytes, range.end));
        let mut tokens = following.take(REACH).map(|(kind, range)| (kind, Span::new(range)));
        let Some((TokenKind::Word, name)) = tokens.next() else { return };
        let mut next = tokens.next();
        let mut declare = |subject: Subject<'_>| self.declarations.push((subject.key(), name));
        match (keyword, next) {
            ("@compatibility_alias", _) => self.aliases.extend(next.map(|(_, class)| (name, class))),
            ("@protocol", Some((TokenKind::Punct(b';' | b','), _))) => {}
            ("@protocol", _) => declare(Subject::Protocol(name.of(text))),
            _ => {
                if matches!(next, Some((TokenKind::Punct(b'<'), _))) {
                    next =
                        tokens.find(|(kind, _)| matches!(kind, TokenKind::Punct(b'(' | b':' | b'@' | b'{')));
                }
                if let (Some((TokenKind::Punct(b'('), _)), Some((TokenKind::Word, category))) =
                    (next, tokens.next())
                {
                    declare(Subject::Category(name.of(text), category.of(text)));
                    declare(Subject::CategoriesOf(name.of(text)));
                    self.names.push((MacroName::new(category, bytes), name));
                } else {
                    declare(Subject::Class(name.of(text)));
                }
                self.names.push((MacroName::new(name, bytes), name));
            }
        }
    }
}

/// The C++ class of a member function, or else the function itself.
pub fn owner_of(function: &str) -> &str {
    function.split("::").next().unwrap_or(function)
}

/// Whether the word `constructor` stands in an attribute, rather than in prose.
fn mentions_constructor(bytes: &[u8]) -> bool {
    static WORD: LazyLock<memmem::Finder<'static>> = LazyLock::new(|| memmem::Finder::new("constructor"));
    WORD.find_iter(bytes).any(|start| {
        let reach = bytes[..start].iter().rev().take(200).take_while(|byte| **byte != b';').count();
        let before = &bytes[start - reach..start];
        before.ends_with(b"gnu::") || memmem::find(before, b"__attribute").is_some()
    })
}

/// The functions and C++ classes that a header defines in any arm, found without expanding macros.
pub fn definitions(file: FileId, text: &str, outline: &Outline) -> Vec<SubjectKey> {
    if !may_define(text.as_bytes()) {
        return Vec::new();
    }
    let mut tokens = TokenBuffer::spare();
    let stretch = |span: Span| Text { text: span.of(text), file, offset: span.start, version: 0 };
    if lex_grouped(&outline.text_spans().map(stretch).collect::<Vec<_>>(), &mut tokens).is_err() {
        return Vec::new();
    }
    let tokens = tokens.as_slice();
    let mut keys = Vec::new();
    let mut add = |name: &str| keys.push(Subject::Definition(owner_of(name)).key());
    let mut start = 0;
    while start < tokens.len() {
        let found = declaration(tokens, start + usize::from(tokens.is(start, b'@')), false);
        if found.body.is_some() {
            signature(tokens, found.head).iter().for_each(|function| add(&function.name));
        } else if let Some(record) = file_scope::record(tokens, found.head) {
            add(record.name);
        }
        start = found.end;
    }
    keys.sort_unstable();
    keys
}

/// Whether some brace opens more than ivars or an enumeration. This spares lexing most headers.
fn may_define(bytes: &[u8]) -> bool {
    memchr::memchr_iter(b'{', bytes).any(|brace| {
        let before = bytes[..brace].trim_ascii_end();
        let line = memchr::memrchr(b'\n', before).map_or(before, |end| &before[end + 1..]);
        !["@interface", "typedef NS_", "typedef enum", "enum", "extern \"C\""]
            .iter()
            .any(|start| line.starts_with(start.as_bytes()))
    })
}
