//! The methods that have several definitions on one class, and how much each contest matters.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::context::ProcessContext;
use super::enclosing::enclosing;
use super::same_body::have_one_body;
use super::senders::system_may_send;
use crate::analysis::{Evidence, SelectorIndex};
use crate::link::ObjectId;
use crate::model::{Name, SelectorUse};
use crate::runtime::{Definition, Process};
use crate::source::Place;

/// The definition that runs, and those of the same method that it hides.
pub struct Contest<'a> {
    pub winner: Definition<'a>,
    pub losers: Vec<Definition<'a>>,
    /// Whether the winner is known, and does not rest on an assumed link order.
    pub is_decided: bool,
    pub effect: ContestEffect,
}

/// What a contest changes for the program.
#[derive(Debug, PartialEq, Eq)]
pub enum ContestEffect {
    /// Nothing changes, since all definitions do the same.
    SameBodies,
    /// Nothing changes, since the definitions are all in dependencies and no code that was read can get a
    /// body that it does not expect.
    NotSent,
    /// A caller may get the wrong body. A contest among dependencies has such a caller as its evidence.
    Changes(Option<SelectorUse>),
}

/// The contests of a program. `losers_of` picks from the definitions that a category hides, in lookup order.
pub fn contests<'a>(
    context: &ProcessContext<'_, 'a>,
    losers_of: impl Fn(Vec<Definition<'a>>) -> Vec<Definition<'a>> + Sync,
) -> Vec<Contest<'a>> {
    let process = context.process;
    let classes: Vec<_> = process.classes().collect();
    let contested = classes.into_par_iter().with_min_len(256).flat_map_iter(|class| process.contests(class));
    let contests = contested.filter_map(|contested| {
        let (&winner, others) =
            contested.definitions.split_first().filter(|(it, _)| !it.method.is_initialize())?;
        let mut places = FxHashSet::default();
        let rivals = others.iter().copied().filter(|other| context.are_rivals(winner, *other));
        let rivals = rivals.filter(|other| !process.has_lines(*other) || places.insert(other.method.place));
        let losers = Some(losers_of(rivals.collect())).filter(|losers| !losers.is_empty())?;
        let is_decided = losers.iter().all(|loser| process.is_winner_known(winner, *loser));
        let is_same = losers.iter().all(|loser| have_one_body(context, winner, *loser));
        let effect = if is_same { ContestEffect::SameBodies } else { ContestEffect::Changes(None) };
        Some(Contest { winner, losers, is_decided, effect })
    });
    let mut contests: Vec<_> = contests.collect();
    look_for_senders(context, &mut contests);
    contests
}

/// Settles the effect of the contests that the user cannot edit and the system does not send.
fn look_for_senders<'a>(context: &ProcessContext<'_, 'a>, contests: &mut [Contest<'a>]) {
    let is_in_dependency =
        |it: &Definition<'a>| context.evidence.plan.owners[context.process.owner_of(*it)].is_vendored;
    let open = contests.iter_mut().filter(|contest| {
        contest.effect != ContestEffect::SameBodies
            && contest.losers.iter().chain([&contest.winner]).all(is_in_dependency)
            && !system_may_send(context, context.class_of(contest.winner), contest.winner.method)
    });
    let open: Vec<_> = open.collect();
    let selectors: Vec<_> = open.iter().map(|contest| contest.winner.method.selector.as_str()).collect();
    let index = SelectorIndex::new(context.evidence, &context.process.link, &selectors);
    for contest in open {
        // A dependency that is sure to win over the others gets the body that it expects.
        let winning = context.process.owner_of(contest.winner);
        let is_served = contest.is_decided
            && contest.losers.iter().all(|loser| context.process.owner_of(*loser) != winning);
        let uses = index.uses(&contest.winner.method.selector).iter();
        let uses = uses.filter(|(object, found)| !is_in_hidden_method(context, *object, found.place));
        let misled =
            uses.filter(|(object, _)| !is_served || context.process.link.objects[*object].owner != winning);
        contest.effect = match misled.map(|(_, found)| found).min_by_key(|found| found.form) {
            Some(found) => ContestEffect::Changes(Some(found.clone())),
            None => ContestEffect::NotSent,
        };
    }
}

/// The objects that use any of the selectors in code that can run, in the order of the selectors.
pub fn live_uses<'a>(
    evidence: Evidence<'a>,
    process: &Process<'a>,
    selectors: &[&str],
) -> Vec<(ObjectId, Name)> {
    let context = ProcessContext { rule: "category-collision", evidence, process };
    let index = SelectorIndex::new(evidence, &process.link, selectors);
    let uses = selectors.iter().flat_map(|selector| index.uses(selector));
    let live = uses.filter(|(object, found)| !is_in_hidden_method(&context, *object, found.place));
    live.map(|(object, found)| (*object, found.selector.clone())).collect()
}

/// Whether a place lies in a category's method that is sure to lose a collision, and so never runs.
fn is_in_hidden_method(context: &ProcessContext<'_, '_>, object: ObjectId, place: Place) -> bool {
    let process = context.process;
    let around = enclosing(process.link.objects[object].unit, place);
    let Some((category, method)) = around.and_then(|it| it.category_method) else { return false };
    let definitions =
        process.definitions(process.class_named(object, &category.class), method.side, &method.selector);
    let Some((winner, hidden)) = definitions.split_first().filter(|_| !method.is_load()) else {
        return false;
    };
    hidden.iter().any(|it| {
        it.method.place == method.place
            && context.are_rivals(*winner, *it)
            && process.is_winner_known(*winner, *it)
    })
}
