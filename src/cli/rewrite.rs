//! The commands that change sources, `rename` and `check --fix`, and the list of callers that precedes them.

use std::io::{self, Write};

use clap::Args;

use super::args::{BuildArgs, CheckArgs};
use super::console::Console;
use super::{Error, Status, last_run};
use crate::driver::{self, Changes, Reading};
use crate::edit;
use crate::edit::rename::{self, Rename};
use crate::query::Subject;
use crate::report::terminal::{Position, counted, printable};
use crate::source::Sources;
use crate::view::callers::CallerView;

#[derive(Debug, Args)]
pub struct RenameArgs {
    /// '-[Class(Category) selector]' or '+[Class(Category) selector]'
    #[arg(allow_hyphen_values = true)]
    subject: String,
    /// The new selector, with as many colons
    selector: String,
    /// Folders, projects or workspaces that hold all the callers
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<std::path::PathBuf>,
    /// Change the files; without this, print a diff
    #[arg(long)]
    write: bool,
    /// Rename the uses that are certain, and list the others
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    build: BuildArgs,
}

#[derive(Debug, Args)]
pub struct FixArgs {
    /// Apply the fixes that keep the intended behaviour, then report what is left
    #[arg(long, conflicts_with_all = ["write_baseline", "prune_baseline"], help_heading = "Fixes")]
    pub fix: bool,
    /// Print the fixes as a diff, and change no file
    #[arg(long, conflicts_with_all = ["write_baseline", "prune_baseline", "format"], help_heading = "Fixes")]
    pub diff: bool,
    /// Include the fixes that may change behaviour
    #[arg(long, help_heading = "Fixes")]
    pub unsafe_fixes: bool,
    /// Report only the fixes that --fix would keep, which takes another analysis
    #[arg(long, help_heading = "Fixes")]
    pub verify_fixes: bool,
}

pub fn rename(args: &RenameArgs, console: &Console) -> Result<Status, Error> {
    let path = parse_method(&args.subject)?;
    last_run::read(args.build.options(&args.paths)?, console, |reading| {
        if !reading.sees_all_callers() && !args.force {
            return Err(Error::PartialRename);
        }
        let sources = &reading.run.sources;
        let rename = rename::rename(&reading.codebase(), &path, args.selector.trim())?;
        console.remark(|out| write_obstacles(out, &rename, args.force, sources));
        if !rename.obstacles.is_empty() && !args.force {
            return Err(Error::UncertainRename(counted(rename.obstacles.len(), "place", "places")));
        }
        let mut changes = Changes::default();
        changes.add(&rename.edits, sources).map_err(driver::Error::from)?;
        deliver(&changes, args.write, console)?;
        console.remark(|out| {
            for rival in &rename.rivals {
                let at = Position(&sources.locate(rival.place)).to_string();
                let name = printable(&rival.message);
                writeln!(out, "note: {name} keeps the old name ({at}), so the losing body will now run, for its own callers")?;
            }
            let (places, files) = (counted(rename.edits.len(), "place", "places"), counted(changes.file_count(), "file", "files"));
            match args.write {
                true => writeln!(out, "Renamed {places} in {files}."),
                false => writeln!(out, "Would rename {places} in {files}; pass --write to do it."),
            }
        });
        Ok(Status::Clean)
    })
}

fn parse_method(subject: &str) -> Result<Subject, rename::Error> {
    Subject::parse(subject).ok_or_else(|| rename::Error::Subject(subject.to_owned()))
}

fn write_obstacles(
    out: &mut dyn Write,
    rename: &Rename,
    is_forced: bool,
    sources: &Sources,
) -> io::Result<()> {
    let verdict = if is_forced { "left as it is" } else { "not certain" };
    rename.obstacles.iter().try_for_each(|obstacle| {
        writeln!(
            out,
            "{}: {verdict}: {}",
            Position(&sources.locate(obstacle.place)),
            printable(&obstacle.message)
        )
    })
}

/// Writes the fixes or, under `--diff`, prints them.
pub fn fix(args: &CheckArgs, console: &Console) -> Result<(), Error> {
    let fixed = driver::fix(&args.options()?, args.fixes.unsafe_fixes)?;
    deliver(&fixed.changes, !args.fixes.diff, console)?;
    console.remark(|out| {
        let verb = if args.fixes.diff { "Would fix" } else { "Fixed" };
        let files = counted(fixed.changes.file_count(), "file", "files");
        writeln!(out, "{verb} {} in {files}.", counted(fixed.findings, "finding", "findings"))?;
        if fixed.dropped > 0 {
            writeln!(
                out,
                "Dropped {} that left the finding or added one.",
                counted(fixed.dropped, "fix", "fixes")
            )?;
        }
        Ok(())
    });
    Ok(())
}

fn deliver(changes: &Changes, writes: bool, console: &Console) -> Result<(), Error> {
    if writes {
        Ok(changes.write().map_err(driver::Error::from)?)
    } else {
        console.print(|out| out.write_all(changes.diff().as_bytes()))
    }
}

pub fn callers(subject: &str, reading: &Reading<'_>) -> Result<Vec<CallerView>, Error> {
    let subject = Subject::parse(subject).ok_or(Error::CallersOfClass)?;
    let method = subject.method.as_ref().ok_or(Error::CallersOfClass)?;
    Ok(edit::callers(&reading.codebase(), subject.class_name(), method))
}
