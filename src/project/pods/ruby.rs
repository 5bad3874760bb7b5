//! Reads the calls and assignments of a podspec or Podfile without running it.
//!
//! Literals, variables, `+`, `join` and conditions on them are evaluated, in an empty environment.
//! Anything else is unknown, and a branch whose condition is unknown is not taken.

use rustc_hash::FxHashMap;

use super::tokens::{Token, tokens};

const MAX_NESTING: usize = 64;
/// Bounds the bytes that are copied out of variables and methods.
const MAX_COPIED: usize = 16 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Value {
    Text(String),
    List(Vec<Value>),
    Table(Vec<(String, Value)>),
    Flag(bool),
    Nil,
    #[default]
    Unknown,
}

impl Value {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// A string, or the strings of a list.
    pub fn texts(&self) -> Vec<String> {
        match self {
            Self::List(items) => items.iter().flat_map(Self::texts).collect(),
            _ => self.text().map(str::to_owned).into_iter().collect(),
        }
    }

    pub fn entries(&self) -> &[(String, Value)] {
        if let Self::Table(entries) = self { entries } else { &[] }
    }

    pub fn is_known(&self) -> bool {
        match self {
            Self::List(items) => items.iter().all(Self::is_known),
            _ => *self != Self::Unknown,
        }
    }

    fn truth(&self) -> Option<bool> {
        (*self != Self::Unknown).then_some(!matches!(self, Self::Nil | Self::Flag(false)))
    }

    /// Its size in memory, roughly. Depth counts for much, which keeps values shallow.
    fn weight(&self) -> usize {
        let inner = match self {
            Self::Text(text) => return text.len() + size_of::<Self>(),
            Self::List(items) => items.iter().map(Self::weight).sum(),
            Self::Table(entries) => entries.iter().map(|(key, value)| key.len() + value.weight()).sum(),
            _ => 0,
        };
        inner.saturating_mul(2usize) + size_of::<Self>()
    }

    fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Text(left), Self::Text(right)) => Self::Text(left + &right),
            (Self::List(mut left), right) => {
                left.extend(if let Self::List(items) = right { items } else { vec![right] });
                Self::List(left)
            }
            (Self::Table(mut left), right) => {
                left.extend_from_slice(right.entries());
                Self::Table(left)
            }
            _ => Self::Unknown,
        }
    }
}

/// A call such as `s.ios.dependency "A"`, or an assignment such as `s.name = "A"`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statement {
    pub path: Vec<String>,
    pub arguments: Vec<Value>,
    pub block: Vec<Statement>,
}

impl Statement {
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn first_text(&self) -> Option<&str> {
        self.arguments.first()?.text()
    }

    fn weight(&self) -> usize {
        let parts =
            self.arguments.iter().map(Value::weight).chain(self.block.iter().map(|it| 2 * it.weight()));
        parts.sum::<usize>() + size_of::<Self>()
    }
}

pub fn parse(text: &str) -> Result<Vec<Statement>, String> {
    let mut parser = Parser { tokens: tokens(text), is_live: true, ..Parser::default() };
    let mut statements = Vec::new();
    while parser.at < parser.tokens.len() {
        statements.extend(parser.block());
        parser.at += 1;
    }
    parser.refusal.map_or(Ok(statements), Err)
}

#[derive(Default)]
struct Parser<'t> {
    tokens: Vec<Token<'t>>,
    at: usize,
    variables: FxHashMap<String, Value>,
    methods: FxHashMap<String, Vec<Statement>>,
    /// Whether the code being read would run.
    is_live: bool,
    depth: usize,
    copied: usize,
    refusal: Option<String>,
}

impl<'t> Parser<'t> {
    /// Reads statements up to the word or brace that ends them, which is left.
    fn block(&mut self) -> Vec<Statement> {
        let mut statements = Vec::new();
        self.nested(|parser| {
            while let Some(token) = parser.peek() {
                match token {
                    Token::Word("end" | "else" | "elsif") | Token::Sign("}") => break,
                    Token::LineEnd => parser.at += 1,
                    _ => statements.extend(parser.statement()),
                }
            }
        });
        statements
    }

    fn statement(&mut self) -> Vec<Statement> {
        match self.peek() {
            Some(Token::Word("if" | "unless")) => self.conditional(),
            Some(Token::Word("def")) => {
                self.at += 1;
                let name = self.path().join(".");
                self.skip_line();
                let body = self.body(true);
                self.methods.insert(name, body);
                Vec::new()
            }
            Some(Token::Word(
                keyword @ ("begin" | "case" | "class" | "for" | "module" | "until" | "while"),
            )) => {
                while !matches!(self.peek(), None | Some(Token::LineEnd)) {
                    self.at += 1;
                }
                self.body(keyword == "begin")
            }
            Some(Token::Word(_)) => self.call(),
            _ => {
                let start = self.at;
                self.skip_line();
                self.at = self.at.max(start + 1);
                Vec::new()
            }
        }
    }

