//! Methods that a category hides: another category's, or the class's own.

use super::contest::{Contest, ContestEffect, contests};
use super::context::ProcessContext;
use super::overrides::{callers_served, lower_if_deliberate};
use super::same_body::{have_one_body, type_difference};
use super::senders::{searched_code, use_phrase};
use crate::finding::{Collision, Finding, Group, Label, Severity, listed};
use crate::model::{Method, SelectorUse};
use crate::runtime::Definition;
use crate::source::Location;

pub fn between_categories(context: &ProcessContext<'_, '_>) -> Vec<Finding> {
    let contests = contests(context, |mut hidden| {
        hidden.retain(Definition::is_in_category);
        hidden
    });
    contests.iter().map(|contest| collision(context, contest)).collect()
}

pub fn of_class_methods(context: &ProcessContext<'_, '_>) -> Vec<Finding> {
    let contests =
        contests(context, |mut hidden| Vec::from_iter(hidden.pop_if(|last| !last.is_in_category())));
    contests.iter().map(|contest| replacement(context, contest)).collect()
}

fn collision<'a>(context: &ProcessContext<'_, 'a>, contest: &Contest<'a>) -> Finding {
    let Contest { winner, losers, .. } = contest;
    let mut origins: Vec<_> = losers.iter().chain([winner]).map(|it| context.origin(*it)).collect();
    origins.sort();
    let (method, runs) = (context.method_of(*winner), callers_served(context, *winner));
    let count = if losers.len() == 1 { "two".to_owned() } else { origins.len().to_string() };
    let (outcome, label, fate) = match contest.is_decided {
        true => (
            format!("{} wins", context.origin(*winner)),
            format!("{runs}: {}", context.process.why_it_wins(*winner, losers[0])),
            "never runs",
        ),
        false => (
            "whichever is linked last wins".to_owned(),
            format!("{runs} in the assumed link order"),
            "never runs in that order",
        ),
    };
    let mut finding = context.finding(
        Severity::Error,
        format!("{method} in {}", origins.join(", ")),
        format!("{count} categories define {method}; {outcome}"),
        Label::new(winner.method.place, label),
        "give one of them a prefix, or delete it",
    );
    finding.related = losers.iter().map(|loser| hidden_label(context, *winner, *loser, fate)).collect();
    let (side, selector) = (winner.method.side, winner.method.selector.clone());
    finding.collision = Some(Box::new(Collision { side, selector, is_decided: contest.is_decided }));
    weigh(context, &mut finding, contest, listed(&origins, 4));
    finding
}

fn replacement<'a>(context: &ProcessContext<'_, 'a>, contest: &Contest<'a>) -> Finding {
    let (winner, own) = (contest.winner, contest.losers[0]);
    let (method, origin) = (context.method_of(own), context.origin(winner));
    // Without symbols, the last entry of a folded list may be another category's as well as the class's own.
    let is_stripped = winner.method.is_folded_from(Method::UNNAMED_CATEGORY);
    let what = match own.method.is_synthesized {
        _ if is_stripped => "another definition of ",
        true => "the synthesized accessor ",
        false => "",
    };
    let mut finding = context.finding(
        Severity::Error,
        format!("{method} in {origin}"),
        format!("{origin} replaces {what}{method}"),
        Label::new(winner.method.place, "runs for every caller: a category always comes before its class"),
        "rename it, or override it in a subclass; the category cannot call the original",
    );
    let fate = if is_stripped { "or another category has the one that never runs" } else { "never runs" };
    finding.related.push(hidden_label(context, winner, own, fate));
    if is_stripped {
        let note = "the linker folded both into one list, and no symbol says where each was written";
        finding.notes.push(note.to_owned());
    }
    finding.harmed_owner = context.owner_of(context.class_of(own));
    weigh(context, &mut finding, contest, origin);
    lower_if_deliberate(context, &mut finding, winner);
    finding
}

/// Sets the finding's severity and group by what the contest changes.
fn weigh<'a>(context: &ProcessContext<'_, 'a>, finding: &mut Finding, contest: &Contest<'a>, title: String) {
    let remark = match &contest.effect {
        ContestEffect::SameBodies => {
            finding.lower_to_note("the bodies do the same");
            finding.help = "delete all but one, before they drift apart".to_owned();
            ", with identical bodies"
        }
        ContestEffect::NotSent => {
            let searched = searched_code(context);
            finding.lower_to_note(&format!("all are in dependencies, and no {searched} gets another's body"));
            ", not sent"
        }
        ContestEffect::Changes(sender) => {
            // Each program may have another sender, and a finding's places must be the same in all.
            let describe = |found: &SelectorUse| {
                let Location { file, line, .. } = context.evidence.sources.locate(found.place);
                let line = line.map(|line| format!(":{line}")).unwrap_or_default();
                format!("it {} in {file}{line}", use_phrase(found.form))
            };
            finding.notes.extend(sender.iter().map(describe));
            ""
        }
    };
    finding.group = Some(Group {
        title: title + remark,
        item: contest.winner.method.side.signed(&contest.winner.method.selector),
    });
}

fn hidden_label<'a>(
    context: &ProcessContext<'_, 'a>,
    winner: Definition<'a>,
    loser: Definition<'a>,
    fate: &str,
) -> Label {
    let remark = match type_difference(winner, loser) {
        _ if have_one_body(context, winner, loser) => "; the bodies are identical".to_owned(),
        Some((winning, losing)) => format!("; the types differ: {losing} here, {winning} there"),
        None => String::new(),
    };
    // In a binary there is no source line to tell the definitions apart.
    let name = if context.process.has_lines(loser) { String::new() } else { context.origin(loser) + " " };
    Label::new(loser.method.place, format!("{name}{fate}{remark}"))
}
