//! Parses operators and literals.

use super::lexer::TokenKind;
use super::strings::{self, Piece, Quoting};
use super::{Call, Node, NodeId, Parsed, Parser};

/// The binary operators, from the loosest to the tightest.
const PRECEDENCE: [&[&str]; 10] = [
    &["..", "..."],
    &["||"],
    &["&&"],
    &["==", "!=", "===", "=~", "!~", "<=>"],
    &["<", ">", "<=", ">="],
    &["|", "^"],
    &["&"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%", "**"],
];

const ASSIGNMENTS: [&str; 14] =
    ["=", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "**=", "<<=", ">>=", "||=", "&&="];

impl<'t> Parser<'t> {
    /// An expression with `and`, `or` and `not`, which bind looser than assignment.
    pub(super) fn condition(&mut self) -> Parsed {
        let mut left = self.expression()?;
        while let TokenKind::Word(word @ ("and" | "or")) = *self.peek() {
            self.advance();
            self.skip_line_ends();
            let right = self.expression()?;
            left = self.add(if word == "and" { Node::And(left, right) } else { Node::Or(left, right) });
        }
        Ok(left)
    }

    pub(super) fn expression(&mut self) -> Parsed {
        let start = self.offset();
        let condition = self.binary(0)?;
        if !self.eat_sign("?") {
            return Ok(condition);
        }
        self.nested(|parser| {
            parser.skip_line_ends();
            let then = parser.expression()?;
            parser.skip_line_ends();
            parser.expect(TokenKind::Sign(":"))?;
            parser.skip_line_ends();
            let otherwise = parser.expression()?;
            Ok(parser.add(Node::If { condition, then, otherwise, span: parser.since(start) }))
        })
    }

    /// An item of a list, which may be a `*splat`.
    pub(super) fn element(&mut self) -> Parsed {
        let is_splat = self.eat_sign("*");
        let value = self.expression()?;
        Ok(if is_splat { self.add(Node::Splat(value)) } else { value })
    }

    fn binary(&mut self, loosest: usize) -> Parsed {
        let start = self.offset();
        let mut left = self.nested(Self::unary)?;
        while let TokenKind::Sign(sign) = *self.peek()
            && let Some(level) = PRECEDENCE.iter().position(|signs| signs.contains(&sign))
            && level >= loosest
        {
            self.advance();
            self.skip_line_ends();
            let is_endless_range = level == 0 && matches!(self.peek(), TokenKind::Sign("]" | ")"));
            let right = if is_endless_range { self.add(Node::Number(-1)) } else { self.binary(level + 1)? };
            let node = match sign {
                "||" => Node::Or(left, right),
                "&&" => Node::And(left, right),
                ".." | "..." => Node::Range { first: left, last: right, is_exclusive: sign == "..." },
                "!=" => Node::Not(self.operator(left, "==", vec![right], start)),
                "!~" => Node::Not(self.operator(left, "=~", vec![right], start)),
                _ => {
                    left = self.operator(left, sign, vec![right], start);
                    continue;
                }
            };
            left = self.add(node);
        }
        Ok(left)
    }

    pub(super) fn operator(
        &mut self,
        receiver: NodeId,
        name: &str,
        arguments: Vec<NodeId>,
        start: usize,
    ) -> NodeId {
        let (receiver, name, span) = (Some(receiver), name.to_owned(), self.since(start));
        self.add(Node::Call(Call { receiver, name, arguments, block: None, skips_nil: false, span }))
    }

    fn unary(&mut self) -> Parsed {
        let start = self.offset();
        let prefix = match *self.peek() {
            TokenKind::Sign(sign @ ("!" | "-" | "+" | "~"))
            | TokenKind::Word(sign @ ("not" | "defined?")) => sign,
            _ => return self.assignment(),
        };
        self.advance();
        let operand = match prefix {
            "not" => self.expression()?,
            "defined?" if *self.peek() == TokenKind::Sign("(") => self.primary()?,
            _ => self.nested(Self::unary)?,
        };
        Ok(match prefix {
            "!" | "not" => self.add(Node::Not(operand)),
            "defined?" => self.add(Node::Defined(operand)),
            "+" => operand,
            _ => self.operator(operand, &format!("{prefix}@"), Vec::new(), start),
        })
    }

    fn assignment(&mut self) -> Parsed {
        let is_assignment =
            |kind: &TokenKind<'_>| matches!(kind, TokenKind::Sign(sign) if ASSIGNMENTS.contains(sign));
        if let TokenKind::Word(name) = *self.peek()
            && is_assignment(&self.token(1).kind)
        {
            self.locals.insert(name);
        }
        let target = self.postfix()?;
        let sign = match *self.peek() {
            TokenKind::Sign(sign) if is_assignment(self.peek()) => sign,
            _ => return Ok(target),
        };
        self.advance();
        self.skip_line_ends();
        let mut value = self.element()?;
        if matches!(self.nodes[value], Node::Splat(_)) && *self.peek() != TokenKind::Sign(",") {
            value = self.add(Node::List(vec![value]));
        }
        if self.eat_word("rescue") {
            let handler = self.expression()?;
            value = self.add(Node::Rescue { body: value, handler });
        }
        let operator = sign.strip_suffix('=').filter(|it| !it.is_empty()).map(str::to_owned);
        Ok(self.add(Node::Assign { target, operator, value }))
    }

    pub(super) fn primary(&mut self) -> Parsed {
        let start = self.at;
        let kind = self.peek().clone();
        self.advance();
        let node = match kind {
            TokenKind::Word(word) => return self.word(word),
            TokenKind::Number(number) => Node::Number(number),
            TokenKind::Text(mut pieces) => {
                while let TokenKind::Text(adjacent) = self.peek() {
                    pieces.extend(adjacent.iter().cloned());
                    self.advance();
                }
                return self.template(pieces);
            }
            TokenKind::Words(words) => {
                let words =
                    words.into_iter().map(|word| self.template(strings::pieces(word, Quoting::Double)));
                Node::List(words.collect::<Parsed<_>>()?)
            }
            TokenKind::Regex(pieces) => Node::Regex(self.template(pieces)?),
            TokenKind::Command(pieces) => Node::Command(self.template(pieces)?),
            TokenKind::Sign("[") => Node::List(self.enclosed_arguments("]")?.values),
            TokenKind::Sign("{") => {
                return Ok(self.enclosed_arguments("}")?.values.pop().unwrap_or_else(|| self.empty_table()));
            }
            TokenKind::Sign("(") => {
                let inner = self.statements()?;
                self.expect(TokenKind::Sign(")"))?;
                return Ok(inner);
            }
            TokenKind::Sign("::") => Node::Global(self.name()?.to_owned()),
            TokenKind::Sign("->") => return self.lambda(),
            _ => {
                self.at = start;
                return Err(self.unexpected());
            }
        };
        Ok(self.add(node))
    }

    fn empty_table(&mut self) -> NodeId {
        self.add(Node::Table(Vec::new()))
    }

    pub(super) fn template(&mut self, pieces: Vec<Piece<'t>>) -> Parsed {
        let mut parts = Vec::new();
        for piece in pieces {
            parts.push(match piece {
                Piece::Literal(text) => self.add(Node::Text(text)),
                Piece::Code(code) => self.interpolated(code)?,
            });
        }
        Ok(if let [literal] = parts[..] { literal } else { self.add(Node::Template(parts)) })
    }
}
