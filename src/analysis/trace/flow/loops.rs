//! Loops. One over a literal array goes round once for each element. Any other is traced once, with every
//! variable that it changes taken as unknown, so that the one round stands for all.

use std::ops::RangeInclusive;

use super::Walk;
use super::instructions::{Action, Mark};
use super::paths::PathKind;
use crate::analysis::trace::Tracer;
use crate::analysis::trace::changes::Changes;
use crate::analysis::trace::frame::{Frame, Local};
use crate::analysis::trace::value::Value;
use crate::model::body::Expr;
use crate::source::Place;

/// How often loops over literal arrays may repeat one statement. Beyond it, the element is unknown.
const MAX_REPEATS: usize = 512;

/// Where a loop that is being traced has got to.
pub struct Round<'a> {
    /// The positions of the loop's instructions.
    span: RangeInclusive<usize>,
    number: usize,
    count: usize,
    /// The literal array that a `for … in` goes through.
    array: Option<usize>,
    changes: Changes<'a>,
    /// Whether the loop counts through a literal array.
    is_counted: bool,
    /// The variables as the round began.
    start: Vec<Local<'a>>,
}

impl Round<'_> {
    fn new(span: RangeInclusive<usize>, count: usize, array: Option<usize>) -> Self {
        Self {
            span,
            number: 0,
            count,
            array,
            changes: Changes::default(),
            is_counted: false,
            start: Vec::new(),
        }
    }

    /// Moves to the next round, if there is one.
    fn advance(&mut self) -> bool {
        self.number += 1;
        self.number < self.count
    }
}

impl<'a> Walk<'_, '_, 'a> {
    /// Closes the loops that a position lies outside of, and opens the one that starts there.
    pub(super) fn track_loops(&mut self, position: usize) {
        while self.own_rounds().last().is_some_and(|round| !round.span.contains(&position)) {
            self.frame.rounds.pop();
        }
        let Some(&end) = self.listing.loops.get(&position) else { return };
        if self.round_at(position).is_none() {
            self.frame.rounds.push(Round::new(position..=end, 1, None));
        }
        if self.round_at(position).is_some_and(|round| round.array.is_some()) {
            return;
        }
        let changes = self.forget_changes(position..=end);
        let start = self.copy_locals();
        let is_counted = self.indexes_literal_array(position..=end, &changes);
        if let Some(round) = self.round_at(position) {
            (round.changes, round.is_counted, round.start) = (changes, is_counted, start);
        }
    }

    fn indexes_literal_array(&mut self, span: RangeInclusive<usize>, changes: &Changes<'a>) -> bool {
        let mut found = false;
        for expr in self.listing.instructions[span].iter().filter_map(|instruction| instruction.action.expr())
        {
            expr.walk(&mut |part| {
                if let Expr::Index { base, index } = part
                    && let (Expr::Name(array, _), Expr::Name(counter, _)) = (&**base, &**index)
                {
                    let is_literal =
                        self.frame.local(array).is_some_and(|local| matches!(local.value, Value::Array(_)));
                    found |= is_literal && changes.includes(counter);
                }
            });
        }
        found
    }

    /// Whether an instruction is the condition of a loop that counts through a literal array.
    pub(super) fn is_test_of_counter(&mut self, position: usize) -> bool {
        matches!(self.listing.instructions[position].action, Action::Test { .. })
            && position
                .checked_sub(1)
                .and_then(|start| self.round_at(start))
                .is_some_and(|round| round.is_counted)
    }

