//! Assignments to variables, fields and items.

use super::super::syntax::{Expression, Suffix};
use super::argument_types::type_of_argument;
use super::value::Value;
use super::{Evaluated, Evaluator};

/// What stands to the left of `=`, or before a method that changes a list.
#[derive(Clone, Copy)]
pub struct Place<'s> {
    pub base: &'s Expression<'s>,
    pub suffixes: &'s [Suffix<'s>],
}

impl<'s> Place<'s> {
    pub fn of(expression: &'s Expression<'s>) -> Self {
        match expression {
            Expression::Chain(base, suffixes) => Self { base, suffixes },
            base => Self { base, suffixes: &[] },
        }
    }

    fn split_last(self) -> Option<(Self, &'s Suffix<'s>)> {
        let (last, suffixes) = self.suffixes.split_last()?;
        Some((Self { suffixes, ..self }, last))
    }
}

impl<'s> Evaluator<'s> {
    /// Evaluates what goes into a place, as the type that the place's name suggests.
    pub(super) fn evaluate_for(&mut self, place: Place<'s>, value: &'s Expression<'s>) -> Evaluated {
        let type_name = match (place.base, place.suffixes) {
            (Expression::Name("package"), [Suffix::Member(field)]) => type_of_argument("Package", field),
            (_, [.., Suffix::Member(field)]) => type_of_argument("target", field),
            (Expression::Name("self"), []) => self.running_type(),
            (Expression::Name(name), []) => self.variable_types.get(name).copied().unwrap_or_default(),
            _ => "",
        };
        self.evaluate_as(type_name, value)
    }

    pub(super) fn assign(&mut self, place: Place<'s>, value: Value) -> Evaluated<()> {
        let value = if self.is_unsure { Value::Unknown } else { value };
        if let Some(slot) = self.slot(place)? {
            *slot = value;
        }
        Ok(())
    }

    /// Changes a value where it is. An unsure change leaves a list with one unknown item more.
    pub(super) fn change(&mut self, place: Place<'s>, change: impl FnOnce(Value) -> Value) -> Evaluated<()> {
        let is_unsure = self.is_unsure;
        if let Some(slot) = self.slot(place)? {
            let old = std::mem::take(slot);
            *slot = if is_unsure { old.plus(Value::Unknown) } else { change(old) };
        }
        Ok(())
    }

    fn slot(&mut self, place: Place<'s>) -> Evaluated<Option<&mut Value>> {
        match (place.split_last(), place.base) {
            (Some((holder, Suffix::Member(name))), _) => {
                let holder = self.chain(holder)?;
                self.field_slot(holder, name)
            }
            (Some((holder, Suffix::Subscript(key))), _) if holder.suffixes.len() < super::MAX_DEPTH => {
                let key = self.evaluate(key)?;
                // Each assignment may add an entry to a dictionary, and the next one searches them all.
                self.item_assignments += 1;
                self.charge(self.item_assignments)?;
                Ok(self.slot(holder)?.and_then(|holder| item_slot(holder, key)))
            }
            (None, Expression::Name(name)) if self.variable(name).is_some() => Ok(self.variable(name)),
            (None, Expression::Name(name)) => {
                let receiver = self.local("self").cloned().unwrap_or_default();
                self.field_slot(receiver, name)
            }
            _ => Ok(None),
        }
    }

    fn field_slot(&mut self, holder: Value, name: &'s str) -> Evaluated<Option<&mut Value>> {
        let Value::Object(id) = holder else { return Ok(None) };
        self.charge(self.objects[id].fields.len())?;
        let fields = &mut self.objects[id].fields;
        Ok(Some(entry(fields, name)))
    }
}

fn item_slot(holder: &mut Value, key: Value) -> Option<&mut Value> {
    match (holder, key) {
        (Value::List(items), Value::Number(index)) => items.get_mut(usize::try_from(index).ok()?),
        (Value::Dictionary(pairs), key @ (Value::Text(_) | Value::Number(_))) => Some(entry(pairs, key)),
        _ => None,
    }
}

/// The value under a key, which starts as `nil`.
fn entry<K: PartialEq>(pairs: &mut Vec<(K, Value)>, key: K) -> &mut Value {
    let index = pairs.iter().position(|(own, _)| *own == key).unwrap_or_else(|| {
        pairs.push((key, Value::Nil));
        pairs.len() - 1
    });
    &mut pairs[index].1
}
