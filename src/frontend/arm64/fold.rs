//! Arithmetic and conditions on values. What is constant is worked out, and the rest becomes a term.

use super::decode::Operator;
use super::value::{Term, Terms, Value};

const NEGATIVE: i64 = 0b1000;
const ZERO: i64 = 0b100;
const CARRY: i64 = 0b10;
const OVERFLOW: i64 = 0b1;

impl Terms {
    pub fn compute(&mut self, operator: Operator, left: Value, right: Value, is_wide: bool) -> Value {
        use Operator::*;
        use Value::{Address, Integer, Stack};
        match (operator, left, right) {
            (_, Integer(left), Integer(right)) => Integer(on_integers(operator, left, right, is_wide)),
            (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight | ShiftRightSigned, _, Integer(0)) => left,
            (Add | And | Or | Xor, Integer(_), _) => self.compute(operator, right, left, is_wide),
            (Subtract, _, Integer(amount)) => self.sum(left, Integer(amount.wrapping_neg())),
            (Subtract | Compare, Stack(left), Stack(right)) => {
                Integer(on_integers(operator, left, right, true))
            }
            (Subtract | Compare, Address(left), Address(right)) => {
                Integer(on_integers(operator, left.cast_signed(), right.cast_signed(), true))
            }
            (Add, ..) => self.sum(left, right),
            (Compare, ..) => self.add(Term::Comparison(left, right)),
            // Compilers add to an aligned address with `orr`, and align one with `and`.
            (Or | And, Stack(offset), Integer(bits)) => Stack(on_integers(operator, offset, bits, true)),
            (And, _, Integer(mask)) => self.mask(left, mask),
            (Xor, _, Integer(1)) => self.not(left),
            (ShiftLeft, _, Integer(amount)) => self.add(Term::Shifted(left, amount as u8 % 64)),
            // Only the entry of a jump table needs its sign.
            (SignExtend, ..) if matches!(self.get(left), Some(Term::Stored { .. })) => {
                self.add(Term::SignExtended(left))
            }
            (SignExtend, _, Integer(8 | 16 | 32)) => left,
            _ => self.derived(left, right),
        }
    }

    /// Adds two values. In a [`Term::Sum`], an address comes first and a constant last.
    pub fn sum(&mut self, left: Value, right: Value) -> Value {
        use Value::{Address, Integer, Stack};
        match (left, right) {
            (_, Integer(0)) => left,
            (Integer(number), Integer(amount)) => Integer(number.wrapping_add(amount)),
            (Address(address), Integer(amount)) => Address(address.wrapping_add_signed(amount)),
            (Stack(offset), Integer(amount)) => Stack(offset.wrapping_add(amount)),
            (Value::Unknown, Integer(_)) | (Stack(_), _) | (_, Stack(_)) => Value::Unknown,
            (_, Address(_)) => self.add(Term::Sum(right, left)),
            _ => match (self.get(left), right) {
                (Some(Term::IvarOffset(_)), _) => self.add(Term::Sum(right, left)),
                (Some(&Term::Sum(base, Integer(first))), Integer(second)) => {
                    self.sum(base, Integer(first.wrapping_add(second)))
                }
                _ => self.add(Term::Sum(left, right)),
            },
        }
    }

    fn mask(&mut self, value: Value, mask: i64) -> Value {
        let keeps_value =
            matches!(mask, 0xff | 0xffff | 0xffff_ffff | -1) || (mask == 1 && self.is_boolean(value));
        match value {
            _ if keeps_value => value,
            Value::Unknown => value,
            _ => self.add(Term::Masked(value, mask)),
        }
    }

    fn derived(&mut self, left: Value, right: Value) -> Value {
        let is_symbolic = |value| matches!(value, Value::Variable(_) | Value::Term(_));
        if is_symbolic(left) || is_symbolic(right) {
            self.add(Term::Derived(left, right))
        } else {
            Value::Unknown
        }
    }

    /// Whether the flags meet one of the architecture's 16 condition codes. Each odd one negates the one before it.
    pub fn condition(&mut self, flags: Value, code: u8) -> Value {
        const EQUAL: u8 = 0;
        const ALWAYS: u8 = 14;
        let holds = match (flags, self.get(flags)) {
            _ if code >= ALWAYS => return Value::Integer(1),
            (Value::Integer(bits), _) => Value::Integer(meets(bits, code & !1).into()),
            (_, Some(&Term::Comparison(left, right))) if code & !1 == EQUAL => self.equal(left, right),
            (_, Some(&Term::Comparison(left, right))) => self.derived(left, right),
            (_, Some(&Term::Choice { condition, then, otherwise })) => {
                let (then, otherwise) =
                    (self.condition(then, code & !1), self.condition(otherwise, code & !1));
                self.choice(condition, then, otherwise)
            }
            _ => Value::Unknown,
        };
        if code & 1 == 1 { self.not(holds) } else { holds }
    }

