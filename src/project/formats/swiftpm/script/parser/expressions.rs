//! Expressions, by Swift's precedence.

use super::super::syntax::{Argument, Expression, Function, Statement, Suffix};
use super::{BRACES, BRACKETS, PARENTHESES, Parser};
use crate::swift::{StringPart, Token, TokenKind, string_parts};

/// The binary operators, from the loosest to the tightest.
const PRECEDENCE: [&[&str]; 7] = [
    &["||"],
    &["&&"],
    &["==", "!=", "<", "<=", ">", ">="],
    &["??"],
    &["..<", "..."],
    &["+", "-"],
    &["*", "/", "%"],
];

/// What braces after an expression are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Braces {
    Closure,
    /// The body of the `if` or `for` that the expression belongs to.
    Block,
}

impl<'t> Parser<'t> {
    pub(super) fn expression(&mut self, braces: Braces) -> Expression<'t> {
        let condition = self.operations(0, braces);
        if !self.eat_symbol(b'?') {
            return condition;
        }
        let choice = self.deeper(|parser| {
            let first = parser.expression(braces);
            parser.eat_symbol(b':');
            Expression::Choice(Box::new([condition, first, parser.expression(braces)]))
        });
        choice.unwrap_or(Expression::Unknown)
    }

    fn operations(&mut self, level: usize, braces: Braces) -> Expression<'t> {
        let Some(operators) = PRECEDENCE.get(level) else { return self.prefixed(braces) };
        let first = self.operations(level + 1, braces);
        let mut rest = Vec::new();
        while let Some(operator) = self.take_operator(operators) {
            rest.push((operator, self.operations(level + 1, braces)));
        }
        if rest.is_empty() { first } else { Expression::Operations(Box::new(first), rest) }
    }

    fn prefixed(&mut self, braces: Braces) -> Expression<'t> {
        if self.eat_word("try") {
            self.take_operator(&["?", "!"]);
        }
        let operator = self.take_operator(&["!", "&", "-"]);
        let operand = self.operand();
        let suffixes = self.suffixes(braces);
        self.skip_cast();
        let value =
            if suffixes.is_empty() { operand } else { Expression::Chain(Box::new(operand), suffixes) };
        match operator {
            None => value,
            Some("!") => Expression::Not(Box::new(value)),
            Some("&") => Expression::Inout(Box::new(value)),
            Some(_) => Expression::Unknown,
        }
    }

    /// `as Type` changes no value.
    fn skip_cast(&mut self) {
        if self.eat_word("as") {
            self.take_operator(&["?", "!"]);
            while self.unread.pop().is_some() && self.is_at_attached(b'.') {
                self.unread.pop();
            }
            self.skip_unwrapping();
        }
    }

    /// `?` and `!` change no value either, since every member of `nil` is `nil`.
    fn skip_unwrapping(&mut self) {
        if (self.is_at_attached(b'?') || self.is_at_attached(b'!')) && self.peek_operator().len() == 1 {
            self.unread.pop();
        }
    }

    fn operand(&mut self) -> Expression<'t> {
        match self.peek() {
            Some(token) if token.is_symbol(b'.') => return Expression::ImpliedType,
            Some(token) if token.is_word("if") || token.is_word("switch") => {
                return self.statement_as_value();
            }
            _ => {}
        }
        let starts_operand =
            |token: &Token<'_>| !matches!(token.kind, TokenKind::Symbol(symbol) if symbol != b'\\');
        let Some(token) = self.take_if(starts_operand) else { return Expression::Unknown };
        match token.kind {
            TokenKind::Word => self.name_or_number(token.text),
            TokenKind::Literal => self.string(token),
            PARENTHESES => match <[_; 1]>::try_from(self.arguments(token)) {
                Ok([only]) => only.value,
                Err(parts) => Expression::Tuple(parts),
            },
            BRACKETS => self.collection(token),
            BRACES => Expression::Closure(self.closure(token)),
            TokenKind::Symbol(_) => self.key_path(),
            TokenKind::Directive if matches!(token.text, "file" | "filePath") => Expression::ManifestPath,
            _ => Expression::Unknown,
        }
    }

    fn name_or_number(&mut self, word: &'t str) -> Expression<'t> {
        if word.starts_with(char::is_uppercase) && self.is_at_attached(b'<') {
            // Generic arguments, as in `Set<String>()`.
            self.take_until(|token| token.is_symbol(b'>'));
            self.unread.pop();
        }
        word.parse().map_or(Expression::Name(word), Expression::Number)
    }

    /// `let value = if …` is a closure that is called at once.
    fn statement_as_value(&mut self) -> Expression<'t> {
        let statement = self.deeper(Self::statement).flatten();
        Expression::Chain(Box::new(self.closure_of(statement)), vec![Suffix::Call(Vec::new())])
    }

    /// `\.name` is the closure `{ $0.name }`.
    fn key_path(&mut self) -> Expression<'t> {
        self.take(TokenKind::Word);
        let members = Expression::Chain(Box::new(Expression::Name("$0")), self.suffixes(Braces::Block));
        self.closure_of(Some(Statement::Return(members)))
    }

    fn closure_of(&mut self, statement: Option<Statement<'t>>) -> Expression<'t> {
        let body = Vec::from_iter(statement);
        Expression::Closure(self.functions.push(Function { captures: true, body, ..Function::default() }))
    }

    fn suffixes(&mut self, braces: Braces) -> Vec<Suffix<'t>> {
        let mut suffixes = Vec::new();
        loop {
            self.skip_unwrapping();
            suffixes.push(if self.take_operator(&["."]).is_some() {
                let name = self.take_name();
                self.call_arguments(braces).map_or(Suffix::Member(name), |it| Suffix::Method(name, it))
            } else if let Some(arguments) = self.call_arguments(braces) {
                Suffix::Call(arguments)
            } else if let Some(brackets) = self.take_on_line(BRACKETS) {
                Suffix::Subscript(
                    self.arguments(brackets).into_iter().next().map_or(Expression::Unknown, |it| it.value),
                )
            } else {
                return suffixes;
            });
        }
    }

    /// The arguments in parentheses and the trailing closure, if either follows.
    fn call_arguments(&mut self, braces: Braces) -> Option<Vec<Argument<'t>>> {
        let mut arguments = self.take_on_line(PARENTHESES).map(|list| self.arguments(list));
        if braces == Braces::Closure
            && let Some(closure) = self.take_on_line(BRACES)
        {
            let value = Expression::Closure(self.closure(closure));
            arguments.get_or_insert_default().push(Argument { label: "", value });
        }
        arguments
    }

    fn take_on_line(&mut self, kind: TokenKind) -> Option<Token<'t>> {
        self.take_if(|token| token.kind == kind && !token.starts_line)
    }

    fn arguments(&mut self, group: Token<'t>) -> Vec<Argument<'t>> {
        self.items(group, |parser| {
            let is_labelled = parser.upcoming().nth(1).is_some_and(|token| token.is_symbol(b':'));
            let label = if is_labelled { parser.take_name() } else { "" };
            parser.eat_symbol(b':');
            Argument { label, value: parser.whole_item() }
        })
    }

    /// An expression, which is unknown unless it fills its item of a list.
    fn whole_item(&mut self) -> Expression<'t> {
        let value = self.expression(Braces::Closure);
        let is_whole = self.peek().is_none_or(|token| token.is_symbol(b',') || token.is_symbol(b':'));
        if is_whole { value } else { Expression::Unknown }
    }

    fn collection(&mut self, brackets: Token<'t>) -> Expression<'t> {
        if brackets.text.trim() == ":" {
            return Expression::Dictionary(Vec::new());
        }
        let items = self.items(brackets, |parser| {
            (parser.whole_item(), parser.eat_symbol(b':').then(|| parser.whole_item()))
        });
        if items.iter().all(|(_, value)| value.is_none()) {
            return Expression::List(items.into_iter().map(|(item, _)| item).collect());
        }
        let pairs = items.into_iter().map(|(key, value)| (key, value.unwrap_or(Expression::Unknown)));
        Expression::Dictionary(pairs.collect())
    }

    fn string(&mut self, literal: Token<'t>) -> Expression<'t> {
        let Some(parts) = string_parts(self.text, &literal) else { return Expression::Unknown };
        let parts = parts.into_iter().map(|part| match part {
            StringPart::Text(text) => Expression::Text(text),
            StringPart::Interpolation(code) => {
                self.within(code, |parser| Some(parser.whole_item())).unwrap_or(Expression::Unknown)
            }
        });
        Expression::Interpolated(parts.collect())
    }
}
