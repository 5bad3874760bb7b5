//! Recovers `for (element in collection)`, so that the tracer can go through a literal array's elements.
//!
//! Compiled, it is a loop over batches around a loop over a batch's elements. Each batch is taken to hold one element,
//! which leaves a single loop with one round for each.

use super::{Path, Runner};
use crate::frontend::arm64::flow::{Exit, ForEach, Node, NodeId};
use crate::frontend::arm64::state::POINTER_BYTES;
use crate::frontend::arm64::value::{Term, Value};

pub const NEXT_BATCH: &str = "countByEnumeratingWithState:objects:count:";

/// The fields of `NSFastEnumerationState`.
const PROGRESS: i64 = 0;
const ITEMS: i64 = 8;
const MUTATIONS: i64 = 16;
const EXTRA: i64 = 24;

impl Runner<'_> {
    /// Answers [`NEXT_BATCH`] as a collection would.
    pub(super) fn next_batch(&mut self, path: &mut Path) -> Option<Value> {
        let (Value::Stack(state), Value::Stack(buffer)) = (path.state.x(2), path.state.x(3)) else {
            return None;
        };
        let started = path.state.field(state, PROGRESS);
        let (enumeration, element) = match self.terms.get(started) {
            Some(&Term::Enumeration { element, .. }) => (started, element),
            _ => {
                let (collection, element) =
                    (self.portable(&path.state, path.state.x(0)), self.terms.new_variable());
                (self.terms.add(Term::Enumeration { collection, element }), element)
            }
        };
        let fields = [
            (PROGRESS, enumeration),
            (ITEMS, Value::Stack(buffer)),
            (MUTATIONS, Value::Stack(state.wrapping_add(EXTRA))),
            (EXTRA, Value::Integer(0)),
        ];
        for (offset, value) in fields {
            path.state.store(state.wrapping_add(offset), POINTER_BYTES, value);
        }
        path.state.store(buffer, POINTER_BYTES, Value::Variable(element));
        Some(self.terms.add(Term::BatchSize { enumeration, is_first: enumeration != started }))
    }

    /// On the path where a batch is not empty, its size is one.
    pub(super) fn assume_one_element(&self, path: &mut Path, condition: Value) {
        if let Some(Term::BatchSize { .. }) = self.terms.get(condition) {
            path.state.replace(condition, Value::Integer(1));
        }
    }

    /// Marks the loop that has just been run, from `head` on, if the end of an enumeration is what ends it.
    pub(super) fn recover_for_each(&mut self, head: NodeId) {
        let asks_for_more = |(id, node): (NodeId, &Node)| {
            let Exit::Branch { condition, then, otherwise } = node.exit else { return None };
            let &Term::BatchSize { enumeration, is_first: false } = self.terms.get(condition)? else {
                return None;
            };
            Some((id, enumeration, then, otherwise))
        };
        let found = self.flow.iter_enumerated().skip(head.index()).find_map(asks_for_more);
        let Some((test, enumeration, more, done)) = found else { return };
        let Some(leaving) = self.waiting.iter_mut().flatten().find(|path| path.node == done) else { return };
        leaving.node = self.flow.push(Node::default());
        self.flow[test].exit = Exit::Jump(more);
        self.flow[head].for_each = Some(ForEach { enumeration, after: leaving.node });
    }
}
