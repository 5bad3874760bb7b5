//! `cost`, `order` and `swizzles`. The first two can set a recording of a real launch beside the simulation.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::Error;
use super::args::ViewArgs;
use super::commands::{analyze, show};
use super::console::Console;
use crate::analysis::Simulation;
use crate::frontend::recording::{read_load_log, read_profile};
use crate::model::Profile;
use crate::query;
use crate::report::views;
use crate::view::{ObservedView, ProgramView};

#[derive(Debug, Args)]
pub struct CostArgs {
    /// Print only the N changes that would save most
    #[arg(long, value_name = "N")]
    top: Option<NonZeroUsize>,
    #[command(flatten)]
    profile: ProfileArgs,
    #[command(flatten)]
    view: ViewArgs,
}

#[derive(Debug, Args)]
pub struct OrderArgs {
    /// Compare with the log of a launch with OBJC_PRINT_LOAD_METHODS=YES
    #[arg(long, value_name = "FILE")]
    observed: Option<PathBuf>,
    #[command(flatten)]
    view: ViewArgs,
}

#[derive(Debug, Args)]
pub struct ProfileArgs {
    /// Rank by measured time: the time-profile table of `xctrace export`, or folded stacks
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
}

/// The three commands have the same JSON, and differ in what they print for people.
#[derive(Serialize)]
struct Launches {
    programs: Vec<ProgramView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    observed: Option<ObservedView>,
}

impl ProfileArgs {
    /// Commands call this first, so that a bad profile is refused before any source is read.
    pub fn read(&self) -> Result<Option<Profile>, Error> {
        Ok(self.profile.as_deref().map(read_profile).transpose()?)
    }
}

/// The view of each program, with the times of the profile if there is one.
pub fn measured_programs(
    simulation: &Simulation<'_>,
    profile: Option<&Profile>,
) -> Result<Vec<ProgramView>, Error> {
    let mut programs = query::programs(simulation);
    if let Some(profile) = profile {
        query::measure(simulation, &mut programs, profile)?;
    }
    Ok(programs)
}

pub fn cost(args: &CostArgs, console: &Console) -> Result<(), Error> {
    let profile = args.profile.read()?;
    analyze(&args.view.input, console, |reading, simulation| {
        let mut list =
            Launches { programs: measured_programs(simulation, profile.as_ref())?, observed: None };
        if let Some(top) = args.top {
            list.programs.iter_mut().for_each(|program| program.cost.savings.truncate(top.get()));
        }
        let write = if args.top.is_some() { views::write_top_changes } else { views::write_cost };
        let problems = reading.problems(&simulation.problems);
        show(console, args.view.format, &list, &problems, |out| write(out, &list.programs))
    })
}

pub fn order(args: &OrderArgs, console: &Console) -> Result<(), Error> {
    let log = args.observed.as_deref().map(read_load_log).transpose()?;
    analyze(&args.view.input, console, |reading, simulation| {
        let observed = log.and_then(|log| query::observed(simulation, &log));
        let list = Launches { programs: query::programs(simulation), observed };
        let compared = list.observed.as_ref().and_then(|observed| {
            Some((observed, list.programs.iter().find(|program| program.name == observed.program)?))
        });
        show(
            console,
            args.view.format,
            &list,
            &reading.problems(&simulation.problems),
            |out| match compared {
                Some((observed, program)) => views::write_observed(out, observed, program),
                None => views::write_order(out, &list.programs),
            },
        )
    })
}

pub fn swizzles(view: &ViewArgs, console: &Console) -> Result<(), Error> {
    analyze(&view.input, console, |reading, simulation| {
        let list = Launches { programs: query::programs(simulation), observed: None };
        let problems = reading.problems(&simulation.problems);
        show(console, view.format, &list, &problems, |out| views::write_swizzles(out, &list.programs))
    })
}
