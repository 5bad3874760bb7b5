//! Control flow. Statements are lowered to a list with jumps, and the list is walked in order.
//!
//! A condition that the known values decide leaves out its other branch. Any other forks the path, and paths are
//! joined where they meet. Code is conditional for as long as another path goes around it.

mod instructions;
mod loops;
mod lower;
mod paths;

use std::collections::BTreeMap;

use self::instructions::{Action, Listing, Mark};
pub(super) use self::loops::Round;
use self::lower::lower;
use self::paths::{Path, StateTests};
use super::Tracer;
use super::failures::failure_report;
use super::frame::{Frame, Local};
use super::value::Value;
use crate::analysis::graph::{Guard, Obstacle};
use crate::model::body::{Expr, Statement, Storage};

/// What a list of statements is, which decides what its `return` leaves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// The frame's whole body, or a `({ … })` in it.
    Body,
    /// A block that runs in the frame of the code around it.
    Block,
}

pub struct Condition<'a> {
    pub value: Value<'a>,
    pub truth: Option<bool>,
    /// Whether it tests stored state, so that it can keep code from running twice.
    pub tests_state: bool,
}

/// One walk over a list of statements. The variables of the current path are in the frame.
struct Walk<'w, 't, 'a> {
    tracer: &'w mut Tracer<'t, 'a>,
    frame: &'w mut Frame<'a>,
    listing: &'w Listing<'a>,
    extent: Extent,
    /// The guard, and how many variables and loops the frame had, before the walk.
    outer_guard: Guard,
    outer_locals: usize,
    outer_rounds: usize,
    /// The paths that wait, by the position at which they go on.
    waiting: BTreeMap<usize, Path<'a>>,
    state_tests: StateTests,
    /// For each path that has entered a `@finally`: its start, and where the path goes afterwards.
    detours: Vec<(Mark, Mark)>,
    /// The value of the last statement.
    value: Value<'a>,
}

impl<'a> Tracer<'_, 'a> {
    /// Traces statements, and gives the value of the last one.
    pub(super) fn statements(
        &mut self,
        frame: &mut Frame<'a>,
        statements: &'a [Statement],
        extent: Extent,
    ) -> Value<'a> {
        let listing = lower(statements);
        self.budget.spend(listing.instructions.len());
        let walk = Walk {
            outer_guard: frame.guard,
            outer_locals: frame.locals.len(),
            outer_rounds: frame.rounds.len(),
            tracer: self,
            frame,
            listing: &listing,
            extent,
            waiting: BTreeMap::new(),
            state_tests: StateTests::new(),
            detours: Vec::new(),
            value: Value::Unknown,
        };
        walk.run()
    }

    /// Traces a condition. Stored state can differ from one call to the next, so it decides nothing.
    pub(super) fn condition(&mut self, frame: &mut Frame<'a>, condition: &'a Expr) -> Condition<'a> {
        let (reads, uses) = (frame.state_reads, frame.state_uses);
        let value = self.known(frame, condition);
        let truth = value.truth().filter(|_| frame.state_reads == reads);
        Condition { value, truth, tests_state: frame.state_uses != uses }
    }
}

