//! Chooses the fixes to make, by analysing their result before anything is written.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use walkdir::{DirEntry, WalkDir};

use super::changes::Changes;
use super::{Error, Options, Reading, Run};
use crate::edit::{self, Codebase, fixes};
use crate::finding::{Finding, Fix};
use crate::source::{Sources, extension};

/// Fixes that overlap are made in turn, each after a new analysis.
const MAX_ROUNDS: usize = 8;

type Offer<'a> = (&'a Finding, &'a Fix);

#[derive(Default)]
pub struct Fixed {
    pub changes: Changes,
    pub findings: usize,
    /// How many fixes left their finding in place or added one.
    pub dropped: usize,
}

/// How often each rule reports each subject, and how many problems there are.
struct Census {
    findings: FxHashMap<(&'static str, String), usize>,
    problems: usize,
}

pub fn fix(options: &Options, allows_unsafe: bool) -> Result<Fixed, Error> {
    let mut fixed = Fixed::default();
    for _ in 0..MAX_ROUNDS {
        let run = plan_with(options, &fixed.changes)?;
        let reading = run.read()?;
        let mut findings = reading.check()?.findings;
        reading.offer_fixes(&mut findings, allows_unsafe);
        let offered = findings
            .iter()
            .filter_map(|it| Some((it, it.fix.as_ref().filter(|fix| fix.is_safe || allows_unsafe)?)));
        let (chosen, deferred) = without_conflicts(offered);
        if chosen.is_empty() {
            break;
        }
        let base = std::mem::take(&mut fixed.changes);
        let trial = Trial { options, run: &run, base: &base, before: reading.census() };
        let mut accepted = Vec::new();
        trial.accept(&chosen, &mut accepted)?;
        let changes = trial.changes(&accepted)?;
        fixed = Fixed {
            changes,
            findings: fixed.findings + accepted.len(),
            dropped: chosen.len() - accepted.len(),
        };
        if accepted.is_empty() || deferred.is_empty() {
            break;
        }
    }
    Ok(fixed)
}

/// The fixes that can be made together, and the rest.
fn without_conflicts<'a>(offers: impl IntoIterator<Item = Offer<'a>>) -> (Vec<Offer<'a>>, Vec<Offer<'a>>) {
    let (mut chosen, mut deferred): (Vec<Offer<'a>>, _) = (Vec::new(), Vec::new());
    for (finding, fix) in offers {
        let mut taken = chosen.iter().flat_map(|(_, other)| &other.edits);
        match taken.any(|other| fix.edits.iter().any(|edit| edit.conflicts_with(other))) {
            true => deferred.push((finding, fix)),
            false => chosen.push((finding, fix)),
        }
    }
    (chosen, deferred)
}

fn plan_with(options: &Options, changes: &Changes) -> Result<Run, Error> {
    let sources = Sources::new(options.working_folder.clone());
    changes.lay_over(&sources);
    Run::plan_with_sources(options.clone(), sources)
}

struct Trial<'a> {
    options: &'a Options,
    run: &'a Run,
    base: &'a Changes,
    before: Census,
}

