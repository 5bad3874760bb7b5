//! `Hash`, which also serves as `ENV`.

use super::super::{HOLE, Host, Invocation, Outcome, Ruby, TableId, Value};

impl<H: Host> Ruby<H> {
    pub(super) fn method_of_table(&mut self, id: TableId, call: &Invocation<'_>) -> Outcome<Option<Value>> {
        let key = self.heap.display(call.argument(0));
        let found = if key.contains(HOLE) { Some(Value::Unknown) } else { self.heap.get(id, &key) };
        Ok(Some(match call.name {
            "[]" => found.unwrap_or_default(),
            "fetch" => match (found, call.arguments.get(1)) {
                (Some(value), _) | (None, Some(&value)) => value,
                (None, None) if call.block.is_some() => self.call_block(call.block, call.arguments)?,
                (None, None) => self.raise()?,
            },
            "dig" => call.arguments.iter().fold(Value::Table(id), |value, key| match value {
                Value::Table(_) | Value::Nil => self.heap.field(value, &self.heap.display(*key)),
                _ => Value::Unknown,
            }),
            "key?" | "has_key?" | "include?" | "member?" => {
                (!key.contains(HOLE)).then_some(found.is_some()).into()
            }
            "[]=" if id == self.environment && call.argument(1) == Value::Nil => {
                self.heap.remove(id, &key).unwrap_or_default()
            }
            "[]=" | "store" => {
                self.heap.set(id, key, call.argument(1));
                call.argument(1)
            }
            "delete" => self.heap.remove(id, &key).unwrap_or_default(),
            "merge!" | "update" => self.merge(id, call)?,
            "merge" => {
                let copy = self.heap.table_id(self.heap.entries(id));
                self.merge(copy, call)?
            }
            "dup" | "clone" | "to_h" | "to_hash" if call.block.is_none() => {
                self.heap.table(self.heap.entries(id))
            }
            "empty?" => Value::Flag(self.heap.entries(id).is_empty()),
            "keys" => self.heap.list_of_texts(self.heap.entries(id).into_keys()),
            "values" => self.heap.list(self.heap.entries(id).into_values().collect()),
            _ => return self.iterate_entries(id, call),
        }))
    }

    /// A block settles the keys that both tables have.
    fn merge(&mut self, id: TableId, call: &Invocation<'_>) -> Outcome {
        for other in call.arguments {
            let Value::Table(other) = *other else { continue };
            for (key, mut value) in self.heap.entries(other) {
                if let Some(old) = self.heap.get(id, &key).filter(|_| call.block.is_some()) {
                    let name = self.heap.text(&key);
                    value = self.call_block(call.block, &[name, old, value])?;
                }
                self.heap.set(id, key, value);
            }
            self.spend(0)?;
        }
        Ok(Value::Table(id))
    }

    /// A block gets each entry as a pair.
    fn iterate_entries(&mut self, id: TableId, call: &Invocation<'_>) -> Outcome<Option<Value>> {
        let mut pairs = Vec::new();
        for (key, value) in self.heap.entries(id) {
            let key = self.heap.text(key);
            pairs.push(self.heap.list(vec![key, value]));
        }
        let name = if call.name == "each_pair" { "each" } else { call.name };
        Ok(match self.iterate(pairs, &Invocation { name, ..*call })? {
            Some(Value::List(kept)) if matches!(name, "select" | "filter" | "reject") => {
                let entry = |pair| {
                    let Value::List(pair) = pair else { return None };
                    let [key, value] = self.heap.items(pair)[..] else { return None };
                    Some((self.heap.display(key), value))
                };
                let entries: Vec<_> = self.heap.items(kept).into_iter().filter_map(entry).collect();
                Some(self.heap.table(entries))
            }
            answer => answer,
        })
    }
}
