//! Applies a baseline to a check, and records or prunes it.

mod build;
mod coverage;
mod file;
mod left_out;

use std::collections::BTreeSet;
use std::path::PathBuf;

use self::coverage::Coverage;
pub use self::file::BaselineFile;
use super::Reading;
use super::replace::ReplaceError;
use crate::filter::{BaselineEntry, BaselineError, Revision, Selection, Standing, Tally};
use crate::finding::{Finding, Label, Severity};
use crate::source::{ReadError, Sources};

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub enum Error {
    #[error("the baseline {name} does not exist")]
    #[diagnostic(help("record one with `loadlint --write-baseline {name}`"))]
    Missing { name: String },
    #[error("the baseline {name} {cause}")]
    Unreadable { name: String, cause: ReadError },
    #[error("{name} {cause}")]
    Invalid {
        name: String,
        cause: BaselineError,
        #[help]
        help: &'static str,
    },
    #[error("the baseline {name} cannot be written: {cause}")]
    Unwritable { name: String, cause: ReplaceError },
    #[error("there is no baseline to prune")]
    #[diagnostic(help("name one with --baseline FILE, or with `baseline` in loadlint.toml"))]
    NothingToPrune,
}

/// Which baseline a run uses, and whether it changes the file.
#[derive(Clone, Debug, Default)]
pub enum BaselineRequest {
    #[default]
    Ignore,
    Apply(BaselineChoice),
    /// Applies the baseline, then removes its stale entries.
    Prune(BaselineChoice),
    /// Accepts the findings of this run, and writes them to the file.
    Record(PathBuf),
}

#[derive(Clone, Debug)]
pub enum BaselineChoice {
    /// The file that `loadlint.toml` names, if it names one.
    FromSettings,
    File(PathBuf),
}

/// What a run wrote to a baseline's file.
pub enum BaselineChange {
    Recorded { path: PathBuf, findings: usize, tally: Tally },
    Pruned { path: PathBuf, tally: Tally },
}

/// What a baseline did to a run, and the run to the baseline.
#[derive(Default)]
pub struct BaselineEffect {
    pub accepted: usize,
    /// How many stale entries the file still holds.
    pub stale: usize,
    pub change: Option<BaselineChange>,
}

/// Takes the accepted findings out of `selection`, and rewrites the file if the run asks for that.
pub fn settle(
    file: &BaselineFile,
    selection: &mut Selection,
    reading: &Reading<'_>,
) -> Result<BaselineEffect, Error> {
    let run = reading.run;
    let comparison = Comparison::new(file, selection, reading);
    let mut revision = comparison.without_stale_entries();
    let path = file.path.clone();

    if let BaselineRequest::Record(_) = run.options.baseline {
        let is_wanted =
            |finding: &Finding| finding.severity > Severity::Note || !run.config.baseline_omits_notes;
        for (index, finding) in selection.findings.iter().enumerate() {
            comparison.record(index, is_wanted(finding), &mut revision);
        }
        revision.count_kept(comparison.matched_out_of_scope);
        let (revised, tally) = revision.finish();
        file.save(&revised, &run.sources)?;
        let accepted = selection.findings.extract_if(.., |finding| is_wanted(finding)).count();
        let change = BaselineChange::Recorded { path, findings: accepted, tally };
        return Ok(BaselineEffect { accepted, stale: 0, change: Some(change) });
    }

    let accepted = comparison.remove_accepted(&mut selection.findings);
    let (revised, tally) = revision.finish();
    if let BaselineRequest::Prune(_) = run.options.baseline {
        if tally.dropped > 0 {
            file.save(&revised, &run.sources)?;
        }
        return Ok(BaselineEffect {
            accepted,
            stale: 0,
            change: Some(BaselineChange::Pruned { path, tally }),
        });
    }
    Ok(BaselineEffect { accepted, stale: tally.dropped, change: None })
}

/// The findings of a run beside the entries of a baseline.
struct Comparison<'a> {
    file: &'a BaselineFile,
    coverage: Coverage<'a>,
    /// Each finding in scope, as the entry that would record it, with its standing.
    in_scope: Vec<(BaselineEntry, Standing)>,
    /// For each entry, whether a finding in or out of scope matches it.
    is_matched: Vec<bool>,
    matched_out_of_scope: usize,
}

