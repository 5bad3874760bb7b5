//! Keeps from clang the sources that would hang it or overflow its stack.
//!
//! Clang has no limits of its own, and the scanner applies its limits only to the text that it needs. So all
//! of a unit's text is expanded here first.

use crate::frontend::scan::Scanner;
use crate::frontend::syntax::{Limit, LimitError, MAX_SYNTAX_DEPTH, Token, TokenKind, Tokens};
use crate::model::{InputId, Problem};

/// Fails where the source or one of its headers passes a limit.
pub fn vet(scanner: &Scanner<'_>, input: InputId) -> Result<(), Problem> {
    scanner.expand_all(input, check_chains).map_err(|LimitError { limit, place }| {
        Problem::new(place, format!("the scanner read this in place of libclang: {limit}"))
    })
}

/// Refuses a long chain of operators. Clang nests each inside the next, and some take far more stack than others.
fn check_chains(tokens: &[Token<'_>]) -> Result<(), LimitError> {
    const COMMAS_PER_LEVEL: usize = 10;
    const LEVELS_PER_KEYWORD: usize = 8;
    let (mut operators, mut commas, mut is_in_list) = (0, 0, false);
    for (index, token) in tokens.iter().enumerate() {
        match (token.kind, token.text) {
            (TokenKind::Punct(b';'), _) => (operators, commas, is_in_list) = (0, 0, false),
            (TokenKind::Punct(b','), _) => (operators, commas) = (0, commas + usize::from(!is_in_list)),
            (TokenKind::Punct(b'{' | b'}'), _) => {
                is_in_list |= tokens.is(index.wrapping_sub(1), b'=');
                operators = 0;
            }
            (TokenKind::Punct(b'@' | b')' | b']'), _) => {}
            (TokenKind::Punct(_) | TokenKind::Operator, _) => operators += 1,
            (
                TokenKind::Word,
                "sizeof" | "alignof" | "_Alignof" | "__alignof" | "__alignof__" | "__extension__"
                | "__real__" | "__imag__" | "delete" | "throw" | "not" | "compl",
            ) => operators += LEVELS_PER_KEYWORD,
            _ => {}
        }
        if operators + commas / COMMAS_PER_LEVEL > MAX_SYNTAX_DEPTH {
            return Err(LimitError { limit: Limit::SyntaxDepth, place: token.place() });
        }
    }
    Ok(())
}
