//! Swift's tokens, which the readers of `Package.swift` and of Swift sources share.

mod conditions;
mod lexer;
mod strings;

pub use self::conditions::{compiled_tokens, passed_spans};
pub use self::lexer::{Lexer, Token, TokenKind};
pub use self::strings::{StringPart, string_parts};
