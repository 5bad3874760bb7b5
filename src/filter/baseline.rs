//! The findings that a team has accepted.
//!
//! An entry matches by rule and subject, never by place or wording, and matches one finding: a second
//! finding of the same kind is new.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::catalog;
use crate::finding::Finding;
use crate::source::first_conflict_marker;

/// The file's version. It changes when the layout does, or the subject of any rule.
const VERSION: u64 = 1;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    version: u64,
    #[serde(rename = "accepted")]
    entries: Vec<BaselineEntry>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BaselineEntry {
    pub rule: String,
    pub subject: String,
    /// The most that is accepted, for a finding about a total.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total: Option<usize>,
    /// Where the finding was, relative to the baseline. It tells which runs can call the entry stale.
    pub file: String,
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

impl Baseline {
    pub fn new(mut entries: Vec<BaselineEntry>) -> Self {
        entries.sort();
        Self { version: VERSION, entries }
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

    /// For each finding, the index of the entry that accepts it.
    ///
    /// Of findings with one subject, those still in their recorded file are served first, so that the
    /// one reported is the one that was added.
    pub fn matches(&self, findings: &[&Finding], file_of: impl Fn(&Finding) -> String) -> Vec<Option<usize>> {
        let mut unclaimed: FxHashMap<(&str, &str), Vec<usize>> = FxHashMap::default();
        for (index, entry) in self.entries.iter().enumerate() {
            let rule = catalog::rule(&entry.rule).map_or(entry.rule.as_str(), |page| page.id);
            unclaimed.entry((rule, &entry.subject)).or_default().push(index);
        }
        let mut matches = vec![None; findings.len()];
        for needs_same_file in [true, false] {
            for (finding, matched) in
                findings.iter().zip(&mut matches).filter(|(_, matched)| matched.is_none())
            {
                let Some(candidates) = unclaimed.get_mut(&(finding.rule, finding.subject.as_str())) else {
                    continue;
                };
                let file = file_of(finding);
                let fits = |index: &usize| {
                    let entry = &self.entries[*index];
                    finding.total <= entry.total && (!needs_same_file || entry.file == file)
                };
                *matched = candidates.iter().position(fits).map(|position| candidates.swap_remove(position));
            }
        }
        matches
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::finding::{Label, Severity};
    use crate::source::{Place, Sources};

    #[test]
    fn the_added_twin_is_the_new_one() {
        let sources = Sources::new("/repo".into());
        let finding = |path: &str| {
            let label = Label::new(Place::whole(sources.id(Path::new(path))), "");
            Finding::new("io-before-main", Severity::Warning, "setup".into(), String::new(), label)
        };
        let entry = BaselineEntry {
            rule: "io-before-main".into(),
            subject: "setup".into(),
            total: None,
            file: "Old.m".into(),
        };
        let baseline = Baseline::new(vec![entry]);
        let file_of = |finding: &Finding| sources.name(finding.primary.place.file).to_owned();
        let (added, old) = (finding("/repo/Added.m"), finding("/repo/Old.m"));
        assert_eq!(baseline.matches(&[&added, &old], file_of), [None, Some(0)]);
        assert_eq!(baseline.matches(&[&added], file_of), [Some(0)]);
    }
}
