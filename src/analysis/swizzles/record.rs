//! What launch code did to the method table, and where.

use super::table::{Implementation, Slot};
use crate::analysis::graph::{MethodRef, Rewiring, Step};
use crate::runtime::{ClassRef, Definition};

/// One call that changes a method, or tries to.
#[derive(Clone)]
pub struct Rewrite<'a> {
    pub how: Rewiring,
    /// The method as the code names it, if that is known.
    pub method: Option<MethodRef<'a>>,
    /// The method whose implementation it gets. Unless the two are exchanged, only the selector is sure.
    pub source: Option<MethodRef<'a>>,
    pub outcome: Outcome<'a>,
    pub origin: Origin<'a>,
}

#[derive(Clone, Copy)]
pub enum Outcome<'a> {
    /// The method now runs `code`, and used to run `displaced`. An exchange changes `source_slot` too.
    Changed {
        slot: Slot<'a>,
        source_slot: Option<Slot<'a>>,
        code: Implementation<'a>,
        displaced: Implementation<'a>,
    },
    /// `class_addMethod` found the method there.
    Unchanged,
    Unresolved(Gap),
}

/// Why a swizzle was not applied to the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gap {
    Class,
    Selector,
    Method,
    Missing,
    Alternative,
    Repeat,
}

impl Gap {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Class => "its class is computed at run time",
            Self::Selector => "its selector is computed at run time",
            Self::Method => "its Method comes from code that was not followed",
            Self::Missing => "one of its methods does not exist, so it does nothing",
            Self::Alternative => "another branch of a condition hooks the same method, and that one is shown",
            Self::Repeat => "it repeats an earlier swizzle under a condition, which is taken to prevent that",
        }
    }
}

/// A method that swizzling code looked for, and that certainly does not exist.
pub struct Miss<'a> {
    pub method: MethodRef<'a>,
    pub origin: Origin<'a>,
}

/// How launch code got to a call.
#[derive(Clone)]
pub struct Origin<'a> {
    /// The steps from the root or `+initialize` to the call.
    pub steps: Vec<Step<'a>>,
    /// The methods on the way, each with the class that it was sent to.
    pub receivers: Vec<(Definition<'a>, ClassRef<'a>)>,
    /// The root under which it runs, or `None` in a `+initialize` that launch code does not trigger.
    pub root: Option<usize>,
    /// Tells one run of a root or `+initialize` from another.
    pub run: usize,
    /// How many rewrites came before it.
    pub number: usize,
    pub is_conditional: bool,
}

impl<'a> Origin<'a> {
    /// The step that starts the root or `+initialize`.
    pub fn start(&self) -> &Step<'a> {
        &self.steps[0]
    }

    /// The last step in the root's own file. A helper in another file only carries the swizzle out.
    pub fn site(&self) -> &Step<'a> {
        let file = self.start().place.file;
        self.steps.iter().rfind(|step| step.place.file == file).unwrap_or(self.start())
    }

    pub fn path(&self) -> Vec<&Step<'a>> {
        self.steps.iter().collect()
    }

    /// Whether two calls are made by one call of one helper, as the arms of an add-or-exchange are.
    pub fn shares_caller_with(&self, other: &Self) -> bool {
        let caller = |origin: &Self| origin.steps.iter().nth_back(1).and_then(|step| step.effect.callee());
        self.run == other.run && caller(self) == caller(other)
    }
}
