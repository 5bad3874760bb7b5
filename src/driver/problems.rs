//! Gathers the problems of all stages for the reports.

use super::{Reading, Run};
use crate::model::Problem;
use crate::source::Sources;
use crate::view::ProblemView;

impl Run {
    /// The problems of the project files.
    pub fn problems(&self) -> Vec<ProblemView> {
        located(&self.plan.problems, &self.sources)
    }
}

impl Reading<'_> {
    /// The problems of all stages. Bodies are read on demand, so ask after the rules or queries have run.
    pub fn problems(&self, in_simulation: &[Problem]) -> Vec<ProblemView> {
        let in_bodies = self.reader.problems();
        let stages = [&self.run.plan.problems, &self.facts.problems, &in_bodies, in_simulation];
        located(stages.into_iter().flatten(), &self.run.sources)
    }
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
