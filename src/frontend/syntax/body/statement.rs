//! Statements.

use std::ops::Range;

use super::Parser;
use crate::frontend::syntax::declarator::declarator;
use crate::frontend::syntax::{Limit, Tokens};
use crate::model::body::{Expr, Statement};

impl Parser<'_, '_> {
    pub(super) fn statements(&mut self) -> Result<Vec<Statement>, Limit> {
        let mut statements = Vec::new();
        while !self.is_done() {
            let start = self.at;
            self.statement(&mut statements)?;
            self.at = self.at.max(start + 1);
        }
        statements.shrink_to_fit();
        Ok(self.dialect.statements(statements))
    }

    /// The body of an `if`, a loop or the like.
    fn branch(&mut self) -> Result<Vec<Statement>, Limit> {
        self.nested(|parser| {
            if parser.is(b'{') {
                return parser.bracketed(Self::statements);
            }
            let mut statements = Vec::with_capacity(1);
            parser.statement(&mut statements)?;
            Ok(parser.dialect.statements(statements))
        })
    }

    fn statement(&mut self, out: &mut Vec<Statement>) -> Result<(), Limit> {
        while let Some(label) = self.label()? {
            out.push(label);
        }
        if self.is(b'{') {
            out.push(Statement::Scope(self.branch()?));
            return Ok(());
        }
        let keyword_at = self.at + usize::from(self.is(b'@'));
        let keyword = self.tokens.word(keyword_at).unwrap_or_default();
        let start = std::mem::replace(&mut self.at, keyword_at + 1);
        let statement = match keyword {
            "if" => self.conditional_statement(out)?,
            "for" if self.is(b'(') => self.for_loop()?,
            "while" => {
                let condition = Some(self.condition(out)?);
                Statement::Loop { condition, step: None, body: self.branch()?, tests_first: true }
            }
            "do" => {
                let mut body = self.branch()?;
                self.eat("while");
                let condition = Some(self.condition(&mut body)?);
                self.eat(";");
                Statement::Loop { condition, step: None, body, tests_first: false }
            }
            "switch" => Statement::Switch { value: self.condition(out)?, body: self.branch()? },
            "try" if self.is(b'{') => self.try_statement()?,
            "autoreleasepool" if self.is(b'{') => Statement::Scope(self.branch()?),
            "synchronized" if self.is(b'(') => {
                let lock = self.condition(out)?;
                out.push(Statement::Expr(lock));
                Statement::Scope(self.branch()?)
            }
            // A handler whose `@try` is hidden in a macro that was not found.
            "catch" if self.is(b'(') => {
                self.at = self.after(self.at);
                Statement::Try { body: Vec::new(), handlers: vec![self.branch()?], finally: Vec::new() }
            }
            "finally" if self.is(b'{') => Statement::Scope(self.branch()?),
            "return" => Statement::Return(self.terminated()?),
            "throw" => Statement::Throw(self.terminated()?),
            "break" | "continue" | "goto" => {
                let label = self.tokens.word(self.at);
                self.at = self.statement_end() + 1;
                match keyword {
                    "break" => Statement::Break,
                    "continue" => Statement::Continue,
                    _ => label.map_or(Statement::GotoAny, |label| Statement::Goto(label.into())),
                }
            }
            "typedef" | "using" | "__label__" => {
                self.at = self.statement_end() + 1;
                return Ok(());
            }
            "else" => return Ok(()),
            _ => {
                self.at = start;
                return self.simple_statement(out);
            }
        };
        out.push(statement);
        Ok(())
    }

    /// A label, a `case` or a `default`, if one stands at the cursor.
    fn label(&mut self) -> Result<Option<Statement>, Limit> {
        let Some(word) = self.tokens.word(self.at) else { return Ok(None) };
        if word == "case" {
            let end = self.find(self.at..self.tokens.len(), ":").unwrap_or(self.tokens.len());
            let value = self.within(self.at + 1..end, Self::sequence)?;
            self.at = end + 1;
            return Ok(Some(Statement::Case(Some(value))));
        }
        if !self.tokens.is(self.at + 1, b':') {
            return Ok(None);
        }
        self.at += 2;
        Ok(Some(if word == "default" { Statement::Case(None) } else { Statement::Label(word.into()) }))
    }

