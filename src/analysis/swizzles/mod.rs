//! What swizzles leave behind: the method table after launch, its hooks, and the chain that a message runs.

mod chains;
mod follow;
mod hooks;
mod record;
mod table;

pub use self::chains::Chains;
pub use self::follow::{Chain, ChainEnd, ChainLink};
pub use self::hooks::Hook;
pub use self::record::{Gap, Miss, Origin, Outcome, Rewrite};
pub use self::table::{
    Found, Implementation, MethodTable, Slot, is_dumped, is_protocol_method, is_unread, opposite,
};
use super::graph::Rewiring;
use super::trace::{Memory, Rewirer};
use crate::model::Code;
use crate::runtime::Process;

pub struct Swizzling<'a> {
    /// Every call that changes a method or tries to, in order.
    pub rewrites: Vec<Rewrite<'a>>,
    pub hooks: Vec<Hook<'a>>,
    pub misses: Vec<Miss<'a>>,
    /// The table when `main` starts.
    at_main: MethodTable<'a>,
    /// The table once every `+initialize` has run too.
    pub at_last: MethodTable<'a>,
    /// The variables that hooks read, among them the saved implementations.
    memory: Memory<'a>,
}

impl<'a> Swizzling<'a> {
    pub(super) fn new(
        process: &Process<'a>,
        code: &dyn Code,
        at_main: MethodTable<'a>,
        rewirer: Rewirer<'a>,
        memory: Memory<'a>,
    ) -> Self {
        let Rewirer { table: at_last, rewrites, misses, .. } = rewirer;
        Self {
            hooks: hooks::find_hooks(process, code, &rewrites),
            rewrites,
            misses,
            at_main,
            at_last,
            memory,
        }
    }

    /// The swizzles that were not applied, with the calls of one helper taken as one.
    pub fn unresolved(&self) -> Vec<(&Rewrite<'a>, Gap)> {
        let swizzles = self.rewrites.iter().filter(|rewrite| rewrite.how != Rewiring::Add);
        let mut unresolved: Vec<_> = swizzles
            .filter_map(|rewrite| match rewrite.outcome {
                Outcome::Unresolved(gap) => Some((rewrite, gap)),
                _ => None,
            })
            .collect();
        unresolved.dedup_by(|(later, _), (first, _)| {
            later.how != first.how && later.origin.shares_caller_with(&first.origin)
        });
        unresolved
    }
}
