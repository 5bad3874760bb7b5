//! The baseline's file: reading it, applying it to a run, and replacing it in one step.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::Analysis;
use crate::config::Config;
use crate::filter::{Baseline, BaselineEntry, BaselineError, Scope, Selection};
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
    #[error("there is no baseline to prune")]
    #[diagnostic(help("name one with --baseline FILE, or with `baseline` in loadlint.toml"))]
    NothingToPrune,
}

/// Which baseline a run uses, and whether it changes the file.
#[derive(Debug, Default)]
pub enum BaselineRequest {
    #[default]
    Ignore,
    Apply(BaselineChoice),
    /// Applies the baseline, then removes its stale entries.
    Prune(BaselineChoice),
    /// Accepts the findings of this run, and writes them to the file.
    Record(PathBuf),
}

#[derive(Debug)]
pub enum BaselineChoice {
    /// The file that `loadlint.toml` names, if it names one.
    FromSettings,
    File(PathBuf),
}

/// What a run wrote to a baseline's file.
pub enum BaselineChange {
    Recorded { path: PathBuf, findings: usize },
    Pruned { path: PathBuf, removed: usize },
}

/// What a baseline did to a run, and the run to the baseline.
#[derive(Default)]
pub struct BaselineEffect {
    pub accepted: usize,
    /// How many stale entries the file still holds.
    pub stale: usize,
    pub change: Option<BaselineChange>,
}

pub struct BaselineFile {
    path: PathBuf,
    baseline: Baseline,
}

impl BaselineFile {
    pub fn open(
        request: &BaselineRequest,
        config: &Config,
        sources: &Sources,
    ) -> Result<Option<Self>, Error> {
        use BaselineChoice::{File, FromSettings};
        use BaselineRequest::{Apply, Ignore, Prune, Record};

        let file = match (request, &config.baseline) {
            (Ignore, _) | (Apply(FromSettings), None) => return Ok(None),
            (Prune(FromSettings), None) => return Err(Error::NothingToPrune),
            (Apply(File(path)) | Prune(File(path)), _)
            | (Apply(FromSettings) | Prune(FromSettings), Some(path)) => Self::read(path, sources)?,
            (Record(path), _) => Self::blank(path, sources)?,
        };
        Ok(Some(file))
    }

    /// Takes the accepted findings out of `selection`, and rewrites the file if the run asks for that.
    pub fn settle(
        &self,
        selection: &mut Selection,
        analysis: &Analysis<'_>,
    ) -> Result<BaselineEffect, Error> {
        let (path, sources) = (self.path.clone(), &analysis.run.sources);
        let request = &analysis.run.options.baseline;
        if let BaselineRequest::Record(_) = request {
            let (accepted, stale) = self.record(&selection.findings, sources)?.apply(selection, analysis);
            let change = BaselineChange::Recorded { path, findings: accepted };
            return Ok(BaselineEffect { accepted, stale: stale.len(), change: Some(change) });
        }
        let (accepted, stale) = self.apply(selection, analysis);
        if let BaselineRequest::Prune(_) = request {
            self.prune(&stale, sources)?;
            let change = BaselineChange::Pruned { path, removed: stale.len() };
            return Ok(BaselineEffect { accepted, stale: 0, change: Some(change) });
        }
        Ok(BaselineEffect { accepted, stale: stale.len(), change: None })
    }

    fn read(path: &Path, sources: &Sources) -> Result<Self, Error> {
        let name = sources.display(path);
        let text = match read_text(path) {
            Ok(text) => text,
            Err(ReadError::Io(cause)) if cause.kind() == ErrorKind::NotFound => {
                return Err(Error::Missing { name });
            }
            Err(cause) => return Err(Error::Unreadable { name, cause }),
        };
        match Baseline::parse(&text) {
            Ok(baseline) => Ok(Self { path: path.to_owned(), baseline }),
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
    fn blank(path: &Path, sources: &Sources) -> Result<Self, Error> {
        if path.metadata().is_ok_and(|file| !file.is_file() || file.len() > 0) {
            Self::read(path, sources)?;
        }
        Ok(Self { path: path.to_owned(), baseline: Baseline::new(Vec::new()) })
    }

    fn record(&self, findings: &[Finding], sources: &Sources) -> Result<Self, Error> {
        let entry = |finding: &Finding| BaselineEntry {
            rule: finding.rule.to_owned(),
            subject: finding.subject.clone(),
            total: finding.total,
            file: self.file_of(finding, sources),
        };
        self.save(findings.iter().map(entry).collect(), sources)
    }

    fn prune(&self, stale: &FxHashSet<usize>, sources: &Sources) -> Result<Self, Error> {
        let live = self.baseline.entries().iter().enumerate().filter(|(index, _)| !stale.contains(index));
        self.save(live.map(|(_, entry)| entry.clone()).collect(), sources)
    }

    /// Takes the accepted findings out of `selection`. Returns their number, and the indices of the
    /// entries whose findings this run would have seen and did not.
    fn apply(&self, selection: &mut Selection, analysis: &Analysis<'_>) -> (usize, FxHashSet<usize>) {
        let evidence = &analysis.simulation.evidence;
        // Findings out of scope claim their entries first, or a new twin in scope would hide behind one.
        let all: Vec<_> = selection.out_of_scope.iter().chain(&selection.findings).collect();
        let matches = self.baseline.matches(&all, |finding| self.file_of(finding, evidence.sources));
        let mut in_scope = matches[selection.out_of_scope.len()..].iter();
        let accepted = in_scope.clone().flatten().count();
        selection.findings.retain(|_| in_scope.next().is_some_and(Option::is_none));

        let request = &analysis.run.options.request;
        // A finding can be missing because its file, or the pod that it collides with, was not read.
        if request.focus || analysis.is_partial() || !analysis.problems().is_empty() {
            return (accepted, FxHashSet::default());
        }
        let matched: FxHashSet<usize> = matches.into_iter().flatten().collect();
        let totals: Vec<_> = selection.findings.iter().filter(|finding| finding.total.is_some()).collect();
        let is_outgrown = |entry: &BaselineEntry| {
            totals.iter().any(|finding| finding.rule == entry.rule && finding.subject == entry.subject)
        };
        let inputs: FxHashSet<_> = evidence.plan.inputs.iter().map(|input| input.file).collect();
        let scope = Scope::new(evidence);
        let was_looked_for = |entry: &BaselineEntry| {
            let path = normalize(&self.folder().join(&entry.file));
            let file = evidence.sources.id(&path);
            let is_named = request.paths.iter().any(|named| path.starts_with(named));
            is_named || inputs.contains(&file) && scope.holds(file)
        };
        let entries = self.baseline.entries().iter().enumerate();
        let stale = entries.filter(|(index, entry)| {
            !matched.contains(index) && !is_outgrown(entry) && was_looked_for(entry)
        });
        (accepted, stale.map(|(index, _)| index).collect())
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    fn file_of(&self, finding: &Finding, sources: &Sources) -> String {
        relative(sources.path(finding.primary.place.file), self.folder())
    }

    fn save(&self, entries: Vec<BaselineEntry>, sources: &Sources) -> Result<Self, Error> {
        let baseline = Baseline::new(entries);
        replace(&self.path, |out| json::write_value(out, &baseline))
            .map_err(|cause| Error::Unwritable { name: sources.display(&self.path), cause })?;
        Ok(Self { path: self.path.clone(), baseline })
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
