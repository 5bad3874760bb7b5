//! A place where code may send a selector.

use super::Name;
use crate::source::Place;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SelectorUse {
    pub selector: Name,
    pub form: UseForm,
    /// Where the selector's first keyword, or the name that stands for it, is written.
    pub place: Place,
}

/// How a selector is written where it is used. The surest forms come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum UseForm {
    /// `[date year]`.
    Send,
    /// `@selector(year)`.
    Selector,
    /// An entry of a binary's `__objc_selrefs`.
    Binary,
    /// `date.year`, which may also be a field of a struct.
    Dot,
    /// A name in a Swift file that the selector may be imported as.
    Swift,
    /// `@"year"`, as for `NSSelectorFromString` or key-value coding.
    String,
}
