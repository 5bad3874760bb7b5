//! Swift's `#if`. An arm is read only if it is surely compiled, so two exclusive arms never pair.

use std::ops::Range;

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
    let mut open = OpenArms::default();
    while let Some(token) = tokens.next() {
        if is_conditional(&token) {
            let condition: Vec<_> = std::iter::from_fn(|| tokens.next_if(|next| !next.starts_line)).collect();
            open.follow(token.text, &condition, &decide);
        } else if open.innermost() == Arm::Taken {
            compiled.push(token);
        }
    }
    compiled
}

/// The stretches of a file, at any depth of brackets, that [`compiled_tokens`] passes over. They are in order.
pub fn passed_spans(file: &str, decide: impl Fn(&str, Option<&str>) -> Option<bool>) -> Vec<Range<usize>> {
    let starts = Lexer::directives_of(file);
    let ends = starts.iter().skip(1).copied().chain([file.len()]);
    let mut open = OpenArms::default();
    let is_passed = |span: &Range<usize>| {
        let mut tokens = Lexer::new(file, span.clone());
        if let Some(keyword) = tokens.next().filter(is_conditional) {
            open.follow(
                keyword.text,
                &tokens.take_while(|next| !next.starts_line).collect::<Vec<_>>(),
                &decide,
            );
        }
        open.innermost() != Arm::Taken
    };
    starts.iter().zip(ends).map(|(start, end)| *start..end).filter(is_passed).collect()
}

fn is_conditional(token: &Token<'_>) -> bool {
    token.kind == TokenKind::Directive && matches!(token.text, "if" | "elseif" | "else" | "endif")
}

/// The current arm of each `#if` that is open, outermost first.
#[derive(Default)]
struct OpenArms(Vec<Arm>);

impl OpenArms {
    fn innermost(&self) -> Arm {
        self.0.last().copied().unwrap_or(Arm::Taken)
    }

    fn follow(&mut self, keyword: &str, condition: &[Token<'_>], decide: Decide<'_>) {
        let current = self.innermost();
        if keyword != "if" {
            self.0.pop();
        }
        self.0.push(match (keyword, current) {
            ("endif", _) => return,
            ("if", Arm::Taken) | ("elseif", Arm::Passed) => match holds(condition, decide, 0) {
                Some(true) => Arm::Taken,
                Some(false) => Arm::Passed,
                None => Arm::Closed,
            },
            ("else", Arm::Passed) => Arm::Taken,
            _ => Arm::Closed,
        });
    }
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
