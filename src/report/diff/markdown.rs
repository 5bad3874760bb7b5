//! The changes as Markdown for a pull request.
//!
//! Users' text is only ever put in code spans, where it cannot become markup, a link or a mention.

use std::io::{self, Write};

use super::{Row, caveats, dependencies, sections, totals, verdict};
use crate::report::terminal::printable;
use crate::report::wording;
use crate::view::{DiffView, ProblemView};

/// A comment on a pull request has room for about 65,000 characters.
const MOST_ROWS: usize = 50;

pub fn write_markdown(out: &mut dyn Write, diff: &DiffView, problems: &[ProblemView]) -> io::Result<()> {
    writeln!(out, "## Changes before `main`\n\n{}", verdict(diff))?;
    for program in &diff.own {
        writeln!(out, "\n### {}\n\n{}", code(&program.name), totals(program))?;
        for section in sections(program) {
            write_list(out, section.title, &section.rows)?;
        }
    }
    write_dependencies(out, diff)?;
    for caveat in caveats(diff, code) {
        writeln!(out, "\n{caveat}")?;
    }
    let problems: Vec<_> = (problems.iter())
        .map(|problem| Row {
            subject: &problem.message,
            detail: String::new(),
            location: Some(&problem.location),
        })
        .collect();
    if !problems.is_empty() {
        write_list(out, "New problems, which may hide changes", &problems)?;
    }
    Ok(())
}

fn write_dependencies(out: &mut dyn Write, diff: &DiffView) -> io::Result<()> {
    let rows = dependencies::rows(diff, &code);
    if !rows.is_empty() {
        writeln!(out, "\n### Dependencies\n")?;
    }
    for row in rows.iter().take(MOST_ROWS) {
        write!(out, "- **{}**{}", row.name, row.versions)?;
        match &row.effects[..] {
            [only] => writeln!(out, ": {only}")?,
            effects => {
                writeln!(out)?;
                effects.iter().try_for_each(|effect| writeln!(out, "  - {effect}"))?;
            }
        }
    }
    if rows.len() > MOST_ROWS {
        writeln!(out, "- and {} more", rows.len() - MOST_ROWS)?;
    }
    Ok(())
}

fn write_list(out: &mut dyn Write, title: &str, rows: &[Row<'_>]) -> io::Result<()> {
    writeln!(out, "\n**{title}** ({})\n", rows.len())?;
    for row in rows.iter().take(MOST_ROWS) {
        write!(out, "- {}", code(row.subject))?;
        if let Some(location) = row.location.filter(|location| !location.file.is_empty()) {
            write!(out, " in {}", code(&wording::place(location)))?;
        }
        if !row.detail.is_empty() {
            write!(out, ": {}", code(&row.detail))?;
        }
        writeln!(out)?;
    }
    if rows.len() > MOST_ROWS {
        writeln!(out, "- and {} more", rows.len() - MOST_ROWS)?;
    }
    Ok(())
}

/// A code span whose fence is longer than any run of backticks in `text`.
fn code(text: &str) -> String {
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let space = if longest_run > 0 || text.is_empty() { " " } else { "" };
    format!("{fence}{space}{}{space}{fence}", printable(text))
}
