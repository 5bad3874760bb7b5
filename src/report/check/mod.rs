//! The result of `check`, in one file for each format.

pub mod checkstyle;
mod fixes;
pub mod github;
pub mod gitlab;
pub mod human;
pub mod json;
pub mod sarif;
mod summary;
pub mod xcode;

use std::cmp::Reverse;
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::terminal::{Position, printable};
use crate::finding::{Finding, Label, Severity};
use crate::source::{Location, Place, Sources, relative};
use crate::view::{ProblemView, RunView};

/// A budget's finding names every root, which no annotation has room for.
const MAX_RELATED: usize = 5;

/// All that a format may show.
pub struct Checked<'a> {
    /// In path and line order.
    pub findings: &'a [Finding],
    pub problems: &'a [ProblemView],
    pub run: &'a RunView,
    pub sources: &'a Sources,
    /// The folder that CI services count paths from, with links resolved.
    pub repository: &'a Path,
    /// Whether the formats that people read show notes.
    pub shows_notes: bool,
    /// The least severity that fails the run.
    pub fail_on: Option<Severity>,
}

impl Checked<'_> {
    pub fn fails(&self, finding: &Finding) -> bool {
        self.fail_on.is_some_and(|least| finding.severity >= least)
    }

    /// The findings that people are shown, worst first.
    fn shown(&self) -> Vec<&Finding> {
        let is_shown = |finding: &&Finding| self.shows_notes || finding.severity > Severity::Note;
        let mut shown: Vec<_> = self.findings.iter().filter(is_shown).collect();
        shown.sort_by_key(|finding| Reverse(finding.severity));
        shown
    }

    fn in_repository(&self, place: Place) -> Location {
        self.rebased(&self.sources.locate(place))
    }

    /// A location relative to the repository. Links, such as those in `Pods/Headers`, are resolved, since CI
    /// services know a file only by its real path.
    fn rebased(&self, location: &Location) -> Location {
        let path = self.sources.absolute(&location.file);
        let resolved = path.canonicalize().ok().filter(|real| real.starts_with(self.repository));
        Location { file: relative(&resolved.unwrap_or(path), self.repository), ..*location }
    }

    /// The message and then its evidence, for formats that have one text for a finding.
    fn paragraph(&self, finding: &Finding) -> Vec<String> {
        let place =
            |label: &Label| format!("{}: {}", Position(&self.in_repository(label.place)), label.message);
        let mut lines = vec![finding.message.clone()];
        lines.extend(said_here(finding));
        let (related, left_out) = first_related(finding);
        lines.extend(related.iter().map(place).chain(left_out));
        lines.extend(advice(finding));
        lines
    }
}

/// A fingerprint for each finding, which stays the same for as long as its rule and subject do.
pub(super) fn fingerprints(findings: &[Finding]) -> Vec<String> {
    let mut seen: FxHashMap<_, usize> = FxHashMap::default();
    let keys = findings.iter().map(|Finding { rule, subject, .. }| {
        (rule, subject, *seen.entry((rule, subject)).and_modify(|count| *count += 1).or_default())
    });
    let fingerprints = keys.collect::<Vec<_>>().into_par_iter().map(|(rule, subject, twin)| {
        let hash = Sha256::digest(format!("loadlint/v1\0{rule}\0{subject}\0{twin}"));
        format!("{:032x}", hash[..16].iter().fold(0, |number, byte| number << 8 | u128::from(*byte)))
    });
    fingerprints.collect()
}

/// What is said of the primary place. At the end of a chain, that only repeats the message.
fn said_here(finding: &Finding) -> Option<String> {
    let label = &finding.primary.message;
    (finding.chain.is_empty() && !label.is_empty()).then(|| format!("here: {label}"))
}

/// The related places that fit in a text, and a line that counts the others.
fn first_related(finding: &Finding) -> (&[Label], Option<String>) {
    let (first, rest) = finding.related.split_at(finding.related.len().min(MAX_RELATED));
    (first, (!rest.is_empty()).then(|| format!("… and {} more, which `--format json` lists", rest.len())))
}

/// The chain, the notes and the help, a line each.
fn advice(finding: &Finding) -> impl Iterator<Item = String> {
    let chain = (!finding.chain.is_empty()).then(|| chain(finding));
    let notes = finding.notes.iter().map(|note| format!("note: {note}"));
    let help = (!finding.help.is_empty()).then(|| format!("help: {}", finding.help));
    chain.into_iter().chain(notes).chain(help)
}

fn chain(finding: &Finding) -> String {
    finding.chain.iter().map(|step| printable(&step.message)).collect::<Vec<_>>().join(" → ")
}
