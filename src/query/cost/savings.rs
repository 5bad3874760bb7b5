//! The changes that would save most. Each takes one root, or the many small ones of one owner, out of the launch.

use super::{counts, rounded};
use crate::analysis::RootCost;
use crate::model::OrderedMap;
use crate::query::program::Program;
use crate::view::{Counts, EventKind, RootCostView, SavingView};

/// A root is a change of its own when it has this share of what its owner's roots of that kind cost.
const STANDS_OUT: f64 = 0.2;

/// What to do about each kind of heavy call, the heaviest kind first.
const HEAVY_CALL_ACTIONS: [(&str, &str); 5] = [
    ("class-scan", "replace the scan of all classes with a list"),
    ("blocking", "move the waiting to first use"),
    ("io", "move the I/O to first use"),
    ("ui", "move the UI work to after launch"),
    ("concurrency", "start the background work after launch"),
];

type Group<'r> = Vec<&'r RootCostView>;

impl Program<'_, '_> {
    /// The changes, best first. `roots` are in launch order, and each that is not the host's is in one change.
    pub(super) fn savings(self, roots: &[RootCostView]) -> Vec<SavingView> {
        let mut families = OrderedMap::<_, Group<'_>>::default();
        for root in roots.iter().filter(|root| !root.in_host) {
            families.entry((&root.owner, root.kind == EventKind::Load)).or_default().push(root);
        }
        let families: Vec<_> = families.into_values().collect();
        let costs = self.costs_of(&families);
        let groups: Vec<_> =
            families.into_iter().zip(costs).flat_map(|(family, cost)| self.split(family, cost)).collect();
        let costs = self.costs_of(&groups);
        let mut savings: Vec<_> =
            groups.iter().zip(costs).map(|(group, cost)| self.saving(group, cost)).collect();
        savings.sort_by(|a, b| b.weight().compare(a.weight()));
        savings
    }

    fn costs_of(self, groups: &[Group<'_>]) -> Vec<RootCost> {
        self.launch.group_costs(&groups.iter().map(|group| positions(group)).collect::<Vec<_>>())
    }

    /// Gives each root that stands out a group of its own, and leaves the rest as one.
    fn split<'r>(self, family: Group<'r>, cost: RootCost) -> Vec<Group<'r>> {
        let time: f64 = family.iter().filter_map(|root| root.measured_ms).sum();
        let score = cost.saves.score();
        let stands_out = |root: &RootCostView| {
            let is_heavy = !root.saved.heavy_calls.is_empty() || root.saved.swizzles > 0;
            let is_own_load = root.kind == EventKind::Load && !self.is_vendored(root);
            (is_heavy && is_own_load)
                || root.saved.score > STANDS_OUT * score
                || root.measured_ms.is_some_and(|own| own > STANDS_OUT * time)
        };
        // The time of a file's C++ initializers is known only for all of them, so they stay together.
        let mut parts = OrderedMap::<_, Group<'r>>::default();
        for root in family {
            let position = (!root.measured_by_file).then_some(root.position);
            parts.entry((self.process.roots[root.position].object, position)).or_default().push(root);
        }
        let (mut groups, rest): (Vec<_>, Vec<_>) =
            parts.into_values().partition(|part| part.iter().any(|root| stands_out(root)));
        groups.extend((!rest.is_empty()).then(|| rest.concat()));
        groups
    }

    fn is_vendored(self, root: &RootCostView) -> bool {
        self.owner(self.process.roots[root.position].object).is_vendored
    }

    fn saving(self, group: &[&RootCostView], cost: RootCost) -> SavingView {
        let heaviest =
            group.iter().min_by(|a, b| b.weight().compare(a.weight())).expect("a group has a root");
        let label = match (group.len(), heaviest.kind) {
            (1, _) => heaviest.label.clone(),
            (count, EventKind::Load) => format!("{count} +load methods"),
            (count, _) => format!("{count} initializers"),
        };
        let (saved, vendored) = (counts(cost.saves), self.is_vendored(heaviest));
        let action = action(heaviest.kind, &saved);
        let mut advice = match vendored {
            true => format!("Ask its authors to {action}, or patch or drop the dependency."),
            false => format!("{}{}.", action[..1].to_uppercase(), &action[1..]),
        };
        if group.iter().any(|root| !root.body_read) {
            advice += " Some of the code was not read, so this may save more.";
        }
        SavingView {
            label,
            owner: heaviest.owner.clone(),
            vendored,
            heaviest: heaviest.label.clone(),
            location: heaviest.location.clone(),
            roots: positions(group),
            counts: counts(cost.needs),
            saved,
            measured_ms: group.iter().map(|root| root.measured_ms).sum::<Option<f64>>().map(rounded),
            advice,
        }
    }
}

fn positions(group: &[&RootCostView]) -> Vec<usize> {
    group.iter().map(|root| root.position).collect()
}

/// What to do, by the heaviest kind of work that it would save.
fn action(kind: EventKind, saved: &Counts) -> &'static str {
    let heavy = HEAVY_CALL_ACTIONS.into_iter().find(|(kind, _)| saved.heavy_calls.contains_key(*kind));
    match (heavy, kind) {
        (Some((_, action)), _) => action,
        _ if saved.swizzles > 0 => "swizzle when the feature is first used",
        (None, EventKind::CxxInitializer) => "use constexpr or function-local statics for the globals",
        (None, EventKind::Constructor) => "call the setup from the code that needs it",
        (None, EventKind::Load | EventKind::Initialize) => "replace +load with setup on first use",
    }
}