    pub(super) fn forget_changes(&mut self, span: RangeInclusive<usize>) -> Changes<'a> {
        let instructions = &self.listing.instructions[span];
        self.tracer.budget.spend(instructions.len());
        let changes =
            Changes::in_code(instructions.iter().filter_map(|instruction| instruction.action.expr()));
        self.tracer.forget(self.frame, &changes);
        changes
    }

    /// Whether a jump back brings anything that the loop has not been traced with: another element of an array, or
    /// another value of a variable, as after a jump into the middle of the loop.
    pub(super) fn must_go_back(&mut self, start: usize) -> bool {
        if self.tracer.budget.is_spent() {
            return false;
        }
        let Some(round) = self.round_at(start) else { return true };
        if round.advance() {
            return true;
        }
        let (earlier, changes) = (round.start.clone(), round.changes.clone());
        let mut joined = earlier.clone();
        let current = self.copy_locals();
        self.frame.join_locals(&mut joined, &current);
        let is_new =
            |(old, new): (&Local<'a>, &Local<'a>)| old.value != new.value && !changes.includes(old.name);
        let must = earlier.iter().zip(&joined).any(is_new);
        self.frame.locals = joined;
        must
    }

    pub(super) fn enumerate(
        &mut self,
        position: usize,
        collection: &'a Expr,
        start: Mark,
        end: Mark,
    ) -> bool {
        let collection = self.tracer.known(self.frame, collection);
        let (first, after) = (self.listing.positions[start], self.listing.positions[end]);
        match self.tracer.literal_array(self.frame, collection) {
            Some((_, 0)) => return self.leave(position, after),
            Some((array, count)) => self.frame.rounds.push(Round::new(first..=after - 1, count, Some(array))),
            None => self.fork(position, &[end], false),
        }
        true
    }

    pub(super) fn take_element(&mut self, declaration: usize, start: Mark) {
        let round = self.round_at(self.listing.positions[start]);
        let at = round.and_then(|round| Some((round.array?, round.number)));
        let element = at.and_then(|(array, number)| self.tracer.arrays[array].get(number).copied());
        // A collection that launch code cannot see into is most often still empty, so its elements get no class.
        self.declare(declaration, element.filter(|element| *element != Value::Unknown));
    }

    pub(super) fn next_element(&mut self, position: usize, start: Mark) -> bool {
        let (start, has_budget) = (self.listing.positions[start], !self.tracer.budget.is_spent());
        if !(has_budget && self.round_at(start).is_some_and(Round::advance)) {
            return self.leave(position, position + 1);
        }
        let locals = std::mem::take(&mut self.frame.locals);
        self.wait(start, locals, PathKind::Branch);
        false
    }

    fn own_rounds(&mut self) -> &mut [Round<'a>] {
        &mut self.frame.rounds[self.outer_rounds..]
    }

    fn round_at(&mut self, start: usize) -> Option<&mut Round<'a>> {
        self.own_rounds().iter_mut().rfind(|round| *round.span.start() == start)
    }
}

impl<'a> Tracer<'_, 'a> {
    /// A literal array and its length, if the enclosing loops leave room to go through it.
    fn literal_array(&self, frame: &Frame<'a>, collection: Value<'a>) -> Option<(usize, usize)> {
        let Value::Array(array) = collection else { return None };
        let count = self.arrays[array].len();
        (count * repeats(frame) <= MAX_REPEATS).then_some((array, count))
    }

    /// The element that a loop's counter selects in this round. The loop then goes round once for each element.
    pub(in crate::analysis::trace) fn counted_element(
        &self,
        frame: &mut Frame<'a>,
        array: usize,
        counter: &str,
    ) -> Option<Value<'a>> {
        let (elements, repeats) = (&self.arrays[array], repeats(frame));
        let round = frame.rounds.iter_mut().rfind(|round| round.changes.includes(counter))?;
        if elements.len() > round.count {
            round.count =
                Some(elements.len()).filter(|count| repeats / round.count * count <= MAX_REPEATS)?;
        }
        elements.get(round.number).copied()
    }

    /// Runs a block for each element of a literal array, or once for whatever another collection holds.
    pub(in crate::analysis::trace) fn for_each(
        &mut self,
        frame: &mut Frame<'a>,
        collection: Value<'a>,
        code: &'a Expr,
        place: Place,
    ) {
        let outer = frame.guard;
        let elements = match self.literal_array(frame, collection) {
            Some((array, _)) => self.arrays[array].clone(),
            None => {
                frame.guard.may = true;
                self.forget(frame, &Changes::in_code([code]));
                vec![Value::Unknown]
            }
        };
        frame.rounds.push(Round::new(0..=0, elements.len(), None));
        for element in elements {
            let before = frame.locals.clone();
            self.run_now(frame, code, &[element], place);
            frame.join(&before);
        }
        frame.rounds.pop();
        frame.guard = outer;
    }
}

/// How many times the enclosing loops repeat the current statement.
fn repeats(frame: &Frame<'_>) -> usize {
    frame.rounds.iter().map(|round| round.count).product()
}
