//! What the reasoning may ask of a front end after the facts have been read.

use super::body::Body;
use super::{Name, SelectorUse, Symbol, Unit, UnitId};
use crate::source::Place;

/// Names a body within its unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BodyId(pub u32);

/// The code of the units. Launch code is a small part of any program, so it is read on demand.
pub trait Code: Sync {
    /// A body of the unit, or `None` where it cannot be read.
    fn body(&self, unit: UnitId, body: BodyId) -> Option<&Body>;

    /// A function or variable of a binary that one of its bodies names. Only exported ones are listed in its unit.
    fn private_symbol(&self, _unit: UnitId, _name: &str) -> Option<Symbol<'_>> {
        None
    }

    /// The overloads of an inline function that one of the unit's headers or C++ classes defines.
    fn inline_functions(&self, unit: UnitId, name: &str) -> &[Body];

    /// Whether the unit sees the function or selector declared with a block that cannot escape.
    fn declares_noescape(&self, unit: &Unit, name: &str) -> bool;

    /// For each of the units, the places where it uses any of the selectors.
    fn selector_uses(&self, units: &[&Unit], selectors: &[&str]) -> Vec<Vec<SelectorUse>>;

    /// Whether a pragma has the compiler ignore a warning, such as `-Wdeprecated`, at a place.
    fn is_warning_silenced(&self, place: Place, warning: &str) -> bool;

    /// For each of the units, whether its references may hold any of `names`. It costs far less than listing them.
    fn may_refer_to(&self, units: &[(UnitId, &Unit)], names: &[&str]) -> Vec<bool>;

    /// The classes and symbols that the unit's code needs from others, or more. Class names and C names are
    /// given as in source, without `_OBJC_CLASS_$_` or `_`. `None` where they cannot be seen.
    fn references(&self, unit: UnitId) -> Option<Vec<Name>>;
}
