//! Message sends. The receiver is in `x0`, the selector in `x1`, and the arguments follow.

use super::enumeration::NEXT_BATCH;
use super::{Path, Runner};
use crate::frontend::arm64::flow::Action;
use crate::frontend::arm64::signature::{ARGUMENT_REGISTERS, argument_count};
use crate::frontend::arm64::value::{SELF, Term, Value};
use crate::model::Name;

const FIRST_ARGUMENT: u16 = 2;

impl Runner<'_> {
    /// `named` is the selector that the symbol of a selector stub names.
    pub(super) fn send_message(&mut self, path: &mut Path, named: Option<&str>) -> Value {
        let Some(selector) = named.map(Name::new).or_else(|| self.selector(path)) else {
            return self.send_unknown(path, ARGUMENT_REGISTERS);
        };
        let receiver = self.portable(&path.state, path.state.x(0));
        if let Some(result) = self.collection_message(path, receiver, &selector) {
            return result;
        }
        let arguments = self.message_arguments(path, &selector);
        self.record_result(path.node, Action::Send { receiver: Some(receiver), selector, arguments })
    }

    /// The receiver of `objc_msgSendSuper2` is a pair on the stack: `self`, then the class that the method is in.
    pub(super) fn send_to_super(&mut self, path: &mut Path) -> Value {
        let Some(selector) = self.selector(path) else { return self.send_unknown(path, 0) };
        let returns_self = self.class.is_some() && selector.trim_start_matches('_').starts_with("init");
        let arguments = self.message_arguments(path, &selector);
        let send = Action::Send { receiver: None, selector, arguments };
        if returns_self {
            self.record(path.node, send, Some(SELF));
            return Value::Variable(SELF);
        }
        self.record_result(path.node, send)
    }

    /// A fast path such as `objc_opt_isKindOfClass` takes no selector, so its argument is in `x1`.
    pub(super) fn send_by_fast_path(&mut self, path: &mut Path, selectors: &[&str]) -> Value {
        let mut object = self.portable(&path.state, path.state.x(0));
        for selector in selectors {
            let arguments = vec![path.state.x(1); argument_count(selector).into()];
            let send = Action::Send { receiver: Some(object), selector: Name::new(selector), arguments };
            object = self.record_result(path.node, send);
        }
        object
    }

    /// Leaves a send whose selector is not a constant to the tracer, which may know it from the caller.
    fn send_unknown(&mut self, path: &mut Path, known_registers: u16) -> Value {
        let callee = self.terms.add(Term::Import("_objc_msgSend".into()));
        let mut arguments = self.arguments(path, 0..known_registers);
        arguments.resize(arguments.len().max(FIRST_ARGUMENT.into()), Value::Unknown);
        self.record_result(path.node, Action::Call { callee, arguments })
    }

    fn selector(&self, path: &Path) -> Option<Name> {
        if let Term::Selector(selector) = self.terms.get(path.state.x(1))? {
            Some(selector.clone())
        } else {
            None
        }
    }

    fn message_arguments(&mut self, path: &mut Path, selector: &str) -> Vec<Value> {
        let mut arguments = self.arguments(path, FIRST_ARGUMENT..FIRST_ARGUMENT + argument_count(selector));
        // A floating-point argument takes no `x` register, so it is not known which argument the others are.
        if path.state.has_float_argument {
            arguments.fill(Value::Unknown);
        }
        self.add_variadic_arguments(&path.state, &mut arguments);
        arguments
    }

    /// The result of a message that stands for `@[…]` or `for … in`, or that reads a literal array.
    fn collection_message(&mut self, path: &mut Path, receiver: Value, selector: &str) -> Option<Value> {
        let first = path.state.x(FIRST_ARGUMENT);
        match (selector, self.terms.get(receiver), first) {
            (NEXT_BATCH, ..) => self.next_batch(path),
            ("arrayWithObjects:count:", Some(Term::Import(class)), _) if class == "_OBJC_CLASS_$_NSArray" => {
                self.array(&path.state, first, path.state.x(FIRST_ARGUMENT + 1))
            }
            ("count", Some(Term::Array(elements)), _) => Some(Value::Integer(elements.len() as i64)),
            (
                "objectAtIndex:" | "objectAtIndexedSubscript:",
                Some(Term::Array(elements)),
                Value::Integer(index),
            ) => elements.get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }
}
