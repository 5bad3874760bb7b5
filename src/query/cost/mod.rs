//! Roots and owners, heaviest first, and the changes that would save most.

mod measure;
mod savings;
mod stacks;
mod symbols;

pub use self::measure::{Unsymbolicated, measure};
use super::program::Program;
use crate::analysis::{HEAVY_CALLS, RootCost, Work};
use crate::runtime::Root;
use crate::view::{CostView, Counts, EventView, OwnerCostView, RootCostView};

impl<'s, 'a> Program<'s, 'a> {
    pub fn cost(self) -> CostView {
        self.cost_with(None)
    }

    /// `times` has the measured milliseconds of each root, in launch order.
    fn cost_with(self, times: Option<&[f64]>) -> CostView {
        let mut roots = self.root_cost_views(times);
        let savings = self.savings(&roots);
        roots.sort_by(|a, b| b.weight().compare(a.weight()).then(b.saved.score.total_cmp(&a.saved.score)));
        CostView {
            roots,
            owners: self.owner_cost_views(times),
            total: counts(self.launch.total_cost()),
            savings,
            calls_followed: self.launch.calls_followed(),
            host: self.host().map(|host| host.name.to_string()),
            measured: None,
        }
    }

    /// The roots in launch order.
    fn root_cost_views(self, times: Option<&[f64]>) -> Vec<RootCostView> {
        let costs = self.launch.root_costs().into_iter().zip(self.launch.first_costs());
        let roots = self.process.roots.iter().zip(costs).enumerate();
        let views = roots.map(|(position, (root, (cost, first)))| {
            let EventView { label, kind, owner, body_read, location, .. } = self.root_event(root);
            RootCostView {
                label,
                kind,
                owner,
                body_read,
                location,
                position,
                in_host: self.is_in_host(root),
                counts: counts(cost.needs),
                saved: counts(cost.saves),
                first: counts(first),
                measured_ms: times.map(|times| rounded(times[position])),
                measured_by_file: times.is_some() && self.shares_symbol(root),
            }
        });
        views.collect()
    }

    fn owner_cost_views(self, times: Option<&[f64]>) -> Vec<OwnerCostView> {
        let owners = self.launch.owner_costs().into_iter().map(|(id, work)| {
            let owner = &self.evidence.plan.owners[id];
            let is_owned = |root: &Root<'a>| self.process.link.objects[root.object].owner == id;
            let measured_ms = times.map(|times| {
                let own = self.process.roots.iter().zip(times).filter(|(root, _)| is_owned(root));
                rounded(own.map(|(_, time)| time).sum())
            });
            let (name, vendored) = (owner.name.to_string(), owner.is_vendored);
            OwnerCostView { name, vendored, counts: counts(work), measured_ms }
        });
        let mut owners: Vec<_> = owners.collect();
        owners.sort_by(|a, b| b.weight().compare(a.weight()));
        owners
    }

    /// The app that loads this test bundle, if it is among the programs that are shown.
    fn host(self) -> Option<&'a crate::model::Program> {
        let host = self.process.link.program.host?;
        self.evidence.plan.programs.iter().find(|program| program.root == host)
    }

    /// Whether the host runs this root without the test bundle too.
    fn is_in_host(self, root: &Root<'a>) -> bool {
        let link = &self.process.link;
        let is_in_bundle = link.images[root.image].name == self.evidence.plan.targets[link.program.root].name;
        !is_in_bundle
            && self.host().is_some_and(|host| host.targets.contains(&link.objects[root.object].target))
    }

    /// The roots, heaviest first. A tie goes to the root whose removal saves more, then to the earlier one.
    pub fn ranked_roots(self) -> Vec<(&'s Root<'a>, RootCost)> {
        let mut roots: Vec<_> = self.process.roots.iter().zip(self.launch.root_costs()).collect();
        // A score is never negative, so its bits sort as it does.
        roots.sort_by_cached_key(|(_, cost)| {
            std::cmp::Reverse([cost.needs, cost.saves].map(|work| work.score().to_bits()))
        });
        roots
    }
}

/// Milliseconds to the nearest microsecond, so that sums show no rounding errors.
fn rounded(milliseconds: f64) -> f64 {
    (milliseconds * 1000.0).round().abs() / 1000.0
}

pub(super) fn counts(work: Work) -> Counts {
    let heavy_calls = HEAVY_CALLS.iter().zip(work.heavy_calls).filter(|(_, count)| *count > 0);
    Counts {
        score: work.score(),
        loads: work.loads,
        constructors: work.constructors,
        classes_realized: work.classes_realized,
        methods_prepared: work.methods_prepared,
        categories_attached: work.categories_attached,
        initializes: work.initializes,
        swizzles: work.swizzles,
        heavy_calls: heavy_calls.map(|((_, name, _), count)| ((*name).to_owned(), count)).collect(),
        calls_not_followed: work.calls_not_followed,
    }
}
