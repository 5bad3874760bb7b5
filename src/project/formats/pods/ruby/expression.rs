//! Evaluates the expressions that are made of literals and variables.

use super::tokens::Token;
use super::{Parser, Value};

impl Parser<'_> {
    /// Values between commas. Those with keys become one table at the end.
    pub(super) fn values(&mut self) -> Vec<Value> {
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
    pub(super) fn enclosed(&mut self, close: &'static str) -> Vec<Value> {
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

    pub(super) fn expression(&mut self) -> Value {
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

    pub(super) fn variable(&mut self, name: &str) -> Value {
        let weight = self.variables.get(name).map(Value::weight);
        if weight.is_some_and(|weight| self.may_copy(weight)) {
            self.variables[name].clone()
        } else {
            Value::Unknown
        }
    }
}
