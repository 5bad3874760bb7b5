//! The state of one body while it is traced.

use super::BodyKey;
use super::flow::Round;
use super::storage::Cell;
use super::summaries::TableUse;
use super::value::Value;
use crate::analysis::graph::{Effect, Guard, Obstacle, Step};
use crate::link::ObjectId;
use crate::model::body::Body;
use crate::runtime::Definition;
use crate::source::Place;

pub(super) struct Frame<'a> {
    pub object: ObjectId,
    /// The method that the code is written in, which gives `super` and instance variables a meaning.
    pub method: Option<Definition<'a>>,
    /// The function or method that the code is written in, which owns its `static` variables.
    pub home: Option<BodyKey<'a>>,
    pub body: Option<&'a Body>,
    pub steps: Vec<Step<'a>>,
    /// `self`, then the arguments.
    pub arguments: Vec<Value<'a>>,
    /// A bit for each argument that has been looked at. Callers that differ only in others share a node.
    pub observed: u64,
    pub locals: Vec<Local<'a>>,
    /// The conditions around the current statement.
    pub guard: Guard,
    /// The guard of the earlier `return`s, which all later code is under.
    pub after_return: Guard,
    pub returned: Option<Value<'a>>,
    /// How often the body itself has read stored state.
    pub state_reads: usize,
    /// How often it has used stored state: also through a call, or a variable that holds some.
    pub state_uses: usize,
    /// Whether it, or something that it called, has asked which thread or queue this is.
    pub asks_thread: bool,
    /// What it does with the method table, apart from what runs only once.
    pub table_use: TableUse,
    /// The loops around the current statement, the innermost last.
    pub rounds: Vec<Round<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Local<'a> {
    pub name: &'a str,
    pub type_name: Option<&'a str>,
    pub value: Value<'a>,
    /// Where the value is kept instead, if the variable is `static` or other code can reach it.
    pub cell: Option<Cell<'a>>,
    /// Whether its value is unknown and came from stored state.
    pub holds_state: bool,
    /// Whether blocks share the variable instead of copying it.
    pub is_shared: bool,
    /// Its number among the declarations of the statements that are being walked.
    pub declaration: usize,
}

impl<'a> Local<'a> {
    pub fn new(name: &'a str, type_name: Option<&'a str>, value: Value<'a>) -> Self {
        Self { name, type_name, value, cell: None, holds_state: false, is_shared: false, declaration: 0 }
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
            body: None,
            steps: Vec::new(),
            arguments: Vec::new(),
            observed: 0,
            locals: Vec::new(),
            guard: Guard::default(),
            after_return: Guard::default(),
            returned: None,
            state_reads: 0,
            state_uses: 0,
            asks_thread: false,
            table_use: TableUse::None,
            rounds: Vec::new(),
        }
    }

    pub fn record(&mut self, effect: Effect<'a>, place: Place) {
        self.steps.push(self.step(effect, place));
    }

    pub fn step(&self, effect: Effect<'a>, place: Place) -> Step<'a> {
        Step { effect, place, object: self.object, guard: self.current_guard() }
    }

    pub fn note_table_use(&mut self, how: TableUse) {
        if !self.current_guard().once {
            self.table_use = self.table_use.max(how);
        }
    }

    /// Records a call that is not followed, and gives its unknown result.
    pub fn pass_over(&mut self, obstacle: Obstacle, callee: Option<&'a str>, place: Place) -> Value<'a> {
        self.record(Effect::NotFollowed { obstacle, callee }, place);
        Value::Unknown
    }

    pub fn current_guard(&self) -> Guard {
        self.guard | self.after_return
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

    /// Keeps of each variable what also holds on another path.
    pub fn join(&mut self, others: &[Local<'a>]) {
        let mut locals = std::mem::take(&mut self.locals);
        self.join_locals(&mut locals, others);
        self.locals = locals;
    }

    pub fn join_locals(&mut self, locals: &mut [Local<'a>], others: &[Local<'a>]) {
        for (local, other) in locals.iter_mut().zip(others) {
            if local.value != other.value {
                local.value = self.observe(local.value).join(self.observe(other.value));
            }
            if local.cell != other.cell {
                local.cell = Some(Cell::Escaped);
            }
            local.holds_state |= other.holds_state;
        }
    }

    /// Whether control flow decides if the current statement runs.
    pub fn is_conditional(&self) -> bool {
        self.current_guard().may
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
