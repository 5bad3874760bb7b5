//! Joins paths. Where they disagree, a new variable takes each path's value, so that the tracer, which may know the
//! branch that is taken, loses nothing.

use super::{Path, Runner};
use crate::frontend::arm64::Failure;
use crate::frontend::arm64::flow::{Action, Exit, Node};
use crate::frontend::arm64::value::{Value, VariableId};

/// A variable that merging has made, with its value on each path.
pub struct Merged {
    pub variable: VariableId,
    pub values: Vec<Value>,
}

impl Runner<'_> {
    /// Joins one or more paths in a new node.
    pub(super) fn merge(&mut self, paths: Vec<Path>) -> Result<Path, Failure> {
        Ok(self.merge_with_variables(paths)?.0)
    }

    pub(super) fn merge_with_variables(
        &mut self,
        mut paths: Vec<Path>,
    ) -> Result<(Path, Vec<Merged>), Failure> {
        if paths.len() == 1 {
            return Ok((self.resume(paths.remove(0)), Vec::new()));
        }
        self.budget.spend(paths[0].state.weight() * paths.len())?;
        let mut joined = Path { node: self.flow.push(Node::default()), state: paths[0].state.clone() };
        let mut variables = Vec::new();
        for (location, first) in paths[0].state.known() {
            if paths.iter().all(|path| path.state.get(location) == first) {
                continue;
            }
            let values: Vec<_> =
                paths.iter().map(|path| self.portable(&path.state, path.state.get(location))).collect();
            let value = if values.contains(&Value::Unknown) {
                Value::Unknown
            } else if let Some(pointer) = self.common_home(&values) {
                self.load_variable(joined.node, pointer, false)
            } else {
                let variable = self.terms.new_variable();
                for (path, value) in paths.iter().zip(&values) {
                    self.record(path.node, Action::Copy(*value), Some(variable));
                }
                variables.push(Merged { variable, values });
                Value::Variable(variable)
            };
            joined.state.set(location, value);
        }
        for path in &paths {
            self.flow[path.node].exit = Exit::Jump(joined.node);
            joined.state.has_float_argument |= path.state.has_float_argument;
        }
        Ok((joined, variables))
    }

    /// The variable that all the values were loaded from or stored in. A compiler keeps it in a register across
    /// `if (!cache) cache = …`, where the source reads it again.
    pub(super) fn common_home(&self, values: &[Value]) -> Option<Value> {
        let home = self.terms.home(*values.first()?)?;
        values.iter().all(|value| self.terms.home(*value) == Some(home)).then_some(home)
    }
}
