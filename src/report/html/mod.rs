//! `loadlint report`: one page that needs no network.
//!
//! Users' text enters only as text nodes and attribute values, which maud escapes. The scripts get no data of
//! their own: they show, hide and sort what is in the page, by its `data-` attributes.

mod classes;
mod findings;
mod launch;
mod methods;
mod parts;
mod roots;
mod timeline;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::classes::Answers;
use self::parts::{Keys, Repeats, Text, place};
use super::{coverage, wording};
use crate::finding::Finding;
use crate::model::Name;
use crate::source::Sources;
use crate::view::{CoverageView, ProblemView, ProgramDetailView};

const CONTENT_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// `report.js` is last, since the others listen to it.
const SCRIPTS: [&str; 3] =
    [include_str!("classes.js"), include_str!("line-breaks.js"), include_str!("report.js")];

/// Each view's name in the URL, and its title.
const VIEWS: [(&str, &str); 7] = [
    ("launch", "Launch"),
    ("findings", "Findings"),
    ("owners", "Owners"),
    ("hooks", "Hooked"),
    ("contests", "Contested"),
    ("classes", "Classes"),
    ("problems", "Problems"),
];

pub struct Report<'a> {
    pub programs: &'a [ProgramDetailView],
    pub findings: &'a [Finding],
    /// The owner of each finding.
    pub owners: &'a [Option<Name>],
    pub problems: &'a [ProblemView],
    pub sources: &'a Sources,
}

pub fn page(report: &Report<'_>) -> String {
    let programs = apps_first(report.programs);
    let name = programs.first().map_or("No program", |first| &first.program.name);
    let (mut repeats, mut answers) = (Repeats::default(), Answers::default());
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(CONTENT_POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (Text(name)) " before main" }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                (header(name, &programs))
                main {
                    noscript { p.notice { "Scripts are off, so this page shows one program and has no filters." } }
                    p #stale .notice hidden { "The link names something that is not in this report." }
                    @for (index, detail) in programs.iter().enumerate() {
                        article data-name=(Text(&detail.program.name)) hidden[index > 0] {
                            (views_of(detail, report.findings, &mut repeats, &mut answers))
                        }
                    }
                    (findings::view(report, &programs))
                    (problems(report.problems))
                }
                footer { "Simulated by loadlint " (env!("CARGO_PKG_VERSION")) ". " (wording::SCORE_MEANING) }
                (answers.templates())
                @for script in SCRIPTS { script type="module" { (PreEscaped(script)) } }
            }
        }
    };
    page.into_string()
}

/// The heaviest program first. A test bundle counts its host's work too, so those come last.
fn apps_first(programs: &[ProgramDetailView]) -> Vec<&ProgramDetailView> {
    let mut programs: Vec<_> = programs.iter().collect();
    programs.sort_by(|a, b| b.program.cost.total.score.total_cmp(&a.program.cost.total.score));
    programs.sort_by_key(|detail| detail.program.cost.host.is_some());
    programs
}

fn header(name: &str, programs: &[&ProgramDetailView]) -> Markup {
    let mut keys = Keys::default();
    html! {
        header {
            h1 { span #name { (Text(name)) } " " span.muted { "before main" } }
            div.settings.scripted {
                select #program aria-label="Program" autocomplete="off" hidden[programs.len() < 2] {
                    @for ProgramDetailView { program, .. } in programs.iter().copied() {
                        option value=(keys.unique(&program.name)) {
                            (Text(&program.name)) " (" (program.cost.total.loads) " +load"
                            @if !program.coverage.is_whole() { ", incomplete" } ")"
                        }
                    }
                }
                button #theme type="button" { "Light / dark" }
            }
            nav.scripted aria-label="Views" {
                @for (view, title) in VIEWS { a data-to=(view) { (title) " " span.count {} } }
            }
        }
    }
}

fn views_of(
    detail: &ProgramDetailView,
    findings: &[Finding],
    repeats: &mut Repeats,
    answers: &mut Answers,
) -> Markup {
    let program = &detail.program;
    html! {
        p.basis { (Text(&wording::basis(program))) }
        (not_read(&program.coverage))
        div data-view="launch" {
            (launch::fix_first(program, findings))
            (launch::totals(program))
            (roots::section(detail, repeats))
        }
        div data-view="owners" { (repeats.once(launch::owners(program))) }
        div data-view="hooks" { (repeats.once(methods::hooks(program))) }
        div data-view="contests" { (repeats.once(methods::contests(&program.dispatch))) }
        div data-view="classes" { (classes::sections(detail, repeats, answers)) }
    }
}

/// Says what the totals leave out, and lists all of it on request.
fn not_read(coverage: &CoverageView) -> Markup {
    html! {
        @if let Some(sentence) = coverage::not_read([coverage]) {
            details.notice.unseen data-key="not-read" {
                summary { b { "These totals are incomplete. " } (Text(&sentence)) }
                ul {
                    @for part in &coverage.unseen {
                        li {
                            b { (Text(&part.name)) }
                            @if let Some(version) = &part.version { " " (Text(version)) }
                            ": " (Text(&part.reason))
                            @if let Some(step) = &part.next_step { "; " (Text(step)) }
                        }
                    }
                }
            }
        }
    }
}

fn problems(problems: &[ProblemView]) -> Markup {
    let hint = "What could not be read or decided, in any program. The page may lack what these hide.";
    html! {
        div data-view="problems" {
            (parts::list("Problems", hint, parts::search(), html! {
                @for problem in problems {
                    div.line data-row { p { (Text(&problem.message)) } (place(&problem.location)) }
                }
            }))
        }
    }
}
