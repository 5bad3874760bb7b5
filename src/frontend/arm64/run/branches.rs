//! How a block ends: branches, jump tables and returns.

use super::{Path, Runner};
use crate::frontend::arm64::Failure;
use crate::frontend::arm64::binary::Contents;
use crate::frontend::arm64::decode::{INSTRUCTION_BYTES, Register};
use crate::frontend::arm64::flow::{Action, Exit, Node};
use crate::frontend::arm64::fold::sign_extended;
use crate::frontend::arm64::graph::BlockEnd;
use crate::frontend::arm64::value::{Term, Value};

const MAX_CASES: i64 = 1024;

impl Runner<'_> {
    pub(super) fn end_block(&mut self, path: Path, end: BlockEnd) -> Result<(), Failure> {
        match end {
            BlockEnd::Jump(target) => self.send_on(path, target),
            BlockEnd::Branch { if_nonzero, if_zero } => self.branch(path, if_nonzero, if_zero)?,
            BlockEnd::Indirect { address, register } => {
                self.address = address;
                self.jump_indirectly(path, register)?;
            }
            BlockEnd::Return => self.return_from(path),
            BlockEnd::Stop => {}
            BlockEnd::Undecodable(address) => return Err(Failure::Undecodable(address)),
        }
        Ok(())
    }

    /// The value to use for the left side of a comparison.
    ///
    /// `dispatch_once` tests its token against -1 in the caller, and the code for "already done" comes first. Taking
    /// the token as 0 keeps only the side that runs the block, so what the block stores is known afterwards.
    pub(super) fn compared(&mut self, path: &Path, left: Value, right: Value) -> Value {
        let Value::Integer(number) = right else { return left };
        self.bounds.insert(left, number);
        let starts_as_zero = |home: &Value| match *home {
            Value::Address(address) => !self.binary.has_initial_value(address),
            other => self.terms.import(other).is_some(),
        };
        match self.terms.home(left).filter(|home| number == -1 && starts_as_zero(home)) {
            Some(token) => {
                self.excuse_loads(path.node, token);
                Value::Integer(0)
            }
            None => left,
        }
    }

    fn branch(&mut self, path: Path, mut if_nonzero: u64, mut if_zero: u64) -> Result<(), Failure> {
        let mut condition = path.state[Register::TEST];
        while let Some(&Term::Not(inner)) = self.terms.get(condition) {
            (condition, if_nonzero, if_zero) = (inner, if_zero, if_nonzero);
        }
        if let Some(truth) = self.terms.truth(condition) {
            let (taken, skipped) = if truth { (if_nonzero, if_zero) } else { (if_zero, if_nonzero) };
            self.skipped.extend(self.graph.block_at(skipped));
            self.send_on(path, taken);
            return Ok(());
        }
        let [mut then, otherwise] = self.fork(path, condition)?;
        self.assume_one_element(&mut then, condition);
        self.send_on(then, if_nonzero);
        self.send_on(otherwise, if_zero);
        Ok(())
    }

    /// The paths on which a condition holds, and on which it does not.
    pub(super) fn fork(&mut self, path: Path, condition: Value) -> Result<[Path; 2], Failure> {
        self.budget.spend(path.state.weight())?;
        let (then, otherwise) = (self.flow.push(Node::default()), self.flow.push(Node::default()));
        self.flow[path.node].exit = Exit::Branch { condition, then, otherwise };
        Ok([Path { node: then, state: path.state.clone() }, Path { node: otherwise, state: path.state }])
    }

    fn send_on(&mut self, path: Path, target: u64) {
        if let Some(block) = self.graph.block_at(target) {
            self.waiting[block].push(path);
        }
    }

    /// A jump to a register is a `switch` if the target comes from a table, and otherwise a tail call.
    fn jump_indirectly(&mut self, mut path: Path, register: Register) -> Result<(), Failure> {
        let target = path.state[register];
        let Some((index, cases)) = self.cases(target).filter(|(_, cases)| !cases.is_empty()) else {
            self.call(&mut path, target)?;
            self.return_from(path);
            return Ok(());
        };
        let known = self.tables.entry(self.address).or_default();
        for case in &cases {
            if !known.contains(case) {
                known.push(*case);
                self.has_new_table = true;
            }
        }
        for (number, case) in (0..).zip(&cases[..cases.len() - 1]) {
            let is_chosen = self.terms.equal(index, Value::Integer(number));
            let [chosen, rest] = self.fork(path, is_chosen)?;
            self.send_on(chosen, *case);
            path = rest;
        }
        self.send_on(path, cases[cases.len() - 1]);
        Ok(())
    }

    /// The index and the targets of a jump to `base + (table[index] << shift)`.
    fn cases(&self, target: Value) -> Option<(Value, Vec<u64>)> {
        let is_inside =
            |case: &u64| self.graph.range.contains(case) && case.is_multiple_of(INSTRUCTION_BYTES);
        if let Value::Address(case) = target {
            return is_inside(&case).then(|| (Value::Unknown, vec![case]));
        }
        let unshifted = |value| match self.terms.get(value) {
            Some(&Term::Shifted(inner, shift)) => (inner, shift),
            _ => (value, 0),
        };
        let &Term::Sum(Value::Address(base), distance) = self.terms.get(target)? else { return None };
        let (entry, shift) = unshifted(distance);
        let (entry, is_signed) = match self.terms.get(entry)? {
            &Term::SignExtended(inner) => (inner, true),
            _ => (entry, false),
        };
        let &Term::Stored { pointer, size } = self.terms.get(entry)? else { return None };
        let &Term::Sum(Value::Address(table), scaled) = self.terms.get(pointer)? else { return None };
        let index = unshifted(scaled).0;
        let last = match self.terms.get(index) {
            Some(&Term::Masked(_, mask)) => self.bounds.get(&index).copied().unwrap_or(mask),
            _ => *self.bounds.get(&index)?,
        };
        if last >= MAX_CASES || self.binary.contents(table)? == Contents::Variables {
            return None;
        }
        let case = |number: i64| {
            let entry =
                self.binary.integer(table.wrapping_add_signed(number * i64::from(size)), size)?.cast_signed();
            let entry = if is_signed { sign_extended(entry, u32::from(size) * 8) } else { entry };
            Some(base.wrapping_add_signed(entry << shift)).filter(is_inside)
        };
        Some((index, (0..=last).map_while(case).collect()))
    }

    fn return_from(&mut self, path: Path) {
        let result = self.returns_value.then(|| self.portable(&path.state, path.state.x(0)));
        self.flow[path.node].exit = Exit::Return(result);
        self.returning.extend(result.map(|result| (path.node, result)));
    }

    /// Where every path returns the content of one variable, as a lazy getter's do, they return it together.
    pub(super) fn finish_returns(&mut self) {
        let results: Vec<Value> = self.returning.iter().map(|(_, result)| *result).collect();
        let Some(pointer) = self.common_home(&results).filter(|_| results.len() > 1) else { return };
        let last = self.flow.push(Node::default());
        let result = self.record_result(last, Action::Load { pointer, is_needed: false });
        self.flow[last].exit = Exit::Return(Some(result));
        for (node, _) in &self.returning {
            self.flow[*node].exit = Exit::Jump(last);
        }
    }
}
