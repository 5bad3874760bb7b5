//! The command line: arguments in, an exit status out.

mod args;
mod check;
mod commands;
mod console;
mod defines;
mod diff;
mod parse;

use std::io;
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
    report_panics(Console::new(cli.color));
    let outcome = driver::on_workers(cli.threads, || commands::dispatch(command, &console));
    let status = outcome.map_err(Error::from).and_then(|status| status).unwrap_or_else(|error| {
        if let Error::Driver(driver::Error::NothingRead(problems)) = &error {
            console.problems(problems);
        }
        console.error(&error);
        console.hint_at_sandbox(&error.to_string());
        Status::CouldNotRun
    });
    ExitCode::from(status as u8)
}

/// A release build does not unwind, and a bug must still end with the status of a run that failed.
fn report_panics(console: Console) {
    let print_message = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        print_message(panic);
        console.error(&Error::Panicked);
        std::process::exit(Status::CouldNotRun as i32)
    }));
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
    Baseline(#[from] driver::BaselineError),
    #[error("there is no baseline to prune")]
    #[diagnostic(help("name one with --baseline FILE, or with `baseline` in loadlint.toml"))]
    NoBaseline,
    #[error("loadlint has a bug, and the run was not finished")]
    #[diagnostic(help("please report the message above; `exclude` in loadlint.toml can leave a file out"))]
    Panicked,
    #[error("the working folder cannot be read: {0}")]
    WorkingFolder(io::Error),
    #[error("{destination} cannot be written: {cause}")]
    Write { destination: String, cause: io::Error },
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
