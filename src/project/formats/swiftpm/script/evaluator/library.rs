//! The parts of Swift's own library that manifests use. The environment is empty.

use super::super::syntax::{Argument, FunctionId};
use super::places::Place;
use super::value::{self, Value};
use super::{Evaluated, Evaluator, paths};

/// Whether a method changes the list that it is called on.
pub fn changes_list(method: &str) -> bool {
    matches!(method, "append" | "insert") || method.starts_with("remove") && !method.starts_with("removing")
}

impl<'s> Evaluator<'s> {
    pub(super) fn library_function(&mut self, name: &'s str, arguments: &'s [Argument<'s>]) -> Evaluated {
        Ok(match (name, arguments) {
            ("getenv", _) => Value::Nil,
            ("Array" | "Set", []) => Value::List(Vec::new()),
            ("Array" | "Set" | "Version" | "URL", [only]) => self.evaluate(&only.value)?,
            ("String", [only]) => {
                let value = self.evaluate(&only.value)?;
                self.description(value).map_or(Value::Unknown, Value::Text)
            }
            ("Self", _) => self.initialize(self.running_type(), arguments)?,
            ("String" | "Int" | "Bool" | "URL" | "Data", _) => Value::Unknown,
            _ if name.starts_with(char::is_uppercase) => self.initialize(name, arguments)?,
            // In `extension Target`, `target(…)` is `Target.target(…)`.
            _ if matches!(self.local("self"), Some(Value::Type(_))) => {
                self.construct(name, self.running_type(), arguments)?
            }
            _ => {
                self.evaluate_arguments(arguments)?;
                Value::Unknown
            }
        })
    }

    pub(super) fn library_property(&mut self, holder: Value, name: &'s str) -> Evaluated {
        Ok(match (holder, name) {
            (Value::Type(_) | Value::Object(_), "environment") => Value::Dictionary(Vec::new()),
            (Value::Type(_), "packageDirectory") => paths::as_value(self.folder),
            (Value::Type(_), "arguments" | "gitInformation") => Value::Unknown,
            (Value::Type(type_name), "allCases") => self.all_cases(&type_name)?,
            (Value::Type(outer), _) if name.starts_with(char::is_uppercase) => {
                Value::Type(match if outer.is_empty() { self.expected_type } else { &outer } {
                    "" | "PackageDescription" => name.to_owned(),
                    outer => format!("{outer}.{name}"),
                })
            }
            // A member of several of the manifest's types is no value of `PackageDescription`.
            (Value::Type(_), _) if self.functions_by_name.contains_key(name) => Value::Unknown,
            (Value::Type(type_name), _) => self.new_object(name, &type_name, Vec::new())?,
            (Value::Object(id), _) => self.omitted_field(self.objects[id].name, name)?,
            (Value::Text(text), _) => text_property(text, name),
            (Value::List(items), _) if !items.contains(&Value::Unknown) => list_property(items, name),
            (Value::Dictionary(pairs), "keys") => {
                Value::List(pairs.into_iter().map(|(key, _)| key).collect())
            }
            (Value::Dictionary(pairs), "values") => {
                Value::List(pairs.into_iter().map(|(_, it)| it).collect())
            }
            _ => Value::Unknown,
        })
    }

    /// A property of a package or target that the call which made it did not give.
    fn omitted_field(&mut self, call: &'s str, field: &str) -> Evaluated {
        Ok(match field {
            "type" if call == "target" => self.new_object("regular", "", Vec::new())?,
            "type" if call == "systemLibrary" => self.new_object("system", "", Vec::new())?,
            "type" => self.new_object(call.trim_end_matches("Target"), "", Vec::new())?,
            "isTest" => Value::Bool(call == "testTarget"),
            "dependencies" | "exclude" | "products" | "targets" => Value::List(Vec::new()),
            "path" | "sources" | "resources" | "plugins" | "platforms" => Value::Nil,
            _ if field.ends_with("Settings") => Value::Nil,
            _ => Value::Unknown,
        })
    }

    pub(super) fn library_method(
        &mut self,
        receiver: Value,
        name: &str,
        arguments: &'s [Argument<'s>],
    ) -> Evaluated {
        let values = self.evaluate_arguments(arguments)?;
        Ok(match (receiver, name, values.as_slice()) {
            (sequence @ (Value::List(_) | Value::Dictionary(_)), _, [Value::Function(function)]) => {
                let items = self.items_of(sequence)?;
                self.with_closure(items, name, *function)?
            }
            (_, "fileExists", [Value::Text(path)]) => Value::Bool(self.folder.join(path).exists()),
            // An optional that is not `nil`.
            (value, "map" | "flatMap", [Value::Function(function)]) => {
                self.invoke(*function, None, vec![value])?
            }
            (Value::List(items), "contains", [wanted]) => {
                Value::from_truth(value::any(items.iter().map(|item| self.equals(item, wanted))))
            }
            // The order of a manifest's lists seldom matters, and never decides what is built.
            (list @ Value::List(_), "sorted", []) => list,
            (Value::List(items), "joined", [Value::Text(separator)]) => {
                self.charge(items.len() * separator.len())?;
                let texts = items.into_iter().map(Value::description).collect::<Option<Vec<_>>>();
                texts.map_or(Value::Unknown, |texts| Value::Text(texts.join(separator)))
            }
            (Value::Text(text), "replacingOccurrences", [Value::Text(old), Value::Text(new)]) => {
                self.charge(text.matches(old.as_str()).count() * new.len())?;
                Value::Text(text.replace(old, new))
            }
            (Value::Text(text), _, arguments) => text_method(text, name, arguments),
            _ => Value::Unknown,
        })
    }

