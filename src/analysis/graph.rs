//! The call graph of launch code. A node is one body with the arguments that matter to it, so a
//! helper is shared by all callers that it cannot tell apart.

use crate::catalog::ApiKind;
use crate::link::ObjectId;
use crate::model::{Name, Severity, Side};
use crate::runtime::{ClassRef, Definition, Process};
use crate::source::Place;

index_vec::define_index_type! {
    pub struct NodeId = u32;
}

pub type Nodes<'a> = index_vec::IndexVec<NodeId, Node<'a>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StepId {
    pub node: NodeId,
    /// The step's position in its node.
    pub index: usize,
}

pub struct Node<'a> {
    /// The code that runs, or `None` for a node that stands for the runtime's own work, such as realizing a class.
    pub routine: Option<Routine<'a>>,
    /// The steps in the order in which they happen.
    pub steps: Box<[Step<'a>]>,
}

#[derive(Clone, Debug)]
pub enum Routine<'a> {
    Method(Definition<'a>),
    Function(Name),
    Block,
}

#[derive(Clone, Debug)]
pub struct Step<'a> {
    pub effect: Effect<'a>,
    pub place: Place,
    /// The object whose code takes the step.
    pub object: ObjectId,
    pub guard: Guard,
}

/// The conditions under which a step is taken.
#[derive(Clone, Copy, Debug, Default)]
pub struct Guard {
    /// Whether control flow decides if the step is taken.
    pub may: bool,
    /// Whether `dispatch_once` or a test of stored state can keep it from being taken again.
    pub once: bool,
}

#[derive(Clone, Debug)]
pub enum Effect<'a> {
    Call(NodeId),
    /// A `+load` or `+initialize` that code sends by hand.
    Resend {
        node: NodeId,
        receiver: ClassRef<'a>,
    },
    /// Code touches a class. `node` holds what the runtime then does for it.
    Use {
        class: ClassRef<'a>,
        how: Use,
        node: NodeId,
    },
    /// The runtime's own `+initialize`, sent to `class` at most once.
    Initialize {
        class: ClassRef<'a>,
        node: NodeId,
    },
    Realize(ClassRef<'a>),
    RealizeAll(NodeId),
    Hazard(Box<Hazard<'a>>),
    /// A call that changes or adds a method. What it changes is in the launch's `Swizzling`.
    Swizzle {
        how: Rewiring,
        call: &'a str,
    },
    Read(GlobalId<'a>),
    /// `is_assignment` tells `=` from `++` and from taking the address.
    Write {
        global: GlobalId<'a>,
        is_assignment: bool,
    },
    /// A call whose code was not traced. `callee` is its selector or function, where it has one.
    NotFollowed {
        obstacle: Obstacle,
        callee: Option<&'a str>,
    },
}

/// Why a call was not followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    UnreadBody,
    NoDefinition,
    Overloaded,
    UnknownReceiver,
    UnknownSelector,
    UnknownPointer,
    UnknownQueue,
    FailureReport,
    Limit,
}

impl Obstacle {
    /// The reason as a clause about the call.
    pub fn reason(self) -> &'static str {
        match self {
            Self::UnreadBody => "its body could not be read",
            Self::NoDefinition => "no code that was read defines it",
            Self::Overloaded => "the number of its arguments does not decide between overloads",
            Self::UnknownReceiver => "its receiver is not known",
            Self::UnknownSelector => "its selector is computed at run time",
            Self::UnknownPointer => "the block or function pointer is not known",
            Self::UnknownQueue => "its queue is not known",
            Self::FailureReport => "it is named like an assertion or an error log, and is under a condition",
            Self::Limit => "it is past a limit of the tracer",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// A message, which realizes and initializes the class.
    Message,
    /// `objc_getClass` or `NSClassFromString`.
    Lookup,
    /// `class_getInstanceMethod` and the like.
    Introspection,
}

#[derive(Clone, Debug)]
pub struct Hazard<'a> {
    pub kind: ApiKind,
    pub severity: Severity,
    /// What the call does, such as `reads user defaults`.
    pub does: &'a str,
    /// The call as users see it, such as `+[NSUserDefaults standardUserDefaults]`.
    pub call: String,
    /// Whether the call waits for another thread of the process.
    pub awaits_thread: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rewiring {
    /// `method_exchangeImplementations`, which changes whichever class holds each method.
    Exchange,
    /// `method_setImplementation`.
    Set,
    /// `class_replaceMethod`, or a library that adds the method before it changes it.
    Replace,
    /// `class_addMethod`.
    Add,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MethodRef<'a> {
    pub class: ClassRef<'a>,
    pub side: Side,
    pub selector: &'a str,
}

/// A file-scope variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GlobalId<'a> {
    pub object: ObjectId,
    pub name: &'a str,
}

impl<'a> MethodRef<'a> {
    /// The method that a definition is of.
    pub fn of(process: &Process<'a>, definition: Definition<'a>) -> Self {
        let Definition { holder, method, .. } = definition;
        Self { class: process.class_holding(holder), side: method.side, selector: &method.selector }
    }
}

impl Effect<'_> {
    pub fn callee(&self) -> Option<NodeId> {
        match *self {
            Self::Call(node)
            | Self::Resend { node, .. }
            | Self::Use { node, .. }
            | Self::Initialize { node, .. }
            | Self::RealizeAll(node) => Some(node),
            _ => None,
        }
    }
}

impl Node<'_> {
    pub fn callees(&self) -> impl Iterator<Item = NodeId> {
        self.steps.iter().filter_map(|step| step.effect.callee())
    }
}

impl std::ops::BitOr for Guard {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { may: self.may || other.may, once: self.once || other.once }
    }
}
