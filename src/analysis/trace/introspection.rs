//! The runtime's C functions that look up classes and selectors.

use super::Tracer;
use super::frame::Frame;
use super::value::Value;
use crate::analysis::graph::Use;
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
            _ => return self.method_function(frame, name, arguments, place),
        })
    }

    pub(super) fn superclass_of(&self, class: Value<'a>) -> Value<'a> {
        let is_known =
            |class: &ClassRef<'a>| matches!(class, ClassRef::Own(_)) || self.process.is_system(*class);
        let superclass = |class| self.process.superclass(Some(class).filter(is_known)?);
        match class {
            Value::Subclass(class) => Value::Class(class),
            Value::Class(class) => superclass(class).map_or(Value::Unknown, Value::Class),
            Value::Metaclass(class) => superclass(class).map_or(Value::Unknown, Value::Metaclass),
            _ => Value::Unknown,
        }
    }

    pub(super) fn inspect(&mut self, frame: &mut Frame<'a>, class: Value<'a>, place: Place) {
        if let Value::Class(class) | Value::Metaclass(class) = class {
            self.use_class(frame, class, Use::Introspection, place);
        }
    }
}
