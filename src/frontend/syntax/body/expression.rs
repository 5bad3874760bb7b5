//! Operators. Only those that decide control flow keep their meaning.

use super::Parser;
use super::primary::Bracketed;
use crate::frontend::syntax::declarator::{
    is_builtin_type, is_qualifier, is_typeof, points_to_code, type_name,
};
use crate::frontend::syntax::{Limit, TokenKind, Tokens};
use crate::model::body::{Expr, Operator};

impl Parser<'_, '_> {
    /// Every expression up to the end, whatever separates them.
    pub(super) fn list(&mut self) -> Result<Vec<Expr>, Limit> {
        let mut items = Vec::with_capacity(usize::from(!self.is_done()));
        while !self.is_done() {
            if matches!(self.kind(), TokenKind::Punct(b',' | b':' | b';')) {
                self.at += 1;
                continue;
            }
            // The `.name =` of a designated initializer assigns no variable.
            if self.is(b'.') && self.tokens.is(self.at + 2, b'=') {
                self.at += 3;
                continue;
            }
            let start = self.at;
            items.push(self.expression()?);
            self.at = self.at.max(start + 1);
        }
        Ok(items)
    }

    pub(super) fn sequence(&mut self) -> Result<Expr, Limit> {
        let mut items = self.list()?;
        Ok(if items.len() == 1 { items.remove(0) } else { Expr::Other(items) })
    }

    pub(super) fn expression(&mut self) -> Result<Expr, Limit> {
        self.nested(|parser| {
            let left = parser.binary(0)?;
            if parser.eat("?") {
                let then = if parser.is(b':') { None } else { Some(Box::new(parser.expression()?)) };
                parser.eat(":");
                return Ok(Expr::Conditional {
                    condition: Box::new(left),
                    then,
                    otherwise: Box::new(parser.expression()?),
                });
            }
            if parser.eat("=") {
                return Ok(Expr::Assign {
                    target: Box::new(left),
                    value: Box::new(parser.expression()?),
                    also_reads: false,
                });
            }
            if matches!(parser.text(), "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>=")
            {
                parser.at += 1;
                return Ok(update(left, vec![parser.expression()?]));
            }
            Ok(left)
        })
    }

    /// Takes the operators that bind at least as tightly as `loosest`. Arithmetic binds tighter than any.
    fn binary(&mut self, loosest: usize) -> Result<Expr, Limit> {
        let mut left = self.arithmetic()?;
        while let Some((level, operator)) = self.operator().filter(|(level, _)| *level >= loosest) {
            self.at += 1;
            self.deepen()?;
            left = Expr::Binary { operator, left: Box::new(left), right: Box::new(self.binary(level + 1)?) };
        }
        Ok(left)
    }

    fn operator(&self) -> Option<(usize, Operator)> {
        match self.text() {
            "||" => Some((0, Operator::Or)),
            "&&" => Some((1, Operator::And)),
            "==" => Some((2, Operator::Equal)),
            "!=" => Some((2, Operator::NotEqual)),
            _ => None,
        }
    }

    fn arithmetic(&mut self) -> Result<Expr, Limit> {
        let first = self.unary()?;
        if !self.is_at_arithmetic() {
            return Ok(first);
        }
        let mut operands = vec![first];
        while self.is_at_arithmetic() {
            self.at += 1;
            operands.push(self.unary()?);
        }
        Ok(self.dialect.expr(Expr::Other(operands)))
    }

    fn is_at_arithmetic(&self) -> bool {
        matches!(
            self.text(),
            "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "<" | ">" | "<=" | ">=" | "<<" | ">>"
        )
    }

