//! A macro's definition, and its replacement as the expander uses it.

use rustc_hash::FxHashMap;

use super::outline::{Define, Span};
use crate::frontend::syntax::Kind;
use crate::frontend::syntax::lexer::next_token;

#[derive(Clone, Copy, Debug)]
pub struct Macro<'s> {
    /// The text of the file that defines it.
    pub text: &'s str,
    pub define: &'s Define,
}

impl<'s> Macro<'s> {
    pub fn template(self) -> &'s Template {
        self.define.template.get_or_init(|| Box::new(Template::new(self.text, self.define.rest)))
    }

    pub fn is(self, other: Macro<'_>) -> bool {
        std::ptr::eq(self.define, other.define)
    }
}

/// A definition's replacement, lexed on first use.
#[derive(Debug, Default)]
pub struct Template {
    /// `None` for an object-like macro.
    pub parameter_count: Option<usize>,
    pub is_variadic: bool,
    pub items: Vec<Item>,
}

#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub kind: Kind,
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
    fn new(text: &str, rest: Span) -> Self {
        let bytes = &text.as_bytes()[..rest.end as usize];
        let mut template = Self::default();
        let mut names: Vec<&str> = Vec::new();
        let mut at = rest.start as usize;
        if bytes.get(at) == Some(&b'(') {
            let mut previous = Kind::End;
            while let Some((kind, range)) = next_token(bytes, at) {
                at = range.end;
                match (kind, &text[range]) {
                    (Kind::Punct(b')'), _) => break,
                    (Kind::Word, name) => names.push(name),
                    (_, "...") => {
                        template.is_variadic = true;
                        names.extend((previous != Kind::Word).then_some("__VA_ARGS__"));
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
            template.items.push(Item { kind, span: Span::new(range), follows_space, role });
        }
        template
    }
}