impl<'a> Trial<'a> {
    /// Adds the candidates that work to `accepted`. All are tried together, and halves only if that fails.
    fn accept(&self, candidates: &[Offer<'a>], accepted: &mut Vec<Offer<'a>>) -> Result<(), Error> {
        let together = [&accepted[..], candidates].concat();
        if self.works(&together)? {
            *accepted = together;
        } else if candidates.len() > 1 {
            let (first, second) = candidates.split_at(candidates.len() / 2);
            self.accept(first, accepted)?;
            self.accept(second, accepted)?;
        }
        Ok(())
    }

    fn works(&self, fixes: &[Offer<'_>]) -> Result<bool, Error> {
        let run = plan_with(self.options, &self.changes(fixes)?)?;
        let after = run.read()?.census();
        let mut allowed = self.before.findings.clone();
        for (finding, _) in fixes {
            allowed
                .entry((finding.rule, finding.subject.clone()))
                .and_modify(|count| *count = count.saturating_sub(1));
        }
        let adds_none =
            after.findings.iter().all(|(key, count)| allowed.get(key).is_some_and(|most| count <= most));
        Ok(adds_none && after.problems <= self.before.problems)
    }

    fn changes(&self, fixes: &[Offer<'_>]) -> Result<Changes, Error> {
        let mut changes = self.base.clone();
        changes.add(fixes.iter().flat_map(|(_, fix)| &fix.edits), &self.run.sources)?;
        Ok(changes)
    }
}

impl Reading<'_> {
    /// Gives findings their fixes. Prefixing methods reads every file again, so it is done only on request.
    pub fn offer_fixes(&self, findings: &mut [Finding], with_renames: bool) {
        fixes::offer_local(findings, self.evidence());
        if let Some(prefix) = self.run.config.prefixes.first()
            && with_renames
            && self.sees_all_callers()
            && findings.iter().any(|finding| finding.rule == fixes::UNPREFIXED)
        {
            fixes::offer_prefixes(findings, &self.codebase(), prefix);
        }
    }

    /// Puts the offered fixes to the test of `--fix`, and takes back those that fail it.
    pub fn verify_fixes(&self, findings: &mut [Finding]) -> Result<(), Error> {
        let mut waiting: Vec<_> = findings.iter().filter_map(|it| Some((it, it.fix.as_ref()?))).collect();
        if waiting.is_empty() {
            return Ok(());
        }
        let base = Changes::default();
        let trial = Trial { options: &self.run.options, run: self.run, base: &base, before: self.census() };
        let mut working = Vec::new();
        while !waiting.is_empty() {
            let (chosen, deferred) = without_conflicts(waiting);
            let mut accepted = Vec::new();
            trial.accept(&chosen, &mut accepted)?;
            working.extend(accepted.into_iter().map(|(finding, _)| std::ptr::from_ref(finding)));
            waiting = deferred;
        }
        for finding in findings {
            let works = working.contains(&std::ptr::from_ref(finding));
            finding.fix = finding.fix.take().filter(|_| works).map(|fix| Fix { is_verified: true, ..fix });
        }
        Ok(())
    }

    /// Whether the run was asked for whole folders or projects, and not for some targets or files.
    pub fn sees_all_callers(&self) -> bool {
        !self.run.is_partial()
    }

    pub fn codebase(&self) -> Codebase<'_> {
        let Run { options, plan, .. } = self.run;
        let projects = plan.targets.iter().filter(|target| target.dependency.is_none());
        let manifests = projects.filter_map(|target| target.manifest.as_deref()?.parent());
        let mut roots: Vec<&Path> =
            options.request.paths.iter().map(PathBuf::as_path).chain(manifests).collect();
        roots.sort();
        roots.dedup_by(|inner, outer| inner.starts_with(outer));
        let nearby: Vec<PathBuf> = roots.into_iter().flat_map(files_that_name_selectors).collect();
        Codebase::new(self.evidence(), &nearby, real_path)
    }

    pub(super) fn count_misled_callers(&self, findings: &mut [Finding]) {
        edit::count_misled_callers(findings, self.evidence(), real_path);
    }

    fn census(&self) -> Census {
        let mut findings = FxHashMap::default();
        for finding in self.select().selection.findings {
            *findings.entry((finding.rule, finding.subject)).or_default() += 1;
        }
        Census { findings, problems: self.facts.problems.len() }
    }
}

fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn files_that_name_selectors(root: &Path) -> Vec<PathBuf> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !name.starts_with('.')
                && !matches!(&*name, "node_modules" | "Pods" | "Carthage" | "DerivedData")
    };
    let entries =
        WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_wanted).filter_map(Result::ok);
    let files = entries.filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path);
    files
        .filter(|path| matches!(extension(path), b"m" | b"mm" | b"h" | b"pch" | b"xib" | b"storyboard"))
        .collect()
}
