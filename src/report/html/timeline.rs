//! The launch as one strip of blocks whose widths add up to the total.

use maud::{Markup, html};

use super::parts::{Amount, Text, percent};
use crate::view::{CostView, EventKind, RootCostView};

pub fn timeline(cost: &CostView) -> Markup {
    let mut roots: Vec<_> = cost.roots.iter().collect();
    roots.sort_by_key(|root| root.position);
    let whole = cost.measured.as_ref().map_or(cost.total.score, |measured| measured.before_main_ms);
    let rest = (whole - width(&roots)).max(0.0);
    let style = |part: f64| format!("width:{}", percent(part, whole));
    html! {
        p.hint {
            @if cost.measured.is_some() {
                "The roots in launch order. Widths are measured time."
            } @else {
                "The roots in launch order. Widths are scores, not time; shared work counts for the first root that needs it."
            }
        }
        // The list of roots has the same for keyboards and screen readers.
        div.timeline aria-hidden="true" {
            div.blocks {
                @for root in &roots {
                    a class=(color(root)) data-root=(root.position) tabindex="-1" style=(style(width(&[root]))) {}
                }
                i.rest title="In no root" style=(style(rest)) {}
            }
            div.stretches {
                @for stretch in roots.chunk_by(|a, b| a.owner == b.owner) {
                    span title=(Text(&stretch[0].owner)) style=(style(width(stretch))) {}
                }
            }
        }
        p.legend {
            span { i.load {} "+load" } span { i.constructor {} "constructor" }
            span { i.heavy {} "makes a heavy call" } span { i.rest {} "in no root" }
        }
    }
}

fn width(roots: &[&RootCostView]) -> f64 {
    roots.iter().map(|root| Amount::new(root.measured_ms, &root.first).value()).sum()
}

pub fn color(root: &RootCostView) -> &'static str {
    match root.kind {
        _ if root.counts.heavy_calls.values().any(|count| *count > 0) => "heavy",
        EventKind::Constructor | EventKind::CxxInitializer => "constructor",
        EventKind::Load | EventKind::Initialize => "load",
    }
}
