//! Which changes to the method table install a hook. The rest keep an original under an alias, or copy a method.

use rustc_hash::FxHashMap;

use super::record::{Origin, Outcome, Rewrite};
use super::table::{Implementation, Slot};
use crate::analysis::graph::{MethodRef, Rewiring};
use crate::model::Code;
use crate::model::body::Expr;
use crate::runtime::{Definition, Process};

pub struct Hook<'a> {
    /// The hooked method, as the code names it.
    pub target: MethodRef<'a>,
    /// The entry that changes, which a superclass can hold.
    pub slot: Slot<'a>,
    /// The method that brings the new body, if it is one.
    pub alias: Option<MethodRef<'a>>,
    pub how: Rewiring,
    pub code: Implementation<'a>,
    /// What the target ran before.
    pub displaced: Implementation<'a>,
    /// The earlier hook that this one takes out again, by its position.
    pub undoes: Option<usize>,
    pub origin: Origin<'a>,
}

/// The hooks in the order in which they are installed.
pub fn find_hooks<'a>(process: &Process<'a>, code: &dyn Code, rewrites: &[Rewrite<'a>]) -> Vec<Hook<'a>> {
    let judge = AliasJudge { process, code };
    let mut hooks: Vec<Hook<'a>> = Vec::new();
    // The latest hook that displaced each implementation.
    let mut displacers = FxHashMap::<_, usize>::default();
    for rewrite in rewrites {
        let Some(mut hook) = judge.hook(rewrite) else { continue };
        if let Some(&position) = displacers.get(&hook.code) {
            let earlier = &hooks[position];
            let is_same_selector = earlier.target.selector == hook.target.selector;
            if !is_same_selector && hook.how != Rewiring::Exchange {
                continue;
            }
            hook.undoes = (is_same_selector && earlier.code == hook.displaced).then_some(position);
        }
        if !matches!(hook.displaced, Implementation::Unknown | Implementation::Missing) {
            displacers.insert(hook.displaced, hooks.len());
        }
        hooks.push(hook);
    }
    hooks
}

/// Tells which of two methods was written to hook the other, since the runtime's functions do not say.
struct AliasJudge<'j, 'a> {
    process: &'j Process<'a>,
    code: &'j dyn Code,
}

impl<'a> AliasJudge<'_, 'a> {
    fn hook(&self, rewrite: &Rewrite<'a>) -> Option<Hook<'a>> {
        let Outcome::Changed { slot, source_slot, code, displaced } = rewrite.outcome else { return None };
        let (target, how) = (rewrite.method?, rewrite.how);
        let alias = rewrite.source.filter(|source| source.selector != target.selector);
        let hook =
            Hook { target, slot, alias, how, code, displaced, undoes: None, origin: rewrite.origin.clone() };
        if code == displaced && code != Implementation::Unknown || code == Implementation::Missing {
            return None;
        }
        match (alias, source_slot) {
            (Some(source), Some(slot)) if self.is_alias_of(target, source) => Some(Hook {
                target: source,
                slot,
                alias: Some(target),
                code: displaced,
                displaced: code,
                ..hook
            }),
            (Some(source), _) => (!self.is_alias_of(target, source)).then_some(hook),
            // A method that is new to its class hooks nothing.
            (None, _) if how == Rewiring::Add && !self.is_known(target) => None,
            (None, _) if displaced == Implementation::Missing => None,
            (None, _) => (how != Rewiring::Exchange || !self.is_written_as_hook(target)).then_some(hook),
        }
    }

    /// The signs that tell a hook from its target are tried in order, the strongest first.
    fn is_alias_of(&self, alias: MethodRef<'a>, target: MethodRef<'a>) -> bool {
        let is_named_after =
            |a: &str, b: &str| a.len() > b.len() && a.to_lowercase().contains(&b.to_lowercase());
        let signs = |method: MethodRef<'a>, other: MethodRef<'a>| {
            let definition = self.definition(method);
            [
                !self.is_systems(method),
                is_named_after(method.selector, other.selector),
                self.is_written_as_hook(method),
                method.selector.contains('_'),
                definition.is_none_or(|definition| definition.is_in_category()),
            ]
        };
        signs(alias, target) > signs(target, alias)
    }

    fn definition(&self, method: MethodRef<'a>) -> Option<Definition<'a>> {
        self.process.dispatch(method.class, method.side, method.selector)
    }

    fn is_systems(&self, method: MethodRef<'a>) -> bool {
        let mut ancestry = self.process.ancestry(method.class);
        ancestry.any(|class| self.process.system_implements(class, method.side, method.selector))
    }

    fn is_known(&self, method: MethodRef<'a>) -> bool {
        self.definition(method).is_some() || self.is_systems(method)
    }

    /// Whether a method sends its own selector to `self`, as a hook does to call on.
    fn is_written_as_hook(&self, method: MethodRef<'a>) -> bool {
        let Some(body) = self.definition(method).and_then(|found| self.process.body(found, self.code)) else {
            return false;
        };
        let mut sends_itself = false;
        body.walk(&mut |expr| {
            sends_itself |= matches!(expr, Expr::Send { receiver, selector, .. }
                if selector == method.selector && matches!(&**receiver, Expr::Name(name, _) if name == "self"));
        });
        sends_itself
    }
}
