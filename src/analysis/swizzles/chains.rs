//! Chooses the messages whose chains are followed. Following reads the bodies of hooks, so it is done on demand.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::follow::{Chain, Follower};
use super::table::{Implementation, MethodTable};
use crate::analysis::graph::MethodRef;
use crate::analysis::trace::Tracer;
use crate::analysis::{Evidence, Launch};
use crate::catalog::ApiTable;
use crate::model::{OrderedMap, OrderedSet, Side};
use crate::runtime::ClassRef;

/// The chains that rules look at.
#[derive(Default)]
pub struct Chains<'a> {
    /// Each chain that differs from its superclass's by more than an override, by its message.
    pub by_method: OrderedMap<MethodRef<'a>, Chain<'a>>,
    /// For each hook, whether it calls on to what it displaced, if that is known.
    pub calls_on: Vec<Option<bool>>,
}

impl<'a> Launch<'a> {
    /// The chains when `main` starts, for every class and subclass whose chain launch code has changed.
    pub fn all_chains(&self, evidence: Evidence<'a>) -> Vec<Chain<'a>> {
        let table = &self.swizzling.at_main;
        self.with_follower(evidence, table, |follower| {
            let messages = self.hooked_messages(table, |_| true);
            messages.into_iter().filter_map(|message| follower.follow(message)).collect()
        })
    }

    /// The chain of one message when `main` starts, if launch code has changed it.
    pub fn chain_of(&self, evidence: Evidence<'a>, message: MethodRef<'a>) -> Option<Chain<'a>> {
        let table = &self.swizzling.at_main;
        let is_hooked = |method: &MethodRef<'a>| method.selector == message.selector;
        self.hooked_methods(table).iter().any(is_hooked).then_some(())?;
        self.with_follower(evidence, table, |follower| follower.follow(message))
    }

    /// The chains once every `+initialize` has run. A subclass that only overrides a method can bring no new fault.
    pub fn distinct_chains(&self, evidence: Evidence<'a>) -> Chains<'a> {
        let (process, hooks) = (&self.process, &self.swizzling.hooks);
        let table = &self.swizzling.at_last;
        let aliases: FxHashSet<_> = hooks.iter().filter_map(|hook| Some(hook.alias?.selector)).collect();
        let rewired: FxHashSet<_> = table.changed_slots().map(|slot| slot.method.class).collect();
        let is_distinct = |class| {
            let mut methods = process.holders(class).flat_map(|holder| &process.members(holder).methods);
            rewired.contains(&class) || methods.any(|method| aliases.contains(method.selector.as_str()))
        };
        self.with_follower(evidence, table, |follower| {
            let mut messages = self.hooked_messages(table, is_distinct);
            messages.extend(hooks.iter().map(|hook| hook.target));
            let chains =
                messages.into_iter().filter_map(|message| Some((message, follower.follow(message)?)));
            Chains {
                by_method: chains.collect(),
                calls_on: hooks.iter().map(|hook| follower.calls_on(hook)).collect(),
            }
        })
    }

    fn with_follower<T: Default>(
        &self,
        evidence: Evidence<'a>,
        table: &MethodTable<'a>,
        work: impl FnOnce(&mut Follower<'_, 'a>) -> T,
    ) -> T {
        if table.changed_slots().next().is_none() {
            return T::default();
        }
        let apis = OnceCell::new();
        let apis = || apis.get_or_init(|| ApiTable::new(&[]));
        let mut tracer = Tracer::with_memory(evidence, &self.process, &apis, self.swizzling.memory.clone());
        tracer.rewirer.table = table.clone();
        work(&mut Follower::new(tracer, &self.process, &self.swizzling, table))
    }

    /// The changed methods, without those that only serve as aliases.
    fn hooked_methods(&self, table: &MethodTable<'a>) -> OrderedSet<MethodRef<'a>> {
        let hooks = &self.swizzling.hooks;
        let targets: FxHashSet<_> = hooks.iter().map(|hook| hook.target.selector).collect();
        let aliases: FxHashSet<_> = hooks.iter().filter_map(|hook| Some(hook.alias?.selector)).collect();
        let untouched = MethodTable::default();
        let is_hooked = |method: &MethodRef<'a>| {
            let was_defined = || {
                let code = untouched.code(&self.process, untouched.find(&self.process, *method));
                matches!(code, Implementation::Method(_))
            };
            targets.contains(method.selector) || !aliases.contains(method.selector) && was_defined()
        };
        table.changed_slots().map(|slot| slot.method).filter(is_hooked).collect()
    }

    /// Each hooked method on its class, then on the wanted ones of its subclasses.
    fn hooked_messages(
        &self,
        table: &MethodTable<'a>,
        is_wanted: impl Fn(ClassRef<'a>) -> bool,
    ) -> OrderedSet<MethodRef<'a>> {
        let mut messages = self.hooked_methods(table);
        let mut by_class = OrderedMap::<_, Vec<(Side, &str)>>::default();
        for method in &messages {
            by_class.entry(method.class).or_default().push((method.side, method.selector));
        }
        for class in self.process.link.classes.indices().map(ClassRef::Own) {
            let inherited = self.process.ancestry(class).filter_map(|ancestor| by_class.get(&ancestor));
            let mut inherited = inherited.flatten().peekable();
            if inherited.peek().is_some() && is_wanted(class) {
                messages.extend(inherited.map(|&(side, selector)| MethodRef { class, side, selector }));
            }
        }
        messages
    }
}
