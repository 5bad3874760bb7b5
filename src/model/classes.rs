//! Classes and categories as the compiler emits them, with their methods, properties and ivars.

use super::{BodyId, Name};
use crate::source::Place;

/// A `_class_t` and its metaclass.
#[derive(Clone, Debug)]
pub struct Class {
    /// The runtime name: `objc_runtime_name` applied, Swift names mangled.
    pub name: Name,
    /// The name in the source, where it differs from the runtime name.
    pub source_name: Option<Name>,
    /// The superclass's name. It is `None` for a root class, and where no `@interface` was found.
    pub superclass: Option<Name>,
    pub place: Place,
    pub members: Members,
    pub ivars: Vec<Variable>,
    pub swift: Option<SwiftClass>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SwiftClass {
    /// Whether the runtime must call Swift to finish the class. Only a binary tells.
    pub has_metadata_initializer: bool,
}

/// A `_category_t`.
#[derive(Clone, Debug)]
pub struct Category {
    pub class: Name,
    pub name: Name,
    pub place: Place,
    pub members: Members,
}

/// What classes and categories both hold.
#[derive(Clone, Debug, Default)]
pub struct Members {
    /// Both method lists, in lookup order. A list that a linker folded can hold a selector twice.
    pub methods: Vec<Method>,
    /// Direct methods are called without the runtime and are in no method list, so they never shadow.
    pub direct_methods: Vec<Method>,
    pub protocols: Vec<Name>,
    pub properties: Vec<Property>,
    /// Why the class or category is in `__objc_nlclslist` or `__objc_nlcatlist`; `None` if it is lazy.
    pub nonlazy: Option<NonLazy>,
}

impl Members {
    /// The `+load` that the runtime will find.
    pub fn load(&self) -> Option<&Method> {
        self.methods.iter().find(|method| method.is_load())
    }

    /// Sets `nonlazy` as clang's `ImplementationIsNonLazy` does, once the methods are listed. `has_attribute` says
    /// whether `objc_nonlazy_class` applies.
    pub fn decide_laziness(&mut self, has_attribute: bool) {
        self.nonlazy = if self.load().is_some() {
            Some(NonLazy::Load)
        } else if self.direct_methods.iter().any(Method::is_load) {
            Some(NonLazy::DirectLoad)
        } else {
            has_attribute.then_some(NonLazy::Attribute)
        };
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NonLazy {
    Load,
    /// A direct `+load`, which the runtime never calls.
    DirectLoad,
    /// `objc_nonlazy_class`; in a binary, any entry without a `+load`.
    Attribute,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    Class,
    Instance,
}

impl Side {
    pub fn sign(self) -> char {
        match self {
            Self::Class => '+',
            Self::Instance => '-',
        }
    }

    /// A selector with this side's sign: `-refresh`.
    pub fn signed(self, selector: &str) -> String {
        format!("{}{selector}", self.sign())
    }
}

#[derive(Clone, Debug)]
pub struct Method {
    pub side: Side,
    pub selector: Name,
    /// The `+` or `-`, the use of the macro that makes it, or the property of an accessor.
    pub place: Place,
    pub is_synthesized: bool,
    /// Whether the method is declared by a protocol that its category adopts.
    pub is_from_protocol: bool,
    /// Whether it is a class method whose text has `[super load]`.
    pub mentions_super_load: bool,
    pub types: Types,
    /// The category that the method came from, where a linker folded it: see also [`Self::UNNAMED_CATEGORY`].
    pub folded_from: Option<Name>,
    pub body: Option<BodyId>,
}

impl Method {
    /// The category name that a folded duplicate gets when its symbol was stripped.
    pub const UNNAMED_CATEGORY: &str = "?";

    pub fn new(side: Side, selector: Name, place: Place) -> Self {
        Self {
            side,
            selector,
            place,
            is_synthesized: false,
            is_from_protocol: false,
            mentions_super_load: false,
            types: Types::Unknown,
            folded_from: None,
            body: None,
        }
    }

    pub fn is_folded_from(&self, category: &str) -> bool {
        self.folded_from.as_deref() == Some(category)
    }

    pub fn is_load(&self) -> bool {
        self.side == Side::Class && self.selector == "load"
    }

    pub fn is_initialize(&self) -> bool {
        self.side == Side::Class && self.selector == "initialize"
    }
}

/// A method's return and parameter types. Only two of the same kind can be compared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Types {
    /// The types as the source spells them, without qualifiers that leave the call unchanged: `(NSString *)(int)`.
    Spelled(Name),
    /// The runtime's type string: `@20@0:8i16`.
    Encoded(Name),
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Property {
    pub name: Name,
    pub side: Side,
    /// The class or typedef that its type names, without `*`.
    pub type_name: Option<Name>,
    pub getter: Name,
    /// The setter's selector, or `None` if the property is read-only.
    pub setter: Option<Name>,
    pub place: Place,
}

impl Property {
    /// `setName:` for `name`.
    pub fn default_setter(name: &str) -> Name {
        let mut letters = name.chars();
        let mut room = [0; 4];
        let first = letters.next().map_or("", |first| first.to_ascii_uppercase().encode_utf8(&mut room));
        Name::joined(&["set", first, letters.as_str(), ":"])
    }

    /// The getter, then any setter.
    pub fn accessors(&self) -> impl Iterator<Item = &Name> {
        std::iter::once(&self.getter).chain(&self.setter)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub name: Name,
    /// The class or typedef that its type names, without `*`.
    pub type_name: Option<Name>,
}
