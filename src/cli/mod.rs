//! The command line: arguments in, an exit status out.

mod args;
mod check;
mod commands;
mod console;
mod defines;

use std::io;
use std::process::ExitCode;

use clap::Parser;

use self::args::{Cli, Command};
use self::console::Console;
use crate::{driver, query};

/// Runs loadlint with the arguments of the process.
///
/// It is meant to be all of `main`: what it reads is left for the system to free at exit.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    let console = Console::new(cli.color);
    let command = cli.command.unwrap_or(Command::Check(cli.check));
    let outcome = driver::on_workers(cli.threads, || commands::dispatch(command, &console));
    let status = outcome.map_err(Error::from).and_then(|status| status).unwrap_or_else(|error| {
        if let Error::Driver(driver::Error::NothingRead(problems)) = &error {
            console.problems(problems);
        }
        console.error(&error);
        Status::CouldNotRun
    });
    ExitCode::from(status as u8)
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
    #[error("the working folder cannot be read: {0}")]
    WorkingFolder(io::Error),
    #[error("{destination} cannot be written: {cause}")]
    Write { destination: String, cause: io::Error },
    #[error("no class or category is named `{name}`")]
    NoSuchStruct {
        name: String,
        #[help]
        suggestion: Option<String>,
    },
}
