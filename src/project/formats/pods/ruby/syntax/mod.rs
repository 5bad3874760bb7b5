//! Parses Ruby into a tree. This file has the parser's state and the statements.

mod calls;
mod compound;
mod expressions;
mod lexer;
mod strings;
mod tree;

use rustc_hash::FxHashSet;

use self::lexer::{Token, TokenKind};
pub use self::tree::{Call, Jump, Node, NodeId, Nodes, Parameter, ParameterKind, Span};

const MAX_NESTING: usize = 64;

/// The words that end a list of statements.
const CLOSING_WORDS: [&str; 6] = ["end", "else", "elsif", "when", "rescue", "ensure"];

/// A node, or why the file cannot be read.
type Parsed<T = NodeId> = Result<T, String>;

/// The nodes of a file and its root. Lines must end in `\n` alone.
pub fn parse(text: &str) -> Parsed<(Nodes, NodeId)> {
    let mut parser = Parser { text, tokens: lexer::tokens(text), ..Parser::default() };
    let root = parser.whole()?;
    Ok((parser.nodes, root))
}

#[derive(Default)]
struct Parser<'t> {
    text: &'t str,
    tokens: Vec<Token<'t>>,
    at: usize,
    nodes: Nodes,
    /// The names that have been assigned to or are parameters.
    locals: FxHashSet<&'t str>,
    depth: usize,
    /// Whether a `do` belongs to an outer construct, as in `target name do` or `while more do`.
    leaves_do: bool,
}

impl<'t> Parser<'t> {
    fn whole(&mut self) -> Parsed {
        let root = self.statements()?;
        if *self.peek() == TokenKind::End { Ok(root) } else { Err(self.unexpected()) }
    }

    /// Parses the code of a `#{…}`, whose nodes all get the place of their string.
    fn interpolated(&mut self, code: &'t str) -> Parsed {
        let mut tokens = lexer::tokens(code);
        let offset = self.offset();
        tokens.iter_mut().for_each(|token| token.offset = offset);
        let outer = (std::mem::replace(&mut self.tokens, tokens), std::mem::take(&mut self.at));
        let node = self.whole();
        (self.tokens, self.at) = outer;
        node
    }

    /// Reads statements up to the word or bracket that ends them, which is left.
    fn statements(&mut self) -> Parsed {
        self.with_do(|parser| {
            let mut statements = Vec::new();
            parser.skip_line_ends();
            while !parser.is_at_close() {
                statements.push(parser.statement()?);
                if !parser.is_at_close() && *parser.peek() != TokenKind::LineEnd {
                    return Err(parser.unexpected());
                }
                parser.skip_line_ends();
            }
            Ok(parser.add(Node::Sequence(statements)))
        })
    }

    fn is_at_close(&self) -> bool {
        match self.peek() {
            TokenKind::Word(word) => CLOSING_WORDS.contains(word),
            kind => matches!(kind, TokenKind::End | TokenKind::Sign("}" | ")")),
        }
    }

    /// An expression with its trailing `if`, `unless`, `while`, `until` or `rescue`.
    fn statement(&mut self) -> Parsed {
        let start = self.offset();
        let mut body = self.assignment_list()?;
        while let TokenKind::Word(modifier @ ("if" | "unless" | "while" | "until" | "rescue")) = *self.peek()
        {
            self.advance();
            self.skip_line_ends();
            let operand = self.condition()?;
            let nothing = self.add(Node::Nil);
            let node = match modifier {
                "if" => {
                    Node::If { condition: operand, then: body, otherwise: nothing, span: self.since(start) }
                }
                "unless" => {
                    let condition = self.add(Node::Not(operand));
                    Node::If { condition, then: body, otherwise: nothing, span: self.since(start) }
                }
                "while" => Node::While { condition: operand, body },
                "until" => Node::While { condition: self.add(Node::Not(operand)), body },
                _ => Node::Rescue { body, handler: operand },
            };
            body = self.add(node);
        }
        Ok(body)
    }

    /// Only a statement may have bare commas around `=`: `a, b = pair` and `s.files = 'a', 'b'`.
    fn assignment_list(&mut self) -> Parsed {
        let first = self.condition()?;
        if *self.peek() != TokenKind::Sign(",") {
            return Ok(first);
        }
        if let Node::Assign { target, operator: None, value } = self.nodes[first] {
            let value = self.comma_list(value, Self::element)?;
            return Ok(self.add(Node::Assign { target, operator: None, value }));
        }
        let targets = self.comma_list(first, |parser| {
            let is_splat = parser.eat_sign("*");
            let target = parser.postfix()?;
            Ok(if is_splat { parser.add(Node::Splat(target)) } else { target })
        })?;
        self.expect(TokenKind::Sign("="))?;
        self.skip_line_ends();
        let mut value = self.element()?;
        if *self.peek() == TokenKind::Sign(",") {
            value = self.comma_list(value, Self::element)?;
        }
        Ok(self.add(Node::Assign { target: targets, operator: None, value }))
    }

    fn comma_list(&mut self, first: NodeId, item: fn(&mut Self) -> Parsed) -> Parsed {
        let mut items = vec![first];
        while self.eat_sign(",") && *self.peek() != TokenKind::Sign("=") {
            self.skip_line_ends();
            items.push(item(self)?);
        }
        Ok(self.add(Node::List(items)))
    }

    /// Reads something inside brackets or a body, where a `do` belongs to the nearest call again.
    fn with_do<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.leaves_do, false);
        let result = read(self);
        self.leaves_do = outer;
        result
    }

    fn without_do<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.leaves_do, true);
        let result = read(self);
        self.leaves_do = outer;
        result
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_NESTING {
            return Err(format!("it nests deeper than the limit of {MAX_NESTING}"));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node)
    }

    fn token(&self, ahead: usize) -> &Token<'t> {
        &self.tokens[(self.at + ahead).min(self.tokens.len() - 1)]
    }

    fn peek(&self) -> &TokenKind<'t> {
        &self.token(0).kind
    }

    fn advance(&mut self) {
        self.at += 1;
    }

    fn offset(&self) -> usize {
        self.token(0).offset
    }

    fn since(&self, start: usize) -> Span {
        start..self.offset()
    }

    fn eat(&mut self, kind: TokenKind<'_>) -> bool {
        let is_next = *self.peek() == kind;
        self.at += usize::from(is_next);
        is_next
    }

    fn eat_sign(&mut self, sign: &str) -> bool {
        self.eat(TokenKind::Sign(sign))
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.eat(TokenKind::Word(word))
    }

    fn expect(&mut self, kind: TokenKind<'_>) -> Parsed<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn name(&mut self) -> Parsed<&'t str> {
        let TokenKind::Word(name) = *self.peek() else { return Err(self.unexpected()) };
        self.advance();
        Ok(name)
    }

    fn skip_line_ends(&mut self) {
        while self.eat(TokenKind::LineEnd) {}
    }

    fn unexpected(&self) -> String {
        if *self.peek() == TokenKind::End {
            return "it ends inside a block".to_owned();
        }
        let line = self.text[..self.offset()].matches('\n').count() + 1;
        format!("the Ruby on line {line} is not understood")
    }
}
