//! The `check` command.

use super::args::CheckArgs;
use super::console::Console;
use super::{Error, Status};
use crate::{driver, report};

pub fn run(args: &CheckArgs, console: &Console) -> Result<Status, Error> {
    let analysis = driver::analyze(args.input.options()?)?;
    let findings = analysis.findings();
    let sources = analysis.simulation.evidence.sources;
    console.print(|out| report::json::write_check(out, &findings, sources, &analysis.problems()))?;
    let fails = |least| findings.iter().any(|finding| finding.severity >= least);
    Ok(if args.fail_on.severity().is_some_and(fails) { Status::Failed } else { Status::Clean })
}
