//! The pieces that the page's sections share.

use std::collections::hash_map::Entry;

use maud::{Markup, Render, html};
use rustc_hash::FxHashMap;

use crate::report::terminal::printable;
use crate::report::wording;
use crate::source::Location;
use crate::view::Counts;

/// Users' text, with a visible sign for each control character.
pub struct Text<'a>(pub &'a str);

impl Render for Text<'_> {
    fn render_to(&self, buffer: &mut String) {
        printable(self.0).render_to(buffer);
    }
}

/// Names things in URLs. A link names no position, so it still works in the report of a later version.
#[derive(Default)]
pub struct Keys(FxHashMap<String, usize>);

impl Keys {
    /// The name itself, and `name~2` the second time.
    pub fn unique(&mut self, name: &str) -> String {
        let name = printable(name).into_owned();
        match *self.0.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            count => format!("{name}~{count}"),
        }
    }
}

/// Writes markup that several programs share only once. The script copies it to where it is needed.
#[derive(Default)]
pub struct Repeats(FxHashMap<String, usize>);

impl Repeats {
    pub fn once(&mut self, markup: Markup) -> Markup {
        let next = self.0.len();
        match self.0.entry(markup.0.clone()) {
            Entry::Occupied(earlier) => html! { div data-copy=(earlier.get()) {} },
            Entry::Vacant(first) => html! { div data-original=(first.insert(next)) { (markup) } },
        }
    }
}

/// The size of some work: its measured time if there is a profile, and else its score.
#[derive(Clone, Copy)]
pub struct Amount {
    measured_ms: Option<f64>,
    score: f64,
}

impl Amount {
    pub fn new(measured_ms: Option<f64>, counts: &Counts) -> Self {
        Self { measured_ms, score: counts.score }
    }

    pub fn value(self) -> f64 {
        self.measured_ms.unwrap_or(self.score)
    }

    /// A bar, which is full at `highest`, and the figure.
    pub fn with_bar(self, highest: f64) -> Markup {
        html! {
            span.bar { i style={ "width:" (percent(self.value(), highest)) } {} }
            span.amount {
                @match self.measured_ms {
                    Some(time) => { (wording::milliseconds(time)) " " small { "score " (score(self.score)) } }
                    None => { (score(self.score)) }
                }
            }
        }
    }
}

pub fn highest(amounts: impl Iterator<Item = Amount>) -> f64 {
    amounts.map(Amount::value).fold(0.0, f64::max)
}

pub fn score(score: f64) -> String {
    format!("{score:.1}")
}

pub fn percent(part: f64, whole: f64) -> String {
    format!("{:.4}%", if whole > 0.0 { 100.0 * part / whole } else { 0.0 })
}

pub fn place(location: &Location) -> Markup {
    html! { " " span.place { (Text(&wording::place(location))) } " " }
}

pub fn tag(text: &str) -> Markup {
    html! { " " span.tag { (Text(text)) } " " }
}

/// A titled list. The script narrows and counts its elements that are marked `data-row`.
pub fn list(title: &str, hint: &str, controls: Markup, rows: Markup) -> Markup {
    html! {
        section.list {
            h2 { (title) " " span.count {} }
            p.hint { (hint) }
            div.controls.scripted { (controls) }
            p.empty hidden[!rows.0.is_empty()] { "None." }
            div.rows { (rows) }
        }
    }
}

pub fn search() -> Markup {
    html! { input type="search" name="q" aria-label="Filter" placeholder="Filter by any text" autocomplete="off"; }
}

/// A menu that the script fills with the values of the rows' attribute `data-NAME`.
pub fn facet(name: &str, all: &str) -> Markup {
    html! { select.facet name=(name) aria-label=(name) autocomplete="off" { option value="" { (all) } } }
}
