//! What to fix first, a program's totals, and its cost by owner.

use maud::{Markup, html};

use super::parts::{Amount, Text, highest, list, place, score, search, tag};
use super::timeline::timeline;
use crate::finding::{Finding, Severity};
use crate::report::terminal::counted;
use crate::report::{coverage, wording};
use crate::view::{MeasuredView, OwnerCostView, ProgramView, SavingView};

/// The list of roots goes on where these end.
const SAVINGS_SHOWN: usize = 5;

pub fn fix_first(program: &ProgramView, findings: &[Finding]) -> Markup {
    let worthwhile = program.cost.savings.iter().filter(|saving| saving.is_worthwhile());
    let savings: Vec<_> = worthwhile.take(SAVINGS_SHOWN).collect();
    let amount = |saving: &SavingView| Amount::new(saving.measured_ms, &saving.saved);
    let highest = highest(savings.iter().copied().map(amount));
    html! {
        section.savings {
            h2 { "Fix first" }
            @if !savings.is_empty() {
                p.hint { "The changes that would save most, and what each saves." }
            } @else if let Some(host) = &program.cost.host {
                p.hint { "This bundle has nothing to save of its own. See its host, " (Text(host)) "." }
            } @else if program.coverage.is_whole() || !program.cost.roots.is_empty() {
                p.hint { "No change would save any counted work." }
            } @else {
                p.hint { "Before main, " (coverage::NOTHING_IN_PART) "." }
            }
            @for (index, saving) in savings.iter().enumerate() {
                div.saving.columns {
                    span.number { (index + 1) }
                    span.subject {
                        @match saving.roots[..] {
                            [only] => { a data-root=(only) { code { (Text(&saving.label)) } } }
                            _ => { a data-to="launch" data-owner=(Text(&saving.owner)) { (Text(&saving.label)) } }
                        }
                        (place(&saving.location))
                        span.advice { (Text(&saving.advice)) } " "
                        small { "Saves " (Text(&wording::work(&saving.saved))) }
                    }
                    span.owner { (Text(&saving.owner)) @if saving.vendored { (tag("vendored")) } }
                    (amount(saving).with_bar(highest))
                }
            }
            (serious_findings(program, findings))
        }
    }
}

fn serious_findings(program: &ProgramView, findings: &[Finding]) -> Markup {
    let holds = |finding: &&Finding| {
        finding.programs.is_empty() || finding.programs.iter().any(|name| *name == program.name)
    };
    let count = |severity| findings.iter().filter(holds).filter(|it| it.severity == severity).count();
    let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
    html! {
        @if errors + warnings > 0 {
            p.serious {
                "The rules also found "
                a data-to="findings" {
                    (counted(errors, "error", "errors")) " and " (counted(warnings, "warning", "warnings"))
                } "."
            }
        }
    }
}

pub fn totals(program: &ProgramView) -> Markup {
    let (cost, total) = (&program.cost, &program.cost.total);
    let tiles = [
        (total.loads, "+load"),
        (total.constructors, "constructors"),
        (total.initializes, "+initialize"),
        (total.classes_realized, "classes realized"),
        (total.swizzles, "swizzles"),
        (total.heavy_calls.values().sum(), "heavy calls"),
    ];
    html! {
        section.totals {
            h2 { "Timeline" }
            (timeline(cost))
            dl.tiles {
                @if let Some(measured) = &cost.measured {
                    div { dt { "before main" } dd { (wording::milliseconds(measured.before_main_ms)) } }
                }
                div { dt { "score" } dd { (score(total.score)) } }
                @for (count, name) in tiles { div { dt { (name) } dd { (count) } } }
                @if let Some(share) = cost.share_followed() { div { dt { "calls followed" } dd { (share) "%" } } }
            }
            @if let Some(measured) = &cost.measured { (profile(measured)) }
        }
    }
}

fn profile(measured: &MeasuredView) -> Markup {
    html! {
        @for (sentence, is_warning) in wording::profile_sentences(measured) {
            p class=(if is_warning { "notice" } else { "hint" }) { (Text(&sentence)) }
        }
        @if !measured.unattributed.is_empty() {
            details.unattributed data-key="unattributed" {
                summary {
                    (wording::milliseconds(measured.before_main_ms - measured.in_roots_ms))
                    " before main is in no known root"
                }
                @for part in &measured.unattributed {
                    p.line { code { (Text(&part.label)) } " " span { (wording::milliseconds(part.measured_ms)) } }
                }
            }
        }
    }
}

pub fn owners(program: &ProgramView) -> Markup {
    let owners = &program.cost.owners;
    let amount = |owner: &OwnerCostView| Amount::new(owner.measured_ms, &owner.counts);
    let highest = highest(owners.iter().map(amount));
    let rows = html! {
        @for (index, owner) in owners.iter().enumerate() {
            div.columns data-row {
                span.number { (index + 1) }
                span.subject {
                    a data-to="launch" data-owner=(Text(&owner.name)) { (Text(&owner.name)) }
                    @if owner.vendored { (tag("vendored")) } " "
                    small { (Text(&wording::work(&owner.counts))) }
                }
                span.owner {
                    (owner.counts.loads) " +load, " (counted(owner.counts.constructors, "constructor", "constructors"))
                }
                (amount(owner).with_bar(highest))
            }
        }
    };
    list("Cost by owner", "Work that an owner's roots share is counted once.", search(), rows)
}
