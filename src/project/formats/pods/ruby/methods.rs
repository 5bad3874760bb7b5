//! Defines methods, finds the one that a call means, and binds its parameters.

use super::syntax::{Jump, Node, NodeId, Parameter, ParameterKind};
use super::{Closure, Frame, Host, Invocation, Outcome, Ruby, Unwind, Value};

impl<H: Host> Ruby<H> {
    /// A method of a single object, as in `def spec.helper`, is kept under the object's class.
    pub(super) fn define(
        &mut self,
        frame: &Frame,
        owner: Option<NodeId>,
        name: &str,
        function: NodeId,
    ) -> Outcome {
        let owner = owner.map(|owner| self.evaluate(frame, owner)).transpose()?;
        if let Some(namespace) = self.namespace_of(frame, owner) {
            let frame = Frame { namespace: namespace.into(), ..frame.clone() };
            let methods = self.methods.entry(frame.namespace.clone()).or_default();
            methods.insert(name.to_owned(), Closure { frame, function });
        }
        Ok(Value::Nil)
    }

    /// The namespace that has the methods of a receiver.
    fn namespace_of<'n>(&'n self, frame: &'n Frame, receiver: Option<Value>) -> Option<&'n str> {
        match receiver {
            None => Some(&frame.namespace),
            Some(Value::Namespace(name)) => Some(self.heap.text_at(name)),
            Some(Value::Record(class, _)) => Some(class),
            Some(_) => None,
        }
    }

    fn method(&self, namespace: &str, name: &str) -> Option<&Closure> {
        self.methods.get(namespace)?.get(name)
    }

    pub(super) fn responds_to(&self, namespace: &str, name: &str) -> bool {
        self.method(namespace, name).or(self.method("", name)).is_some() || self.host.defines(name)
    }

    /// Tries the script's methods, Ruby's own and the host's. `None` means that nobody has the method.
    pub(super) fn invoke(&mut self, frame: &Frame, call: &Invocation<'_>) -> Outcome<Option<Value>> {
        let namespace = self.namespace_of(frame, call.receiver);
        let is_new =
            call.name == "new" && namespace.is_some_and(|it| self.method(it, "initialize").is_some());
        let own = namespace.and_then(|it| self.method(it, if is_new { "initialize" } else { call.name }));
        if let Some(method) =
            own.or_else(|| self.method("", call.name).filter(|_| call.receiver.is_none())).cloned()
        {
            let frame = Frame { scope: self.new_scope(None), block: call.block, ..method.frame };
            return match self.enter(&frame, method.function, call.arguments) {
                Ok(_) if is_new => Ok(call.receiver),
                Ok(value) | Err(Unwind::Jump(Jump::Return, value)) => Ok(Some(value)),
                Err(unwind) => Err(unwind),
            };
        }
        match self.library(frame, call)? {
            Some(value) => Ok(Some(value)),
            None => H::call(self, call),
        }
    }

    /// Calls a block, or the method that a symbol such as `&:strip` names.
    pub fn call_block(&mut self, block: Option<Value>, arguments: &[Value]) -> Outcome {
        self.spend(size_of_val(arguments))?;
        let closure = match block {
            Some(Value::Block(id)) => self.blocks[id].clone(),
            Some(name @ Value::Text(_)) if !arguments.is_empty() => {
                let name = &self.heap.display(name);
                let call = Invocation {
                    receiver: Some(arguments[0]),
                    name,
                    arguments: &arguments[1..],
                    block: None,
                };
                let answer = match self.method_of_value(arguments[0], &call)? {
                    Some(value) => Some(value),
                    None => H::call(self, &call)?,
                };
                return Ok(answer.unwrap_or(Value::Unknown));
            }
            _ => return Ok(Value::Unknown),
        };
        let frame = Frame { scope: self.new_scope(Some(closure.frame.scope)), ..closure.frame };
        let takes_several = matches!(&frame.script.nodes[closure.function], Node::Function { parameters, .. } if parameters.len() > 1);
        let arguments = match arguments {
            [Value::List(id)] if takes_several => self.heap.items(*id),
            _ => arguments.to_vec(),
        };
        match self.enter(&frame, closure.function, &arguments) {
            Err(Unwind::Jump(Jump::Next, value)) => Ok(value),
            outcome => outcome,
        }
    }

    fn enter(&mut self, frame: &Frame, function: NodeId, arguments: &[Value]) -> Outcome {
        let Node::Function { parameters, body } = &frame.script.nodes[function] else {
            return Ok(Value::Unknown);
        };
        self.bind(frame, parameters, arguments)?;
        self.evaluate(frame, *body)
    }

    fn bind(&mut self, frame: &Frame, parameters: &[Parameter], arguments: &[Value]) -> Outcome<()> {
        let takes_keywords = parameters
            .iter()
            .any(|it| matches!(it.kind, ParameterKind::Keyword | ParameterKind::OtherKeywords));
        let (mut keywords, positional) = match arguments.split_last() {
            Some((Value::Table(id), positional)) if takes_keywords => (self.heap.entries(*id), positional),
            _ => (Default::default(), arguments),
        };
        let mut positional = positional.iter().copied();
        for parameter in parameters {
            let given = match &parameter.kind {
                ParameterKind::Positional => positional.next(),
                ParameterKind::Rest => Some(self.heap.list(positional.by_ref().collect())),
                ParameterKind::Keyword => keywords.shift_remove(&parameter.name),
                ParameterKind::OtherKeywords => Some(self.heap.table(std::mem::take(&mut keywords))),
                ParameterKind::Block => frame.block,
                ParameterKind::Unpacked(parts) => {
                    let items = match positional.next() {
                        Some(Value::List(id)) => self.heap.items(id),
                        _ => vec![Value::Unknown; parts.len()],
                    };
                    self.bind(frame, parts, &items)?;
                    continue;
                }
            };
            let value = match (given, parameter.default) {
                (None, Some(default)) => self.evaluate(frame, default)?,
                _ => given.unwrap_or_default(),
            };
            self.declare(frame.scope, &parameter.name, value);
        }
        Ok(())
    }
}
