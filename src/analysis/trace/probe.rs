//! Traces a hook, or a method that hooks reach, to find how it hands its message on.
//!
//! The receiver is a value of its own, so one trace serves every class that the body runs for.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::failures::failure_report;
use super::frame::Frame;
use super::sends::Receiver;
use super::value::Value;
use super::{Callee, Tracer};
use crate::analysis::graph::{Guard, MethodRef, Routine};
use crate::analysis::swizzles::Implementation;
use crate::model::Side;
use crate::model::body::{Body, Expr};
use crate::source::Place;

/// How deep a hook's helpers are searched for the call that hands the message on.
const MAX_HELPER_DEPTH: usize = 3;

/// The messages and functions by which code can hand a message on without naming where it goes.
const INDIRECT_CALLS: [&str; 7] = [
    "invoke",
    "invokeWithTarget:",
    "method_invoke",
    "objc_msgSendSuper",
    "objc_msgSendSuper_stret",
    "objc_msgSend_stret",
    "_objc_msgForward",
];

#[derive(Default)]
pub struct Behaviour<'a> {
    /// The calls that may hand the message on, in order.
    pub onward: Vec<Onward<'a>>,
    /// Where the body uses `_cmd` for more than passing it on.
    pub reads_selector: Option<Place>,
}

#[derive(Clone, Copy)]
pub struct Onward<'a> {
    pub to: Destination<'a>,
    /// The `_cmd` that is passed, if it is known.
    pub selector: Option<&'a str>,
    pub place: Place,
    pub guard: Guard,
    pub passes_same_arguments: bool,
    /// Whether the call is in a block that may run later.
    pub is_deferred: bool,
    /// Whether the body has stored something by then.
    pub follows_store: bool,
    /// Whether the body has looked a method up by then, and so may not rely on an `IMP` that was saved at launch.
    pub follows_lookup: bool,
}

