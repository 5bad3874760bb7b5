//! A baseline's next contents. An entry is dropped or lowered only by a run that could have found it.

use super::{Baseline, BaselineEntry};

/// How the entries of a revised baseline came about.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub added: usize,
    pub dropped: usize,
    /// Entries that stay because the run could not have found them.
    pub kept: usize,
}

/// Collects a run's verdict on each entry. An entry without one stays as it is.
pub struct Revision<'b> {
    old: &'b Baseline,
    /// The old entries at their indices, with `None` for a dropped one, and then the added ones.
    entries: Vec<Option<BaselineEntry>>,
    tally: Tally,
}

impl<'b> Revision<'b> {
    pub fn of(old: &'b Baseline) -> Self {
        Self { old, entries: old.entries.iter().cloned().map(Some).collect(), tally: Tally::default() }
    }

    pub fn add(&mut self, entry: BaselineEntry) {
        self.entries.push(Some(entry));
        self.tally.added += 1;
    }

    pub fn drop_entry(&mut self, index: usize) {
        self.entries[index] = None;
        self.tally.dropped += 1;
    }

    pub fn count_kept(&mut self, count: usize) {
        self.tally.kept += count;
    }

    /// Puts `entry` in the place of an old one, whose team keys it inherits.
    pub fn update(&mut self, index: usize, entry: BaselineEntry) {
        let team_keys = self.old.entries[index].team_keys.clone();
        self.entries[index] = Some(BaselineEntry { team_keys, ..entry });
    }

    pub fn finish(self) -> (Baseline, Tally) {
        let mut entries: Vec<_> = self.entries.into_iter().flatten().collect();
        entries.sort_by(|a, b| sort_key(a).cmp(&sort_key(b)));
        (Baseline { version: self.old.version, team_keys: self.old.team_keys.clone(), entries }, self.tally)
    }
}

fn sort_key(entry: &BaselineEntry) -> impl Ord {
    (&entry.rule, &entry.subject, &entry.found_with, entry.total, &entry.file, &entry.other_files)
}
