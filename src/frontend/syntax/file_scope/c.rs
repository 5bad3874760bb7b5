//! C and C++ at file scope: functions, variables and classes.

use std::ops::Range;

use super::{BodyTokens, Parser};
use crate::frontend::syntax::declaration::{Declaration, constructor_priority, signature};
use crate::frontend::syntax::declarator::{
    Declarator, InitialValue, declarators, is_attribute, is_builtin_type, is_macro_like,
};
use crate::frontend::syntax::{MAX_BRACKET_DEPTH, Token, TokenKind, Tokens};
use crate::model::{Function, Global, Name};

#[derive(Debug)]
pub struct FunctionDefinition {
    pub function: Function,
    /// The priority of its `constructor` attribute, if it has one.
    pub priority: Option<i64>,
}

/// A namespace or an `extern "C"` block that has not been closed.
pub struct OpenNamespace {
    /// The names of the namespaces so far, such as `a::b`.
    path: Name,
    /// Whether it or one around it has no name, which keeps its contents to this file.
    is_private: bool,
}

/// A `struct` or `class` with members.
#[derive(Debug)]
pub struct Record<'s> {
    pub name: &'s str,
    /// The tokens of its members, with the braces.
    pub members: Range<usize>,
}

/// What a declaration says of a function that its definition need not repeat.
#[derive(Clone, Copy, Default)]
pub struct Prototype {
    is_static: bool,
    priority: Option<i64>,
}

/// What the variables of one declaration share.
#[derive(Clone, Copy)]
struct Specifiers {
    is_extern: bool,
    is_static: bool,
}

/// The `struct`, `class`, `union` or `enum` that a head defines. Its name may be empty.
pub fn record<'s>(tokens: &[Token<'s>], head: Range<usize>) -> Option<Record<'s>> {
    let (mut follows_keyword, mut has_bases, mut name) = (false, false, "");
    let mut index = head.start;
    while index < head.end {
        let next = tokens.skip(index);
        match (tokens.kind(index), tokens.text(index)) {
            (TokenKind::Group | TokenKind::Punct(b'{'), _) => {
                return follows_keyword.then(|| Record { name, members: index..next.min(tokens.len()) });
            }
            (TokenKind::Punct(b'='), _) => return None,
            (TokenKind::Punct(b':'), _) => has_bases = true,
            _ if has_bases => {}
            (TokenKind::Word, "struct" | "class" | "union" | "enum") => (follows_keyword, name) = (true, ""),
            (TokenKind::Word, word) if word == "final" || is_attribute(word) => {}
            (TokenKind::Word, word) if follows_keyword && (name.is_empty() || is_macro_like(name)) => {
                name = word
            }
            (TokenKind::Word, word) if tokens.text(index.wrapping_sub(1)) == "::" => name = word,
            (TokenKind::Word, _) => follows_keyword = false,
            _ => {}
        }
        index = next;
    }
    None
}

impl Parser<'_, '_> {
    pub(super) fn c_declaration(&mut self, start: usize, found: Declaration) {
        let (tokens, head) = (self.tokens, found.head.clone());
        if let Some(body) = &found.body {
            self.function(head, body.start..body.end.min(tokens.len()));
        } else if head.is_empty() {
            if tokens.is(found.end - 1, b'{') {
                self.open_namespace(start..found.end - 1);
            }
            return;
        } else if tokens.is(head.end, b';') {
            self.variables(head);
        } else {
            if let Some(open) = self.unclosed_bracket(start..head.end) {
                self.problem(open, "this bracket is never closed, so what follows it was not read");
            }
            return;
        }
        if self.options.lists_c_declarations {
            self.scope.c_declarations.push((found, self.namespace()));
        }
    }

    fn open_namespace(&mut self, head: Range<usize>) {
        let (tokens, outer) = (self.tokens, self.namespace());
        let keyword = head.clone().rfind(|index| tokens.text(*index) == "namespace");
        let name: Name =
            keyword.map_or(0..0, |keyword| keyword + 1..head.end).map(|index| tokens.text(index)).collect();
        let is_private = (keyword.is_some() && name.is_empty()) || self.is_static(0..0);
        // The contents of an inline namespace are named as if they were outside it.
        let is_inline = keyword.is_some_and(|keyword| tokens.text(keyword.wrapping_sub(1)) == "inline");
        let path = match (
            outer.is_empty(),
            name.is_empty() || is_inline || self.namespaces.len() >= MAX_BRACKET_DEPTH,
        ) {
            (_, true) => outer,
            (true, false) => name,
            (false, false) => Name::joined(&[&outer, "::", &name]),
        };
        self.namespaces.push(OpenNamespace { path, is_private });
    }

    fn namespace(&self) -> Name {
        self.namespaces.last().map(|open| open.path.clone()).unwrap_or_default()
    }

    fn unclosed_bracket(&self, range: Range<usize>) -> Option<usize> {
        let tokens = self.tokens;
        let indices = std::iter::successors(Some(range.start), |index| Some(tokens.skip(*index)));
        let last = indices.take_while(|index| *index < range.end).last()?;
        let is_open = matches!(tokens.kind(last), TokenKind::Punct(b'(' | b'[' | b'{'));
        (is_open && tokens.inside(last).end == tokens.skip(last)).then_some(last)
    }

    fn has_word(&self, range: Range<usize>, wanted: &str) -> bool {
        self.tokens[range].iter().any(|token| token.text == wanted)
    }

    fn is_static(&self, specifiers: Range<usize>) -> bool {
        self.has_word(specifiers, "static") || self.namespaces.last().is_some_and(|open| open.is_private)
    }

