//! The part of Ruby's own library that Podfiles and podspecs use. This file has `Kernel`, `Object`
//! and numbers. Each function gives `None` for a method that it does not have.

mod files;
mod lists;
mod tables;
mod texts;

use std::cmp::Ordering;

use super::{Frame, Host, Invocation, Outcome, Ruby, Unwind, Value};

/// Methods whose effects do not matter to a build.
const WITHOUT_EFFECT: [&str; 15] = [
    "attr_accessor",
    "attr_reader",
    "attr_writer",
    "extend",
    "include",
    "module_function",
    "p",
    "pp",
    "print",
    "private",
    "private_class_method",
    "private_constant",
    "public",
    "puts",
    "warn",
];

impl<H: Host> Ruby<H> {
    pub(super) fn library(&mut self, frame: &Frame, call: &Invocation<'_>) -> Outcome<Option<Value>> {
        match call.receiver {
            Some(Value::Namespace(name)) if call.name != "respond_to?" => {
                let class = self.heap.text_at(name).to_owned();
                self.method_of_class(&class, call)
            }
            None | Some(Value::Namespace(_)) => self.kernel(frame, call),
            Some(receiver) => self.method_of_value(receiver, call),
        }
    }

    fn kernel(&mut self, frame: &Frame, call: &Invocation<'_>) -> Outcome<Option<Value>> {
        let first = call.argument(0);
        let file = &frame.script.path;
        let folder = file.parent().unwrap_or(file);
        Ok(Some(match call.name {
            "__FILE__" => self.heap.text(file.to_string_lossy()),
            "__dir__" => self.heap.text(folder.to_string_lossy()),
            "require" | "load" => self.require(self.path(first), call.name == "load")?,
            "require_relative" => {
                self.require(self.heap.known(first).map(|path| folder.join(path)), false)?
            }
            "eval" | "instance_eval" => return self.eval(frame, first),
            "raise" | "fail" | "abort" | "exit" => self.raise()?,
            "system" => Value::Unknown,
            "loop" => loop {
                self.call_block(call.block, &[])?;
                self.spend(size_of::<Value>())?;
            },
            "lambda" | "proc" => call.block.unwrap_or_default(),
            "block_given?" => Value::Flag(frame.block.is_some()),
            "respond_to?" => {
                let owner = if let Some(Value::Namespace(name)) = call.receiver {
                    self.heap.text_at(name)
                } else {
                    ""
                };
                Value::Flag(self.responds_to(owner, &self.heap.display(first)))
            }
            "Array" if first == Value::Nil => self.heap.list(Vec::new()),
            "Array" if matches!(first, Value::List(_) | Value::Unknown) => first,
            "Array" => self.heap.list(vec![first]),
            "Pathname" => Value::Path(self.heap.text_id(self.heap.display(first))),
            name if WITHOUT_EFFECT.contains(&name) => Value::Nil,
            _ => return Ok(None),
        }))
    }

    /// Evaluates text as code in the caller's scope, as Podfiles do to share their pods.
    fn eval(&mut self, frame: &Frame, code: Value) -> Outcome<Option<Value>> {
        let Some(code) = self.heap.known(code).map(str::to_owned) else { return Ok(None) };
        let Ok((inner, root)) = self.open(&frame.script.path, &code) else { return Ok(None) };
        self.spend(code.len() * size_of::<Value>())?;
        self.evaluate(&Frame { script: inner.script, ..frame.clone() }, root).map(Some)
    }

    pub(super) fn method_of_value(
        &mut self,
        receiver: Value,
        call: &Invocation<'_>,
    ) -> Outcome<Option<Value>> {
        let particular = match receiver {
            Value::Unknown => return Ok(None),
            Value::Text(id) => self.method_of_text(id, call)?,
            Value::Path(id) => self.method_of_path(id, call)?,
            Value::Regex(_) if matches!(call.name, "===" | "=~" | "match" | "match?") => {
                Some(self.search(call.argument(0), receiver, call.name)?)
            }
            Value::Number(number) => self.method_of_number(number, call),
            Value::List(id) => self.method_of_list(id, call)?,
            Value::Table(id) => self.method_of_table(id, call)?,
            Value::Range(first, last) => self.method_of_range(first, last, call)?,
            Value::Block(_) if matches!(call.name, "call" | "[]") => {
                Some(self.call_lambda(receiver, call.arguments)?)
            }
            _ => None,
        };
        if particular.is_some() { Ok(particular) } else { self.method_of_object(receiver, call) }
    }

