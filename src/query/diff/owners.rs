//! Gives each change to the dependency that made it, or else to the user's own code, and tells it only once.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::sides::{Side, Sides};
use crate::view::{
    DependencyChangeView, DependencyStatus, DependencyView, DiffView, EventView, InventoryView,
    ProgramDiffView, ReplacementView, SwizzleView,
};

#[derive(Default)]
pub struct Attribution {
    own: Vec<ProgramDiffView>,
    dependencies: BTreeMap<String, DependencyChangeView>,
    unread_in_both: BTreeSet<String>,
    told: Told,
}

/// The changes that have been told, each by its kind and its subject.
#[derive(Default)]
struct Told(FxHashSet<(&'static str, String)>);

impl Told {
    fn is_news(&mut self, kind: &'static str, subject: impl Into<String>) -> bool {
        self.0.insert((kind, subject.into()))
    }
}

impl Attribution {
    pub fn add(&mut self, sides: &Sides<'_, '_>, changes: &ProgramDiffView) {
        self.add_versions(sides);
        let mut own = changes.clone();
        if let (Some(old), Some(new)) = (sides.old, sides.new)
            && let (Some(before), Some(after)) = (old.inventory, new.inventory)
        {
            self.add_hazards_and_swizzles(sides, [old, new], [before, after]);
            self.take_replacements(sides, [before, after], &mut own);
        }
        self.take_launch_work(sides, &mut own);
        self.drop_repeats(&mut own);
        own.has_uneven_totals = sides.are_uneven();
        // The first program shows its totals even if all of its changes are those of dependencies.
        if own.has_changes() || self.own.is_empty() && changes.has_changes() {
            self.own.push(own);
        }
    }

    pub fn finish(self) -> DiffView {
        let has_news = |row: &DependencyChangeView| row.status != DependencyStatus::Same || row.has_effects();
        DiffView {
            own: self.own,
            dependency_names: self.dependencies.keys().cloned().collect(),
            dependencies: self.dependencies.into_values().filter(has_news).collect(),
            dependencies_unread_in_both: Vec::from_iter(self.unread_in_both),
            ..DiffView::default()
        }
    }

    fn add_versions(&mut self, sides: &Sides<'_, '_>) {
        let lists_all = sides.both().filter(|side| side.inventory.is_some()).count() == 2;
        for name in sides.both().flat_map(|side| &side.dependencies).map(|dependency| &dependency.name) {
            let [old, new] = [sides.old, sides.new].map(|side| side?.dependency(name));
            let version = |it: Option<&DependencyView>| it?.version.clone();
            let has_moved = version(old).zip(version(new)).is_some_and(|(old, new)| old != new);
            let is_unread = |it: Option<&DependencyView>| it.is_some_and(|it| !it.is_read);
            let is_left_out = sides.left_out.contains(name.as_str());
            let status = match (old, new) {
                _ if !lists_all => DependencyStatus::Same,
                _ if is_left_out && has_moved => DependencyStatus::NotAnalysed,
                (None, _) if is_unread(new) && version(new).is_some() && !sides.are_uneven() => {
                    DependencyStatus::NotAnalysed
                }
                _ if is_left_out => DependencyStatus::Same,
                (None, _) => DependencyStatus::Added,
                (_, None) => DependencyStatus::Removed,
                _ if has_moved => DependencyStatus::Updated,
                _ => DependencyStatus::Same,
            };
            if status == DependencyStatus::Same && is_unread(old) && is_unread(new) {
                self.unread_in_both.insert(name.clone());
            }
            let row = self.dependencies.entry(name.clone()).or_default();
            if row.status == DependencyStatus::Same {
                (row.name, row.status) = (name.clone(), status);
                (row.old_version, row.new_version) = (version(old), version(new));
            }
        }
    }

    fn add_hazards_and_swizzles(
        &mut self,
        sides: &Sides<'_, '_>,
        [old, new]: [&Side<'_>; 2],
        [before, after]: [&InventoryView; 2],
    ) {
        let is_compared = |owner: &str| !sides.left_out.contains(owner);
        let known: FxHashSet<_> = before.hazards.iter().collect();
        for hazard in after.hazards.iter().filter(|it| is_compared(&it.owner) && !known.contains(it)) {
            if let Some(row) =
                self.dependencies.get_mut(&hazard.owner).filter(|row| !row.hazards.contains(hazard))
            {
                row.hazards.push(hazard.clone());
            }
        }
        // A swizzle is known by its method. One whose method is not known has only its root.
        let key = |it: &SwizzleView| format!("{} {}", it.owner, it.method.as_ref().unwrap_or(&it.root));
        let known: FxHashSet<_> = old.program.swizzles.iter().map(key).collect();
        for swizzle in
            new.program.swizzles.iter().filter(|it| is_compared(&it.owner) && !known.contains(&key(it)))
        {
            if let Some(row) = self.dependencies.get_mut(&swizzle.owner)
                && self.told.is_news("swizzle", key(swizzle))
            {
                row.swizzles.push(swizzle.clone());
            }
        }
    }

    /// Moves the contests that a dependency has joined or left from the user's changes to that dependency's.
    fn take_replacements(
        &mut self,
        sides: &Sides<'_, '_>,
        [before, after]: [&InventoryView; 2],
        own: &mut ProgramDiffView,
    ) {
        let key = |it: &ReplacementView| format!("{} {} {:?}", it.method, it.winner, it.loser);
        let mut taken = FxHashSet::default();
        for (inventory, other, is_new) in [(after, before, true), (before, after, false)] {
            let known: FxHashSet<_> = other.replacements.iter().map(key).collect();
            for replacement in inventory.replacements.iter().filter(|it| !known.contains(&key(it))) {
                let Some(name) = self.responsible_for(replacement, sides) else { continue };
                let is_first = taken.insert(replacement.method.clone());
                let Some(row) = self.dependencies.get_mut(name) else { continue };
                if is_new && self.told.is_news("replacement", key(replacement)) {
                    row.replacements.push(replacement.clone());
                } else if !is_new && is_first && self.told.is_news("resolution", &replacement.method) {
                    row.resolved.push(replacement.method.clone());
                }
            }
        }
        // Among the same owners, a contest can still gain a definition or get another winner.
        let reshuffled = own
            .new_collisions
            .iter()
            .map(|it| &it.method)
            .chain(own.changed_winners.iter().map(|it| &it.method));
        let eased = own.resolved_collisions.iter().map(|it| &it.method);
        for (method, is_eased) in reshuffled.map(|it| (it, false)).chain(eased.map(|it| (it, true))) {
            let contests = after.replacements.iter().filter(|it| it.method == *method);
            let Some(name) = contests.filter_map(|it| self.responsible_for(it, sides)).next() else {
                continue;
            };
            if let Some(row) = self.dependencies.get_mut(name)
                && taken.insert(method.clone())
                && self.told.is_news("reshuffle", method)
            {
                if is_eased { &mut row.resolved } else { &mut row.reshuffled }.push(method.clone());
            }
        }
        own.new_collisions.retain(|contest| !taken.contains(&contest.method));
        own.resolved_collisions.retain(|contest| !taken.contains(&contest.method));
        own.changed_winners.retain(|change| !taken.contains(&change.method));
    }

    /// The party whose version has changed. Failing that, the winner, unless the user's own code is involved.
    fn responsible_for<'r>(
        &self,
        replacement: &'r ReplacementView,
        sides: &Sides<'_, '_>,
    ) -> Option<&'r str> {
        let parties = || std::iter::once(&replacement.winner).chain(&replacement.loser).map(String::as_str);
        if parties().any(|name| sides.left_out.contains(name)) {
            return None;
        }
        let has_changed =
            |name: &&str| self.dependencies.get(*name).is_some_and(|it| it.status != DependencyStatus::Same);
        let are_all_dependencies = parties().all(|name| self.dependencies.contains_key(name));
        parties().find(has_changed).or(are_all_dependencies.then_some(replacement.winner.as_str()))
    }

    fn take_launch_work(&mut self, sides: &Sides<'_, '_>, own: &mut ProgramDiffView) {
        let Self { dependencies, told, .. } = self;
        let roots: Vec<_> = sides.both().flat_map(|side| &side.program.cost.roots).collect();
        let owner_of =
            |label: &str| roots.iter().find(|root| root.label == label).map_or("", |root| &root.owner);
        // A class belongs with the root that has it realized, where its reason names one.
        let cause_of = |reason: &str| {
            reason.split_once(" by ").map(|(_, root)| owner_of(root)).filter(|it| !it.is_empty())
        };
        let mut take = |kind, owner: &str, subject: &str, add: &dyn Fn(&mut DependencyChangeView)| {
            let Some(row) = dependencies.get_mut(owner) else { return false };
            if told.is_news(kind, format!("{owner} {subject}")) {
                add(row);
            }
            true
        };
        own.added.retain(|it| {
            !take("added", &it.owner, &format!("{} {}", it.label, it.location.file), &|row| {
                row.added.push(it.clone())
            })
        });
        own.removed.retain(|it| {
            !take("removed", &it.owner, &format!("{} {}", it.label, it.location.file), &|row| {
                row.removed.push(it.clone())
            })
        });
        own.changed_work.retain(|it| {
            let subject = format!("{} {}", it.label, it.kind);
            !take("work", owner_of(&it.label), &subject, &|row| row.changed_work.push(it.clone()))
        });
        own.reordered.retain(|it| {
            !take("move", owner_of(&it.label), &it.label, &|row| row.reordered.push(it.label.clone()))
        });
        own.newly_realized.retain(|it| {
            let owner = cause_of(&it.reason).unwrap_or(&it.owner);
            !take("class", owner, &it.class, &|row| row.newly_realized.push(it.class.clone()))
        });
        own.no_longer_realized
            .retain(|it| !take("lazy", cause_of(&it.reason).unwrap_or(&it.owner), &it.class, &|_| ()));
    }

    /// Drops what an earlier program has told, and what another row of the same program implies.
    fn drop_repeats(&mut self, own: &mut ProgramDiffView) {
        let told = &mut self.told;
        let has_load = |events: &[EventView], class: &str| {
            events.iter().any(|event| event.label == format!("+[{class} load]"))
        };
        own.newly_realized
            .retain(|it| !has_load(&own.added, &it.class) && told.is_news("own class", &it.class));
        own.no_longer_realized
            .retain(|it| !has_load(&own.removed, &it.class) && told.is_news("own lazy", &it.class));
        own.added.retain(|it| told.is_news("own added", format!("{} {:?}", it.label, it.location)));
        own.removed.retain(|it| told.is_news("own removed", format!("{} {:?}", it.label, it.location)));
        own.changed_work.retain(|it| told.is_news("own work", format!("{} {}", it.label, it.kind)));
        own.reordered.retain(|it| told.is_news("own move", &it.label));
        own.new_collisions.retain(|it| told.is_news("own contest", &it.method));
        own.changed_winners.retain(|it| told.is_news("own contest", &it.method));
        own.resolved_collisions.retain(|it| told.is_news("own resolution", &it.method));
    }
}
