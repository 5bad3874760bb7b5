//! Problems and errors, as standard error shows them.

use std::io::{self, Write};

use miette::Diagnostic;

use super::excerpt::Excerpt;
use super::terminal::{BOLD, Position, printable, severity_style};
use crate::finding::Severity;
use crate::model::OrderedMap;
use crate::view::ProblemView;

/// More problems than this with one cause share a line.
const MAX_ALIKE: usize = 3;

/// Writes a line for each problem, or for each cause of many.
pub fn write_problems(out: &mut dyn Write, problems: &[ProblemView]) -> io::Result<()> {
    lines(problems).iter().try_for_each(|alike| write_line(out, alike))
}

/// Writes about `limit` lines, and counts the problems that are left.
pub fn write_first_problems(out: &mut dyn Write, problems: &[ProblemView], limit: usize) -> io::Result<()> {
    let lines = lines(problems);
    let Some((first, rest @ [_, _, ..])) = lines.split_at_checked(limit) else {
        return write_problems(out, problems);
    };
    first.iter().try_for_each(|alike| write_line(out, alike))?;
    writeln!(out, "… and {} more problems, which `--show-notes` lists", rest.concat().len())
}

pub fn write_every_problem(out: &mut dyn Write, problems: &[ProblemView]) -> io::Result<()> {
    problems.iter().try_for_each(|problem| write_line(out, &[problem]))
}

/// The problems that each line stands for.
fn lines(problems: &[ProblemView]) -> Vec<Vec<&ProblemView>> {
    let mut groups = OrderedMap::<_, Vec<_>>::default();
    for problem in problems {
        groups.entry(cause_of(&problem.message)).or_default().push(problem);
    }
    let mut lines = Vec::new();
    for group in groups.into_values() {
        let per_line = if group.len() > MAX_ALIKE { group.len() } else { 1 };
        lines.extend(group.chunks(per_line).map(<[_]>::to_vec));
    }
    lines
}

/// The plain words of a message. Names, paths and numbers are what differs between problems of one cause.
fn cause_of(message: &str) -> Vec<&str> {
    let words = message.split(' ').map(|word| word.trim_end_matches([',', ';', ':']));
    let is_plain = |word: &&str| word.bytes().all(|byte| byte.is_ascii_lowercase());
    // These words only show how many names a message lists.
    words.filter(is_plain).filter(|word| !["and", "more", "do", "does"].contains(word)).collect()
}

fn write_line(out: &mut dyn Write, alike: &[&ProblemView]) -> io::Result<()> {
    write!(out, "{BOLD}problem{BOLD:#}: {}: {}", Position(&alike[0].location), printable(&alike[0].message))?;
    match alike.len() - 1 {
        0 => writeln!(out),
        others => writeln!(out, " (and {others} more like it; `loadlint check --show-notes` lists all)"),
    }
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
    let label = error.labels()?.next()?;
    let offset = label.offset();
    let text = error.source_code()?.read_span(&(0..offset).into(), 0, usize::MAX).ok()?.data();
    let (before, after) = str::from_utf8(text).ok()?.split_at_checked(offset)?;
    let start = before.rsplit('\n').next()?;
    let line = format!("{start}{}", after.lines().next()?);
    let covered = after.get(..label.len()).unwrap_or_default();
    Excerpt::new(None, before.matches('\n').count() + 1, start.chars().count() + 1, &line, covered)
}

fn write_lines(out: &mut dyn Write, heading: &str, text: &str) -> io::Result<()> {
    let lines: Vec<_> = text.lines().map(printable).collect();
    writeln!(out, "{heading}: {}", lines.join("\n    "))
}
