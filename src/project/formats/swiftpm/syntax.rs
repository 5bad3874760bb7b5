//! Finds the calls in `Package.swift`, with their literal arguments, without running it.

use rustc_hash::FxHashMap;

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
    /// Each with its label, which may be empty.
    pub arguments: Vec<(String, Expression)>,
}

impl Expression {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn call(&self) -> Option<&Call> {
        if let Self::Call(call) = self { Some(call) } else { None }
    }

    /// The items of a list. Anything else is a list of itself.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { std::slice::from_ref(self) }
    }

    /// Its size in memory, roughly. Depth counts for much, which keeps expressions shallow.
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
    let mut parser =
        Parser { rest: text, constants: FxHashMap::default(), depth: 0, copied: 0, refusal: None };
    let mut expressions = Vec::new();
    while !parser.skip_space().is_empty() {
        let start = parser.rest;
        if matches!(parser.word(), "let" | "var") {
            let name = parser.word();
            let declaration = parser.rest.find(['=', '\n', '{']).unwrap_or(parser.rest.len());
            parser.rest = &parser.rest[declaration..];
            if parser.eat("=") {
                let value = parser.expression();
                parser.constants.insert(name, value.clone());
                expressions.push(value);
            }
        } else {
            parser.rest = start;
            expressions.push(parser.expression());
            parser.skip_if_at(start);
        }
    }
    parser.refusal.map_or(Ok(expressions), Err)
}

struct Parser<'t> {
    rest: &'t str,
    constants: FxHashMap<&'t str, Expression>,
    depth: usize,
    copied: usize,
    refusal: Option<String>,
}

impl<'t> Parser<'t> {
    fn expression(&mut self) -> Expression {
        if self.depth == MAX_NESTING {
            return self.refuse(format!("it nests deeper than the limit of {MAX_NESTING}"));
        }
        self.depth += 1;
        let mut value = self.operand();
        while self.eat("+") {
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
        self.depth -= 1;
        value
    }

    fn operand(&mut self) -> Expression {
        if self.eat("\"") {
            return self.string();
        }
        if self.eat("[") {
            return Expression::List(self.arguments("]").into_iter().map(|(_, item)| item).collect());
        }
        let mut is_member = self.eat(".");
        let mut name = self.word();
        while !name.is_empty() && self.rest.starts_with('.') {
            self.rest = &self.rest[1..];
            (name, is_member) = (self.word(), true);
        }
        if let Some(rest) = self.rest.strip_prefix('(') {
            self.rest = rest;
            return Expression::Call(Call { name: name.to_owned(), arguments: self.arguments(")") });
        }
        if is_member {
            return Expression::Call(Call { name: name.to_owned(), arguments: Vec::new() });
        }
        if name == "nil" { Expression::List(Vec::new()) } else { self.constant(name) }
    }

    fn constant(&mut self, name: &str) -> Expression {
        self.copied = self.copied.saturating_add(self.constants.get(name).map_or(0, Expression::weight));
        if self.copied > MAX_COPIED {
            return self.refuse(format!("its values pass the limit of {} MiB", MAX_COPIED >> 20));
        }
        self.constants.get(name).cloned().unwrap_or_default()
    }

    fn arguments(&mut self, close: &str) -> Vec<(String, Expression)> {
        let mut arguments = Vec::new();
        while !self.eat(close) {
            if self.rest.is_empty() {
                self.refuse(format!("it ends where a `{close}` is missing"));
                break;
            }
            let start = self.rest;
            let mut label = self.word();
            if label.is_empty() || !self.eat(":") {
                (label, self.rest) = ("", start);
            }
            let mut value = self.expression();
            while !self.eat(",") && !self.rest.starts_with(close) && !self.rest.is_empty() {
                let start = self.rest;
                self.expression();
                self.skip_if_at(start);
                value = Expression::Unknown;
            }
            arguments.push((label.to_owned(), value));
        }
        arguments
    }

    /// What follows an opening quote.
    fn string(&mut self) -> Expression {
        if let Some(rest) = self.rest.strip_prefix("\"\"") {
            self.rest = rest.split_once("\"\"\"").map_or("", |(_, rest)| rest);
            return Expression::Unknown;
        }
        let mut text = String::new();
        let mut is_known = true;
        while let Some(character) = self.next_character().filter(|it| !matches!(it, '"' | '\n')) {
            match character {
                '\\' if self.rest.starts_with('(') => {
                    let inserted = self.expression();
                    let inserted = inserted.call().and_then(|group| group.text(""));
                    is_known &= inserted.is_some();
                    text.extend(inserted);
                }
                '\\' => text.extend(self.next_character()),
                _ => text.push(character),
            }
        }
        if is_known { Expression::Text(text) } else { Expression::Unknown }
    }

    fn word(&mut self) -> &'t str {
        let rest = self.skip_space();
        let word;
        (word, self.rest) =
            rest.split_at(rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len()));
        word
    }

    fn eat(&mut self, sign: &str) -> bool {
        self.skip_space().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn next_character(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    /// Steps over a character that starts no expression.
    fn skip_if_at(&mut self, start: &str) {
        if self.rest.len() == start.len() {
            self.next_character();
        }
    }

    /// Skips spaces, comments and `#if` lines.
    fn skip_space(&mut self) -> &'t str {
        loop {
            self.rest = self.rest.trim_start();
            let end = match self.rest.as_bytes() {
                [b'/', b'/', ..] | [b'#', b'i' | b'e', ..] => "\n",
                [b'/', b'*', ..] => "*/",
                _ => return self.rest,
            };
            self.rest = self.rest[2..].split_once(end).map_or("", |(_, rest)| rest);
        }
    }

    fn refuse(&mut self, cause: String) -> Expression {
        self.refusal.get_or_insert(cause);
        self.rest = "";
        Expression::Unknown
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
    fn runaway_input_is_refused() {
        for text in [format!("let a = \"x\"\n{}", "let a = a + a\n".repeat(60)), "[".repeat(200_000)] {
            assert!(parse(&text).unwrap_err().contains("limit"));
        }
    }

    #[test]
    fn fuzz_package_manifests() {
        crate::project::fuzz::run(SAMPLE, |text| drop(parse(text)));
    }
}