    pub fn equal(&mut self, left: Value, right: Value) -> Value {
        let is_one_value =
            matches!(left, Value::Variable(_)) || matches!(self.get(left), Some(Term::StackGuard));
        match (left, right, self.get(left)) {
            (Value::Unknown, Value::Integer(_) | Value::Unknown, _) => Value::Unknown,
            _ if left == right && is_one_value => Value::Integer(1),
            (_, Value::Integer(0), _) => self.not(left),
            (_, Value::Integer(1), _) if self.is_boolean(left) => left,
            (_, Value::Integer(total), Some(&Term::Sum(base, Value::Integer(added)))) => {
                self.equal(base, Value::Integer(total.wrapping_sub(added)))
            }
            _ => self.add(Term::Equal(left, right)),
        }
    }

    pub fn not(&mut self, value: Value) -> Value {
        match (self.truth(value), self.get(value)) {
            (Some(truth), _) => Value::Integer((!truth).into()),
            (None, Some(&Term::Not(inner))) if self.is_boolean(inner) => inner,
            (None, _) if value == Value::Unknown => value,
            (None, _) => self.add(Term::Not(value)),
        }
    }

    pub fn choice(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        match (self.truth(condition), then, otherwise) {
            (Some(true), ..) => then,
            (Some(false), ..) => otherwise,
            _ if then == otherwise => then,
            (None, Value::Integer(0), Value::Integer(1)) => self.not(condition),
            (None, Value::Integer(1), Value::Integer(0)) if self.is_boolean(condition) => condition,
            _ => self.add(Term::Choice { condition, then, otherwise }),
        }
    }

    /// Whether a value is other than zero. An import may be weak, and so missing.
    pub fn truth(&self, value: Value) -> Option<bool> {
        match value {
            Value::Integer(number) => Some(number != 0),
            Value::Address(_) | Value::Stack(_) => Some(true),
            _ => matches!(self.get(value)?, Term::Selector(_) | Term::Block { .. } | Term::Array(_))
                .then_some(true),
        }
    }

    fn is_boolean(&self, value: Value) -> bool {
        matches!(self.get(value), Some(Term::Equal(..) | Term::Not(_) | Term::Masked(_, 1)))
    }
}

/// The low `bits` of a number, with their sign extended.
pub fn sign_extended(number: i64, bits: u32) -> i64 {
    let unused = 64_u32.saturating_sub(bits) % 64;
    number << unused >> unused
}

fn on_integers(operator: Operator, left: i64, right: i64, is_wide: bool) -> i64 {
    let bits = if is_wide { 64 } else { 32 };
    let unsigned = |number: i64| number.cast_unsigned() & (u64::MAX >> (64 - bits));
    let shift = right as u32 % bits;
    let result = match operator {
        Operator::Add => left.wrapping_add(right),
        Operator::Subtract => left.wrapping_sub(right),
        Operator::Multiply => left.wrapping_mul(right),
        Operator::And => left & right,
        Operator::Or => left | right,
        Operator::Xor => left ^ right,
        Operator::ShiftLeft => left << shift,
        Operator::ShiftRight => (unsigned(left) >> shift).cast_signed(),
        Operator::ShiftRightSigned => sign_extended(left, bits) >> shift,
        Operator::SignExtend => sign_extended(left, right as u32),
        Operator::Compare => {
            let difference = sign_extended(left.wrapping_sub(right), bits);
            let is_less = sign_extended(left, bits) < sign_extended(right, bits);
            let flags = [
                (NEGATIVE, difference < 0),
                (ZERO, difference == 0),
                (CARRY, unsigned(left) >= unsigned(right)),
                (OVERFLOW, (difference < 0) != is_less),
            ];
            flags.iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag).sum()
        }
    };
    unsigned(result).cast_signed()
}

/// Whether known flags meet an even condition code: `eq`, `hs`, `mi`, `vs`, `hi`, `ge` or `gt`.
fn meets(flags: i64, code: u8) -> bool {
    let [negative, zero, carry, overflow] = [NEGATIVE, ZERO, CARRY, OVERFLOW].map(|flag| flags & flag != 0);
    match code {
        0 => zero,
        2 => carry,
        4 => negative,
        6 => overflow,
        8 => carry && !zero,
        10 => negative == overflow,
        _ => negative == overflow && !zero,
    }
}