#[derive(Clone, Copy)]
pub enum Destination<'a> {
    /// A send to `self`, or a call of the `IMP` that `self` has for a selector.
    Own(&'a str),
    /// A send to `super`, with the class at which the lookup starts.
    Super(MethodRef<'a>),
    /// A class method's send to a class by name.
    Class(MethodRef<'a>),
    /// A call through an `IMP`.
    Code(Implementation<'a>),
    Unknown,
}

pub(super) struct Probe<'a> {
    onward: Vec<Onward<'a>>,
    /// The `_cmd` of the body, if it is known.
    pub selector: Option<&'a str>,
    own_selector: Option<&'a str>,
    side: Side,
    /// The selectors that launch code has rewired.
    rewired: Rc<FxHashSet<&'a str>>,
    max_depth: usize,
    /// The number of the body's first argument after `self` and `_cmd`.
    first_argument: usize,
    is_deferred: bool,
    pub has_stored: bool,
    pub has_looked_up: bool,
}

impl<'a> Tracer<'_, 'a> {
    /// What a body does with a message, or `None` if it cannot be read. Only a hook's helpers are followed.
    pub fn probe(
        &mut self,
        code: Implementation<'a>,
        selector: Option<&'a str>,
        message: MethodRef<'a>,
        rewired: &Rc<FxHashSet<&'a str>>,
        is_hook: bool,
    ) -> Option<Behaviour<'a>> {
        let receiver = Value::Receiver(message.class, message.side);
        let (callee, arguments, own_selector) = match code {
            Implementation::Method(definition) if definition.method.is_synthesized => {
                return Some(Behaviour::default());
            }
            Implementation::Method(definition) => {
                (self.method(definition), vec![receiver], Some(definition.method.selector.as_str()))
            }
            Implementation::Function(object, name) => {
                let selector = selector.map_or(Value::Unknown, Value::Selector);
                (self.function(object, name)?, vec![Value::Unknown, receiver, selector], None)
            }
            Implementation::Block(closure) => (self.block(closure), vec![Value::Unknown, receiver], None),
            _ => return None,
        };
        let (_, body) = callee.body?;
        let reads_selector = selector_use(&callee, body);
        self.forget_summaries();
        self.probe = Some(Probe {
            onward: Vec::new(),
            selector,
            own_selector,
            side: message.side,
            rewired: Rc::clone(rewired),
            max_depth: if is_hook { MAX_HELPER_DEPTH } else { 0 },
            first_argument: arguments.len(),
            is_deferred: false,
            has_stored: false,
            has_looked_up: false,
        });
        let place = Place::whole(self.process.link.objects[callee.object].unit.file);
        self.call(&mut Frame::new(callee.object, None), callee, &arguments, place);
        Some(Behaviour { onward: self.probe.take()?.onward, reads_selector })
    }

    /// Whether a probe leaves a call out: it is too deep, or is given nothing with which it could call on.
    pub(super) fn is_beside_the_probe(&self, callee: &Callee<'a>, arguments: &[Value<'a>]) -> bool {
        let Some(probe) = self.probe.as_ref().filter(|_| self.call_depth > 0) else { return false };
        let is_means = |value: &Value<'a>| {
            matches!(value, Value::Receiver(..) | Value::Implementation(..) | Value::Block(_))
        };
        self.call_depth > probe.max_depth
            || !matches!(callee.routine, Routine::Block) && !arguments.iter().any(is_means)
    }

    /// Notes a send that may hand the message on, and says whether it is one.
    pub(super) fn probe_send(
        &mut self,
        frame: &mut Frame<'a>,
        receiver: Receiver<'a>,
        selector: &'a str,
        arguments: &[Value<'a>],
        place: Place,
    ) -> bool {
        let Some(probe) = &mut self.probe else { return false };
        let is_relevant = probe.rewired.contains(selector)
            || [probe.selector, probe.own_selector].contains(&Some(selector));
        let start = receiver.start.map(|(class, side)| MethodRef { class, side, selector });
        let to = match (receiver.value, start) {
            _ if INDIRECT_CALLS.contains(&selector) => Destination::Unknown,
            (Value::Receiver(..), _) if is_relevant && receiver.start == receiver.value.as_receiver() => {
                Destination::Own(selector)
            }
            (Value::Receiver(..), Some(start)) if is_relevant => Destination::Super(start),
            (Value::Class(_), Some(start)) if is_relevant && probe.side == Side::Class => {
                Destination::Class(start)
            }
            (Value::Receiver(..) | Value::Class(_), _) => {
                // What an object or a class answers can differ the next time.
                probe.has_stored |= selector.starts_with("set");
                frame.state_uses += 1;
                return false;
            }
            // The receiver is lost in a variable that is not followed, so this may be the call.
            (Value::Unknown | Value::Instance { .. }, _) if probe.own_selector == Some(selector) => {
                Destination::Unknown
            }
            _ => return false,
        };
        self.hand_on(frame, to, Some(selector), arguments, place);
        true
    }

    /// Notes a call of a function or pointer that may hand the message on, and says whether it is one.
    pub(super) fn probe_call(
        &mut self,
        frame: &mut Frame<'a>,
        code: Value<'a>,
        arguments: &[Value<'a>],
        place: Place,
    ) -> bool {
        if self.probe.is_none() {
            return false;
        }
        let [first, second] =
            [0, 1].map(|index| arguments.get(index).map_or(Value::Unknown, |it| frame.observe(*it)));
        let (is_given_receiver, mut selector) = (matches!(first, Value::Receiver(..)), second.as_selector());
        let to = match (frame.observe(code), second) {
            (Value::Implementation(code, _), _) => Destination::Code(code),
            (Value::OwnImplementation(selector), _) => Destination::Own(selector),
            // Only `method_invoke`, under whatever name, takes a receiver and a `Method`.
            (Value::Unknown | Value::Function(_, "method_invoke"), Value::Method(found))
                if is_given_receiver =>
            {
                selector = Some(found.asked.selector);
                Destination::Code(self.code_of(frame, found))
            }
            (Value::Function(_, name), _) if INDIRECT_CALLS.contains(&name) => Destination::Unknown,
            // A name that nothing defines, called as an `IMP` is, may be a pointer that was not read.
            (Value::Function(object, name), Value::Selector(_))
                if is_given_receiver
                    && !name.starts_with("objc_")
                    && self.function(object, name).is_none()
                    && self.symbol(object, name).is_none() =>
            {
                Destination::Unknown
            }
            (Value::Function(_, name), _) => {
                self.probe
                    .iter_mut()
                    .for_each(|probe| probe.has_stored |= name == "objc_setAssociatedObject");
                frame.state_uses += 1;
                return false;
            }
            (Value::Unknown | Value::Integer(0), _) if is_given_receiver => Destination::Unknown,
            _ => return false,
        };
        self.hand_on(frame, to, selector, arguments.get(2..).unwrap_or_default(), place);
        true
    }

    /// Traces a block that the body only passes along, since a hook can call on from there.
    pub(super) fn probe_block(&mut self, frame: &mut Frame<'a>, body: &'a Body) {
        let Some(probe) = &mut self.probe else { return };
        let was_deferred = std::mem::replace(&mut probe.is_deferred, true);
        let (guard, locals) = (frame.guard, frame.locals.clone());
        frame.guard.may = true;
        self.run_in_place(frame, body, &[]);
        (frame.guard, frame.locals) = (guard, locals);
        self.probe.iter_mut().for_each(|probe| probe.is_deferred = was_deferred);
    }

    fn hand_on(
        &mut self,
        frame: &Frame<'a>,
        to: Destination<'a>,
        selector: Option<&'a str>,
        arguments: &[Value<'a>],
        place: Place,
    ) {
        let (guard, is_in_body_itself) = (self.guard_from_root(frame), self.call_depth == 1);
        let Some(probe) = &mut self.probe else { return };
        let own_arguments = (probe.first_argument..frame.arguments.len()).map(Value::Parameter);
        probe.onward.push(Onward {
            to,
            selector,
            place,
            guard,
            passes_same_arguments: is_in_body_itself && own_arguments.eq(arguments.iter().copied()),
            is_deferred: probe.is_deferred,
            follows_store: probe.has_stored,
            follows_lookup: probe.has_looked_up,
        });
    }
}

/// The first use of `_cmd` that neither passes it on after the receiver nor is part of an assertion.
fn selector_use(callee: &Callee<'_>, body: &Body) -> Option<Place> {
    let name = match callee.routine {
        Routine::Method(_) => "_cmd",
        Routine::Function(_) => &body.parameters.get(1)?.name,
        Routine::Block => return None,
    };
    let as_use = |expr: &Expr| match expr {
        Expr::Name(used, place) if used == name => Some(*place),
        _ => None,
    };
    let (mut uses, mut harmless) = (Vec::new(), FxHashSet::default());
    body.walk(&mut |expr| {
        uses.extend(as_use(expr));
        if failure_report(expr).is_some() {
            expr.walk(&mut |part| harmless.extend(as_use(part)));
        } else if let Expr::Call { callee, arguments, .. } = expr
            && !matches!(&**callee, Expr::Name(function, _) if function.starts_with("objc_") || function.starts_with("class_"))
        {
            harmless.extend(arguments.get(1).and_then(as_use));
        }
    });
    uses.into_iter().find(|place| !harmless.contains(place))
}
