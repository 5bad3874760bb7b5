//! Lines that Xcode turns into issues when a script phase prints them.

use std::io::{self, Write};

use super::{Checked, first_related, said_here};
use crate::finding::Severity;
use crate::report::terminal::printable;
use crate::source::Location;

pub fn write(out: &mut dyn Write, checked: &Checked<'_>) -> io::Result<()> {
    let mut issue = |at: &Location, kind: &str, text: &str| {
        let path = checked.sources.absolute(&at.file);
        let (path, text) = (path.to_string_lossy(), printable(text));
        let (path, (line, column)) = (printable(&path), at.line_and_column());
        // Xcode cannot parse such a path, and would take part of it for the kind.
        if path.contains([':', '"', '\'']) {
            return writeln!(out, "{kind}: {text} (line {line} of {path})");
        }
        writeln!(out, "{path}:{line}:{column}: {kind}: {text}")
    };
    for finding in checked.shown() {
        // Xcode complains about an error from a script that exits 0.
        let kind = match finding.severity {
            Severity::Error if checked.fails(finding) => "error",
            Severity::Error | Severity::Warning => "warning",
            Severity::Note => "note",
        };
        let at = checked.sources.locate(finding.primary.place);
        issue(&at, kind, &format!("{} [{}]", finding.message, finding.rule))?;
        if let Some(text) = said_here(finding) {
            issue(&at, "note", &text)?;
        }
        let (related, left_out) = first_related(finding);
        for label in related {
            issue(&checked.sources.locate(label.place), "note", &label.message)?;
        }
        for (step, number) in finding.chain.iter().zip(1..) {
            issue(&checked.sources.locate(step.place), "note", &format!("step {number}: {}", step.message))?;
        }
        for text in
            left_out.iter().chain(&finding.notes).chain([&finding.help]).filter(|text| !text.is_empty())
        {
            issue(&at, "note", text)?;
        }
    }
    (checked.problems.iter())
        .try_for_each(|it| issue(&it.location, "warning", &format!("loadlint: {}", it.message)))
}
