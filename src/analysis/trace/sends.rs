//! Message sends and dot syntax, resolved as the runtime would.

use super::Tracer;
use super::calls::asks_for_main_thread;
use super::foundation::calls_block_at_once;
use super::frame::Frame;
use super::value::Value;
use crate::analysis::graph::{Effect, Obstacle, Use};
use crate::model::body::Expr;
use crate::model::{Property, Side};
use crate::runtime::{ClassRef, Definition};
use crate::source::Place;

#[derive(Clone, Copy)]
pub struct Receiver<'a> {
    pub value: Value<'a>,
    /// Where lookup starts, which for `super` is not at the value's own class.
    pub start: Option<(ClassRef<'a>, Side)>,
}

impl<'a> Receiver<'a> {
    pub fn of(value: Value<'a>) -> Self {
        Self { value, start: value.as_receiver() }
    }
}

impl<'a> Tracer<'_, 'a> {
    pub(super) fn send_expr(
        &mut self,
        frame: &mut Frame<'a>,
        receiver: &'a Expr,
        selector: &'a str,
        arguments: &'a [Expr],
        place: Place,
    ) -> Value<'a> {
        let receiver = self.receiver(frame, receiver);
        let is_followed = |tracer: &mut Self| {
            receiver
                .start
                .is_some_and(|(class, side)| tracer.look_up(class, side, selector).definition.is_some())
        };
        match arguments {
            [rest @ .., block] if calls_block_at_once(selector) && !is_followed(self) => {
                let values = self.exprs(frame, rest);
                let result = self.send(frame, receiver, selector, &values, place);
                if selector.starts_with("perform") {
                    self.run_now(frame, block, &[], place);
                } else {
                    self.for_each(frame, receiver.value, block, place);
                }
                result
            }
            _ => {
                let values = self.exprs(frame, arguments);
                self.send(frame, receiver, selector, &values, place)
            }
        }
    }

    fn receiver(&mut self, frame: &mut Frame<'a>, expr: &'a Expr) -> Receiver<'a> {
        let Expr::Name(name, place) = expr else { return Receiver::of(self.known(frame, expr)) };
        if let Some(method) = frame.method.filter(|_| name == "super") {
            let value = frame.self_value();
            let superclass = self.process.superclass(self.process.class_holding(method.holder));
            return Receiver {
                value: frame.observe(value),
                start: superclass.map(|class| (class, method.method.side)),
            };
        }
        if frame.local(name).is_none()
            && let Some(class) = self.known_class(frame.object, name)
        {
            return Receiver::of(Value::Class(class));
        }
        Receiver::of(match self.read_name(frame, name, *place) {
            Some(value) => frame.observe(value),
            None if name.starts_with(char::is_uppercase) && name != "NSApp" => {
                Value::Class(ClassRef::External(name))
            }
            None => Value::Unknown,
        })
    }

    /// `base.name` sends the getter, or the setter if there is a `new` value.
    pub(super) fn property(
        &mut self,
        frame: &mut Frame<'a>,
        base: &'a Expr,
        name: &'a str,
        new: Option<Value<'a>>,
        place: Place,
    ) -> Value<'a> {
        let receiver = self.receiver(frame, base);
        let Some((class, side)) = receiver.start else {
            // Dot syntax on an unknown value may be a field of a struct, and no message at all.
            return if asks_for_main_thread(name) { self.main_thread_answer(frame) } else { Value::Unknown };
        };
        let declared = self.declared_property(class, side, name);
        let Some(new) = new else {
            let value =
                self.send(frame, receiver, declared.map_or(name, |property| &property.getter), &[], place);
            let is_computed = self
                .look_up(class, side, name)
                .definition
                .is_some_and(|getter| !getter.method.is_synthesized);
            let type_name =
                declared.filter(|_| is_computed).and_then(|property| property.type_name.as_deref());
            return self.typed(value, type_name, frame.object);
        };
        let setter = declared
            .and_then(|property| property.setter.as_deref())
            .unwrap_or_else(|| self.evidence.texts.add(&Property::default_setter(name)));
        self.send(frame, receiver, setter, &[new], place)
    }

    /// `base[key]`, or `base[key] = value`, on a class of the program that has a method for it.
    pub(super) fn subscript(
        &mut self,
        frame: &mut Frame<'a>,
        base: &Expr,
        object: Value<'a>,
        arguments: &[Value<'a>],
    ) -> Option<Value<'a>> {
        let Value::Instance { class: class @ ClassRef::Own(_), .. } = object else { return None };
        let (Expr::Name(_, place)
        | Expr::Send { place, .. }
        | Expr::Dot { place, .. }
        | Expr::Call { place, .. }) = base
        else {
            return None;
        };
        let selectors = match arguments.len() {
            1 => ["objectForKeyedSubscript:", "objectAtIndexedSubscript:"],
            _ => ["setObject:forKeyedSubscript:", "setObject:atIndexedSubscript:"],
        };
        // Only the type of the key tells which is meant, so a class with both is not followed.
        match selectors.map(|selector| self.look_up(class, Side::Instance, selector).definition) {
            [Some(definition), None] | [None, Some(definition)] => {
                Some(self.follow(frame, object, definition, arguments, *place))
            }
            _ => None,
        }
    }

    /// Sends a selector that is given as a value, as to `performSelector:` or `objc_msgSend`.
    pub(super) fn send_value(
        &mut self,
        frame: &mut Frame<'a>,
        receiver: Value<'a>,
        selector: Value<'a>,
        arguments: &[Value<'a>],
        place: Place,
    ) -> Value<'a> {
        let Value::Selector(selector) = frame.observe(selector) else {
            self.probe_call(frame, Value::Unknown, &[receiver], place);
            return frame.pass_over(Obstacle::UnknownSelector, None, place);
        };
        let receiver = Receiver::of(frame.observe(receiver));
        self.send(frame, receiver, selector, arguments, place)
    }

    pub(super) fn send(
        &mut self,
        frame: &mut Frame<'a>,
        receiver: Receiver<'a>,
        selector: &'a str,
        arguments: &[Value<'a>],
        place: Place,
    ) -> Value<'a> {
        if receiver.value == Value::Integer(0) || self.probe_send(frame, receiver, selector, arguments, place)
        {
            return Value::Unknown;
        }
        if let Value::Class(class) = receiver.value {
            // `lookUpImpOrForward` initializes the class that it searches, which for `super` is not the receiver.
            let searched = receiver.start.map_or(class, |(searched, _)| searched);
            self.use_class(frame, searched, Use::Message, place);
        }
        if asks_for_main_thread(selector) {
            return self.main_thread_answer(frame);
        }
        if let Some(value) = self.library_swizzle(frame, Some(receiver.value), selector, arguments, place) {
            return value;
        }
        let Some((class, side)) = receiver.start else {
            let api = (self.apis)().message(&[], None, selector);
            return self.system_send(frame, receiver, selector, arguments, api, place);
        };
        let lookup = self.look_up(class, side, selector);
        match lookup.definition.filter(|_| lookup.api.is_none_or(|api| api.is_built_in)) {
            Some(definition) => self.follow(frame, receiver.value, definition, arguments, place),
            None => self.system_send(frame, receiver, selector, arguments, lookup.api, place),
        }
    }

    fn follow(
        &mut self,
        frame: &mut Frame<'a>,
        receiver: Value<'a>,
        definition: Definition<'a>,
        arguments: &[Value<'a>],
        place: Place,
    ) -> Value<'a> {
        let method = definition.method;
        if method.is_synthesized {
            let class = self.process.class_holding(definition.holder);
            let is_accessed = |property: &&Property| {
                property.getter == method.selector || property.setter.as_ref() == Some(&method.selector)
            };
            let property = self.process.members(definition.holder).properties.iter().find(is_accessed);
            return property.map_or(Value::Unknown, |property| {
                self.access_field(frame, class, &property.name, arguments.first().copied())
            });
        }
        if method.body.is_none() {
            self.run_noescape_blocks(frame, &method.selector, arguments, place);
        }
        let (node, value) =
            self.enter(frame, self.method(definition), &[&[receiver], arguments].concat(), place);
        let effect = match receiver {
            Value::Class(receiver) if method.is_load() || method.is_initialize() => {
                Effect::Resend { node, receiver }
            }
            _ => Effect::Call(node),
        };
        frame.record(effect, place);
        if value == Value::Unknown && method.side == Side::Instance && method.selector.starts_with("init") {
            receiver
        } else {
            value
        }
    }
}
