//! Operands: names, literals, message sends, blocks and lambdas.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Parser;
use crate::frontend::syntax::cxx_type::CxxType;
use crate::frontend::syntax::declarator::{is_attribute, parameters};
use crate::frontend::syntax::{Limit, TokenKind, Tokens, literal};
use crate::model::Name;
use crate::model::body::{Body, Expr};

/// What square brackets hold.
pub(super) enum Bracketed {
    Send(Expr),
    Operand(Expr),
}

impl Parser<'_, '_> {
    pub(super) fn primary(&mut self) -> Result<Expr, Limit> {
        match self.kind() {
            TokenKind::Word => self.name(),
            TokenKind::Operator if self.text() == "::" && self.tokens.word(self.at + 1).is_some() => {
                self.at += 1;
                self.name()
            }
            TokenKind::Number => {
                self.at += 1;
                Ok(literal::integer(self.tokens.text(self.at - 1))
                    .map_or(Expr::Other(Vec::new()), Expr::Integer))
            }
            TokenKind::String => Ok(self.string()),
            TokenKind::Punct(b'(') if self.tokens.is(self.at + 1, b'{') => {
                self.bracketed(|parser| parser.bracketed(Self::statements)).map(Expr::Statements)
            }
            TokenKind::Punct(b'(') => self.bracketed(Self::sequence),
            TokenKind::Punct(b'{') => self.bracketed(Self::list).map(Expr::Array),
            TokenKind::Punct(b'[') if self.is_at_lambda() => {
                let shares_variables = self.contents(self.at).any(|index| self.tokens.is(index, b'&'));
                self.at = self.after(self.at);
                self.closure(shares_variables)
            }
            TokenKind::Punct(b'[') => {
                self.receiver_at = Some(self.at + 1);
                self.message().map(|(Bracketed::Send(expr) | Bracketed::Operand(expr))| expr)
            }
            TokenKind::Punct(b'^') => {
                self.at += 1;
                self.closure(false)
            }
            TokenKind::Punct(b'@') => self.at_expression(),
            TokenKind::End | TokenKind::Punct(b';' | b',' | b':') => Ok(Expr::Other(Vec::new())),
            _ => {
                self.at += 1;
                Ok(Expr::Other(Vec::new()))
            }
        }
    }

    fn name(&mut self) -> Result<Expr, Limit> {
        let (start, place) = (self.at, self.place(self.at));
        let (mut path, mut type_arguments) = (SmallVec::<[&str; 4]>::new(), 0..0);
        loop {
            path.push(self.text());
            self.at += 1;
            if let Some(end) = self.type_arguments_end() {
                (type_arguments, self.at) = (self.at + 1..end - 1, end);
            }
            if self.text() != "::" || self.tokens.word(self.at + 1).is_none() {
                break;
            }
            self.at += 1;
        }
        if path[path.len() - 1].ends_with("_cast") && self.is(b'(') {
            let value = self.bracketed(Self::sequence)?;
            self.note_type(start, Some(CxxType::parse(self.tokens, type_arguments)));
            return Ok(value);
        }
        if let Some(expr) = self.cxx_name(start, &path, type_arguments)? {
            return Ok(expr);
        }
        Ok(Expr::Name(
            match path[..] {
                [.., outer, name] => Name::joined(&[outer, "::", name]),
                _ => path[0].into(),
            },
            place,
        ))
    }

    /// The end of `<…>` after a name, unless that is a comparison.
    pub(super) fn type_arguments_end(&self) -> Option<usize> {
        let end = if self.is(b'<') { self.tokens.skip_angles(self.at)? } else { return None };
        let is_receiver = self.tokens.is(self.at.wrapping_sub(2), b'[') && self.tokens.word(end).is_some();
        (is_receiver || matches!(self.tokens.text(end), "(" | "::" | "{")).then_some(end)
    }

    /// Adjacent literals are one string.
    fn string(&mut self) -> Expr {
        let mut parts = SmallVec::<[&str; 2]>::new();
        while self.kind() == TokenKind::String {
            parts.push(literal::unquote(self.text()));
            self.at += 1;
            self.at += usize::from(self.is(b'@') && self.tokens.kind(self.at + 1) == TokenKind::String);
        }
        Expr::String(Name::joined(&parts))
    }

    fn at_expression(&mut self) -> Result<Expr, Limit> {
        self.at += 1;
        match self.kind() {
            TokenKind::String => Ok(self.string()),
            TokenKind::Punct(b'[') => self.bracketed(Self::list).map(Expr::Array),
            TokenKind::Punct(b'{' | b'(') => self.bracketed(Self::list).map(Expr::Other),
            TokenKind::Word if self.tokens.is(self.at + 1, b'(') => {
                let (is_selector, contents) = (self.text() == "selector", self.contents(self.at + 1));
                self.at = contents.end + 1;
                let spelling = contents.map(|index| self.tokens.text(index));
                Ok(if is_selector { Expr::Selector(spelling.collect()) } else { Expr::Other(Vec::new()) })
            }
            kind => {
                self.at +=
                    usize::from(matches!(kind, TokenKind::Word | TokenKind::Number | TokenKind::Character));
                Ok(Expr::Other(Vec::new()))
            }
        }
    }

    /// `[self](int a) { }` starts as a message does.
    fn is_at_lambda(&self) -> bool {
        let next = self.after(self.at);
        let is_plain =
            |index: usize| self.tokens.word(index).is_some() && self.tokens.word(index + 1).is_some();
        let has_selector = self.contents(self.at).any(|index| is_plain(index) || self.tokens.is(index, b'['));
        matches!(self.tokens.text(next), "(" | "{") && !has_selector
    }

    /// What follows a block's `^` or a lambda's captures.
    fn closure(&mut self, shares_variables: bool) -> Result<Expr, Limit> {
        let mut list = 0..0;
        while !matches!(self.kind(), TokenKind::Punct(b'{' | b';') | TokenKind::End) {
            if self.is(b'(') && !is_attribute(self.tokens.text(self.at - 1)) {
                list = self.contents(self.at);
            }
            self.at = self.after(self.at);
        }
        if !self.is(b'{') {
            return Ok(Expr::Other(Vec::new()));
        }
        self.declare_cxx_parameters(list.clone());
        let (parameters, statements) = (parameters(self.tokens, list), self.bracketed(Self::statements)?);
        Ok(Expr::Block(Arc::new(Body { parameters, statements, shares_variables, ..Body::default() })))
    }

    /// The send in the brackets at the cursor or, if they hold none, their one expression.
    pub(super) fn message(&mut self) -> Result<Bracketed, Limit> {
        let place = self.place_with_arguments(self.at);
        self.bracketed(|parser| {
            let receiver = parser.expression()?;
            if parser.kind() != TokenKind::Word {
                return Ok(Bracketed::Operand(receiver));
            }
            let (mut selector, mut arguments) = (SmallVec::<[&str; 12]>::new(), Vec::new());
            selector.push(parser.text());
            parser.at += 1;
            while parser.eat(":") {
                selector.push(":");
                arguments.reserve_exact(usize::from(arguments.is_empty()));
                arguments.push(parser.expression()?);
                if parser.kind() == TokenKind::Word && parser.tokens.is(parser.at + 1, b':') {
                    selector.push(parser.text());
                    parser.at += 1;
                }
            }
            arguments.extend(parser.list()?);
            Ok(Bracketed::Send(Expr::Send {
                receiver: Box::new(receiver),
                selector: Name::joined(&selector),
                arguments,
                place,
            }))
        })
    }
}
