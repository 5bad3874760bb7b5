//! The runtime's C functions, and the swizzling libraries that are known by name.

use super::Tracer;
use super::frame::Frame;
use super::value::Value;
use crate::analysis::graph::{Effect, MethodRef, Rewiring, Swizzle, Use};
use crate::catalog::{self, HookedSide};
use crate::runtime::ClassRef;
use crate::source::Place;

/// The name of a subclass that is only imagined. It equals no name in the sources.
const SUBCLASS_NAME: &str = "NSKVONotifying_";

impl<'a> Tracer<'_, 'a> {
    /// Traces a call of one of the runtime's functions. `None` if the call is to be looked up like any other.
    pub(super) fn runtime_function(
        &mut self,
        frame: &mut Frame<'a>,
        name: &'a str,
        arguments: &[Value<'a>],
        place: Place,
    ) -> Option<Value<'a>> {
        let mut argument =
            |index: usize| arguments.get(index).map_or(Value::Unknown, |value| frame.observe(*value));
        Some(match name {
            "objc_getClass"
            | "objc_lookUpClass"
            | "objc_getRequiredClass"
            | "NSClassFromString"
            | "objc_getMetaClass" => {
                let Value::String(text) = argument(0) else { return Some(Value::Unknown) };
                let class = self.process.link.look_up(text).map_or(ClassRef::External(text), ClassRef::Own);
                self.use_class(frame, class, Use::Lookup, place);
                if name == "objc_getMetaClass" { Value::Metaclass(class) } else { Value::Class(class) }
            }
            "NSSelectorFromString" | "sel_registerName" | "sel_getUid" => match argument(0) {
                Value::String(text) => Value::Selector(text),
                _ => Value::Unknown,
            },
            "NSStringFromSelector" | "sel_getName" | "NSStringFromClass" | "class_getName" => {
                match argument(0) {
                    Value::Selector(text) => Value::String(text),
                    Value::Class(class) => Value::String(self.process.name(class)),
                    Value::Subclass(_) => Value::String(SUBCLASS_NAME),
                    _ => Value::Unknown,
                }
            }
            "strcmp" => match (argument(0), argument(1)) {
                (Value::String(a), Value::String(b)) => Value::Integer(a.cmp(b) as i64),
                _ => Value::Unknown,
            },
            "sel_isEqual" => Value::from_truth(argument(0).equals(argument(1))),
            "object_getClass" => argument(0).isa(),
            "class_getSuperclass" => self.superclass_of(argument(0)),
            "class_isMetaClass" => match argument(0) {
                Value::Metaclass(_) => Value::Integer(1),
                Value::Class(_) | Value::Subclass(_) => Value::Integer(0),
                _ => Value::Unknown,
            },
            "class_getInstanceMethod" | "class_getClassMethod" | "class_getMethodImplementation" => {
                let (class, selector) = (argument(0), argument(1));
                let holder = if name == "class_getClassMethod" && !matches!(class, Value::Metaclass(_)) {
                    class.isa()
                } else {
                    class
                };
                self.inspect(frame, class, place);
                let wrap = if name == "class_getMethodImplementation" {
                    Value::Implementation
                } else {
                    Value::Method
                };
                holder.method(selector).map_or(Value::Unknown, wrap)
            }
            "method_getImplementation" => {
                as_method(argument(0)).map_or(Value::Unknown, Value::Implementation)
            }
            "method_getName" => {
                as_method(argument(0)).map_or(Value::Unknown, |method| Value::Selector(method.selector))
            }
            "method_exchangeImplementations" | "method_setImplementation" => {
                let how = if name == "method_setImplementation" { Rewiring::Set } else { Rewiring::Exchange };
                let swizzle = Swizzle {
                    how,
                    method: as_method(argument(0)),
                    other: as_method(argument(1)),
                    call: name,
                };
                record(frame, swizzle, place)
            }
            "class_replaceMethod" => {
                let class = argument(0);
                let swizzle = Swizzle {
                    how: Rewiring::Replace,
                    method: class.method(argument(1)),
                    other: as_method(argument(2)),
                    call: name,
                };
                self.inspect(frame, class, place);
                record(frame, swizzle, place)
            }
            "class_addMethod" => {
                let (class, selector) = (argument(0), argument(1));
                self.inspect(frame, class, place);
                frame.record(Effect::AddMethod(class.method(selector).map(Box::new)), place);
                Value::Unknown
            }
            "class_copyMethodList"
            | "class_copyPropertyList"
            | "class_copyIvarList"
            | "class_addProtocol" => {
                let class = argument(0);
                self.inspect(frame, class, place);
                Value::Unknown
            }
            "objc_getAssociatedObject" => {
                frame.note_state_read();
                Value::Unknown
            }
            "objc_getClassList" | "objc_copyClassList" => {
                self.realize_all(frame, place);
                return None;
            }
            _ => return self.library_swizzle(frame, None, name, arguments, place),
        })
    }

    /// Records a call of a swizzling library, whose code is often not in the tree. `None` for other calls.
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
        let swizzle = Swizzle {
            how: Rewiring::Replace,
            method: class.method(argument(swizzler.target)),
            other: swizzler.alias.and_then(|alias| class.method(argument(alias))),
            call: name,
        };
        if receiver.is_none() {
            self.inspect(frame, class, place);
        }
        Some(record(frame, swizzle, place))
    }

    pub(super) fn superclass_of(&self, class: Value<'a>) -> Value<'a> {
        match class {
            Value::Subclass(class) => Value::Class(class),
            Value::Class(class @ ClassRef::Own(_)) => {
                self.process.superclass(class).map_or(Value::Unknown, Value::Class)
            }
            _ => Value::Unknown,
        }
    }

    fn inspect(&mut self, frame: &mut Frame<'a>, class: Value<'a>, place: Place) {
        if let Value::Class(class) | Value::Metaclass(class) = class {
            self.use_class(frame, class, Use::Introspection, place);
        }
    }
}

fn as_method(value: Value<'_>) -> Option<MethodRef<'_>> {
    match value {
        Value::Method(method) | Value::Implementation(method) => Some(method),
        _ => None,
    }
}

fn record<'a>(frame: &mut Frame<'a>, swizzle: Swizzle<'a>, place: Place) -> Value<'a> {
    frame.record(Effect::Swizzle(Box::new(swizzle)), place);
    Value::Unknown
}
