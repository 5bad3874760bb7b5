//! Parses what starts with a keyword.

use super::lexer::TokenKind;
use super::{CLOSING_WORDS, Call, Jump, Node, NodeId, Parsed, Parser};

/// The variable in which a `case` keeps its subject. No Ruby name has a space.
const CASE_SUBJECT: &str = "case subject";

impl<'t> Parser<'t> {
    /// Reads what a word starts. The word has been read.
    pub(super) fn word(&mut self, word: &'t str) -> Parsed {
        let start = self.tokens[self.at - 1].offset;
        let node = match word {
            "nil" => Node::Nil,
            "true" | "false" => Node::Flag(word == "true"),
            "self" => Node::This,
            "if" | "unless" => return self.conditional(word == "unless", start),
            "case" => return self.case(start),
            "while" | "until" => self.while_loop(word == "until")?,
            "for" => self.for_loop(start)?,
            "begin" => return self.body_to_end(),
            "def" => self.definition()?,
            "class" | "module" => self.namespace()?,
            "return" => self.jump(Jump::Return, start)?,
            "next" => self.jump(Jump::Next, start)?,
            "break" => self.jump(Jump::Break, start)?,
            "yield" => Node::Yield(self.call(None, word, start)?.arguments),
            "alias" | "undef" => {
                while !matches!(self.peek(), TokenKind::LineEnd | TokenKind::End) {
                    self.advance();
                }
                Node::Opaque
            }
            _ if CLOSING_WORDS.contains(&word) => {
                self.at -= 1;
                return Err(self.unexpected());
            }
            _ => return self.variable_or_call(word, start),
        };
        Ok(self.add(node))
    }

    fn conditional(&mut self, is_negated: bool, start: usize) -> Parsed {
        self.skip_line_ends();
        let mut condition = self.with_do(Self::condition)?;
        if is_negated {
            condition = self.add(Node::Not(condition));
        }
        let mut branches = vec![(condition, self.branch()?)];
        while self.eat_word("elsif") {
            branches.push((self.with_do(Self::condition)?, self.branch()?));
        }
        self.chain(branches, start)
    }

    fn branch(&mut self) -> Parsed {
        self.skip_line_ends();
        self.eat_word("then");
        self.statements()
    }

    /// Reads the `else` and the `end`, and nests the branches so that the first one is tried first.
    fn chain(&mut self, branches: Vec<(NodeId, NodeId)>, start: usize) -> Parsed {
        let mut otherwise = if self.eat_word("else") { self.statements()? } else { self.add(Node::Nil) };
        self.expect(TokenKind::Word("end"))?;
        for (condition, then) in branches.into_iter().rev() {
            otherwise = self.add(Node::If { condition, then, otherwise, span: self.since(start) });
        }
        Ok(otherwise)
    }

    /// A `case` becomes a chain of conditions on `===`.
    fn case(&mut self, start: usize) -> Parsed {
        let value =
            if *self.peek() == TokenKind::LineEnd { self.add(Node::Flag(true)) } else { self.expression()? };
        let subject = self.add(Node::Local(CASE_SUBJECT.to_owned()));
        let assignment = self.add(Node::Assign { target: subject, operator: None, value });
        self.skip_line_ends();
        let mut branches = Vec::new();
        while self.eat_word("when") {
            let mut condition = self.add(Node::Flag(false));
            loop {
                self.skip_line_ends();
                let pattern = self.element()?;
                let matches = self.operator(pattern, "===", vec![subject], start);
                condition = self.add(Node::Or(condition, matches));
                if !self.eat_sign(",") {
                    break;
                }
            }
            branches.push((condition, self.branch()?));
        }
        let chain = self.chain(branches, start)?;
        Ok(self.add(Node::Sequence(vec![assignment, chain])))
    }

