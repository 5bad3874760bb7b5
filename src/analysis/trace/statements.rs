//! Control flow. A condition that the known values decide leaves out its other branch.

use super::Tracer;
use super::failures::reports_failure;
use super::frame::Frame;
use super::value::Value;
use crate::analysis::graph::Guard;
use crate::model::Variable;
use crate::model::body::{Expr, Statement};

/// How often loops over literal arrays may repeat one statement. Beyond it, the element is unknown.
const MAX_REPEATS: usize = 512;

/// How a statement ends on every path through it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flow {
    Next,
    Jump,
    Return,
}

pub struct Condition<'a> {
    pub value: Value<'a>,
    pub truth: Option<bool>,
    /// That of the code under it, if it is undecided.
    pub guard: Guard,
}

impl<'a> Tracer<'_, 'a> {
    pub(super) fn statements(&mut self, frame: &mut Frame<'a>, statements: &'a [Statement]) -> Flow {
        let scope = frame.locals.len();
        let mut flows = statements.iter().map(|statement| self.statement(frame, statement));
        let flow = flows.find(|flow| *flow != Flow::Next).unwrap_or(Flow::Next);
        frame.locals.truncate(scope);
        flow
    }

    /// `({ … })`.
    pub(super) fn statements_value(
        &mut self,
        frame: &mut Frame<'a>,
        statements: &'a [Statement],
    ) -> Value<'a> {
        let (scope, mut value) = (frame.locals.len(), Value::Unknown);
        for statement in statements {
            value = Value::Unknown;
            match statement {
                Statement::Expr(expr) => value = self.expr(frame, expr),
                other => drop(self.statement(frame, other)),
            }
        }
        frame.locals.truncate(scope);
        value
    }

    fn statement(&mut self, frame: &mut Frame<'a>, statement: &'a Statement) -> Flow {
        self.nesting += 1;
        let mut flow = Flow::Next;
        match statement {
            Statement::Expr(expr) if frame.is_conditional() && reports_failure(expr) => {}
            Statement::Expr(expr) => drop(self.expr(frame, expr)),
            Statement::Declare { variable, is_static, value } => {
                let (outer, uses) = (frame.guard, frame.state_uses);
                frame.guard.once |= is_static;
                let value = value.as_ref().map(|value| self.expr(frame, value));
                frame.guard = outer;
                self.declare(frame, variable, *is_static, value);
                frame.note_origin(&variable.name, uses);
            }
            Statement::If { condition, then, otherwise } => {
                flow = self.branch(frame, condition, then, otherwise)
            }
            Statement::ForEach { variable, collection, body } => {
                let collection = self.known(frame, collection);
                self.for_each(frame, collection, |tracer, frame, element| {
                    tracer.iteration(frame, variable, element, body)
                });
            }
            Statement::Scope(inner) => {
                let outer = frame.after_jump;
                if self.statements(frame, inner) == Flow::Return {
                    flow = Flow::Return;
                }
                frame.after_jump = outer;
            }
            Statement::Maybe(inner) => self.maybe(frame, inner),
            Statement::Return(value) => {
                if let Some(value) = value.as_ref().map(|value| self.known(frame, value)) {
                    frame.returned = Some(frame.returned.map_or(value, |earlier| earlier.join(value)));
                }
                frame.after_return = frame.after_return | frame.guard;
                flow = Flow::Return;
            }
            Statement::Jump => {
                frame.after_jump = frame.after_jump | frame.guard;
                flow = Flow::Jump;
            }
            Statement::Failure(_) => {}
        }
        self.nesting -= 1;
        flow
    }

    /// The truth of a condition. Stored state can differ from one call to the next, so it decides nothing.
    pub(super) fn condition(&mut self, frame: &mut Frame<'a>, condition: &'a Expr) -> Condition<'a> {
        let (reads, uses) = (frame.state_reads, frame.state_uses);
        let value = self.known(frame, condition);
        let guard = frame.guard | Guard { may: true, once: frame.state_uses != uses };
        Condition { value, truth: value.truth().filter(|_| frame.state_reads == reads), guard }
    }

    fn branch(
        &mut self,
        frame: &mut Frame<'a>,
        condition: &'a Expr,
        then: &'a [Statement],
        otherwise: &'a [Statement],
    ) -> Flow {
        let Condition { truth, guard, .. } = self.condition(frame, condition);
        if let Some(truth) = truth {
            return self.statements(frame, if truth { then } else { otherwise });
        }
        let (outer, before) = (frame.guard, frame.values());
        frame.guard = guard;
        let first = self.statements(frame, then);
        let after_first = frame.values();
        frame.restore(&before);
        let second = self.statements(frame, otherwise);
        frame.guard = outer;
        match (first, second) {
            (Flow::Return, _) => {}
            (_, Flow::Return) => frame.restore(&after_first),
            _ => frame.join(&after_first),
        }
        first.min(second)
    }

    /// A loop or a `switch`. Any statement may be the first to run, so none ends it. A loop that
    /// indexes a literal array goes round once for each element.
    fn maybe(&mut self, frame: &mut Frame<'a>, statements: &'a [Statement]) {
        let (outer, before) = ((frame.guard, frame.after_jump, frame.round, frame.repeats), frame.values());
        frame.guard.may = true;
        let (mut round, mut rounds) = (0, 1);
        while round < rounds {
            frame.round = Some((round, rounds));
            for statement in statements {
                self.statement(frame, statement);
                frame.join(&before);
            }
            frame.locals.truncate(before.len());
            round += 1;
            rounds = frame.round.map_or(0, |(_, length)| length);
        }
        (frame.guard, frame.after_jump, frame.round, frame.repeats) = outer;
    }

    /// The element that a loop's index stands for in this round.
    pub(super) fn element_of_round(&self, frame: &mut Frame<'a>, array: usize) -> Option<Value<'a>> {
        let (elements, (round, rounds)) = (&self.arrays[array], frame.round?);
        if elements.len() > rounds {
            let repeats = frame.repeats / rounds * elements.len();
            frame.repeats = Some(repeats).filter(|repeats| *repeats <= MAX_REPEATS)?;
            frame.round = Some((round, elements.len()));
        }
        elements.get(round).copied()
    }

    /// Runs `body` for each element of a literal array, or once for whatever another collection holds.
    pub(super) fn for_each(
        &mut self,
        frame: &mut Frame<'a>,
        collection: Value<'a>,
        mut body: impl FnMut(&mut Self, &mut Frame<'a>, Value<'a>),
    ) {
        let (outer, outer_repeats, before) = (frame.guard, frame.repeats, frame.values());
        let elements = match collection {
            Value::Array(index) if self.arrays[index].len() * frame.repeats <= MAX_REPEATS => {
                self.arrays[index].clone()
            }
            _ => {
                frame.guard.may = true;
                vec![Value::Unknown]
            }
        };
        frame.repeats *= elements.len();
        for element in elements {
            body(self, frame, element);
            frame.join(&before);
        }
        (frame.guard, frame.repeats) = (outer, outer_repeats);
    }

    fn iteration(
        &mut self,
        frame: &mut Frame<'a>,
        variable: &'a Variable,
        element: Value<'a>,
        body: &'a [Statement],
    ) {
        let outer = frame.after_jump;
        // A collection that launch code cannot see into is most often still empty.
        let element = (element != Value::Unknown).then_some(element);
        self.declare(frame, variable, false, element);
        self.statements(frame, body);
        frame.locals.pop();
        frame.after_jump = outer;
    }
}
