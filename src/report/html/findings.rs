//! The page's findings and problems.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::{Report, Text, place, section};
use crate::finding::{Finding, Label, Severity};
use crate::source::Sources;
use crate::view::ProblemView;

pub fn findings(report: &Report<'_>) -> Markup {
    let mut findings: Vec<_> = report.findings.iter().collect();
    findings.sort_by_key(|finding| Reverse(finding.severity));
    let names_programs = report.programs.len() > 1;
    let body = html! {
        div.rows { @for it in &findings { (finding(it, report.sources, names_programs)) } }
    };
    let hint = "Of all programs, worst first. Those that a baseline accepts are here too.";
    section("findings", "Findings", findings.len(), hint, body)
}

fn finding(finding: &Finding, sources: &Sources, names_programs: bool) -> Markup {
    let evidence = std::iter::once(&finding.primary).chain(&finding.related);
    let label = |label: &Label| html! { li { span { (Text(&label.message)) } (place(&sources.locate(label.place))) } };
    html! {
        details.finding data-row open[finding.severity > Severity::Note] {
            summary {
                span class={ "severity " (finding.severity.name()) } { (finding.severity.name()) } " "
                span { (Text(&finding.message)) } " "
                code.rule { (finding.rule) } " "
            }
            ul.evidence { @for it in evidence { (label(it)) } }
            @if !finding.chain.is_empty() {
                ol.chain { @for step in &finding.chain { (label(step)) } }
            }
            @for note in &finding.notes { p.hint { (Text(note)) " " } }
            @if names_programs && !finding.programs.is_empty() {
                p.hint { "In " (Text(&finding.programs.join(", "))) " " }
            }
            @if !finding.help.is_empty() { p { b { "Fix: " } (Text(&finding.help)) } }
        }
    }
}

pub fn problems(problems: &[ProblemView]) -> Markup {
    if problems.is_empty() {
        return html! {};
    }
    let body = html! {
        ul.rows {
            @for problem in problems {
                li.line data-row { span { (Text(&problem.message)) } (place(&problem.location)) }
            }
        }
    };
    section(
        "problems",
        "Problems",
        problems.len(),
        "What could not be read or decided. The page may lack what these hide.",
        body,
    )
}
