//! Fills the types of `view` from the simulation, for the commands that explain a launch.
//!
//! It words and arranges what `analysis` computed. It judges nothing, as `check` does, and prints nothing, as
//! `report` does.

mod calls;
mod cost;
mod coverage;
mod diff;
mod moves;
mod observed;
mod page;
mod plan;
mod program;
mod structs;
mod swizzles;
mod why;

use rayon::prelude::*;

pub use self::calls::call_trees;
pub use self::cost::{Unsymbolicated, measure};
pub use self::diff::diff;
pub use self::observed::observed;
pub use self::page::{finding_owners, with_details};
pub use self::plan::plan;
pub use self::why::{Error, MethodName, Subject, why};
use crate::analysis::Simulation;
use crate::view::{ModelView, ProgramView, SummaryView};

pub fn model(simulation: &Simulation<'_>) -> ModelView {
    let evidence = simulation.evidence;
    ModelView {
        classes: structs::classes(evidence),
        categories: structs::categories(evidence),
        constructors: structs::constructors(evidence),
        programs: programs(simulation),
        inventories: each_program(simulation, program::Program::inventory),
    }
}

pub fn programs(simulation: &Simulation<'_>) -> Vec<ProgramView> {
    each_program(simulation, program::Program::view)
}

/// A summary of each program. Every `check` asks for them, so they read no body and locate no place.
pub fn summaries(simulation: &Simulation<'_>) -> Vec<SummaryView> {
    each_program(simulation, program::Program::summary)
}

fn each_program<'s, 'a, T: Send>(
    simulation: &'s Simulation<'a>,
    view: impl Fn(program::Program<'s, 'a>) -> T + Sync,
) -> Vec<T> {
    simulation
        .launches
        .par_iter()
        .map(|launch| view(program::Program::new(simulation.evidence, launch)))
        .collect()
}
