//! `loadlint report`: one page that needs no network, and is complete without its script.
//!
//! Users' text enters only as text nodes and attribute values, which maud escapes. The script gets no
//! data of its own: it filters the elements marked `data-row`.

mod findings;
mod program;

use maud::{DOCTYPE, Markup, PreEscaped, Render, html};

use super::terminal::printable;
use super::wording;
use crate::finding::Finding;
use crate::source::{Location, Sources};
use crate::view::{ProblemView, ProgramView};

const CONTENT_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

pub struct Report<'a> {
    pub programs: &'a [ProgramView],
    pub findings: &'a [Finding],
    pub problems: &'a [ProblemView],
    pub sources: &'a Sources,
}

pub fn page(report: &Report<'_>) -> String {
    let programs = ProgramView::heaviest_first(report.programs);
    let title = match programs[..] {
        [only] => format!("{} before main", only.name),
        _ => format!("{} programs before main", programs.len()),
    };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(CONTENT_POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (Text(&title)) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                header {
                    h1 { (Text(&title)) }
                    (controls(&programs))
                }
                main {
                    @for program in &programs { (program::article(program)) }
                    (findings::findings(report))
                    (findings::problems(report.problems))
                }
                footer { "Simulated by loadlint " (env!("CARGO_PKG_VERSION")) ". " (wording::SCORE_MEANING) }
                script type="module" { (PreEscaped(include_str!("report.js"))) }
            }
        }
    };
    page.into_string()
}

fn controls(programs: &[&ProgramView]) -> Markup {
    html! {
        div #controls hidden {
            select #program aria-label="Program" hidden[programs.len() < 2] {
                @for program in programs {
                    option { (Text(&program.name)) " (" (program.cost.total.loads) " +load"
                        @if !program.coverage.is_whole() { ", incomplete" } ")" }
                }
            }
            input #filter type="search" aria-label="Filter" placeholder="Filter by name, owner, file or rule";
            button #theme type="button" { "Light / dark" }
        }
    }
}

/// A titled list of rows, with a count that the script keeps up to date.
fn section(name: &str, title: &str, rows: usize, hint: &str, body: Markup) -> Markup {
    html! {
        section class=(name) {
            h2 { (title) " " span.count { (rows) } }
            p.hint { (hint) }
            (body)
            p.empty hidden[rows > 0] { "None." }
        }
    }
}

fn place(location: &Location) -> Markup {
    html! { " " span.place { (Text(&wording::place(location))) } " " }
}

/// Users' text, with a visible sign for each control character.
struct Text<'a>(&'a str);

impl Render for Text<'_> {
    fn render_to(&self, buffer: &mut String) {
        printable(self.0).render_to(buffer);
    }
}
