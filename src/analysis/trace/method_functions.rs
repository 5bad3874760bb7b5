//! The runtime's functions that read and change methods, and the swizzling libraries that are known by name.

use super::Tracer;
use super::frame::Frame;
use super::rewirer::Target;
use super::value::Value;
use crate::analysis::graph::{Effect, Rewiring};
use crate::analysis::swizzles::{Found, Gap, Implementation};
use crate::catalog::{self, HookedSide};
use crate::model::body::{Body, Expr};
use crate::source::Place;

const SWIZZLING_FUNCTIONS: [&str; 3] =
    ["method_exchangeImplementations", "method_setImplementation", "class_replaceMethod"];

impl<'a> Tracer<'_, 'a> {
    /// Traces a call of one of these functions. `None` for any other.
    pub(super) fn method_function(
        &mut self,
        frame: &mut Frame<'a>,
        name: &'a str,
        arguments: &[Value<'a>],
        place: Place,
    ) -> Option<Value<'a>> {
        let mut argument =
            |index: usize| arguments.get(index).map_or(Value::Unknown, |value| frame.observe(*value));
        Some(match name {
            "class_getInstanceMethod" | "class_getClassMethod" => {
                let (class, selector) = (argument(0), argument(1));
                let is_for_class = name == "class_getClassMethod" && !matches!(class, Value::Metaclass(_));
                self.inspect(frame, class, place);
                self.method_value(frame, if is_for_class { class.isa() } else { class }.method(selector))
            }
            "class_getMethodImplementation" => {
                let (class, selector) = (argument(0), argument(1));
                self.inspect(frame, class, place);
                self.implementation_value(frame, class.method(selector))
            }
            "class_respondsToSelector" => {
                let method = argument(0).method(argument(1));
                self.responds(frame, method)
            }
            "method_getImplementation" => match as_method(argument(0)) {
                Ok(found) => Value::from_code(self.code_of(frame, found), found.asked.selector),
                Err(_) => Value::Unknown,
            },
            "method_getName" => {
                as_method(argument(0)).map_or(Value::Unknown, |found| Value::Selector(found.asked.selector))
            }
            "imp_implementationWithBlock" => match argument(0) {
                Value::Block(closure) => Value::Implementation(Implementation::Block(closure), None),
                _ => Value::Unknown,
            },
            "method_exchangeImplementations" => {
                let methods = [argument(0), argument(1)].map(as_method);
                frame.record(Effect::Swizzle { how: Rewiring::Exchange, call: name }, place);
                self.exchange(frame, methods);
                Value::Unknown
            }
            "method_setImplementation" => {
                let (method, new) = (as_method(argument(0)), argument(1));
                frame.record(Effect::Swizzle { how: Rewiring::Set, call: name }, place);
                self.set_implementation(frame, method, new)
            }
            "class_replaceMethod" | "class_addMethod" => {
                let (class, selector, new) = (argument(0), argument(1), argument(2));
                let how = if name == "class_addMethod" { Rewiring::Add } else { Rewiring::Replace };
                self.inspect(frame, class, place);
                frame.record(Effect::Swizzle { how, call: name }, place);
                self.put_method(frame, how, [class, selector, new])
            }
            _ => return self.library_swizzle(frame, None, name, arguments, place),
        })
    }

    fn put_method(
        &mut self,
        frame: &mut Frame<'a>,
        how: Rewiring,
        [class, selector, new]: [Value<'a>; 3],
    ) -> Value<'a> {
        match class.method(selector) {
            Ok(method) if how == Rewiring::Add => self.add_method(frame, method, new),
            Ok(method) => self.replace_method(frame, method, new),
            Err(gap) => {
                if !self.rewirer.is_rehearsal {
                    self.rewirer
                        .table
                        .add_unknown(class.as_class().map(|(class, _)| class), selector.as_selector());
                }
                self.give_up(frame, how, None, gap);
                Value::Unknown
            }
        }
    }

    fn method_value(&mut self, frame: &mut Frame<'a>, method: Target<'a>) -> Value<'a> {
        let found = match method {
            Ok(method) => self.find_method(frame, method),
            Err(gap) => return Value::UnknownMethod(gap),
        };
        // A helper that finds no method often returns without calling the runtime again.
        if found.is_found() == Some(false) && frame.body.is_some_and(swizzles) {
            self.note_if_missing(frame, found);
        }
        Value::Method(found)
    }

    /// `class_getMethodImplementation`, which gives the forwarding function for a method that is missing.
    pub(super) fn implementation_value(&mut self, frame: &mut Frame<'a>, method: Target<'a>) -> Value<'a> {
        let Ok(method) = method else { return Value::Unknown };
        let found = self.find_method(frame, method);
        Value::Implementation(self.code_of(frame, found), Some(method.selector))
    }

    pub(super) fn responds(&mut self, frame: &mut Frame<'a>, method: Target<'a>) -> Value<'a> {
        Value::from_truth(method.ok().and_then(|method| self.find_method(frame, method).is_found()))
    }

    /// Traces a call of a swizzling library, whose code is often not in the tree. `None` for other calls.
    pub(super) fn library_swizzle(
        &mut self,
        frame: &mut Frame<'a>,
        receiver: Option<Value<'a>>,
        name: &'a str,
        arguments: &[Value<'a>],
        place: Place,
    ) -> Option<Value<'a>> {
        let swizzler = catalog::swizzler(name)?;
        let mut argument =
            |index: usize| arguments.get(index).map_or(Value::Unknown, |value| frame.observe(*value));
        let class = swizzler.class.map(&mut argument).or(receiver)?;
        let class = if swizzler.side == HookedSide::Class { class.isa() } else { class };
        let target = class.method(argument(swizzler.target));
        let alias = swizzler.alias.map(|alias| class.method(argument(alias)));
        if receiver.is_none() {
            self.inspect(frame, class, place);
        }
        frame.record(Effect::Swizzle { how: Rewiring::Replace, call: name }, place);
        match (target, alias) {
            (Err(gap), _) => self.give_up(frame, Rewiring::Replace, None, gap),
            (Ok(target), Some(Ok(alias))) => {
                // The library gives the class its own copy of both methods before it exchanges them.
                let methods = [target, alias].map(|method| {
                    if self.find_method(frame, method).is_found() != Some(false) {
                        let inherited = self.implementation_value(frame, Ok(method));
                        self.add_method(frame, method, inherited);
                    }
                    Ok(self.find_method(frame, method))
                });
                self.exchange(frame, methods);
            }
            (Ok(target), _) => _ = self.replace_method(frame, target, Value::Unknown),
        }
        Some(Value::Unknown)
    }
}

fn as_method(value: Value<'_>) -> Result<Found<'_>, Gap> {
    match value {
        Value::Method(found) => Ok(found),
        Value::UnknownMethod(gap) => Err(gap),
        _ => Err(Gap::Method),
    }
}

/// Whether a body calls a function that swizzles.
fn swizzles(body: &Body) -> bool {
    let mut found = false;
    body.walk(&mut |expr| {
        found |= matches!(expr, Expr::Name(name, _) if SWIZZLING_FUNCTIONS.contains(&name.as_str()))
    });
    found
}
