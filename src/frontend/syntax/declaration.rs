//! Where a C declaration at file scope ends, and whether it defines a function.

use std::ops::Range;

use super::declarator::{is_attribute, is_macro_like, type_name};
use super::{Token, TokenKind, Tokens};
use crate::model::Name;

pub struct Declaration {
    /// The tokens before the `;` or the body.
    pub head: Range<usize>,
    /// A function's body, with its braces.
    pub body: Option<Range<usize>>,
    /// Where the next declaration starts.
    pub end: usize,
}

/// Reads the declaration at `start`, which must exist. Where `methods_may_follow`, a `+` or `-` starts a method.
pub fn declaration(tokens: &[Token<'_>], start: usize, methods_may_follow: bool) -> Declaration {
    let until = |head_end: usize, end: usize| Declaration {
        head: start..head_end,
        body: None,
        end: end.max(start + 1),
    };
    let (mut has_value, mut has_parameters, mut is_type, mut is_namespace) = (false, false, false, false);
    let mut index = start;
    loop {
        match tokens.kind(index) {
            TokenKind::End => return until(index.min(tokens.len()), index),
            TokenKind::Punct(b';' | b'}') => return until(index, index + 1),
            TokenKind::Punct(b'@') if starts_directive(tokens, index, has_value) => {
                return until(index, index);
            }
            TokenKind::Punct(b'+' | b'-') if methods_may_follow && !has_value => return until(index, index),
            TokenKind::Punct(b'=') if tokens.text(index.wrapping_sub(1)) != "operator" => has_value = true,
            TokenKind::Punct(b'(') if !is_attribute(tokens.text(index.wrapping_sub(1))) => {
                has_parameters = true
            }
            TokenKind::Punct(b'<') if !has_value => {
                index = tokens.skip_angles(index).unwrap_or(index + 1);
                continue;
            }
            TokenKind::Word => match tokens.text(index) {
                "template" if tokens.is(index + 1, b'<') => {
                    index = template_head_end(tokens, index);
                    continue;
                }
                "typedef" => is_type = true,
                "namespace" => is_namespace = true,
                "struct" | "class" | "union" | "enum" => has_parameters = false,
                _ => {}
            },
            TokenKind::Punct(b'{')
                if is_namespace || tokens.kind(index.wrapping_sub(1)) == TokenKind::String =>
            {
                return until(start, index + 1);
            }
            TokenKind::Punct(b'{') | TokenKind::Group if has_parameters && !has_value && !is_type => {
                let end = tokens.skip(index);
                let initializes_member = tokens.is(end, b',') || tokens.kind(end) == TokenKind::Group;
                if !initializes_member {
                    return Declaration { head: start..index, body: Some(index..end), end };
                }
            }
            _ => {}
        }
        index = tokens.skip(index);
    }
}

/// The index after `template <…>`, if that starts at `start`; else `start`.
pub fn template_head_end(tokens: &[Token<'_>], start: usize) -> usize {
    if tokens.text(start) != "template" || !tokens.is(start + 1, b'<') {
        return start;
    }
    let (mut index, mut depth) = (start + 1, 0);
    loop {
        depth += match tokens.text(index) {
            "<" => 1,
            ">" => -1,
            ">>" => -2,
            _ if matches!(tokens.kind(index), TokenKind::End | TokenKind::Punct(b';')) => {
                return index.min(tokens.len());
            }
            _ => 0,
        };
        index = tokens.skip(index);
        if depth <= 0 {
            return index;
        }
    }
}

fn starts_directive(tokens: &[Token<'_>], index: usize, in_value: bool) -> bool {
    match tokens.directive(index) {
        Some("interface" | "implementation" | "end" | "property" | "synthesize" | "dynamic") => true,
        Some(_) => !in_value,
        None => false,
    }
}

pub struct Signature {
    /// `f`, `Widget::draw`, or `Widget` for a C++ constructor.
    pub name: Name,
    pub name_index: usize,
    pub parameters: Range<usize>,
    pub return_type: Option<Name>,
}

/// The function that a head declares. Unknown macros may stand before and after it.
pub fn signature(tokens: &[Token<'_>], head: Range<usize>) -> Option<Signature> {
    let mut best: Option<usize> = None;
    let mut index = head.start;
    while index < head.end && !tokens.is(index, b':') {
        if tokens.is(index, b'(') {
            if matches!(tokens.kind(index + 1), TokenKind::Punct(b'*' | b'^')) {
                // The function returns a block or a function pointer, so its name is inside the parentheses.
                index += 1;
                continue;
            }
            let name =
                tokens.word(index.wrapping_sub(1)).filter(|name| index > head.start && !is_attribute(name));
            let follows_name = |best: usize| !is_macro_like(tokens.text(best));
            if name.is_some_and(|name| !(is_macro_like(name) && best.is_some_and(follows_name))) {
                best = Some(index - 1);
            }
        }
        index = tokens.skip(index);
    }
    let name_index = best?;
    let own = tokens.text(name_index);
    let name = match (tokens.text(name_index.wrapping_sub(1)), tokens.word(name_index.wrapping_sub(2))) {
        ("~", _) => return None,
        ("::", Some(class)) if class != own => Name::joined(&[class, "::", own]),
        _ => own.into(),
    };
    let return_type = type_name(tokens, head.start..name_index);
    Some(Signature { name, name_index, parameters: tokens.inside(name_index + 1), return_type })
}

/// The arguments of the attribute `name` (or `__name__`) among `range`, empty if it has none.
pub fn attribute(tokens: &[Token<'_>], range: Range<usize>, name: &str) -> Option<Range<usize>> {
    let mut list_end = 0;
    for index in range {
        let word = tokens.text(index);
        if !(word.starts_with('_') || word == name) || tokens.kind(index) != TokenKind::Word {
            continue;
        }
        if word.starts_with("__attribute") {
            list_end = tokens.skip(index + 1);
        } else if (index < list_end || tokens.text(index.wrapping_sub(1)) == "::")
            && word.trim_matches('_') == name
        {
            return Some(if tokens.is(index + 1, b'(') { tokens.inside(index + 1) } else { index..index });
        }
    }
    None
}

/// The priority of a constructor that states none.
pub const DEFAULT_PRIORITY: u32 = 65_535;

/// The priority of a `constructor` attribute in a head. Lower ones run first.
pub fn constructor_priority(tokens: &[Token<'_>], head: Range<usize>) -> Option<i64> {
    let arguments = attribute(tokens, head, "constructor")?;
    Some(
        arguments
            .into_iter()
            .find_map(|index| super::literal::integer(tokens.text(index)))
            .unwrap_or(DEFAULT_PRIORITY.into()),
    )
}
