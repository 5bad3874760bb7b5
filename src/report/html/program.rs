//! One program on the page: its timeline, owners, realized classes and contested methods.

use maud::{Markup, html};
use rustc_hash::FxHashMap;

use super::{Text, place, section};
use crate::report::terminal::counted;
use crate::report::{coverage, wording};
use crate::source::Location;
use crate::view::{CoverageView, DispatchView, EventKind, EventView, ProgramView, RootCostView};

pub fn article(program: &ProgramView) -> Markup {
    let total = &program.cost.total;
    let tiles = [
        (total.loads, "+load"),
        (total.constructors, "constructors"),
        (total.initializes, "+initialize"),
        (total.classes_realized, "classes realized"),
        (total.swizzles, "swizzles"),
        (total.heavy_calls.values().sum(), "heavy calls"),
        (total.calls_not_followed, "calls not followed"),
    ];
    html! {
        article.program {
            p.basis { b { (Text(&program.name)) } ": " (Text(&wording::basis(program))) }
            dl.tiles { @for (count, name) in tiles { div { dt { (name) } dd { (count) } } } }
            (not_read(&program.coverage))
            (timeline(program))
            (owners(program))
            (classes(program))
            (contests(&program.dispatch))
        }
    }
}

/// Says what the totals leave out, and lists all of it on request.
fn not_read(coverage: &CoverageView) -> Markup {
    html! {
        @if let Some(sentence) = coverage::not_read([coverage]) {
            details.unseen {
                summary { b { "These totals are incomplete. " } (Text(&sentence)) }
                ul {
                    @for part in &coverage.unseen {
                        li {
                            b { (Text(&part.name)) }
                            @if let Some(version) = &part.version { " " (Text(version)) }
                            ": " (Text(&part.reason))
                        }
                    }
                }
            }
        }
    }
}

/// The cost of each root, found by its event.
struct Costs<'a> {
    roots: FxHashMap<(&'a str, &'a Location), &'a RootCostView>,
    highest_score: f64,
}

impl<'a> Costs<'a> {
    fn new(roots: &'a [RootCostView]) -> Self {
        Self {
            roots: roots.iter().map(|root| ((root.label.as_str(), &root.location), root)).collect(),
            highest_score: roots.iter().map(|root| root.counts.score).fold(0.0, f64::max),
        }
    }

    fn of(&self, event: &'a EventView) -> Option<&'a RootCostView> {
        self.roots.get(&(event.label.as_str(), &event.location)).copied().filter(|_| event.depth == 0)
    }

    fn score(&self, event: &'a EventView) -> f64 {
        self.of(event).map_or(0.0, |root| root.counts.score)
    }
}

fn timeline(program: &ProgramView) -> Markup {
    let costs = Costs::new(&program.cost.roots);
    let images: Vec<_> = program.events_by_image().collect();
    let whole: f64 = program.events.iter().map(|event| costs.score(event)).sum();
    let (mut start, mut position) = (0.0, 0);
    let mut lane = |(image, events): &(&str, &[EventView])| {
        let score: f64 = events.iter().map(|event| costs.score(event)).sum();
        let extent = format!("margin-left:{};width:{}", percent(start, whole), percent(score, whole));
        start += score;
        html! {
            span.name { (Text(image)) }
            div.track {
                div.lane style=(extent) {
                    @for event in events.iter().filter(|event| event.depth == 0) {
                        i class=(color(event, costs.of(event)))
                            style={ "width:" (percent(costs.score(event), score)) }
                            title={ (Text(&event.label)) ": " (format!("{:.1}", costs.score(event))) } {}
                    }
                }
            }
        }
    };
    let mut row = |event| {
        let row = event_row(event, position + 1, &costs);
        position += usize::from(event.depth == 0);
        row
    };
    let body = html! {
        div.chart { @for image in &images { (lane(image)) } }
        p.legend { i.load {} "+load" i.constructor {} "constructor" i.heavy {} "makes a heavy call" }
        div.rows {
            @for (image, events) in &images {
                div data-group {
                    h3 { (Text(image)) }
                    @for event in *events { (row(event)) }
                }
            }
        }
    };
    let hint = "What runs before main, in order, image by image. Widths are scores, not time.";
    section("timeline", "Launch", program.events.len(), hint, body)
}

fn event_row<'a>(event: &'a EventView, position: usize, costs: &Costs<'a>) -> Markup {
    let root = costs.of(event);
    html! {
        div.event data-row {
            span.number { @if event.depth == 0 { (position) } } " "
            div style=[(event.depth > 0).then(|| format!("padding-left:{}em", event.depth))] {
                code { @if event.depth > 0 { "└ " } (Text(&event.label)) }
                @for remark in wording::remarks(event) { " " span.tag { (Text(remark)) } }
                (place(&event.location))
                @if let Some(root) = root { p.hint { (Text(&wording::work(&root.counts))) } }
            }
            " " span.name { (Text(&event.owner)) } " "
            @if let Some(root) = root {
                (bar(color(event, Some(root)), root.counts.score, costs.highest_score))
                div.score {
                    (format!("{:.1}", root.counts.score))
                    p.hint title="What deleting it would save" { (format!("saves {:.1}", root.saved.score)) }
                }
            }
        }
    }
}

