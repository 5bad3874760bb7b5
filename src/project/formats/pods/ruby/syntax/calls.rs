//! Parses calls, with their arguments and blocks.

use super::lexer::TokenKind;
use super::strings::{self, Quoting};
use super::{CLOSING_WORDS, Call, Node, NodeId, Parameter, ParameterKind, Parsed, Parser};

/// The keywords that may follow a call, and so never start an argument.
const TRAILING_WORDS: [&str; 9] = ["and", "do", "if", "in", "or", "then", "unless", "until", "while"];

#[derive(Default)]
pub(super) struct Arguments {
    /// Those with keys are one table at the end.
    pub values: Vec<NodeId>,
    block: Option<NodeId>,
}

impl<'t> Parser<'t> {
    /// A value, and the methods and indexes that are applied to it.
    pub(super) fn postfix(&mut self) -> Parsed {
        let start = self.offset();
        let mut value = self.primary()?;
        loop {
            match *self.peek() {
                TokenKind::Sign("[") => {
                    self.advance();
                    let index = self.enclosed_arguments("]")?.values;
                    value = self.operator(value, "[]", index, start);
                }
                TokenKind::Sign(sign @ ("." | "&." | "::")) => {
                    self.advance();
                    self.skip_line_ends();
                    let name = self.method_name()?;
                    value = if sign == "::" && name.starts_with(char::is_uppercase) {
                        self.add(Node::Global(name.to_owned()))
                    } else {
                        let call = self.call(Some(value), name, start)?;
                        self.add(Node::Call(Call { skips_nil: sign == "&.", ..call }))
                    };
                }
                _ => return Ok(value),
            }
        }
    }

