//! Reads the calls and assignments of a podspec or Podfile without running it.
//!
//! Literals, variables, `+`, `join` and conditions on them are evaluated, in an empty environment.
//! Anything else is unknown, and a branch whose condition is unknown is not taken.

mod expression;
mod tokens;
mod value;

use rustc_hash::FxHashMap;

use self::tokens::{Token, tokens};
pub use self::value::{Statement, Value};

const MAX_NESTING: usize = 64;
/// Bounds the bytes that are copied out of variables and methods.
const MAX_COPIED: usize = 16 << 20;

pub fn parse(text: &str) -> Result<Vec<Statement>, String> {
    let mut parser = Parser { tokens: tokens(text), is_live: true, ..Parser::default() };
    let mut statements = Vec::new();
    while parser.at < parser.tokens.len() {
        statements.extend(parser.block());
        parser.at += 1;
    }
    // Only part of Ruby is understood, so a block may seem open in a file that ends as it should.
    if parser.ends_in_block && !text.trim_end().ends_with("\nend") {
        parser.refuse("it ends inside a block".to_owned());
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
    ends_in_block: bool,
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
        self.ends_in_block |= self.peek().is_none();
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
        } else if let Some(weight) = self.methods.get(&name).map(|body| Statement::weight_of(body)) {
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
        let deep_method = format!("def a\n{}{}a\n", "b do\n".repeat(61), "end\n".repeat(62));
        for text in [doubling, deep_method, format!("a = {}", "[".repeat(200_000)), "a do\n".repeat(200_000)]
        {
            assert!(parse(&text).unwrap_err().contains("limit"));
        }
    }

    #[test]
    fn fuzz_ruby() {
        crate::project::fuzz::run(SAMPLE, |text| drop(parse(text)));
    }
}