impl<'a> Comparison<'a> {
    fn new(file: &'a BaselineFile, selection: &Selection, reading: &'a Reading<'_>) -> Self {
        let coverage = Coverage::new(reading, file, build::name(reading.run, file));
        // Findings out of scope claim their entries first, or a new twin in scope would hide behind one.
        let findings = selection.out_of_scope.iter().chain(&selection.findings);
        let found: Vec<_> =
            findings.map(|it| entry_for(it, &coverage.build, file, &reading.run.sources)).collect();
        let standings = file.baseline.standings(&found, &coverage.build);
        let mut is_matched = vec![false; file.baseline.entries().len()];
        for index in standings.iter().filter_map(|standing| standing.entry()) {
            is_matched[index] = true;
        }
        let out_of_scope = &standings[..selection.out_of_scope.len()];
        let matched_out_of_scope = out_of_scope.iter().filter_map(|standing| standing.entry()).count();
        let in_scope = found.into_iter().zip(standings).skip(selection.out_of_scope.len()).collect();
        Self { file, coverage, in_scope, is_matched, matched_out_of_scope }
    }

    /// An entry is stale if no finding matches it, though this run could have found one.
    fn without_stale_entries(&self) -> Revision<'a> {
        let mut revision = Revision::of(&self.file.baseline);
        for (index, entry) in self.file.baseline.entries().iter().enumerate() {
            if self.is_matched[index] {
                continue;
            }
            if self.coverage.could_find(entry) {
                revision.drop_entry(index);
            } else {
                revision.count_kept(1);
            }
        }
        revision
    }

    /// Puts the finding at `position` in the baseline or, if it is not wanted there, takes it out.
    fn record(&self, position: usize, is_wanted: bool, revision: &mut Revision<'_>) {
        let (found, standing) = self.in_scope[position].clone();
        let matched = standing.entry().map(|index| (index, &self.file.baseline.entries()[index]));
        let Some((index, old)) = matched.filter(|(_, old)| old.is_of_build(&self.coverage.build)) else {
            if is_wanted {
                revision.add(found);
            }
            return;
        };
        let sees_all_of_it = self.coverage.sees_files_of(old);
        // Code that was not read may hold more of what a total counts.
        let may_lower = sees_all_of_it && self.coverage.is_complete();
        let total = if may_lower { found.total } else { found.total.max(old.total) };
        match (is_wanted, sees_all_of_it) {
            (true, true) => revision.update(index, BaselineEntry { total, ..found }),
            (true, false) => revision.update(index, BaselineEntry { total, ..old.clone() }),
            (false, true) => revision.drop_entry(index),
            (false, false) => revision.count_kept(1),
        }
    }

    /// Returns how many findings were removed. One that has outgrown its entry stays, and says so.
    fn remove_accepted(&self, findings: &mut Vec<Finding>) -> usize {
        let count = findings.len();
        let mut standings = self.in_scope.iter().map(|(_, standing)| *standing);
        findings.retain_mut(|finding| match standings.next() {
            Some(Standing::Accepted(_)) => false,
            Some(Standing::Outgrown(index)) => {
                finding.notes.push(outgrown_note(finding, &self.file.baseline.entries()[index]));
                true
            }
            _ => true,
        });
        count - findings.len()
    }
}

fn entry_for(finding: &Finding, build: &str, file: &BaselineFile, sources: &Sources) -> BaselineEntry {
    let name = |label: &Label| file.name_of(sources.path(label.place.file));
    // A budget's finding names every root of the program, and only a complete run can judge it anyway.
    let elsewhere =
        |label: &&Label| label.place.file != finding.primary.place.file && !finding.is_about_program();
    let other_files: BTreeSet<_> = finding.labels().filter(elsewhere).map(name).collect();
    BaselineEntry {
        rule: finding.rule.to_owned(),
        subject: finding.subject.clone(),
        formerly: finding.formerly.clone(),
        total: finding.total,
        file: name(&finding.primary),
        other_files: other_files.into_iter().collect(),
        found_with: Some(build.to_owned()),
        ..BaselineEntry::default()
    }
}

fn outgrown_note(finding: &Finding, entry: &BaselineEntry) -> String {
    // A root that makes one call has no total.
    let (allowed, now) = (entry.total.unwrap_or(1), finding.total.unwrap_or(1));
    if finding.is_about_program() {
        return format!("the baseline accepts up to {allowed}, and there are now {now}");
    }
    format!(
        "the baseline accepts {allowed} of this root's hazardous calls, and it now makes {now}; if the code is \
         unchanged, a newer loadlint sees deeper, and `--write-baseline` accepts them"
    )
}
