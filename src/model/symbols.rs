//! A unit's C and C++ definitions: functions, globals and initializers.

use super::{BodyId, Name, Unit, Variable};
use crate::source::Place;

/// An entry of `__mod_init_func`.
#[derive(Clone, Debug)]
pub struct Initializer {
    /// The function, or the variable that is initialized.
    pub name: Name,
    pub kind: InitializerKind,
    /// Whether the compiler may work out the value, and so emit no initializer.
    pub may: bool,
    pub place: Place,
    pub body: Option<BodyId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InitializerKind {
    Constructor,
    CxxGlobal,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// `f`, `Widget::draw`, or `Widget` for a C++ constructor.
    pub name: Name,
    /// The innermost C++ namespace around the definition.
    pub namespace: Option<Name>,
    pub is_static: bool,
    pub place: Place,
    pub body: Option<BodyId>,
}

/// A variable that a unit defines at file scope.
#[derive(Clone, Debug)]
pub struct Global {
    pub variable: Variable,
    pub is_static: bool,
    /// Whether a C++ initializer gives it its value, so that it is all zeros until then.
    pub is_constructed_at_launch: bool,
    pub place: Place,
    /// A body that returns its initial value, where it has one other than zero.
    pub initial: Option<BodyId>,
}

/// A function or a variable that a unit defines.
#[derive(Clone, Copy)]
pub enum Symbol<'a> {
    Function(&'a Function),
    Global(&'a Global),
}

impl<'a> Symbol<'a> {
    pub fn all_in(unit: &'a Unit) -> impl Iterator<Item = Self> {
        unit.functions.iter().map(Self::Function).chain(unit.globals.iter().map(Self::Global))
    }

    pub fn name(self) -> &'a str {
        match self {
            Self::Function(function) => &function.name,
            Self::Global(global) => &global.variable.name,
        }
    }

    pub fn is_static(self) -> bool {
        match self {
            Self::Function(function) => function.is_static,
            Self::Global(global) => global.is_static,
        }
    }
}
