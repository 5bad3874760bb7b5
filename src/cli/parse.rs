//! Reads the arguments, and catches the two mistakes that a default command invites.

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches};

use super::args::Cli;
use crate::catalog::did_you_mean;

/// Exits on `--help`, `--version` and bad arguments.
pub fn arguments() -> Cli {
    let mut command = Cli::command();
    let matches = command.get_matches_mut();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let mistake = match matches.subcommand_name() {
        // Before a command, a flag would go to the default `check` and be lost.
        Some(name) => command
            .get_arguments()
            .filter(|flag| !flag.is_global_set() && !["help", "version"].contains(&flag.get_id().as_str()))
            .find(|flag| matches.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine))
            .map(|flag| {
                format!("'{flag}' must come after '{name}'; for a folder of that name, write './{name}'")
            }),
        None => cli.check.input.paths.first().filter(|path| !path.exists()).and_then(|path| {
            let typed = path.to_str().filter(|typed| typed.chars().all(char::is_lowercase))?;
            let suggestion = did_you_mean(typed, command.get_subcommands().map(clap::Command::get_name))?;
            Some(format!("{typed} does not exist; {}", suggestion.replacen('`', "`loadlint ", 1)))
        }),
    };
    match mistake {
        Some(message) => command.error(ErrorKind::ArgumentConflict, message).exit(),
        None => cli,
    }
}
