//! A macro's replacement, in the form that the expander uses.

use rustc_hash::FxHashMap;

use super::span::Span;
use crate::frontend::syntax::TokenKind;
use crate::frontend::syntax::lexer::next_token;

/// A definition's replacement, lexed on first use.
#[derive(Debug, Default)]
pub struct Template {
    /// How many parameters the macro has, or `None` if it is object-like.
    pub parameter_count: Option<usize>,
    pub is_variadic: bool,
    pub items: Vec<TemplateToken>,
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateToken {
    pub kind: TokenKind,
    pub span: Span,
    pub follows_space: bool,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    Parameter(usize),
    /// `#`.
    Stringify,
    /// `##`.
    Paste,
    /// `__VA_OPT__`.
    Optional,
}

impl Template {
    pub fn new(text: &str, rest: Span) -> Self {
        let bytes = &text.as_bytes()[..rest.end as usize];
        let mut template = Self::default();
        let mut names: Vec<&str> = Vec::new();
        let mut at = rest.start as usize;
        if bytes.get(at) == Some(&b'(') {
            let mut previous = TokenKind::End;
            while let Some((kind, range)) = next_token(bytes, at) {
                at = range.end;
                match (kind, &text[range]) {
                    (TokenKind::Punct(b')'), _) => break,
                    (TokenKind::Word, name) => names.push(name),
                    (_, "...") => {
                        template.is_variadic = true;
                        names.extend((previous != TokenKind::Word).then_some("__VA_ARGS__"));
                    }
                    _ => {}
                }
                previous = kind;
            }
            template.parameter_count = Some(names.len());
        }
        let positions: FxHashMap<&str, usize> = names.into_iter().zip(0..).collect();
        while let Some((kind, range)) = next_token(bytes, at) {
            let role = match &text[range.clone()] {
                "#" => Role::Stringify,
                "##" => Role::Paste,
                "__VA_OPT__" => Role::Optional,
                word => positions.get(word).map_or(Role::Plain, |position| Role::Parameter(*position)),
            };
            let follows_space = range.start > at;
            at = range.end;
            template.items.push(TemplateToken { kind, span: Span::new(range), follows_space, role });
        }
        template
    }
}
