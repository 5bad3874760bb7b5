//! Finds the calls in `Package.swift`, with their literal arguments, without running it.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::swift::{Lexer, StringPart, Token, TokenKind, string_parts};

const MAX_NESTING: usize = 64;
/// Bounds the bytes of source that constants stand for, over all their uses.
const MAX_COPIED: usize = 16 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Expression {
    Text(String),
    List(Vec<Expression>),
    /// `.target(…)`, or `.iOS` without arguments.
    Call(Call),
    #[default]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Call {
    pub name: String,
    /// Each argument after its label, which may be empty.
    pub arguments: Vec<(String, Expression)>,
}

impl Expression {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn call(&self) -> Option<&Call> {
        if let Self::Call(call) = self { Some(call) } else { None }
    }

    /// The items of a list. Any other expression is a list of itself.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { std::slice::from_ref(self) }
    }

    /// The rough size of a copy. Each level of nesting weighs extra, so that the limit also bounds the depth.
    fn weight(&self) -> usize {
        let inner = match self {
            Self::Text(text) => return text.len() + size_of::<Self>(),
            Self::List(items) => items.iter().map(Self::weight).fold(0, usize::saturating_add),
            Self::Call(call) => call
                .arguments
                .iter()
                .flat_map(|(label, it)| [label.len(), it.weight()])
                .fold(0, usize::saturating_add),
            Self::Unknown => 0,
        };
        inner.saturating_add(inner / 2).saturating_add(size_of::<Self>())
    }
}

impl Call {
    pub fn get(&self, label: &str) -> Option<&Expression> {
        self.arguments.iter().find(|(own, _)| own == label).map(|(_, value)| value)
    }

    pub fn text(&self, label: &str) -> Option<&str> {
        self.get(label)?.text()
    }

    pub fn items(&self, label: &str) -> &[Expression] {
        self.get(label).map_or(&[], Expression::items)
    }
}

/// Every outermost expression of the file, in order.
pub fn parse(text: &str) -> Result<Vec<Expression>, String> {
    let mut lexer = Lexer::new(text, 0..text.len());
    let rest = without_directives(&mut lexer);
    if lexer.unclosed.is_some() {
        return Err("it ends inside a bracket, string or comment".to_owned());
    }
    let mut parser =
        Parser { text, rest, constants: FxHashMap::default(), depth: 0, copied: 0, refusal: None };
    let mut expressions = Vec::new();
    while let Some(token) = parser.rest.front().copied() {
        if token.is_word("let") || token.is_word("var") {
            expressions.extend(parser.constant_declaration());
        } else {
            expressions.push(parser.expression());
        }
    }
    parser.refusal.map_or(Ok(expressions), Err)
}

/// The tokens of every arm of `#if`, without the lines that hold the conditions.
fn without_directives<'t>(lexer: &mut Lexer<'t>) -> VecDeque<Token<'t>> {
    let mut is_in_directive = false;
    let is_code = |token: &Token<'_>| {
        let is_directive =
            token.kind == TokenKind::Directive && matches!(token.text, "if" | "elseif" | "else" | "endif");
        is_in_directive = is_directive || (is_in_directive && !token.starts_line);
        !is_in_directive
    };
    lexer.filter(is_code).collect()
}

struct Parser<'t> {
    text: &'t str,
    /// The unread tokens of the innermost group.
    rest: VecDeque<Token<'t>>,
    constants: FxHashMap<&'t str, Expression>,
    depth: usize,
    copied: usize,
    refusal: Option<String>,
}

