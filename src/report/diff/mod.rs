//! `loadlint diff` in words. The terminal and Markdown lay out the same sections.

mod dependencies;
mod markdown;
mod terminal;

pub use self::markdown::write_markdown;
pub use self::terminal::write_human;
use super::terminal::counted;
use super::wording;
use crate::finding::listed;
use crate::source::Location;
use crate::view::{
    DependencyChangeView, DependencyStatus, DiffView, DispatchView, EventView, ProgramDiffView, RealizedView,
    WorkChangeView,
};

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
    if program.has_uneven_totals {
        return format!("{presence}no totals, since one version was not read in full{doubt}");
    }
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

/// A sentence for what each version alone could not read, and one for what neither could. `quote` makes a name
/// safe for the format.
fn caveats(diff: &DiffView, quote: impl Fn(&str) -> String) -> Vec<String> {
    let list = |names: Vec<&String>| {
        let names: Vec<_> = names.into_iter().map(|name| quote(name)).collect();
        (!names.is_empty()).then(|| listed(&names, MAX_UNREAD))
    };
    let has_row = |name: &String| {
        diff.dependencies.iter().any(|row| row.name == *name && row.status == DependencyStatus::NotAnalysed)
    };
    let (old, new) = (&diff.unread_in_old, &diff.unread_in_new);
    let mut sentences = Vec::new();
    for (side, unread, other) in [("old", old, new), ("new", new, old)] {
        let names = list(unread.iter().filter(|name| !other.contains(name) && !has_row(name)).collect());
        sentences.extend(names.map(|names| {
            format!("The {side} version could not be read in full, so changes in {names} may be missing.")
        }));
    }
    let in_both = list(diff.dependencies_unread_in_both.iter().collect());
    sentences.extend(in_both.map(|names| format!("Not read in either version: {names}.")));
    sentences
}

fn verdict(diff: &DiffView) -> String {
    let is_quiet =
        diff.programs.is_empty() && !diff.dependencies.iter().any(DependencyChangeView::has_effects);
    if is_quiet && !diff.is_complete() {
        return "Nothing changed in the code that could be read.".to_owned();
    }
    if is_quiet {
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
