//! The state of one body while it is traced.

use super::BodyKey;
use super::storage::Cell;
use super::value::Value;
use crate::analysis::graph::{Effect, Guard, Step};
use crate::link::ObjectId;
use crate::runtime::Definition;
use crate::source::Place;

pub(super) struct Frame<'a> {
    pub object: ObjectId,
    /// The method that the code is written in, which gives `super` and instance variables a meaning.
    pub method: Option<Definition<'a>>,
    /// The function or method that the code is written in, which owns its `static` variables.
    pub home: Option<BodyKey<'a>>,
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
    /// How often the body itself has read stored state.
    pub state_reads: usize,
    /// How often it has used stored state: also through a call, or a variable that holds some.
    pub state_uses: usize,
    /// Whether it, or something that it called, has asked which thread or queue this is.
    pub asks_thread: bool,
    /// In a counted loop: the round, and the length of the longest literal array that was indexed.
    pub round: Option<(usize, usize)>,
    /// How many times the enclosing loops over literal arrays repeat the current statement.
    pub repeats: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Local<'a> {
    pub name: &'a str,
    pub type_name: Option<&'a str>,
    pub value: Value<'a>,
    /// Where a `static` keeps its value.
    pub cell: Option<Cell<'a>>,
    /// Whether its value is unknown and came from stored state.
    pub holds_state: bool,
}

impl<'a> Local<'a> {
    pub fn new(name: &'a str, type_name: Option<&'a str>, value: Value<'a>) -> Self {
        Self { name, type_name, value, cell: None, holds_state: false }
    }
}

/// Arguments past this many are unknown.
pub const MAX_ARGUMENTS: usize = u64::BITS as usize;

impl<'a> Frame<'a> {
    pub fn new(object: ObjectId, method: Option<Definition<'a>>) -> Self {
        Self {
            object,
            method,
            home: None,
            steps: Vec::new(),
            arguments: Vec::new(),
            observed: 0,
            locals: Vec::new(),
            guard: Guard::default(),
            after_return: Guard::default(),
            after_jump: Guard::default(),
            returned: None,
            state_reads: 0,
            state_uses: 0,
            asks_thread: false,
            round: None,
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

    /// Remembers whether a variable got its value from state that was used since the count was `uses`.
    pub fn note_origin(&mut self, name: &str, uses: usize) {
        let is_from_state = self.state_uses != uses;
        if let Some(local) = self.local(name) {
            local.holds_state = is_from_state && local.value.truth().is_none();
        }
    }

    pub fn note_state_read(&mut self) {
        self.state_uses += 1;
        self.state_reads += 1;
    }
}
