//! Hooked methods as their chains, and contested methods as their stacks of definitions.

use maud::{Markup, html};

use super::parts::{Text, list, place, search, tag};
use crate::report::chains::{ChainGroup, ending, group_subclasses};
use crate::view::{DispatchView, ProgramView, SwizzleView};

pub fn hooks(program: &ProgramView) -> Markup {
    let chains = html! { @for group in group_subclasses(&program.hooked) { (chain(&group)) } };
    let unresolved = program.unresolved_swizzles();
    let later: Vec<_> = program.later_swizzles.iter().collect();
    html! {
        (list("Hooked methods", "The bodies that one message runs after launch, outermost first.", search(), chains))
        (swizzles("Not resolved", "Swizzles that are part of no chain above.", &unresolved))
        (swizzles("After main", "Swizzles in a +initialize that launch code does not trigger.", &later))
    }
}

fn chain(group: &ChainGroup<'_>) -> Markup {
    let chain = group.chain;
    html! {
        div.card.hook data-row {
            h3 { code { (Text(&chain.method)) } }
            ol.stack {
                @for (name, body) in chain.runs.iter().zip(&chain.bodies) {
                    li.installed[body.installed.is_some()] {
                        code { (Text(name)) }
                        @if body.may { (tag("may")) } " "
                        small {
                            (Text(body.owner.as_deref().unwrap_or("not read")))
                            @if let Some(swizzle) = &body.installed {
                                @if swizzle.may { ", may be installed by " } @else { ", installed by " }
                                (Text(&swizzle.root))
                            }
                        }
                        @if let Some(location) = body.location() {
                            (place(location))
                        }
                    }
                }
            }
            @if let Some(ending) = ending(chain.end) {
                p.ending { b { (ending) ": " } (Text(chain.reason.as_deref().unwrap_or_default())) }
            }
            @for sentence in group.subclass_sentences() { p.hint { (Text(&sentence)) } }
        }
    }
}

fn swizzles(title: &str, hint: &str, swizzles: &[&SwizzleView]) -> Markup {
    // A loop gives the same swizzle many times.
    let rows = html! {
        @for same in swizzles.chunk_by(|a, b| a == b) {
            @let swizzle = same[0];
            div.line data-row {
                p {
                    code { (Text(&swizzle.root)) } " " span.muted { (Text(&swizzle.owner)) }
                    @for part in swizzle.method.iter().chain(&swizzle.unresolved) { ": " (Text(part)) }
                    @if same.len() > 1 { " (" (same.len()) " times)" }
                }
                (place(&swizzle.location))
            }
        }
    };
    html! { @if !swizzles.is_empty() { (list(title, hint, html! {}, rows)) } }
}

pub fn contests(contests: &[DispatchView]) -> Markup {
    let rows = html! {
        @for contest in contests {
            div.card.contest data-row {
                h3 { code { (Text(&contest.method)) } }
                ol.stack {
                    @for definition in &contest.definitions {
                        li {
                            code { (Text(&definition.name)) }
                            @if definition.synthesized { (tag("synthesized")) }
                            (place(&definition.location))
                        }
                    }
                }
                p.hint { (Text(&contest.reason)) @if !contest.winner_known { (tag("order assumed")) } }
            }
        }
    };
    let hint = "The top definition runs for every caller; no message reaches the ones below it.";
    list("Contested methods", hint, search(), rows)
}
