//! What a register or a stack slot is known to hold.

use index_vec::{IndexVec, define_index_type};

use super::binary::Pointee;
use crate::model::{Name, OrderedSet};

/// A term with more parts than this is unknown, so that no expression grows without bound.
const MAX_TERM_SIZE: usize = 1024;
/// The same for terms that come of arithmetic, which seldom decide anything.
const MAX_FORMULA_SIZE: usize = 16;

define_index_type! {
    /// A local variable of the lifted body.
    pub struct VariableId = u32;
}

define_index_type! {
    pub struct TermId = u32;
}

pub const SELF: VariableId = VariableId::from_raw_unchecked(0);
pub const CMD: VariableId = VariableId::from_raw_unchecked(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Unknown,
    /// A number. One of 32 bits is extended with zeros, as in a register.
    Integer(i64),
    /// An address in the binary.
    Address(u64),
    /// An address on the stack, counted from the stack pointer at the function's start.
    Stack(i64),
    /// A parameter, or the result of a call or a load. The tracer may know more of it.
    Variable(VariableId),
    Term(TermId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    /// The address of a symbol that another file defines.
    Import(Name),
    Selector(Name),
    IvarOffset(Name),
    /// The value that a function compares before it returns, to detect an overflow of its stack.
    StackGuard,
    Array(Vec<Value>),
    /// A block, with what it has captured: each value's offset in the block and its size.
    Block {
        function: u64,
        captures: Vec<(i64, u8, Value)>,
    },
    /// The address through which a block shares a `__block` variable, which lies `offset` bytes further on.
    Shared {
        variable: VariableId,
        offset: i64,
    },
    Sum(Value, Value),
    Shifted(Value, u8),
    /// What is stored at an address that is neither a variable nor on the stack.
    Stored {
        pointer: Value,
        size: u8,
    },
    SignExtended(Value),
    Masked(Value, i64),
    /// The flags of a subtraction.
    Comparison(Value, Value),
    Equal(Value, Value),
    Not(Value),
    Choice {
        condition: Value,
        then: Value,
        otherwise: Value,
    },
    /// An unknown value that depends on these two.
    Derived(Value, Value),
    /// The state of a `for … in` loop.
    Enumeration {
        collection: Value,
        element: VariableId,
    },
    /// How many elements an enumeration's first batch has, or a later one.
    BatchSize {
        enumeration: Value,
        is_first: bool,
    },
}

impl Term {
    /// The values that the term is made of.
    pub fn parts(&self) -> Vec<Value> {
        match *self {
            Self::Import(_) | Self::Selector(_) | Self::IvarOffset(_) | Self::StackGuard => Vec::new(),
            Self::Enumeration { .. } | Self::BatchSize { .. } => Vec::new(),
            Self::Shared { variable, .. } => vec![Value::Variable(variable)],
            Self::Array(ref elements) => elements.clone(),
            Self::Block { ref captures, .. } => captures.iter().map(|(_, _, value)| *value).collect(),
            Self::Shifted(value, _)
            | Self::Stored { pointer: value, .. }
            | Self::SignExtended(value)
            | Self::Masked(value, _)
            | Self::Not(value) => vec![value],
            Self::Sum(left, right)
            | Self::Comparison(left, right)
            | Self::Equal(left, right)
            | Self::Derived(left, right) => {
                vec![left, right]
            }
            Self::Choice { condition, then, otherwise } => vec![condition, then, otherwise],
        }
    }
}

/// The terms and variables of one function and the blocks in it. Equal terms get one id.
pub struct Terms {
    terms: OrderedSet<Term>,
    sizes: IndexVec<TermId, usize>,
    /// For each variable, the global or instance variable that it was loaded from or stored in, by its address.
    homes: IndexVec<VariableId, Option<Value>>,
}

impl Terms {
    pub fn new() -> Self {
        Self { terms: OrderedSet::default(), sizes: IndexVec::new(), homes: [None; 2].into_iter().collect() }
    }

    pub fn add(&mut self, term: Term) -> Value {
        let size_of = |part: &Value| if let Value::Term(id) = part { self.sizes[*id] } else { 1 };
        let size = 1 + term.parts().iter().map(size_of).sum::<usize>();
        let is_literal = matches!(term, Term::Array(_) | Term::Block { .. });
        if size > if is_literal { MAX_TERM_SIZE } else { MAX_FORMULA_SIZE } {
            return Value::Unknown;
        }
        let (index, is_new) = self.terms.insert_full(term);
        if is_new {
            self.sizes.push(size);
        }
        Value::Term(TermId::new(index))
    }

    pub fn get(&self, value: Value) -> Option<&Term> {
        if let Value::Term(id) = value { self.terms.get_index(id.index()) } else { None }
    }

    pub fn pointee(&mut self, pointee: Pointee) -> Value {
        match pointee {
            Pointee::Null => Value::Integer(0),
            Pointee::Address(address) => Value::Address(address),
            Pointee::Import(symbol) => self.add(Term::Import(symbol)),
        }
    }

    /// The symbol whose address a value is, if another file defines it.
    pub fn import(&self, value: Value) -> Option<&Name> {
        if let Term::Import(symbol) = self.get(value)? { Some(symbol) } else { None }
    }

    pub fn new_variable(&mut self) -> VariableId {
        self.homes.push(None)
    }

    /// The `__block` variables.
    pub fn shared_variables(&self) -> impl Iterator<Item = VariableId> {
        self.terms
            .iter()
            .filter_map(|term| if let Term::Shared { variable, .. } = term { Some(*variable) } else { None })
    }

    pub fn home(&self, value: Value) -> Option<Value> {
        if let Value::Variable(variable) = value { self.homes[variable] } else { None }
    }

    pub fn set_home(&mut self, variable: VariableId, pointer: Value) {
        self.homes[variable] = Some(pointer);
    }

    /// Calls `visit` for each use of a variable within a value.
    pub fn visit_variables(&self, value: Value, visit: &mut impl FnMut(VariableId)) {
        if let Value::Variable(variable) = value {
            visit(variable);
        }
        for part in self.get(value).map(Term::parts).unwrap_or_default() {
            self.visit_variables(part, visit);
        }
    }
}
