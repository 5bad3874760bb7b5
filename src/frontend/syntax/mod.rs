//! The C-family syntax that sources and rewriter output share: tokens, declarations and bodies.

pub mod bodies;
pub mod body;
mod buffer;
pub mod cxx;
mod cxx_type;
pub mod declaration;
pub mod declarator;
pub mod file_scope;
mod grouping;
pub mod initializers;
pub mod lexer;
pub mod literal;
mod spelling;
mod token;
pub mod window;

pub use buffer::TokenBuffer;
pub use grouping::lex_grouped;
pub use spelling::plain_spelling;
pub use token::{Token, TokenKind, Tokens};

use crate::source::Place;

/// Input past a stated limit. The file, or the one body, is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    #[error("includes nest deeper than the limit of {MAX_INCLUDE_DEPTH}")]
    IncludeDepth,
    #[error("its includes hold more directives than the limit of {MAX_DIRECTIVES}")]
    Directives,
    #[error("a directive is longer than the limit of {MAX_DIRECTIVE_BYTES} bytes")]
    DirectiveSize,
    #[error("it holds more tokens than the limit of {MAX_TOKENS}")]
    Tokens,
    #[error("macros nest deeper than the limit of {MAX_MACRO_DEPTH}")]
    MacroDepth,
    #[error("macros expand to more than the limit of {MAX_EXPANSION} tokens")]
    MacroSize,
    #[error("brackets nest deeper than the limit of {MAX_BRACKET_DEPTH}")]
    BracketDepth,
    #[error("statements or operators nest deeper than the limit of {MAX_SYNTAX_DEPTH}")]
    SyntaxDepth,
}

/// A limit, and where it was passed.
#[derive(Clone, Copy, Debug)]
pub struct LimitError {
    pub limit: Limit,
    pub place: Place,
}

pub const MAX_INCLUDE_DEPTH: usize = 200;
pub const MAX_DIRECTIVES: usize = 2_000_000;
pub const MAX_DIRECTIVE_BYTES: usize = 1_000_000;
/// The most tokens in one body, and in all of a file that lies outside bodies.
pub const MAX_TOKENS: usize = 5_000_000;
pub const MAX_MACRO_DEPTH: usize = 256;
/// The most tokens that one use of a macro may make. A whole file may make this many, plus
/// [`EXPANSION_PER_TOKEN`] for each token that is written in it.
pub const MAX_EXPANSION: usize = 1_000_000;
pub const EXPANSION_PER_TOKEN: usize = 64;
pub const MAX_BRACKET_DEPTH: usize = 256;
pub const MAX_SYNTAX_DEPTH: usize = 2_000;
