//! Compares two models. Things are matched by name and never by place, so moved code is no change.
//!
//! `sides` leaves out what one version could not read, `launch` compares what is left, and `owners` says whose each
//! change is.

mod inventory;
mod launch;
mod matching;
mod owners;
mod sides;

use self::matching::Matching;
use self::owners::Attribution;
use self::sides::{Side, Sides};
use crate::view::{DiffView, ModelView, ProgramDiffView};

pub fn diff(old: &ModelView, new: &ModelView) -> DiffView {
    let (old, new) = (Side::all_of(old), Side::all_of(new));
    let mut matching = Matching::of(&old, &new, |side| &side.program.name);
    // A program without a project is named after its folder, which two copies do not share.
    if let ([old], [new]) = (&matching.only_old[..], &matching.only_new[..]) {
        matching.both.push((old, new));
        (matching.only_old, matching.only_new) = (Vec::new(), Vec::new());
    }
    let mut pairs: Vec<_> = (matching.both.iter().map(|(old, new)| Sides::new(Some(old), Some(new))))
        .chain(matching.only_new.iter().map(|new| Sides::new(None, Some(new))))
        .chain(matching.only_old.iter().map(|old| Sides::new(Some(old), None)))
        .collect();
    // A change is told under the first program that has it, and a test bundle has all those of its host.
    pairs.sort_by_key(Sides::is_test);

    let (mut programs, mut attribution) = (Vec::new(), Attribution::default());
    for sides in &pairs {
        let (old, new) = (sides.comparable(sides.old), sides.comparable(sides.new));
        let changes = launch::compare(old.as_deref(), new.as_deref());
        attribution.add(sides, &changes);
        programs.extend(changes.has_changes().then_some(changes));
    }
    DiffView { regressed: programs.iter().any(ProgramDiffView::regressed), programs, ..attribution.finish() }
}
