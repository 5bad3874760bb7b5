//! The state of one body while it is traced.

use super::storage::Cell;
use super::value::Value;
use crate::analysis::graph::{Effect, Guard, Step};
use crate::link::ObjectId;
use crate::runtime::Definition;
use crate::source::Place;

pub struct Frame<'a> {
    pub object: ObjectId,
    /// The method that the code is written in, which gives `super` and instance variables a meaning.
    pub method: Option<Definition<'a>>,
    pub steps: Vec<Step<'a>>,
    /// `self`, then the arguments.
    pub arguments: Vec<Value<'a>>,
    /// A bit for each argument that has been looked at. Callers that differ only in others share a node.
    pub observed: u64,
    pub locals: Vec<Local<'a>>,
    /// What encloses the current statement.
    pub guard: Guard,
    /// What an earlier `return` or `break` was under, and so all that follows it is.
    pub after_return: Guard,
    pub after_jump: Guard,
    pub returned: Option<Value<'a>>,
    pub senses: Senses,
    /// How many reads of stored state the body itself has made.
    pub state_reads: usize,
    /// How many times the enclosing loops over literal arrays repeat the current statement.
    pub repeats: usize,
}

/// What a body, or something that it called, has asked, and so what its conditions may rest on.
#[derive(Clone, Copy, Default)]
pub struct Senses {
    pub state: bool,
    pub thread: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Local<'a> {
    pub name: &'a str,
    pub type_name: Option<&'a str>,
    pub value: Value<'a>,
    /// Where a `static` keeps its value.
    pub cell: Option<Cell<'a>>,
}

/// Arguments past this many are unknown.
pub const MAX_ARGUMENTS: usize = u64::BITS as usize;

impl<'a> Frame<'a> {
    pub fn new(object: ObjectId, method: Option<Definition<'a>>) -> Self {
        Self {
            object,
            method,
            steps: Vec::new(),
            arguments: Vec::new(),
            observed: 0,
            locals: Vec::new(),
            guard: Guard::default(),
            after_return: Guard::default(),
            after_jump: Guard::default(),
            returned: None,
            senses: Senses::default(),
            state_reads: 0,
            repeats: 1,
        }
    }

    pub fn record(&mut self, effect: Effect<'a>, place: Place) {
        let guard = self.guard | self.after_return | self.after_jump;
        self.steps.push(Step { effect, place, object: self.object, guard });
    }

    /// The value itself, for code that depends on it.
    pub fn observe(&mut self, value: Value<'a>) -> Value<'a> {
        if let Value::Parameter(index) = value {
            self.observed |= 1 << index;
        }
        self.peek(value)
    }

    /// The value itself, for passing it on.
    pub fn peek(&self, value: Value<'a>) -> Value<'a> {
        if let Value::Parameter(index) = value { self.arguments[index] } else { value }
    }

    pub fn local(&mut self, name: &str) -> Option<&mut Local<'a>> {
        self.locals.iter_mut().rev().find(|local| local.name == name)
    }

    pub fn self_value(&mut self) -> Value<'a> {
        self.local("self").map_or(Value::Unknown, |local| local.value)
    }

    pub fn values(&self) -> Vec<Value<'a>> {
        self.locals.iter().map(|local| local.value).collect()
    }

    pub fn restore(&mut self, values: &[Value<'a>]) {
        self.locals.iter_mut().zip(values).for_each(|(local, value)| local.value = *value);
    }

    /// Keeps of each variable what also holds on another path, on which they had `values`.
    pub fn join(&mut self, values: &[Value<'a>]) {
        for (index, other) in values.iter().enumerate() {
            if self.locals[index].value != *other {
                self.locals[index].value = self.observe(self.locals[index].value).join(self.observe(*other));
            }
        }
    }

    /// Whether control flow decides if the current statement runs.
    pub fn is_conditional(&self) -> bool {
        (self.guard | self.after_return | self.after_jump).may
    }

    /// The guard of code under a condition that cannot be decided.
    pub fn undecided(&self) -> Guard {
        self.guard | Guard { may: true, once: self.senses.state }
    }

    pub fn note_state_read(&mut self) {
        self.senses.state = true;
        self.state_reads += 1;
    }
}
