//! Statements and local declarations.

use std::ops::Range;

use super::Parser;
use crate::frontend::syntax::declarator::{
    InitialValue, declarator, declarators, is_attribute, is_builtin_type, is_macro_like, is_qualifier,
    is_typeof, points_to_code,
};
use crate::frontend::syntax::{Limit, TokenKind, Tokens};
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
            Ok(statements)
        })
    }

    fn statement(&mut self, out: &mut Vec<Statement>) -> Result<(), Limit> {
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
            "while" | "switch" => {
                let condition = self.condition(out)?;
                out.push(Statement::Expr(condition));
                Statement::Maybe(self.branch()?)
            }
            "do" => {
                let mut body = self.branch()?;
                if self.eat("while") {
                    let condition = self.condition(&mut body)?;
                    body.push(Statement::Expr(condition));
                }
                self.eat(";");
                Statement::Scope(body)
            }
            "try" | "finally" | "autoreleasepool" if self.is(b'{') => Statement::Scope(self.branch()?),
            "synchronized" if self.is(b'(') => {
                let lock = self.condition(out)?;
                out.push(Statement::Expr(lock));
                Statement::Scope(self.branch()?)
            }
            "catch" if self.is(b'(') => {
                self.at = self.after(self.at);
                Statement::Failure(self.branch()?)
            }
            "return" => Statement::Return(self.terminated()?),
            "throw" => Statement::Failure(self.terminated()?.map(Statement::Expr).into_iter().collect()),
            "break" | "continue" | "goto" => {
                self.at = self.statement_end() + 1;
                Statement::Jump
            }
            "typedef" | "using" => {
                self.at = self.statement_end() + 1;
                return Ok(());
            }
            "case" => {
                self.at = self.find(self.at..self.tokens.len(), ":").unwrap_or(self.tokens.len()) + 1;
                return Ok(());
            }
            "else" => return Ok(()),
            label if !label.is_empty() && self.eat(":") => return Ok(()),
            _ => {
                self.at = start;
                return self.simple_statement(out);
            }
        };
        out.push(statement);
        Ok(())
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
        let Some((separator, element)) = element else {
            let mut statements = self.bracketed(Self::statements)?;
            statements.push(Statement::Maybe(self.branch()?));
            return Ok(Statement::Scope(statements));
        };
        let collection = self.within(separator + 1..header.end, Self::sequence)?;
        self.at = header.end + 1;
        Ok(Statement::ForEach { variable: element.variable(self.tokens), collection, body: self.branch()? })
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

    /// Whether a type and then a name stand at the cursor.
    fn starts_declaration(&self) -> bool {
        let tokens = self.tokens;
        let Some(first) = tokens.word(self.at) else { return false };
        if is_qualifier(first) || is_attribute(first) || is_typeof(first) {
            return first != "__extension__" && !first.contains("asm");
        }
        let mut index = self.at + 1;
        loop {
            match tokens.text(index) {
                "::" => index += 2,
                "<" => match tokens.skip_angles(index) {
                    Some(end) => index = end,
                    None => return false,
                },
                "*" | "&" => index += 1,
                "(" => return index == self.at + 1 && points_to_code(tokens, index),
                _ => break,
            }
        }
        let is_macro_statement = is_macro_like(first) && index == self.at + 1 && !is_builtin_type(first);
        tokens.kind(index) == TokenKind::Word && !is_macro_statement && !matches!(first, "new" | "delete")
    }

    fn declaration(&mut self, out: &mut Vec<Statement>) -> Result<(), Limit> {
        let range = self.at..self.statement_end();
        self.at = range.end + 1;
        let found = declarators(self.tokens, range.clone());
        let specifiers = range.start..found.first().map_or(range.start, |first| first.name_index);
        if self.find(specifiers.clone(), "extern").is_some() {
            return Ok(());
        }
        let is_static = self.find(specifiers, "static").is_some();
        for declared in found {
            let variable = declared.variable(self.tokens);
            let constructor =
                variable.type_name.clone().filter(|name| !declared.is_pointer && !is_builtin_type(name));
            let value = match (declared.value, constructor) {
                (InitialValue::Assigned(range) | InitialValue::Braced(range), _) => {
                    Some(self.within(range, Self::sequence)?)
                }
                (InitialValue::Parenthesized(range), Some(class)) => {
                    let place = self.place(declared.name_index);
                    let arguments = self.within(range, Self::list)?;
                    Some(Expr::Call { callee: Box::new(Expr::Name(class, place)), arguments, place })
                }
                (InitialValue::Parenthesized(_), None) => continue,
                (InitialValue::None, _) => None,
            };
            out.push(Statement::Declare { variable, is_static, value });
        }
        Ok(())
    }

    fn statement_end(&self) -> usize {
        self.find(self.at..self.tokens.len(), ";").unwrap_or(self.tokens.len())
    }

    /// The first `text` in `range` that no bracket encloses.
    fn find(&self, range: Range<usize>, text: &str) -> Option<usize> {
        let indices = std::iter::successors(Some(range.start), |index| Some(self.after(*index)));
        indices.take_while(|index| *index < range.end).find(|index| self.tokens.text(*index) == text)
    }
}
