//! C and C++ at file scope: functions, variables and classes.

use std::ops::Range;

use super::{BodyTokens, Parser};
use crate::frontend::syntax::declaration::{Declaration, constructor_priority, signature};
use crate::frontend::syntax::declarator::{
    Declarator, InitialValue, declarators, is_attribute, is_builtin_type, is_macro_like,
};
use crate::frontend::syntax::{Token, TokenKind, Tokens};
use crate::model::{Function, Global, Name};

#[derive(Debug)]
pub struct FunctionDefinition {
    pub function: Function,
    /// The priority of its `constructor` attribute, if it has one.
    pub priority: Option<i64>,
    pub is_constexpr: bool,
}

#[derive(Debug)]
pub struct GlobalDefinition {
    pub global: Global,
    /// Set in C++, where its initialization may run code.
    pub cxx: Option<CxxValue>,
}

#[derive(Debug)]
pub struct CxxValue {
    /// The token that names the variable's type, if that may be a class.
    pub class: Option<usize>,
    /// The variable's value, or its constructor's arguments.
    pub tokens: Range<usize>,
    pub is_assigned: bool,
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
    is_lazy_or_constant: bool,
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
    pub(super) fn c_declaration(&mut self, start: usize, found: &Declaration) {
        let (tokens, head) = (self.tokens, found.head.clone());
        if let Some(body) = &found.body {
            self.function(head, body.start..body.end.min(tokens.len()));
        } else if head.is_empty() {
            if tokens.is(found.end - 1, b'{') {
                self.namespaces.push(found.end >= 2 && tokens.text(found.end - 2) == "namespace");
            }
        } else if tokens.is(head.end, b';') {
            self.variables(head);
        } else if let Some(open) = self.unclosed_bracket(start..head.end) {
            self.problem(open, "this bracket is never closed, so what follows it was not read");
        }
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
        self.has_word(specifiers, "static") || self.namespaces.contains(&true)
    }

    fn function(&mut self, head: Range<usize>, body: Range<usize>) {
        let tokens = self.tokens;
        let Some(signature) = signature(tokens, head.clone()) else { return };
        let specifiers = head.start..signature.name_index;
        let is_constexpr = self.has_word(specifiers.clone(), "constexpr");
        let is_member_constructor = self.options.record == Some(signature.name.as_str());
        self.scope.has_constructor |= is_member_constructor && !is_constexpr;
        let name = match self.options.record {
            Some(record) if !is_member_constructor => Name::joined(&[record, "::", signature.name.as_str()]),
            _ => signature.name,
        };
        let prototype = self.prototypes.get(&name).copied().unwrap_or_default();
        let priority = constructor_priority(tokens, head.clone()).or(prototype.priority);
        let function = Function {
            name,
            // Each unit that reads an inline function has a copy of its own.
            is_static: prototype.is_static
                || self.is_static(specifiers.clone())
                || self.has_word(specifiers, "inline"),
            place: tokens[signature.name_index].place(),
            body: Some(self.add_body(BodyTokens::Function { head, body })),
        };
        self.scope.functions.push(FunctionDefinition { function, priority, is_constexpr });
    }

    fn prototype(&mut self, head: Range<usize>) {
        let Some(signature) = signature(self.tokens, head.clone()) else { return };
        if self.options.record == Some(signature.name.as_str()) {
            self.scope.has_constructor |=
                !["constexpr", "default", "delete"].iter().any(|word| self.has_word(head.clone(), word));
        }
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
            self.scope.records.extend(self.options.is_cxx.then_some(record));
        }
        if self.options.record.is_some() {
            return self.prototype(head);
        }
        if first == "typedef" || (self.options.is_cxx && matches!(first, "using" | "template" | "namespace"))
        {
            return;
        }
        let found = declarators(tokens, declared.clone());
        let before_name = head.start..found.first().map_or(head.start, |first| first.name_index);
        let has_word = |word| self.has_word(before_name.clone(), word);
        let specifiers = Specifiers {
            is_extern: has_word("extern"),
            is_static: self.is_static(before_name.clone()),
            is_lazy_or_constant: self.options.is_cxx
                && ["constexpr", "constinit", "thread_local"].into_iter().any(has_word),
        };
        for mut declarator in found {
            declarator.type_index = declarator.type_index.or(record_name);
            let is_typed =
                declarator.type_index.is_some_and(|at| tokens.text(at) != "class") || declarator.is_pointer;
            match &declarator.value {
                InitialValue::Parenthesized(inside) if !self.holds_arguments(&declarator, inside.clone()) => {
                    return self.prototype(head);
                }
                InitialValue::None if specifiers.is_extern => {}
                _ if is_typed => self.variable(declarator, specifiers),
                _ => {}
            }
        }
    }

    /// Whether `Type name(…)` constructs a variable rather than declares a function.
    fn holds_arguments(&self, declarator: &Declarator, inside: Range<usize>) -> bool {
        let tokens = self.tokens;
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
        self.options.is_cxx
            && starts_value
            && !declarator.is_pointer
            && !is_macro_like(tokens.text(declarator.name_index))
    }

    fn variable(&mut self, declarator: Declarator, specifiers: Specifiers) {
        let tokens = self.tokens;
        let variable = declarator.variable(tokens);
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
        let may_run_code = self.options.is_cxx && !is_zero && !specifiers.is_lazy_or_constant;
        let global = Global {
            variable,
            is_static: specifiers.is_static,
            place: tokens[declarator.name_index].place(),
            initial: has_initial.then(|| self.add_body(BodyTokens::Value(value.clone()))),
        };
        let cxx = may_run_code.then_some(CxxValue { class, tokens: value, is_assigned });
        self.scope.globals.push(GlobalDefinition { global, cxx });
    }
}
