//! Loads and stores. The stack and constants are followed here; globals and instance variables are left to the tracer.

use super::objects::shared;
use super::{Path, Runner};
use crate::frontend::arm64::binary::{Binary, Contents, Pointee};
use crate::frontend::arm64::flow::{Action, NodeId};
use crate::frontend::arm64::state::{POINTER_BYTES, State};
use crate::frontend::arm64::value::{SELF, Term, Terms, Value};

/// A longer `memcpy` is of data that decides no call.
const MAX_COPIED_BYTES: i64 = 2048;

impl Runner<'_> {
    pub(super) fn load(&mut self, path: &mut Path, pointer: Value, size: u8) -> Value {
        if let Some(known) = self.known_at(&path.state, pointer, size) {
            return known;
        }
        if let Some(&Term::Sum(base, Value::Integer(shared::FORWARDING))) = self.terms.get(pointer)
            && let Some(Term::Shared { offset: 1.., .. }) = self.terms.get(base)
        {
            return base;
        }
        match (self.field(pointer), self.is_global(pointer)) {
            (Some(field), _) => self.load_variable(path.node, field, false),
            // Reading a global too early is a hazard, whatever becomes of the value.
            (None, true) => self.load_variable(path.node, pointer, true),
            (None, false) => self.terms.add(Term::Stored { pointer, size }),
        }
    }

    /// What a load gives without the tracer's help, where the address is not that of a variable or an object.
    fn known_at(&mut self, state: &State, pointer: Value, size: u8) -> Option<Value> {
        let address = match pointer {
            Value::Stack(offset) => return Some(state.load(offset, size)),
            Value::Unknown | Value::Integer(_) => return Some(Value::Unknown),
            Value::Address(address) => address,
            _ => {
                let symbol = self.terms.import(pointer)?;
                let term = match symbol.strip_prefix("_OBJC_IVAR_$_") {
                    Some(ivar) => Term::IvarOffset(ivar.rsplit('.').next()?.into()),
                    None if symbol == "___stack_chk_guard" => Term::StackGuard,
                    None => return symbol.starts_with("_OBJC_").then_some(Value::Unknown),
                };
                return Some(self.terms.add(term));
            }
        };
        if let Some(ivar) = self.binary.ivar_offsets.get(&address) {
            return Some(self.terms.add(Term::IvarOffset(ivar.clone())));
        }
        match self.binary.contents(address) {
            Some(Contents::Variables) => None,
            Some(Contents::SelectorReferences) => Some(
                self.binary
                    .string_behind(address)
                    .map_or(Value::Unknown, |it| self.terms.add(Term::Selector(it))),
            ),
            _ => Some(constant(self.binary, self.terms, address, size)),
        }
    }

    pub(super) fn load_variable(&mut self, node: NodeId, pointer: Value, is_needed: bool) -> Value {
        let variable = self.terms.new_variable();
        self.terms.set_home(variable, pointer);
        self.record(node, Action::Load { pointer, is_needed }, Some(variable));
        Value::Variable(variable)
    }

    /// Says that the latest loads of a variable were the compiler's own, unless their results are used.
    pub(super) fn excuse_loads(&mut self, node: NodeId, variable: Value) {
        const LATEST_STEPS: usize = 16;
        for step in self.flow[node].steps.iter_mut().rev().take(LATEST_STEPS) {
            if let Action::Load { pointer, is_needed } = &mut step.action {
                *is_needed &= *pointer != variable;
            }
        }
    }

    pub(super) fn store(&mut self, path: &mut Path, pointer: Value, size: u8, value: Value) {
        if let Value::Stack(offset) = pointer {
            return path.state.store(offset, size, value);
        }
        let value = self.give_away(path, value);
        // The tracer may know what a pointer parameter points to, such as the variable for a saved `IMP`.
        let is_followed =
            self.is_global(pointer) || matches!((pointer, size), (Value::Variable(_), POINTER_BYTES));
        let Some(pointer) = self.field(pointer).or(is_followed.then_some(pointer)) else { return };
        // ARC loads the old value to release it.
        self.excuse_loads(path.node, pointer);
        let mut is_update = false;
        match value {
            _ if matches!(pointer, Value::Variable(_)) => {}
            Value::Variable(variable) => self.terms.set_home(variable, pointer),
            _ => self.terms.visit_variables(value, &mut |used| {
                is_update |= self.terms.home(Value::Variable(used)) == Some(pointer);
            }),
        }
        is_update &=
            !matches!(self.terms.get(value), Some(Term::Block { .. } | Term::Array(_) | Term::Choice { .. }));
        self.record(path.node, Action::Store { pointer, value, is_update }, None);
    }

    /// `memcpy` onto the stack, as for the initial value of a local array. Without a source, it is `memset`.
    pub(super) fn overwrite(&mut self, state: &mut State, to: Value, from: Value, length: Value) {
        let Value::Stack(to) = to else { return };
        let Value::Integer(length) = length else { return self.escape(state, to) };
        state.forget(to..to.saturating_add(length));
        for offset in (0..length.min(MAX_COPIED_BYTES) / 8).map(|index| index * 8) {
            let source = self.terms.sum(from, Value::Integer(offset));
            let value = self.known_at(state, source, POINTER_BYTES).unwrap_or(Value::Unknown);
            state.store(to.wrapping_add(offset), POINTER_BYTES, value);
        }
    }

    fn is_global(&self, pointer: Value) -> bool {
        match pointer {
            Value::Address(address) => self.binary.contents(address) == Some(Contents::Variables),
            _ => self.terms.import(pointer).is_some(),
        }
    }

    /// The address of an instance variable, as its object plus a [`Term::IvarOffset`], or the struct of a `__block`
    /// variable. Where a class's layout is fixed, the code has an ivar's offset as a plain number.
    fn field(&mut self, pointer: Value) -> Option<Value> {
        match *self.terms.get(pointer)? {
            Term::Sum(object @ Value::Variable(SELF), Value::Integer(offset)) => {
                let name = self.binary.ivars.get(&(self.class?.clone(), offset.try_into().ok()?))?;
                let offset = self.terms.add(Term::IvarOffset(name.clone()));
                Some(self.terms.sum(object, offset))
            }
            Term::Shared { offset: 0, .. } => Some(pointer),
            Term::Sum(base, Value::Integer(at)) => {
                matches!(self.terms.get(base)?, Term::Shared { offset, .. } if *offset == at).then_some(base)
            }
            Term::Sum(_, offset) => matches!(self.terms.get(offset)?, Term::IvarOffset(_)).then_some(pointer),
            _ => None,
        }
    }
}

/// The pointer or number that the file holds at an address.
pub fn constant(binary: &Binary, terms: &mut Terms, address: u64, size: u8) -> Value {
    match binary.pointer(address) {
        pointee @ (Pointee::Address(_) | Pointee::Import(_)) if size == POINTER_BYTES => {
            terms.pointee(pointee)
        }
        _ => binary
            .integer(address, size)
            .map_or(Value::Unknown, |number| Value::Integer(number.cast_signed())),
    }
}
