//! Statements and control flow.

use super::super::syntax::{Arm, Case, Condition, Expression, Statement};
use super::expressions::Braces;
use super::{BRACES, Parser};
use crate::swift::{Token, TokenKind};

impl<'t> Parser<'t> {
    /// The statements up to the end of the group, or up to the next case of a `switch`.
    pub(super) fn statements(&mut self) -> Vec<Statement<'t>> {
        let mut statements = Vec::new();
        while self.peek().is_some_and(|token| !starts_case(&token)) {
            let unread = self.unread.len();
            statements.extend(self.statement());
            if self.unread.len() == unread {
                self.unread.pop();
            }
        }
        statements
    }

    pub(super) fn block(&mut self) -> Vec<Statement<'t>> {
        self.take_until(|token| token.kind == BRACES);
        let Some(braces) = self.unread.pop() else { return Vec::new() };
        self.within(braces.span(), Self::statements)
    }

    pub(super) fn statement(&mut self) -> Option<Statement<'t>> {
        if self.is_at_declaration() {
            return self.declaration("");
        }
        let parse: fn(&mut Self) -> Option<Statement<'t>> = match self.peek()? {
            token if token.is_symbol(b';') => |_| None,
            token if token.kind != TokenKind::Word => return Some(self.assignment_or_expression()),
            token => match token.text {
                "if" => Self::if_statement,
                "guard" => |parser| Some(Statement::Guard(parser.arm())),
                "switch" => Self::switch,
                "for" => Self::for_loop,
                "while" | "repeat" => Self::uncounted_loop,
                "do" | "defer" => |parser| Some(Statement::If(vec![parser.arm()])),
                "catch" => Self::unused_block,
                "return" => Self::return_statement,
                "break" => |_| Some(Statement::Break),
                "continue" => |_| Some(Statement::Continue),
                _ => return Some(self.assignment_or_expression()),
            },
        };
        self.unread.pop();
        parse(self)
    }

    fn assignment_or_expression(&mut self) -> Statement<'t> {
        let place = self.expression(Braces::Closure);
        match self.take_operator(&["=", "+=", "-=", "*=", "/="]) {
            None => Statement::Expression(place),
            Some("=") => Statement::Assign { place, value: self.expression(Braces::Closure) },
            Some("+=") => Statement::Add { place, value: self.expression(Braces::Closure) },
            Some(_) => Statement::Assign { place, value: Expression::Unknown },
        }
    }

    fn if_statement(&mut self) -> Option<Statement<'t>> {
        let mut arms = vec![self.arm()];
        while self.eat_word("else") {
            self.eat_word("if");
            arms.push(self.arm());
        }
        Some(Statement::If(arms))
    }

    /// Any conditions, and the block after them.
    fn arm(&mut self) -> Arm<'t> {
        let mut conditions = Vec::new();
        let ends_conditions = |token: &Token<'_>| token.kind == BRACES || token.is_word("else");
        while self.peek().is_some_and(|token| !ends_conditions(&token)) {
            let mut condition = self.condition();
            if !self.take_until(|token| token.is_symbol(b',') || ends_conditions(token)).is_empty() {
                condition.value = Expression::Unknown;
            }
            conditions.push(condition);
            self.eat_symbol(b',');
        }
        Arm { conditions, body: self.block() }
    }

    fn condition(&mut self) -> Condition<'t> {
        if !self.eat_word("let") && !self.eat_word("var") {
            return Condition { binding: None, value: self.expression(Braces::Block) };
        }
        let name = self.take_name();
        self.type_annotation("");
        let value =
            if self.eat_symbol(b'=') { self.expression(Braces::Block) } else { Expression::Name(name) };
        Condition { binding: Some(name), value }
    }

    fn switch(&mut self) -> Option<Statement<'t>> {
        let subject = self.expression(Braces::Block);
        let braces = self.take(BRACES)?;
        let cases = self.within(braces.span(), |parser| std::iter::from_fn(|| parser.case()).collect());
        Some(Statement::Switch { subject, cases })
    }

    fn case(&mut self) -> Option<Case<'t>> {
        let mut patterns = Vec::new();
        let mut has_more = self.take_if(starts_case)?.is_word("case");
        while has_more {
            patterns.push(self.expression(Braces::Block));
            has_more = self.eat_symbol(b',');
        }
        // Bindings and `where` clauses are not evaluated.
        if !self.take_until(|token| token.is_symbol(b':')).is_empty() {
            patterns = vec![Expression::Unknown];
        }
        self.unread.pop();
        Some(Case { patterns, body: self.statements() })
    }

    fn for_loop(&mut self) -> Option<Statement<'t>> {
        let names = self.pattern();
        self.take_until(|token| token.is_word("in"));
        self.unread.pop();
        let sequence = self.expression(Braces::Block);
        self.eat_word("where");
        Some(Statement::For { names, sequence, arm: self.arm() })
    }

    /// `while` and `repeat` are loops over an unknown sequence.
    fn uncounted_loop(&mut self) -> Option<Statement<'t>> {
        let arm = Arm { conditions: Vec::new(), body: self.block() };
        if self.take_if(|token| token.is_word("while") && !token.starts_line).is_some() {
            self.expression(Braces::Block);
        }
        Some(Statement::For { names: Vec::new(), sequence: Expression::Unknown, arm })
    }

    fn unused_block(&mut self) -> Option<Statement<'t>> {
        self.take_until(|token| token.kind == BRACES);
        self.unread.pop();
        None
    }

    fn return_statement(&mut self) -> Option<Statement<'t>> {
        let has_value = self.peek().is_some_and(|token| !starts_case(&token) && !token.is_symbol(b';'));
        Some(Statement::Return(if has_value {
            self.expression(Braces::Closure)
        } else {
            Expression::Unknown
        }))
    }
}

fn starts_case(token: &Token<'_>) -> bool {
    token.is_word("case") || token.is_word("default")
}
