//! Applies the calls that change methods to the method table, as objc4 does, and records them.
//!
//! A swizzle under a condition is applied, since it nearly always happens. Of two branches that hook one method,
//! only the first is.

use rustc_hash::FxHashSet;

use super::frame::Frame;
use super::summaries::TableUse;
use super::value::Value;
use super::{BodyKey, Tracer};
use crate::analysis::graph::{MethodRef, Rewiring};
use crate::analysis::swizzles::{
    Found, Gap, Implementation, MethodTable, Miss, Origin, Outcome, Rewrite, Slot, is_unread,
};
use crate::link::ObjectId;
use crate::runtime::ClassRef;
use crate::source::Place;

#[derive(Default)]
pub struct Rewirer<'a> {
    pub table: MethodTable<'a>,
    pub rewrites: Vec<Rewrite<'a>>,
    pub misses: Vec<Miss<'a>>,
    /// Counts the changes to the table and to saved implementations, after which a summary that read them is stale.
    pub(super) version: usize,
    /// Whether the code is traced only for its graph, because it has had its effect or never will.
    pub(super) is_rehearsal: bool,
    /// How often a rehearsal has used the table.
    pub(super) rehearsed_uses: usize,
    /// The positions of the rewrites that were made on other branches than the current one.
    pub(super) off_path: Vec<usize>,
    pub(super) spent_tokens: FxHashSet<OnceToken<'a>>,
    pub(super) initialized: FxHashSet<ClassRef<'a>>,
}