    fn function(&mut self, head: Range<usize>, body: Range<usize>) {
        let tokens = self.tokens;
        let Some(signature) = signature(tokens, head.clone()) else { return };
        let specifiers = head.start..signature.name_index;
        let (name, namespace) = (signature.name, self.namespace());
        let prototype = self.prototypes.get(&name).copied().unwrap_or_default();
        let priority = constructor_priority(tokens, head.clone()).or(prototype.priority);
        let function = Function {
            name,
            namespace: namespace.rsplit("::").next().filter(|inner| !inner.is_empty()).map(Name::new),
            // Each unit that reads an inline function has a copy of its own.
            is_static: prototype.is_static
                || self.is_static(specifiers.clone())
                || self.has_word(specifiers, "inline"),
            place: tokens[signature.name_index].place(),
            body: Some(self.add_body(BodyTokens::Function { head, body, namespace })),
        };
        self.scope.functions.push(FunctionDefinition { function, priority });
    }

    fn prototype(&mut self, head: Range<usize>) {
        let Some(signature) = signature(self.tokens, head.clone()) else { return };
        let is_static = self.has_word(head.start..signature.name_index, "static");
        let priority = constructor_priority(self.tokens, head);
        if is_static || priority.is_some() {
            let known = self.prototypes.entry(signature.name).or_default();
            *known =
                Prototype { is_static: is_static || known.is_static, priority: priority.or(known.priority) };
        }
    }

    fn variables(&mut self, head: Range<usize>) {
        let tokens = self.tokens;
        let first = tokens.text(head.start);
        let mut declared = head.clone();
        let mut record_name = None;
        if let Some(record) = record(tokens, head.clone()) {
            declared.start = record.members.end;
            record_name = (head.start..record.members.start).find(|index| tokens.text(*index) == record.name);
        }
        if first == "typedef" || (self.options.is_cxx && matches!(first, "using" | "template" | "namespace"))
            // `T::~T() = default` defines a function.
            || (self.options.is_cxx && matches!(tokens.text(head.end - 1), "default" | "delete"))
        {
            return;
        }
        let found = declarators(tokens, declared.clone());
        let before_name = head.start..found.first().map_or(head.start, |first| first.name_index);
        let has_word = |word| self.has_word(before_name.clone(), word);
        let specifiers =
            Specifiers { is_extern: has_word("extern"), is_static: self.is_static(before_name.clone()) };
        for mut declarator in found {
            declarator.type_index = declarator.type_index.or(record_name);
            let is_typed =
                declarator.type_index.is_some_and(|at| tokens.text(at) != "class") || declarator.is_pointer;
            match &declarator.value {
                InitialValue::Parenthesized(inside)
                    if !(self.options.is_cxx && holds_arguments(tokens, &declarator, inside.clone())) =>
                {
                    return self.prototype(head);
                }
                InitialValue::None if specifiers.is_extern => {}
                _ if is_typed => self.variable(declarator, specifiers),
                _ => {}
            }
        }
    }

    fn variable(&mut self, declarator: Declarator, specifiers: Specifiers) {
        let tokens = self.tokens;
        let mut variable = declarator.variable(tokens);
        if let ("::", Some(class)) = (
            tokens.text(declarator.name_index.wrapping_sub(1)),
            tokens.word(declarator.name_index.wrapping_sub(2)),
        ) {
            variable.name = Name::joined(&[class, "::", &variable.name]);
        }
        let class =
            declarator.type_index.filter(|at| !declarator.is_pointer && !is_builtin_type(tokens.text(*at)));
        let (value, is_assigned) = match declarator.value {
            InitialValue::None => (0..0, false),
            InitialValue::Assigned(range) => (range, true),
            InitialValue::Parenthesized(range) | InitialValue::Braced(range) => (range, false),
        };
        let value = value.start.min(tokens.len())..value.end.min(tokens.len());
        let is_zero = value.len() == 1
            && matches!(tokens.text(value.start), "0" | "nil" | "Nil" | "NULL" | "nullptr" | "NO" | "false");
        let has_initial = !value.is_empty() && !is_zero && (is_assigned || class.is_none());
        let global = Global {
            variable,
            is_static: specifiers.is_static,
            is_constructed_at_launch: false,
            place: tokens[declarator.name_index].place(),
            initial: has_initial.then(|| self.add_body(BodyTokens::Value(value.clone()))),
        };
        self.scope.globals.push(global);
    }
}

/// Whether `Type name(…)` constructs a variable rather than declares a function.
pub fn holds_arguments(tokens: &[Token<'_>], declarator: &Declarator, inside: Range<usize>) -> bool {
    let is_value = |word: &str| {
        let is_keyword = matches!(word, "nil" | "nullptr" | "NULL" | "true" | "false" | "YES" | "NO");
        let is_constant =
            word.starts_with('k') && word[1..].starts_with(|next: char| next.is_ascii_uppercase());
        let is_call =
            tokens.is(inside.start + 1, b'(') && !matches!(tokens.text(inside.start + 2), "^" | "*");
        is_keyword
            || is_constant
            || (is_call && !is_builtin_type(word) && !is_attribute(word) && !is_macro_like(word))
    };
    let starts_value = match tokens.kind(inside.start) {
        TokenKind::Number
        | TokenKind::String
        | TokenKind::Character
        | TokenKind::Group
        | TokenKind::Punct(b'@' | b'^' | b'&' | b'[' | b'-') => true,
        TokenKind::Word => is_value(tokens.text(inside.start)),
        _ => false,
    };
    starts_value && !declarator.is_pointer && !is_macro_like(tokens.text(declarator.name_index))
}
