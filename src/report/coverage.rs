//! The sentence that stands beside the totals of programs that were not read whole.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::terminal::counted;
use crate::finding::listed;
use crate::model::{LOCK_FILE, OrderedMap, OrderedSet};
use crate::view::{CoverageView, UnseenView};

/// What a total says in place of "no +load" when a part of its program was not read.
pub const NOTHING_IN_PART: &str = "nothing was found in the part that was read";

const MAX_CAUSES: usize = 3;
const MAX_NAMES: usize = 5;

/// ``Read 15 of 21 dependencies; not read: Firebase and OneSignal (run `pod install`).``
///
/// Before it stands what came from the lock. Gives `None` if all of the programs were read whole, from their files.
pub fn not_read<'v>(programs: impl IntoIterator<Item = &'v CoverageView>) -> Option<String> {
    let programs: Vec<_> = programs.into_iter().collect();
    let locked: OrderedSet<_> = programs.iter().flat_map(|program| &program.from_lock).collect();
    let from_lock = (!locked.is_empty()).then(|| {
        format!("Not installed, and taken from {LOCK_FILE}: {}.", listed(&Vec::from_iter(locked), MAX_NAMES))
    });
    let sentences: Vec<_> = from_lock.into_iter().chain(unseen_parts(&programs)).collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

fn unseen_parts(programs: &[&CoverageView]) -> Option<String> {
    let unseen: Vec<_> = programs.iter().flat_map(|program| &program.unseen).collect();
    if unseen.is_empty() {
        return None;
    }
    let missing: FxHashSet<_> = unseen.iter().filter_map(|part| part.dependency.as_ref()).collect();
    let parts = by_cause(&unseen);
    if missing.is_empty() {
        return Some(format!("Not read: {parts}."));
    }
    let read = programs.iter().flat_map(|program| &program.dependencies_read);
    let read = read.filter(|name| !missing.contains(name)).collect::<FxHashSet<_>>().len();
    let all = counted(read + missing.len(), "dependency", "dependencies");
    Some(format!("Read {read} of {all}; not read: {parts}."))
}

/// Names the parts, grouped by what would get them read. Dependencies come before single files.
fn by_cause(unseen: &[&UnseenView]) -> String {
    let mut unseen = unseen.to_vec();
    unseen.sort_by_key(|part| Reverse((part.dependency.is_some(), part.next_step.is_some())));
    let mut groups = OrderedMap::<&str, OrderedSet<&str>>::default();
    for part in unseen {
        groups.entry(part.next_step.as_ref().unwrap_or(&part.reason)).or_default().insert(&part.name);
    }
    let group = |(cause, names): (&&str, &OrderedSet<&str>)| {
        format!("{} ({cause})", listed(&Vec::from_iter(names), MAX_NAMES))
    };
    let mut shown: Vec<_> = groups.iter().take(MAX_CAUSES).map(group).collect();
    let others: usize = groups.values().skip(MAX_CAUSES).map(OrderedSet::len).sum();
    if others > 0 {
        shown.push(format!("{others} more that `--format json` lists"));
    }
    shown.join("; ")
}
