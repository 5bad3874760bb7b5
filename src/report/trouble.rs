//! Problems and errors, as standard error shows them.

use std::io::{self, Write};

use miette::Diagnostic;

use super::terminal::{BOLD, Position, printable, severity_style};
use crate::finding::Severity;
use crate::view::ProblemView;

pub fn write_problems(out: &mut dyn Write, problems: &[ProblemView]) -> io::Result<()> {
    problems.iter().try_for_each(|problem| {
        writeln!(
            out,
            "{BOLD}problem{BOLD:#}: {}: {}",
            Position(&problem.location),
            printable(&problem.message)
        )
    })
}

pub fn write_error(out: &mut dyn Write, error: &dyn Diagnostic) -> io::Result<()> {
    let style = severity_style(Severity::Error);
    write_lines(out, &format!("{style}error{style:#}"), &error.to_string())?;
    if let Some(help) = error.help() {
        write_lines(out, &format!("  {BOLD}help{BOLD:#}"), &help.to_string())?;
    }
    Ok(())
}

fn write_lines(out: &mut dyn Write, heading: &str, text: &str) -> io::Result<()> {
    let lines: Vec<_> = text.lines().map(printable).collect();
    writeln!(out, "{heading}: {}", lines.join("\n    "))
}