    fn try_statement(&mut self) -> Result<Statement, Limit> {
        let (body, mut handlers) = (self.branch()?, Vec::new());
        while self.eat_keyword("catch") {
            self.at = self.after(self.at);
            handlers.push(self.branch()?);
        }
        let finally = if self.eat_keyword("finally") { self.branch()? } else { Vec::new() };
        Ok(Statement::Try { body, handlers, finally })
    }

    /// Moves past a keyword, with or without an `@`.
    fn eat_keyword(&mut self, keyword: &str) -> bool {
        let at = self.at + usize::from(self.is(b'@'));
        let is_found = self.tokens.word(at) == Some(keyword);
        if is_found {
            self.at = at + 1;
        }
        is_found
    }

    fn conditional_statement(&mut self, out: &mut Vec<Statement>) -> Result<Statement, Limit> {
        self.eat("constexpr");
        let condition = self.condition(out)?;
        let then = self.branch()?;
        let otherwise = if self.eat("else") { self.branch()? } else { Vec::new() };
        Ok(Statement::If { condition, then, otherwise })
    }

    /// The parenthesized part of an `if`. What it declares is added to `out`.
    fn condition(&mut self, out: &mut Vec<Statement>) -> Result<Expr, Limit> {
        if !self.is(b'(') {
            return Ok(Expr::Other(Vec::new()));
        }
        self.bracketed(|parser| {
            if parser.starts_declaration() && parser.find(parser.at..parser.tokens.len(), "=").is_some() {
                parser.declaration(out)?;
            }
            parser.sequence()
        })
    }

    fn for_loop(&mut self) -> Result<Statement, Limit> {
        let header = self.contents(self.at);
        let is_counted = self.find(header.clone(), ";").is_some();
        let separator = self
            .find(header.clone(), "in")
            .or_else(|| self.find(header.clone(), ":"))
            .filter(|_| !is_counted);
        let element = separator.and_then(|at| Some((at, declarator(self.tokens, header.start..at)?)));
        let Some((separator, element)) = element else { return self.counted_loop(header) };
        let collection = self.within(separator + 1..header.end, Self::sequence)?;
        self.at = header.end + 1;
        self.declare_cxx_parameters(header.start..separator);
        Ok(Statement::ForEach { variable: element.variable(self.tokens), collection, body: self.branch()? })
    }

    /// `for (start; condition; step)`.
    fn counted_loop(&mut self, header: Range<usize>) -> Result<Statement, Limit> {
        let part_from = |start: usize| start..self.find(start..header.end, ";").unwrap_or(header.end);
        let start = part_from(header.start);
        let condition = part_from(start.end + 1);
        let step = condition.end + 1..header.end;
        let mut statements = self.within(start, Self::statements)?;
        let mut optional =
            |part: Range<usize>| (!part.is_empty()).then(|| self.within(part, Self::sequence)).transpose();
        let (condition, step) = (optional(condition)?, optional(step)?);
        self.at = header.end + 1;
        statements.push(Statement::Loop { condition, step, body: self.branch()?, tests_first: true });
        Ok(Statement::Scope(statements))
    }

    fn simple_statement(&mut self, out: &mut Vec<Statement>) -> Result<(), Limit> {
        if self.starts_declaration() {
            return self.declaration(out);
        }
        out.extend(self.terminated()?.map(Statement::Expr));
        Ok(())
    }

    /// An expression, if there is one, and its `;`, which an unknown macro may lack.
    fn terminated(&mut self) -> Result<Option<Expr>, Limit> {
        if self.is_done() || self.eat(";") {
            return Ok(None);
        }
        let mut expr = self.expression()?;
        if self.is(b',') {
            let mut parts = vec![expr];
            while self.eat(",") {
                parts.push(self.expression()?);
            }
            expr = Expr::Other(parts);
        }
        self.eat(";");
        Ok(Some(expr))
    }

    pub(super) fn statement_end(&self) -> usize {
        self.find(self.at..self.tokens.len(), ";").unwrap_or(self.tokens.len())
    }

    /// The first `text` in `range` that no bracket encloses.
    pub(super) fn find(&self, range: Range<usize>, text: &str) -> Option<usize> {
        let indices = std::iter::successors(Some(range.start), |index| Some(self.after(*index)));
        indices.take_while(|index| *index < range.end).find(|index| self.tokens.text(*index) == text)
    }
}
