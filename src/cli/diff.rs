//! The `diff` command.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::args::BuildArgs;
use super::console::Console;
use super::{Error, Status};
use crate::driver::{self, Side, Version};
use crate::report::terminal::printable;
use crate::view::{DiffView, ProblemView};
use crate::{query, report};

#[derive(Debug, Args)]
pub struct DiffArgs {
    /// A tree, a lock, or the saved JSON of `loadlint model`. With --base, the new version [default: .]
    #[arg(required_unless_present = "base")]
    old: Option<PathBuf>,
    /// A tree, a lock, or the saved JSON of `loadlint model`
    #[arg(required_unless_present = "base", conflicts_with = "base")]
    new: Option<PathBuf>,
    /// Take the old version from this git revision, with the dependencies of its loadlint.lock
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// How to print the changes
    #[arg(long, value_enum, default_value_t)]
    format: DiffFormat,
    /// Exit 1 when a file or dependency of either version was not read
    #[arg(long)]
    fail_on_incomplete: bool,
    #[command(flatten)]
    build: BuildArgs,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
enum DiffFormat {
    #[default]
    Human,
    Json,
    Markdown,
}

pub fn run(args: &DiffArgs, console: &Console) -> Result<Status, Error> {
    let (old, new) = read(args, console)?;
    let is_new = |problem: &&ProblemView| {
        let is_same =
            |old: &ProblemView| old.location.file == problem.location.file && old.message == problem.message;
        !old.problems.iter().any(is_same)
    };
    let new_problems: Vec<_> = new.problems_in_programs.iter().filter(is_new).cloned().collect();
    let mut problems = [old.problems, new.problems].concat();
    problems.sort_unstable();
    problems.dedup();
    let diff = DiffView {
        unread_in_old: old.unread,
        unread_in_new: new.unread,
        ..query::diff(&old.model, &new.model)
    };
    match args.format {
        DiffFormat::Json => console.print(|out| report::json::write(out, &diff, &problems))?,
        DiffFormat::Markdown => {
            console.print(|out| report::diff::write_markdown(out, &diff, &new_problems))?
        }
        DiffFormat::Human => {
            console.problems(&new_problems);
            console.print_styled(|out| report::diff::write_human(out, &diff))?;
        }
    }
    let fails = diff.regressed || args.fail_on_incomplete && !diff.is_complete();
    Ok(if fails { Status::Failed } else { Status::Clean })
}

fn read(args: &DiffArgs, console: &Console) -> Result<(Version, Version), Error> {
    let here = PathBuf::from(".");
    let old_path = args.old.as_ref().unwrap_or(&here);
    let new_path = args.new.as_ref().unwrap_or(old_path);
    let options = |path: &PathBuf| args.build.options(std::slice::from_ref(path));
    // An error's paths are relative to its own version, so a line before it says which version that is.
    let blame = |side: &str, name: &str| {
        console.remark(|out| writeln!(out, "The {side} version, {}, could not be read.", printable(name)));
    };
    let old_name = args.base.clone().unwrap_or_else(|| old_path.display().to_string());
    let blame_old = |_: &driver::Error| blame("old", &old_name);
    let blame_new = |_: &driver::Error| blame("new", &new_path.to_string_lossy());

    let old = match &args.base {
        Some(revision) => Side::of_revision(revision, options(old_path)?),
        None => Side::open(options(old_path)?),
    };
    let old = old.inspect_err(blame_old)?;
    let open_new = if args.base.is_some() { Side::after_revision } else { Side::open };
    let new = open_new(options(new_path)?).inspect_err(blame_new)?;
    let fallback = options(&here)?;
    Ok((
        old.analyze(&new, &fallback).inspect_err(blame_old)?,
        new.analyze(&old, &fallback).inspect_err(blame_new)?,
    ))
}