    fn while_loop(&mut self, is_negated: bool) -> Parsed<Node> {
        let mut condition = self.without_do(Self::condition)?;
        if is_negated {
            condition = self.add(Node::Not(condition));
        }
        self.eat_word("do");
        Ok(Node::While { condition, body: self.body_to_end()? })
    }

    /// A `for` becomes a call of `each`.
    fn for_loop(&mut self, start: usize) -> Parsed<Node> {
        let parameters = self.parameters(TokenKind::Word("in"))?;
        let receiver = Some(self.without_do(Self::expression)?);
        self.eat_word("do");
        let block = Some(self.function(parameters, TokenKind::Word("end"))?);
        let (name, span) = ("each".to_owned(), self.since(start));
        Ok(Node::Call(Call { receiver, name, arguments: Vec::new(), block, skips_nil: false, span }))
    }

    fn body_to_end(&mut self) -> Parsed {
        let body = self.guarded_body()?;
        self.expect(TokenKind::Word("end"))?;
        Ok(body)
    }

    /// Statements with their `rescue`, `else` and `ensure`. The first handler takes every error.
    pub(super) fn guarded_body(&mut self) -> Parsed {
        let mut body = self.statements()?;
        let mut handlers = Vec::new();
        while self.eat_word("rescue") {
            while !matches!(self.peek(), TokenKind::LineEnd | TokenKind::End | TokenKind::Word("then")) {
                self.advance();
            }
            handlers.push(self.branch()?);
        }
        if let Some(&handler) = handlers.first() {
            if self.eat_word("else") {
                let if_fine = self.statements()?;
                body = self.add(Node::Sequence(vec![body, if_fine]));
            }
            body = self.add(Node::Rescue { body, handler });
        }
        // An `ensure` cleans up after effects, and none are carried out.
        if self.eat_word("ensure") {
            self.statements()?;
        }
        Ok(body)
    }

    fn definition(&mut self) -> Parsed<Node> {
        let mut owner = None;
        if self.token(1).kind == TokenKind::Sign(".") {
            let name = self.name()?;
            owner = Some(self.word(name)?);
            self.advance();
        }
        let mut name = String::new();
        // An operator or a setter has a name of several tokens, as in `def []=`.
        while let TokenKind::Word(part) | TokenKind::Sign(part) = *self.peek()
            && part != "("
            && (name.is_empty() || !self.token(0).follows_space)
        {
            name.push_str(part);
            self.advance();
        }
        let close = if self.eat_sign("(") { TokenKind::Sign(")") } else { TokenKind::LineEnd };
        let is_endless = *self.peek() == TokenKind::Sign("=");
        let parameters = if is_endless { Vec::new() } else { self.parameters(close)? };
        let function = if self.eat_sign("=") {
            let body = self.statement()?;
            self.add(Node::Function { parameters, body })
        } else {
            self.function(parameters, TokenKind::Word("end"))?
        };
        Ok(Node::Define { owner, name, function })
    }

    fn namespace(&mut self) -> Parsed<Node> {
        // The methods of `class << self` go to the class around it.
        if self.eat_sign("<<") {
            self.expression()?;
            return Ok(Node::Sequence(vec![self.body_to_end()?]));
        }
        self.eat_sign("::");
        let mut name = self.name()?;
        while self.eat_sign("::") {
            name = self.name()?;
        }
        if self.eat_sign("<") {
            self.expression()?;
        }
        Ok(Node::Namespace { name: name.to_owned(), body: self.body_to_end()? })
    }

    fn jump(&mut self, jump: Jump, start: usize) -> Parsed<Node> {
        let values = match self.peek() {
            TokenKind::Sign("{" | "(" | "-" | "!") => {
                let first = self.expression()?;
                if self.eat_sign(",") { vec![first, self.expression()?] } else { vec![first] }
            }
            _ => self.call(None, "", start)?.arguments,
        };
        let value = match values[..] {
            [] => self.add(Node::Nil),
            [value] => value,
            _ => self.add(Node::List(values)),
        };
        Ok(Node::Jump(jump, value))
    }
}
