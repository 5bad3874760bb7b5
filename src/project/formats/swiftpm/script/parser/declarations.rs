//! Variables, functions, closures, and the members of types and extensions.

use super::super::syntax::{Expression, Function, FunctionId, FunctionKind, Parameter, Statement};
use super::expressions::Braces;
use super::{BRACES, BRACKETS, PARENTHESES, Parser};
use crate::swift::{Lexer, Token, TokenKind};

const KEYWORDS: [&str; 10] =
    ["let", "var", "func", "struct", "class", "enum", "extension", "protocol", "import", "typealias"];
const MODIFIERS: [&str; 10] = [
    "public",
    "internal",
    "private",
    "fileprivate",
    "static",
    "final",
    "lazy",
    "mutating",
    "indirect",
    "nonisolated",
];

impl<'t> Parser<'t> {
    pub(super) fn is_at_declaration(&self) -> bool {
        self.peek()
            .is_some_and(|token| is_modifier(&token) || KEYWORDS.iter().any(|word| token.is_word(word)))
    }

    /// Parses a declaration in the type `owner`, which may be empty. Only a variable is a statement;
    /// the others go into the table of functions.
    pub(super) fn declaration(&mut self, owner: &str) -> Option<Statement<'t>> {
        let mut is_static = false;
        while let Some(modifier) = self.take_if(is_modifier) {
            is_static |= modifier.text == "static";
            self.take(PARENTHESES);
        }
        let captures = owner.is_empty() && self.depth > 1;
        let function = Function { owner: owner.to_owned(), is_static, captures, ..Function::default() };
        match self.unread.pop()?.text {
            "let" | "var" => return self.variable(function),
            "func" => {
                let name = self.take_name();
                self.function(Function { name, ..function });
            }
            "init" => self.function(Function { name: "init", is_static: true, ..function }),
            "case" => self.enum_cases(owner),
            "struct" | "class" | "enum" | "extension" => self.type_members(owner),
            ";" => {}
            _ => drop(self.take_until(|token| token.starts_line || token.is_symbol(b';'))),
        }
        None
    }

    fn variable(&mut self, property: Function<'t>) -> Option<Statement<'t>> {
        let names = self.pattern();
        let type_name = self.type_annotation(&property.owner);
        let body = if self.peek().is_some_and(|token| token.kind == BRACES) {
            self.block()
        } else {
            let value = if self.eat_symbol(b'=') {
                self.expression(Braces::Closure)
            } else {
                Expression::Name("nil")
            };
            if property.owner.is_empty() {
                return Some(Statement::Variable { names, type_name, value });
            }
            vec![Statement::Return(value)]
        };
        let name = names.first()?;
        self.functions.push(Function {
            name,
            kind: FunctionKind::Property,
            result_type: type_name,
            body,
            ..property
        });
        None
    }

    /// A name, or the names in a tuple.
    pub(super) fn pattern(&mut self) -> Vec<&'t str> {
        match self.take(PARENTHESES) {
            Some(tuple) => self.items(tuple, Self::take_name),
            None => vec![self.take_name()],
        }
    }

    fn function(&mut self, mut function: Function<'t>) {
        self.take_until(|token| token.kind == PARENTHESES);
        let Some(list) = self.unread.pop() else { return };
        function.parameters = self.items(list, |parser| parser.parameter(&function.owner));
        let result = self.take_until(|token| token.kind == BRACES);
        function.result_type = self.type_name(&result, &function.owner);
        function.body = self.block();
        if function.name == "init" {
            function.body.push(Statement::Return(Expression::Name("self")));
        }
        self.functions.push(function);
    }

    fn parameter(&mut self, owner: &str) -> Parameter<'t> {
        let label = self.take_name();
        let name = self.take(TokenKind::Word).map_or(label, |word| word.text);
        let written_type = self.take_until(|token| token.is_symbol(b'=') || token.is_symbol(b','));
        Parameter {
            label: if label == "_" { "" } else { label },
            name,
            type_name: self.type_name(&written_type, owner),
            is_variadic: written_type.last().is_some_and(|token| token.is_symbol(b'.')),
            default: self.eat_symbol(b'=').then(|| self.expression(Braces::Closure)),
        }
    }

    pub(super) fn closure(&mut self, braces: Token<'t>) -> FunctionId {
        let function = self.within(braces.span(), |parser| {
            let parameters = parser.closure_parameters();
            Function { captures: true, parameters, body: parser.statements(), ..Function::default() }
        });
        self.functions.push(function)
    }

    /// The names before `in`, where the closure has them.
    fn closure_parameters(&mut self) -> Vec<Parameter<'t>> {
        let ends_header = |token: &&Token<'_>| {
            token.is_word("in") || token.is_word("for") || token.kind == BRACES || token.is_symbol(b'=')
        };
        if !self.upcoming().find(ends_header).is_some_and(|token| token.is_word("in")) {
            return Vec::new();
        }
        self.take(BRACKETS);
        let mut names = self.pattern();
        while self.eat_symbol(b',') {
            names.push(self.take_name());
        }
        self.take_until(|token| token.is_word("in"));
        self.unread.pop();
        names.into_iter().map(|name| Parameter { name, ..Parameter::default() }).collect()
    }

    fn type_members(&mut self, outer: &str) {
        let head = self.take_until(|token| token.kind == BRACES);
        // In `extension Array where Element == Target`, the members belong with `Target`.
        let is_constrained = head.iter().any(|token| token.is_word("where"));
        let name = head.split(|token| !is_constrained && token.is_symbol(b':')).next().unwrap_or_default();
        let name = self.type_name(name, "");
        let owner = if outer.is_empty() { name } else { format!("{outer}.{name}") };
        let Some(braces) = self.unread.pop() else { return };
        self.within(braces.span(), |parser| {
            while parser.peek().is_some() {
                parser.declaration(&owner);
            }
        });
    }

    fn enum_cases(&mut self, owner: &str) {
        while let Some(Token { text: name, .. }) = self.take(TokenKind::Word) {
            self.take(PARENTHESES);
            let raw_value = if self.eat_symbol(b'=') {
                self.expression(Braces::Block)
            } else {
                Expression::Text(name.to_owned())
            };
            self.functions.push(Function {
                name,
                kind: FunctionKind::Case,
                owner: owner.to_owned(),
                is_static: true,
                body: vec![Statement::Return(raw_value)],
                ..Function::default()
            });
            if !self.eat_symbol(b',') {
                break;
            }
        }
    }

    /// The type after a `:`, if one follows.
    pub(super) fn type_annotation(&mut self, owner: &str) -> String {
        if !self.eat_symbol(b':') {
            return String::new();
        }
        let written = self.take_until(|token| {
            token.starts_line || token.kind == BRACES || token.is_symbol(b'=') || token.is_symbol(b';')
        });
        self.type_name(&written, owner)
    }

    /// The last dotted name in a type. An array or optional goes by the name of its element.
    fn type_name(&self, written: &[Token<'t>], owner: &str) -> String {
        let opened = written.iter().flat_map(|token| match token.kind {
            BRACKETS => Lexer::new(self.text, token.span()).collect(),
            _ => vec![*token],
        });
        let (mut path, mut follows_dot) = (Vec::new(), false);
        for token in opened {
            if token.kind == TokenKind::Word {
                path.truncate(if follows_dot { path.len() } else { 0 });
                path.push(if token.text == "Self" { owner } else { token.text });
            }
            follows_dot = token.is_symbol(b'.');
        }
        path.strip_prefix(&["PackageDescription"]).unwrap_or(&path).join(".")
    }
}

fn is_modifier(token: &Token<'_>) -> bool {
    token.kind == TokenKind::Attribute || MODIFIERS.iter().any(|word| token.is_word(word))
}
