//! Roots and owners, heaviest first.

use super::program::Program;
use crate::analysis::{HEAVY_CALLS, RootCost, Work};
use crate::runtime::Root;
use crate::view::{CostView, Counts, EventView, OwnerCostView, RootCostView};

impl<'s, 'a> Program<'s, 'a> {
    pub fn cost(self) -> CostView {
        let roots = self.ranked_roots().into_iter().map(|(root, cost)| {
            let EventView { label, kind, owner, body_read, location, .. } = self.root_event(root);
            RootCostView {
                label,
                kind,
                owner,
                body_read,
                location,
                counts: counts(cost.needs),
                saved: counts(cost.saves),
            }
        });
        let owners = self.launch.owner_costs().into_iter().map(|(owner, work)| {
            let owner = &self.evidence.plan.owners[owner];
            OwnerCostView { name: owner.name.to_string(), vendored: owner.is_vendored, counts: counts(work) }
        });
        let mut owners: Vec<_> = owners.collect();
        owners.sort_by(|a, b| b.counts.score.total_cmp(&a.counts.score));
        CostView { roots: roots.collect(), owners, total: counts(self.launch.total_cost()) }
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

fn counts(work: Work) -> Counts {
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
