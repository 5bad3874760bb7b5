//! Standard output and standard error: colour, buffering and closed pipes.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use miette::Diagnostic;

use super::Error;
use crate::report;
use crate::view::ProblemView;

const BUFFER_BYTES: usize = 64 * 1024;

pub struct Console {
    color: ColorChoice,
}

impl Console {
    pub fn new(color: clap::ColorChoice) -> Self {
        let color = match color {
            clap::ColorChoice::Auto => ColorChoice::Auto,
            clap::ColorChoice::Always => ColorChoice::Always,
            clap::ColorChoice::Never => ColorChoice::Never,
        };
        Self { color }
    }

    /// Prints text for people. Its styles are removed where colour is off.
    pub fn print_styled(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
        finish(buffered(AutoStream::new(io::stdout().lock(), self.color), write))
    }

    /// Prints a document for programs, byte for byte.
    pub fn print(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
        finish(buffered(io::stdout().lock(), write))
    }

    pub fn problems(&self, problems: &[ProblemView]) {
        self.remark(|out| report::trouble::write_problems(out, problems));
    }

    pub fn error(&self, error: &dyn Diagnostic) {
        self.remark(|out| report::trouble::write_error(out, error));
    }

    /// Inside an Xcode build, a refused read is nearly always the sandbox of script phases.
    pub fn hint_at_sandbox(&self, failure: &str) {
        const SETTING: &str = "ENABLE_USER_SCRIPT_SANDBOXING";
        let is_refusal = failure.contains("Operation not permitted") || failure.contains("Permission denied");
        if is_refusal && std::env::var_os(SETTING).is_some_and(|value| value == "YES") {
            self.remark(|out| {
                writeln!(out, "warning: loadlint cannot read the sources; set {SETTING} to NO")
            });
        }
    }

    /// Prints to standard error. If that fails, there is nowhere left to say so.
    pub fn remark(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        let _ = buffered(AutoStream::new(io::stderr().lock(), self.color), write);
    }
}

pub fn shows_progress() -> bool {
    io::stderr().is_terminal()
}

fn buffered(stream: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, stream);
    write(&mut out)?;
    out.flush()
}

/// A closed pipe, as with `| head`, is no failure, so the findings still decide the exit status.
fn finish(written: io::Result<()>) -> Result<(), Error> {
    match written {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::Write { destination: "standard output".to_owned(), cause })
        }
        _ => Ok(()),
    }
}
