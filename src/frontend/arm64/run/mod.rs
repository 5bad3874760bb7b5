//! Runs a function on symbolic values, block by block, and records what it does as a [`Flow`].
//!
//! Each path through the function carries its own registers and stack. Blocks are run in reverse postorder, so all
//! the paths to a block have arrived before it runs, and are merged there.

mod branches;
mod calls;
mod enumeration;
mod loops;
mod memory;
mod merge;
mod objects;
mod sends;
mod shared_calls;

use std::collections::BTreeSet;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

pub use self::memory::constant;
pub use self::objects::constant_object;
use super::binary::Binary;
use super::decode::{Input, Operation, Operator, Register};
use super::flow::{Action, Exit, Flow, Node, NodeId, Step};
use super::graph::{BlockId, Graph, JumpTables};
use super::signature::Entry;
use super::state::{Location, State};
use super::value::{Term, Terms, Value, VariableId};
use super::{Budget, Failure, Lifter};
use crate::model::Name;

/// The register that holds a call's first floating-point argument.
const FIRST_FLOAT: Register = Register::halves(0)[0];

/// Runs the function at `start`. A jump table shows itself only in a run, so each new one takes another.
pub fn run(lifter: &mut Lifter<'_>, start: u64, entry: &Entry) -> Result<Flow, Failure> {
    let mut tables = JumpTables::default();
    loop {
        let graph = Graph::new(lifter.binary, start, &tables)?;
        lifter.budget.spend(graph.blocks.iter().map(|block| 1 + block.operations.len()).sum())?;
        let mut runner = Runner {
            binary: lifter.binary,
            class: lifter.class.as_ref(),
            terms: &mut lifter.terms,
            budget: &mut lifter.budget,
            graph: &graph,
            tables: &mut tables,
            has_new_table: false,
            returns_value: entry.returns_value,
            flow: index_vec![Node::default()],
            address: start,
            waiting: index_vec![Vec::new(); graph.blocks.len()],
            returning: Vec::new(),
            varying: FxHashMap::default(),
            loop_depth: 0,
            skipped: Vec::new(),
            escaped: BTreeSet::new(),
            bounds: FxHashMap::default(),
        };
        runner.run_function(entry.state.clone())?;
        if !runner.has_new_table {
            return Ok(runner.flow);
        }
    }
}

struct Runner<'r> {
    binary: &'r Binary,
    /// The class of `self`, in an instance method and its blocks.
    class: Option<&'r Name>,
    terms: &'r mut Terms,
    budget: &'r mut Budget,
    graph: &'r Graph,
    tables: &'r mut JumpTables,
    has_new_table: bool,
    returns_value: bool,
    flow: Flow,
    /// The address of the instruction that is being run.
    address: u64,
    /// The paths that have arrived at each block.
    waiting: IndexVec<BlockId, Vec<Path>>,
    /// The node and the result of each path that has returned one.
    returning: Vec<(NodeId, Value)>,
    /// For each loop that is not unrolled, the locations that change from round to round.
    varying: FxHashMap<BlockId, BTreeSet<Location>>,
    loop_depth: usize,
    /// The targets of the branches that constants have ruled out.
    skipped: Vec<BlockId>,
    /// The stack offsets whose addresses have been given away.
    escaped: BTreeSet<i64>,
    /// The number that each value was last compared with, which gives the length of a jump table.
    bounds: FxHashMap<Value, i64>,
}

/// One way through the function so far: the node that it has reached, and what it knows there.
#[derive(Clone)]
struct Path {
    node: NodeId,
    state: State,
}

impl Runner<'_> {
    fn run_function(&mut self, state: State) -> Result<(), Failure> {
        let all: Vec<BlockId> = self.graph.blocks.indices().collect();
        self.waiting[all[0]].push(Path { node: NodeId::new(0), state });
        // Only a jump into the middle of a loop leaves a path behind for a second sweep.
        while self.waiting.iter().any(|paths| !paths.is_empty()) {
            self.run_blocks(&all)?;
        }
        self.finish_returns();
        Ok(())
    }

    fn run_blocks(&mut self, blocks: &[BlockId]) -> Result<(), Failure> {
        self.budget.spend(blocks.len())?;
        for &block in blocks {
            let paths = std::mem::take(&mut self.waiting[block]);
            match self.graph.loops.get(&block) {
                _ if paths.is_empty() => {}
                Some(body) => self.run_loop(paths, body)?,
                None => self.run_block(paths, block)?,
            }
        }
        Ok(())
    }

    fn execute_all(&mut self, path: &mut Path, operations: &[(u64, Operation)]) -> Result<(), Failure> {
        self.budget.spend(operations.len())?;
        for (address, operation) in operations {
            self.address = *address;
            self.execute(path, operation)?;
        }
        Ok(())
    }

    fn execute(&mut self, path: &mut Path, operation: &Operation) -> Result<(), Failure> {
        let (to, value) = match operation {
            Operation::Set { to, value } => (*to, self.value(path, value)),
            Operation::Compute { to, operator, left, right, is_wide } => {
                let (mut left, right) = (self.value(path, left), self.value(path, right));
                if *operator == Operator::Compare {
                    left = self.compared(path, left, right);
                }
                (*to, self.terms.compute(*operator, left, right, *is_wide))
            }
            Operation::Condition(code) => {
                (Register::TEST, self.terms.condition(path.state[Register::FLAGS], *code))
            }
            Operation::Select { to, then, otherwise } => {
                let (then, otherwise) = (self.value(path, then), self.value(path, otherwise));
                (*to, self.terms.choice(path.state[Register::TEST], then, otherwise))
            }
            Operation::Load { to, offset, size } => {
                let pointer = self.terms.sum(path.state[Register::ADDRESS], Value::Integer(*offset));
                (*to, self.load(path, pointer, *size))
            }
            Operation::Store { value, offset, size } => {
                path.state.has_float_argument &= *value != Input::Register(FIRST_FLOAT);
                let pointer = self.terms.sum(path.state[Register::ADDRESS], Value::Integer(*offset));
                let value = self.value(path, value);
                self.store(path, pointer, *size, value);
                return Ok(());
            }
            Operation::Call(callee) => {
                let callee = self.value(path, callee);
                return self.call(path, callee);
            }
        };
        path.state[to] = value;
        path.state.has_float_argument |= to == FIRST_FLOAT;
        Ok(())
    }

    fn value(&mut self, path: &Path, input: &Input) -> Value {
        match input {
            Input::Unknown => Value::Unknown,
            Input::Register(register) => path.state[*register],
            Input::Integer(number) => Value::Integer(*number),
            Input::Address(address) => Value::Address(*address),
            Input::Import(symbol) => self.terms.add(Term::Import(symbol.clone())),
        }
    }

    fn record(&mut self, node: NodeId, action: Action, result: Option<VariableId>) {
        self.flow[node].steps.push(Step { action, result, address: self.address });
    }

    /// Records a step, and gives the variable that holds its result.
    fn record_result(&mut self, node: NodeId, action: Action) -> Value {
        let result = self.terms.new_variable();
        self.record(node, action, Some(result));
        Value::Variable(result)
    }

    /// Takes a path on to a new node, so that all it does from here on can be undone by dropping nodes.
    fn resume(&mut self, path: Path) -> Path {
        let node = self.flow.push(Node::default());
        self.flow[path.node].exit = Exit::Jump(node);
        Path { node, ..path }
    }
}
