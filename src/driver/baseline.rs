//! The baseline's file: reading it, applying it to a run, and replacing it in one step.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::Analysis;
use crate::filter::{Baseline, BaselineError, Entry, Scope, Selection};
use crate::finding::Finding;
use crate::report::json;
use crate::source::{ReadError, Sources, normalize, read_text, relative};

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
    Unwritable { name: String, cause: io::Error },
}

pub struct BaselineFile {
    pub path: PathBuf,
    /// The path as users see it.
    pub name: String,
    baseline: Baseline,
}

/// What a baseline did to a run.
#[derive(Default)]
pub struct Applied {
    pub accepted: usize,
    /// The entries, by index, whose findings this run would have seen and did not.
    pub stale: FxHashSet<usize>,
}

impl BaselineFile {
    pub fn read(path: &Path, sources: &Sources) -> Result<Self, Error> {
        let name = sources.display(path);
        let text = match read_text(path) {
            Ok(text) => text,
            Err(ReadError::Io(cause)) if cause.kind() == ErrorKind::NotFound => {
                return Err(Error::Missing { name });
            }
            Err(cause) => return Err(Error::Unreadable { name, cause }),
        };
        match Baseline::parse(&text) {
            Ok(baseline) => Ok(Self { path: path.to_owned(), name, baseline }),
            Err(cause @ BaselineError::Newer(_)) => {
                Err(Error::Invalid { name, cause, help: "upgrade loadlint" })
            }
            Err(cause) => {
                let help = "it was left as it is: repair it, or delete it and record a new one with --write-baseline";
                Err(Error::Invalid { name, cause, help })
            }
        }
    }

    /// A baseline that is about to be recorded. Only an empty file or an older recording is replaced.
    pub fn blank(path: &Path, sources: &Sources) -> Result<Self, Error> {
        if path.metadata().is_ok_and(|file| !file.is_file() || file.len() > 0) {
            Self::read(path, sources)?;
        }
        Ok(Self { path: path.to_owned(), name: sources.display(path), baseline: Baseline::new(Vec::new()) })
    }

    pub fn record(&mut self, findings: &[Finding], sources: &Sources) -> Result<(), Error> {
        let entry = |finding: &Finding| Entry {
            rule: finding.rule.to_owned(),
            subject: finding.subject.clone(),
            total: finding.total,
            file: self.file_of(finding, sources),
        };
        self.save(findings.iter().map(entry).collect())
    }

    pub fn prune(&mut self, stale: &FxHashSet<usize>) -> Result<(), Error> {
        let live = self.baseline.entries().iter().enumerate().filter(|(index, _)| !stale.contains(index));
        self.save(live.map(|(_, entry)| entry.clone()).collect())
    }

    /// Takes the accepted findings out of `selection`.
    pub fn apply(&self, selection: &mut Selection, analysis: &Analysis) -> Applied {
        let evidence = &analysis.simulation.evidence;
        // Findings out of scope claim their entries first, or a new twin in scope would hide behind one.
        let all: Vec<_> = selection.out_of_scope.iter().chain(&selection.findings).collect();
        let matches = self.baseline.matches(&all, |finding| self.file_of(finding, evidence.sources));
        let mut in_scope = matches[selection.out_of_scope.len()..].iter();
        let accepted = in_scope.clone().flatten().count();
        selection.findings.retain(|_| in_scope.next().is_some_and(Option::is_none));

        let request = &analysis.request;
        // A finding can be missing because its file, or the pod that it collides with, was not read.
        if request.focus || analysis.is_partial() || !analysis.problems().is_empty() {
            return Applied { accepted, ..Applied::default() };
        }
        let matched: FxHashSet<usize> = matches.into_iter().flatten().collect();
        let totals: Vec<_> = selection.findings.iter().filter(|finding| finding.total.is_some()).collect();
        let is_outgrown = |entry: &Entry| {
            totals.iter().any(|finding| finding.rule == entry.rule && finding.subject == entry.subject)
        };
        let inputs: FxHashSet<_> = evidence.plan.inputs.iter().map(|input| input.file).collect();
        let scope = Scope::new(evidence);
        let was_looked_for = |entry: &Entry| {
            let path = normalize(&self.folder().join(&entry.file));
            let file = evidence.sources.id(&path);
            let is_named = request.paths.iter().any(|named| path.starts_with(named));
            is_named || inputs.contains(&file) && scope.holds(file)
        };
        let entries = self.baseline.entries().iter().enumerate();
        let stale = entries.filter(|(index, entry)| {
            !matched.contains(index) && !is_outgrown(entry) && was_looked_for(entry)
        });
        Applied { accepted, stale: stale.map(|(index, _)| index).collect() }
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    fn file_of(&self, finding: &Finding, sources: &Sources) -> String {
        relative(sources.path(finding.primary.place.file), self.folder())
    }

    fn save(&mut self, entries: Vec<Entry>) -> Result<(), Error> {
        self.baseline = Baseline::new(entries);
        replace(&self.path, |out| json::write_value(out, &self.baseline))
            .map_err(|cause| Error::Unwritable { name: self.name.clone(), cause })
    }
}

/// Writes beside the file and then renames, so that a reader sees the old text or the new, never a part.
fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // A link stays a link.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().unwrap_or(&path);
    // A file made this way has the usual permissions, where a temporary one is private.
    let mut draft = tempfile::Builder::new().make_in(folder, |draft| std::fs::File::create_new(draft))?;
    write(&mut draft)?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}
