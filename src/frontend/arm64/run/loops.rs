//! Loops. One that constants count is unrolled, so that a table of selectors is read entry by entry. Any other is
//! run once, with a variable for each location that its rounds change.

use std::collections::BTreeSet;

use super::{Path, Runner};
use crate::frontend::arm64::Failure;
use crate::frontend::arm64::flow::{Action, Exit, NodeId};
use crate::frontend::arm64::graph::BlockId;
use crate::frontend::arm64::state::Location;
use crate::frontend::arm64::value::{Value, VariableId};

const MAX_UNROLLED_ROUNDS: usize = 64;
const MAX_LOOP_DEPTH: usize = 32;

/// What it takes to undo an attempt at a loop.
struct Checkpoint {
    first_new_node: NodeId,
    /// The paths that were already waiting at each of the loop's blocks.
    waiting: Vec<(BlockId, Vec<Path>)>,
}

impl Runner<'_> {
    /// `body` starts with the block at which the paths have arrived.
    pub(super) fn run_loop(&mut self, paths: Vec<Path>, body: &[BlockId]) -> Result<(), Failure> {
        self.loop_depth += 1;
        if self.loop_depth > MAX_LOOP_DEPTH {
            return Err(Failure::TooComplex);
        }
        let entry = self.merge(paths)?;
        let checkpoint = Checkpoint {
            first_new_node: self.flow.next_idx(),
            waiting: body.iter().map(|block| (*block, self.waiting[*block].clone())).collect(),
        };
        loop {
            let is_done = match self.varying.get(&body[0]).cloned() {
                None => self.unroll(entry.clone(), body)?,
                Some(varying) => self.run_any_round(entry.clone(), body, &varying)?,
            };
            if is_done {
                self.loop_depth -= 1;
                return Ok(());
            }
            self.varying.entry(body[0]).or_default();
            self.restore(&checkpoint)?;
        }
    }

    /// Runs one round, and gives the paths that go round again.
    fn run_round(&mut self, path: Path, body: &[BlockId]) -> Result<Vec<Path>, Failure> {
        self.run_block(vec![path], body[0])?;
        self.run_blocks(&body[1..])?;
        Ok(std::mem::take(&mut self.waiting[body[0]]))
    }

    /// Whether the loop came to its end, with constants deciding in each round that it goes on.
    fn unroll(&mut self, mut path: Path, body: &[BlockId]) -> Result<bool, Failure> {
        for _ in 0..MAX_UNROLLED_ROUNDS {
            let earlier = self.skipped.len();
            let again = self.run_round(path, body)?;
            if again.is_empty() {
                return Ok(true);
            }
            let is_counted = self.skipped[earlier..].iter().any(|block| body.binary_search(block).is_err());
            if !is_counted || self.budget.is_low() {
                break;
            }
            path = self.merge(again)?;
        }
        Ok(false)
    }

    /// Runs a round that stands for all. It fails if it changes more locations than `varying`, and notes them.
    fn run_any_round(
        &mut self,
        mut path: Path,
        body: &[BlockId],
        varying: &BTreeSet<Location>,
    ) -> Result<bool, Failure> {
        let mut variables: Vec<(Location, VariableId)> = Vec::new();
        for &location in varying {
            let value = match self.portable(&path.state, path.state.get(location)) {
                Value::Unknown => Value::Unknown,
                first => self.record_result(path.node, Action::Copy(first)),
            };
            if let Value::Variable(variable) = value {
                variables.push((location, variable));
            }
            path.state.set(location, value);
        }
        let head = self.resume(path);
        let again = self.run_round(head.clone(), body)?;

        self.budget.spend(head.state.weight() * again.len())?;
        let is_changed = |&(location, value): &(Location, Value)| {
            !varying.contains(&location) && again.iter().any(|path| path.state.get(location) != value)
        };
        let changed: Vec<Location> =
            head.state.known().filter(is_changed).map(|(location, _)| location).collect();
        if !changed.is_empty() {
            self.varying.entry(body[0]).or_default().extend(changed);
            return Ok(false);
        }
        again.iter().for_each(|path| self.go_round(path, head.node, &variables));
        self.recover_for_each(head.node);
        Ok(true)
    }

    fn go_round(&mut self, path: &Path, head: NodeId, variables: &[(Location, VariableId)]) {
        for (index, &(location, variable)) in variables.iter().enumerate() {
            let value = self.portable(&path.state, path.state.get(location));
            // The copies are made one after another, so a variable that has had its turn no longer has its old value.
            let mut is_stale = false;
            self.terms.visit_variables(value, &mut |used| {
                is_stale |= variables[..index].iter().any(|(_, it)| *it == used)
            });
            self.record(
                path.node,
                Action::Copy(if is_stale { Value::Unknown } else { value }),
                Some(variable),
            );
        }
        self.flow[path.node].exit = Exit::Jump(head);
    }

    fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), Failure> {
        self.budget.spend(self.waiting.len())?;
        self.flow.truncate(checkpoint.first_new_node.index());
        self.returning.retain(|(node, _)| *node < checkpoint.first_new_node);
        for paths in &mut self.waiting {
            paths.retain(|path| path.node < checkpoint.first_new_node);
        }
        for (block, paths) in &checkpoint.waiting {
            self.waiting[*block].clone_from(paths);
        }
        Ok(())
    }
}
