//! Checkstyle's XML, which Jenkins, reviewdog and Danger read.

use std::collections::BTreeMap;
use std::io::{self, Write};

use quick_xml::escape::escape;

use super::Checked;
use crate::finding::Severity;
use crate::report::terminal::printable;

pub fn write(out: &mut dyn Write, checked: &Checked<'_>) -> io::Result<()> {
    let mut files: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for finding in checked.findings {
        let at = checked.in_repository(finding.primary.place);
        let (line, column) = at.line_and_column();
        files.entry(at.file).or_default().push((line, column, finding));
    }
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<checkstyle version=\"4.3\">")?;
    for (file, findings) in files {
        writeln!(out, r#"  <file name="{}">"#, attribute(&file))?;
        for (line, column, finding) in findings {
            let severity = if finding.severity == Severity::Note { "info" } else { finding.severity.name() };
            let (message, rule) = (attribute(&checked.paragraph(finding).join("; ")), finding.rule);
            writeln!(
                out,
                r#"    <error line="{line}" column="{column}" severity="{severity}" message="{message}" source="loadlint.{rule}"/>"#
            )?;
        }
        writeln!(out, "  </file>")?;
    }
    writeln!(out, "</checkstyle>")
}

/// XML has no way to hold most control characters, U+FFFE or U+FFFF, even escaped.
fn attribute(text: &str) -> String {
    escape(printable(text)).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
