//! The names and types that a declaration introduces, found without knowing any typedef.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Token, TokenKind, Tokens};
use crate::model::{Name, Variable};

pub struct Declarator {
    pub name_index: usize,
    pub type_index: Option<usize>,
    pub is_pointer: bool,
    pub value: InitialValue,
}

pub enum InitialValue {
    None,
    /// `= value`.
    Assigned(Range<usize>),
    /// `name(…)`, without the parentheses: a prototype, or a C++ constructor's arguments.
    Parenthesized(Range<usize>),
    /// `name{…}`, with the braces.
    Braced(Range<usize>),
}

impl InitialValue {
    /// Its tokens with the `=` or the brackets.
    pub fn with_delimiters(&self) -> Range<usize> {
        match self {
            Self::None => 0..0,
            Self::Assigned(value) => value.start - 1..value.end,
            Self::Parenthesized(inside) => inside.start.saturating_sub(1)..inside.end + 1,
            Self::Braced(braces) => braces.clone(),
        }
    }
}

impl Declarator {
    pub fn variable(&self, tokens: &[Token<'_>]) -> Variable {
        let type_name = self.type_index.map(|index| tokens.text(index).into());
        Variable { name: tokens.text(self.name_index).into(), type_name }
    }
}

/// The declarators of `static A *a = 1, *b`, which share its type.
pub fn declarators(tokens: &[Token<'_>], range: Range<usize>) -> SmallVec<[Declarator; 1]> {
    let mut found = SmallVec::<[Declarator; 1]>::new();
    for piece in tokens.split_commas(range) {
        let Some(mut next) = declarator(tokens, piece) else { break };
        if let Some(first) = found.first() {
            next.type_index = first.type_index;
        }
        found.push(next);
    }
    found
}

/// A function's parameters. One without a name keeps its position.
pub fn parameters(tokens: &[Token<'_>], range: Range<usize>) -> Vec<Variable> {
    let unnamed = || Variable { name: Name::default(), type_name: None };
    let parameter = |piece| declarator(tokens, piece).map_or_else(unnamed, |found| found.variable(tokens));
    tokens.split_commas(range).map(parameter).collect()
}

pub fn declarator(tokens: &[Token<'_>], range: Range<usize>) -> Option<Declarator> {
    let (mut type_index, mut name_index, mut is_pointer) = (None::<usize>, None::<usize>, false);
    let mut value = InitialValue::None;
    // Once the name is sure, later words are attributes.
    let mut is_named = false;
    let mut index = range.start;
    while index < range.end {
        let token = &tokens[index];
        let mut next = tokens.skip(index);
        match token.kind {
            TokenKind::Word if is_attribute(token.text) || is_named => {
                next = if tokens.is(next, b'(') { tokens.skip(next) } else { next };
            }
            TokenKind::Word if is_qualifier(token.text) => {}
            TokenKind::Word if is_typeof(token.text) => (name_index, next) = (Some(index), tokens.skip(next)),
            TokenKind::Word
                if is_macro_like(token.text) && is_decoration(tokens, index, type_index, name_index) =>
            {
                next = if tokens.is(next, b'(') { tokens.skip(next) } else { next };
            }
            TokenKind::Word if tokens.text(index.wrapping_sub(1)) == "::" => name_index = Some(index),
            TokenKind::Word => {
                type_index = name_index.or(type_index);
                name_index = Some(index);
                is_named = is_pointer && tokens.text(next) != "::";
            }
            TokenKind::Punct(b'*' | b'&') if !is_named => {
                is_pointer = true;
                type_index = name_index.take().or(type_index);
            }
            TokenKind::Punct(b'<') => next = tokens.skip_angles(index).unwrap_or(next),
            TokenKind::Punct(b'(') if !is_named && points_to_code(tokens, index) => {
                let is_name = |at: &usize| tokens.word(*at).is_some_and(|word| !is_qualifier(word));
                (type_index, name_index) = (None, tokens.inside(index).rev().find(is_name));
                (is_pointer, is_named, next) = (true, true, tokens.skip(next));
            }
            TokenKind::Punct(b'(') if matches!(value, InitialValue::None) => {
                (value, is_named) = (InitialValue::Parenthesized(tokens.inside(index)), true);
            }
            TokenKind::Punct(b'{') | TokenKind::Group if type_index.is_some() && next >= range.end => {
                value = InitialValue::Braced(index..range.end);
            }
            TokenKind::Punct(b'[' | b':') if name_index.is_some() => is_named = true,
            TokenKind::Punct(b'=') => {
                value = InitialValue::Assigned(next..range.end);
                break;
            }
            _ => {}
        }
        index = next;
    }
    Some(Declarator { name_index: name_index?, type_index, is_pointer, value })
}

/// Whether the unknown macro at `index` decorates a declaration rather than being its type or name.
fn is_decoration(
    tokens: &[Token<'_>],
    index: usize,
    type_index: Option<usize>,
    name_index: Option<usize>,
) -> bool {
    match (type_index, name_index) {
        (None, None) => tokens.is(index + 1, b'('),
        (Some(_), Some(name)) => !is_builtin_type(tokens.text(name)),
        (Some(_), None) => {
            tokens.word(index + 1).is_some_and(|next| !is_macro_like(next) && !is_attribute(next))
        }
        (None, Some(_)) => false,
    }
}

/// Whether `(^name)(` or `(*name)(` starts at `open`.
pub fn points_to_code(tokens: &[Token<'_>], open: usize) -> bool {
    let marker = tokens.inside(open).find(|index| tokens.kind(*index) != TokenKind::Word);
    let is_marked = marker.is_some_and(|at| tokens.is(at, b'^') || (tokens.is(at, b'*') && at == open + 1));
    is_marked && tokens.is(tokens.skip(open), b'(')
}

/// The class or typedef that a type without a declarator names: the last word before any `*` or `<`.
pub fn type_name(tokens: &[Token<'_>], range: Range<usize>) -> Option<Name> {
    let mut name = None;
    let mut index = range.start;
    while index < range.end && !matches!(tokens.kind(index), TokenKind::Punct(b'*' | b'<')) {
        match tokens.word(index) {
            Some(word) if is_attribute(word) => index += usize::from(tokens.is(index + 1, b'(')),
            Some(word) if !is_qualifier(word) => name = Some(word),
            None if tokens.is(index, b'(') && points_to_code(tokens, index) => return None,
            _ => {}
        }
        index = tokens.skip(index);
    }
    name.map(Name::from)
}

/// A word whose parentheses are not a parameter list.
pub fn is_attribute(word: &str) -> bool {
    matches!(word.as_bytes(), [b'_' | b'a' | b'n' | b't', ..])
        && matches!(
            word,
            "__attribute__"
                | "__attribute"
                | "__declspec"
                | "__asm"
                | "__asm__"
                | "asm"
                | "alignas"
                | "_Alignas"
                | "noexcept"
                | "throw"
        )
}

pub fn is_typeof(word: &str) -> bool {
    matches!(word, "typeof" | "__typeof" | "__typeof__" | "decltype" | "_Atomic")
}

pub fn is_qualifier(word: &str) -> bool {
    !word.starts_with(|first: char| first.is_ascii_uppercase())
        && matches!(
            word,
            "static"
                | "extern"
                | "const"
                | "volatile"
                | "inline"
                | "register"
                | "constexpr"
                | "constinit"
                | "thread_local"
                | "struct"
                | "enum"
                | "union"
                | "typename"
                | "restrict"
                | "nullable"
                | "nonnull"
                | "null_unspecified"
                | "oneway"
                | "inout"
                | "bycopy"
                | "byref"
                | "_Nullable"
                | "_Nullable_result"
                | "_Nonnull"
                | "_Null_unspecified"
                | "_Thread_local"
                | "__nullable"
                | "__nonnull"
                | "__null_unspecified"
                | "__strong"
                | "__weak"
                | "__unsafe_unretained"
                | "__autoreleasing"
                | "__block"
                | "__kindof"
                | "__unused"
                | "__used"
                | "__inline"
                | "__inline__"
                | "__restrict"
                | "__thread"
                | "__bridge"
                | "__bridge_retained"
                | "__bridge_transfer"
                | "__extension__"
        )
}

pub fn is_builtin_type(word: &str) -> bool {
    matches!(
        word,
        "void"
            | "char"
            | "short"
            | "int"
            | "long"
            | "float"
            | "double"
            | "signed"
            | "unsigned"
            | "bool"
            | "_Bool"
            | "auto"
            | "__auto_type"
            | "id"
            | "instancetype"
            | "Class"
            | "SEL"
            | "IMP"
            | "BOOL"
    )
}

/// Whether a word is spelled as macros are: `API_AVAILABLE`, `__deprecated_msg`.
pub fn is_macro_like(word: &str) -> bool {
    let is_capitals = !word.bytes().rev().any(|byte| byte.is_ascii_lowercase()) && word.contains('_');
    is_capitals || word.starts_with("__deprecated")
}
