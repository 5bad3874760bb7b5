//! Compares the simulated `+load` methods with those that a real launch logged.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::moves::longest_rising_run;
use super::program::Program;
use crate::analysis::Simulation;
use crate::model::LoggedLoad;
use crate::runtime::{ClassRef, Holder, Naming, Root, RootKind};
use crate::view::{EventView, LoggedLoadView, ObservedView, SimulatedLoadView};

/// The prefixes that mark a class as Apple's even where the table of system classes lacks it.
const APPLE_PREFIXES: [&str; 2] = ["NS", "UI"];

/// The comparison for the program that fits the log best. A test bundle wins only if its own code ran.
pub fn observed(simulation: &Simulation<'_>, log: &[LoggedLoad]) -> Option<ObservedView> {
    let views = super::each_program(simulation, |program| {
        let is_test = program.evidence.plan.targets[program.process.link.program.root].is_test;
        (program.compare_with(log), is_test)
    });
    let best = views.into_iter().min_by_key(|(view, is_test)| {
        let found = view.matched.len() + view.reordered.len();
        (std::cmp::Reverse(found), *is_test, view.not_observed.len(), view.reordered.len())
    });
    best.map(|(view, _)| view)
}

impl<'a> Program<'_, 'a> {
    fn compare_with(self, log: &[LoggedLoad]) -> ObservedView {
        let roots = &self.process.roots;
        let root_of_entry = self.pair_with(log);
        let ran: Vec<usize> = root_of_entry.iter().flatten().copied().collect();
        let in_order = longest_rising_run(&ran);
        let mut in_log = vec![None; roots.len()];
        let paired = log.iter().zip(&root_of_entry).filter_map(|(entry, root)| Some((entry, (*root)?)));
        for (turn, (entry, root)) in paired.enumerate() {
            in_log[root] = Some((turn, entry));
        }

        let program = self.process.link.program.name.to_string();
        let mut view = ObservedView { program, order: self.order(), ..ObservedView::default() };
        let mut previous = None;
        for (position, root) in roots.iter().enumerate().filter(|(_, root)| root.load().is_some()) {
            let EventView { label, owner, location, .. } = self.root_event(root);
            let mut load = SimulatedLoadView {
                label,
                owner,
                location,
                number: position + 1,
                logged: None,
                simulated_after: None,
                ran_after: None,
            };
            let Some((turn, entry)) = in_log[position] else {
                view.not_observed.push(load);
                continue;
            };
            load.logged = Some(logged(entry));
            load.simulated_after = previous.replace(load.label.clone());
            load.ran_after = turn.checked_sub(1).map(|before| self.labels().root(&roots[ran[before]]));
            let list = if in_order.contains(&turn) { &mut view.matched } else { &mut view.reordered };
            list.push(load);
        }

        let first_own = root_of_entry.iter().position(Option::is_some).unwrap_or(log.len());
        let system_end = self.end_of_system_loads(&log[..first_own]);
        for (index, entry) in log.iter().enumerate().filter(|(index, _)| root_of_entry[*index].is_none()) {
            let is_system = self.is_apples(entry) || (index < system_end && self.may_be_apples(entry));
            let list = if is_system { &mut view.system } else { &mut view.unknown };
            list.push(logged(entry));
        }
        view
    }

    /// The root of each entry of the log. The real linker may merge categories otherwise than the simulated one,
    /// so names that differ only in that way are paired last.
    fn pair_with(self, log: &[LoggedLoad]) -> Vec<Option<usize>> {
        let mut waiting = FxHashMap::<&str, VecDeque<usize>>::default();
        for (position, root) in self.process.roots.iter().enumerate() {
            if let Some(load) = root.load() {
                let class = self.process.name(self.process.class_holding(load.holder));
                waiting.entry(class).or_default().push_back(position);
            }
        }
        let mut root_of_entry = vec![None; log.len()];
        for is_same in [Self::is_logged_as, Self::may_be_logged_as] {
            for (entry, root) in log.iter().zip(&mut root_of_entry).filter(|(_, root)| root.is_none()) {
                let Some(candidates) = waiting.get_mut(entry.class.as_str()) else { continue };
                let found = candidates.iter().position(|it| is_same(self, &self.process.roots[*it], entry));
                *root = found.and_then(|index| candidates.remove(index));
            }
        }
        root_of_entry
    }

    fn is_logged_as(self, root: &Root<'a>, entry: &LoggedLoad) -> bool {
        match root.kind {
            RootKind::CategoryLoad(load) => {
                self.process.labels(Naming::Finding).holder(load.holder) == entry.holder()
            }
            RootKind::ClassLoad(_) | RootKind::Initializer(_) => entry.category.is_none(),
        }
    }

    /// A linker folds a category into its class, or joins categories under the name of one or, as lld does, of all.
    fn may_be_logged_as(self, root: &Root<'a>, entry: &LoggedLoad) -> bool {
        let Some(load) = root.load() else { return false };
        let class = self.process.class_holding(load.holder);
        let Some(names) = &entry.category else { return matches!(class, ClassRef::Own(_)) };
        let labels = self.process.labels(Naming::Finding);
        let is_named = |holder: &str| names.split('|').any(|name| holder.ends_with(&format!("({name})")));
        let image = |holder: Holder| self.process.link.objects[self.process.object_of(holder)].image;
        let is_merged_sibling = |holder: Holder| {
            image(holder) == image(load.holder)
                && self.process.members(holder).load().is_none()
                && is_named(&labels.holder(holder))
        };
        is_named(&labels.origin(load))
            || (load.is_in_category() && self.process.holders(class).any(is_merged_sibling))
    }

    /// How many of the first entries come from the system's images, which dyld mostly initializes first.
    fn end_of_system_loads(self, before_own: &[LoggedLoad]) -> usize {
        let certain = before_own.iter().rposition(|entry| self.is_apples(entry)).map_or(0, |last| last + 1);
        let likely = before_own.iter().take_while(|entry| self.is_apples(entry) || self.may_be_apples(entry));
        certain.max(likely.count())
    }

    /// The log names no image, so names decide. Anyone may add a category to Apple's classes.
    fn is_apples(self, entry: &LoggedLoad) -> bool {
        self.is_apple_name(&entry.class) && entry.category.as_ref().is_none_or(|name| *name == entry.class)
    }

    fn may_be_apples(self, entry: &LoggedLoad) -> bool {
        self.is_apple_name(&entry.class) || entry.class.starts_with('_')
    }

    fn is_apple_name(self, class: &str) -> bool {
        let has_prefix = |prefix: &&str| {
            let rest = class.trim_start_matches('_').strip_prefix(*prefix);
            rest.is_some_and(|rest| rest.starts_with(|letter: char| letter.is_ascii_uppercase()))
        };
        APPLE_PREFIXES.iter().any(has_prefix) || self.process.system.class_provider(class).is_some()
    }
}

fn logged(entry: &LoggedLoad) -> LoggedLoadView {
    LoggedLoadView { label: format!("+[{} load]", entry.holder()), log_line: entry.line }
}
