//! The last stages of a check: the rules, the filters, then the baseline.

use rustc_hash::FxHashSet;

use super::{Analysis, BaselineChange, Error};
use crate::filter::{self, Selection};
use crate::finding::Finding;
use crate::model::Basis;
use crate::view::{ProblemView, RunView};
use crate::{check, project, query};

pub struct CheckOutcome {
    /// The findings to report, in path and line order.
    pub findings: Vec<Finding>,
    pub problems: Vec<ProblemView>,
    pub summary: RunView,
    /// What was done to the baseline's file, if it was recorded or pruned.
    pub baseline_change: Option<BaselineChange>,
}

impl Analysis<'_> {
    /// Runs the rules and the filters. Then it records, applies and prunes the baseline, as the run asks.
    pub fn check(&self) -> Result<CheckOutcome, Error> {
        let (mut selection, overview) = rayon::join(|| self.select(), || self.overview());
        let effect = match &self.run.baseline {
            Some(baseline) => baseline.settle(&mut selection, self)?,
            None => Default::default(),
        };
        Ok(CheckOutcome {
            findings: selection.findings,
            problems: self.problems(),
            summary: RunView {
                suppressed: selection.suppressed,
                in_baseline: effect.accepted,
                stale_in_baseline: effect.stale,
                ..overview
            },
            baseline_change: effect.change,
        })
    }

    /// Runs the rules, and keeps what the comments, the settings and the scope leave.
    pub fn select(&self) -> Selection {
        let evidence = &self.simulation.evidence;
        let findings = check::run(&self.simulation, &|rule| evidence.config.is_enabled(rule));
        filter::select(findings, evidence, self.is_partial())
    }

    /// What was analysed. The counts of findings are left at zero.
    fn overview(&self) -> RunView {
        let plan = &self.run.plan;
        let files: FxHashSet<_> = plan.inputs.iter().map(|input| input.file).collect();
        let unlinked = plan.programs.iter().filter(|program| program.basis == Basis::Unlinked);
        let summaries = query::summaries(&self.simulation).into_iter().zip(&plan.programs);
        let linked = summaries.filter(|(_, program)| program.basis != Basis::Unlinked);
        RunView {
            files: files.len(),
            files_in_no_target: unlinked.map(|program| plan.targets[program.root].inputs.len()).sum(),
            programs: linked.map(|(summary, _)| summary).collect(),
            ..RunView::default()
        }
    }

    /// Whether the run may have left out code that is linked with its files, so that the absence of a
    /// finding proves nothing.
    pub(super) fn is_partial(&self) -> bool {
        let project::Request { paths, targets, focus, .. } = &self.run.options.request;
        !targets.is_empty() || !focus && paths.iter().any(|path| path.is_file())
    }
}
