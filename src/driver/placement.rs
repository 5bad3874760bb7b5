//! Moves each finding to the place where its reader can act, for a hook and for the formats that annotate one line.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::Reading;
use crate::filter::Scope;
use crate::finding::{Finding, Label};
use crate::project;

impl Reading<'_> {
    /// The findings in the same order, each placed on a focused file if it has one, or else in the user's own code.
    /// Baselines and `[ignore]` have been applied, so they never see the move.
    pub fn placed_for_author(&self, findings: &[Finding]) -> Vec<Finding> {
        let evidence = self.evidence();
        let (plan, scope) = (evidence.plan, Scope::new(&evidence));
        let vendored: FxHashMap<_, _> =
            plan.inputs.iter().map(|input| (input.file, plan.owners[input.owner].is_vendored)).collect();
        let rank = |label: &Label| {
            let file = label.place.file;
            // A header has no owner, so its folder decides.
            let by_folder =
                || Path::new(evidence.sources.name(file)).parent().is_some_and(project::is_in_dependency);
            let is_out_of_focus = self.run.options.request.focus && !scope.holds(file);
            (is_out_of_focus, vendored.get(&file).copied().unwrap_or_else(by_folder))
        };
        let place = |original: &Finding| {
            let mut finding = original.clone();
            let best = original.labels().min_by_key(|label| rank(label));
            if let Some(best) = best.filter(|best| **best != original.primary) {
                finding.related.retain(|label| label != best);
                finding.related.insert(0, std::mem::replace(&mut finding.primary, best.clone()));
            }
            finding
        };
        findings.iter().map(place).collect()
    }
}
