//! Statements and control flow.
//!
//! Where a condition is unknown, every arm that it may lead to runs unsurely, so that only what those
//! arms change is lost.

use super::super::syntax::{Arm, Case, Condition, Expression, Statement};
use super::places::Place;
use super::value::{self, Value};
use super::{Evaluated, Evaluator};

/// How a statement ends.
pub enum Flow {
    /// With the value that it gives as the last statement of a function.
    Next(Value),
    Return(Value),
    Break,
    Continue,
}

const NO_VALUE: Flow = Flow::Next(Value::Unknown);

impl<'s> Evaluator<'s> {
    pub(super) fn block(&mut self, statements: &'s [Statement<'s>]) -> Evaluated<Flow> {
        self.in_scope(|evaluator| {
            let mut flow = NO_VALUE;
            for statement in statements {
                flow = evaluator.deeper(|evaluator| evaluator.execute(statement))?;
                if !matches!(flow, Flow::Next(_)) {
                    break;
                }
            }
            Ok(flow)
        })
    }

    pub(super) fn execute(&mut self, statement: &'s Statement<'s>) -> Evaluated<Flow> {
        match statement {
            Statement::Expression(expression) => return Ok(Flow::Next(self.evaluate(expression)?)),
            Statement::Variable { names, type_name, value } => {
                let value = self.evaluate_as(type_name, value)?;
                self.variable_types.extend(names.iter().map(|name| (*name, type_name.as_str())));
                self.declare_all(names, value)?;
            }
            Statement::Assign { place, value } => {
                let value = self.evaluate_for(Place::of(place), value)?;
                self.assign(Place::of(place), value)?;
            }
            Statement::Add { place, value } => {
                let value = self.evaluate_for(Place::of(place), value)?;
                self.change(Place::of(place), |old| old.plus(value))?;
            }
            Statement::If(arms) => return self.if_statement(arms),
            Statement::Guard(Arm { conditions, body }) => match self.holds(conditions)? {
                Some(true) => {}
                Some(false) => return self.block(body),
                None => self.unsurely(body)?,
            },
            Statement::Switch { subject, cases } => return self.switch(subject, cases),
            Statement::For { names, sequence, arm } => return self.for_loop(names, sequence, arm),
            Statement::Return(value) => return Ok(Flow::Return(self.evaluate(value)?)),
            Statement::Break => return Ok(Flow::Break),
            Statement::Continue => return Ok(Flow::Continue),
        }
        Ok(NO_VALUE)
    }

    /// Runs a block that may or may not run. If it jumps, whether the code after it runs is unsure too.
    fn unsurely(&mut self, body: &'s [Statement<'s>]) -> Evaluated<()> {
        let was_unsure = std::mem::replace(&mut self.is_unsure, true);
        let flow = self.block(body)?;
        self.is_unsure = was_unsure || !matches!(flow, Flow::Next(_));
        Ok(())
    }

    fn holds(&mut self, conditions: &'s [Condition<'s>]) -> Evaluated<Option<bool>> {
        let mut all_hold = Some(true);
        for Condition { binding, value } in conditions {
            let value = self.evaluate(value)?;
            let holds = match binding {
                Some(_) => (value != Value::Unknown).then_some(value != Value::Nil),
                None => value.truth(),
            };
            if holds == Some(false) {
                return Ok(holds);
            }
            all_hold = all_hold.and(holds);
            if let Some(name) = binding {
                self.declare(name, value);
            }
        }
        Ok(all_hold)
    }

    /// Runs one of several alternatives, and gives its end if that settles the choice.
    fn alternative(
        &mut self,
        holds: Option<bool>,
        body: &'s [Statement<'s>],
        is_undecided: &mut bool,
    ) -> Evaluated<Option<Flow>> {
        *is_undecided |= holds.is_none();
        match holds {
            Some(false) => Ok(None),
            Some(true) if !*is_undecided => self.block(body).map(Some),
            _ => self.unsurely(body).map(|()| holds.map(|_| NO_VALUE)),
        }
    }

    fn if_statement(&mut self, arms: &'s [Arm<'s>]) -> Evaluated<Flow> {
        let mut is_undecided = false;
        for arm in arms {
            let flow = self.in_scope(|evaluator| {
                let holds = evaluator.holds(&arm.conditions)?;
                evaluator.alternative(holds, &arm.body, &mut is_undecided)
            })?;
            if let Some(flow) = flow {
                return Ok(flow);
            }
        }
        Ok(NO_VALUE)
    }

    fn switch(&mut self, subject: &'s Expression<'s>, cases: &'s [Case<'s>]) -> Evaluated<Flow> {
        let subject = self.evaluate(subject)?;
        let mut is_undecided = false;
        for Case { patterns, body } in cases {
            let values = patterns.iter().map(|pattern| self.evaluate_beside(&subject, pattern));
            let values: Vec<_> = values.collect::<Evaluated<_>>()?;
            let matches = value::any(values.iter().map(|value| self.equals(&subject, value)));
            match self.alternative(
                if patterns.is_empty() { Some(true) } else { matches },
                body,
                &mut is_undecided,
            )? {
                Some(Flow::Break) => break,
                Some(flow) => return Ok(flow),
                None => {}
            }
        }
        Ok(NO_VALUE)
    }

    fn for_loop(
        &mut self,
        names: &[&'s str],
        sequence: &'s Expression<'s>,
        arm: &'s Arm<'s>,
    ) -> Evaluated<Flow> {
        let sequence = self.evaluate(sequence)?;
        for item in self.items_of(sequence)? {
            let mut is_undecided = item == Value::Unknown;
            let flow = self.in_scope(|evaluator| {
                evaluator.declare_all(names, item)?;
                let holds = evaluator.holds(&arm.conditions)?;
                evaluator.alternative(holds, &arm.body, &mut is_undecided)
            })?;
            match flow {
                Some(Flow::Break) => break,
                Some(flow @ Flow::Return(_)) => return Ok(flow),
                _ => {}
            }
        }
        Ok(NO_VALUE)
    }
}
