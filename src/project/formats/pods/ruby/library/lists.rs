//! `Array` and `Enumerable`.

use std::ops::Range;

use super::super::heap::ListId;
use super::super::{Host, Invocation, Outcome, Ruby, Value};

impl<H: Host> Ruby<H> {
    pub(super) fn method_of_list(&mut self, id: ListId, call: &Invocation<'_>) -> Outcome<Option<Value>> {
        let list = Value::List(id);
        match (call.name, call.argument(0)) {
            ("<<" | "push" | "append", _) => self.heap.items_mut(id).extend(call.arguments),
            ("concat", other) => {
                let more = self.items_of(other);
                self.heap.items_mut(id).extend(more);
            }
            ("unshift" | "prepend", _) => {
                *self.heap.items_mut(id) = [call.arguments, &self.heap.items(id)].concat()
            }
            ("delete", item) => *self.heap.items_mut(id) = self.without(self.heap.items(id), &[item]),
            ("pop", _) => return Ok(Some(self.heap.items_mut(id).pop().unwrap_or_default())),
            _ => {
                let in_place =
                    if call.name == "delete_if" { Some("reject") } else { call.name.strip_suffix('!') };
                let call = Invocation { name: in_place.unwrap_or(call.name), ..*call };
                match (self.inspect_list(self.heap.items(id), &call)?, in_place) {
                    (Some(Value::List(changed)), Some(_)) => {
                        *self.heap.items_mut(id) = self.heap.items(changed)
                    }
                    (answer, _) => return Ok(answer),
                }
            }
        }
        Ok(Some(list))
    }

    /// What is not known to be a list is one unknown item.
    fn items_of(&self, value: Value) -> Vec<Value> {
        if let Value::List(id) = value { self.heap.items(id) } else { vec![Value::Unknown] }
    }

    fn contains(&self, items: &[Value], wanted: Value) -> Option<bool> {
        let mut answer = Some(false);
        for item in items.iter().take_while(|_| self.heap.spend(size_of::<Value>())) {
            match self.heap.equal(*item, wanted) {
                Some(true) => return Some(true),
                Some(false) => {}
                None => answer = None,
            }
        }
        answer
    }

    fn without(&self, mut items: Vec<Value>, unwanted: &[Value]) -> Vec<Value> {
        items.retain(|item| self.contains(unwanted, *item) != Some(true));
        items
    }

    fn distinct(&self, items: Vec<Value>) -> Vec<Value> {
        let mut distinct = Vec::new();
        for item in items {
            if self.contains(&distinct, item) != Some(true) {
                distinct.push(item);
            }
        }
        distinct
    }

    /// The methods that leave the list as it is.
    fn inspect_list(&mut self, mut items: Vec<Value>, call: &Invocation<'_>) -> Outcome<Option<Value>> {
        let first = call.argument(0);
        let result = match (call.name, call.arguments) {
            ("empty?", _) => return Ok(Some(Value::Flag(items.is_empty()))),
            ("length" | "size" | "count", []) if call.block.is_none() => {
                return Ok(Some(Value::Number(items.len() as i64)));
            }
            ("include?", _) => return Ok(Some(self.contains(&items, first).into())),
            ("first", []) => return Ok(Some(items.first().copied().unwrap_or_default())),
            ("last", []) => return Ok(Some(items.last().copied().unwrap_or_default())),
            ("[]" | "at", [Value::Number(_)]) => {
                let item = slice_bounds(call, items.len()).and_then(|bounds| items.get(bounds.start));
                return Ok(Some(item.copied().unwrap_or_default()));
            }
            ("join", _) => {
                let (list, separator) = (self.heap.list(items), self.heap.display(first));
                let texts = self.heap.texts(list);
                self.spend(texts.len().saturating_mul(separator.len()))?;
                return Ok(Some(self.heap.text(texts.join(&separator))));
            }
            ("[]" | "slice", _) => {
                slice_bounds(call, items.len()).map_or(Vec::new(), |bounds| items[bounds].to_vec())
            }
            ("first" | "take", [Value::Number(count)]) => items.into_iter().take(*count as usize).collect(),
            ("drop", [Value::Number(count)]) => items.into_iter().skip(*count as usize).collect(),
            ("dup" | "clone" | "to_a", _) => items,
            ("captures", _) => items.into_iter().skip(1).collect(),
            ("+", _) => [items, self.items_of(first)].concat(),
            ("|", _) => self.distinct([items, self.items_of(first)].concat()),
            ("-", _) => self.without(items, &self.items_of(first)),
            ("uniq", _) => self.distinct(items),
            ("compact", _) => items.into_iter().filter(|item| *item != Value::Nil).collect(),
            ("flatten", _) => items.into_iter().flat_map(|item| self.heap.flattened(item)).collect(),
            ("reverse", _) => items.into_iter().rev().collect(),
            ("sort", _) => {
                items.sort_by_cached_key(|item| self.heap.spend(0).then(|| self.heap.display(*item)));
                items
            }
            _ => return self.iterate(items, call),
        };
        Ok(Some(self.heap.list(result)))
    }

