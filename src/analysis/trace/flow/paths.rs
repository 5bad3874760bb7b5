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
    kind: PathKind,
    /// The rewrites that were made on other branches, and how many there were in all when the path began to wait.
    off_path: Vec<usize>,
    rewrites: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PathKind {
    Branch,
    /// The exit of a loop that counts through a literal array, which skips none of its rounds.
    Exhaustion,
    /// Only an exception leads along it, so it counts only where no other path arrives.
    Recovery,
}

impl Path<'_> {
    /// Notes that the rewrites since the path began to wait were made on other branches.
    fn catch_up(&mut self, rewrites: usize) {
        self.off_path.extend(self.rewrites..rewrites);
        self.rewrites = rewrites;
    }
}

impl<'a> Walk<'_, '_, 'a> {
    /// Ends the current path at `from`, to go on at `to`. Gives `false`, as an instruction that jumps does.
    pub(super) fn leave(&mut self, from: usize, to: usize) -> bool {
        self.fit_scope(to);
        if to >= from || self.must_go_back(to) {
            let locals = std::mem::take(&mut self.frame.locals);
            let kind = if self.is_test_of_counter(from) { PathKind::Exhaustion } else { PathKind::Branch };
            self.wait(to, locals, kind);
        } else if let Some(mut exit) = self.waiting.first_entry() {
            // The path that leaves the loop has been through its last round.
            exit.get_mut().rewrites = self.tracer.rewirer.rewrites.len();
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
        self.wait(end, forgetful, PathKind::Recovery);
    }

    pub(super) fn copy_locals(&mut self) -> Vec<Local<'a>> {
        self.tracer.budget.spend_on_variables(self.frame.locals.len());
        self.frame.locals.clone()
    }

    pub(super) fn wait(&mut self, position: usize, locals: Vec<Local<'a>>, kind: PathKind) {
        let (off_path, rewrites) = (self.tracer.rewirer.off_path.clone(), self.tracer.rewirer.rewrites.len());
        self.tracer.budget.spend_on_variables(off_path.len());
        let mut path = Path { locals, state_tests: self.state_tests.clone(), kind, off_path, rewrites };
        match self.waiting.entry(position) {
            Entry::Vacant(entry) => _ = entry.insert(path),
            Entry::Occupied(_) if kind == PathKind::Recovery => {}
            Entry::Occupied(mut entry) if entry.get().kind == PathKind::Recovery => _ = entry.insert(path),
            Entry::Occupied(mut entry) => {
                let earlier = entry.get_mut();
                self.frame.join_locals(&mut earlier.locals, &path.locals);
                path.state_tests.retain(|test| !earlier.state_tests.contains(test));
                earlier.state_tests.extend(path.state_tests);
                earlier.kind = earlier.kind.min(kind);
                earlier.catch_up(rewrites);
                earlier.off_path.retain(|rewrite| path.off_path.binary_search(rewrite).is_ok());
            }
        }
    }

    /// Makes the first waiting path the current one, and gives its position.
    pub(super) fn resume(&mut self) -> Option<usize> {
        let (position, mut path) = self.waiting.pop_first()?;
        path.catch_up(self.tracer.rewirer.rewrites.len());
        self.tracer.rewirer.off_path = path.off_path;
        self.frame.locals = path.locals;
        self.frame.after_return.may |= path.kind == PathKind::Recovery;
        self.state_tests = path.state_tests;
        self.update_guard();
        self.track_loops(position);
        Some(position)
    }

    fn update_guard(&mut self) {
        let others = || self.waiting.values().filter(|path| path.kind == PathKind::Branch);
        self.state_tests.retain(|test| others().any(|other| other.state_tests.contains(test)));
        let own = Guard { may: others().next().is_some(), once: !self.state_tests.is_empty() };
        self.frame.guard = self.outer_guard | own;
    }
}