    fn call_lambda(&mut self, lambda: Value, arguments: &[Value]) -> Outcome {
        match self.call_block(Some(lambda), arguments) {
            Err(Unwind::Jump(_, value)) => Ok(value),
            outcome => outcome,
        }
    }

    fn method_of_object(&mut self, receiver: Value, call: &Invocation<'_>) -> Outcome<Option<Value>> {
        let first = call.argument(0);
        Ok(Some(match (call.name, receiver) {
            ("==" | "===" | "eql?", _) => self.heap.equal(receiver, first).into(),
            ("<" | ">" | "<=" | ">=", _) => {
                let holds = |order: Ordering| match order {
                    Ordering::Less => call.name.starts_with('<'),
                    Ordering::Equal => call.name.ends_with('='),
                    Ordering::Greater => call.name.starts_with('>'),
                };
                self.compare(receiver, first).map(holds).into()
            }
            ("nil?", _) => Value::Flag(receiver == Value::Nil),
            ("is_a?" | "kind_of?" | "instance_of?", _) => self.is_instance(receiver, first).into(),
            ("freeze" | "dup" | "clone" | "itself", _) => receiver,
            ("tap", _) => self.call_block(call.block, &[receiver]).map(|_| receiver)?,
            ("then", _) => self.call_block(call.block, &[receiver])?,
            ("to_s", _) => self.heap.text(self.heap.display(receiver)),
            ("to_i", Value::Nil) => Value::Number(0),
            ("to_a", Value::Nil) => self.heap.list(Vec::new()),
            ("=~", Value::Nil) => Value::Nil,
            ("|", Value::Nil | Value::Flag(false)) | ("&", Value::Flag(true)) => first.truth().into(),
            (_, Value::Nil) => self.raise()?,
            _ => return Ok(None),
        }))
    }

    fn is_instance(&self, value: Value, class: Value) -> Option<bool> {
        let Value::Namespace(class) = class else { return None };
        Some(match self.heap.text_at(class) {
            "String" => matches!(value, Value::Text(_)),
            "Array" => matches!(value, Value::List(_)),
            "Hash" => matches!(value, Value::Table(_)),
            "Integer" => matches!(value, Value::Number(_)),
            _ => return None,
        })
    }

    /// A fraction is kept as a version, so `version.to_f >= 0.71` compares as its author means.
    fn compare(&self, left: Value, right: Value) -> Option<Ordering> {
        let numbers = |value| {
            let text = if let Value::Number(number) = value {
                &number.to_string()
            } else {
                self.heap.known(value)?
            };
            let mut numbers: Vec<_> =
                text.trim().split(['.', '-']).map_while(|it| it.parse::<i64>().ok()).collect();
            numbers.resize(numbers.len().max(4), 0);
            Some(numbers)
        };
        match (left, right) {
            (Value::Text(_), Value::Text(_)) => Some(self.heap.known(left)?.cmp(self.heap.known(right)?)),
            _ => Some(numbers(left)?.cmp(&numbers(right)?)),
        }
    }

    fn method_of_number(&mut self, number: i64, call: &Invocation<'_>) -> Option<Value> {
        let result = match (call.name, call.argument(0)) {
            ("to_i", _) => Some(number),
            ("-@", _) => number.checked_neg(),
            ("+", Value::Number(other)) => number.checked_add(other),
            ("-", Value::Number(other)) => number.checked_sub(other),
            ("*", Value::Number(other)) => number.checked_mul(other),
            ("/", Value::Number(other)) => number.checked_div_euclid(other),
            ("%", Value::Number(other)) => number.checked_rem_euclid(other),
            _ => return None,
        };
        Some(result.map_or(Value::Unknown, Value::Number))
    }

    fn method_of_range(&mut self, first: i64, last: i64, call: &Invocation<'_>) -> Outcome<Option<Value>> {
        if let ("===" | "include?" | "cover?", Value::Number(number)) = (call.name, call.argument(0)) {
            return Ok(Some(Value::Flag((first..=last).contains(&number))));
        }
        let length = usize::try_from(last.saturating_sub(first)).unwrap_or_default();
        self.spend(length.saturating_mul(size_of::<Value>()))?;
        self.iterate((first..=last).map(Value::Number).collect(), call)
    }
}
