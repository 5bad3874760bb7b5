//! The last stages of a check: the rules, the filters, then the baseline.

use rustc_hash::FxHashSet;

use super::programs::{self, CheckedPrograms};
use super::{BaselineChange, BaselineFile, Error, Reading, Run, baseline, other_build, siblings};
use crate::filter::{self, Selection};
use crate::finding::Finding;
use crate::model::{Basis, BuildPlan, Problem};
use crate::view::{ProblemView, RunView, SummaryView};
use crate::{check, project};

pub struct CheckOutcome {
    /// The findings to report, in path and line order.
    pub findings: Vec<Finding>,
    pub problems: Vec<ProblemView>,
    pub summary: RunView,
    /// What was done to the baseline's file, if it was recorded or pruned.
    pub baseline_change: Option<BaselineChange>,
    /// The dependencies and files of the checked programs that were not read, or not in full.
    pub unread: Vec<String>,
    /// The files that `--focus` names and of which nothing could be read.
    pub unread_in_focus: Vec<String>,
}

/// The result of the rules and the filters, before any baseline.
pub(super) struct Selected {
    pub selection: Selection,
    summaries: Vec<SummaryView>,
    in_simulation: Vec<Problem>,
}

impl Reading<'_> {
    /// Runs the rules and the filters. Then it records, applies and prunes the baseline, as the run asks.
    pub fn check(&self) -> Result<CheckOutcome, Error> {
        let Selected { mut selection, summaries, in_simulation } = self.select();
        other_build::spare_needed_suppressions(&mut selection.findings, self.run);
        let effect = match &self.run.baseline {
            Some(file) => baseline::settle(file, &mut selection, self)?,
            None => Default::default(),
        };
        self.credit_lock(&mut selection.findings);
        self.count_misled_callers(&mut selection.findings);
        Ok(CheckOutcome {
            findings: selection.findings,
            problems: self.problems(&in_simulation),
            summary: RunView {
                suppressed: selection.suppressed,
                in_baseline: effect.accepted,
                stale_in_baseline: effect.stale,
                unpaired_libraries: siblings::unpaired_libraries(&self.run.plan, &self.run.sources),
                ..overview(&self.run.plan, summaries)
            },
            baseline_change: effect.change,
            unread: self.unread_parts(&in_simulation),
            unread_in_focus: self.unread_in_focus(),
        })
    }

    /// Runs the rules, and keeps what the comments, the settings and the scope leave.
    pub(super) fn select(&self) -> Selected {
        let (run, evidence) = (self.run, self.evidence());
        let CheckedPrograms { mut findings, summaries, problems } = programs::check_all(evidence);
        // A hook reports on the settings only when they are among its files.
        if !run.options.request.focus || run.plan.scope.is_none() {
            findings.extend(check::budget_names(evidence, || run.plans_of_usual_configurations()));
        }
        let selection = filter::select(findings, &evidence, run.is_partial());
        Selected { selection, summaries, in_simulation: problems }
    }
}

impl Run {
    /// Whether the run may have left out code that is linked with its files, so that the absence of a
    /// finding proves nothing.
    pub(super) fn is_partial(&self) -> bool {
        let request = &self.options.request;
        !request.targets.is_empty() || !request.focus && request.paths.iter().any(|path| path.is_file())
    }

    /// The plan of all the programs that the settings or the baseline are about, whatever the paths and `--target` select.
    pub(super) fn plan_of_whole_project(&self, configuration: Option<&str>) -> Option<BuildPlan> {
        let Self { config, sources, options, .. } = self;
        let paths = &options.request.paths;
        let settings_folder = config.file_folder();
        let mut roots = settings_folder.into_iter().chain(self.baseline.as_ref().map(BaselineFile::folder));
        let root = roots.find(|root| paths.iter().all(|path| path.starts_with(root)));
        let request = project::Request {
            paths: root.map_or_else(|| paths.clone(), |root| vec![root.to_owned()]),
            configuration: configuration.map(str::to_owned),
            ..Default::default()
        };
        project::plan(&request, config, sources).ok()
    }

    /// Some dependencies are linked only in Debug.
    fn plans_of_usual_configurations(&self) -> Vec<BuildPlan> {
        [None, Some("Debug")].into_iter().filter_map(|name| self.plan_of_whole_project(name)).collect()
    }
}

/// What was analysed. The counts of findings are left at zero.
fn overview(plan: &BuildPlan, summaries: Vec<SummaryView>) -> RunView {
    let files: FxHashSet<_> = plan.inputs.iter().map(|input| input.file).collect();
    let unlinked = plan.programs.iter().filter(|program| program.basis == Basis::Unlinked);
    let linked =
        summaries.into_iter().zip(&plan.programs).filter(|(_, program)| program.basis != Basis::Unlinked);
    RunView {
        files: files.len(),
        files_in_no_target: unlinked.map(|program| plan.targets[program.root].inputs.len()).sum(),
        programs: linked.map(|(summary, _)| summary).collect(),
        ..RunView::default()
    }
}
