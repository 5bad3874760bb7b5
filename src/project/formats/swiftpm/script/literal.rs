//! The result of a manifest, as if it had been written with literals alone.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Literal {
    Text(String),
    List(Vec<Literal>),
    Call(Call),
    Unknown,
}

/// `.target(…)`, or `.iOS` without arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub name: String,
    /// The arguments that are not `nil`, each after its label, which may be empty.
    pub arguments: Vec<(String, Literal)>,
}

impl Literal {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn call(&self) -> Option<&Call> {
        if let Self::Call(call) = self { Some(call) } else { None }
    }

    /// The items of a list. Any other value is a list of itself.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { std::slice::from_ref(self) }
    }
}

impl Call {
    pub fn get(&self, label: &str) -> Option<&Literal> {
        self.arguments.iter().find(|(own, _)| own == label).map(|(_, value)| value)
    }

    pub fn text(&self, label: &str) -> Option<&str> {
        self.get(label)?.text()
    }

    pub fn items(&self, label: &str) -> &[Literal] {
        self.get(label).map_or(&[], Literal::items)
    }

    pub fn texts(&self, label: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.items(label).iter().filter_map(Literal::text)
    }

    pub fn calls(&self, label: &str) -> impl Iterator<Item = &Call> + use<'_> {
        self.items(label).iter().filter_map(Literal::call)
    }

    /// Whether an argument, or an item of it, could not be worked out.
    pub fn has_unknown(&self, label: &str) -> bool {
        self.items(label).contains(&Literal::Unknown)
    }
}
