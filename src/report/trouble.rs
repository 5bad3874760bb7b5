//! Problems and errors, as standard error shows them.

use std::io::{self, Write};

use miette::Diagnostic;

use super::excerpt::Excerpt;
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
    if let Some(excerpt) = excerpt(error) {
        excerpt.write(out, "", 0)?;
    }
    if let Some(help) = error.help() {
        write_lines(out, &format!("  {BOLD}help{BOLD:#}"), &help.to_string())?;
    }
    Ok(())
}

/// The line that an error points at. Its message names the file.
fn excerpt(error: &dyn Diagnostic) -> Option<Excerpt> {
    let offset = error.labels()?.next()?.offset();
    let text = error.source_code()?.read_span(&(0..offset).into(), 0, usize::MAX).ok()?.data();
    let (before, after) = str::from_utf8(text).ok()?.split_at_checked(offset)?;
    let start = before.rsplit('\n').next()?;
    let line = format!("{start}{}", after.lines().next()?);
    Excerpt::new(None, before.matches('\n').count() + 1, start.chars().count() + 1, &line)
}

fn write_lines(out: &mut dyn Write, heading: &str, text: &str) -> io::Result<()> {
    let lines: Vec<_> = text.lines().map(printable).collect();
    writeln!(out, "{heading}: {}", lines.join("\n    "))
}
