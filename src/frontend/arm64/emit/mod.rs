//! Writes a flow as a [`Body`]: a flat list of statements with labels and `goto`s.
//!
//! A result that is used once, by the very next step, is written inside that step. So `[[Logger shared] logError:…]`
//! is one statement again, as it was in the source.

mod expressions;
mod prune;

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use self::prune::{Uses, prune};
use super::Lifter;
use super::flow::{Action, Exit, Flow, ForEach, NodeId, Step};
use super::value::{CMD, SELF, Term, Value, VariableId};
use crate::model::body::{Body, Expr, Statement, Storage};
use crate::model::{Name, Variable};

/// How many results may be written inside one another.
const MAX_NESTED_RESULTS: usize = 16;

pub fn emit(lifter: &mut Lifter<'_>, mut flow: Flow, parameters: &[VariableId]) -> Body {
    let (nodes, uses) = prune(&mut flow, &lifter.terms);
    let mut emitter = Emitter::new(lifter, uses);
    emitter.labels = labelled(&flow, &nodes);
    emitter.nodes(&flow, &nodes);
    let shared: FxHashSet<VariableId> = emitter.lifter.terms.shared_variables().collect();
    let declare = |id: &VariableId| {
        let storage = if shared.contains(id) { Storage::Shared } else { Storage::Automatic };
        Statement::Declare { variable: variable(*id), storage, value: None }
    };
    let statements = emitter.assigned.iter().map(declare).chain(emitter.statements).collect();
    Body { parameters: parameters.iter().map(|id| variable(*id)).collect(), statements, ..Body::default() }
}

/// A body that returns a value.
pub fn emit_value(lifter: &mut Lifter<'_>, value: Value) -> Body {
    let value = Emitter::new(lifter, Uses::default()).expr(value);
    Body { statements: vec![Statement::Return(Some(value))], ..Body::default() }
}

struct Emitter<'e, 'b> {
    lifter: &'e mut Lifter<'b>,
    uses: Uses,
    labels: FxHashSet<NodeId>,
    statements: Vec<Statement>,
    assigned: BTreeSet<VariableId>,
    /// The results that the next statement may take in, oldest first.
    held: Vec<HeldResult>,
    /// The depth of the deepest result that the expression being written has taken in.
    depth: usize,
    /// The first node of each `for … in` around the current node.
    enclosing: Vec<NodeId>,
    /// The address of the instruction that is being written.
    address: u64,
}

struct HeldResult {
    variable: VariableId,
    value: Expr,
    depth: usize,
}

impl<'e, 'b> Emitter<'e, 'b> {
    fn new(lifter: &'e mut Lifter<'b>, uses: Uses) -> Self {
        Self {
            lifter,
            uses,
            labels: FxHashSet::default(),
            statements: Vec::new(),
            assigned: BTreeSet::new(),
            held: Vec::new(),
            depth: 0,
            enclosing: Vec::new(),
            address: 0,
        }
    }

    fn nodes(&mut self, flow: &Flow, mut nodes: &[NodeId]) {
        while let Some(&id) = nodes.first() {
            let is_entered = self.enclosing.last() == Some(&id);
            if self.labels.contains(&id) && !is_entered {
                self.push(Statement::Label(label(id)));
            }
            if let Some(for_each) = flow[id].for_each.filter(|_| !is_entered) {
                let (inside, after) = nodes.split_at(nodes.partition_point(|node| *node < for_each.after));
                self.for_each(flow, for_each, inside);
                nodes = after;
                continue;
            }
            nodes = &nodes[1..];
            flow[id].steps.iter().for_each(|step| self.step(step));
            self.exit(flow[id].exit, nodes.first().copied());
        }
    }

    fn for_each(&mut self, flow: &Flow, for_each: ForEach, nodes: &[NodeId]) {
        let Some(&Term::Enumeration { collection, element }) = self.lifter.terms.get(for_each.enumeration)
        else {
            return;
        };
        let collection = self.expr(collection);
        self.release_held();
        let outer = std::mem::take(&mut self.statements);
        self.enclosing.push(nodes[0]);
        self.nodes(flow, nodes);
        self.enclosing.pop();
        self.push(Statement::Label(end_of_round(nodes[0])));
        let body = std::mem::replace(&mut self.statements, outer);
        self.push(Statement::ForEach { variable: variable(element), collection, body });
    }

    fn step(&mut self, step: &Step) {
        (self.address, self.depth) = (step.address, 0);
        let value = self.action(&step.action);
        let Some((variable, uses)) = step.result.and_then(|result| Some((result, *self.uses.get(&result)?)))
        else {
            return self.push(Statement::Expr(value));
        };
        let has_one_value = variable != SELF && !matches!(step.action, Action::Copy(_));
        if uses == 1 && has_one_value && self.depth < MAX_NESTED_RESULTS {
            self.held.push(HeldResult { variable, value, depth: self.depth + 1 });
        } else {
            self.release_held();
            self.assign(variable, value);
        }
    }

    /// `next` is the node that control falls into.
    fn exit(&mut self, exit: Exit, next: Option<NodeId>) {
        let statement = match exit {
            Exit::Jump(target) if Some(target) == next => return,
            Exit::Jump(target) => self.goto(target),
            Exit::Branch { condition, then, otherwise } => Statement::If {
                condition: self.expr(condition),
                then: vec![self.goto(then)],
                otherwise: vec![self.goto(otherwise)],
            },
            Exit::Return(value) => Statement::Return(value.map(|value| self.expr(value))),
            Exit::Stop => Statement::Throw(None),
        };
        self.push(statement);
    }

    fn goto(&self, target: NodeId) -> Statement {
        Statement::Goto(if self.enclosing.contains(&target) { end_of_round(target) } else { label(target) })
    }

    fn push(&mut self, statement: Statement) {
        self.release_held();
        self.statements.push(statement);
    }

    /// Assigns the results that no statement has taken in to their variables.
    fn release_held(&mut self) {
        for HeldResult { variable, value, .. } in std::mem::take(&mut self.held) {
            self.assign(variable, value);
        }
    }

    fn assign(&mut self, variable: VariableId, value: Expr) {
        self.assigned.extend(Some(variable).filter(|variable| *variable != SELF));
        let target = Box::new(Expr::Name(variable_name(variable), self.place()));
        self.statements.push(Statement::Expr(Expr::Assign {
            target,
            value: Box::new(value),
            also_reads: false,
        }));
    }
}

/// The nodes that are reached other than by falling into them.
fn labelled(flow: &Flow, nodes: &[NodeId]) -> FxHashSet<NodeId> {
    let targets = |(index, node): (usize, &NodeId)| match flow[*node].exit {
        Exit::Jump(target) if nodes.get(index + 1) != Some(&target) => vec![target],
        Exit::Branch { then, otherwise, .. } => vec![then, otherwise],
        _ => Vec::new(),
    };
    nodes.iter().enumerate().flat_map(targets).collect()
}

fn label(node: NodeId) -> Name {
    format!("node{}", node.index()).into()
}

fn end_of_round(head: NodeId) -> Name {
    format!("next{}", head.index()).into()
}

fn variable(id: VariableId) -> Variable {
    Variable { name: variable_name(id), type_name: None }
}

/// The name of a variable. No symbol can have the name of one that the lifter made.
fn variable_name(id: VariableId) -> Name {
    match id {
        SELF => "self".into(),
        CMD => "_cmd".into(),
        _ => format!("%{}", id.index()).into(),
    }
}