    fn unary(&mut self) -> Result<Expr, Limit> {
        let depth = self.depth;
        self.deepen()?;
        let start = self.at;
        self.at += 1;
        let expr = match self.tokens.text(start) {
            "!" => Expr::Not(Box::new(self.unary()?)),
            "&" => Expr::AddressOf(Box::new(self.unary()?)),
            "*" => {
                let pointer = self.unary()?;
                let pointee =
                    self.type_from(start + 1).map(|found| found.pointee().cloned().unwrap_or(found));
                self.note_type(start, pointee);
                Expr::Deref(Box::new(pointer))
            }
            "new" if self.dialect.cxx_names().is_some() => self.new_expression(start)?,
            "-" | "+" | "~" => Expr::Other(vec![self.unary()?]),
            "++" | "--" => update(self.unary()?, Vec::new()),
            "new" | "delete" if self.kind() == TokenKind::Word => self.unary()?,
            "__extension__" => self.unary()?,
            "sizeof" | "alignof" | "__alignof__" => {
                self.at = self.after(self.at);
                Expr::Other(Vec::new())
            }
            "(" if self.is_cast(start) => {
                let contents = self.contents(start);
                self.at = contents.end + 1;
                if self.receiver_at == Some(start) {
                    self.receiver_at = Some(self.at);
                }
                let value = self.unary()?;
                match type_name(self.tokens, contents.clone())
                    .filter(|_| self.tokens.is(contents.end - 1, b'*'))
                {
                    Some(type_name) if !is_builtin_type(&type_name) => {
                        Expr::Cast { type_name, value: Box::new(value) }
                    }
                    _ => value,
                }
            }
            _ => {
                self.at = start;
                self.postfix()?
            }
        };
        self.depth = depth;
        Ok(self.dialect.expr(expr))
    }

    /// Without typedefs, `(T)x` is told from `(x)` by its shape and by what follows.
    fn is_cast(&self, open: usize) -> bool {
        let (tokens, contents) = (self.tokens, self.contents(open));
        let Some(first) = tokens.word(open + 1).filter(|_| contents.end + 1 < tokens.len()) else {
            return false;
        };
        if is_qualifier(first) || is_typeof(first) || is_builtin_type(first) {
            return true;
        }
        let mut index = contents.start;
        while index < contents.end {
            index = match (tokens.kind(index), tokens.text(index)) {
                (TokenKind::Word, _) | (_, "::") => index + 1,
                (_, "*") if tokens.word(index + 1).is_none_or(is_qualifier) => index + 1,
                (_, "<") => match tokens.skip_angles(index) {
                    Some(end) => end,
                    None => return false,
                },
                (_, "(") => return points_to_code(tokens, index),
                _ => return false,
            };
        }
        let next = contents.end + 1;
        // In `[(receiver) selector]` the word is no operand.
        let is_selector =
            self.receiver_at == Some(open) && (next + 1 == tokens.len() || tokens.is(next + 1, b':'));
        match tokens.kind(next) {
            _ if contents.len() > 1 => true,
            TokenKind::Word => !is_selector,
            TokenKind::Number
            | TokenKind::String
            | TokenKind::Character
            | TokenKind::Punct(b'(' | b'[' | b'{' | b'@' | b'^' | b'!' | b'~') => true,
            _ => false,
        }
    }

    fn postfix(&mut self) -> Result<Expr, Limit> {
        let start = self.at;
        let primary = self.primary()?;
        let mut expr = self.dialect.expr(primary);
        loop {
            let member = self.tokens.word(self.at + 1);
            if let Some(meaning) = self.member_at_cursor(start) {
                expr = self.member_use(start, expr, meaning)?;
                self.deepen()?;
                continue;
            }
            expr = match (self.text(), member) {
                ("(", _) => {
                    let (place, arguments) = (self.place_with_arguments(start), self.bracketed(Self::list)?);
                    Expr::Call { callee: Box::new(expr), arguments, place }
                }
                ("[", _) => match self.message()? {
                    // An unknown macro without its `;`, and then a statement.
                    Bracketed::Send(send) => Expr::Other(vec![expr, self.dialect.expr(send)]),
                    Bracketed::Operand(index) => Expr::Index { base: Box::new(expr), index: Box::new(index) },
                },
                (".", Some(name)) => {
                    self.at += 2;
                    Expr::Dot { base: Box::new(expr), name: name.into(), place: self.place(self.at - 1) }
                }
                ("->", Some(name)) => {
                    self.at += 2;
                    Expr::Arrow { base: Box::new(expr), name: name.into() }
                }
                ("++" | "--", _) => {
                    self.at += 1;
                    update(expr, Vec::new())
                }
                _ => return Ok(expr),
            };
            expr = self.dialect.expr(expr);
            self.deepen()?;
        }
    }
}

fn update(target: Expr, operands: Vec<Expr>) -> Expr {
    Expr::Assign { target: Box::new(target), value: Box::new(Expr::Other(operands)), also_reads: true }
}
