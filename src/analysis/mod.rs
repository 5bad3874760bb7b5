//! What runs before `main`.

use crate::config::Config;
use crate::model::{BuildPlan, Code, Facts, Linker, Problem};
use crate::source::Sources;

/// All that the reasoning may look at.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub plan: &'a BuildPlan,
    pub facts: &'a Facts,
    pub code: &'a dyn Code,
    pub config: &'a Config,
    pub sources: &'a Sources,
    pub linker: Linker,
}

pub struct Simulation<'a> {
    pub evidence: Evidence<'a>,
    pub problems: Vec<Problem>,
}

pub fn simulate(evidence: Evidence<'_>) -> Simulation<'_> {
    Simulation { evidence, problems: Vec::new() }
}