    /// What a loop over a value visits. A dictionary gives tuples.
    pub(super) fn items_of(&mut self, sequence: Value) -> Evaluated<Vec<Value>> {
        let Value::Dictionary(pairs) = sequence else { return Ok(sequence.into_items()) };
        pairs
            .into_iter()
            .map(|(key, value)| self.new_object("", "", vec![("key", key), ("value", value)]))
            .collect()
    }

    fn with_closure(&mut self, items: Vec<Value>, method: &str, function: FunctionId) -> Evaluated {
        if method == "sorted" {
            return Ok(Value::List(items));
        }
        let mut results = Vec::new();
        for item in &items {
            let was_unsure = self.is_unsure;
            self.is_unsure |= *item == Value::Unknown;
            results.push(self.invoke(function, None, vec![item.clone()])?);
            self.is_unsure = was_unsure;
        }
        Ok(match method {
            "map" => Value::List(results),
            "compactMap" => Value::List(results.into_iter().filter(|result| *result != Value::Nil).collect()),
            "flatMap" => Value::List(results.into_iter().flat_map(Value::into_items).collect()),
            "contains" => Value::from_truth(value::any(results.iter().map(Value::truth))),
            "filter" => Value::List(kept(items, &results, true).collect()),
            "first" => kept(items, &results, true).next().unwrap_or(Value::Nil),
            "removeAll" => Value::List(kept(items, &results, false).collect()),
            _ => Value::Unknown,
        })
    }

    pub(super) fn change_list(
        &mut self,
        list: Place<'s>,
        method: &str,
        arguments: &'s [Argument<'s>],
    ) -> Evaluated<()> {
        let Some(first) = arguments.first() else {
            let rest = if method == "removeAll" { Value::List(Vec::new()) } else { Value::Unknown };
            return self.assign(list, rest);
        };
        match (method, self.evaluate_for(list, &first.value)?) {
            ("append" | "insert", added) if first.label == "contentsOf" => {
                self.change(list, |old| old.plus(added))
            }
            ("append" | "insert", added) => self.change(list, |old| match old {
                Value::Text(_) => old.plus(added),
                _ => old.plus(Value::List(vec![added])),
            }),
            (_, Value::Function(test)) => {
                let items = self.deeper(|evaluator| evaluator.chain(list))?.into_items();
                let rest = self.with_closure(items, method, test)?;
                self.assign(list, rest)
            }
            _ => self.assign(list, Value::Unknown),
        }
    }
}

/// The items whose test gave `wanted`. Where the test is unknown, so is the item.
fn kept(items: Vec<Value>, tests: &[Value], wanted: bool) -> impl Iterator<Item = Value> {
    items.into_iter().zip(tests).filter_map(move |(item, test)| match test.truth() {
        Some(truth) => (truth == wanted).then_some(item),
        None => Some(Value::Unknown),
    })
}

fn list_property(mut items: Vec<Value>, name: &str) -> Value {
    match name {
        "isEmpty" => Value::Bool(items.is_empty()),
        "count" => i64::try_from(items.len()).map_or(Value::Unknown, Value::Number),
        "first" => items.into_iter().next().unwrap_or(Value::Nil),
        "last" => items.pop().unwrap_or(Value::Nil),
        _ => Value::Unknown,
    }
}

/// A `Version` or a `URL` is kept as its text, so their properties are here too.
fn text_property(text: String, name: &str) -> Value {
    let number = |index| text.split(['.', '-']).nth(index)?.parse().ok().map(Value::Number);
    match name {
        "isEmpty" => Value::Bool(text.is_empty()),
        "major" => number(0).unwrap_or_default(),
        "minor" => number(1).unwrap_or_default(),
        "patch" => number(2).unwrap_or_default(),
        "description" | "path" | "standardized" => Value::Text(text),
        _ => Value::Unknown,
    }
}

fn text_method(text: String, name: &str, arguments: &[Value]) -> Value {
    match (name, arguments) {
        ("lowercased", []) => Value::Text(text.to_lowercase()),
        ("uppercased", []) => Value::Text(text.to_uppercase()),
        ("hasPrefix" | "starts", [Value::Text(start)]) => Value::Bool(text.starts_with(start)),
        ("hasSuffix", [Value::Text(end)]) => Value::Bool(text.ends_with(end)),
        ("contains", [Value::Text(part)]) => Value::Bool(text.contains(part)),
        _ => paths::url_method(&text, name, arguments),
    }
}
