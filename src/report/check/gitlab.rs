//! GitLab's Code Quality report.

use std::io::{self, Write};

use serde_json::json;

use super::Checked;
use crate::finding::Severity;
use crate::report::json::write_value;

pub fn write(out: &mut dyn Write, checked: &Checked<'_>) -> io::Result<()> {
    let items =
        checked.findings.iter().zip(super::fingerprints(checked.findings)).map(|(finding, fingerprint)| {
            let at = checked.in_repository(finding.primary.place);
            json!({
                "check_name": finding.rule,
                // The merge request widget shows the description alone.
                "description": format!("{}: {}", finding.rule, checked.paragraph(finding).join("; ")),
                "fingerprint": fingerprint,
                "severity": match finding.severity {
                    Severity::Error => "critical",
                    Severity::Warning => "major",
                    Severity::Note => "info",
                },
                "location": { "path": at.file, "lines": { "begin": at.line.unwrap_or(1) } },
            })
        });
    write_value(out, &items.collect::<Vec<_>>())
}