    /// What follows a dot: a name, an operator as in `path.+(name)`, or nothing as in `lambda.()`.
    fn method_name(&mut self) -> Parsed<&'t str> {
        match *self.peek() {
            TokenKind::Sign("(") => Ok("call"),
            TokenKind::Sign(operator @ ("+" | "-" | "<<" | "==")) => {
                self.advance();
                Ok(operator)
            }
            _ => self.name(),
        }
    }

    /// A variable, or a call without a receiver. The name has been read.
    pub(super) fn variable_or_call(&mut self, name: &'t str, start: usize) -> Parsed {
        let has_parentheses = *self.peek() == TokenKind::Sign("(") && !self.token(0).follows_space;
        let is_global = name.starts_with(|it: char| it.is_uppercase() || it == '@' || it == '$');
        let has_argument = self.starts_argument() && !matches!(self.peek(), TokenKind::Sign(_));
        let node = if is_global && !has_parentheses {
            Node::Global(name.to_owned())
        } else if self.locals.contains(name) && !has_parentheses && !has_argument {
            Node::Local(name.to_owned())
        } else {
            Node::Call(self.call(None, name, start)?)
        };
        Ok(self.add(node))
    }

    /// Reads what follows a method's name.
    pub(super) fn call(&mut self, receiver: Option<NodeId>, name: &str, start: usize) -> Parsed<Call> {
        let Arguments { values: arguments, mut block } = self.call_arguments()?;
        if self.eat_sign("{") {
            block = Some(self.block(TokenKind::Sign("}"))?);
        } else if !self.leaves_do && self.eat_word("do") {
            block = Some(self.block(TokenKind::Word("end"))?);
        }
        Ok(Call {
            receiver,
            name: name.to_owned(),
            arguments,
            block,
            skips_nil: false,
            span: self.since(start),
        })
    }

    fn call_arguments(&mut self) -> Parsed<Arguments> {
        if *self.peek() == TokenKind::Sign("(")
            && !(self.token(0).follows_space && self.is_parenthesized_operand())
        {
            self.advance();
            self.enclosed_arguments(")")
        } else if self.starts_argument() {
            self.without_do(|parser| parser.arguments(None))
        } else {
            Ok(Arguments::default())
        }
    }

    /// After a space, `(` may open only the first argument, as in `pod ('A'), path: 'A'`.
    fn is_parenthesized_operand(&self) -> bool {
        let mut depth = 0;
        let close = self.tokens[self.at..].iter().position(|token| {
            depth +=
                i32::from(token.kind == TokenKind::Sign("(")) - i32::from(token.kind == TokenKind::Sign(")"));
            depth == 0
        });
        close.is_some_and(|close| matches!(self.token(close + 1).kind, TokenKind::Sign("," | "+" | "?")))
    }

    /// Whether the next token starts an argument of a call without parentheses.
    pub(super) fn starts_argument(&self) -> bool {
        let (token, next) = (self.token(0), self.token(1));
        match token.kind {
            TokenKind::LineEnd | TokenKind::End => false,
            TokenKind::Word(word) => !CLOSING_WORDS.contains(&word) && !TRAILING_WORDS.contains(&word),
            TokenKind::Sign("[" | "(" | "->") => token.follows_space,
            TokenKind::Sign("-" | "*" | "**" | "&" | "!" | "::") => {
                token.follows_space && !next.follows_space
            }
            TokenKind::Sign(_) => false,
            _ => true,
        }
    }

    /// Reads through the closing bracket.
    pub(super) fn enclosed_arguments(&mut self, close: &str) -> Parsed<Arguments> {
        self.skip_line_ends();
        let arguments = self.with_do(|parser| parser.arguments(Some(close)))?;
        self.skip_line_ends();
        self.expect(TokenKind::Sign(close))?;
        Ok(arguments)
    }

    fn arguments(&mut self, close: Option<&str>) -> Parsed<Arguments> {
        let mut arguments = Arguments::default();
        let mut entries = Vec::new();
        while close.is_none_or(|close| *self.peek() != TokenKind::Sign(close)) {
            if let TokenKind::Label(label) = *self.peek() {
                entries.push(self.labelled(label)?);
            } else if self.eat_sign("**") {
                entries.push((None, self.expression()?));
            } else if self.eat_sign("&") {
                arguments.block = Some(self.expression()?);
            } else {
                let value = self.element()?;
                if self.eat_sign("=>") {
                    self.skip_line_ends();
                    entries.push((Some(value), self.expression()?));
                } else {
                    arguments.values.push(value);
                }
            }
            if close.is_some() {
                self.skip_line_ends();
            }
            if !self.eat_sign(",") {
                break;
            }
            self.skip_line_ends();
        }
        if !entries.is_empty() {
            arguments.values.push(self.add(Node::Table(entries)));
        }
        Ok(arguments)
    }

    /// `key: value`, or `key:` alone for the variable of that name.
    fn labelled(&mut self, label: &'t str) -> Parsed<(Option<NodeId>, NodeId)> {
        self.advance();
        self.skip_line_ends();
        let key = self.template(strings::pieces(label, Quoting::Double))?;
        let is_bare = matches!(self.peek(), TokenKind::Sign("," | ")" | "}"));
        let value = if is_bare { self.add(Node::Local(label.to_owned())) } else { self.expression()? };
        Ok((Some(key), value))
    }

    /// Reads a block after its `do` or `{`.
    fn block(&mut self, close: TokenKind<'_>) -> Parsed {
        self.skip_line_ends();
        let parameters = if self.eat_sign("|") { self.parameters(TokenKind::Sign("|"))? } else { Vec::new() };
        self.eat_sign("||");
        self.function(parameters, close)
    }

    /// Reads a lambda after its `->`.
    pub(super) fn lambda(&mut self) -> Parsed {
        let parameters = if self.eat_sign("(") { self.parameters(TokenKind::Sign(")"))? } else { Vec::new() };
        if self.eat_word("do") {
            return self.function(parameters, TokenKind::Word("end"));
        }
        self.expect(TokenKind::Sign("{"))?;
        self.function(parameters, TokenKind::Sign("}"))
    }

    pub(super) fn function(&mut self, parameters: Vec<Parameter>, close: TokenKind<'_>) -> Parsed {
        let body = self.guarded_body()?;
        self.expect(close)?;
        Ok(self.add(Node::Function { parameters, body }))
    }

    /// Reads through the token that ends the parameters.
    pub(super) fn parameters(&mut self, close: TokenKind<'_>) -> Parsed<Vec<Parameter>> {
        let mut parameters = Vec::new();
        loop {
            if close != TokenKind::LineEnd {
                self.skip_line_ends();
            }
            if self.eat(close.clone()) {
                return Ok(parameters);
            }
            parameters.push(self.nested(|parser| parser.parameter(close == TokenKind::Sign("|")))?);
            if self.eat_sign(",") {
                self.skip_line_ends();
            }
        }
    }

    fn parameter(&mut self, is_of_block: bool) -> Parsed<Parameter> {
        let first = self.peek().clone();
        if !matches!(first, TokenKind::Word(_)) {
            self.advance();
        }
        let (name, kind) = match first {
            TokenKind::Label(name) => (name, ParameterKind::Keyword),
            TokenKind::Sign("(") => ("", ParameterKind::Unpacked(self.parameters(TokenKind::Sign(")"))?)),
            TokenKind::Sign("*") => (self.name().unwrap_or_default(), ParameterKind::Rest),
            TokenKind::Sign("**") => (self.name().unwrap_or_default(), ParameterKind::OtherKeywords),
            TokenKind::Sign("&") => (self.name().unwrap_or_default(), ParameterKind::Block),
            TokenKind::Word(_) => (self.name()?, ParameterKind::Positional),
            _ => return Err(self.unexpected()),
        };
        self.locals.insert(name);
        let has_default = match kind {
            ParameterKind::Keyword => {
                !matches!(self.peek(), TokenKind::LineEnd | TokenKind::Sign("," | ")" | "|"))
            }
            _ => self.eat_sign("="),
        };
        // In a block, a whole expression would take the closing `|` for an operator.
        let read_default = if is_of_block { Self::postfix } else { Self::expression };
        let default = if has_default { Some(read_default(self)?) } else { None };
        Ok(Parameter { name: name.to_owned(), kind, default })
    }
}