/// The variable that makes a `dispatch_once` run once.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum OnceToken<'a> {
    Global(ObjectId, &'a str),
    /// A `static` in a body. Its place tells it from a namesake in another scope.
    Local(Option<BodyKey<'a>>, &'a str, Place),
    /// Any other token is told by the call that uses it.
    Call(Option<BodyKey<'a>>, Place),
}

/// The method that a call is about, or what is unknown of it.
pub type Target<'a> = Result<MethodRef<'a>, Gap>;

impl<'a> Tracer<'_, 'a> {
    pub(super) fn find_method(&mut self, frame: &mut Frame<'a>, method: MethodRef<'a>) -> Found<'a> {
        self.use_table(frame, TableUse::Reads);
        self.probe.iter_mut().for_each(|probe| probe.has_looked_up = true);
        self.rewirer.table.find(self.process, method)
    }

    pub(super) fn code_of(&mut self, frame: &mut Frame<'a>, found: Found<'a>) -> Implementation<'a> {
        self.use_table(frame, TableUse::Reads);
        self.rewirer.table.code(self.process, found)
    }

    pub(super) fn use_table(&mut self, frame: &mut Frame<'a>, how: TableUse) {
        match self.rewirer.is_rehearsal {
            true => self.rewirer.rehearsed_uses += 1,
            false => self.rewirer.version += usize::from(how == TableUse::Writes),
        }
        frame.note_table_use(how);
    }

    /// `method_exchangeImplementations`. A method that is exchanged with an unknown one gets an unknown body.
    pub(super) fn exchange(&mut self, frame: &mut Frame<'a>, methods: [Result<Found<'a>, Gap>; 2]) {
        let (first, second) = match methods {
            [Ok(first), second] => (first, second.ok()),
            [Err(_), Ok(second)] => (second, None),
            [Err(gap), Err(_)] => return self.give_up(frame, Rewiring::Exchange, None, gap),
        };
        let displaced = self.code_of(frame, first);
        let code = second.map_or(Implementation::Unknown, |second| self.code_of(frame, second));
        let source = second.map(|second| second.asked);
        let source_slot = second.and_then(Found::slot);
        let outcome = match first.slot() {
            Some(slot) if second.is_none() || source_slot.is_some() => {
                Outcome::Changed { slot, source_slot, code, displaced }
            }
            _ => Outcome::Unresolved(Gap::Missing),
        };
        std::iter::once(first).chain(second).for_each(|found| self.note_if_missing(frame, found));
        if let Some(slot) = self.commit(frame, Rewiring::Exchange, first.asked, source, outcome) {
            self.rewirer.table.set(self.process, slot, code);
            source_slot.into_iter().for_each(|slot| self.rewirer.table.set(self.process, slot, displaced));
        }
    }

    /// `method_setImplementation`, which gives the old implementation.
    pub(super) fn set_implementation(
        &mut self,
        frame: &mut Frame<'a>,
        method: Result<Found<'a>, Gap>,
        new: Value<'a>,
    ) -> Value<'a> {
        let found = match method {
            Ok(found) => found,
            Err(gap) => {
                self.give_up(frame, Rewiring::Set, None, gap);
                return Value::Unknown;
            }
        };
        self.note_if_missing(frame, found);
        self.overwrite(frame, Rewiring::Set, found, new)
    }

    /// `class_replaceMethod`. It gives the old implementation, or `NULL` if it had to add the method.
    pub(super) fn replace_method(
        &mut self,
        frame: &mut Frame<'a>,
        method: MethodRef<'a>,
        new: Value<'a>,
    ) -> Value<'a> {
        let found = self.find_method(frame, method);
        if self.rewirer.table.own_slot(self.process, method).is_some() {
            return self.overwrite(frame, Rewiring::Replace, found, new);
        }
        let inherited = self.code_of(frame, found);
        self.insert(frame, Rewiring::Replace, found, new);
        // A class that was not read may have had its own.
        let old = if is_unread(self.process, method.class) { inherited } else { Implementation::Missing };
        Value::from_code(old, method.selector)
    }

    /// `class_addMethod`, which says whether the class lacked the method.
    pub(super) fn add_method(
        &mut self,
        frame: &mut Frame<'a>,
        method: MethodRef<'a>,
        new: Value<'a>,
    ) -> Value<'a> {
        let found = self.find_method(frame, method);
        if self.rewirer.table.own_slot(self.process, method).is_none() {
            return Value::from_truth(self.insert(frame, Rewiring::Add, found, new).then_some(true));
        }
        self.commit(frame, Rewiring::Add, method, None, Outcome::Unchanged);
        Value::from_truth((!self.rewirer.is_rehearsal).then_some(false))
    }

    fn overwrite(
        &mut self,
        frame: &mut Frame<'a>,
        how: Rewiring,
        found: Found<'a>,
        new: Value<'a>,
    ) -> Value<'a> {
        let ((code, source), displaced) = (new.as_code(found.asked), self.code_of(frame, found));
        // `_method_setImplementation` does nothing without both a method and an implementation.
        let (outcome, old) = match found.slot().filter(|_| code != Implementation::Missing) {
            Some(slot) => (Outcome::Changed { slot, source_slot: None, code, displaced }, displaced),
            None => (Outcome::Unresolved(Gap::Missing), Implementation::Missing),
        };
        if let Some(slot) = self.commit(frame, how, found.asked, source, outcome) {
            self.rewirer.table.set(self.process, slot, code);
        }
        Value::from_code(old, found.asked.selector)
    }

    /// Adds an entry to the class that was asked, and says whether that was done.
    fn insert(&mut self, frame: &mut Frame<'a>, how: Rewiring, found: Found<'a>, new: Value<'a>) -> bool {
        let method = found.asked;
        let ((code, source), displaced) = (new.as_code(method), self.code_of(frame, found));
        let slot = Slot { method, is_unread: false };
        let is_done = self.commit(
            frame,
            how,
            method,
            source,
            Outcome::Changed { slot, source_slot: None, code, displaced },
        );
        if is_done.is_some() {
            let may_have_it = found.slot() == Some(Slot { method, is_unread: true }) && found.is_certain;
            self.rewirer.table.add(method, code, how == Rewiring::Add && may_have_it);
        }
        is_done.is_some()
    }

    /// Records a call whose class or selector is unknown.
    pub(super) fn give_up(
        &mut self,
        frame: &mut Frame<'a>,
        how: Rewiring,
        method: Option<MethodRef<'a>>,
        gap: Gap,
    ) {
        self.use_table(frame, TableUse::Reads);
        if !self.rewirer.is_rehearsal {
            let origin = self.origin(frame);
            self.rewirer.rewrites.push(Rewrite {
                how,
                method,
                source: None,
                outcome: Outcome::Unresolved(gap),
                origin,
            });
        }
    }

    /// Records a call, and gives the slot if its change is to be made.
    fn commit(
        &mut self,
        frame: &mut Frame<'a>,
        how: Rewiring,
        method: MethodRef<'a>,
        source: Option<MethodRef<'a>>,
        outcome: Outcome<'a>,
    ) -> Option<Slot<'a>> {
        self.use_table(frame, TableUse::Writes);
        if self.rewirer.is_rehearsal {
            return None;
        }
        let mut rewrite = Rewrite { how, method: Some(method), source, outcome, origin: self.origin(frame) };
        self.budget.spend_on_variables(self.rewirer.rewrites.len());
        if let Some(gap) = self.rewirer.objection(&rewrite) {
            rewrite.outcome = Outcome::Unresolved(gap);
        }
        let outcome = rewrite.outcome;
        self.rewirer.rewrites.push(rewrite);
        if let Outcome::Changed { slot, .. } = outcome { Some(slot) } else { None }
    }

    pub(super) fn note_if_missing(&mut self, frame: &Frame<'a>, found: Found<'a>) {
        if found.is_found() == Some(false) && !self.rewirer.is_rehearsal {
            let (method, origin) = (found.asked, self.origin(frame));
            if !self.rewirer.misses.iter().any(|miss| miss.method == method && miss.origin.run == origin.run)
            {
                self.rewirer.misses.push(Miss { method, origin });
            }
        }
    }

    /// How the trace got to the step that the frame has just recorded.
    fn origin(&self, frame: &Frame<'a>) -> Origin<'a> {
        Origin {
            steps: self.calls.iter().map(|call| &call.step).chain(frame.steps.last()).cloned().collect(),
            receivers: self.calls.iter().filter_map(|call| call.receiver).collect(),
            root: self.current_root,
            run: self.run,
            number: self.rewirer.rewrites.len(),
            is_conditional: self.guard_from_root(frame).may,
        }
    }
}

impl<'a> Rewirer<'a> {
    /// Why a change under a condition is taken not to happen.
    fn objection(&self, new: &Rewrite<'a>) -> Option<Gap> {
        let Outcome::Changed { code: new_code, .. } = new.outcome else { return None };
        if !new.origin.is_conditional {
            return None;
        }
        let is_applied = |old: &&Rewrite<'a>| matches!(old.outcome, Outcome::Changed { .. });
        let touches_same_method = |old: &Rewrite<'a>| {
            [old.method, old.source]
                .iter()
                .any(|method| method.is_some() && [new.method, new.source].contains(method))
        };
        if self
            .off_path
            .iter()
            .map(|position| &self.rewrites[*position])
            .filter(is_applied)
            .any(touches_same_method)
        {
            return Some(Gap::Alternative);
        }
        let is_repeated = |old: &Rewrite<'a>| match (new.source, old.outcome) {
            (Some(_), _) if new.source == new.method => false,
            (Some(_), _) => (old.method, old.source) == (new.method, new.source),
            (None, Outcome::Changed { code, .. }) => old.method == new.method && code == new_code,
            (None, _) => false,
        };
        self.rewrites.iter().filter(is_applied).any(is_repeated).then_some(Gap::Repeat)
    }
}
