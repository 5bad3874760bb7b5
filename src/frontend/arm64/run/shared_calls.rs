//! Runs a block, and undoes the sharing of calls between branches.
//!
//! An optimizer gives the two arms of an `if` one call, with the selector or method of either. Merged, that would be a
//! call with an unknown selector, so the paths are kept apart until they have made it.

use rustc_hash::FxHashSet;

use super::merge::Merged;
use super::{Path, Runner};
use crate::frontend::arm64::decode::{Operation, Register};
use crate::frontend::arm64::graph::{BlockEnd, BlockId};
use crate::frontend::arm64::value::{Term, Value, VariableId};
use crate::frontend::arm64::{Failure, library};

const MAX_PATHS_APART: usize = 8;

/// The variables that stand for different things on the paths into a block.
struct Differences {
    /// Those that are a selector, a string, a class or a function on each path.
    constants: FxHashSet<VariableId>,
    /// All of them, and the results of the calls that took them.
    all: FxHashSet<VariableId>,
}

impl Runner<'_> {
    pub(super) fn run_block(&mut self, mut paths: Vec<Path>, block: BlockId) -> Result<(), Failure> {
        let block = &self.graph.blocks[block];
        let mut rest = &block.operations[..];
        let has_effect =
            |(_, it): &(u64, Operation)| matches!(it, Operation::Call(_) | Operation::Store { .. });
        // A block that only moves values on its way to another leaves the merging to that one.
        if matches!(block.end, BlockEnd::Jump(_))
            && paths.len() <= MAX_PATHS_APART
            && !rest.iter().any(has_effect)
        {
            return self
                .run_apart(paths, rest)?
                .into_iter()
                .try_for_each(|path| self.end_block(path, block.end));
        }
        loop {
            let (apart, together) = rest.split_at(self.operations_to_run_apart(&paths, rest)?);
            if !apart.is_empty() {
                paths = self.run_apart(paths, apart)?;
            }
            let mut path = self.merge(paths)?;
            let Some((index, to, values)) = self.run_until_choice(&mut path, together)? else {
                return self.end_block(path, block.end);
            };
            let condition = path.state[Register::TEST];
            paths = self.fork(path, condition)?.into();
            paths.iter_mut().zip(values).for_each(|(path, value)| path.state[to] = value);
            rest = &together[index + 1..];
        }
    }

    fn run_apart(&mut self, paths: Vec<Path>, operations: &[(u64, Operation)]) -> Result<Vec<Path>, Failure> {
        let run = |path| {
            let mut path = self.resume(path);
            self.execute_all(&mut path, operations).map(|()| path)
        };
        paths.into_iter().map(run).collect()
    }

    /// Runs up to a `csel` between two constants, which is an `if` without a branch. Gives its position, its
    /// destination and the constants.
    fn run_until_choice(
        &mut self,
        path: &mut Path,
        operations: &[(u64, Operation)],
    ) -> Result<Option<(usize, Register, [Value; 2])>, Failure> {
        for (index, (_, operation)) in operations.iter().enumerate() {
            if let Operation::Select { to, then, otherwise } = operation {
                let values = [self.value(path, then), self.value(path, otherwise)];
                if self.are_constants(&values) && self.terms.truth(path.state[Register::TEST]).is_none() {
                    return Ok(Some((index, *to, values)));
                }
            }
            self.execute_all(path, &operations[index..=index])?;
        }
        Ok(None)
    }

    /// How many operations it takes to get past the last one that depends on the path. A trial run finds out.
    fn operations_to_run_apart(
        &mut self,
        paths: &[Path],
        operations: &[(u64, Operation)],
    ) -> Result<usize, Failure> {
        if !(2..=MAX_PATHS_APART).contains(&paths.len()) {
            return Ok(0);
        }
        let nodes = self.flow.len();
        let (mut path, merged) = self.merge_with_variables(paths.to_vec())?;
        let constants = merged.iter().filter(|it| self.are_constants(&it.values));
        let mut differences = Differences {
            constants: constants.map(|it| it.variable).collect(),
            all: merged.iter().map(|&Merged { variable, .. }| variable).collect(),
        };
        let mut count = 0;
        for (index, (_, operation)) in operations.iter().enumerate().take_while(|_| !merged.is_empty()) {
            let depends = self.depends_on(&differences, &path, operation);
            self.execute_all(&mut path, &operations[index..=index])?;
            if depends {
                count = index + 1;
                if let (Operation::Call(_), Value::Variable(result)) = (operation, path.state.x(0)) {
                    differences.all.insert(result);
                }
            }
        }
        self.flow.truncate(nodes);
        Ok(count)
    }

    fn depends_on(&mut self, differences: &Differences, path: &Path, operation: &Operation) -> bool {
        let (values, variables) = match operation {
            Operation::Load { .. } | Operation::Store { .. } => {
                (vec![path.state[Register::ADDRESS]], &differences.constants)
            }
            Operation::Call(callee) => {
                let callee = self.value(path, callee);
                let handles_methods =
                    self.function_name(callee).is_some_and(|name| library::handles_methods(&name));
                let values = (0..8).map(|number| path.state.x(number)).chain([callee]).collect();
                (values, if handles_methods { &differences.all } else { &differences.constants })
            }
            _ => return false,
        };
        let mut depends = false;
        for value in values {
            self.terms.visit_variables(value, &mut |variable| depends |= variables.contains(&variable));
        }
        depends
    }

    fn are_constants(&self, values: &[Value]) -> bool {
        let is_constant = |value: &Value| {
            matches!(value, Value::Address(_))
                || matches!(
                    self.terms.get(*value),
                    Some(Term::Import(_) | Term::Selector(_) | Term::Block { .. } | Term::IvarOffset(_))
                )
        };
        values.iter().all(is_constant)
    }
}
