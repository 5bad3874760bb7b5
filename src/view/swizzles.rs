//! What launch code swizzles, and the chains that this leaves.

use serde::{Deserialize, Serialize};

use crate::source::Location;

/// One swizzle, whether or not it could be resolved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SwizzleView {
    /// The hooked method, never its alias: `-[View show]`.
    pub method: Option<String>,
    /// The body that is installed, named as in [`HookedView::runs`].
    pub hook: Option<String>,
    /// The `+load`, initializer or `+initialize` that swizzles.
    pub root: String,
    /// The owner of the root.
    pub owner: String,
    /// Whether control flow decides if the swizzle happens.
    pub may: bool,
    /// Why the swizzle is not part of any chain.
    pub unresolved: Option<String>,
    /// The last place on the way to the swizzle that is in the root's file.
    #[serde(flatten)]
    pub location: Location,
}

/// The bodies that one message runs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HookedView {
    /// The receiver's class and the selector: `-[Page show]`.
    pub method: String,
    /// The bodies, outermost first: a method in full, a C function by its name, a block as `block`.
    pub runs: Vec<String>,
    /// More about each entry of `runs`. JSON leaves it out, since every subclass would repeat its hooks' swizzles.
    #[serde(skip)]
    pub bodies: Vec<ChainBodyView>,
    pub end: ChainEnding,
    /// How the chain ends, as a clause, unless it returns.
    pub reason: Option<String>,
    /// The superclass whose hooks the last body may go on to, if that body was not read.
    pub may_reach: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ChainBodyView {
    /// Who wrote the body. The system's has no owner.
    pub owner: Option<String>,
    /// Where a method is defined.
    pub defined: Option<Location>,
    /// The swizzle that installed the body, if it is a hook.
    pub installed: Option<SwizzleView>,
    /// Whether a condition in the body before decides if this one runs.
    pub may: bool,
}

impl ChainBodyView {
    /// Where a hook is installed, or else where the method is defined.
    pub fn location(&self) -> Option<&Location> {
        self.installed.as_ref().map(|swizzle| &swizzle.location).or(self.defined.as_ref())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChainEnding {
    Returns,
    Loops,
    Unrecognized,
    #[default]
    Unknown,
}

impl HookedView {
    /// The sign and the selector in `method`.
    pub fn selector(&self) -> (Option<char>, Option<&str>) {
        (self.method.chars().next(), self.method.rsplit(' ').next())
    }

    /// The class in `method`.
    pub fn class(&self) -> &str {
        self.method.get(2..).and_then(|rest| rest.split(' ').next()).unwrap_or_default()
    }
}
