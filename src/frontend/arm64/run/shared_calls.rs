//! Runs a block, and undoes the sharing of calls between branches.
//!
//! An optimizer gives the two arms of an `if` one call, with the receiver, selector or method of either. Merged,
//! that would be a call of something unknown, so the paths are kept apart until they have made it.

use rustc_hash::FxHashSet;

use super::merge::Merged;
use super::{Path, Runner};
use crate::frontend::arm64::decode::{Operation, Register};
use crate::frontend::arm64::graph::{BlockEnd, BlockId};
use crate::frontend::arm64::library::Helper;
use crate::frontend::arm64::signature::ARGUMENT_REGISTERS;
use crate::frontend::arm64::value::{Term, Value, VariableId};
use crate::frontend::arm64::{Failure, library};
use crate::model::OrderedMap;

const MAX_PATHS_APART: usize = 8;

/// The variables that stand for different things on the paths into a block.
struct Differences {
    /// Those that are a selector, a string, a class or a function on each path.
    constants: FxHashSet<VariableId>,
    /// All of them, and the results of the calls that took them.
    all: FxHashSet<VariableId>,
}

/// How a block's operations depend on the path into it.
struct Dependence {
    /// How many operations it takes to get past the last one that does.
    operations: usize,
    /// For each path, the values that they depend on.
    values: Vec<Vec<Value>>,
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
            let dependence = self.dependence(&paths, rest)?;
            let (apart, together) = rest.split_at(dependence.operations);
            if !apart.is_empty() {
                paths = self.merge_alike(paths, dependence.values)?;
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

    /// Finds out by a trial run which operations depend on the path, and on what.
    fn dependence(&mut self, paths: &[Path], operations: &[(u64, Operation)]) -> Result<Dependence, Failure> {
        let mut dependence = Dependence { operations: 0, values: vec![Vec::new(); paths.len()] };
        if !(2..=MAX_PATHS_APART).contains(&paths.len()) {
            return Ok(dependence);
        }
        let nodes = self.flow.len();
        let (mut path, merged) = self.merge_with_variables(paths.to_vec())?;
        let is_constant = |it: &&Merged| self.are_constants(&it.values);
        let mut differences = Differences {
            constants: merged.iter().filter(is_constant).map(|it| it.variable).collect(),
            all: merged.iter().map(|it| it.variable).collect(),
        };
        let mut used = FxHashSet::default();
        for index in (0..operations.len()).take_while(|_| !merged.is_empty()) {
            let operation = &operations[index].1;
            let variables = self.differences_used(&differences, &path, operation);
            self.execute_all(&mut path, &operations[index..=index])?;
            if !variables.is_empty() {
                dependence.operations = index + 1;
                used.extend(variables);
                if let (Operation::Call(_), Value::Variable(result)) = (operation, path.state.x(0)) {
                    differences.all.insert(result);
                }
            }
        }
        self.flow.truncate(nodes);
        for Merged { values, .. } in merged.iter().filter(|it| used.contains(&it.variable)) {
            dependence.values.iter_mut().zip(values).for_each(|(of_path, value)| of_path.push(*value));
        }
        Ok(dependence)
    }

    /// The differences that an operation takes, if one of them decides what it does.
    fn differences_used(
        &mut self,
        differences: &Differences,
        path: &Path,
        operation: &Operation,
    ) -> Vec<VariableId> {
        let (operands, deciding) = match operation {
            Operation::Load { .. } | Operation::Store { .. } => (vec![path.state[Register::ADDRESS]], 0),
            Operation::Call(callee) => {
                let callee = self.value(path, callee);
                let name = self.function_name(callee).unwrap_or_default();
                // How many of the first arguments decide even if they are not constants.
                let deciding = match library::helper(&name) {
                    Some(Helper::Send(_) | Helper::Sends(_)) => 1,
                    None if library::handles_methods(&name) => ARGUMENT_REGISTERS.into(),
                    _ => 0,
                };
                (
                    (0..ARGUMENT_REGISTERS).map(|number| path.state.x(number)).chain([callee]).collect(),
                    deciding,
                )
            }
            _ => return Vec::new(),
        };
        let (mut used, mut decides) = (Vec::new(), false);
        for (index, operand) in operands.into_iter().enumerate() {
            self.terms.visit_variables(operand, &mut |variable| {
                let differs = differences.all.contains(&variable);
                used.extend(differs.then_some(variable));
                decides |= differences.constants.contains(&variable) || (differs && index < deciding);
            });
        }
        if decides { used } else { Vec::new() }
    }

    /// Merges the paths that have the same values.
    fn merge_alike(&mut self, paths: Vec<Path>, values: Vec<Vec<Value>>) -> Result<Vec<Path>, Failure> {
        let mut groups = OrderedMap::<_, Vec<Path>>::default();
        values.into_iter().zip(paths).for_each(|(values, path)| groups.entry(values).or_default().push(path));
        groups.into_values().map(|alike| self.merge(alike)).collect()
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
