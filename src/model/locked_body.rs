//! What a lock keeps of a body in place of its code.

use super::{Name, Severity, Side};

/// The most that one [`LockedAction::Counts`] may hold of a kind, since each becomes a step.
pub const MAX_LOCKED_COUNT: u32 = 10_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LockedBody {
    /// Equal for bodies that do the same.
    pub digest: Option<u64>,
    /// Whether a pragma silences the compiler's warning that the method replaces another.
    pub is_deliberate: bool,
    /// Whether it is written in a header, so that every file that imports the header has a copy.
    pub is_in_header: bool,
    /// What a root or a `+initialize` does, in order. `None` for other bodies, and where it could not be read.
    pub steps: Option<Vec<LockedStep>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LockedStep {
    pub action: LockedAction,
    /// Whether control flow decides if the step is taken.
    pub may: bool,
    /// Whether it is taken only the first time.
    pub once: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum LockedAction {
    Messages(Name),
    LooksUp(Name),
    Inspects(Name),
    ScansClasses,
    /// A `+load` or `+initialize` that is sent by hand.
    Resends {
        method: NamedMethod,
        receiver: Name,
    },
    Hazard {
        /// The kind as `rules/apis/` names it.
        kind: Name,
        severity: Severity,
        call: String,
        does: String,
        awaits_thread: bool,
    },
    Swizzles {
        method: NamedMethod,
        /// The body that is installed, as users see it.
        hook: Option<Name>,
    },
    /// A swizzle that could not be resolved.
    TriesToSwizzle(Option<NamedMethod>),
    /// Work of which only the amount is kept.
    Counts {
        swizzles: u32,
        calls_not_followed: u32,
    },
    /// Work that other roots need too, so that a total counts it once.
    Shares(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NamedMethod {
    pub side: Side,
    pub class: Name,
    pub selector: Name,
}
