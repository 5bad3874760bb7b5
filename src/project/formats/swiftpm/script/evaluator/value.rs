//! The values of a manifest, and the operators on them.

use std::cmp::Ordering;

use super::super::syntax::FunctionId;

index_vec::define_index_type! { pub struct ObjectId = u32; }

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Value {
    #[default]
    Unknown,
    Nil,
    Bool(bool),
    Number(i64),
    Text(String),
    List(Vec<Value>),
    Dictionary(Vec<(Value, Value)>),
    /// Packages and targets are classes, so a change to one shows wherever it is held.
    Object(ObjectId),
    /// A type, by its dotted name.
    Type(String),
    Function(FunctionId),
}

/// What a call such as `.target(…)` makes. Tuples, enum cases and the manifest's own structs are objects too.
#[derive(Default)]
pub struct Object<'s> {
    pub name: &'s str,
    /// The type whose members it has, where that is known.
    pub type_name: String,
    pub fields: Vec<(&'s str, Value)>,
}

impl Object<'_> {
    /// A field by its label or, as in a tuple, by its position.
    pub fn field(&self, name: &str) -> Option<&Value> {
        let labelled = self.fields.iter().find(|(label, _)| *label == name);
        labelled.or_else(|| self.fields.get(name.parse::<usize>().ok()?)).map(|(_, value)| value)
    }
}

impl Value {
    pub fn truth(&self) -> Option<bool> {
        if let Self::Bool(truth) = self { Some(*truth) } else { None }
    }

    pub fn from_truth(truth: Option<bool>) -> Self {
        truth.map_or(Self::Unknown, Self::Bool)
    }

    /// The bytes that a copy takes.
    pub fn size(&self) -> usize {
        let contents = match self {
            Self::Text(text) | Self::Type(text) => text.len(),
            Self::List(items) => items.iter().map(Self::size).sum(),
            Self::Dictionary(pairs) => pairs.iter().map(|(key, value)| key.size() + value.size()).sum(),
            _ => 0,
        };
        size_of::<Self>() + contents
    }

    /// `+`. What is known of a list is kept when something unknown joins it.
    pub fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Text(left), Self::Text(right)) => Self::Text(left + &right),
            (Self::Number(left), Self::Number(right)) => {
                left.checked_add(right).map_or(Self::Unknown, Self::Number)
            }
            (Self::List(mut left), right) => {
                left.extend(right.into_items());
                Self::List(left)
            }
            // A field that was left out is an empty list.
            (Self::Nil, right @ Self::List(_)) => right,
            (_, Self::List(right)) => Self::List(vec![Self::Unknown]).plus(Self::List(right)),
            _ => Self::Unknown,
        }
    }

    /// The items of a list. Any other value stands for an unknown number of unknown items.
    pub fn into_items(self) -> Vec<Self> {
        match self {
            Self::List(items) => items,
            Self::Nil => Vec::new(),
            _ => vec![Self::Unknown],
        }
    }

    /// The text that an interpolation inserts.
    pub fn description(self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text),
            Self::Number(number) => Some(number.to_string()),
            Self::Bool(truth) => Some(truth.to_string()),
            _ => None,
        }
    }

    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Number(left), Self::Number(right)) => Some(left.cmp(right)),
            (Self::Text(left), Self::Text(right)) => Some(left.cmp(right)),
            _ => None,
        }
    }
}

/// Whether any of some tests holds. One that does settles it, even beside unknown ones.
pub fn any(tests: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(false);
    for test in tests {
        match test {
            Some(true) => return Some(true),
            Some(false) => {}
            None => result = None,
        }
    }
    result
}