    fn conditional(&mut self) -> Vec<Statement> {
        let mut taken = None;
        while let Some(Token::Word(keyword @ ("if" | "unless" | "elsif" | "else"))) = self.peek() {
            self.at += 1;
            let holds = keyword == "else" || self.expression().truth() == Some(keyword != "unless");
            self.eat(&Token::Word("then"));
            let statements = self.branch(holds && taken.is_none());
            taken = taken.or(holds.then_some(statements));
        }
        self.eat(&Token::Word("end"));
        taken.unwrap_or_default()
    }

    fn branch(&mut self, runs: bool) -> Vec<Statement> {
        let was_live = self.is_live;
        self.is_live &= runs;
        let statements = self.block();
        self.is_live = was_live;
        if runs { statements } else { Vec::new() }
    }

    /// Reads a block through its end.
    fn body(&mut self, runs: bool) -> Vec<Statement> {
        let statements = self.branch(runs);
        while self.eat(&Token::Word("else")) || self.eat(&Token::Word("elsif")) {
            self.branch(false);
        }
        self.at += 1;
        statements
    }

    fn call(&mut self) -> Vec<Statement> {
        let mut path = self.path();
        let mut name = path.join(".");
        let sign =
            if let Some(Token::Sign(sign @ ("=" | "+=" | "<<" | "||="))) = self.peek() { sign } else { "" };
        let mut arguments = if !sign.is_empty() {
            self.at += 1;
            self.skip_line_ends();
            self.values()
        } else if self.eat(&Token::Sign("(")) {
            self.enclosed(")")
        } else if self.opens_block() {
            Vec::new()
        } else {
            self.values()
        };
        let mut is_addition = matches!(sign, "+=" | "<<");
        if sign.is_empty()
            && path.len() > 1
            && matches!(path[path.len() - 1].as_str(), "append" | "push" | "concat")
        {
            path.pop();
            name = path.join(".");
            is_addition = true;
        }
        let mut block = Vec::new();
        if self.opens_block() {
            self.at += 1;
            if self.eat(&Token::Sign("|")) {
                self.at +=
                    self.tokens[self.at..].iter().take_while(|it| **it != Token::Sign("|")).count() + 1;
            }
            block = self.body(true);
        }
        let runs = match self.peek() {
            Some(Token::Word(keyword @ ("if" | "unless"))) => {
                self.at += 1;
                self.expression().truth() == Some(keyword == "if")
            }
            _ => true,
        };
        self.skip_line();
        if !runs || !self.is_live {
            return Vec::new();
        }
        if is_addition || !sign.is_empty() {
            let value = if arguments.len() == 1 { arguments.remove(0) } else { Value::List(arguments) };
            let value = if is_addition { self.variable(&name).plus(value) } else { value };
            self.variables.insert(name, value.clone());
            arguments = vec![value];
        } else if let Some(weight) =
            self.methods.get(&name).map(|body| body.iter().map(Statement::weight).sum())
        {
            return if self.may_copy(weight) { self.methods[&name].clone() } else { Vec::new() };
        }
        vec![Statement { path, arguments, block }]
    }

    fn opens_block(&self) -> bool {
        let takes_parameters = self.tokens.get(self.at + 1) == Some(&Token::Sign("|"));
        self.peek() == Some(Token::Word("do")) || (self.peek() == Some(Token::Sign("{")) && takes_parameters)
    }

    fn path(&mut self) -> Vec<String> {
        let mut path = Vec::new();
        while let Some(Token::Word(word)) = self.peek() {
            path.push(word.to_owned());
            self.at += 1;
            if !self.eat(&Token::Sign(".")) && !self.eat(&Token::Sign("::")) {
                break;
            }
        }
        path
    }

    /// Skips what is left of a statement, with any blocks in it.
    fn skip_line(&mut self) {
        while let Some(token) = self.peek() {
            match token {
                Token::LineEnd | Token::Word("end" | "else" | "elsif") | Token::Sign("}") => return,
                Token::Word("do") | Token::Sign("{") => {
                    self.at += 1;
                    self.body(false);
                }
                _ => self.at += 1,
            }
        }
    }

