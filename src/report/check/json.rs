//! Every finding, notes included, with all its evidence.

use std::io::{self, Write};

use rayon::prelude::*;
use serde::Serialize;

use super::Checked;
use super::fixes::FixJson;
use crate::finding::{Finding, Label, Severity};
use crate::model::Name;
use crate::report::json;
use crate::source::{Location, Place, Sources};
use crate::view::RunView;

#[derive(Serialize)]
struct CheckJson<'a> {
    findings: Vec<FindingJson<'a>>,
    summary: &'a RunView,
}

#[derive(Serialize)]
struct FindingJson<'a> {
    rule: &'a str,
    severity: Severity,
    message: &'a str,
    #[serde(flatten)]
    range: RangeJson,
    label: &'a str,
    related: Vec<RelatedJson<'a>>,
    notes: &'a [String],
    help: &'a str,
    programs: &'a [Name],
    subject: &'a str,
    fingerprint: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<FixJson<'a>>,
}

#[derive(Serialize)]
struct RelatedJson<'a> {
    #[serde(flatten)]
    range: RangeJson,
    message: &'a str,
    /// `evidence`, or `step` of the call chain.
    kind: &'static str,
}

/// The end is the first character after the place.
#[derive(Serialize)]
struct RangeJson {
    #[serde(flatten)]
    start: Location,
    end_line: Option<u32>,
    end_column: Option<u32>,
}

impl RangeJson {
    fn of(place: Place, sources: &Sources) -> Self {
        let start = sources.locate(place);
        let covered = sources.covered(place).unwrap_or_default();
        let breaks = covered.matches('\n').count() as u32;
        let width = covered.rsplit('\n').next().unwrap_or_default().chars().count() as u32;
        Self {
            end_line: start.line.map(|line| line + breaks),
            end_column: start.column.map(|column| if breaks > 0 { 1 } else { column } + width),
            start,
        }
    }
}

pub fn write<'a>(out: &mut dyn Write, checked: &Checked<'a>) -> io::Result<()> {
    let related = |kind| {
        move |label: &'a Label| RelatedJson {
            range: RangeJson::of(label.place, checked.sources),
            message: &label.message,
            kind,
        }
    };
    let item = |(finding, fingerprint): (&'a Finding, String)| FindingJson {
        rule: finding.rule,
        severity: finding.severity,
        message: &finding.message,
        range: RangeJson::of(finding.primary.place, checked.sources),
        label: &finding.primary.message,
        related: (finding.related.iter().map(related("evidence")))
            .chain(finding.chain.iter().map(related("step")))
            .collect(),
        notes: &finding.notes,
        help: &finding.help,
        programs: &finding.programs,
        subject: &finding.subject,
        fingerprint,
        fix: finding.fix.as_ref().map(|fix| FixJson::of(fix, checked.sources)),
    };
    let findings = checked.findings.par_iter().zip(super::fingerprints(checked.findings)).map(item).collect();
    json::write(out, &CheckJson { findings, summary: checked.run }, checked.problems)
}
