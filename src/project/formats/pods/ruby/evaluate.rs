//! Evaluates the nodes of the syntax tree.

use std::rc::Rc;

use super::syntax::{Call, Jump, Node, NodeId, Span};
use super::{Closure, Frame, Host, Invocation, Outcome, Ruby, Unwind, Value};

/// How deep expressions and calls may nest while they are evaluated.
const MAX_DEPTH: usize = 200;
/// The work that one node counts as, in bytes.
const STEP: usize = 32;

impl<H: Host> Ruby<H> {
    pub(super) fn evaluate(&mut self, frame: &Frame, node: NodeId) -> Outcome {
        self.spend(STEP)?;
        if self.depth == MAX_DEPTH {
            return Err(Unwind::Limit(format!("its calls nest deeper than the limit of {MAX_DEPTH}")));
        }
        self.depth += 1;
        let outcome = self.evaluate_node(frame, node);
        self.depth -= 1;
        outcome
    }

    fn evaluate_node(&mut self, frame: &Frame, node: NodeId) -> Outcome {
        match &frame.script.nodes[node] {
            Node::Nil => Ok(Value::Nil),
            Node::Flag(flag) => Ok(Value::Flag(*flag)),
            Node::Number(number) => Ok(Value::Number(*number)),
            Node::Text(text) => Ok(self.heap.text(text)),
            Node::Template(parts) => self.template(frame, parts),
            Node::Command(text) => self.command(frame, *text),
            Node::Regex(text) => self.regex_literal(frame, *text),
            Node::List(items) => self.evaluate_all(frame, items).map(|items| self.heap.list(items)),
            Node::Table(entries) => self.table(frame, entries),
            Node::Range { first, last, is_exclusive } => self.range(frame, *first, *last, *is_exclusive),
            Node::This => Ok(Value::Namespace(self.heap.text_id(&*frame.namespace))),
            Node::Local(name) => self.local_or_method(frame, name),
            Node::Global(name) => Ok(self.global(name)),
            Node::Call(call) => self.call(frame, call),
            Node::Yield(arguments) => self
                .evaluate_all(frame, arguments)
                .and_then(|arguments| self.call_block(frame.block, &arguments)),
            Node::Assign { target, operator, value } => {
                self.assignment(frame, *target, operator.as_deref(), *value)
            }
            Node::And(left, right) => self.short_circuit(frame, *left, *right, false),
            Node::Or(left, right) => self.short_circuit(frame, *left, *right, true),
            Node::Not(operand) => {
                self.evaluate(frame, *operand).map(|it| it.truth().map(|holds| !holds).into())
            }
            Node::Defined(operand) => {
                Ok(if self.is_defined(frame, *operand) { Value::Flag(true) } else { Value::Nil })
            }
            Node::If { condition, then, otherwise, span } => {
                self.branch(frame, *condition, [*then, *otherwise], span)
            }
            Node::While { condition, body } => self.repeat(frame, *condition, *body),
            Node::Sequence(nodes) => nodes.iter().try_fold(Value::Nil, |_, node| self.evaluate(frame, *node)),
            Node::Rescue { body, handler } => self.rescue(frame, *body, *handler),
            Node::Define { owner, name, function } => self.define(frame, *owner, name, *function),
            Node::Namespace { name, body } => self.namespace(frame, name, *body),
            Node::Function { .. } => {
                Ok(Value::Block(self.blocks.push(Closure { frame: frame.clone(), function: node })))
            }
            Node::Jump(jump, value) => {
                self.evaluate(frame, *value).and_then(|value| Err(Unwind::Jump(*jump, value)))
            }
            Node::Splat(_) | Node::Opaque => Ok(Value::Unknown),
        }
    }

    /// Evaluates arguments or items, and spreads their splats.
    pub(super) fn evaluate_all(&mut self, frame: &Frame, nodes: &[NodeId]) -> Outcome<Vec<Value>> {
        let mut values = Vec::new();
        for node in nodes {
            match frame.script.nodes[*node] {
                Node::Splat(inner) => match self.evaluate(frame, inner)? {
                    Value::List(id) => values.extend(self.heap.items(id)),
                    Value::Nil => {}
                    value => values.push(value),
                },
                _ => values.push(self.evaluate(frame, *node)?),
            }
        }
        Ok(values)
    }

    fn template(&mut self, frame: &Frame, parts: &[NodeId]) -> Outcome {
        let mut text = String::new();
        for part in parts {
            let value = self.evaluate(frame, *part)?;
            text.push_str(&self.heap.display(value));
        }
        Ok(self.heap.text(text))
    }

    /// The host gets a command in backticks as a call of the method that Ruby names after them.
    fn command(&mut self, frame: &Frame, text: NodeId) -> Outcome {
        let arguments = &[self.evaluate(frame, text)?];
        let answer = H::call(self, &Invocation { receiver: None, name: "`", arguments, block: None })?;
        Ok(answer.unwrap_or(Value::Unknown))
    }