    /// Values between commas. Those with keys become one table at the end.
    fn values(&mut self) -> Vec<Value> {
        let (mut values, mut entries) = (Vec::new(), Vec::new());
        while !matches!(
            self.peek(),
            None | Some(Token::LineEnd | Token::Word("if" | "unless") | Token::Sign(")" | "]" | "}"))
        ) {
            let first = if let Some(Token::Label(key)) = self.peek() {
                Value::Text(key.to_owned())
            } else {
                self.expression()
            };
            if matches!(self.peek(), Some(Token::Label(_) | Token::Sign("=>"))) {
                self.at += 1;
                self.skip_line_ends();
                entries.push((first.text().unwrap_or_default().to_owned(), self.expression()));
            } else {
                values.push(first);
            }
            if !self.eat(&Token::Sign(",")) {
                break;
            }
            self.skip_line_ends();
        }
        values.extend((!entries.is_empty()).then_some(Value::Table(entries)));
        values
    }

    /// The values up to a closing bracket. Whatever else is there counts as an unknown value.
    fn enclosed(&mut self, close: &'static str) -> Vec<Value> {
        self.skip_line_ends();
        let mut values = self.values();
        self.skip_line_ends();
        if self.eat(&Token::Sign(close)) {
            return values;
        }
        values.push(Value::Unknown);
        let mut open = 1;
        while let Some(token) = self.peek().filter(|_| open > 0) {
            open += i32::from(matches!(token, Token::Sign("(" | "[" | "{")));
            open -= i32::from(matches!(token, Token::Sign(")" | "]" | "}")));
            self.at += 1;
        }
        values
    }

    fn expression(&mut self) -> Value {
        self.nested(|parser| {
            let condition = parser.binary(0);
            if !parser.eat(&Token::Sign("?")) {
                return condition;
            }
            let if_true = parser.expression();
            parser.eat(&Token::Sign(":"));
            let if_false = parser.expression();
            condition.truth().map_or(Value::Unknown, |holds| if holds { if_true } else { if_false })
        })
    }

    fn binary(&mut self, level: usize) -> Value {
        const LEVELS: [&[&str]; 4] =
            [&["||"], &["&&"], &["==", "!=", "=~", "<", ">", "<=", ">="], &["+", "-"]];
        let Some(signs) = LEVELS.get(level) else { return self.chain() };
        let mut left = self.binary(level + 1);
        while let Some(Token::Sign(sign)) = self.peek()
            && signs.contains(&sign)
        {
            self.at += 1;
            self.skip_line_ends();
            let right = self.binary(level + 1);
            left = match (sign, left.truth()) {
                (_, None) => Value::Unknown,
                ("||", Some(true)) | ("&&", Some(false)) => left,
                ("||" | "&&", _) => right,
                ("==" | "!=", _) if right.is_known() => Value::Flag((left == right) == (sign == "==")),
                ("+", _) => left.plus(right),
                _ => Value::Unknown,
            };
        }
        left
    }

    /// A value and the methods that are called on it.
    fn chain(&mut self) -> Value {
        let mut name =
            if let Some(Token::Word(word)) = self.peek() { word.to_owned() } else { String::new() };
        let mut value = self.nested(Self::primary);
        loop {
            if self.eat(&Token::Sign("[")) {
                self.enclosed("]");
                value = if name == "ENV" { Value::Nil } else { Value::Unknown };
            } else if self.eat(&Token::Sign("(")) {
                self.enclosed(")");
                value = Value::Unknown;
            } else if self.eat(&Token::Sign(".")) || self.eat(&Token::Sign("::")) {
                let Some(Token::Word(method)) = self.peek() else { return Value::Unknown };
                self.at += 1;
                let arguments = if self.eat(&Token::Sign("(")) { self.enclosed(")") } else { Vec::new() };
                let attribute = format!("{}.{method}", std::mem::take(&mut name));
                value = match (method, value) {
                    ("freeze" | "dup" | "flatten" | "compact" | "uniq" | "to_s" | "strip", value) => value,
                    ("append" | "push" | "concat" | "merge" | "merge!", value) => {
                        arguments.into_iter().fold(value, Value::plus)
                    }
                    ("join", list @ Value::List(_)) => {
                        let (items, separator) = (list.texts(), Value::List(arguments).texts().concat());
                        let fits = self.may_copy(items.len().saturating_mul(separator.len()));
                        if fits { Value::Text(items.join(&separator)) } else { Value::Unknown }
                    }
                    _ if attribute == "File.join" && arguments.iter().all(Value::is_known) => {
                        Value::Text(Value::List(arguments).texts().join("/"))
                    }
                    _ => self.variable(&attribute),
                };
            } else {
                return value;
            }
        }
    }

