//! Method declarations and definitions.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem;

use super::{BodyTokens, InterfaceKind, OpenContainer, Parser, push};
use crate::frontend::syntax::declaration::attribute;
use crate::frontend::syntax::declarator::{is_attribute, is_macro_like, is_qualifier, type_name};
use crate::frontend::syntax::lexer::next_token;
use crate::frontend::syntax::{Token, TokenKind, Tokens};
use crate::model::{Method, Name, Side, Types, Variable};

/// A method that an interface declares.
#[derive(Clone, Debug)]
pub struct MethodHeader {
    pub side: Side,
    pub selector: Name,
    pub is_direct: bool,
}

/// One `keyword:(type)name` of a method header, as token indices.
pub struct SelectorPiece {
    keyword: Option<usize>,
    type_tokens: Range<usize>,
    name: Option<usize>,
}

impl Parser<'_, '_> {
    /// Reads the method whose `+` or `-` is at `sign`.
    pub(super) fn method(&mut self, sign: usize) -> usize {
        let tokens = self.tokens;
        let side = if tokens.is(sign, b'+') { Side::Class } else { Side::Instance };
        let (returned, start) = type_at(tokens, sign + 1);
        let is_marked_direct = |end: usize| attribute(tokens, sign..end, "objc_direct").is_some();
        if let OpenContainer::Interface(interface) = &mut self.open {
            let end = header_end(tokens, start);
            let is_direct = is_marked_direct(end) || interface.has_direct_members;
            if is_direct || self.options.keeps_declared_methods || interface.kind == InterfaceKind::Protocol {
                read_pieces(tokens, start, &mut self.pieces);
                let selector = selector(tokens, start..end, &self.pieces, &mut self.spelling);
                interface.methods.extend(selector.map(|selector| MethodHeader { side, selector, is_direct }));
            }
            return end;
        }
        let header = sign..read_pieces(tokens, start, &mut self.pieces);
        let is_direct = is_marked_direct(header.end);
        let open = (header.end..).find(|index| !tokens.is(*index, b';')).unwrap_or(header.end);
        let selector = selector(tokens, start..header.end, &self.pieces, &mut self.spelling);
        let (Some(selector), TokenKind::Group | TokenKind::Punct(b'{')) = (selector, tokens.kind(open))
        else {
            self.problem(sign, "this method has no selector or no body, so it was not read");
            return header.end;
        };
        let body = open..tokens.skip(open).min(tokens.len());
        let place = tokens.place(header.clone());
        let method = Method {
            mentions_super_load: side == Side::Class && mentions_super_load(&tokens[body.clone()]),
            types: types(tokens, returned, &self.pieces, &mut self.spelling),
            body: Some(self.add_body(BodyTokens::Method { header, body: body.clone() })),
            ..Method::new(side, selector, place)
        };
        if let OpenContainer::Implementation(implementation) = &mut self.open {
            push(&mut implementation.methods, (method, is_direct));
        }
        body.end
    }
}

/// Where the parts of a method's header are. Numbers are indices of tokens.
pub struct MethodSpelling {
    pub selector: Name,
    pub keywords: Vec<usize>,
    pub result: Range<usize>,
    pub end: usize,
}

