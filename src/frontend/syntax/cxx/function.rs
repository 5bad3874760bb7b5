//! The declaration of a function, a member function or a constructor.

use std::ops::Range;

use crate::frontend::syntax::cxx_type::{CxxType, qualified_start};
use crate::frontend::syntax::declaration::signature;
use crate::frontend::syntax::{Token, Tokens};
use crate::model::Name;

pub struct FunctionDeclaration<'s> {
    pub name: Name,
    pub returns: CxxType,
    /// The numbers of arguments that it takes.
    pub arity: Range<usize>,
    pub is_constexpr: bool,
    pub is_defaulted: bool,
    /// Whether its one parameter has the function's own name as its type, as that of a copy constructor has.
    pub is_copy: bool,
    /// The head and then the body with its braces, or nothing if this is only a prototype.
    pub definition: Vec<Token<'s>>,
    pub head_length: usize,
}

impl<'s> FunctionDeclaration<'s> {
    /// Gives `None` for a deleted function, a destructor and an operator.
    pub fn read(tokens: &[Token<'s>], head: Range<usize>, body: Option<Range<usize>>) -> Option<Self> {
        let found = signature(tokens, head.clone())?;
        let specifiers = &tokens[head.start..found.name_index];
        let has = |word: &str| specifiers.iter().any(|token| token.text == word);
        if tokens.text(head.end - 1) == "delete"
            || has("operator")
            || has("friend")
            || found.name.ends_with("operator")
        {
            return None;
        }
        let is_void = found.parameters.len() == 1 && tokens.text(found.parameters.start) == "void";
        let parameters: Vec<_> = tokens.split_commas(found.parameters).filter(|_| !is_void).collect();
        let holds = |parameter: &Range<usize>, text: &str| {
            tokens[parameter.clone()].iter().any(|token| token.text == text)
        };
        let required = parameters.iter().take_while(|it| !holds(it, "=") && !holds(it, "...")).count();
        let is_variadic = parameters.iter().any(|it| holds(it, "..."));
        Some(Self {
            returns: CxxType::parse(
                tokens,
                head.start..qualified_start(tokens, found.name_index).max(head.start),
            ),
            arity: required..if is_variadic { usize::MAX } else { parameters.len() + 1 },
            is_constexpr: has("constexpr") || has("consteval"),
            is_defaulted: tokens.text(head.end - 1) == "default",
            is_copy: matches!(&parameters[..], [only] if holds(only, &found.name) && (holds(only, "&") || holds(only, "&&"))),
            definition: body
                .map(|body| tokens[head.start..body.end.min(tokens.len())].to_vec())
                .unwrap_or_default(),
            head_length: head.len(),
            name: found.name,
        })
    }

    pub fn has_body(&self) -> bool {
        !self.definition.is_empty()
    }
}
