//! Tokens to a syntax tree. Syntax that is not understood becomes an unknown value, never an error.

mod declarations;
mod expressions;
mod statements;

use std::ops::Range;

use index_vec::IndexVec;

use super::Refusal;
use super::syntax::{Function, FunctionId, Script};
use crate::swift::{Lexer, Token, TokenKind, compiled_tokens};

pub const MAX_NESTING: usize = 64;

const PARENTHESES: TokenKind = TokenKind::Group(b'(');
const BRACKETS: TokenKind = TokenKind::Group(b'[');
const BRACES: TokenKind = TokenKind::Group(b'{');

pub fn parse(text: &str) -> Result<Script<'_>, Refusal> {
    let mut parser = Parser { text, unread: Vec::new(), functions: IndexVec::new(), depth: 0, refusal: None };
    let statements = parser.within(0..text.len(), Parser::statements);
    parser.refusal.map_or(Ok(Script { statements, functions: parser.functions }), Err)
}

/// Decides `#if` for the machine that evaluates a manifest: a Mac with the newest Swift.
fn holds_on_a_mac(name: &str, argument: Option<&str>) -> Option<bool> {
    const OTHER_SYSTEMS_MODULES: [&str; 9] =
        ["Glibc", "Musl", "Android", "Bionic", "WASILibc", "WinSDK", "ucrt", "MSVCRT", "UIKit"];
    Some(match (name, argument) {
        ("os", Some(system)) => matches!(system, "macOS" | "OSX" | "anyAppleOS"),
        ("arch", Some(arch)) => arch == "arm64",
        ("canImport", Some(module)) => !OTHER_SYSTEMS_MODULES.contains(&module),
        ("swift" | "compiler", Some(version)) => version.starts_with('>'),
        ("_runtime", Some(runtime)) => runtime == "_ObjC",
        _ => name == "true",
    })
}

struct Parser<'t> {
    text: &'t str,
    /// What is left of the innermost group, with the next token last.
    unread: Vec<Token<'t>>,
    functions: IndexVec<FunctionId, Function<'t>>,
    depth: usize,
    refusal: Option<Refusal>,
}

impl<'t> Parser<'t> {
    /// Parses a span of the text, such as the inside of a group, and then goes on where it was.
    fn within<T: Default>(&mut self, span: Range<usize>, parse: impl FnOnce(&mut Self) -> T) -> T {
        let mut lexer = Lexer::new(self.text, span);
        let mut tokens = compiled_tokens(&mut lexer, holds_on_a_mac);
        if lexer.unclosed.is_some() {
            self.refusal.get_or_insert(Refusal::Unclosed);
        }
        tokens.reverse();
        let outer = std::mem::replace(&mut self.unread, tokens);
        let parsed = self.deeper(parse).unwrap_or_default();
        self.unread = outer;
        parsed
    }

    fn deeper<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth == MAX_NESTING {
            self.refusal.get_or_insert(Refusal::TooDeep);
        }
        if self.refusal.is_some() {
            self.unread.clear();
            return None;
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        Some(parsed)
    }

    /// Parses each comma-separated item of a group. `item` learns nothing of what follows its own syntax.
    fn items<T>(&mut self, group: Token<'t>, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        self.within(group.span(), |parser| {
            let mut items = Vec::new();
            while parser.peek().is_some() {
                items.push(item(parser));
                parser.take_until(|token| token.is_symbol(b','));
                parser.unread.pop();
            }
            items
        })
    }

    fn peek(&self) -> Option<Token<'t>> {
        self.unread.last().copied()
    }

    fn upcoming(&self) -> impl Iterator<Item = &Token<'t>> {
        self.unread.iter().rev()
    }

    fn take_if(&mut self, is_wanted: impl FnOnce(&Token<'t>) -> bool) -> Option<Token<'t>> {
        self.unread.pop_if(|token| is_wanted(token))
    }

    fn take(&mut self, kind: TokenKind) -> Option<Token<'t>> {
        self.take_if(|token| token.kind == kind)
    }

    fn take_name(&mut self) -> &'t str {
        self.take(TokenKind::Word).map_or("", |word| word.text)
    }

    fn take_until(&mut self, is_end: impl Fn(&Token<'t>) -> bool) -> Vec<Token<'t>> {
        std::iter::from_fn(|| self.take_if(|token| !is_end(token))).collect()
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.take_if(|token| token.is_word(word)).is_some()
    }

    fn eat_symbol(&mut self, symbol: u8) -> bool {
        self.take(TokenKind::Symbol(symbol)).is_some()
    }

    /// The operator that the next tokens spell, each of which is one character. It may be empty.
    fn peek_operator(&self) -> &'t str {
        const MAX_LENGTH: usize = 3;
        let Some(first) = self.peek() else { return "" };
        let characters: &[u8] = if first.is_symbol(b'.') { b".<" } else { b"+-*/%=!<>&|?~^" };
        let is_part = |(index, token): &(usize, &Token<'_>)| {
            token.offset == first.offset + index && characters.iter().any(|it| token.is_symbol(*it))
        };
        let length = self.upcoming().take(MAX_LENGTH).enumerate().take_while(is_part).count();
        &self.text[first.offset..first.offset + length]
    }

    fn take_operator(&mut self, wanted: &[&str]) -> Option<&'t str> {
        let operator = Some(self.peek_operator()).filter(|operator| wanted.contains(operator))?;
        self.unread.truncate(self.unread.len() - operator.len());
        Some(operator)
    }

    /// Whether the next token is `symbol`, with no space before it.
    fn is_at_attached(&self, symbol: u8) -> bool {
        self.peek().is_some_and(|token| {
            token.is_symbol(symbol) && !self.text[..token.offset].ends_with(char::is_whitespace)
        })
    }
}
