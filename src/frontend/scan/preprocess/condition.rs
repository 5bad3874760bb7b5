//! The value of an `#if` expression whose macros are expanded. What is not known is 0.

use crate::frontend::scan::predefined::{has_feature, version_constant};
use crate::frontend::syntax::{Limit, MAX_BRACKET_DEPTH, Token, TokenKind, Tokens, literal};

/// What a condition can ask about its unit.
pub trait Questions {
    fn is_defined(&mut self, name: &str) -> bool;
    /// Whether an include would be found. `operand` has its quotes or angle brackets.
    fn has_include(&mut self, operand: &str) -> bool;
    fn has_arc(&mut self) -> bool;
}

pub fn evaluate(tokens: &[Token<'_>], questions: &mut dyn Questions) -> Result<bool, Limit> {
    Ok(Evaluator { tokens, at: 0, depth: 0, questions }.conditional()? != 0)
}

struct Evaluator<'a, 's> {
    tokens: &'a [Token<'s>],
    at: usize,
    depth: usize,
    questions: &'a mut dyn Questions,
}

impl Evaluator<'_, '_> {
    fn conditional(&mut self) -> Result<i64, Limit> {
        let condition = self.binary(1)?;
        if !self.tokens.is(self.at, b'?') {
            return Ok(condition);
        }
        self.at += 1;
        let then = self.nested(Self::conditional)?;
        self.at += 1;
        let otherwise = self.nested(Self::conditional)?;
        Ok(if condition != 0 { then } else { otherwise })
    }

    fn nested(&mut self, evaluate: fn(&mut Self) -> Result<i64, Limit>) -> Result<i64, Limit> {
        self.depth += 1;
        let value = if self.depth > MAX_BRACKET_DEPTH { Err(Limit::BracketDepth) } else { evaluate(self) };
        self.depth -= 1;
        value
    }

    fn binary(&mut self, weakest: u8) -> Result<i64, Limit> {
        let mut left = self.unary()?;
        while let Some((strength, apply)) =
            operator(self.tokens.text(self.at)).filter(|found| found.0 >= weakest)
        {
            self.at += 1;
            left = apply(left, self.binary(strength + 1)?);
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<i64, Limit> {
        let (kind, text) = (self.tokens.kind(self.at), self.tokens.text(self.at));
        self.at += 1;
        Ok(match kind {
            TokenKind::Punct(b'!') => i64::from(self.nested(Self::unary)? == 0),
            TokenKind::Punct(b'~') => !self.nested(Self::unary)?,
            TokenKind::Punct(b'-') => self.nested(Self::unary)?.wrapping_neg(),
            TokenKind::Punct(b'+') => self.nested(Self::unary)?,
            TokenKind::Punct(b'(') => {
                let value = self.nested(Self::conditional)?;
                self.at += 1;
                value
            }
            TokenKind::Number => literal::integer(text).unwrap_or_default(),
            TokenKind::Character => text.as_bytes().get(1).copied().unwrap_or_default().into(),
            TokenKind::Word => self.word(text),
            _ => 0,
        })
    }

    fn word(&mut self, word: &str) -> i64 {
        let operand = match self.tokens.kind(self.at) {
            TokenKind::Punct(b'(') => self.tokens.inside(self.at),
            TokenKind::Word if word == "defined" => self.at..self.at + 1,
            _ => return version_constant(word).unwrap_or(i64::from(matches!(word, "true" | "YES" | "TRUE"))),
        };
        self.at = self.tokens.skip(self.at);
        let first = self.tokens.text(operand.start);
        i64::from(match word {
            "defined" => self.questions.is_defined(first),
            "__has_include" => {
                self.questions.has_include(&operand.map(|index| self.tokens.text(index)).collect::<String>())
            }
            "__has_feature" | "__has_extension" if first == "objc_arc" => self.questions.has_arc(),
            "__has_feature" | "__has_extension" => has_feature(first),
            "__has_attribute" => first.trim_matches('_') != "objc_dynamic",
            "__has_builtin"
            | "__has_warning"
            | "__has_cpp_attribute"
            | "__has_c_attribute"
            | "__is_identifier" => true,
            _ => false,
        })
    }
}

type Apply = fn(i64, i64) -> i64;

fn operator(text: &str) -> Option<(u8, Apply)> {
    Some(match text {
        "||" => (1, |a, b| i64::from(a != 0 || b != 0)),
        "&&" => (2, |a, b| i64::from(a != 0 && b != 0)),
        "|" => (3, |a, b| a | b),
        "^" => (4, |a, b| a ^ b),
        "&" => (5, |a, b| a & b),
        "==" => (6, |a, b| i64::from(a == b)),
        "!=" => (6, |a, b| i64::from(a != b)),
        "<" => (7, |a, b| i64::from(a < b)),
        ">" => (7, |a, b| i64::from(a > b)),
        "<=" => (7, |a, b| i64::from(a <= b)),
        ">=" => (7, |a, b| i64::from(a >= b)),
        "<<" => (8, |a, b| a.wrapping_shl(b as u32)),
        ">>" => (8, |a, b| a.wrapping_shr(b as u32)),
        "+" => (9, i64::wrapping_add),
        "-" => (9, i64::wrapping_sub),
        "*" => (10, i64::wrapping_mul),
        "/" => (10, |a, b| a.checked_div(b).unwrap_or_default()),
        "%" => (10, |a, b| a.checked_rem(b).unwrap_or_default()),
        _ => return None,
    })
}
