//! The value of an `#if` expression whose macros are expanded. What is not known is 0.

use std::ops::Range;

use crate::frontend::scan::predefined::{has_feature, version_constant};
use crate::frontend::syntax::{Limit, MAX_BRACKET_DEPTH, Token, TokenKind, Tokens, literal};

/// What a condition can ask about its unit.
pub trait Questions {
    fn is_defined(&mut self, name: &str) -> bool;
    /// The value of a word that no macro has replaced.
    fn value_of_unknown(&mut self, name: &str) -> i64;
    /// Whether an include would be found. `operand` has its quotes or angle brackets.
    fn has_include(&mut self, operand: &str) -> bool;
    fn has_arc(&mut self) -> bool;
    /// Answers `__is_target_os(ios)` and its kin. `part` is the last word of the question.
    fn is_target(&mut self, part: &str, name: &str) -> bool;
}

pub fn evaluate(tokens: &[Token<'_>], questions: &mut dyn Questions) -> Result<bool, Limit> {
    Ok(Evaluator { tokens, at: 0, depth: 0, questions }.conditional()?.is_true())
}

/// An `intmax_t` or a `uintmax_t`, the only two types that `#if` computes with.
#[derive(Clone, Copy)]
struct Integer {
    bits: i64,
    is_unsigned: bool,
}

impl Integer {
    fn signed(bits: impl Into<i64>) -> Self {
        Self { bits: bits.into(), is_unsigned: false }
    }

    fn is_true(self) -> bool {
        self.bits != 0
    }

    fn map(self, change: impl FnOnce(i64) -> i64) -> Self {
        Self { bits: change(self.bits), ..self }
    }

    /// The number that the bits stand for, when they are read as unsigned or as signed.
    fn widened(self, is_unsigned: bool) -> i128 {
        if is_unsigned { (self.bits as u64).into() } else { self.bits.into() }
    }
}

struct Evaluator<'a, 's> {
    tokens: &'a [Token<'s>],
    at: usize,
    depth: usize,
    questions: &'a mut dyn Questions,
}

impl Evaluator<'_, '_> {
    fn conditional(&mut self) -> Result<Integer, Limit> {
        let condition = self.binary(1)?;
        if !self.tokens.is(self.at, b'?') {
            return Ok(condition);
        }
        self.at += 1;
        let then = self.nested(Self::sequence)?;
        self.at += 1;
        let otherwise = self.nested(Self::conditional)?;
        let bits = if condition.is_true() { then.bits } else { otherwise.bits };
        Ok(Integer { bits, is_unsigned: then.is_unsigned || otherwise.is_unsigned })
    }

    /// Expressions that commas separate, of which the last gives the value.
    fn sequence(&mut self) -> Result<Integer, Limit> {
        let mut value = self.conditional()?;
        while self.tokens.is(self.at, b',') {
            self.at += 1;
            value = self.conditional()?;
        }
        Ok(value)
    }

    fn nested(&mut self, evaluate: fn(&mut Self) -> Result<Integer, Limit>) -> Result<Integer, Limit> {
        self.depth += 1;
        let value = if self.depth > MAX_BRACKET_DEPTH { Err(Limit::BracketDepth) } else { evaluate(self) };
        self.depth -= 1;
        value
    }

    fn binary(&mut self, weakest: u8) -> Result<Integer, Limit> {
        let mut left = self.unary()?;
        loop {
            let operator = usual_spelling(self.tokens.text(self.at));
            let Some(strength) = strength(operator).filter(|strength| *strength >= weakest) else {
                return Ok(left);
            };
            self.at += 1;
            left = apply(operator, left, self.binary(strength + 1)?);
        }
    }

    fn unary(&mut self) -> Result<Integer, Limit> {
        let (kind, text) = (self.tokens.kind(self.at), self.tokens.text(self.at));
        self.at += 1;
        Ok(match (kind, usual_spelling(text)) {
            (_, "!") => Integer::signed(!self.nested(Self::unary)?.is_true()),
            (_, "~") => self.nested(Self::unary)?.map(|bits| !bits),
            (_, "-") => self.nested(Self::unary)?.map(i64::wrapping_neg),
            (_, "+") => self.nested(Self::unary)?,
            (_, "(") => {
                let value = self.nested(Self::sequence)?;
                self.at += 1;
                value
            }
            (_, "L" | "u" | "U" | "u8") if self.tokens.kind(self.at) == TokenKind::Character => {
                self.at += 1;
                let code = character_codes(self.tokens.text(self.at - 1)).last().unwrap_or_default();
                Integer { bits: code.into(), is_unsigned: text != "L" }
            }
            (TokenKind::Number, _) => {
                let bits = literal::integer(text).unwrap_or_default();
                Integer { bits, is_unsigned: bits < 0 || text.contains(['u', 'U']) }
            }
            (TokenKind::Character, _) => Integer::signed(character(text)),
            (TokenKind::Word, _) => Integer::signed(self.word(text)),
            _ => Integer::signed(0),
        })
    }

