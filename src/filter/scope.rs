//! The files that a run reports on, which can be fewer than those it reads.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::analysis::Evidence;
use crate::finding::Finding;
use crate::source::{At, FileId, Sources, is_listed};

pub struct Scope<'a> {
    sources: &'a Sources,
    /// The files and folders that are reported on. `None` means everything.
    paths: Option<FxHashSet<&'a Path>>,
    /// The sources that include a named header: a change to it can cause their findings. Also the sources
    /// that named rewriter output was made from.
    includers: FxHashSet<FileId>,
}

impl<'a> Scope<'a> {
    pub fn new(evidence: &Evidence<'a>) -> Self {
        let Evidence { plan, facts, sources, .. } = *evidence;
        let named = plan.scope.as_deref().unwrap_or_default();
        let headers: FxHashSet<FileId> =
            named.iter().filter(|path| is_listed(&plan.headers, path)).map(|path| sources.id(path)).collect();
        let includers = facts
            .units
            .iter()
            .filter(|unit| !headers.is_empty() && unit.headers().any(|file| headers.contains(&file)));
        let mut scope = Self {
            sources,
            paths: plan.scope.as_ref().map(|paths| paths.iter().map(AsRef::as_ref).collect()),
            includers: includers.map(|unit| unit.file).collect(),
        };
        for unit in facts.units.iter().filter(|_| plan.scope.is_some()) {
            let mut originals = unit.places().filter(|place| matches!(place.at, At::Line(_))).peekable();
            if originals.peek().is_some() && scope.holds(unit.file) {
                scope.includers.extend(originals.map(|place| place.file));
            }
        }
        scope
    }

    pub fn holds(&self, file: FileId) -> bool {
        let is_named =
            |paths: &FxHashSet<&Path>| self.sources.path(file).ancestors().any(|path| paths.contains(path));
        self.paths.as_ref().is_none_or(is_named) || self.includers.contains(&file)
    }

    pub fn is_touched_by(&self, finding: &Finding) -> bool {
        finding.labels().any(|label| self.holds(label.place.file))
    }
}