    fn regex_literal(&mut self, frame: &Frame, text: NodeId) -> Outcome {
        Ok(if let Value::Text(id) = self.evaluate(frame, text)? { Value::Regex(id) } else { Value::Unknown })
    }

    fn table(&mut self, frame: &Frame, entries: &[(Option<NodeId>, NodeId)]) -> Outcome {
        let mut table = Vec::new();
        for (key, value) in entries {
            let key = key.map(|key| self.evaluate(frame, key)).transpose()?;
            match (key, self.evaluate(frame, *value)?) {
                (Some(key), value) => table.push((self.heap.display(key), value)),
                (None, Value::Table(spread)) => table.extend(self.heap.entries(spread)),
                (None, _) => {}
            }
        }
        Ok(self.heap.table(table))
    }

    fn range(&mut self, frame: &Frame, first: NodeId, last: NodeId, is_exclusive: bool) -> Outcome {
        Ok(match (self.evaluate(frame, first)?, self.evaluate(frame, last)?) {
            (Value::Number(first), Value::Number(last)) => {
                Value::Range(first, last.saturating_sub(is_exclusive.into()))
            }
            _ => Value::Unknown,
        })
    }

    /// A variable whose assignment did not run is nil.
    fn local_or_method(&mut self, frame: &Frame, name: &str) -> Outcome {
        if let Some(value) = self.local(frame, name) {
            return Ok(value);
        }
        Ok(self
            .invoke(frame, &Invocation { receiver: None, name, arguments: &[], block: None })?
            .unwrap_or_default())
    }

    fn call(&mut self, frame: &Frame, call: &Call) -> Outcome {
        let receiver = call.receiver.map(|receiver| self.evaluate(frame, receiver)).transpose()?;
        let is_bare = receiver.is_none() && call.arguments.is_empty() && call.block.is_none();
        if let Some(value) = self.local(frame, &call.name).filter(|_| is_bare) {
            return Ok(value);
        }
        if call.skips_nil && receiver == Some(Value::Nil) {
            return Ok(Value::Nil);
        }
        let arguments = &self.evaluate_all(frame, &call.arguments)?;
        let block = call.block.map(|block| self.evaluate(frame, block)).transpose()?;
        match self.invoke(frame, &Invocation { receiver, name: &call.name, arguments, block }) {
            Ok(Some(value)) => Ok(value),
            Ok(None) => {
                if receiver.is_none() || block.is_some() {
                    self.pass_over(frame, &call.span, receiver.is_none());
                }
                Ok(Value::Unknown)
            }
            Err(Unwind::Jump(Jump::Break, value)) if block.is_some() => Ok(value),
            Err(unwind) => Err(unwind),
        }
    }

    /// `&&` stops at false and `||` at true. The right side alone can settle a condition.
    fn short_circuit(&mut self, frame: &Frame, left: NodeId, right: NodeId, stops_at: bool) -> Outcome {
        let left = self.evaluate(frame, left)?;
        if left.truth() == Some(stops_at) {
            return Ok(left);
        }
        let right = self.evaluate(frame, right)?;
        let is_settled =
            left != Value::Unknown || right == Value::Flag(stops_at) || (!stops_at && right == Value::Nil);
        Ok(if is_settled { right } else { Value::Unknown })
    }

    fn branch(
        &mut self,
        frame: &Frame,
        condition: NodeId,
        [then, otherwise]: [NodeId; 2],
        span: &Span,
    ) -> Outcome {
        match self.evaluate(frame, condition)?.truth() {
            Some(holds) => self.evaluate(frame, if holds { then } else { otherwise }),
            None => {
                self.pass_over(frame, span, false);
                self.evaluate(frame, otherwise).map(|_| Value::Unknown)
            }
        }
    }

    fn repeat(&mut self, frame: &Frame, condition: NodeId, body: NodeId) -> Outcome {
        while self.evaluate(frame, condition)?.truth() == Some(true) {
            match self.evaluate(frame, body) {
                Ok(_) | Err(Unwind::Jump(Jump::Next, _)) => {}
                Err(Unwind::Jump(Jump::Break, _)) => break,
                Err(unwind) => return Err(unwind),
            }
        }
        Ok(Value::Nil)
    }

    fn rescue(&mut self, frame: &Frame, body: NodeId, handler: NodeId) -> Outcome {
        self.handlers += 1;
        let outcome = self.evaluate(frame, body);
        self.handlers -= 1;
        if matches!(outcome, Err(Unwind::Raise)) { self.evaluate(frame, handler) } else { outcome }
    }

    fn namespace(&mut self, frame: &Frame, name: &str, body: NodeId) -> Outcome {
        let namespace: Rc<str> = name.into();
        self.methods.entry(Rc::clone(&namespace)).or_default();
        let inner = Frame { scope: self.new_scope(None), namespace, ..frame.clone() };
        self.evaluate(&inner, body)
    }
}
