//! The list of roots. Each opens to its call tree and to what deleting it saves.

use maud::{Markup, html};

use super::parts::{Amount, Keys, Repeats, Text, facet, highest, list, place, score, search, tag};
use super::timeline::color;
use crate::report::terminal::counted;
use crate::report::wording;
use crate::view::{CallTreeView, EventView, ProgramDetailView, RootCostView};

pub fn section(detail: &ProgramDetailView, repeats: &mut Repeats) -> Markup {
    let roots = &detail.program.cost.roots;
    let events: Vec<_> = detail.program.events.iter().filter(|event| event.depth == 0).collect();
    let mut keys = Keys::default();
    let keys: Vec<_> = events.iter().map(|event| keys.unique(&event.label)).collect();
    let highest = highest(roots.iter().map(amount));
    let controls = html! {
        (search())
        (facet("owner", "All owners"))
        select name="sort" aria-label="Order" autocomplete="off" {
            option value="" { "Heaviest first" }
            option value="launch" { "Launch order" }
        }
    };
    let rows = html! {
        @for (rank, root) in roots.iter().enumerate() {
            @let (event, tree) = (events[root.position], &detail.call_trees[root.position]);
            details class={ "root " (color(root)) } data-row data-key=(keys[root.position])
                data-owner=(Text(&root.owner)) data-rank=(rank) data-position=(root.position) {
                (summary(root, event, highest))
                (repeats.once(body(root, event, tree)))
            }
        }
    };
    let hint = "Each +load, constructor and C++ initializer, with its number in the launch and all the work it needs.";
    list("Roots", hint, controls, rows)
}

fn amount(root: &RootCostView) -> Amount {
    Amount::new(root.measured_ms, &root.counts)
}

fn summary(root: &RootCostView, event: &EventView, highest: f64) -> Markup {
    html! {
        summary.columns {
            span.number { (root.position + 1) }
            span.subject {
                code { (Text(&root.label)) }
                @for remark in wording::remarks(event) { (tag(remark)) }
                @if root.measured_by_file { (tag("measured with its whole file")) } " "
                small { (Text(&wording::work(&root.counts))) }
            }
            span.owner { (Text(&root.owner)) }
            (amount(root).with_bar(highest))
        }
    }
}

fn body(root: &RootCostView, event: &EventView, tree: &CallTreeView) -> Markup {
    html! {
        p { (place(&root.location)) span.hint { "in " (Text(&event.image)) } " " a.permalink.scripted { "Link" } }
        p.saves { b { "Deleting it saves " (score(root.saved.score)) ": " } (Text(&wording::work(&root.saved))) }
        @if !root.body_read {
            p.hint { "Its body was not read, so it may do more." }
        } @else if tree.calls.is_empty() {
            p.hint { "Its body does no counted work." }
        }
        @if !tree.calls.is_empty() { (call_tree(tree)) }
    }
}

fn call_tree(tree: &CallTreeView) -> Markup {
    html! {
        ol.calls {
            @for call in &tree.calls {
                li data-kind=(call.kind.name()) style={ "--depth:" (call.depth) } {
                    code { (Text(&call.label)) }
                    @if let Some(remark) = &call.remark { " " em { (Text(remark)) } }
                    @if call.may { (tag("may")) }
                    @if call.shared { (tag("shared")) }
                    (place(&call.location))
                }
            }
        }
        @if tree.calls_left_out > 0 {
            p.hint { "And " (counted(tree.calls_left_out, "more row", "more rows")) ", which `loadlint why` shows." }
        }
    }
}
