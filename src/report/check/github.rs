//! GitHub Actions: workflow commands that become annotations, and Markdown for the step summary.

use std::io::{self, Write};

use super::{Checked, summary};
use crate::finding::Severity;
use crate::report::terminal::{Position, printable, visible};
use crate::source::Location;

/// GitHub's runner cuts longer messages.
const MAX_MESSAGE_CHARACTERS: usize = 4096;
/// GitHub's runner drops a summary above 1 MiB. Other commands of the step may add to it.
const MAX_SUMMARY_BYTES: usize = 900 * 1024;

/// GitHub keeps only the first ten annotations of each level, so problems come last.
pub fn write(out: &mut dyn Write, checked: &Checked<'_>) -> io::Result<()> {
    for finding in checked.shown() {
        let level = if finding.severity == Severity::Note { "notice" } else { finding.severity.name() };
        let at = checked.in_repository(finding.primary.place);
        annotate(out, level, &at, finding.rule, &checked.paragraph(finding).join("\n"))?;
    }
    for problem in checked.problems {
        annotate(out, "warning", &checked.rebased(&problem.location), "loadlint problem", &problem.message)?;
    }
    // The runner obeys `##[command]` anywhere in a line that is not itself a command.
    writeln!(out, "{}", printable(&summary::totals(checked)).replace("##[", "## ["))
}

fn annotate(out: &mut dyn Write, level: &str, at: &Location, title: &str, message: &str) -> io::Result<()> {
    let file = data(&at.file).replace(':', "%3A").replace(',', "%2C");
    let (line, column) = at.line_and_column();
    let cut = message.char_indices().nth(MAX_MESSAGE_CHARACTERS - 1);
    let message = cut.map_or_else(|| message.to_owned(), |(end, _)| format!("{}…", &message[..end]));
    writeln!(out, "::{level} file={file},line={line},col={column},title={title}::{}", data(&message))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A").chars().map(visible).collect()
}

pub fn write_step_summary(out: &mut dyn Write, checked: &Checked<'_>) -> io::Result<()> {
    writeln!(out, "## loadlint\n\n**{}**\n", markdown(&summary::totals(checked)))?;
    for line in summary::before_main(checked) {
        match line.strip_prefix("  ") {
            Some(item) => writeln!(out, "- {}", markdown(item))?,
            None => writeln!(out, "{}", markdown(&line.replace('`', "")))?,
        }
    }
    let row = |kind: &str, rule: &str, at: &Location, lines: &[String]| {
        let text: Vec<_> = lines.iter().map(|line| markdown(line)).collect();
        format!("| {kind} | {rule} | {} | {} |", markdown(&Position(at).to_string()), text.join("<br>"))
    };
    let findings = checked.shown().into_iter().map(|finding| {
        let at = checked.in_repository(finding.primary.place);
        row(finding.severity.name(), finding.rule, &at, &checked.paragraph(finding))
    });
    let problems = checked.problems.iter().map(|problem| {
        row("problem", "", &checked.rebased(&problem.location), std::slice::from_ref(&problem.message))
    });
    let rows: Vec<_> = findings.chain(problems).collect();
    if !rows.is_empty() {
        writeln!(out, "\n| Severity | Rule | Place | Finding |\n| --- | --- | --- | --- |")?;
    }
    let mut bytes = 0;
    for (index, row) in rows.iter().enumerate() {
        bytes += row.len() + 1;
        if bytes > MAX_SUMMARY_BYTES {
            return writeln!(out, "\n… and {} more\n", rows.len() - index);
        }
        writeln!(out, "{row}")?;
    }
    writeln!(out)
}

/// Text that Markdown shows as it is, also in a table cell.
fn markdown(text: &str) -> String {
    let escaped =
        |character: char| character.is_ascii_punctuation().then_some('\\').into_iter().chain([character]);
    printable(text).chars().flat_map(escaped).collect()
}
