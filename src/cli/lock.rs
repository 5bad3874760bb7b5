//! The `lock` command.

use std::path::PathBuf;

use clap::Args;

use super::args::BuildArgs;
use super::console::Console;
use super::{Error, Status, last_run};
use crate::driver::{self, LockChoice, LockRevision};
use crate::finding::listed;
use crate::report::terminal::{counted, printable};

const MAX_NAMES: usize = 8;

#[derive(Debug, Args)]
pub struct LockArgs {
    /// Write nothing, and exit 1 if the lock is out of date
    #[arg(long)]
    check: bool,
    /// Folders, projects or workspaces
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    build: BuildArgs,
}

pub fn run(args: &LockArgs, console: &Console) -> Result<Status, Error> {
    let options = driver::Options { lock: LockChoice::ToUpdate, ..args.build.options(&args.paths)? };
    last_run::read(options, console, |reading| {
        let Some(revision) = reading.revise_lock() else { return Ok(Status::CouldNotRun) };
        let say = |text: String| console.remark(|out| writeln!(out, "{}", printable(&text)));
        let name = &revision.name;
        console.problems(&reading.run.problems());
        if revision.differences.is_empty() {
            say(format!("{name} is up to date: {}.", contents(&revision)));
        } else if args.check {
            say(format!("{name} is out of date: {}.", listed(&revision.differences, MAX_NAMES)));
            say("Install the dependencies, run `loadlint lock`, and commit the file.".to_owned());
            return Ok(Status::Failed);
        } else {
            revision.save().map_err(driver::Error::from)?;
            say(format!("Wrote {name}: {}.", contents(&revision)));
        }
        if !reading.run.plan.stand_ins.keys.is_empty() {
            say("Of the dependencies that are not installed, only the versions were compared.".to_owned());
        }
        Ok(Status::Clean)
    })
}

fn contents(revision: &LockRevision) -> String {
    let entries = &revision.lock.dependencies;
    let unread: Vec<_> =
        entries.iter().filter(|it| !it.unread.is_empty()).map(|it| &it.dependency.name).collect();
    let all = counted(entries.len(), "dependency", "dependencies");
    if unread.is_empty() {
        all
    } else {
        format!("{all}; recorded as unread, in whole or in part: {}", listed(&unread, MAX_NAMES))
    }
}
