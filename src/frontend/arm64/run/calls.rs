//! Calls of functions and blocks, and of the helpers that stand for something else in the source.

use super::objects::block;
use super::{Path, Runner};
use crate::frontend::arm64::Failure;
use crate::frontend::arm64::decode::{Input, Register};
use crate::frontend::arm64::flow::Action;
use crate::frontend::arm64::graph::behind_stub;
use crate::frontend::arm64::library::{self, Helper};
use crate::frontend::arm64::signature::ARGUMENT_REGISTERS;
use crate::frontend::arm64::state::{POINTER_BYTES, State};
use crate::frontend::arm64::value::{Term, Value};
use crate::frontend::mangling;
use crate::model::Name;

/// The register that says where a large result goes.
const RESULT_ADDRESS: u16 = 8;
const MAX_VARIADIC_ARGUMENTS: usize = 16;

impl Runner<'_> {
    pub(super) fn call(&mut self, path: &mut Path, callee: Value) -> Result<(), Failure> {
        self.budget.spend(self.escaped.len())?;
        let callee = match callee {
            Value::Address(address) => self.value(path, &behind_stub(self.binary, Input::Address(address))),
            other => other,
        };
        let name = self.function_name(callee);
        let result = match name.as_deref().and_then(library::helper) {
            Some(Helper::StackProbe) => return Ok(()),
            Some(helper) => self.call_helper(path, helper),
            None => self.call_function(path, callee, name.as_deref()),
        };
        path.state.return_from_call(result);
        Ok(())
    }

    /// The C name of a function, where it has one.
    pub(super) fn function_name(&self, function: Value) -> Option<Name> {
        match function {
            Value::Address(address) => self.binary.symbols.get(&address).cloned(),
            _ => Some(mangling::c_name(self.terms.import(function)?).into()),
        }
    }

    fn call_helper(&mut self, path: &mut Path, helper: Helper<'_>) -> Value {
        let [first, second, third, fourth] = [0, 1, 2, 3].map(|number| path.state.x(number));
        match helper {
            Helper::Send(selector) => return self.send_message(path, selector),
            Helper::SendToClass { selector, class } => {
                path.state[Register::x(0)] = self.terms.add(Term::Import(class.into()));
                return self.send_message(path, Some(selector));
            }
            Helper::SendToSuper => return self.send_to_super(path),
            Helper::Sends(selectors) => return self.send_by_fast_path(path, selectors),
            Helper::Identity(register) => return path.state.x(register),
            Helper::CopyBlock => return self.give_away(path, first),
            Helper::Store => {
                self.store(path, first, POINTER_BYTES, second);
                return second;
            }
            Helper::Load => return self.load(path, first, POINTER_BYTES),
            Helper::CopyReference => {
                let object = self.load(path, second, POINTER_BYTES);
                self.store(path, first, POINTER_BYTES, object);
            }
            Helper::GetProperty => {
                let ivar = self.terms.sum(first, third);
                return self.load(path, ivar, POINTER_BYTES);
            }
            Helper::SetProperty => {
                let ivar = self.terms.sum(first, fourth);
                self.store(path, ivar, POINTER_BYTES, third);
            }
            Helper::FillMemory(length) => {
                let length = path.state.x(length);
                self.overwrite(&mut path.state, first, Value::Unknown, length);
            }
            Helper::CopyMemory => self.overwrite(&mut path.state, first, second, third),
            Helper::SwiftOnce => {
                let callee = self.terms.add(Term::Import("_dispatch_once_f".into()));
                self.record(
                    path.node,
                    Action::Call { callee, arguments: vec![first, Value::Unknown, second] },
                    None,
                );
            }
            Helper::Nothing | Helper::StackProbe => {
                self.arguments(path, 0..ARGUMENT_REGISTERS);
            }
        }
        Value::Unknown
    }

    fn call_function(&mut self, path: &mut Path, callee: Value, name: Option<&str>) -> Value {
        let count = name.and_then(library::argument_count);
        let mut arguments = self.arguments(path, 0..count.unwrap_or(ARGUMENT_REGISTERS));
        let callee = if arguments.first().is_some_and(|first| self.is_function_of(callee, *first)) {
            arguments.remove(0)
        } else {
            callee
        };
        if count.is_none() {
            // The definition may be a source, whose parameters include the floating-point ones.
            if path.state.has_float_argument && self.terms.import(callee).is_some() {
                arguments.clear();
            }
            while arguments.pop_if(|last| *last == Value::Unknown).is_some() {}
            self.add_variadic_arguments(&path.state, &mut arguments);
        }
        self.record_result(path.node, Action::Call { callee, arguments })
    }

    /// Whether `function` is the code of `block`. A block is called with itself as its first argument.
    fn is_function_of(&self, function: Value, block: Value) -> bool {
        match (self.terms.get(function), self.terms.get(block)) {
            (Some(Term::Stored { pointer, .. }), _) => {
                self.terms.get(*pointer) == Some(&Term::Sum(block, Value::Integer(block::FUNCTION)))
            }
            (_, Some(Term::Block { function: own, .. })) => function == Value::Address(*own),
            _ => false,
        }
    }

    /// The values of a call's argument registers. The call may change whatever it or an earlier one was pointed to.
    pub(super) fn arguments(&mut self, path: &mut Path, registers: std::ops::Range<u16>) -> Vec<Value> {
        let value = |number| {
            let value = if number < ARGUMENT_REGISTERS { path.state.x(number) } else { Value::Unknown };
            self.give_away(path, value)
        };
        let arguments = registers.map(value).collect();
        if let Value::Stack(result) = path.state.x(RESULT_ADDRESS) {
            path.state.forget_numbers_from(result);
        }
        self.escaped.iter().for_each(|offset| path.state.forget_numbers_from(*offset));
        arguments
    }

    /// Adds the arguments that a format string calls for, which are passed on the stack.
    pub(super) fn add_variadic_arguments(&mut self, state: &State, arguments: &mut Vec<Value>) {
        let (Some(Value::Address(last)), Value::Stack(top)) =
            (arguments.last(), state[Register::STACK_POINTER])
        else {
            return;
        };
        let count =
            self.binary.literal(*last).map_or(0, |format| format.replace("%%", "").matches('%').count());
        for index in 0..count.min(MAX_VARIADIC_ARGUMENTS) as i64 {
            arguments.push(self.portable(state, state.field(top, index * 8)));
        }
    }
}
