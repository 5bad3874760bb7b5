//! Takes out of a flow what the source would not have had: failure paths, empty nodes and unused values.

use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::frontend::arm64::flow::{Exit, Flow, Node, NodeId, Step};
use crate::frontend::arm64::value::{SELF, Term, Terms, Value, VariableId};

/// How often each variable is used. One that is not listed is not used.
pub type Uses = FxHashMap<VariableId, usize>;

/// Prunes a flow, and gives the nodes that are left, in order, with the uses of their variables.
pub fn prune(flow: &mut Flow, terms: &Terms) -> (Vec<NodeId>, Uses) {
    skip_tests_for_no_elements(flow, terms);
    skip_failures(flow);
    let uses = count_uses(flow, &reachable(flow), terms);
    for node in flow.iter_mut() {
        node.steps
            .retain(|step| step.action.has_effect() || step.result.is_some_and(|it| uses.contains_key(&it)));
    }
    skip_empty_nodes(flow);
    (reachable(flow), uses)
}

/// A `for … in` that has been recovered needs no test for an empty collection before it.
fn skip_tests_for_no_elements(flow: &mut Flow, terms: &Terms) {
    let recovered: FxHashSet<Value> =
        flow.iter().filter_map(|node| Some(node.for_each?.enumeration)).collect();
    for node in flow {
        if let Exit::Branch { condition, then, .. } = node.exit
            && let Some(Term::BatchSize { enumeration, is_first: true }) = terms.get(condition)
            && recovered.contains(enumeration)
        {
            node.exit = Exit::Jump(then);
        }
    }
}

/// A launch that goes well never takes a branch that can only end in a trap or an exception.
fn skip_failures(flow: &mut Flow) {
    let mut fails: IndexVec<NodeId, bool> = index_vec![false; flow.len()];
    for (id, node) in flow.iter_mut_enumerated().rev() {
        if let Exit::Branch { then, otherwise, .. } = node.exit
            && fails[then] != fails[otherwise]
        {
            node.exit = Exit::Jump(if fails[then] { otherwise } else { then });
        }
        fails[id] =
            !matches!(node.exit, Exit::Return(_)) && node.successors().iter().all(|next| fails[*next]);
    }
}

fn skip_empty_nodes(flow: &mut Flow) {
    // A loop keeps its head, so that the jump back to it is not taken for that of a loop within.
    let jumps_back = |(id, node): (NodeId, &Node)| node.successors().into_iter().find(|next| *next <= id);
    let heads: FxHashSet<NodeId> = flow.iter_enumerated().filter_map(jumps_back).collect();
    let mut leads_to: IndexVec<NodeId, NodeId> = flow.indices().collect();
    for (id, node) in flow.iter_enumerated().rev() {
        if let Exit::Jump(next) = node.exit
            && next > id
            && node.steps.is_empty()
            && !heads.contains(&id)
        {
            leads_to[id] = leads_to[next];
        }
    }
    for node in flow {
        node.exit = match node.exit {
            Exit::Jump(next) => Exit::Jump(leads_to[next]),
            Exit::Branch { condition, then, otherwise } => {
                Exit::Branch { condition, then: leads_to[then], otherwise: leads_to[otherwise] }
            }
            other => other,
        };
    }
}

fn reachable(flow: &Flow) -> Vec<NodeId> {
    let mut is_reached: IndexVec<NodeId, bool> = index_vec![false; flow.len()];
    let mut waiting = vec![NodeId::new(0)];
    while let Some(node) = waiting.pop() {
        if !std::mem::replace(&mut is_reached[node], true) {
            waiting.extend(flow[node].successors());
        }
    }
    flow.indices().filter(|node| is_reached[*node]).collect()
}

/// Counts the uses by steps that have an effect, by exits, and by the other steps whose results these need.
fn count_uses(flow: &Flow, nodes: &[NodeId], terms: &Terms) -> Uses {
    let mut definitions: FxHashMap<VariableId, Vec<&Step>> = FxHashMap::default();
    let mut waiting = vec![Value::Variable(SELF)];
    for node in nodes.iter().map(|node| &flow[*node]) {
        for step in &node.steps {
            match step.result.filter(|_| !step.action.has_effect()) {
                Some(result) => definitions.entry(result).or_default().push(step),
                None => waiting.extend(step.action.operands()),
            }
        }
        waiting.extend(exit_operands(node, terms));
    }
    let mut uses = Uses::default();
    while let Some(value) = waiting.pop() {
        terms.visit_variables(value, &mut |variable| {
            *uses.entry(variable).or_default() += 1;
            waiting.extend(
                definitions.remove(&variable).into_iter().flatten().flat_map(|step| step.action.operands()),
            );
        });
    }
    uses
}

fn exit_operands(node: &Node, terms: &Terms) -> Vec<Value> {
    let mut operands = match node.exit {
        Exit::Branch { condition: value, .. } | Exit::Return(Some(value)) => vec![value],
        _ => Vec::new(),
    };
    if let Some(&Term::Enumeration { collection, .. }) =
        node.for_each.and_then(|it| terms.get(it.enumeration))
    {
        operands.push(collection);
    }
    operands
}
