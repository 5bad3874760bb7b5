//! Evaluates a manifest's syntax tree, within limits on depth and work.

mod argument_types;
mod calls;
mod expressions;
mod library;
mod members;
mod paths;
mod places;
mod statements;
mod value;

use std::path::Path;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use self::value::{Object, ObjectId, Value};
use super::syntax::{FunctionId, Script};
use super::{Call, Literal, Refusal};

pub const MAX_DEPTH: usize = 128;
/// Bounds the bytes that are copied. A step counts as the copy of one value.
pub const MAX_WORK: usize = 64 << 20;

type Evaluated<T = Value> = Result<T, Refusal>;
type Scope<'s> = FxHashMap<&'s str, Value>;

pub fn package<'s>(script: &'s Script<'s>, folder: &'s Path) -> Evaluated<Call> {
    let mut evaluator = Evaluator::new(script, folder);
    for statement in &script.statements {
        evaluator.execute(statement)?;
        evaluator.is_unsure = false;
    }
    let package = evaluator.objects.position(|object| object.name == "Package").ok_or(Refusal::NoPackage)?;
    evaluator.export_object(package)
}

struct Evaluator<'s> {
    script: &'s Script<'s>,
    folder: &'s Path,
    functions_by_name: FxHashMap<&'s str, Vec<FunctionId>>,
    objects: IndexVec<ObjectId, Object<'s>>,
    /// The globals first, and the innermost block last.
    scopes: Vec<Scope<'s>>,
    /// The first scope of the running function. Of those before it, only the globals are visible.
    frame_start: usize,
    /// The named functions that are running, the innermost last.
    running: Vec<FunctionId>,
    /// The type that `.member` is looked up in first.
    expected_type: &'s str,
    /// The type that a variable of each name was last declared with.
    variable_types: FxHashMap<&'s str, &'s str>,
    /// Whether the code may not run at all, because a condition was unknown. What it changes becomes unknown.
    is_unsure: bool,
    item_assignments: usize,
    depth: usize,
    work: usize,
}

impl<'s> Evaluator<'s> {
    fn new(script: &'s Script<'s>, folder: &'s Path) -> Self {
        let mut functions_by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (id, function) in script.functions.iter_enumerated() {
            functions_by_name.entry(function.name).or_default().push(id);
        }
        Self {
            script,
            folder,
            functions_by_name,
            objects: IndexVec::new(),
            scopes: vec![Scope::default()],
            frame_start: 0,
            running: Vec::new(),
            expected_type: "",
            variable_types: FxHashMap::default(),
            is_unsure: false,
            item_assignments: 0,
            depth: 0,
            work: 0,
        }
    }

    fn charge(&mut self, bytes: usize) -> Evaluated<()> {
        self.work += bytes;
        if self.work > MAX_WORK { Err(Refusal::TooMuchWork) } else { Ok(()) }
    }

    /// Counts the steps of a search through `count` candidates.
    fn charge_steps(&mut self, count: usize) -> Evaluated<()> {
        self.charge(count * size_of::<Value>())
    }

    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Evaluated<T>) -> Evaluated<T> {
        if self.depth == MAX_DEPTH {
            return Err(Refusal::TooRecursive);
        }
        self.charge_steps(1)?;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    fn in_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> Evaluated<T>) -> Evaluated<T> {
        self.scopes.push(Scope::default());
        let result = work(self);
        self.scopes.pop();
        result
    }

    fn declare(&mut self, name: &'s str, value: Value) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.insert(name, value);
        }
    }

    /// Declares one name for a value, or several for the parts of a tuple.
    fn declare_all(&mut self, names: &[&'s str], value: Value) -> Evaluated<()> {
        if let [name] = names {
            self.declare(name, value);
            return Ok(());
        }
        for (index, name) in names.iter().enumerate() {
            let field = if let Value::Object(id) = value { self.objects[id].fields.get(index) } else { None };
            let part = field.map(|(_, part)| part.clone()).unwrap_or_default();
            self.charge(part.size())?;
            self.declare(name, part);
        }
        Ok(())
    }

    fn local(&mut self, name: &str) -> Option<&mut Value> {
        self.scopes[self.frame_start..].iter_mut().rev().find_map(|scope| scope.get_mut(name))
    }

    fn variable(&mut self, name: &str) -> Option<&mut Value> {
        if self.local(name).is_some() { self.local(name) } else { self.scopes[0].get_mut(name) }
    }

    fn new_object(&mut self, name: &'s str, type_name: &str, fields: Vec<(&'s str, Value)>) -> Evaluated {
        self.charge(size_of::<Object<'_>>() + type_name.len())?;
        Ok(Value::Object(self.objects.push(Object { name, type_name: type_name.to_owned(), fields })))
    }

    fn export_object(&mut self, id: ObjectId) -> Evaluated<Call> {
        let mut arguments = Vec::new();
        for (label, value) in self.objects[id].fields.clone() {
            self.charge(label.len() + value.size())?;
            if value != Value::Nil {
                arguments.push((label.to_owned(), self.export(value)?));
            }
        }
        self.charge(self.objects[id].name.len())?;
        Ok(Call { name: self.objects[id].name.to_owned(), arguments })
    }

    fn export(&mut self, value: Value) -> Evaluated<Literal> {
        self.deeper(|evaluator| {
            Ok(match value {
                Value::Text(text) => Literal::Text(text),
                Value::List(items) => Literal::List(
                    items.into_iter().map(|item| evaluator.export(item)).collect::<Evaluated<_>>()?,
                ),
                Value::Object(id) => Literal::Call(evaluator.export_object(id)?),
                _ => Literal::Unknown,
            })
        })
    }
}