fn color(event: &EventView, root: Option<&RootCostView>) -> &'static str {
    match event.kind {
        _ if root.is_some_and(|root| root.counts.heavy_calls.values().any(|count| *count > 0)) => "heavy",
        EventKind::Constructor | EventKind::CxxInitializer => "constructor",
        EventKind::Load | EventKind::Initialize => "load",
    }
}

fn owners(program: &ProgramView) -> Markup {
    let owners = &program.cost.owners;
    let highest = owners.iter().map(|owner| owner.counts.score).fold(0.0, f64::max);
    let body = html! {
        div.rows {
            @for owner in owners {
                div.owner data-row {
                    span.name {
                        (Text(&owner.name)) " "
                        @if owner.vendored { span.tag { "vendored" } " " }
                    }
                    (bar("load", owner.counts.score, highest))
                    span.score { (format!("{:.1}", owner.counts.score)) } " "
                    p.hint {
                        (owner.counts.loads) " +load, "
                        (counted(owner.counts.constructors, "constructor", "constructors")) "; "
                        (Text(&wording::work(&owner.counts)))
                    }
                }
            }
        }
    };
    section(
        "owners",
        "Cost by owner",
        owners.len(),
        "Work that an owner's roots share is counted once.",
        body,
    )
}

fn classes(program: &ProgramView) -> Markup {
    let mut realized_in: FxHashMap<&str, usize> = FxHashMap::default();
    for realized in &program.realized {
        *realized_in.entry(&realized.image).or_default() += 1;
    }
    let body = html! {
        div.chart {
            @for image in program.images.iter().filter(|image| image.classes > 0) {
                @let realized = realized_in.get(image.name.as_str()).copied().unwrap_or(0);
                span.name { (Text(&image.name)) }
                div {
                    (bar("load", realized as f64, image.classes as f64))
                    p.hint { (realized) " realized, " (image.classes.saturating_sub(realized)) " left lazy" }
                }
            }
        }
        ul.rows {
            @for realized in &program.realized {
                li.line data-row {
                    code { (Text(&realized.class)) } " "
                    span { (Text(&realized.reason)) @if realized.may { " " span.tag { "may" } } } " "
                    span.place { (Text(&realized.owner)) }
                }
            }
        }
    };
    let hint = "The others stay lazy: the runtime builds each when it is first used.";
    section("classes", "Classes realized before main", program.realized.len(), hint, body)
}

fn contests(contests: &[DispatchView]) -> Markup {
    let body = html! {
        div.rows {
            @for contest in contests {
                div.contest data-row {
                    h3 { code { (Text(&contest.method)) } } " "
                    ol.stack {
                        @for definition in &contest.definitions {
                            li {
                                code { (Text(&definition.name)) }
                                @if definition.synthesized { " " span.tag { "synthesized" } }
                                (place(&definition.location))
                            }
                        }
                    }
                    p.hint {
                        (Text(&contest.reason))
                        @if !contest.winner_known { " " span.tag { "order assumed" } }
                    }
                }
            }
        }
    };
    let hint = "The top definition runs for every caller; no message reaches the ones below it.";
    section("contests", "Contested methods", contests.len(), hint, body)
}

fn bar(color: &str, part: f64, whole: f64) -> Markup {
    html! { div.track { @if part > 0.0 { i class=(color) style={ "width:" (percent(part, whole)) } {} } } }
}

fn percent(part: f64, whole: f64) -> String {
    format!("{:.3}%", if whole > 0.0 { 100.0 * part / whole } else { 0.0 })
}
