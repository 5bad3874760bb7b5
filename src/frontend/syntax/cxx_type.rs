//! A C++ type as it is written: a qualified name, its template arguments, and whether it is an object.

use std::ops::Range;

use super::declarator::{declarator, is_attribute, is_macro_like, is_qualifier, is_typeof};
use super::{Token, TokenKind, Tokens};
use crate::catalog::standard_library;
use crate::model::Name;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CxxType {
    /// The parts of its name, such as `std` and `string`. It is empty where the type is not known.
    pub path: Vec<Name>,
    pub arguments: Vec<CxxType>,
    /// Whether it is a pointer or a reference, so that a variable of it constructs nothing.
    pub is_indirect: bool,
    pub is_const: bool,
    pub is_array: bool,
}

impl CxxType {
    pub fn named(path: &[&str]) -> Self {
        Self { path: path.iter().copied().map(Name::new).collect(), ..Self::default() }
    }

    /// Reads the type among `range`, passing over specifiers, attributes and unknown macros.
    pub fn parse(tokens: &[Token<'_>], range: Range<usize>) -> Self {
        let mut parsed = Self::default();
        let mut index = range.start;
        while index < range.end {
            let mut next = tokens.skip(index);
            match (tokens.kind(index), tokens.text(index)) {
                (_, "const" | "constexpr") => parsed.is_const = true,
                (_, "*") => (parsed.is_indirect, parsed.is_const) = (true, false),
                (_, "&" | "&&" | "(") => parsed.is_indirect = true,
                (_, "<") => {
                    next = tokens.skip_angles(index).unwrap_or(next);
                    let arguments = tokens.split_commas(index + 1..(next - 1).min(range.end));
                    parsed.arguments = arguments.map(|argument| Self::parse(tokens, argument)).collect();
                }
                (TokenKind::Word, word) if tokens.text(index.wrapping_sub(1)) == "::" => {
                    parsed.path.push(word.into())
                }
                (TokenKind::Word, word)
                    if is_specifier(word) || (is_macro_like(word) && !parsed.path.is_empty()) =>
                {
                    next = if tokens.is(next, b'(') { tokens.skip(next) } else { next };
                }
                (TokenKind::Word, word) => {
                    next =
                        if tokens.is(next, b'(') && is_macro_like(word) { tokens.skip(next) } else { next };
                    (parsed.path, parsed.arguments) = (vec![word.into()], Vec::new());
                }
                _ => {}
            }
            index = next;
        }
        parsed
    }

    /// The type of the variable whose name is at `name_index`, and whose declaration starts at `start`.
    pub fn of_variable(tokens: &[Token<'_>], start: usize, name_index: usize) -> Self {
        let parsed = Self::parse(tokens, start..qualified_start(tokens, name_index).max(start));
        Self { is_array: tokens.is(name_index + 1, b'['), ..parsed }
    }

    /// The last part of the name.
    pub fn name(&self) -> &str {
        self.path.last().map_or("", Name::as_str)
    }

    pub fn is_auto(&self) -> bool {
        self.name() == "auto"
    }

    /// Whether the name is spelled like a type of C or of Apple's SDKs, such as `pthread_mutex_t` or `CGRect`.
    pub fn is_named_like_c(&self) -> bool {
        let [name] = &self.path[..] else { return self.path.is_empty() };
        self.arguments.is_empty()
            && (name.ends_with("Ref")
                || !name.starts_with(char::is_uppercase)
                || name.bytes().take(2).all(|letter| letter.is_ascii_uppercase())
                || ["Boolean", "Byte", "Float", "Method", "Ivar", "Protocol", "Sec", "Audio"]
                    .iter()
                    .any(|start| name.starts_with(start)))
    }

    /// What follows `std::`, if the type is the standard library's.
    pub fn standard_name(&self) -> Option<String> {
        let (first, rest) = self.path.split_first()?;
        (first == "std" && !rest.is_empty()).then(|| rest.join("::"))
    }

    /// What a smart pointer points to.
    pub fn pointee(&self) -> Option<&Self> {
        self.standard_name().filter(|name| standard_library().is_smart_pointer(name))?;
        self.arguments.first()
    }
}

/// The name and type of each parameter in a list.
pub fn parameter_types(tokens: &[Token<'_>], list: Range<usize>) -> Vec<(Name, CxxType)> {
    let parameter = |piece: Range<usize>| {
        let name_index = declarator(tokens, piece.clone())?.name_index;
        Some((tokens.text(name_index).into(), CxxType::of_variable(tokens, piece.start, name_index)))
    };
    tokens.split_commas(list).filter_map(parameter).collect()
}

/// Where the qualified name starts that ends at `name_index`, such as `a::B<T>::c`.
pub fn qualified_start(tokens: &[Token<'_>], mut name_index: usize) -> usize {
    while tokens.text(name_index.wrapping_sub(1)) == "::" {
        let mut qualifier = name_index.wrapping_sub(2);
        if tokens.is(qualifier, b'>') {
            let opens =
                |open: &usize| tokens.is(*open, b'<') && tokens.skip_angles(*open) == Some(qualifier + 1);
            qualifier = (0..qualifier)
                .rev()
                .take(LONGEST_ARGUMENTS)
                .find(opens)
                .map_or(qualifier, |open| open.wrapping_sub(1));
        }
        if tokens.word(qualifier).is_none() {
            break;
        }
        name_index = qualifier;
    }
    name_index
}

/// The most tokens that the template arguments of a qualifier are taken to have.
const LONGEST_ARGUMENTS: usize = 64;

fn is_specifier(word: &str) -> bool {
    is_qualifier(word)
        || is_attribute(word)
        || is_typeof(word)
        || matches!(
            word,
            "class"
                | "virtual"
                | "explicit"
                | "mutable"
                | "friend"
                | "consteval"
                | "typedef"
                | "public"
                | "protected"
                | "private"
        )
}
