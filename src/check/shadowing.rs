//! Methods that a category hides: another category's, or the class's own.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::context::{Context, signed};
use crate::finding::{Finding, Group, Label, Severity, listed};
use crate::model::{Method, Types};
use crate::runtime::Definition;

pub fn between_categories(context: &Context<'_, '_>) -> Vec<Finding> {
    for_each_contest(context, |categories, _| {
        let [winner, losers @ ..] = categories else { return None };
        let process = context.process;
        let runner_up = *losers.first()?;
        let is_known = losers.iter().all(|loser| process.is_winner_known(*winner, *loser));
        let is_identical = losers.iter().all(|loser| have_one_body(context, *winner, *loser));

        let mut origins: Vec<_> = categories.iter().map(|definition| context.origin(*definition)).collect();
        origins.sort();
        let method = context.method_of(*winner);
        let count = if losers.len() == 1 { "two".to_owned() } else { categories.len().to_string() };
        let (outcome, runs, hidden) = match is_known {
            true => (
                format!("{} wins", context.origin(*winner)),
                format!("runs for every caller: {}", process.why_it_wins(*winner, runner_up)),
                "never runs",
            ),
            false => (
                "whichever is linked last wins".to_owned(),
                "runs for every caller in the assumed link order".to_owned(),
                "never runs in that order",
            ),
        };
        let mut finding = context.finding(
            if is_identical { Severity::Warning } else { Severity::Error },
            format!("{method} in {}", origins.join(", ")),
            format!("{count} categories define {method}; {outcome}"),
            Label::new(winner.method.place, runs),
            if is_identical {
                "delete all but one, before they drift apart"
            } else {
                "give one of them a prefix, or delete it"
            },
        );
        finding.related = losers.iter().map(|loser| hidden_label(context, *winner, *loser, hidden)).collect();
        finding.group =
            Some(Group { title: group_title(&origins, is_identical), item: signed(winner.method) });
        Some(finding)
    })
}

pub fn of_class_methods(context: &Context<'_, '_>) -> Vec<Finding> {
    for_each_contest(context, |categories, own| {
        let (winner, own) = (*categories.first()?, own?);
        let (method, is_identical) = (context.method_of(own), have_one_body(context, winner, own));
        let origin = context.origin(winner);
        let what = if own.method.is_synthesized { "the synthesized accessor " } else { "" };
        let mut finding = context.finding(
            if is_identical { Severity::Warning } else { Severity::Error },
            format!("{method} in {origin}"),
            format!("{origin} replaces {what}{method}"),
            Label::new(
                winner.method.place,
                "runs for every caller: a category always comes before its class",
            ),
            "rename it, or override it in a subclass; the category cannot call the original",
        );
        finding.related.push(hidden_label(context, winner, own, "never runs"));
        if winner.method.is_folded_from(Method::UNNAMED_CATEGORY) {
            finding.notes.push(
                "the linker folded both into one list, and no symbol says where each was written".to_owned(),
            );
        }
        finding.group =
            Some(Group { title: group_title(&[origin], is_identical), item: signed(winner.method) });
        Some(finding)
    })
}

/// Calls `check` with the categories' definitions of each contested method, the winner first, and the class's own.
fn for_each_contest<'a>(
    context: &Context<'_, 'a>,
    check: impl Fn(&[Definition<'a>], Option<Definition<'a>>) -> Option<Finding> + Sync,
) -> Vec<Finding> {
    let classes: Vec<_> = context.process.classes().collect();
    let contests =
        classes.into_par_iter().with_min_len(256).flat_map_iter(|class| context.process.contests(class));
    let findings =
        contests.filter(|contest| !contest.definitions[0].method.is_initialize()).filter_map(|contest| {
            let (winner, mut places) = (contest.definitions[0], FxHashSet::default());
            let is_new = |other: &&Definition<'a>| {
                !context.process.has_lines(**other) || places.insert(other.method.place)
            };
            let rivals = contest.definitions[1..]
                .iter()
                .filter(|other| context.are_rivals(winner, **other))
                .filter(is_new);
            let mut categories: Vec<_> = std::iter::once(winner).chain(rivals.copied()).collect();
            let own = categories.pop_if(|last| !last.is_in_category());
            check(&categories, own)
        });
    findings.collect()
}

fn have_one_body<'a>(context: &Context<'_, 'a>, a: Definition<'a>, b: Definition<'a>) -> bool {
    let digest = |definition: Definition<'a>| {
        Some(context.process.body(definition, context.evidence.code)?.digest).filter(|digest| *digest != 0)
    };
    digest(a).is_some_and(|first| digest(b) == Some(first)) && type_difference(a, b).is_none()
}

fn type_difference<'a>(winner: Definition<'a>, loser: Definition<'a>) -> Option<(&'a str, &'a str)> {
    match (&winner.method.types, &loser.method.types) {
        (Types::Spelled(a), Types::Spelled(b)) | (Types::Encoded(a), Types::Encoded(b)) if a != b => {
            Some((a, b))
        }
        _ => None,
    }
}

fn hidden_label<'a>(
    context: &Context<'_, 'a>,
    winner: Definition<'a>,
    loser: Definition<'a>,
    fate: &str,
) -> Label {
    let remark = match type_difference(winner, loser) {
        Some((winning, losing)) => format!("; the types differ: {losing} here, {winning} there"),
        None if have_one_body(context, winner, loser) => "; the bodies are identical".to_owned(),
        None => String::new(),
    };
    // In a binary there is no source line to tell the definitions apart.
    let name = if context.process.has_lines(loser) { String::new() } else { context.origin(loser) + " " };
    Label::new(loser.method.place, format!("{name}{fate}{remark}"))
}

fn group_title(origins: &[String], is_identical: bool) -> String {
    listed(origins, 4) + if is_identical { ", with identical bodies" } else { "" }
}
