//! Paths through a body: how they fork, wait and join.

use std::collections::btree_map::Entry;

use smallvec::SmallVec;

use super::Walk;
use super::instructions::Mark;
use crate::analysis::graph::Guard;
use crate::analysis::trace::frame::Local;

/// The positions of the tests of stored state that a path has passed, while their other paths still wait.
pub type StateTests = SmallVec<[usize; 2]>;

/// A path that waits to go on.
pub struct Path<'a> {
    locals: Vec<Local<'a>>,
    state_tests: StateTests,
    /// Whether only an exception leads along it. Such a path counts only where no other arrives.
    is_recovery: bool,
}

impl<'a> Walk<'_, '_, 'a> {
    /// Ends the current path at `from`, to go on at `to`. Gives `false`, as an instruction that jumps does.
    pub(super) fn leave(&mut self, from: usize, to: usize) -> bool {
        self.fit_scope(to);
        if to >= from || self.must_go_back(to) {
            let locals = std::mem::take(&mut self.frame.locals);
            self.wait(to, locals, false);
        }
        false
    }

    /// Lets a copy of the current path go on at each of the marks.
    pub(super) fn fork(&mut self, from: usize, marks: &[Mark], tests_state: bool) {
        self.state_tests.extend(tests_state.then_some(from));
        for mark in marks {
            let locals = self.copy_locals();
            self.leave(from, self.listing.positions[*mark]);
            self.frame.locals = locals;
        }
        self.update_guard();
    }

    /// Keeps the code after a `@try` live, in case the `@try` itself always leaves.
    pub(super) fn keep_for_handler(&mut self, position: usize, recovered: Mark) {
        let (locals, end) = (self.copy_locals(), self.listing.positions[recovered]);
        self.forget_changes(position..=end);
        let forgetful = std::mem::replace(&mut self.frame.locals, locals);
        self.wait(end, forgetful, true);
    }

    pub(super) fn copy_locals(&mut self) -> Vec<Local<'a>> {
        self.tracer.budget.spend_on_variables(self.frame.locals.len());
        self.frame.locals.clone()
    }

    pub(super) fn wait(&mut self, position: usize, locals: Vec<Local<'a>>, is_recovery: bool) {
        let mut path = Path { locals, state_tests: self.state_tests.clone(), is_recovery };
        match self.waiting.entry(position) {
            Entry::Vacant(entry) => _ = entry.insert(path),
            Entry::Occupied(_) if is_recovery => {}
            Entry::Occupied(mut entry) if entry.get().is_recovery => _ = entry.insert(path),
            Entry::Occupied(mut entry) => {
                let earlier = entry.get_mut();
                self.frame.join_locals(&mut earlier.locals, &path.locals);
                path.state_tests.retain(|test| !earlier.state_tests.contains(test));
                earlier.state_tests.extend(path.state_tests);
            }
        }
    }

    /// Makes the first waiting path the current one, and gives its position.
    pub(super) fn resume(&mut self) -> Option<usize> {
        let (position, path) = self.waiting.pop_first()?;
        self.frame.locals = path.locals;
        self.frame.after_return.may |= path.is_recovery;
        self.state_tests = path.state_tests;
        self.update_guard();
        self.track_loops(position);
        Some(position)
    }

    fn update_guard(&mut self) {
        let others = || self.waiting.values().filter(|path| !path.is_recovery);
        self.state_tests.retain(|test| others().any(|other| other.state_tests.contains(test)));
        let own = Guard { may: others().next().is_some(), once: !self.state_tests.is_empty() };
        self.frame.guard = self.outer_guard | own;
    }
}