impl<'t> Parser<'t> {
    fn constant_declaration(&mut self) -> Option<Expression> {
        self.rest.pop_front();
        let name = self.take(TokenKind::Word)?.text;
        let ends_type = |token: &Token<'_>| {
            token.starts_line || matches!(token.kind, TokenKind::Symbol(b'=') | TokenKind::Group(b'{'))
        };
        while !ends_type(self.rest.front()?) {
            self.rest.pop_front();
        }
        self.take(TokenKind::Symbol(b'='))?;
        let value = self.expression();
        self.constants.insert(name, value.clone());
        Some(value)
    }

    fn expression(&mut self) -> Expression {
        let mut value = self.operand();
        while self.take(TokenKind::Symbol(b'+')).is_some() {
            value = match (value, self.operand()) {
                (Expression::Text(left), Expression::Text(right)) => Expression::Text(left + &right),
                (Expression::List(mut left), right) => {
                    left.extend_from_slice(right.items());
                    Expression::List(left)
                }
                (left, Expression::List(right)) => Expression::List([vec![left], right].concat()),
                _ => Expression::Unknown,
            };
        }
        value
    }

    fn operand(&mut self) -> Expression {
        let mut is_member = self.take(TokenKind::Symbol(b'.')).is_some();
        let Some(token) = self.rest.pop_front() else { return Expression::Unknown };
        let mut name = match token.kind {
            TokenKind::Word => token.text,
            TokenKind::Literal => return self.string(&token),
            TokenKind::Group(b'[') => {
                return Expression::List(
                    self.arguments(token.span()).into_iter().map(|(_, item)| item).collect(),
                );
            }
            TokenKind::Group(b'(') => {
                return Expression::Call(Call {
                    name: String::new(),
                    arguments: self.arguments(token.span()),
                });
            }
            // A block's statements are read as if they stood in its place.
            TokenKind::Group(_) => return self.open_block(token.span()),
            _ => return Expression::Unknown,
        };
        while self.rest.front().is_some_and(|dot| dot.kind == TokenKind::Symbol(b'.') && !dot.starts_line) {
            self.rest.pop_front();
            (name, is_member) = (self.take(TokenKind::Word).map_or("", |word| word.text), true);
        }
        if let Some(group) = self.take(TokenKind::Group(b'(')) {
            return Expression::Call(Call { name: name.to_owned(), arguments: self.arguments(group.span()) });
        }
        if is_member {
            return Expression::Call(Call { name: name.to_owned(), arguments: Vec::new() });
        }
        if name == "nil" { Expression::List(Vec::new()) } else { self.constant(name) }
    }

    fn open_block(&mut self, span: Range<usize>) -> Expression {
        if self.charge(span.len()) {
            for token in without_directives(&mut Lexer::new(self.text, span)).into_iter().rev() {
                self.rest.push_front(token);
            }
        }
        Expression::Unknown
    }

    fn constant(&mut self, name: &str) -> Expression {
        let is_allowed = self.charge(self.constants.get(name).map_or(0, Expression::weight));
        self.constants.get(name).filter(|_| is_allowed).cloned().unwrap_or_default()
    }

    /// Returns whether the copies are still within their limit.
    fn charge(&mut self, bytes: usize) -> bool {
        self.copied = self.copied.saturating_add(bytes);
        if self.copied > MAX_COPIED {
            self.refuse(format!("its values pass the limit of {} MiB", MAX_COPIED >> 20));
        }
        self.refusal.is_none()
    }

    /// The comma-separated items between a pair of brackets, with their labels.
    fn arguments(&mut self, span: Range<usize>) -> Vec<(String, Expression)> {
        if self.depth == MAX_NESTING {
            self.refuse(format!("it nests deeper than the limit of {MAX_NESTING}"));
            return Vec::new();
        }
        self.depth += 1;
        let outer = std::mem::replace(&mut self.rest, without_directives(&mut Lexer::new(self.text, span)));
        let mut arguments = Vec::new();
        while !self.rest.is_empty() && self.refusal.is_none() {
            let label = self.label().unwrap_or_default();
            let mut value = self.expression();
            while self.take(TokenKind::Symbol(b',')).is_none() && !self.rest.is_empty() {
                self.expression();
                value = Expression::Unknown;
            }
            arguments.push((label.to_owned(), value));
        }
        self.rest = outer;
        self.depth -= 1;
        arguments
    }

    fn label(&mut self) -> Option<&'t str> {
        self.rest.get(1).filter(|colon| colon.kind == TokenKind::Symbol(b':'))?;
        let label = self.take(TokenKind::Word)?;
        self.rest.pop_front();
        Some(label.text)
    }

    fn string(&mut self, literal: &Token<'t>) -> Expression {
        let Some(parts) = string_parts(self.text, literal) else { return Expression::Unknown };
        let texts = parts.into_iter().map(|part| match part {
            StringPart::Text(text) => Some(text),
            StringPart::Interpolation(code) => Some(self.arguments(code).first()?.1.text()?.to_owned()),
        });
        texts.collect::<Option<String>>().map_or(Expression::Unknown, Expression::Text)
    }

    fn take(&mut self, kind: TokenKind) -> Option<Token<'t>> {
        self.rest.front().filter(|token| token.kind == kind)?;
        self.rest.pop_front()
    }

    fn refuse(&mut self, cause: String) {
        self.refusal.get_or_insert(cause);
        self.rest.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = r#"let root: String = "Src" /* "x */
        let package = Package(name: "Kit", // )
          targets: [.target(name: "A", path: "\(root)/" + "A", exclude: flag ? ["a"] : [], cSettings: nil)])"#;

    #[test]
    fn literals_are_evaluated_and_the_rest_is_unknown() {
        let expressions = parse(SAMPLE).unwrap();
        let target = expressions[1].call().unwrap().items("targets")[0].call().unwrap();
        assert_eq!(target.text("path"), Some("Src/A"));
        assert_eq!(target.get("exclude"), Some(&Expression::Unknown));
        assert_eq!(target.items("cSettings"), []);
    }

    #[test]
    fn block_comments_nest() {
        let expressions = parse(r#"[/* old /* for now */ "Old", */ "Kit"]"#).unwrap();
        assert_eq!(expressions[0].items(), [Expression::Text("Kit".into())]);
    }

    #[test]
    fn runaway_input_is_refused() {
        for text in
            [format!("let a = \"x\"\n{}", "let a = a + a\n".repeat(60)), "[".repeat(1000) + &"]".repeat(1000)]
        {
            assert!(parse(&text).unwrap_err().contains("limit"));
        }
    }

    #[test]
    fn fuzz_package_manifests() {
        crate::project::fuzz::run(SAMPLE, |text| drop(parse(text)));
    }
}
