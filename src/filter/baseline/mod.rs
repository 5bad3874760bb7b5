//! The findings that a team has accepted, and which of today's findings they cover.
//!
//! An entry matches by rule and subject, never by place or wording, and matches one finding: a second
//! finding of the same kind is new.

mod revise;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

pub use self::revise::{Revision, Tally};
use crate::catalog;
use crate::source::first_conflict_marker;

/// The file's version. It changes when a key is removed or changes its meaning, or a rule's subject does.
const VERSION: u64 = 1;

/// Keys that a team has added, such as a ticket or a reason. They are written back as they are.
type TeamKeys = BTreeMap<String, serde_json::Value>;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    version: u64,
    #[serde(flatten)]
    team_keys: TeamKeys,
    #[serde(rename = "accepted")]
    entries: Vec<BaselineEntry>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BaselineEntry {
    pub rule: String,
    pub subject: String,
    /// For a finding: the rule and subject with which an earlier release would have recorded it.
    #[serde(skip)]
    pub formerly: Option<(&'static str, String)>,
    /// The most that is accepted, for a finding about a total.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total: Option<usize>,
    /// Where the finding was, relative to the baseline.
    pub file: String,
    /// The other files of the finding: the other side of a collision, or the steps of a call chain.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_files: Vec<String>,
    /// The configuration and build flags of the run that recorded the entry. loadlint 0.1 recorded neither
    /// this nor `other_files`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub found_with: Option<String>,
    #[serde(flatten)]
    pub team_keys: TeamKeys,
}

/// What a baseline says of one finding. Each number is the index of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Accepted(usize),
    /// The entry is about this finding, but allows a smaller total.
    Outgrown(usize),
    New,
}

impl Standing {
    pub fn entry(self) -> Option<usize> {
        match self {
            Self::Accepted(index) | Self::Outgrown(index) => Some(index),
            Self::New => None,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum BaselineError {
    #[error("has version {0}, and this loadlint reads version {VERSION}")]
    Newer(u64),
    #[error("has merge conflict markers")]
    Conflicted,
    #[error("is not a baseline: {0}")]
    Corrupt(#[from] serde_json::Error),
}

impl BaselineEntry {
    pub fn files(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.file).chain(&self.other_files).map(String::as_str)
    }

    /// Whether the entry belongs to a build. One that does not say is taken to belong to any.
    pub fn is_of_build(&self, build: &str) -> bool {
        self.found_with.as_ref().is_none_or(|recorded| recorded == build)
    }

    /// The rule's id today, since an entry may hold an older one, and the subject.
    fn key(&self) -> Key<'_> {
        key(catalog::rule(&self.rule).map_or(self.rule.as_str(), |page| page.id), &self.subject)
    }
}

/// A rule and a subject.
type Key<'a> = (&'a str, String);

/// A subject can hold a file's name, whose accents a Mac's disk and a git checkout write in different ways.
fn key<'a>(rule: &'a str, subject: &str) -> Key<'a> {
    (rule, subject.nfc().collect())
}

impl Baseline {
    pub fn empty() -> Self {
        Self { version: VERSION, team_keys: TeamKeys::new(), entries: Vec::new() }
    }

    pub fn parse(text: &str) -> Result<Self, BaselineError> {
        #[derive(Deserialize)]
        struct Header {
            version: std::num::NonZeroU64,
        }
        if first_conflict_marker(text).is_some() {
            return Err(BaselineError::Conflicted);
        }
        match serde_json::from_str::<Header>(text)?.version.get() {
            VERSION => Ok(serde_json::from_str(text)?),
            newer => Err(BaselineError::Newer(newer)),
        }
    }

    pub fn entries(&self) -> &[BaselineEntry] {
        &self.entries
    }

    /// The standing of each finding of a run with `build`. A finding is given as the entry that would record it.
    ///
    /// Of findings with one subject, those still in their recorded file are served first, so that the
    /// one reported is the one that was added.
    pub fn standings(&self, found: &[BaselineEntry], build: &str) -> Vec<Standing> {
        let mut unclaimed = self.candidates(build);
        let mut standings = vec![Standing::New; found.len()];
        for (needs_room, needs_same_file) in [(true, true), (true, false), (false, true), (false, false)] {
            let waiting =
                found.iter().zip(&mut standings).filter(|(_, standing)| **standing == Standing::New);
            for (finding, standing) in waiting {
                let former = finding.formerly.as_ref().map(|(rule, subject)| key(rule, subject));
                let key = former.filter(|key| unclaimed.contains_key(key)).unwrap_or_else(|| finding.key());
                let Some(candidates) = unclaimed.get_mut(&key) else { continue };
                let fits = |index: &usize| {
                    let entry = &self.entries[*index];
                    (!needs_room || finding.total <= entry.total)
                        && (!needs_same_file || entry.file == finding.file)
                };
                if let Some(position) = candidates.iter().position(fits) {
                    let index = candidates.swap_remove(position);
                    *standing =
                        if needs_room { Standing::Accepted(index) } else { Standing::Outgrown(index) };
                }
            }
        }
        standings
    }

    /// The entries that may accept a finding, by rule and subject. They come from one build, this one if it
    /// has any, since a finding that two builds recorded must not accept a twin.
    fn candidates(&self, build: &str) -> FxHashMap<Key<'_>, Vec<usize>> {
        let mut candidates: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (index, entry) in self.entries.iter().enumerate() {
            candidates.entry(entry.key()).or_default().push(index);
        }
        for indices in candidates.values_mut() {
            let has_own = indices.iter().any(|index| self.entries[*index].is_of_build(build));
            let first_build = self.entries[indices[0]].found_with.as_deref();
            let chosen = first_build.filter(|_| !has_own).unwrap_or(build);
            indices.retain(|index| self.entries[*index].is_of_build(chosen));
        }
        candidates
    }
}

#[cfg(test)]
mod tests {
    use super::Standing::{Accepted, New, Outgrown};
    use super::*;

    fn entry(file: &str, build: &str, total: Option<usize>) -> BaselineEntry {
        let (rule, subject) = ("io-before-main".into(), "setup".into());
        BaselineEntry {
            rule,
            subject,
            total,
            file: file.into(),
            found_with: Some(build.into()),
            ..Default::default()
        }
    }

    #[test]
    fn the_added_twin_is_the_new_one() {
        let [added, old] = ["Added.m", "Old.m"].map(|file| entry(file, "Release", None));
        let baseline = Baseline { entries: vec![old.clone()], ..Baseline::empty() };
        assert_eq!(baseline.standings(&[added.clone(), old], "Release"), [New, Accepted(0)]);
        assert_eq!(baseline.standings(&[added], "Release"), [Accepted(0)]);
    }

    #[test]
    fn entries_of_two_builds_accept_one_finding() {
        let entries = vec![entry("Old.m", "Debug", Some(3)), entry("Old.m", "Release", None)];
        let baseline = Baseline { entries, ..Baseline::empty() };
        let twins = ["Added.m", "Old.m"].map(|file| entry(file, "", None));
        assert_eq!(baseline.standings(&twins, "Release"), [New, Accepted(1)]);
        assert_eq!(baseline.standings(&twins, "Beta"), [New, Accepted(0)]);
        assert_eq!(baseline.standings(&[entry("Old.m", "", Some(2))], "Release"), [Outgrown(1)]);
    }
}
