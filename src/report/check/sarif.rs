//! SARIF 2.1.0, as GitHub's code scanning reads it.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::fixes::EditJson;
use super::{Checked, advice, first_related};
use crate::catalog::{self, RulePage};
use crate::finding::{Finding, Fix, Label};
use crate::report::json::write_value;
use crate::report::terminal::Position;
use crate::source::{Edit, Location, Place};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const RESERVED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn write(out: &mut dyn Write, checked: &Checked<'_>) -> io::Result<()> {
    let results = checked.findings.iter().zip(super::fingerprints(checked.findings));
    let notifications = checked.problems.iter().map(|problem| {
        let at = physical(&checked.rebased(&problem.location), 1);
        json!({ "level": "warning", "message": message(&problem.message), "locations": [{ "physicalLocation": at }] })
    });
    let run = json!({
        "tool": { "driver": {
            "name": "loadlint",
            "semanticVersion": env!("CARGO_PKG_VERSION"),
            "rules": catalog::rules().iter().map(rule).collect::<Value>(),
        } },
        "columnKind": "unicodeCodePoints",
        "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": notifications.collect::<Value>() }],
        "results": results.map(|(finding, fingerprint)| result(finding, &fingerprint, checked)).collect::<Value>(),
    });
    write_value(out, &json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] }))
}

fn rule(page: &RulePage) -> Value {
    json!({
        "id": page.id,
        "shortDescription": { "text": page.summary },
        "fullDescription": { "text": page.summary },
        "help": { "text": page.text, "markdown": page.text },
        "defaultConfiguration": { "enabled": page.is_default, "level": page.severity.name() },
    })
}

fn result(finding: &Finding, fingerprint: &str, checked: &Checked<'_>) -> Value {
    let location = |label: &Label| {
        let first_line = checked.sources.covered(label.place).and_then(|text| text.lines().next());
        let width = first_line.map_or(1, |line| line.trim_end().chars().count());
        let mut location =
            json!({ "physicalLocation": physical(&checked.in_repository(label.place), width) });
        if !label.message.is_empty() {
            location["message"] = message(&label.message);
        }
        location
    };
    // A related place is shown only where the message links to its id.
    let (linked, left_out) = first_related(finding);
    let links = linked.iter().zip(1..).map(|(label, id)| {
        let at = Position(&checked.in_repository(label.place)).to_string();
        format!("[{}]({id}): {}", without_brackets(&literal(&at)), literal(&label.message))
    });
    let lines = [literal(&finding.message)]
        .into_iter()
        .chain(links)
        .chain(left_out)
        .chain(advice(finding).map(|it| literal(&it)));
    let related = linked.iter().zip(1..).map(|(label, id)| {
        let mut related = location(label);
        related["id"] = json!(id);
        related
    });
    let mut result = json!({
        "ruleId": finding.rule,
        "level": finding.severity.name(),
        "message": { "text": lines.collect::<Vec<_>>().join("\n") },
        "locations": [location(&finding.primary)],
        "relatedLocations": related.collect::<Value>(),
        "partialFingerprints": { "loadlint/v1": fingerprint },
    });
    if !finding.chain.is_empty() {
        let steps: Value = finding.chain.iter().map(|step| json!({ "location": location(step) })).collect();
        result["codeFlows"] = json!([{ "threadFlows": [{ "locations": steps }] }]);
    }
    if let Some(fix) = &finding.fix {
        result["fixes"] = json!([sarif_fix(fix, checked)]);
    }
    result
}

fn sarif_fix(fix: &Fix, checked: &Checked<'_>) -> Value {
    let replacement = |edit: &Edit| {
        let EditJson { line, column, end_line, end_column, .. } = EditJson::of(edit, checked.sources);
        json!({
            "deletedRegion": { "startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column },
            "insertedContent": { "text": edit.text },
        })
    };
    let changes = fix.edits.chunk_by(|a, b| a.file == b.file).map(|edits| {
        let file = checked.in_repository(Place::whole(edits[0].file)).file;
        json!({
            "artifactLocation": { "uri": utf8_percent_encode(&file, RESERVED).to_string() },
            "replacements": edits.iter().map(replacement).collect::<Value>(),
        })
    });
    json!({
        "description": message(&fix.title),
        "artifactChanges": changes.collect::<Value>(),
        "properties": { "safe": fix.is_safe, "verified": fix.is_verified },
    })
}

/// A region covers one line, since a pull request shows an alert only if all its lines are in the diff.
fn physical(at: &Location, width: usize) -> Value {
    let (line, column) = (at.line.unwrap_or(1), at.column.unwrap_or(1) as usize);
    json!({
        "artifactLocation": { "uri": utf8_percent_encode(&at.file, RESERVED).to_string() },
        "region": { "startLine": line, "startColumn": column, "endLine": line, "endColumn": column + width },
    })
}

fn message(text: &str) -> Value {
    json!({ "text": literal(text) })
}

/// In a message, `{0}` is a placeholder and `[text](target)` a link.
fn literal(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}").replace("](", "] (")
}

fn without_brackets(link_text: &str) -> String {
    link_text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")
}