    fn word(&mut self, word: &str) -> i64 {
        let operand = match (self.tokens.kind(self.at), word) {
            (TokenKind::Punct(b'('), _) => self.tokens.inside(self.at),
            (TokenKind::Word, "defined") => self.at..self.at + 1,
            (_, "true" | "YES" | "TRUE") => return 1,
            (_, "false" | "NO" | "FALSE") => return 0,
            _ => return version_constant(word).unwrap_or_else(|| self.questions.value_of_unknown(word)),
        };
        self.at = self.tokens.skip(self.at);
        self.answer(word, operand).map_or_else(|| self.questions.value_of_unknown(word), i64::from)
    }

    /// The answer to `defined` or to one of clang's built-in questions.
    fn answer(&mut self, question: &str, operand: Range<usize>) -> Option<bool> {
        let first = self.tokens.text(operand.start);
        Some(match question {
            "defined" => self.questions.is_defined(first),
            "__has_include" => self.questions.has_include(&super::header_name(&self.tokens[operand])),
            "__has_feature" | "__has_extension" => match first.trim_matches('_') {
                "objc_arc" => self.questions.has_arc(),
                feature => has_feature(feature),
            },
            "__has_attribute" => first.trim_matches('_') != "objc_dynamic",
            "__has_builtin"
            | "__has_warning"
            | "__has_cpp_attribute"
            | "__has_c_attribute"
            | "__is_identifier" => true,
            _ => self.questions.is_target(question.strip_prefix("__is_target_")?, first),
        })
    }
}

/// The punctuation that a word of C++ or `<iso646.h>` stands for.
fn usual_spelling(text: &str) -> &str {
    match text {
        "or" => "||",
        "and" => "&&",
        "not" => "!",
        "not_eq" => "!=",
        "bitor" => "|",
        "bitand" => "&",
        "xor" => "^",
        "compl" => "~",
        _ => text,
    }
}

/// How tightly a binary operator binds.
fn strength(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "&&" => 2,
        "|" => 3,
        "^" => 4,
        "&" => 5,
        "==" | "!=" => 6,
        "<" | ">" | "<=" | ">=" => 7,
        "<<" | ">>" => 8,
        "+" | "-" => 9,
        "*" | "/" | "%" => 10,
        _ => return None,
    })
}

fn apply(operator: &str, left: Integer, right: Integer) -> Integer {
    // If either operand is unsigned, both are. A shift keeps the type of its left operand.
    let is_unsigned = left.is_unsigned || right.is_unsigned;
    let (a, b) = (left.widened(is_unsigned), right.widened(is_unsigned));
    let number = |value: i128| Integer { bits: value as i64, is_unsigned };
    let shift = right.bits as u64;
    match operator {
        "||" => Integer::signed(a != 0 || b != 0),
        "&&" => Integer::signed(a != 0 && b != 0),
        "==" => Integer::signed(a == b),
        "!=" => Integer::signed(a != b),
        "<" => Integer::signed(a < b),
        ">" => Integer::signed(a > b),
        "<=" => Integer::signed(a <= b),
        ">=" => Integer::signed(a >= b),
        "<<" => left.map(|bits| if shift < 64 { bits << shift } else { 0 }),
        ">>" => left.map(|_| (left.widened(left.is_unsigned) >> shift.min(63)) as i64),
        "|" => number(a | b),
        "^" => number(a ^ b),
        "&" => number(a & b),
        "+" => number(a + b),
        "-" => number(a - b),
        "*" => number(a.wrapping_mul(b)),
        "/" => number(a.checked_div(b).unwrap_or_default()),
        _ => number(a.checked_rem(b).unwrap_or_default()),
    }
}

/// The value of a plain character literal. One character is a signed `char`; several are the bytes of an `int`.
fn character(literal: &str) -> i32 {
    let value = character_codes(literal).fold(0, |value, code| value << 8 | code & 0xff);
    if character_codes(literal).count() == 1 { (value as i8).into() } else { value as i32 }
}

/// The code of each character between a literal's quotes.
fn character_codes(literal: &str) -> impl Iterator<Item = u32> {
    let mut letters = literal[1..].strip_suffix('\'').unwrap_or_default().chars().peekable();
    std::iter::from_fn(move || {
        let first = letters.next()?;
        if first != '\\' {
            return Some(first.into());
        }
        let (radix, most_digits) = match letters.peek()? {
            '0'..='7' => (8, 3),
            _ => match letters.next()? {
                'x' => (16, 8),
                other => return Some(escaped(other).into()),
            },
        };
        let digits = std::iter::from_fn(|| letters.next_if(|letter| letter.is_digit(radix))?.to_digit(radix));
        Some(digits.take(most_digits).fold(0, |code, digit| code * radix + digit))
    })
}

fn escaped(letter: char) -> char {
    match letter {
        'a' => '\x07',
        'b' => '\x08',
        'e' => '\x1b',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        _ => letter,
    }
}
