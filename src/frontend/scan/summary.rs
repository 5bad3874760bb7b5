//! What a header declares and where, in any configuration, so that a unit parses only what it needs.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use memchr::{memchr3, memmem};
use rustc_hash::FxBuildHasher;

use super::outline::{MacroName, Outline, Span};
use crate::frontend::syntax::cxx::{Declarations, Entity, VariableDeclaration};
use crate::frontend::syntax::lexer::{Text, next_token, word_end};
use crate::frontend::syntax::literal::{comment_end, quoted_end};
use crate::frontend::syntax::{TokenBuffer, TokenKind, file_scope, lex_grouped};
use crate::source::FileId;

/// Something that a header can declare.
#[derive(Clone, Copy, Debug, Hash)]
pub enum Subject<'a> {
    /// The `@interface` and its extensions.
    Class(&'a str),
    Category(&'a str, &'a str),
    CategoriesOf(&'a str),
    Protocol(&'a str),
    /// An inline function, or anything that C++ declares at file scope.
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

/// Whether the word `constructor` stands in an attribute, rather than in prose.
fn mentions_constructor(bytes: &[u8]) -> bool {
    static WORD: LazyLock<memmem::Finder<'static>> = LazyLock::new(|| memmem::Finder::new("constructor"));
    WORD.find_iter(bytes).any(|start| {
        let reach = bytes[..start].iter().rev().take(200).take_while(|byte| **byte != b';').count();
        let before = &bytes[start - reach..start];
        before.ends_with(b"gnu::") || memmem::find(before, b"__attribute").is_some()
    })
}

/// The C and C++ names that a header defines in any arm, found without expanding macros.
#[derive(Default)]
pub struct Definitions {
    /// Sorted keys: in C those of its inline functions, and in C++ those of all that it declares.
    pub names: Vec<SubjectKey>,
    pub may_construct_globals: bool,
}

impl Definitions {
    pub fn new(file: FileId, text: &str, outline: &Outline, is_cxx: bool) -> Self {
        let stretch = |span: Span| Text { text: span.of(text), file, offset: span.start, version: 0 };
        let mut tokens = TokenBuffer::spare();
        if !(is_cxx || may_define(text.as_bytes()))
            || lex_grouped(&Vec::from_iter(outline.text_spans().map(stretch)), &mut tokens).is_err()
        {
            return Self::default();
        }
        let options =
            file_scope::Options { is_cxx, lists_c_declarations: true, ..file_scope::Options::default() };
        let declared =
            Declarations::of_file(&tokens, &file_scope::parse(&tokens, options).c_declarations).all;
        let wanted = declared
            .iter()
            .filter(|it| is_cxx || it.entity.function().is_some_and(|function| function.has_body()));
        let mut names: Vec<_> = wanted.map(|it| Subject::Definition(&it.name).key()).collect();
        names.sort_unstable();
        names.dedup();
        let may_construct_globals = declared
            .iter()
            .any(|it| matches!(&it.entity, Entity::Variable(variable) if may_need_code(variable)));
        Self { names, may_construct_globals }
    }
}

/// Whether a header's variable is a definition, and is an object or has a call in its value.
fn may_need_code(variable: &VariableDeclaration<'_>) -> bool {
    let VariableDeclaration { declared, value, .. } = variable;
    let is_defined =
        variable.has("static") || variable.has("inline") || (declared.is_const && !value.is_empty());
    // A struct with braces is nearly always constant, and judging it would take long in each unit.
    let has_braces = value.iter().take(2).any(|token| token.is_unlexed() || token.is(b'{'));
    let is_object = !declared.is_indirect
        && !declared.is_named_like_c()
        && (!has_braces || declared.standard_name().is_some());
    let has_call = value.iter().any(|token| token.is(b'(') || token.is(b'[') || token.text == "new");
    is_defined && !variable.has("constexpr") && (is_object || has_call)
}

/// Whether some brace opens more than ivars or an enumeration. This spares lexing most headers.
pub fn may_define(bytes: &[u8]) -> bool {
    memchr::memchr_iter(b'{', bytes).any(|brace| {
        let before = bytes[..brace].trim_ascii_end();
        let line = memchr::memrchr(b'\n', before).map_or(before, |end| &before[end + 1..]);
        let starts_with = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start.as_bytes()));
        // `enum` and `extern "C"` can also start a function, which has a parenthesis.
        let only_declares = starts_with(&["@interface", "typedef NS_", "typedef enum"])
            || (starts_with(&["enum", "extern \"C\""]) && !line.contains(&b'('));
        !only_declares
    })
}
