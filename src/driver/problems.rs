//! Gathers the problems of all stages for the reports.

use rustc_hash::FxHashSet;

use super::{Analysis, Run};
use crate::analysis::Evidence;
use crate::model::{BuildPlan, Facts, Problem, Unit};
use crate::source::Sources;
use crate::view::ProblemView;

impl Run {
    /// The problems of the project files.
    pub fn problems(&self) -> Vec<ProblemView> {
        located(&self.plan.problems, &self.sources)
    }
}

impl Analysis<'_> {
    /// The problems of all stages. Bodies are read on demand, so ask after the rules or queries have run.
    pub fn problems(&self) -> Vec<ProblemView> {
        let Evidence { plan, facts, sources, .. } = self.simulation.evidence;
        let in_bodies = (self.body_problems)();
        let stages = [&plan.problems, &facts.problems, &in_bodies, &self.simulation.problems];
        located(stages.into_iter().flatten(), sources)
    }
}

/// Whether every input was a problem and gave nothing. Such a run must not look clean.
pub fn read_nothing(plan: &BuildPlan, facts: &Facts) -> bool {
    let troubled: FxHashSet<_> = facts.problems.iter().map(|problem| problem.place.file).collect();
    let is_lost = |unit: &Unit| unit.places().next().is_none() && troubled.contains(&unit.file);
    !plan.inputs.is_empty() && !troubled.is_empty() && facts.units.iter().all(is_lost)
}

/// The problems in path and line order, each once.
pub fn located<'a>(problems: impl IntoIterator<Item = &'a Problem>, sources: &Sources) -> Vec<ProblemView> {
    let view = |problem: &Problem| ProblemView {
        location: sources.locate(problem.place),
        message: problem.message.clone(),
    };
    let mut views: Vec<_> = problems.into_iter().map(view).collect();
    views.sort_unstable();
    views.dedup();
    views
}
