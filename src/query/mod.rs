//! The simulation as views.

mod diff;
mod structs;

pub use self::diff::diff;
mod plan;

pub use self::plan::plan;
use crate::analysis::Simulation;
use crate::model::RuntimeEra;
use crate::view::{ModelView, ProgramView, SummaryView, WhyView};

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub enum Error {}

pub fn model(simulation: &Simulation<'_>) -> ModelView {
    let evidence = simulation.evidence;
    ModelView {
        classes: structs::classes(evidence),
        categories: structs::categories(evidence),
        constructors: structs::constructors(evidence),
        programs: programs(simulation),
    }
}

pub fn programs(_simulation: &Simulation<'_>) -> Vec<ProgramView> {
    Vec::new()
}

pub fn summaries(_simulation: &Simulation<'_>) -> Vec<SummaryView> {
    Vec::new()
}

pub fn why(_simulation: &Simulation<'_>, _subject: &str, _era: RuntimeEra) -> Result<WhyView, Error> {
    unimplemented!()
}
