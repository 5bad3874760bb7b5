//! Swift's tokens, strings and `#if`, with no knowledge of declarations.
//!
//! Two readers build on them: `frontend::swift` finds the classes of a source, and `project` evaluates
//! `Package.swift`.

mod conditions;
mod lexer;
mod strings;

pub use self::conditions::{compiled_tokens, passed_spans};
pub use self::lexer::{Lexer, Token, TokenKind};
pub use self::strings::{StringPart, string_parts};