impl MethodSpelling {
    /// Reads the header whose `+` or `-` is at `sign`, if its selector starts with a word.
    pub fn read(tokens: &[Token<'_>], sign: usize) -> Option<Self> {
        let ((result, start), mut pieces) = (type_at(tokens, sign + 1), Vec::new());
        let end = read_pieces(tokens, start, &mut pieces);
        let first = pieces.first().map_or_else(|| lone_keyword(tokens, start..end), |piece| piece.keyword)?;
        let others = pieces.iter().skip(1).filter_map(|piece| piece.keyword);
        let selector = selector(tokens, start..end, &pieces, &mut String::new())?;
        Some(Self { selector, keywords: std::iter::once(first).chain(others).collect(), result, end })
    }
}

/// A method's parameters and what its return type names.
pub fn method_parameters(tokens: &[Token<'_>], sign: usize) -> (Vec<Variable>, Option<Name>) {
    let variable = |piece: SelectorPiece| Variable {
        name: piece.name.map_or("", |index| tokens.text(index)).into(),
        type_name: type_name(tokens, piece.type_tokens),
    };
    let ((returned, start), mut pieces) = (type_at(tokens, sign + 1), Vec::new());
    read_pieces(tokens, start, &mut pieces);
    (pieces.into_iter().map(variable).collect(), type_name(tokens, returned))
}

fn ends_header(kind: TokenKind) -> bool {
    matches!(
        kind,
        TokenKind::End | TokenKind::Group | TokenKind::Punct(b';' | b'{' | b'}' | b'@' | b'+' | b'-')
    )
}

fn header_end(tokens: &[Token<'_>], mut index: usize) -> usize {
    while !ends_header(tokens.kind(index)) {
        index = tokens.skip(index);
    }
    index.min(tokens.len())
}

/// The type in the parentheses at `at`, empty if there are none, and the index after it.
fn type_at(tokens: &[Token<'_>], at: usize) -> (Range<usize>, usize) {
    if !tokens.is(at, b'(') {
        return (at..at, at);
    }
    let inside = tokens.inside(at);
    let after = inside.end + usize::from(tokens.kind(inside.end).nesting() < 0);
    (inside, after)
}

/// Reads what follows the return type, and gives the end of the header.
fn read_pieces(tokens: &[Token<'_>], mut index: usize, pieces: &mut Vec<SelectorPiece>) -> usize {
    pieces.clear();
    loop {
        let mut keyword = None;
        while !tokens.is(index, b':') {
            if ends_header(tokens.kind(index)) {
                return index.min(tokens.len());
            }
            keyword = tokens.word(index).map(|_| index);
            index = tokens.skip(index);
        }
        let (type_tokens, after) = type_at(tokens, index + 1);
        index = after;
        while tokens.word(index).is_some_and(|word| is_decoration(word) || tokens.is(index + 1, b'(')) {
            index = type_at(tokens, index + 1).1;
        }
        let name = tokens.word(index).map(|_| index);
        index += usize::from(name.is_some());
        pieces.push(SelectorPiece { keyword, type_tokens, name });
    }
}

fn is_decoration(word: &str) -> bool {
    word.starts_with("__") && (is_attribute(word) || is_qualifier(word))
}

/// Spells the selector of a header. `name` is what follows the return type.
fn selector(
    tokens: &[Token<'_>],
    name: Range<usize>,
    pieces: &[SelectorPiece],
    spelling: &mut String,
) -> Option<Name> {
    spelling.clear();
    for piece in pieces {
        spelling.push_str(piece.keyword.map_or("", |index| tokens.text(index)));
        spelling.push(':');
    }
    if !spelling.is_empty() {
        return Some(spelling.as_str().into());
    }
    lone_keyword(tokens, name).map(|index| tokens.text(index).into())
}

/// The word that is the selector of a method without arguments, among the macros and attributes around it.
fn lone_keyword(tokens: &[Token<'_>], name: Range<usize>) -> Option<usize> {
    let indices = std::iter::successors(Some(name.start), |index| Some(tokens.skip(*index)));
    let mut words =
        indices.take_while(|index| *index < name.end).filter_map(|index| Some((index, tokens.word(index)?)));
    let rank = |(index, word): &(usize, &str)| {
        (is_decoration(word) || tokens.is(index + 1, b'('), is_macro_like(word))
    };
    if words.clone().nth(1).is_none() { words.next() } else { words.min_by_key(rank) }.map(|(index, _)| index)
}

fn types(
    tokens: &[Token<'_>],
    returned: Range<usize>,
    pieces: &[SelectorPiece],
    spelling: &mut String,
) -> Types {
    spelling.clear();
    spell_type(tokens, returned, spelling);
    for piece in pieces {
        spell_type(tokens, piece.type_tokens.clone(), spelling);
    }
    Types::Spelled(spelling.as_str().into())
}

/// Appends a type in parentheses, without what leaves a call unchanged: qualifiers, protocols, generic
/// arguments and a block's parameters.
pub fn spell_type(tokens: &[Token<'_>], range: Range<usize>, out: &mut String) {
    out.push('(');
    let start = out.len();
    let mut index = range.start;
    while index < range.end {
        let token = &tokens[index];
        let mut next = index + 1;
        let text = match (token.kind, token.text) {
            (TokenKind::Word, "instancetype") => "id",
            (TokenKind::Word, word) if is_qualifier(word) || matches!(word, "in" | "out") => "",
            (TokenKind::Word, word) if is_attribute(word) || (out.len() > start && is_macro_like(word)) => {
                next = type_at(tokens, next).1;
                ""
            }
            (TokenKind::Punct(b'<'), _) => {
                next = tokens.skip_angles(index).unwrap_or(next);
                ""
            }
            (TokenKind::Punct(b'('), _) => {
                next = range.end;
                if tokens.is(index + 1, b'*') { "(*)" } else { "(^)" }
            }
            (_, text) => text,
        };
        let follows_word = out.len() > start && !out.ends_with(['*', ':']);
        if follows_word && !matches!(text, "" | "::") {
            out.push(' ');
        }
        out.push_str(text);
        index = next;
    }
    out.push_str(if out.len() == start { "id)" } else { ")" });
}

fn mentions_super_load(body: &[Token<'_>]) -> bool {
    static SUPER: LazyLock<memmem::Finder<'static>> = LazyLock::new(|| memmem::Finder::new("super"));
    const SEND: [&str; 4] = ["[", "super", "load", "]"];
    let in_group = |group: &Token<'_>| {
        let bytes = group.text.as_bytes();
        SUPER.find(bytes).is_some() && {
            let tokens =
                std::iter::successors(next_token(bytes, 0), |(_, range)| next_token(bytes, range.end));
            tokens
                .map(|(_, range)| &group.text[range])
                .collect::<Vec<_>>()
                .windows(SEND.len())
                .any(|four| four == SEND)
        }
    };
    body.windows(SEND.len())
        .any(|four| four[1].text == "super" && four.iter().map(|token| token.text).eq(SEND))
        || body.iter().any(|token| token.is_unlexed() && in_group(token))
}
