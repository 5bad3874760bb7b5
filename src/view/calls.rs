//! What one root does, as a tree of calls.

use serde::Serialize;

use crate::source::Location;

/// A call tree, pruned to the calls that lead to counted work or were not followed.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct CallTreeView {
    /// The rows in the order in which they run, each caller before what it calls.
    pub calls: Vec<CallView>,
    /// The number of rows past the limit on one tree.
    pub calls_left_out: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CallView {
    /// How many rows enclose this one. A step of the root itself has depth 0.
    pub depth: usize,
    pub kind: CallKind,
    pub label: String,
    /// What the label does not say: `reads user defaults`, `not followed: its receiver is not known`.
    pub remark: Option<String>,
    /// Whether control flow in the caller decides if the step is taken.
    pub may: bool,
    /// Whether something else needs the work too, so that deleting this root does not save it.
    pub shared: bool,
    /// The place of the call.
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&'static str")]
pub enum CallKind {
    Call,
    Heavy,
    Swizzle,
    Initialize,
    Realize,
    NotFollowed,
}

impl CallKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Call => "call",
            Self::Heavy => "heavy",
            Self::Swizzle => "swizzle",
            Self::Initialize => "initialize",
            Self::Realize => "realize",
            Self::NotFollowed => "not-followed",
        }
    }
}

impl From<CallKind> for &'static str {
    fn from(kind: CallKind) -> Self {
        kind.name()
    }
}
