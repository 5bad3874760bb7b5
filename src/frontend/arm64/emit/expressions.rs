//! Writes steps and values as expressions.
//!
//! Operands are written from last to first, so that each can take in the latest held result, and the calls inside
//! them still run in their own order.

use super::{Emitter, variable_name};
use crate::frontend::arm64::binary::Contents;
use crate::frontend::arm64::decode::Input;
use crate::frontend::arm64::flow::Action;
use crate::frontend::arm64::graph::behind_stub;
use crate::frontend::arm64::library;
use crate::frontend::arm64::run::constant_object;
use crate::frontend::arm64::value::{Term, Value};
use crate::frontend::mangling;
use crate::model::body::{Expr, Operator};
use crate::source::Place;

const UNKNOWN: Expr = Expr::Other(Vec::new());

impl Emitter<'_, '_> {
    pub(super) fn place(&self) -> Place {
        Place::address(self.lifter.file, self.address)
    }

    pub(super) fn action(&mut self, action: &Action) -> Expr {
        let place = self.place();
        match action {
            Action::Call { callee, arguments } => {
                let arguments = self.exprs(arguments);
                let callee = match self.lifter.terms.import(*callee) {
                    Some(symbol) => Expr::Name(mangling::imported_function(symbol), place),
                    None => self.expr(*callee),
                };
                Expr::Call { callee: Box::new(callee), arguments, place }
            }
            Action::Send { receiver, selector, arguments } => {
                let arguments = self.exprs(arguments);
                let receiver = receiver.map_or_else(|| Expr::Name("super".into(), place), |it| self.expr(it));
                Expr::Send { receiver: Box::new(receiver), selector: selector.clone(), arguments, place }
            }
            Action::Load { pointer, .. } => self.variable_at(*pointer),
            Action::Store { pointer, value, is_update } => {
                let value = self.boxed(*value);
                let target = Box::new(self.without_held(|emitter| emitter.variable_at(*pointer)));
                Expr::Assign { target, value, also_reads: *is_update }
            }
            Action::Copy(value) => self.expr(*value),
        }
    }

    pub(super) fn expr(&mut self, value: Value) -> Expr {
        match constant_object(self.lifter.binary, &mut self.lifter.terms, value) {
            Value::Unknown | Value::Stack(_) => UNKNOWN,
            Value::Integer(number) => Expr::Integer(number),
            Value::Address(address) => self.address(address),
            Value::Variable(variable) => match self.held.pop_if(|held| held.variable == variable) {
                Some(held) => {
                    self.depth = self.depth.max(held.depth);
                    held.value
                }
                None => Expr::Name(variable_name(variable), self.place()),
            },
            term => self.term(term),
        }
    }

    fn term(&mut self, value: Value) -> Expr {
        let Some(term) = self.lifter.terms.get(value).cloned() else { return UNKNOWN };
        match term {
            Term::Import(symbol) => self.import(&symbol),
            Term::Selector(selector) => Expr::Selector(selector),
            Term::Array(elements) => Expr::Array(self.exprs(&elements)),
            Term::Block { function, captures } => {
                self.lifter.block(value, function, &captures).map_or(UNKNOWN, Expr::Block)
            }
            Term::Shared { .. } => Expr::AddressOf(Box::new(self.variable_at(value))),
            Term::Not(inner) => Expr::Not(self.boxed(inner)),
            Term::Equal(left, right) => self.binary(Operator::Equal, left, right),
            Term::Masked(inner, mask) => self.binary(Operator::BitAnd, inner, Value::Integer(mask)),
            Term::Choice { condition, then, otherwise } => {
                // Both values have been worked out, whichever is chosen.
                let (then, otherwise) =
                    self.without_held(|emitter| (emitter.boxed(then), emitter.boxed(otherwise)));
                Expr::Conditional { condition: self.boxed(condition), then: Some(then), otherwise }
            }
            // The value is unknown, but the tracer still asks whether it comes from stored state.
            _ => {
                let mut variables = Vec::new();
                self.lifter
                    .terms
                    .visit_variables(value, &mut |variable| variables.push(Value::Variable(variable)));
                Expr::Other(self.exprs(&variables))
            }
        }
    }

    fn address(&mut self, address: u64) -> Expr {
        let binary = self.lifter.binary;
        if let Some(class) = binary.classes.get(&address) {
            return Expr::Class(class.clone());
        }
        if let Some(text) = binary.literal(address) {
            self.lifter.is_toolchain_code |= library::TOOLCHAIN_STRINGS.contains(&text.as_str());
            return Expr::String(text);
        }
        match binary.contents(address) {
            Some(Contents::Code) => match behind_stub(binary, Input::Address(address)) {
                Input::Import(symbol) => self.import(&symbol),
                Input::Address(function) => Expr::Name(self.lifter.mention(function), self.place()),
                _ => UNKNOWN,
            },
            Some(Contents::Variables) => Expr::AddressOf(Box::new(self.variable_at(Value::Address(address)))),
            _ => UNKNOWN,
        }
    }

    fn import(&self, symbol: &str) -> Expr {
        match mangling::class_at_symbol(symbol) {
            Some(class) => Expr::Class(class),
            None => Expr::AddressOf(Box::new(Expr::Name(mangling::c_name(symbol).into(), self.place()))),
        }
    }

    /// The variable that a pointer leads to.
    fn variable_at(&mut self, pointer: Value) -> Expr {
        let terms = &self.lifter.terms;
        match (pointer, terms.get(pointer)) {
            (Value::Address(address), _) => Expr::Name(self.lifter.mention(address), self.place()),
            (_, Some(Term::Shared { variable, .. })) => Expr::Name(variable_name(*variable), self.place()),
            (Value::Variable(_), _) => Expr::Deref(self.boxed(pointer)),
            (_, Some(Term::Import(symbol))) => Expr::Name(mangling::c_name(symbol).into(), self.place()),
            (_, Some(&Term::Sum(object, offset))) => match terms.get(offset) {
                Some(Term::IvarOffset(name)) => Expr::Arrow { name: name.clone(), base: self.boxed(object) },
                _ => UNKNOWN,
            },
            _ => UNKNOWN,
        }
    }

    fn binary(&mut self, operator: Operator, left: Value, right: Value) -> Expr {
        let right = self.boxed(right);
        Expr::Binary { operator, left: self.boxed(left), right }
    }

    fn exprs(&mut self, values: &[Value]) -> Vec<Expr> {
        let mut exprs: Vec<Expr> = values.iter().rev().map(|value| self.expr(*value)).collect();
        exprs.reverse();
        exprs
    }

    fn boxed(&mut self, value: Value) -> Box<Expr> {
        Box::new(self.expr(value))
    }

    /// Writes operands that the tracer may skip, or runs out of turn, so that they take in no result.
    fn without_held<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let held = std::mem::take(&mut self.held);
        let written = write(self);
        self.held = held;
        written
    }
}
