//! Expressions other than calls and sends.

use super::Tracer;
use super::flow::{Condition, Extent};
use super::frame::Frame;
use super::value::{NIL, Queue, Value};
use crate::analysis::graph::Guard;
use crate::model::body::{Expr, Operator};
use crate::runtime::ClassRef;

impl<'a> Tracer<'_, 'a> {
    /// The value of an expression, for code that depends on it.
    pub(super) fn known(&mut self, frame: &mut Frame<'a>, expr: &'a Expr) -> Value<'a> {
        let value = self.expr(frame, expr);
        frame.observe(value)
    }

    pub(super) fn exprs(&mut self, frame: &mut Frame<'a>, exprs: &'a [Expr]) -> Vec<Value<'a>> {
        exprs.iter().map(|expr| self.expr(frame, expr)).collect()
    }

    pub(super) fn expr(&mut self, frame: &mut Frame<'a>, expr: &'a Expr) -> Value<'a> {
        self.nesting += 1;
        self.budget.spend(1);
        let value = match expr {
            Expr::Name(name, place) => self.read_name(frame, name, *place).unwrap_or(Value::Unknown),
            Expr::Integer(-1) => Value::Forever,
            Expr::Integer(number) => Value::Integer(*number),
            Expr::String(text) => Value::String(text),
            Expr::Selector(selector) => Value::Selector(selector),
            Expr::Class(name) => Value::Class(self.process.class_named(frame.object, name)),
            Expr::Array(items) => self.array(frame, items),
            Expr::Send { receiver, selector, arguments, place } => {
                self.send_expr(frame, receiver, selector, arguments, *place)
            }
            Expr::Call { callee, arguments, place } => self.call_expr(frame, callee, arguments, *place),
            Expr::Dot { base, name, place } => self.property(frame, base, name, None, *place),
            Expr::Arrow { base, name } => self.arrow(frame, base, name, None),
            Expr::Index { base, index } => self.element(frame, base, index).unwrap_or(Value::Unknown),
            Expr::Assign { target, value, also_reads } => self.assignment(frame, target, value, *also_reads),
            Expr::Not(inner) => Value::from_truth(self.known(frame, inner).truth().map(|truth| !truth)),
            Expr::AddressOf(inner) => self.address(frame, inner),
            Expr::Deref(pointer) => self.dereference(frame, pointer, None),
            Expr::Binary { operator, left, right } => self.binary(frame, *operator, left, right),
            Expr::Conditional { condition, then, otherwise } => {
                self.choice(frame, condition, then.as_deref(), otherwise)
            }
            Expr::Cast { type_name, value } => {
                let value = self.expr(frame, value);
                self.typed(value, Some(type_name), frame.object)
            }
            Expr::Block(body) => self.close(frame, body),
            Expr::Statements(statements) => self.statements(frame, statements, Extent::Body),
            // `~0`, as `DISPATCH_TIME_FOREVER` expands.
            Expr::Other(operands) if matches!(operands[..], [Expr::Integer(0)]) => Value::Forever,
            Expr::Other(operands) => {
                self.exprs(frame, operands);
                Value::Unknown
            }
        };
        self.nesting -= 1;
        value
    }

    fn array(&mut self, frame: &mut Frame<'a>, items: &'a [Expr]) -> Value<'a> {
        let elements = items.iter().map(|item| self.known(frame, item)).collect();
        Value::Array(self.arrays.insert_full(elements).0)
    }

    fn element(&mut self, frame: &mut Frame<'a>, base: &'a Expr, index: &'a Expr) -> Option<Value<'a>> {
        match (self.known(frame, base), self.known(frame, index), index) {
            (Value::Array(array), Value::Integer(at), _) => self.arrays[array].get(at as usize).copied(),
            (Value::Array(array), Value::Unknown, Expr::Name(counter, _)) => {
                self.counted_element(frame, array, counter)
            }
            (object, key, _) => self.subscript(frame, base, object, &[key]),
        }
    }

    fn assignment(
        &mut self,
        frame: &mut Frame<'a>,
        target: &'a Expr,
        value: &'a Expr,
        also_reads: bool,
    ) -> Value<'a> {
        let uses = frame.state_uses;
        let value = self.expr(frame, value);
        let value = if also_reads { Value::Unknown } else { value };
        match target {
            Expr::Name(name, place) => {
                if also_reads {
                    self.read_name(frame, name, *place);
                }
                self.assign_name(frame, name, value, !also_reads, *place);
                frame.note_origin(name, uses);
            }
            Expr::Dot { base, name, place } => drop(self.property(frame, base, name, Some(value), *place)),
            Expr::Deref(pointer) => drop(self.dereference(frame, pointer, Some(value))),
            Expr::Arrow { base, name } => drop(self.arrow(frame, base, name, Some(value))),
            Expr::Index { base, index } => {
                let (object, key) = (self.known(frame, base), self.expr(frame, index));
                self.subscript(frame, base, object, &[value, key]);
            }
            other => drop(self.expr(frame, other)),
        }
        value
    }

    fn address(&mut self, frame: &mut Frame<'a>, inner: &'a Expr) -> Value<'a> {
        match inner {
            Expr::Name(name, _) if name == "_dispatch_main_q" => Value::Queue(Queue::Main),
            Expr::Name(name, _)
                if frame.local(name).is_none() && self.function(frame.object, name).is_some() =>
            {
                Value::Function(frame.object, name)
            }
            Expr::Name(name, place) => self.address_of(frame, name, *place),
            other => {
                self.expr(frame, other);
                Value::Unknown
            }
        }
    }

    /// Reads `base->name`, or stores into it.
    fn arrow(
        &mut self,
        frame: &mut Frame<'a>,
        base: &'a Expr,
        name: &'a str,
        new: Option<Value<'a>>,
    ) -> Value<'a> {
        let Value::Instance { class, .. } = self.known(frame, base) else { return Value::Unknown };
        self.access_field(frame, class, name, new)
    }

    pub(super) fn access_field(
        &mut self,
        frame: &mut Frame<'a>,
        class: ClassRef<'a>,
        name: &'a str,
        new: Option<Value<'a>>,
    ) -> Value<'a> {
        let Some((cell, type_name)) = self.field_of(class, name) else { return Value::Unknown };
        let Some(new) = new else { return self.load(frame, cell) };
        let new = self.typed(frame.observe(new), type_name, frame.object);
        self.store(cell, new);
        new
    }

    fn binary(
        &mut self,
        frame: &mut Frame<'a>,
        operator: Operator,
        left: &'a Expr,
        right: &'a Expr,
    ) -> Value<'a> {
        if matches!(operator, Operator::Equal | Operator::NotEqual) {
            let sides = [self.known(frame, left), self.known(frame, right)];
            let is_equal = sides[0].equals(sides[1]);
            // Whatever `self` is compared with, the test is there to tell one class from its subclasses.
            let is_about_self = sides.iter().any(|side| matches!(side, Value::Subclass(_)));
            frame.state_uses += usize::from(is_about_self && is_equal.is_none());
            return Value::from_truth(is_equal.map(|is_equal| is_equal == (operator == Operator::Equal)));
        }
        if operator == Operator::BitAnd {
            return match (self.known(frame, left), self.known(frame, right)) {
                (Value::Integer(left), Value::Integer(right)) => Value::Integer(left & right),
                _ => Value::Unknown,
            };
        }
        // One operand with this truth value decides the whole expression.
        let settles = operator == Operator::Or;
        let Condition { truth, tests_state, .. } = self.condition(frame, left);
        match truth {
            Some(truth) if truth == settles => Value::from_truth(Some(settles)),
            Some(_) => Value::from_truth(self.known(frame, right).truth()),
            None => Value::from_truth(
                self.perhaps(frame, right, tests_state).truth().filter(|truth| *truth == settles),
            ),
        }
    }

    fn choice(
        &mut self,
        frame: &mut Frame<'a>,
        condition: &'a Expr,
        then: Option<&'a Expr>,
        otherwise: &'a Expr,
    ) -> Value<'a> {
        let Condition { value, truth, tests_state } = self.condition(frame, condition);
        match (truth, then) {
            (Some(false), _) => self.expr(frame, otherwise),
            (Some(true), Some(then)) => self.expr(frame, then),
            (Some(true), None) => value,
            (None, Some(then)) => {
                self.perhaps(frame, then, tests_state).join(self.perhaps(frame, otherwise, tests_state))
            }
            // `cached ?: make()` is of one type either way.
            (None, None) if value == Value::Unknown => match self.perhaps(frame, otherwise, tests_state) {
                NIL => Value::Unknown,
                made => NIL.join(made),
            },
            (None, None) => value.join(self.perhaps(frame, otherwise, tests_state)),
        }
    }

    /// An expression that an undecided condition may skip.
    fn perhaps(&mut self, frame: &mut Frame<'a>, expr: &'a Expr, tests_state: bool) -> Value<'a> {
        let (outer, before) = (frame.guard, frame.locals.clone());
        self.budget.spend_on_variables(before.len());
        frame.guard = outer | Guard { may: true, once: tests_state };
        let value = self.known(frame, expr);
        frame.guard = outer;
        frame.join(&before);
        value
    }
}
