//! Reads what was recorded of a real launch: time profiles, and the runtime's log of `+load` methods.

mod folded;
mod load_log;
mod xctrace;

use std::path::Path;

use crate::model::{LoggedLoad, Profile};
use crate::source::{NOT_TEXT, is_text, read_bytes};

const MAX_BYTES: u64 = 1 << 30;

const PROFILE_HELP: &str = "give folded stacks, or the output of `xctrace export --input Launch.trace --xpath \
     '/trace-toc/run[1]/data/table[@schema=\"time-profile\"]'`";
const LOG_HELP: &str =
    "set OBJC_PRINT_LOAD_METHODS=YES in the scheme's environment, launch once, and save the console's text";

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("{file} {cause}")]
pub struct Error {
    file: String,
    cause: String,
    #[help]
    help: String,
}

/// Reads the XML of `xctrace export`, or folded stacks.
pub fn read_profile(path: &Path) -> Result<Profile, Error> {
    read(path, PROFILE_HELP, |text| {
        let parse = if text.trim_start().starts_with('<') { xctrace::parse } else { folded::parse };
        let profile = parse(text)?;
        if profile.processes.iter().all(|process| process.samples.is_empty()) {
            return Err("holds no samples".to_owned());
        }
        Ok(Profile { file: path.display().to_string(), ..profile })
    })
}

/// Reads the output of `OBJC_PRINT_LOAD_METHODS`.
pub fn read_load_log(path: &Path) -> Result<Vec<LoggedLoad>, Error> {
    read(path, LOG_HELP, load_log::parse)
}

fn read<T>(path: &Path, help: &str, parse: impl FnOnce(&str) -> Result<T, String>) -> Result<T, Error> {
    let error = |cause| Error { file: path.display().to_string(), cause, help: help.to_owned() };
    if path.is_dir() {
        return Err(error("is a folder".to_owned()));
    }
    let bytes = read_bytes(path, MAX_BYTES).map_err(|cause| error(cause.to_string()))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    if !is_text(&text) {
        return Err(error(NOT_TEXT.to_owned()));
    }
    parse(&text).map_err(error)
}

/// The lines with their numbers from 1, whichever line ends the text has.
fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

/// A frame's name as a symbol, unless it only stands for an address.
fn symbol(name: &str) -> Option<String> {
    let is_unnamed = name.starts_with("0x") || matches!(name, "" | "???" | "[unknown]" | "<redacted>");
    (!is_unnamed).then(|| name.to_owned())
}

/// A sample's weight. The bound keeps every sum finite.
fn weight(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|weight| (0.0..1e18).contains(weight))
}
