//! Parses expanded tokens into a [`Body`].
//!
//! Brackets are paired first and each pair is parsed within its bounds, so syntax that is not
//! understood costs one expression, never the rest of the function.

mod cxx;
mod declaration;
mod digest;
mod expression;
mod primary;
mod statement;

use std::ops::Range;

use rustc_hash::FxHashMap;

pub use self::cxx::{ALLOCATE, Callable, CxxNames, Meaning};
use super::cxx_type::CxxType;
use super::{Limit, MAX_BRACKET_DEPTH, MAX_SYNTAX_DEPTH, Token, TokenKind, Tokens};
use crate::model::body::{Body, Expr, Statement};
use crate::model::{Name, Variable};
use crate::source::Place;

/// Turns another spelling of Objective-C back into the plain one. Nodes pass through it bottom up,
/// some more than once.
pub trait Dialect {
    /// Where a place among the tokens is in the source that the user wrote.
    fn original(&self, place: Place) -> Place {
        place
    }

    fn expr(&self, expr: Expr) -> Expr {
        expr
    }

    fn statements(&self, statements: Vec<Statement>) -> Vec<Statement> {
        statements
    }

    /// What the names of the body mean, if it is C++.
    fn cxx_names(&self) -> Option<&dyn CxxNames> {
        None
    }
}

/// Parses a function's statements. `tokens` holds no [`TokenKind::Group`].
pub fn function(
    tokens: &[Token<'_>],
    parameters: Vec<Variable>,
    return_type: Option<Name>,
    dialect: &dyn Dialect,
) -> Result<Body, Limit> {
    let statements = Parser::new(tokens, dialect)?.statements()?;
    Ok(Body {
        digest: digest::digest(tokens, &parameters, &statements),
        parameters,
        return_type,
        statements,
        shares_variables: false,
    })
}

/// Parses expressions that commas separate.
pub fn expressions(tokens: &[Token<'_>], dialect: &dyn Dialect) -> Result<Vec<Expr>, Limit> {
    Parser::new(tokens, dialect)?.list()
}

/// Parses what follows the name of a C++ variable of type `declared`: nothing, `= …`, `(…)` or `{…}`. The result
/// includes the call of its constructor.
pub fn initial_value(
    tokens: &[Token<'_>],
    declared: &CxxType,
    place: Place,
    dialect: &dyn Dialect,
) -> Result<Option<Expr>, Limit> {
    Parser::new(tokens, dialect)?.initial_value(declared, place)
}

struct Parser<'a, 's> {
    /// The tokens, up to the end of the brackets that are being parsed.
    tokens: &'a [Token<'s>],
    /// For an opening bracket, the index of its partner.
    partners: Vec<u32>,
    at: usize,
    /// Where the receiver of the latest send starts, past its casts.
    receiver_at: Option<usize>,
    depth: usize,
    dialect: &'a dyn Dialect,
    /// In C++, the type of each local that has been declared so far.
    local_types: FxHashMap<Name, CxxType>,
    /// In C++, the latest expression whose type is known: its tokens and that type.
    latest_typed: Option<(Range<usize>, CxxType)>,
}

impl<'a, 's> Parser<'a, 's> {
    fn new(tokens: &'a [Token<'s>], dialect: &'a dyn Dialect) -> Result<Self, Limit> {
        let mut partners = vec![tokens.len() as u32; tokens.len()];
        let mut open: Vec<usize> = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            match token.kind {
                TokenKind::Punct(b'(' | b'[' | b'{') if open.len() >= MAX_BRACKET_DEPTH => {
                    return Err(Limit::BracketDepth);
                }
                TokenKind::Punct(b'(' | b'[' | b'{') => open.push(index),
                TokenKind::Punct(b')' | b']' | b'}') => {
                    open.pop().into_iter().for_each(|at| partners[at] = index as u32)
                }
                _ => {}
            }
        }
        Ok(Self {
            tokens,
            partners,
            at: 0,
            receiver_at: None,
            depth: 0,
            dialect,
            local_types: FxHashMap::default(),
            latest_typed: None,
        })
    }

    fn kind(&self) -> TokenKind {
        self.tokens.kind(self.at)
    }

    fn text(&self) -> &'s str {
        self.tokens.text(self.at)
    }

    fn is(&self, punct: u8) -> bool {
        self.tokens.is(self.at, punct)
    }

    fn is_done(&self) -> bool {
        self.at >= self.tokens.len()
    }

    fn eat(&mut self, text: &str) -> bool {
        let matches = self.text() == text;
        self.at += usize::from(matches);
        matches
    }

    /// The place of a token that exists.
    fn place(&self, index: usize) -> Place {
        self.dialect.original(self.tokens[index].place())
    }

    /// The place from a token that exists to the cursor or, if brackets open there, to their end.
    fn place_with_arguments(&self, start: usize) -> Place {
        let end = if self.kind().nesting() > 0 { self.after(self.at) } else { self.at };
        self.dialect.original(self.tokens.place(start..end))
    }

    /// What the brackets that open at `open` hold.
    fn contents(&self, open: usize) -> Range<usize> {
        open + 1..(self.partners[open] as usize).min(self.tokens.len())
    }

    /// The index after the token, or the pair of brackets, at `index`.
    fn after(&self, index: usize) -> usize {
        match self.tokens.kind(index) {
            TokenKind::Punct(b'(' | b'[' | b'{') => self.contents(index).end + 1,
            _ => index + 1,
        }
    }

    /// Parses `range` alone, and stays where it was.
    fn within<T>(
        &mut self,
        range: Range<usize>,
        parse: impl FnOnce(&mut Self) -> Result<T, Limit>,
    ) -> Result<T, Limit> {
        let (tokens, at) = (self.tokens, self.at);
        (self.tokens, self.at) = (&tokens[..range.end.min(tokens.len())], range.start);
        let result = parse(self);
        (self.tokens, self.at) = (tokens, at);
        result
    }

    /// Parses what the brackets at the cursor hold, and moves past them.
    fn bracketed<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T, Limit>) -> Result<T, Limit> {
        let contents = self.contents(self.at);
        self.at = contents.end + 1;
        self.within(contents, parse)
    }

    /// Counts one level of the tree, which the analysis will walk recursively.
    fn deepen(&mut self) -> Result<(), Limit> {
        self.depth += 1;
        if self.depth > MAX_SYNTAX_DEPTH { Err(Limit::SyntaxDepth) } else { Ok(()) }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T, Limit>) -> Result<T, Limit> {
        let depth = self.depth;
        self.deepen()?;
        let result = parse(self);
        self.depth = depth;
        result
    }
}
