//! The rules about swizzles, which read the simulated method table and its chains.

pub mod changes_cmd;
pub mod conflict;
pub mod inherited;
pub mod missing;
pub mod recursion;
pub mod type_mismatch;
pub mod undone;

use super::context::Context;
use crate::analysis::{
    Chain, ChainLink, Hook, Implementation, MethodRef, MethodTable, Origin, is_protocol_method,
};
use crate::finding::Label;
use crate::runtime::Naming;

impl<'c, 'a> Context<'c, 'a> {
    fn hooks(&self) -> &'c [Hook<'a>] {
        &self.launch.swizzling.hooks
    }

    fn hook_of(&self, link: &ChainLink<'a>) -> Option<&'c Hook<'a>> {
        Some(&self.hooks()[link.hook?])
    }

    /// The root or `+initialize` that a swizzle runs under.
    fn starter(&self, origin: &Origin<'a>) -> String {
        self.chain(&[origin.start()]).into_iter().map(|label| label.message).collect()
    }

    /// The starter as a finding's subject spells it. Baselines rely on that spelling.
    fn starter_in_subject(&self, origin: &Origin<'a>) -> String {
        let chain = self.launch.chain(&[origin.start()], self.process.labels(Naming::Program));
        chain.into_iter().map(|label| label.message).collect()
    }

    fn body_name(&self, code: Implementation<'a>) -> String {
        code.label(self.labels())
    }

    /// A label at the place that installs a hook.
    fn installation(&self, hook: &Hook<'a>) -> Label {
        let with = hook
            .alias
            .map(|alias| format!(" with {}", alias.side.signed(alias.selector)))
            .unwrap_or_default();
        Label::new(hook.origin.site().place, format!("swizzles {}{with}", self.method(hook.target)))
    }

    /// The bodies of a chain, for a note: `A → B`.
    fn route(&self, chain: &Chain<'a>) -> String {
        let names: Vec<_> = chain.links.iter().map(|link| self.body_name(link.code)).collect();
        names.join(" → ")
    }

    /// What a method runs without any swizzle.
    fn unhooked(&self, method: MethodRef<'a>) -> Implementation<'a> {
        let table = MethodTable::default();
        table.code(self.process, table.find(self.process, method))
    }

    /// Whether anything sends a message. Nothing sends a misspelt selector, so its chain does no harm.
    fn is_ever_sent(&self, message: MethodRef<'a>) -> bool {
        self.unhooked(message) != Implementation::Missing || is_protocol_method(self.process, message)
    }

    /// Whether all the hooks of a chain are taken to be in one process.
    fn is_one_program(&self, chain: &Chain<'a>) -> bool {
        let mut objects =
            chain.links.iter().filter_map(|link| Some(self.hook_of(link)?.origin.start().object));
        let first = objects.next();
        objects.all(|object| first.is_some_and(|first| self.process.link.are_paired(first, object)))
    }
}
