//! `loadlint diff` in words. The terminal and Markdown lay out the same sections.

mod markdown;
mod terminal;

pub use self::markdown::write_markdown;
pub use self::terminal::write_human;
use super::terminal::counted;
use super::wording;
use crate::finding::listed;
use crate::source::Location;
use crate::view::{DiffView, DispatchView, EventView, ProgramDiffView, RealizedView, WorkChangeView};

const MAX_UNREAD: usize = 5;

#[derive(Clone, Copy)]
enum Effect {
    Worse,
    Neutral,
    Better,
}

struct Section<'a> {
    title: &'static str,
    effect: Effect,
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    subject: &'a str,
    detail: String,
    location: Option<&'a Location>,
}

/// The sections that have rows, those that fail the run first.
fn sections(program: &ProgramDiffView) -> Vec<Section<'_>> {
    let (more_work, less_work): (Vec<_>, Vec<_>) =
        program.changed_work.iter().partition(|it| it.new > it.old);
    let winners = program.changed_winners.iter().map(|change| Row {
        subject: &change.method,
        detail: format!("{} now runs, not {}", change.new, change.old),
        location: Some(&change.location),
    });
    let moves = program.reordered.iter().map(|moved| {
        let position =
            |after: &Option<String>| after.as_ref().map_or("first".to_owned(), |it| format!("after {it}"));
        let detail = format!("now {}, was {}", position(&moved.now_after), position(&moved.was_after));
        Row { subject: &moved.label, detail, location: Some(&moved.location) }
    });
    let new_collisions = program.new_collisions.iter().map(|contest| collision(contest, "hides"));
    let resolved = program.resolved_collisions.iter().map(|contest| collision(contest, "used to hide"));
    let added = program.added.iter().map(event).chain(more_work.into_iter().map(work));
    let removed = program.removed.iter().map(event).chain(less_work.into_iter().map(work));
    let sections = [
        ("Added launch work", Effect::Worse, added.collect()),
        ("Now realized before main", Effect::Worse, program.newly_realized.iter().map(class).collect()),
        ("New collisions", Effect::Worse, new_collisions.collect()),
        ("Changed winners", Effect::Worse, winners.collect()),
        ("Reordered", Effect::Neutral, moves.collect()),
        ("Removed launch work", Effect::Better, removed.collect()),
        (
            "No longer realized before main",
            Effect::Better,
            program.no_longer_realized.iter().map(class).collect(),
        ),
        ("Resolved collisions", Effect::Better, resolved.collect()),
    ];
    let sections = sections.into_iter().map(|(title, effect, rows)| Section { title, effect, rows });
    sections.filter(|section| !section.rows.is_empty()).collect()
}

fn event(event: &EventView) -> Row<'_> {
    Row { subject: &event.label, detail: wording::remarks(event).join("; "), location: Some(&event.location) }
}

fn work(change: &WorkChangeView) -> Row<'_> {
    let detail = format!("{}, was {}", wording::heavy_calls(&change.kind, change.new), change.old);
    Row { subject: &change.label, detail, location: Some(&change.location) }
}

fn class(realized: &RealizedView) -> Row<'_> {
    Row { subject: &realized.class, detail: realized.reason.clone(), location: None }
}

fn collision<'a>(contest: &'a DispatchView, verb: &str) -> Row<'a> {
    let detail =
        contest.order.split_first().map(|(winner, losers)| format!("{winner} {verb} {}", losers.join(", ")));
    Row {
        subject: &contest.method,
        detail: detail.unwrap_or_default(),
        location: contest.definitions.first().map(|winner| &winner.location),
    }
}

/// What a program's heading says after its name.
fn totals(program: &ProgramDiffView) -> String {
    let (old, new) = (&program.old_total, &program.new_total);
    let presence = match (program.in_old, program.in_new) {
        (false, _) => "new program; ",
        (_, false) => "removed program; ",
        _ => "",
    };
    let doubt = if program.link_order_assumed { "; link order assumed" } else { "" };
    format!(
        "{presence}+load {} → {}, constructors {} → {}, classes realized {} → {}, score {:.1} → {:.1}{doubt}",
        old.loads,
        new.loads,
        old.constructors,
        new.constructors,
        old.classes_realized,
        new.classes_realized,
        old.score,
        new.score
    )
}

/// A sentence for each version that was not read in full. `quote` makes a name safe for the format.
fn caveats(diff: &DiffView, quote: impl Fn(&str) -> String) -> Vec<String> {
    let sides = [("old", &diff.unread_in_old), ("new", &diff.unread_in_new)];
    let caveat = |(side, unread): (&str, &Vec<String>)| {
        let names: Vec<_> = unread.iter().map(|name| quote(name)).collect();
        format!(
            "The {side} version could not be read in full, so the comparison may be wrong about {}.",
            listed(&names, MAX_UNREAD)
        )
    };
    sides.into_iter().filter(|(_, unread)| !unread.is_empty()).map(caveat).collect()
}

fn verdict(diff: &DiffView) -> String {
    if diff.programs.is_empty() && !diff.is_complete() {
        return "Nothing changed in the code that could be read.".to_owned();
    }
    if diff.programs.is_empty() {
        return "Nothing changed before main or in dispatch.".to_owned();
    }
    match diff.programs.iter().filter(|program| program.regressed()).count() {
        0 => "No launch work or collision was added, and no winner changed.".to_owned(),
        count => format!(
            "Launch work or a collision was added, or a winner changed, in {}.",
            counted(count, "program", "programs")
        ),
    }
}
