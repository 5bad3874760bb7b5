//! Variables, constants and assignment.

use rustc_hash::FxHashMap;

use super::syntax::{Node, NodeId};
use super::{Frame, Host, Invocation, Outcome, Ruby, Value};

index_vec::define_index_type! { pub struct ScopeId = u32; }

/// The classes of Ruby's own library that the evaluator knows.
const BUILT_IN: [&str; 6] = ["Dir", "File", "Gem", "JSON", "Pathname", "Version"];

/// The local variables of a file, method or block.
pub struct Scope {
    variables: FxHashMap<String, Value>,
    /// For a block, the scope that it was written in.
    outer: Option<ScopeId>,
}

impl<H: Host> Ruby<H> {
    pub(super) fn new_scope(&mut self, outer: Option<ScopeId>) -> ScopeId {
        self.heap.spend(size_of::<Scope>());
        self.scopes.push(Scope { variables: FxHashMap::default(), outer })
    }

    fn scope_of(&self, frame: &Frame, name: &str) -> Option<ScopeId> {
        let mut scopes = std::iter::successors(Some(frame.scope), |scope| self.scopes[*scope].outer);
        scopes.find(|scope| self.scopes[*scope].variables.contains_key(name))
    }

    pub(super) fn local(&self, frame: &Frame, name: &str) -> Option<Value> {
        Some(self.scopes[self.scope_of(frame, name)?].variables[name])
    }

    pub(super) fn declare(&mut self, scope: ScopeId, name: &str, value: Value) {
        self.heap.spend(name.len() + size_of::<(String, Value)>());
        self.scopes[scope].variables.insert(name.to_owned(), value);
    }

    /// A constant that nothing here defines is taken for a class if it is named like one.
    pub(super) fn global(&mut self, name: &str) -> Value {
        match self.globals.get(name) {
            Some(value) => *value,
            None if name == "ENV" => Value::Table(self.environment),
            None if name == "$?" => Value::Unknown,
            None if name.starts_with(['$', '@']) => Value::Nil,
            None if name.contains(char::is_lowercase) || self.is_namespace(name) => {
                Value::Namespace(self.heap.text_id(name))
            }
            None => Value::Unknown,
        }
    }

    fn is_namespace(&self, name: &str) -> bool {
        self.methods.contains_key(name) || BUILT_IN.contains(&name)
    }

    /// Answers Ruby's `defined?`.
    pub(super) fn is_defined(&self, frame: &Frame, mut node: NodeId) -> bool {
        let nodes = &frame.script.nodes;
        while let Node::Sequence(inner) = &nodes[node]
            && let [only] = inner[..]
        {
            node = only;
        }
        match &nodes[node] {
            Node::Global(name) => {
                self.is_namespace(name)
                    || name == "ENV"
                    || self.globals.contains_key(name)
                    || self.host.defines(name)
            }
            Node::Call(call) => {
                let receiver = call.receiver.map(|receiver| &nodes[receiver]);
                let owner = if let Some(Node::Global(owner)) = receiver { owner } else { &*frame.namespace };
                self.local(frame, &call.name).is_some() || self.responds_to(owner, &call.name)
            }
            _ => true,
        }
    }

    pub(super) fn assignment(
        &mut self,
        frame: &Frame,
        target: NodeId,
        operator: Option<&str>,
        value: NodeId,
    ) -> Outcome {
        let Some(operator) = operator else {
            let value = self.evaluate(frame, value)?;
            return self.assign(frame, target, value);
        };
        let old = match &frame.script.nodes[target] {
            Node::Global(name) if name != "ENV" => self.globals.get(name).copied().unwrap_or_default(),
            _ => self.evaluate(frame, target)?,
        };
        let value = match (operator, old.truth()) {
            ("||", Some(true) | None) | ("&&", Some(false) | None) => return Ok(old),
            ("||" | "&&", _) => self.evaluate(frame, value)?,
            _ => {
                let arguments = &[self.evaluate(frame, value)?];
                let call = Invocation { receiver: Some(old), name: operator, arguments, block: None };
                self.invoke(frame, &call)?.unwrap_or(Value::Unknown)
            }
        };
        self.assign(frame, target, value)
    }

    fn assign(&mut self, frame: &Frame, target: NodeId, value: Value) -> Outcome {
        match &frame.script.nodes[target] {
            Node::Local(name) => self.assign_local(frame, name, value),
            Node::Global(name) => drop(self.globals.insert(name.clone(), value)),
            Node::List(targets) => {
                for (index, target) in targets.iter().enumerate() {
                    let (target, part) = match frame.script.nodes[*target] {
                        Node::Splat(target) => (target, self.parts_from(value, index)),
                        _ => (*target, self.part(value, index)),
                    };
                    self.assign(frame, target, part)?;
                }
            }
            Node::Call(call) => match call.receiver {
                None => self.assign_local(frame, &call.name, value),
                Some(receiver) => {
                    let receiver = Some(self.evaluate(frame, receiver)?);
                    let mut arguments = self.evaluate_all(frame, &call.arguments)?;
                    arguments.push(value);
                    let name = &format!("{}=", call.name);
                    self.invoke(frame, &Invocation { receiver, name, arguments: &arguments, block: None })?;
                }
            },
            _ => {}
        }
        Ok(value)
    }

    fn assign_local(&mut self, frame: &Frame, name: &str, value: Value) {
        self.declare(self.scope_of(frame, name).unwrap_or(frame.scope), name, value);
    }

    /// What the variable at `index` gets in `a, b = value`.
    fn part(&self, value: Value, index: usize) -> Value {
        match value {
            Value::List(id) => self.heap.items(id).get(index).copied().unwrap_or_default(),
            _ if index == 0 || value == Value::Unknown => value,
            _ => Value::Nil,
        }
    }

    fn parts_from(&mut self, value: Value, index: usize) -> Value {
        let Value::List(id) = value else { return Value::Unknown };
        let rest = self.heap.items(id).into_iter().skip(index).collect();
        self.heap.list(rest)
    }
}
