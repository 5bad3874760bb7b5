//! The command line: arguments in, an exit status out.
//!
//! It asks `driver` for a result, and prints that with a renderer from `report`.

mod args;
mod check;
mod commands;
mod console;
mod defines;
mod diff;
mod last_run;
mod launch;
mod lock;
mod parse;
mod rewrite;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use self::args::Command;
use self::console::Console;
use crate::{driver, query};

/// Runs loadlint with the arguments of the process.
///
/// It is meant to be all of `main`: what it reads is left for the system to free at exit.
pub fn run() -> ExitCode {
    let cli = parse::arguments();
    let console = Console::new(cli.color);
    let command = cli.command.unwrap_or(Command::Check(cli.check));
    let outcome = catch_panic(|| driver::on_workers(cli.threads, || commands::dispatch(command, &console))?);
    let status = outcome.unwrap_or_else(|error| report_error(&error, &console));
    ExitCode::from(status as u8)
}

/// A bug must end with the status of a run that could not be done. The panic prints its own message.
fn catch_panic(command: impl FnOnce() -> Result<Status, Error>) -> Result<Status, Error> {
    catch_unwind(AssertUnwindSafe(command)).unwrap_or(Err(Error::Panicked))
}

fn report_error(error: &Error, console: &Console) -> Status {
    if let Error::Driver(driver::Error::NothingRead(problems)) = error {
        console.problems(problems);
    }
    console.error(error);
    console.hint_at_sandbox(&error.to_string());
    Status::CouldNotRun
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Clean = 0,
    Failed = 1,
    CouldNotRun = 2,
}

/// Why a run could not be done.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
enum Error {
    #[error(transparent)]
    #[diagnostic(transparent)]
    Driver(#[from] driver::Error),
    #[error(transparent)]
    #[diagnostic(transparent)]
    Query(#[from] query::Error),
    #[error(transparent)]
    #[diagnostic(transparent)]
    Recording(#[from] crate::frontend::recording::Error),
    #[error(transparent)]
    #[diagnostic(transparent)]
    Unsymbolicated(#[from] query::Unsymbolicated),
    #[error(transparent)]
    #[diagnostic(transparent)]
    Rename(#[from] crate::edit::rename::Error),
    #[error("nothing was renamed, since {0} cannot be rewritten with certainty")]
    #[diagnostic(help("--force renames the rest, and leaves those to you"))]
    UncertainRename(String),
    #[error("nothing was renamed, since --target or a single file can leave callers out")]
    #[diagnostic(help("name the project's folder, or pass --force"))]
    PartialRename,
    #[error("--callers needs a method, such as '-[Class selector]'")]
    CallersOfClass,
    #[error("loadlint has a bug, and the run was not finished")]
    #[diagnostic(help("please report the message above; `exclude` in loadlint.toml can leave a file out"))]
    Panicked,
    #[error("the working folder cannot be read: {0}")]
    WorkingFolder(io::Error),
    #[error("{destination} cannot be written: {cause}")]
    Write { destination: String, cause: io::Error },
    #[error("{name} cannot be written: {cause}")]
    Replace { name: String, cause: driver::replace::ReplaceError },
    #[error("no rule is named `{name}`")]
    NoSuchRule {
        name: String,
        #[help]
        suggestion: String,
    },
    #[error("no class or category is named `{name}`")]
    NoSuchStruct {
        name: String,
        #[help]
        suggestion: Option<String>,
    },
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_on_a_worker_becomes_an_error() {
        let command = || rayon::join(|| Ok(Status::Clean), || panic!("a bug")).0;
        assert!(matches!(catch_panic(|| driver::on_workers(None, command)?), Err(Error::Panicked)));
    }
}
