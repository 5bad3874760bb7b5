//! The findings of all programs. The script keeps those of the chosen one.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::Report;
use super::parts::{Text, facet, list, place, search};
use crate::finding::{Finding, Label, Severity};
use crate::report::check::fingerprints;
use crate::view::ProgramDetailView;

/// The owner of a finding that lies wholly in headers or settings.
const NO_OWNER: &str = "(no owner)";

pub fn view(report: &Report<'_>, programs: &[&ProgramDetailView]) -> Markup {
    let keys = fingerprints(report.findings);
    let mut order: Vec<_> = (0..report.findings.len()).collect();
    order.sort_by_key(|index| Reverse(report.findings[*index].severity));
    let first_note = order.partition_point(|index| report.findings[*index].severity > Severity::Note);
    let (serious, notes) = order.split_at(first_note);
    let row = |index: usize| {
        let owner = report.owners[index].as_deref().unwrap_or(NO_OWNER);
        finding(&report.findings[index], &keys[index], owner, report, programs)
    };
    let controls = html! {
        (search()) (facet("severity", "All severities")) (facet("rule", "All rules")) (facet("owner", "All owners"))
    };
    let rows = html! {
        @for index in serious { (row(*index)) }
        @if !notes.is_empty() {
            details.notes data-key="notes" {
                summary { b { "Notes " } span.count { (notes.len()) } }
                @for index in notes { (row(*index)) }
            }
        }
    };
    let hint = "Worst first. Those that a baseline accepts are here too.";
    html! { div data-view="findings" { (list("Findings", hint, controls, rows)) } }
}

fn finding(
    finding: &Finding,
    key: &str,
    owner: &str,
    report: &Report<'_>,
    programs: &[&ProgramDetailView],
) -> Markup {
    let severity = finding.severity.name();
    let place = |label: &Label| place(&report.sources.locate(label.place));
    html! {
        details.finding data-row data-key=(key) data-severity=(severity) data-rule=(finding.rule)
            data-owner=(Text(owner)) data-programs=[positions(finding, programs)] {
            summary.columns {
                span.severity { (severity) } " "
                span.subject { (Text(&finding.message)) " " small { (finding.rule) } } " "
                span.owner { (Text(owner)) } " "
            }
            div {
                ul {
                    @for label in std::iter::once(&finding.primary).chain(&finding.related) {
                        li { (place(label)) (Text(&label.message)) }
                    }
                }
                @if !finding.chain.is_empty() {
                    ol.chain { @for step in &finding.chain { li { code { (Text(&step.message)) } (place(step)) } } }
                }
                @for note in &finding.notes { p.hint { (Text(note)) " " } }
                p {
                    @if !finding.help.is_empty() { b { "Fix: " } (Text(&finding.help)) " " }
                    a.permalink.scripted { "Link" }
                }
            }
        }
    }
}

/// The positions in the menu of the programs in which a finding holds. One that names none shows under all.
fn positions(finding: &Finding, programs: &[&ProgramDetailView]) -> Option<String> {
    let holds = |index: &usize| finding.programs.iter().any(|name| *name == programs[*index].program.name);
    let positions: Vec<_> = (0..programs.len()).filter(holds).map(|index| index.to_string()).collect();
    (!positions.is_empty()).then(|| positions.join(" "))
}