    fn primary(&mut self) -> Value {
        let Some(token) = self.peek() else { return Value::Unknown };
        if matches!(token, Token::LineEnd | Token::Word("do" | "end") | Token::Sign(")" | "]" | "}" | ",")) {
            return Value::Unknown;
        }
        self.at += 1;
        match token {
            Token::Text { raw, is_template } => self.string(raw, is_template),
            Token::Words(raw) => {
                Value::List(raw.split_whitespace().map(|word| self.string(word, true)).collect())
            }
            Token::Word(word @ ("true" | "false")) => Value::Flag(word == "true"),
            Token::Word("nil") => Value::Nil,
            Token::Word("if" | "unless") => {
                self.at -= 1;
                self.conditional();
                Value::Unknown
            }
            Token::Word(name) => self.variable(name),
            Token::Sign("!") => self.chain().truth().map_or(Value::Unknown, |holds| Value::Flag(!holds)),
            Token::Sign("[") => Value::List(self.enclosed("]")),
            Token::Sign("{") => self.enclosed("}").into_iter().next().unwrap_or(Value::Table(Vec::new())),
            Token::Sign("(") => self.enclosed(")").pop().unwrap_or_default(),
            _ => Value::Unknown,
        }
    }

    fn string(&mut self, raw: &str, is_template: bool) -> Value {
        let mut text = String::new();
        let mut characters = raw.chars();
        while let Some(character) = characters.next() {
            let rest = characters.as_str();
            match character {
                '\\' if is_template || rest.starts_with(['\\', '\'']) => {
                    text.extend(characters.next().map(|escaped| if escaped == 'n' { '\n' } else { escaped }));
                }
                '#' if is_template && rest.starts_with('{') => {
                    let (name, rest) = rest[1..].split_once('}').unwrap_or_default();
                    let Value::Text(value) = self.variable(name.trim()) else { return Value::Unknown };
                    text.push_str(&value);
                    characters = rest.chars();
                }
                _ => text.push(character),
            }
        }
        Value::Text(text)
    }

    fn variable(&mut self, name: &str) -> Value {
        let weight = self.variables.get(name).map(Value::weight);
        if weight.is_some_and(|weight| self.may_copy(weight)) {
            self.variables[name].clone()
        } else {
            Value::Unknown
        }
    }

    fn may_copy(&mut self, weight: usize) -> bool {
        self.copied = self.copied.saturating_add(weight);
        if self.copied > MAX_COPIED {
            self.refuse(format!("its values pass the limit of {} MiB", MAX_COPIED >> 20));
        }
        self.copied <= MAX_COPIED
    }

    fn nested<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth == MAX_NESTING {
            self.refuse(format!("it nests deeper than the limit of {MAX_NESTING}"));
            return T::default();
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn refuse(&mut self, cause: String) {
        self.refusal.get_or_insert(cause);
        self.at = self.tokens.len();
    }

    fn peek(&self) -> Option<Token<'t>> {
        self.tokens.get(self.at).cloned()
    }

    fn eat(&mut self, token: &Token<'_>) -> bool {
        let is_next = self.tokens.get(self.at) == Some(token);
        self.at += usize::from(is_next);
        is_next
    }

    fn skip_line_ends(&mut self) {
        while self.eat(&Token::LineEnd) {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = r##"
base = "Kit/" # it's a comment
skip = %w[a b]
skip << 'c' if ENV['X'] == nil || other
def shared
  pod 'A', path: '../A'
end
Pod::Spec.new do |s|
  s.name = 'Kit'
  s.text = <<-DOC.strip
    end of "it
  DOC
  s.version = package['v'].gsub(/v|"/, '')
  s.files = base + '*.m',
    "#{s.name}/x"
  [1].each { |n| s.lost = n }
  if ENV["Y"] then s.files = 'y' else s.skip = skip.join(' ') end
  shared
end
"##;

    #[test]
    fn literals_are_evaluated_and_the_rest_is_unknown() {
        let spec = parse(SAMPLE).unwrap().pop().unwrap();
        let seen: Vec<_> =
            spec.block.iter().map(|it| format!("{} {:?}", it.name(), it.arguments[0].texts())).collect();
        let text = r#"text ["    end of \"it\n"]"#;
        let files = r#"files ["Kit/*.m", "Kit/x"]"#;
        assert_eq!(seen, [r#"name ["Kit"]"#, text, "version []", files, r#"skip ["a b c"]"#, r#"pod ["A"]"#]);
    }

    #[test]
    fn runaway_input_is_refused() {
        let doubling = format!("a = 'x'\n{}", "a = a + a\n".repeat(60));
        for text in [doubling, format!("a = {}", "[".repeat(200_000)), "a do\n".repeat(200_000)] {
            assert!(parse(&text).unwrap_err().contains("limit"));
        }
    }

    #[test]
    fn fuzz_ruby() {
        crate::project::fuzz::run(SAMPLE, |text| drop(parse(text)));
    }
}
