//! Swift's `#if`. An arm is read only if it is surely compiled, so two exclusive arms never pair.

use super::{Lexer, Token, TokenKind};

const MAX_DEPTH: usize = 32;

/// The tokens outside `#if`, and those of the arms that are surely compiled.
///
/// `decide` answers for a flag such as `DEBUG`, or for a test with its argument such as `os(iOS)`. It gives
/// `None` where it does not know.
pub fn compiled_tokens<'t>(
    lexer: &mut Lexer<'t>,
    decide: impl Fn(&str, Option<&str>) -> Option<bool>,
) -> Vec<Token<'t>> {
    let mut tokens = lexer.peekable();
    let mut compiled = Vec::new();
    let mut open: Vec<Arm> = Vec::new();
    while let Some(token) = tokens.next() {
        let current = open.last().copied().unwrap_or(Arm::Taken);
        if token.kind != TokenKind::Directive || !matches!(token.text, "if" | "elseif" | "else" | "endif") {
            compiled.extend((current == Arm::Taken).then_some(token));
            continue;
        }
        let condition: Vec<_> = std::iter::from_fn(|| tokens.next_if(|next| !next.starts_line)).collect();
        let arm = || match holds(&condition, &decide, 0) {
            Some(true) => Arm::Taken,
            Some(false) => Arm::Passed,
            None => Arm::Closed,
        };
        if token.text != "if" {
            open.pop();
        }
        open.push(match (token.text, current) {
            ("endif", _) => continue,
            ("if", Arm::Taken) | ("elseif", Arm::Passed) => arm(),
            ("else", Arm::Passed) => Arm::Taken,
            _ => Arm::Closed,
        });
    }
    compiled
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Arm {
    Taken,
    /// This arm is not compiled, but a later one may be.
    Passed,
    /// Neither this arm nor a later one is sure to be compiled.
    Closed,
}

type Decide<'a> = &'a dyn Fn(&str, Option<&str>) -> Option<bool>;

fn holds(condition: &[Token<'_>], decide: Decide<'_>, depth: usize) -> Option<bool> {
    let all = |term| combine(operands(term, b'&').map(|factor| factor_holds(factor, decide, depth)), false);
    combine(operands(condition, b'|').map(all), true)
}

fn factor_holds(factor: &[Token<'_>], decide: Decide<'_>, depth: usize) -> Option<bool> {
    let negations = factor.iter().take_while(|token| token.is_symbol(b'!')).count();
    let value = match &factor[negations..] {
        [group] if group.kind == TokenKind::Group(b'(') && depth < MAX_DEPTH => {
            holds(&Lexer::new(group.text, 0..group.text.len()).collect::<Vec<_>>(), decide, depth + 1)
        }
        [flag] => decide(flag.text, None),
        [test, argument] => decide(test.text, Some(argument.text.trim())),
        _ => None,
    };
    Some(value? == (negations % 2 == 0))
}

fn operands<'a, 't>(tokens: &'a [Token<'t>], operator: u8) -> impl Iterator<Item = &'a [Token<'t>]> {
    tokens.split(move |token| token.is_symbol(operator)).filter(|operand| !operand.is_empty())
}

/// One `decisive` operand settles `||` or `&&`, even beside unknown ones.
fn combine(values: impl Iterator<Item = Option<bool>>, decisive: bool) -> Option<bool> {
    let mut result = Some(!decisive);
    for value in values {
        match value {
            Some(value) if value == decisive => return Some(decisive),
            Some(_) => {}
            None => result = None,
        }
    }
    result
}
