//! The values of expressions.

use std::cmp::Ordering;

use super::super::syntax::{Expression, Suffix};
use super::places::Place;
use super::value::{self, Value};
use super::{Evaluated, Evaluator, library, paths};

impl<'s> Evaluator<'s> {
    pub(super) fn evaluate(&mut self, expression: &'s Expression<'s>) -> Evaluated {
        let value = self.deeper(|evaluator| evaluator.value_of(expression))?;
        self.charge(value.size())?;
        Ok(value)
    }

    pub(super) fn evaluate_as(&mut self, type_name: &'s str, expression: &'s Expression<'s>) -> Evaluated {
        let outer = std::mem::replace(&mut self.expected_type, type_name);
        let value = self.evaluate(expression);
        self.expected_type = outer;
        value
    }

    /// Evaluates what `other` is compared with. Beside an enum's case, `.name` is a case too.
    pub(super) fn evaluate_beside(&mut self, other: &Value, expression: &'s Expression<'s>) -> Evaluated {
        match (other, Place::of(expression)) {
            (Value::Object(_), Place { base: Expression::ImpliedType, suffixes: [Suffix::Member(name)] }) => {
                self.new_object(name, "", Vec::new())
            }
            _ => self.evaluate(expression),
        }
    }

    fn evaluate_all(&mut self, expressions: &'s [Expression<'s>]) -> Evaluated<Vec<Value>> {
        expressions.iter().map(|expression| self.evaluate(expression)).collect()
    }

    fn value_of(&mut self, expression: &'s Expression<'s>) -> Evaluated {
        Ok(match expression {
            Expression::Unknown => Value::Unknown,
            Expression::Number(number) => Value::Number(*number),
            Expression::Text(text) => Value::Text(text.clone()),
            Expression::Interpolated(parts) => {
                let parts = self.evaluate_all(parts)?.into_iter().map(|part| self.description(part));
                parts.collect::<Option<String>>().map_or(Value::Unknown, Value::Text)
            }
            Expression::Name(name) => self.named(name)?,
            Expression::ManifestPath => paths::as_value(&self.folder.join("Package.swift")),
            Expression::ImpliedType => Value::Type(String::new()),
            Expression::List(items) => Value::List(self.evaluate_all(items)?),
            Expression::Dictionary(pairs) => {
                let pairs = pairs.iter().map(|(key, value)| Ok((self.evaluate(key)?, self.evaluate(value)?)));
                Value::Dictionary(pairs.collect::<Evaluated<_>>()?)
            }
            Expression::Tuple(parts) => self.construct("", "", parts)?,
            Expression::Closure(function) => Value::Function(*function),
            Expression::Not(operand) => {
                Value::from_truth(self.evaluate(operand)?.truth().map(|truth| !truth))
            }
            // The callee works on a copy, so what it adds is unknown.
            Expression::Inout(variable) => {
                let value = self.evaluate(variable)?;
                if !matches!(value, Value::Object(_)) {
                    self.change(Place::of(variable), |old| old.plus(Value::Unknown))?;
                }
                value
            }
            Expression::Chain(..) => self.chain(Place::of(expression))?,
            Expression::Operations(first, rest) => {
                let first = self.evaluate(first)?;
                rest.iter()
                    .try_fold(first, |left, (operator, right)| self.operation(left, operator, right))?
            }
            Expression::Choice(parts) => match self.evaluate(&parts[0])?.truth() {
                Some(holds) => self.evaluate(&parts[if holds { 1 } else { 2 }])?,
                None => Value::Unknown,
            },
        })
    }

    fn named(&mut self, name: &'s str) -> Evaluated {
        if let Some(value) = self.local(name) {
            return Ok(value.clone());
        }
        if let Some(value) = self.member_of_self(name)? {
            return Ok(value);
        }
        if let Some(value) = self.variable(name) {
            return Ok(value.clone());
        }
        Ok(match name {
            "nil" => Value::Nil,
            "true" | "false" => Value::Bool(name == "true"),
            "Self" => Value::Type(self.running_type().to_owned()),
            _ if name.starts_with(char::is_uppercase) => Value::Type(name.to_owned()),
            _ => self.free_function(name)?,
        })
    }

    pub(super) fn chain(&mut self, chain: Place<'s>) -> Evaluated {
        let Place { base, suffixes } = chain;
        let (mut value, rest) = match (base, suffixes) {
            (_, [receiver @ .., Suffix::Method(name, arguments)]) if library::changes_list(name) => {
                self.change_list(Place { base, suffixes: receiver }, name, arguments)?;
                return Ok(Value::Unknown);
            }
            (Expression::Name(name), [Suffix::Call(arguments), rest @ ..]) => {
                (self.call_named(name, arguments)?, rest)
            }
            _ => (self.evaluate(base)?, suffixes),
        };
        for suffix in rest {
            value = match (suffix, value) {
                (Suffix::Member(name), holder) => self.member(holder, name)?,
                (Suffix::Method(name, arguments), receiver) => self.call_method(receiver, name, arguments)?,
                (Suffix::Call(arguments), Value::Function(function)) => {
                    self.call(function, None, arguments)?
                }
                // `[Target]()`.
                (Suffix::Call(arguments), Value::List(_)) if arguments.is_empty() => Value::List(Vec::new()),
                (Suffix::Call(_), _) => Value::Unknown,
                (Suffix::Subscript(key), holder) => {
                    let key = self.evaluate(key)?;
                    self.item(holder, &key)
                }
            };
            self.charge(value.size())?;
        }
        Ok(value)
    }

    fn item(&self, holder: Value, key: &Value) -> Value {
        match (holder, key) {
            (Value::List(items), Value::Number(index)) => usize::try_from(*index)
                .ok()
                .and_then(|index| items.into_iter().nth(index))
                .unwrap_or_default(),
            (Value::Dictionary(pairs), _) => {
                let candidate = pairs.into_iter().find(|(own, _)| self.equals(own, key) != Some(false));
                match candidate {
                    Some((own, value)) => self.equals(&own, key).map_or(Value::Unknown, |_| value),
                    None => Value::Nil,
                }
            }
            (Value::Nil, _) => Value::Nil,
            _ => Value::Unknown,
        }
    }

    fn operation(&mut self, left: Value, operator: &str, right: &'s Expression<'s>) -> Evaluated {
        let right = match (operator, &left) {
            ("||", Value::Bool(true)) | ("&&", Value::Bool(false)) => return Ok(left),
            ("??", Value::Nil) => return self.evaluate(right),
            ("??", _) => return Ok(left),
            _ => self.evaluate_beside(&left, right)?,
        };
        let negated = |truth: Option<bool>| truth.map(|truth| !truth);
        let ordered = |test: fn(Ordering) -> bool| left.compare(&right).map(test);
        Ok(Value::from_truth(match operator {
            "+" => return Ok(left.plus(right)),
            "||" => value::any([left.truth(), right.truth()]),
            "&&" => negated(value::any([negated(left.truth()), negated(right.truth())])),
            "==" => self.equals(&left, &right),
            "!=" => negated(self.equals(&left, &right)),
            "<" => ordered(Ordering::is_lt),
            "<=" => ordered(Ordering::is_le),
            ">" => ordered(Ordering::is_gt),
            ">=" => ordered(Ordering::is_ge),
            _ => None,
        }))
    }

    pub(super) fn equals(&self, left: &Value, right: &Value) -> Option<bool> {
        match (left, right) {
            (Value::Unknown, _) | (_, Value::Unknown) => None,
            (Value::Object(left), Value::Object(right)) => {
                Some(self.objects[*left].name == self.objects[*right].name)
            }
            _ => Some(left == right),
        }
    }

    /// The text that an interpolation inserts. For an enum's case it is the name.
    pub(super) fn description(&self, value: Value) -> Option<String> {
        match value {
            Value::Object(id) => self.objects[id].field("rawValue").map(|_| self.objects[id].name.to_owned()),
            _ => value.description(),
        }
    }
}
