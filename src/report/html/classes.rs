//! The look-up of any class, and the list of those that are realized before `main`.
//!
//! Thousands of classes have the same answer but for their name. Each different answer is written once, as a
//! template with a `<var>` where the name goes.

use maud::{Markup, PreEscaped, html};

use super::parts::{Repeats, Text, facet, list, place, search, tag};
use crate::model::{OrderedMap, OrderedSet};
use crate::report::terminal::printable;
use crate::view::{AnswerView, ProgramDetailView, ProgramView, WhyView};

/// The different answers of all programs.
#[derive(Default)]
pub struct Answers(OrderedSet<String>);

impl Answers {
    pub fn templates(&self) -> Markup {
        html! {
            @for (number, answer) in self.0.iter().enumerate() {
                template id={ "answer-" (number) } { (PreEscaped(answer)) }
            }
        }
    }

    /// The names that have each answer, one on a line.
    fn index(&mut self, classes: &[WhyView], repeats: &mut Repeats) -> Markup {
        let mut names = OrderedMap::<usize, Vec<_>>::default();
        for why in classes {
            let template = html! { @for it in &why.answers { (answer(it, &why.subject)) } };
            let (number, _) = self.0.insert_full(template.into_string());
            names.entry(number).or_default().push(printable(&why.subject));
        }
        html! {
            div.class-index hidden {
                @for (number, names) in &names {
                    div data-answer=(number) { (repeats.once(html! { (names.join("\n")) })) }
                }
            }
        }
    }
}

pub fn sections(detail: &ProgramDetailView, repeats: &mut Repeats, answers: &mut Answers) -> Markup {
    html! {
        section.lookup.scripted {
            h2 { "Look up a class" }
            p.hint { "When it is realized, and why. Any class of the program or of the system will do." }
            div.controls {
                input type="search" name="class" aria-label="Class" placeholder="Name of a class" autocomplete="off"
                    autocapitalize="off" spellcheck="false";
            }
            div.answer aria-live="polite" {}
            (answers.index(&detail.classes, repeats))
        }
        (realized(&detail.program, repeats))
    }
}

fn answer(answer: &AnswerView, class: &str) -> Markup {
    let blanked = |text: &str| {
        html! { @for (index, piece) in text.split(class).enumerate() { @if index > 0 { var {} } (Text(piece)) } }
    };
    html! {
        p { b { (blanked(&answer.summary)) } }
        @for sentence in &answer.details { p { (blanked(sentence)) } }
        @if !answer.chain.is_empty() {
            h3 { "Launch code" }
            ol.chain { @for step in &answer.chain { li { code { (Text(&step.label)) } (place(&step.location)) } } }
        }
        @if !answer.runtime_paths.is_empty() {
            h3 { "In the runtime" }
            ul {
                @for path in &answer.runtime_paths { li { (path.title) ": " code { (path.calls.join(" → ")) } } }
            }
        }
    }
}

fn realized(program: &ProgramView, repeats: &mut Repeats) -> Markup {
    let rows = html! {
        @for realized in &program.realized {
            div.line data-row data-owner=(Text(&realized.owner)) {
                p {
                    a data-class { code { (Text(&realized.class)) } } " " (Text(&realized.reason))
                    @if realized.may { (tag("may")) }
                }
                " " span.muted { (Text(&realized.owner)) }
            }
        }
    };
    let classes: usize = program.images.iter().map(|image| image.classes).sum();
    let hint = format!(
        "Of the program's own classes, {classes} in all. The runtime builds the others on first use."
    );
    let rows = if program.realized.is_empty() { rows } else { repeats.once(rows) };
    list("Realized before main", &hint, html! { (search()) (facet("owner", "All owners")) }, rows)
}
