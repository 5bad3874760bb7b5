//! Every finding, notes included, with all its evidence.

use std::io::{self, Write};

use rayon::prelude::*;
use serde::Serialize;

use super::Checked;
use crate::finding::{Finding, Label, Severity};
use crate::model::Name;
use crate::report::json;
use crate::source::Location;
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
    location: Location,
    label: &'a str,
    related: Vec<RelatedJson<'a>>,
    notes: &'a [String],
    help: &'a str,
    programs: &'a [Name],
    subject: &'a str,
    fingerprint: String,
}

#[derive(Serialize)]
struct RelatedJson<'a> {
    #[serde(flatten)]
    location: Location,
    message: &'a str,
    /// `evidence`, or `step` of the call chain.
    kind: &'static str,
}

pub fn write<'a>(out: &mut dyn Write, checked: &Checked<'a>) -> io::Result<()> {
    let related = |kind| {
        move |label: &'a Label| RelatedJson {
            location: checked.sources.locate(label.place),
            message: &label.message,
            kind,
        }
    };
    let item = |(finding, fingerprint): (&'a Finding, String)| FindingJson {
        rule: finding.rule,
        severity: finding.severity,
        message: &finding.message,
        location: checked.sources.locate(finding.primary.place),
        label: &finding.primary.message,
        related: (finding.related.iter().map(related("evidence")))
            .chain(finding.chain.iter().map(related("step")))
            .collect(),
        notes: &finding.notes,
        help: &finding.help,
        programs: &finding.programs,
        subject: &finding.subject,
        fingerprint,
    };
    let findings = checked.findings.par_iter().zip(super::fingerprints(checked.findings)).map(item).collect();
    json::write(out, &CheckJson { findings, summary: checked.run }, checked.problems)
}
