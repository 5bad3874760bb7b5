//! The `diff` command.

use std::path::Path;

use super::args::{BuildArgs, DiffArgs, DiffFormat};
use super::console::Console;
use super::{Error, Status};
use crate::driver::{self, Version};
use crate::report::terminal::printable;
use crate::view::DiffView;
use crate::{query, report};

pub fn run(args: &DiffArgs, console: &Console) -> Result<Status, Error> {
    let old = read("old", &args.old, &args.build, console)?;
    let new = read("new", &args.new, &args.build, console)?;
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
        DiffFormat::Markdown => console.print(|out| report::diff::write_markdown(out, &diff, &problems))?,
        DiffFormat::Human => {
            console.problems(&problems);
            console.print_styled(|out| report::diff::write_human(out, &diff))?;
        }
    }
    let fails = diff.regressed || args.fail_on_incomplete && !diff.is_complete();
    Ok(if fails { Status::Failed } else { Status::Clean })
}

/// An error's paths are relative to its own version, so a line before it says which version that is.
fn read(side: &str, path: &Path, build: &BuildArgs, console: &Console) -> Result<Version, Error> {
    let say_which = |_: &driver::Error| {
        let name = path.to_string_lossy();
        console.remark(|out| writeln!(out, "The {side} version, {}, could not be read.", printable(&name)));
    };
    Ok(Version::read(build.options(&[path.to_owned()])?).inspect_err(say_which)?)
}