impl<'a> Walk<'_, '_, 'a> {
    fn run(mut self) -> Value<'a> {
        self.tracer.nesting += 1;
        let off_path = self.tracer.rewirer.off_path.clone();
        let mut next = Some(0);
        while let Some(start) = next {
            let mut position = start;
            while position < self.listing.instructions.len() && self.execute(position) {
                position += 1;
            }
            next = self.resume().map(|landing| landing + 1);
        }
        self.tracer.nesting -= 1;
        self.tracer.rewirer.off_path = off_path;
        self.frame.guard = self.outer_guard;
        self.frame.locals.truncate(self.outer_locals);
        self.frame.rounds.truncate(self.outer_rounds);
        self.value
    }

    /// Runs one instruction, and says whether the path goes on with the next.
    fn execute(&mut self, position: usize) -> bool {
        let listing = self.listing;
        self.fit_scope(position);
        match listing.instructions[position].action {
            Action::Land => return self.leave(position, position),
            Action::Evaluate(expr) => {
                let value = self.evaluate(expr);
                if position + 2 == listing.instructions.len() {
                    self.value = value;
                }
            }
            Action::Declare { declaration, value } => self.initialize(declaration, value),
            Action::Jump(mark) => return self.leave(position, listing.positions[mark]),
            Action::Test { condition, otherwise } => {
                let Condition { truth, tests_state, .. } = self.tracer.condition(self.frame, condition);
                match truth {
                    Some(true) => {}
                    Some(false) => return self.leave(position, listing.positions[otherwise]),
                    None => self.fork(position, &[otherwise], tests_state),
                }
            }
            Action::Select { value, ref cases, otherwise } => {
                return self.select(position, value, cases, otherwise);
            }
            Action::Scatter(ref marks) => return self.scatter(position, marks, false),
            Action::Enumerate { collection, start, end } => {
                return self.enumerate(position, collection, start, end);
            }
            Action::TakeElement { declaration, start } => self.take_element(declaration, start),
            Action::NextElement { start } => return self.next_element(position, start),
            Action::Attempt { recovered } => self.keep_for_handler(position, recovered),
            Action::Detour { through, to } => {
                self.detours.push((through, to));
                return self.leave(position, listing.positions[through]);
            }
            Action::Resume { after } => {
                let arrived = self.detours.extract_if(.., |(through, _)| *through == after);
                let marks: Vec<_> = arrived.map(|(_, to)| to).collect();
                return self.scatter(position, &marks, false);
            }
            Action::Result(expr) => {
                let value = self.evaluate(expr);
                let value = self.frame.observe(value);
                self.frame.returned = Some(self.frame.returned.map_or(value, |earlier| earlier.join(value)));
            }
            // The code around a block goes on, with the variables that the block has changed.
            Action::Return if self.extent == Extent::Block => {
                return self.leave(position, listing.instructions.len() - 1);
            }
            Action::Return => {
                self.frame.after_return = self.frame.after_return | self.frame.guard;
                return false;
            }
            Action::Stop => return false,
        }
        true
    }

    /// Traces an expression that is a whole statement, unless it is a report of a failure under a condition.
    fn evaluate(&mut self, expr: &'a Expr) -> Value<'a> {
        match self.frame.is_conditional().then(|| failure_report(expr)).flatten() {
            Some((name, place)) => self.frame.pass_over(Obstacle::FailureReport, Some(name), place),
            None => self.tracer.expr(self.frame, expr),
        }
    }

    fn initialize(&mut self, index: usize, value: Option<&'a Expr>) {
        let declaration = &self.listing.declarations[index];
        let (guard, uses) = (self.frame.guard, self.frame.state_uses);
        self.frame.guard.once |= declaration.storage == Storage::Static;
        let value = value.map(|value| self.tracer.expr(self.frame, value));
        self.frame.guard = guard;
        self.declare(index, value);
        self.frame.note_origin(&declaration.variable.name, uses);
    }

    fn declare(&mut self, index: usize, value: Option<Value<'a>>) {
        let declaration = &self.listing.declarations[index];
        let local = self.tracer.new_local(self.frame, declaration.variable, declaration.storage, value);
        self.frame.locals.push(Local { declaration: index, ..local });
    }

    /// Gives the frame the variables that are in scope at a position. A jump can pass over their declarations.
    fn fit_scope(&mut self, position: usize) {
        let (listing, mut passed_over) = (self.listing, Vec::new());
        let mut kept = 0;
        let innermost = listing.instructions[position].scope;
        for index in std::iter::successors(innermost, |index| listing.declarations[*index].outer) {
            let depth = listing.declarations[index].depth;
            if self
                .frame
                .locals
                .get(self.outer_locals + depth)
                .is_some_and(|local| local.declaration == index)
            {
                kept = depth + 1;
                break;
            }
            passed_over.push(index);
        }
        self.frame.locals.truncate(self.outer_locals + kept);
        passed_over.into_iter().rev().for_each(|index| self.declare(index, None));
    }

    fn select(
        &mut self,
        position: usize,
        value: &'a Expr,
        cases: &[(&'a Expr, Mark)],
        otherwise: Mark,
    ) -> bool {
        let Condition { value, truth, tests_state } = self.tracer.condition(self.frame, value);
        let mut possible = Vec::new();
        for (case, mark) in cases {
            let is_equal = truth.and_then(|_| value.equals(self.tracer.known(self.frame, case)));
            match is_equal {
                Some(true) => return self.leave(position, self.listing.positions[*mark]),
                Some(false) => {}
                None => possible.push(*mark),
            }
        }
        possible.push(otherwise);
        self.scatter(position, &possible, tests_state)
    }

    /// Ends the current path, and goes on at each of the marks.
    fn scatter(&mut self, position: usize, marks: &[Mark], tests_state: bool) -> bool {
        self.fork(position, marks, tests_state);
        false
    }
}
