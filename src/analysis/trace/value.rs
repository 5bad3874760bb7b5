//! What is known of a value. Only what decides which code runs, or what it swizzles, is kept.

use crate::analysis::graph::MethodRef;
use crate::analysis::swizzles::{Found, Gap, Implementation};
use crate::link::ObjectId;
use crate::model::Side;
use crate::runtime::ClassRef;
use crate::source::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value<'a> {
    Unknown,
    /// An argument that nothing has looked at yet. `self` is number 0.
    Parameter(usize),
    /// A number, `nil`, `YES` or `NO`.
    Integer(i64),
    /// `DISPATCH_TIME_FOREVER`.
    Forever,
    String(&'a str),
    Selector(&'a str),
    Class(ClassRef<'a>),
    /// A subclass that the sources need not show, such as one that KVO makes.
    Subclass(ClassRef<'a>),
    Metaclass(ClassRef<'a>),
    /// An object. Unless launch code was seen to make it, it may be of a subclass, or nil.
    Instance {
        class: ClassRef<'a>,
        is_exact: bool,
    },
    /// The `self` of a hook that is being probed, of this class or any subclass.
    Receiver(ClassRef<'a>, Side),
    Method(Found<'a>),
    /// A `Method` whose class or selector is unknown.
    UnknownMethod(Gap),
    /// An `IMP`, with the selector of the method that it was read from.
    Implementation(Implementation<'a>, Option<&'a str>),
    /// The `IMP` that the receiver of a probed hook has for a selector.
    OwnImplementation(&'a str),
    /// A C function, with the object in whose code the name is looked up.
    Function(ObjectId, &'a str),
    /// A pointer to a variable, as an index into the tracer's cells.
    Address(usize),
    /// An index into the tracer's closures.
    Block(usize),
    /// An index into the tracer's arrays.
    Array(usize),
    Queue(Queue),
    Semaphore {
        is_lock: bool,
    },
}

/// A dispatch queue or an operation queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Queue {
    Main,
    Global,
    /// A queue of the program, told from others by the place where it is made.
    Private(Place),
}

pub const NIL: Value<'static> = Value::Integer(0);

impl<'a> Value<'a> {
    pub fn some_instance(class: ClassRef<'a>) -> Self {
        Self::Instance { class, is_exact: false }
    }

    pub fn from_truth(truth: Option<bool>) -> Self {
        truth.map_or(Self::Unknown, |truth| Self::Integer(truth.into()))
    }

    pub fn truth(self) -> Option<bool> {
        match self {
            Self::Integer(number) => Some(number != 0),
            Self::Method(found) => found.is_found(),
            Self::Class(ClassRef::Own(_))
            | Self::Receiver(..)
            | Self::Implementation(..)
            | Self::Subclass(_)
            | Self::Instance { is_exact: true, .. }
            | Self::String(_)
            | Self::Selector(_)
            | Self::Function(..)
            | Self::Address(_)
            | Self::Block(_) => Some(true),
            _ => None,
        }
    }

    /// The result of `==`, if it is known.
    pub fn equals(self, other: Self) -> Option<bool> {
        match (self, other) {
            (Self::Integer(_), Self::Integer(_))
            | (Self::Selector(_), Self::Selector(_))
            | (Self::Class(_) | Self::Subclass(_), Self::Class(_) | Self::Subclass(_)) => Some(self == other),
            (Self::Method(first), Self::Method(second)) => Some(first.slot() == second.slot()),
            (Self::Integer(0), value) | (value, Self::Integer(0)) => value.truth().map(|truth| !truth),
            _ => None,
        }
    }

    /// What holds of a value that is one of two.
    pub fn join(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Instance { class, .. }, Self::Instance { class: same, .. }) if class == same => {
                Self::some_instance(class)
            }
            (Self::Instance { class, .. }, Self::Integer(0))
            | (Self::Integer(0), Self::Instance { class, .. }) => Self::some_instance(class),
            (made @ (Self::Queue(_) | Self::Semaphore { .. }), Self::Integer(0))
            | (Self::Integer(0), made @ (Self::Queue(_) | Self::Semaphore { .. })) => made,
            // A helper that finds no method on one side often tries the other. The first is taken.
            (Self::Method(first), Self::Method(second))
                if first.asked.selector == second.asked.selector
                    && first.asked.class == second.asked.class =>
            {
                let is_first = second.is_found() == Some(false)
                    || first.is_found() != Some(false) && first.asked.side == Side::Instance;
                if is_first { self } else { other }
            }
            (Self::Implementation(code, _), Self::Implementation(same, _)) if code == same => self,
            // Either way, the code that runs is the system's for that selector.
            (
                Self::Implementation(Implementation::Unread(first), _),
                Self::Implementation(Implementation::Unread(second), _),
            ) if first.selector == second.selector => self,
            (Self::Method(found), Self::Integer(0)) | (Self::Integer(0), Self::Method(found)) => {
                Self::Method(found.or_null())
            }
            // The path on which an `IMP` stays `NULL` is taken to be the one that installs no hook.
            (code @ Self::Implementation(..), Self::Integer(0))
            | (Self::Integer(0), code @ Self::Implementation(..)) => code,
            (Self::Queue(a), Self::Queue(b)) if a != Queue::Main && b != Queue::Main => self,
            _ => Self::Unknown,
        }
    }

    /// Where the lookup of a message to it starts.
    pub fn as_receiver(self) -> Option<(ClassRef<'a>, Side)> {
        match self {
            Self::Class(class) | Self::Subclass(class) => Some((class, Side::Class)),
            Self::Instance { class, .. } => Some((class, Side::Instance)),
            // A metaclass is an instance of the root metaclass.
            Self::Metaclass(_) => Some((ClassRef::External("NSObject"), Side::Class)),
            Self::Receiver(class, side) => Some((class, side)),
            Self::String(_) => Some((ClassRef::External("NSString"), Side::Instance)),
            Self::Array(_) => Some((ClassRef::External("NSArray"), Side::Instance)),
            Self::Queue(_) => Some((ClassRef::External("NSOperationQueue"), Side::Instance)),
            _ => None,
        }
    }

    /// The class of a class or metaclass value, and the side whose methods its lists hold.
    pub fn as_class(self) -> Option<(ClassRef<'a>, Side)> {
        match self {
            Self::Class(class) | Self::Subclass(class) => Some((class, Side::Instance)),
            Self::Metaclass(class) => Some((class, Side::Class)),
            _ => None,
        }
    }

    pub fn as_selector(self) -> Option<&'a str> {
        if let Self::Selector(selector) = self { Some(selector) } else { None }
    }

    /// The method that a selector names in a class or metaclass.
    pub fn method(self, selector: Self) -> Result<MethodRef<'a>, Gap> {
        let (class, side) = self.as_class().ok_or(Gap::Class)?;
        Ok(MethodRef { class, side, selector: selector.as_selector().ok_or(Gap::Selector)? })
    }

    /// The `IMP` that is read from a method.
    pub fn from_code(code: Implementation<'a>, selector: &'a str) -> Self {
        match code {
            Implementation::Missing => NIL,
            Implementation::Unknown => Self::Unknown,
            code => Self::Implementation(code, Some(selector)),
        }
    }

    /// The value as an `IMP` that is given to `target`, with the method that it was read from.
    pub fn as_code(self, target: MethodRef<'a>) -> (Implementation<'a>, Option<MethodRef<'a>>) {
        match self {
            Self::Implementation(code, selector) => {
                (code, selector.map(|selector| MethodRef { selector, ..target }))
            }
            Self::Function(object, name) => (Implementation::Function(object, name), None),
            Self::Integer(0) => (Implementation::Missing, None),
            _ => (Implementation::Unknown, None),
        }
    }

    /// `object_getClass`.
    pub fn isa(self) -> Self {
        match self {
            Self::Class(class) | Self::Subclass(class) => Self::Metaclass(class),
            // A system class may be a cluster, whose instances have private classes.
            Self::Instance { class: class @ ClassRef::Own(_), is_exact: true } => Self::Class(class),
            _ => Self::Unknown,
        }
    }
}

/// The value of a constant that the language or the SDK defines.
pub fn constant(name: &str) -> Option<Value<'static>> {
    Some(match name {
        "nil" | "Nil" | "NULL" | "nullptr" | "__null" | "NO" | "FALSE" | "false" | "__objc_no"
        | "DISPATCH_TIME_NOW" => NIL,
        "YES" | "TRUE" | "true" | "__objc_yes" => Value::Integer(1),
        "DISPATCH_TIME_FOREVER" => Value::Forever,
        "_dispatch_main_q" => Value::Queue(Queue::Main),
        _ => return None,
    })
}
