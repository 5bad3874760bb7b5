//! What a unit declares in C++: classes, functions, variables and aliases, found by name when a body needs them.
//!
//! This is no compiler. Templates are not instantiated, and overloads are told apart only by their number of
//! arguments. The inline functions of C headers are found the same way.

mod declarations;
mod function;
mod judge;
mod lookup;
mod meaning;

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

pub use self::declarations::{Class, Declarations};
pub use self::function::FunctionDeclaration;
pub use self::judge::{Judge, Work};
pub use self::lookup::Lookup;
use super::body::Dialect;
use super::cxx_type::CxxType;
use super::{Limit, Token, TokenBuffer};
use crate::model::Name;
use crate::source::Place;

/// What a front end supplies of one unit, so that its bodies can be parsed.
pub trait Surroundings<'s> {
    fn dialect(&self) -> &dyn Dialect;

    fn is_cxx(&self) -> bool;

    /// The same tokens, with every unlexed group replaced by its own expanded tokens.
    fn open_groups(&self, tokens: &[Token<'s>]) -> Result<TokenBuffer<'s>, Limit>;

    /// The expanded tokens between the braces of a class, with the bodies among them still unlexed.
    fn open_class(&self, braced: &[Token<'s>]) -> Option<TokenBuffer<'s>>;

    /// The declarations of the unit's headers that have this name.
    fn in_headers(&self, name: &str) -> Vec<Declared<'s>>;

    fn index(&self) -> &UnitIndex<'s>;
}

/// A unit's own declarations, and the nested classes that its bodies have used.
#[derive(Default)]
pub struct UnitIndex<'s> {
    pub own: Declarations<'s>,
    /// A call names a member function by its innermost class only, so such a class must be found by that name.
    nested: Mutex<FxHashMap<Name, Arc<Class<'s>>>>,
}

impl<'s> UnitIndex<'s> {
    pub fn new(own: Declarations<'s>) -> Self {
        Self { own, nested: Mutex::default() }
    }
}

/// One declaration of a name.
#[derive(Clone)]
pub struct Declared<'s> {
    /// The name as the tracer knows it: `f`, or `Widget::f` for a member that is defined outside its class.
    pub name: Name,
    /// The namespaces around it, such as `a::b`.
    pub namespace: Name,
    pub entity: Entity<'s>,
}

#[derive(Clone)]
pub enum Entity<'s> {
    Class(Arc<Class<'s>>),
    Enumeration,
    /// A `typedef`, a `using`, or another name for a namespace.
    Alias(CxxType),
    Function(Arc<FunctionDeclaration<'s>>),
    Variable(Arc<VariableDeclaration<'s>>),
    /// `T x(name)`, which is a variable only if `name` is a value and not a type.
    VariableOrFunction(Arc<VariableDeclaration<'s>>),
    /// `using namespace`, under the last part of that namespace's name.
    UsedNamespace,
}

impl<'s> Entity<'s> {
    pub fn function(&self) -> Option<&Arc<FunctionDeclaration<'s>>> {
        if let Self::Function(function) = self { Some(function) } else { None }
    }
}

/// A global or a data member.
pub struct VariableDeclaration<'s> {
    pub name: Name,
    /// The class in `T Class::name`.
    pub owner: Option<CxxType>,
    pub declared: CxxType,
    pub place: Place,
    /// What follows the name: nothing, `= …`, `(…)` or `{…}`.
    pub value: Vec<Token<'s>>,
    specifiers: Vec<&'s str>,
}

impl VariableDeclaration<'_> {
    /// Whether a word such as `static` or `extern` precedes the name.
    pub fn has(&self, specifier: &str) -> bool {
        self.specifiers.contains(&specifier)
    }

    /// Whether it only declares a global that is defined elsewhere.
    pub fn is_external(&self) -> bool {
        self.has("extern") && self.value.is_empty()
    }
}