    /// The methods that call a block for each item. An item whose test is not known is kept.
    pub(super) fn iterate(&mut self, items: Vec<Value>, call: &Invocation<'_>) -> Outcome<Option<Value>> {
        const METHODS: [&str; 16] = [
            "all?",
            "any?",
            "collect",
            "detect",
            "each",
            "each_with_index",
            "each_with_object",
            "filter",
            "filter_map",
            "find",
            "find_all",
            "flat_map",
            "map",
            "none?",
            "reject",
            "select",
        ];
        if !METHODS.contains(&call.name) {
            return Ok(None);
        }
        let mut answers = Vec::new();
        for (index, item) in items.iter().enumerate() {
            answers.push(match call.name {
                _ if call.block.is_none() => *item,
                "each_with_index" => self.call_block(call.block, &[*item, Value::Number(index as i64)])?,
                "each_with_object" => self.call_block(call.block, &[*item, call.argument(0)])?,
                _ => self.call_block(call.block, &[*item])?,
            });
        }
        let truths: Vec<_> = answers.iter().map(|answer| answer.truth()).collect();
        let has = |truth: bool| {
            if truths.contains(&Some(truth)) {
                Some(true)
            } else {
                truths.iter().all(Option::is_some).then_some(false)
            }
        };
        let kept_unless = |truth: bool| {
            let kept = items.iter().zip(&truths).filter(|(_, it)| **it != Some(truth));
            kept.map(|(item, _)| *item).collect::<Vec<_>>()
        };
        Ok(Some(match call.name {
            "any?" => has(true).into(),
            "none?" => has(true).map(|any| !any).into(),
            "all?" => has(false).map(|any| !any).into(),
            "find" | "detect" if has(true).is_none() => Value::Unknown,
            "find" | "detect" => {
                truths.iter().position(|it| *it == Some(true)).map_or(Value::Nil, |index| items[index])
            }
            "select" | "filter" | "find_all" => self.heap.list(kept_unless(false)),
            "reject" => self.heap.list(kept_unless(true)),
            "map" | "collect" => self.heap.list(answers),
            "filter_map" => {
                self.heap.list(answers.into_iter().filter(|it| it.truth() != Some(false)).collect())
            }
            "flat_map" => {
                self.heap.list(answers.into_iter().flat_map(|it| self.heap.flattened(it)).collect())
            }
            "each_with_object" => call.argument(0),
            _ => call.receiver.unwrap_or_default(),
        }))
    }
}

/// What `[index]`, `[start, length]` or `[first..last]` selects. A negative index counts from the end.
pub fn slice_bounds(call: &Invocation<'_>, length: usize) -> Option<Range<usize>> {
    let position = |index: i64| usize::try_from(if index < 0 { index + length as i64 } else { index }).ok();
    let (start, end) = match *call.arguments {
        [Value::Number(index)] => (position(index)?, position(index)?.saturating_add(1)),
        [Value::Number(start), Value::Number(count)] => {
            (position(start)?, position(start)?.saturating_add(usize::try_from(count).ok()?))
        }
        [Value::Range(first, last)] => (position(first)?, position(last)?.saturating_add(1)),
        _ => return None,
    };
    (start <= length).then(|| start..end.clamp(start, length))
}
