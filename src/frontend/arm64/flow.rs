//! What running a function on symbolic values leaves: its calls, loads and stores, in a graph of nodes.
//!
//! Nodes are in the order in which they were run, so only a loop leads to an earlier one.

use index_vec::{IndexVec, define_index_type};

use super::value::{Value, VariableId};
use crate::model::Name;

define_index_type! {
    pub struct NodeId = u32;
}

pub type Flow = IndexVec<NodeId, Node>;

#[derive(Default)]
pub struct Node {
    pub steps: Vec<Step>,
    pub exit: Exit,
    /// The `for … in` loop that starts here.
    pub for_each: Option<ForEach>,
}

/// A loop that runs its nodes once for each element, and then goes on at the first node after them.
#[derive(Clone, Copy)]
pub struct ForEach {
    /// A [`super::value::Term::Enumeration`].
    pub enumeration: Value,
    pub after: NodeId,
}

pub struct Step {
    pub action: Action,
    pub result: Option<VariableId>,
    /// The address of the instruction.
    pub address: u64,
}

pub enum Action {
    Call {
        callee: Value,
        arguments: Vec<Value>,
    },
    /// A message to `super` has no receiver.
    Send {
        receiver: Option<Value>,
        selector: Name,
        arguments: Vec<Value>,
    },
    /// Reads the global or instance variable at an address. Unless `is_needed`, only a use of its result counts.
    Load {
        pointer: Value,
        is_needed: bool,
    },
    /// `is_update` tells `+=` from `=`.
    Store {
        pointer: Value,
        value: Value,
        is_update: bool,
    },
    /// Gives a variable the value that it has on this path, where paths meet.
    Copy(Value),
}

#[derive(Clone, Copy, Default)]
pub enum Exit {
    Jump(NodeId),
    Branch {
        condition: Value,
        then: NodeId,
        otherwise: NodeId,
    },
    Return(Option<Value>),
    /// The process ends, or an exception is thrown.
    #[default]
    Stop,
}

impl Node {
    pub fn successors(&self) -> Vec<NodeId> {
        let mut successors = match self.exit {
            Exit::Jump(target) => vec![target],
            Exit::Branch { then, otherwise, .. } => vec![then, otherwise],
            Exit::Return(_) | Exit::Stop => Vec::new(),
        };
        successors.extend(self.for_each.map(|for_each| for_each.after));
        successors
    }
}

impl Action {
    pub fn operands(&self) -> Vec<Value> {
        match self {
            Self::Call { callee, arguments } => [&[*callee], &arguments[..]].concat(),
            Self::Send { receiver, arguments, .. } => receiver.iter().chain(arguments).copied().collect(),
            Self::Load { pointer: value, .. } | Self::Copy(value) => vec![*value],
            Self::Store { pointer, value, .. } => vec![*pointer, *value],
        }
    }

    /// Whether the step matters even if nothing uses its result.
    pub fn has_effect(&self) -> bool {
        !matches!(self, Self::Copy(_) | Self::Load { is_needed: false, .. })
    }
}
