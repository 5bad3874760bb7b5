//! Compares the launch and the dispatch of two versions of one program.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::matching::Matching;
use crate::query::moves::longest_rising_run;
use crate::view::{
    Certainty, Counts, DispatchView, EventView, MoveView, ProgramDiffView, ProgramView, WinnerChangeView,
    WorkChangeView,
};

pub fn compare(old: Option<&ProgramView>, new: Option<&ProgramView>) -> ProgramDiffView {
    let absent = ProgramView::default();
    let (before, after) = (old.unwrap_or(&absent), new.unwrap_or(&absent));
    let events = Matching::of(&before.events, &after.events, |event| &event.label);
    let realized = Matching::of(&before.realized, &after.realized, |realized| &realized.class);
    let mut changes = ProgramDiffView {
        name: new.unwrap_or(before).name.clone(),
        in_old: old.is_some(),
        in_new: new.is_some(),
        link_order_assumed: old.iter().chain(&new).any(|it| it.order.link_order == Certainty::Assumed),
        old_total: before.cost.total.clone(),
        new_total: after.cost.total.clone(),
        added: cloned(&events.only_new),
        removed: cloned(&events.only_old),
        changed_work: changed_work(before, after),
        newly_realized: cloned(&realized.only_new),
        no_longer_realized: cloned(&realized.only_old),
        reordered: moves(&before.events, &events),
        ..ProgramDiffView::default()
    };
    compare_dispatch(&before.dispatch, &after.dispatch, &mut changes);
    changes
}

fn changed_work(old: &ProgramView, new: &ProgramView) -> Vec<WorkChangeView> {
    const SWIZZLE: &str = "swizzle";
    let count = |counts: &Counts, kind: &str| match kind {
        SWIZZLE => counts.swizzles,
        _ => counts.heavy_calls.get(kind).copied().unwrap_or(0),
    };
    // Roots that share a label, such as static constructors, are summed, since nothing else pairs them.
    let mut totals: FxHashMap<(&str, &str), [usize; 2]> = FxHashMap::default();
    let roots = Matching::of(&old.cost.roots, &new.cost.roots, |root| &root.label);
    let mut keys = Vec::new();
    // A body that was not read has no counts to compare.
    for (old, new) in roots.both.into_iter().filter(|(old, new)| old.body_read && new.body_read) {
        let heavy = old.counts.heavy_calls.keys().chain(new.counts.heavy_calls.keys());
        for kind in heavy.map(String::as_str).chain([SWIZZLE]).collect::<BTreeSet<_>>() {
            let total = totals.entry((&new.label, kind)).or_insert_with(|| {
                keys.push((new, kind));
                [0, 0]
            });
            *total = [
                total[0].saturating_add(count(&old.counts, kind)),
                total[1].saturating_add(count(&new.counts, kind)),
            ];
        }
    }
    let changes = keys.into_iter().map(|(root, kind)| {
        let [old, new] = totals[&(root.label.as_str(), kind)];
        WorkChangeView {
            label: root.label.clone(),
            kind: kind.to_owned(),
            old,
            new,
            location: root.location.clone(),
        }
    });
    changes.filter(|change| change.old != change.new).collect()
}

fn moves(old_events: &[EventView], events: &Matching<'_, EventView>) -> Vec<MoveView> {
    let pairs = events.both.iter().zip(&events.old_positions);
    let (roots, old_positions): (Vec<&(&EventView, &EventView)>, Vec<usize>) =
        pairs.filter(|((old, new), _)| old.depth == 0 && new.depth == 0).unzip();
    let in_old_order: BTreeSet<usize> = old_positions.iter().copied().collect();
    let stayed = longest_rising_run(&old_positions);
    let moved = (0..roots.len()).filter(|index| !stayed.contains(index)).map(|index| {
        let earlier = in_old_order.range(..old_positions[index]).next_back();
        MoveView {
            label: roots[index].1.label.clone(),
            was_after: earlier.map(|position| old_events[*position].label.clone()),
            now_after: index.checked_sub(1).map(|previous| roots[previous].1.label.clone()),
            location: roots[index].1.location.clone(),
        }
    });
    moved.collect()
}

fn compare_dispatch(old: &[DispatchView], new: &[DispatchView], changes: &mut ProgramDiffView) {
    let methods = Matching::of(old, new, |contest| &contest.method);
    changes.new_collisions = cloned(&methods.only_new);
    changes.resolved_collisions = cloned(&methods.only_old);
    for (old, new) in methods.both {
        let definitions = Matching::of(&old.order, &new.order, |name| name);
        if !definitions.only_new.is_empty() {
            changes.new_collisions.push(new.clone());
        } else if !definitions.only_old.is_empty() {
            changes.resolved_collisions.push(old.clone());
        }
        let is_ambiguous =
            |contest: &DispatchView| contest.order.iter().skip(1).any(|name| *name == contest.order[0]);
        let needs_file = is_ambiguous(old) && is_ambiguous(new);
        let (old_winner, new_winner) = (winner(old, needs_file), winner(new, needs_file));
        if old_winner != new_winner {
            changes.changed_winners.push(WinnerChangeView {
                method: new.method.clone(),
                old: old_winner,
                new: new_winner,
                location: new.definitions.first().map(|it| it.location.clone()).unwrap_or_default(),
            });
        }
    }
}

/// The winning definition's name. Two categories can have one name, and `with_file` tells them apart.
fn winner(contest: &DispatchView, with_file: bool) -> String {
    let name = contest.order.first().cloned().unwrap_or_default();
    match contest.definitions.first().filter(|_| with_file) {
        Some(definition) => format!("{name} in {}", definition.location.file),
        None => name,
    }
}

fn cloned<Item: Clone>(items: &[&Item]) -> Vec<Item> {
    items.iter().copied().cloned().collect()
}
