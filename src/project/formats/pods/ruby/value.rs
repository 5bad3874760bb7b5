//! What Ruby code says, as far as literals tell.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Value {
    Text(String),
    List(Vec<Value>),
    Table(Vec<(String, Value)>),
    Flag(bool),
    Nil,
    #[default]
    Unknown,
}

impl Value {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// A string, or the strings of a list.
    pub fn texts(&self) -> Vec<String> {
        match self {
            Self::List(items) => items.iter().flat_map(Self::texts).collect(),
            _ => self.text().map(str::to_owned).into_iter().collect(),
        }
    }

    pub fn entries(&self) -> &[(String, Value)] {
        if let Self::Table(entries) = self { entries } else { &[] }
    }

    pub fn is_known(&self) -> bool {
        match self {
            Self::List(items) => items.iter().all(Self::is_known),
            _ => *self != Self::Unknown,
        }
    }

    pub(super) fn truth(&self) -> Option<bool> {
        (*self != Self::Unknown).then_some(!matches!(self, Self::Nil | Self::Flag(false)))
    }

    /// Its size in memory, roughly. Depth counts for much, which keeps values shallow.
    pub(super) fn weight(&self) -> usize {
        let inner = match self {
            Self::Text(text) => return text.len() + size_of::<Self>(),
            Self::List(items) => total(items.iter().map(Self::weight)),
            Self::Table(entries) => {
                total(entries.iter().flat_map(|(key, value)| [key.len(), value.weight()]))
            }
            _ => 0,
        };
        total([inner, inner, size_of::<Self>()])
    }

    pub(super) fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Text(left), Self::Text(right)) => Self::Text(left + &right),
            (Self::List(mut left), right) => {
                left.extend(if let Self::List(items) = right { items } else { vec![right] });
                Self::List(left)
            }
            (Self::Table(mut left), right) => {
                left.extend_from_slice(right.entries());
                Self::Table(left)
            }
            _ => Self::Unknown,
        }
    }
}

/// A call such as `s.ios.dependency "A"`, or an assignment such as `s.name = "A"`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statement {
    pub path: Vec<String>,
    pub arguments: Vec<Value>,
    pub block: Vec<Statement>,
}

impl Statement {
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn first_text(&self) -> Option<&str> {
        self.arguments.first()?.text()
    }

    pub(super) fn weight_of(statements: &[Self]) -> usize {
        total(statements.iter().map(|Self { arguments, block, .. }| {
            let inner = Self::weight_of(block);
            total(arguments.iter().map(Value::weight).chain([inner, inner, size_of::<Self>()]))
        }))
    }
}

/// Weights double with each level, so they can pass any integer.
fn total(weights: impl IntoIterator<Item = usize>) -> usize {
    weights.into_iter().fold(0, usize::saturating_add)
}
