//! Ruby's values. They all live in one heap that is dropped whole, so cycles among them leak nothing.

use std::cell::Cell;

use index_vec::IndexVec;
use indexmap::IndexMap;
use serde_json::Value as Json;

/// Stands in a string for a part whose value is not known.
pub const HOLE: char = '\u{fffc}';

/// Lists and tables may hold themselves, so a walk through them stops at this depth.
const MAX_DEPTH: usize = 32;

index_vec::define_index_type! { pub struct TextId = u32; }
index_vec::define_index_type! { pub struct ListId = u32; }
index_vec::define_index_type! { pub struct TableId = u32; }
index_vec::define_index_type! { pub struct BlockId = u32; }

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Value {
    #[default]
    Nil,
    Flag(bool),
    Number(i64),
    /// A string or a symbol.
    Text(TextId),
    /// A `Pathname`.
    Path(TextId),
    /// A `Gem::Version`, which compares by its numbers.
    Version(TextId),
    Regex(TextId),
    /// From the first number to the last, inclusive.
    Range(i64, i64),
    List(ListId),
    /// A hash. Its keys are kept as text.
    Table(TableId),
    /// An object of the host: the name of its class, and its attributes.
    Record(&'static str, TableId),
    /// A class or module, by name. It also stands for its instances.
    Namespace(TextId),
    Block(BlockId),
    /// What only running the program would tell.
    Unknown,
}

impl Value {
    /// Whether it counts as true, if that is known.
    pub fn truth(self) -> Option<bool> {
        (self != Self::Unknown).then_some(!matches!(self, Self::Nil | Self::Flag(false)))
    }
}

impl From<Option<bool>> for Value {
    fn from(answer: Option<bool>) -> Self {
        answer.map_or(Self::Unknown, Self::Flag)
    }
}

pub type Table = IndexMap<String, Value>;

#[derive(Default)]
pub struct Heap {
    texts: IndexVec<TextId, String>,
    lists: IndexVec<ListId, Vec<Value>>,
    tables: IndexVec<TableId, Table>,
    /// The work done so far: the bytes that were made or looked at.
    spent: Cell<usize>,
    allowance: usize,
}

impl Heap {
    /// Counts work, and tells whether it is within the allowance.
    pub fn spend(&self, work: usize) -> bool {
        self.spent.set(self.spent.get().saturating_add(work));
        self.spent.get() <= self.allowance
    }

    pub fn spent(&self) -> usize {
        self.spent.get()
    }

    /// Allows `more` work from now on, but never more than `total` in all.
    pub fn allow(&mut self, more: usize, total: usize) {
        self.allowance = self.spent.get().saturating_add(more).min(total);
    }

    pub fn text_id(&mut self, text: impl Into<String>) -> TextId {
        let text = text.into();
        self.spend(text.len() + size_of::<String>());
        self.texts.push(text)
    }

    pub fn text(&mut self, text: impl Into<String>) -> Value {
        Value::Text(self.text_id(text))
    }

    pub fn list(&mut self, items: Vec<Value>) -> Value {
        self.spend((items.len() + 1) * size_of::<Value>());
        Value::List(self.lists.push(items))
    }

    pub fn list_of_texts<T: Into<String>>(&mut self, texts: impl IntoIterator<Item = T>) -> Value {
        let items = texts.into_iter().map(|text| self.text(text)).collect();
        self.list(items)
    }

    pub fn table_id<K: Into<String>>(&mut self, entries: impl IntoIterator<Item = (K, Value)>) -> TableId {
        let id = self.tables.push(Table::new());
        self.spend(size_of::<Table>());
        entries.into_iter().for_each(|(key, value)| self.set(id, key, value));
        id
    }

    pub fn table<K: Into<String>>(&mut self, entries: impl IntoIterator<Item = (K, Value)>) -> Value {
        Value::Table(self.table_id(entries))
    }

    /// The characters of a string, path or version, which may have holes.
    pub fn characters(&self, value: Value) -> Option<&str> {
        let (Value::Text(id) | Value::Path(id) | Value::Version(id)) = value else { return None };
        Some(self.text_at(id))
    }

    /// The characters of a value, if they are all known.
    pub fn known(&self, value: Value) -> Option<&str> {
        self.characters(value).filter(|text| !text.contains(HOLE))
    }

    pub fn text_at(&self, id: TextId) -> &str {
        self.spend(self.texts[id].len());
        &self.texts[id]
    }

    pub fn replace_text(&mut self, id: TextId, text: String) {
        self.spend(text.len());
        self.texts[id] = text;
    }

    pub fn items(&self, id: ListId) -> Vec<Value> {
        self.spend(size_of_val(&self.lists[id][..]));
        self.lists[id].clone()
    }

    pub fn items_mut(&mut self, id: ListId) -> &mut Vec<Value> {
        &mut self.lists[id]
    }

    pub fn entries(&self, id: TableId) -> Table {
        self.spend(self.tables[id].keys().map(|key| key.len() + size_of::<(String, Value)>()).sum());
        self.tables[id].clone()
    }

    pub fn get(&self, id: TableId, key: &str) -> Option<Value> {
        self.tables[id].get(key).copied()
    }

    /// An entry of a table or record, or else nil.
    pub fn field(&self, value: Value, key: &str) -> Value {
        let (Value::Table(id) | Value::Record(_, id)) = value else { return Value::Nil };
        self.get(id, key).unwrap_or_default()
    }

    pub fn set(&mut self, id: TableId, key: impl Into<String>, value: Value) {
        let key = key.into();
        self.spend(key.len() + size_of::<(String, Value)>());
        self.tables[id].insert(key, value);
    }

    pub fn remove(&mut self, id: TableId, key: &str) -> Option<Value> {
        self.spend(self.tables[id].len());
        self.tables[id].shift_remove(key)
    }

    /// A value as `to_s` gives it. What is not known is a [`HOLE`].
    pub fn display(&self, value: Value) -> String {
        match value {
            Value::Nil => String::new(),
            Value::Flag(flag) => flag.to_string(),
            Value::Number(number) => number.to_string(),
            _ => self.characters(value).map_or_else(|| HOLE.to_string(), str::to_owned),
        }
    }

    /// The items of nested lists. Anything else is one item.
    pub fn flattened(&self, value: Value) -> Vec<Value> {
        let mut flat = Vec::new();
        let mut pending = vec![value];
        while let Some(value) = pending.pop().filter(|_| self.spend(size_of::<Value>())) {
            match value {
                Value::List(id) => pending.extend(self.items(id).into_iter().rev()),
                _ => flat.push(value),
            }
        }
        flat
    }

    /// A string, or the strings of a list.
    pub fn texts(&self, value: Value) -> Vec<String> {
        let items = self.flattened(value).into_iter().filter(|item| *item != Value::Nil);
        items.take_while(|_| self.spend(0)).map(|item| self.display(item)).collect()
    }

    /// Whether two values are equal, if that is known.
    pub fn equal(&self, left: Value, right: Value) -> Option<bool> {
        match (left, right) {
            (Value::Unknown, _) | (_, Value::Unknown) => None,
            (Value::List(_), Value::List(_)) | (Value::Table(_), Value::Table(_)) => {
                Some(self.export(left) == self.export(right))
            }
            _ if self.characters(left).is_some() && self.characters(right).is_some() => {
                Some(self.known(left)? == self.known(right)?)
            }
            _ => Some(left == right),
        }
    }

    pub fn import(&mut self, json: &Json) -> Value {
        match json {
            Json::Null => Value::Nil,
            Json::Bool(flag) => Value::Flag(*flag),
            Json::Number(number) => {
                number.as_i64().map_or_else(|| self.text(number.to_string()), Value::Number)
            }
            Json::String(text) => self.text(text),
            Json::Array(items) => {
                let items = items.iter().map(|item| self.import(item)).collect();
                self.list(items)
            }
            Json::Object(entries) => {
                let entries: Vec<_> = entries.iter().map(|(key, value)| (key, self.import(value))).collect();
                self.table(entries)
            }
        }
    }

    /// A value as plain data. What is not known becomes a string with a [`HOLE`].
    pub fn export(&self, value: Value) -> Json {
        self.export_at(value, 0)
    }

    fn export_at(&self, value: Value, depth: usize) -> Json {
        let inner = |value| self.export_at(value, depth + 1);
        match value {
            _ if depth == MAX_DEPTH || !self.spend(size_of::<Json>()) => Json::from(HOLE.to_string()),
            Value::Nil => Json::Null,
            Value::Flag(flag) => Json::Bool(flag),
            Value::List(id) => self.items(id).into_iter().map(inner).collect(),
            Value::Table(id) | Value::Record(_, id) => {
                self.entries(id).into_iter().map(|(key, value)| (key, inner(value))).collect()
            }
            _ => Json::String(self.display(value)),
        }
    }
}
