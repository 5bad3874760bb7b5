//! The simulation as views.

use crate::analysis::Simulation;
use crate::model::RuntimeEra;
use crate::view::{ModelView, ProgramView, SummaryView, WhyView};

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub enum Error {}

pub fn model(_simulation: &Simulation<'_>) -> ModelView {
    unimplemented!()
}

pub fn programs(_simulation: &Simulation<'_>) -> Vec<ProgramView> {
    unimplemented!()
}

pub fn summaries(_simulation: &Simulation<'_>) -> Vec<SummaryView> {
    unimplemented!()
}

pub fn why(_simulation: &Simulation<'_>, _subject: &str, _era: RuntimeEra) -> Result<WhyView, Error> {
    unimplemented!()
}
