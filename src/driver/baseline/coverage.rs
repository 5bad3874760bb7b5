//! Whether a run could have found a baseline entry. Only then does the absence of its finding prove anything.

use std::cell::OnceCell;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::file::BaselineFile;
use super::left_out::LeftOut;
use crate::analysis::Evidence;
use crate::driver::gaps::Gaps;
use crate::driver::{Reading, Run};
use crate::filter::{BaselineEntry, Scope};
use crate::model::{Unseen, letters};
use crate::source::{FileId, is_listed};
use crate::{catalog, project};

pub struct Coverage<'a> {
    /// The name of the build that the run analyses.
    pub build: String,
    evidence: Evidence<'a>,
    run: &'a Run,
    file: &'a BaselineFile,
    scope: Scope<'a>,
    gaps: Gaps<'a>,
    // A check whose entries all match needs none of these.
    read: OnceCell<FxHashSet<FileId>>,
    left_out: OnceCell<LeftOut>,
    spans_baseline: OnceCell<bool>,
}

impl<'a> Coverage<'a> {
    pub fn new(reading: &'a Reading<'_>, file: &'a BaselineFile, build: String) -> Self {
        let evidence = reading.evidence();
        Self {
            build,
            evidence,
            run: reading.run,
            file,
            scope: Scope::new(&evidence),
            gaps: reading.gaps(),
            read: OnceCell::new(),
            left_out: OnceCell::new(),
            spans_baseline: OnceCell::new(),
        }
    }

    pub fn could_find(&self, entry: &BaselineEntry) -> bool {
        let Some(rule) = catalog::rule(&entry.rule).map(|page| page.id) else { return false };
        let files = || entry.files().map(|name| self.id(name));
        entry.is_of_build(&self.build)
            && self.evidence.config.is_enabled(rule)
            && files().any(|file| self.scope.holds(file))
            && self.sees_cause_of(entry, rule)
            && !files().any(|file| self.imports_unseen_dependency(file))
            && !self.left_out.get_or_init(|| LeftOut::of(self.run)).may_hold(files())
    }

    /// Whether the run has read all the code that could cause the entry's finding.
    fn sees_cause_of(&self, entry: &BaselineEntry, rule: &str) -> bool {
        let lists_its_cause = entry.found_with.is_some() && rests_on_its_places(rule);
        if lists_its_cause {
            return self.sees_files_of(entry);
        }
        self.is_complete() && self.sees_files_of(entry)
            || self.sees(&entry.file) && self.has_lost_its_load(&entry.subject)
    }

    /// Whether a subject is the `+load` of a class or category that was read and no longer has one. Nothing
    /// that was not read can bring its finding back.
    fn has_lost_its_load(&self, subject: &str) -> bool {
        let Some(holder) = subject.strip_prefix("+[").and_then(|rest| rest.strip_suffix(" load]")) else {
            return false;
        };
        let units = || self.evidence.facts.units.iter();
        let members: Vec<_> = match holder.strip_suffix(')').and_then(|names| names.split_once('(')) {
            Some((class, name)) => {
                let categories = units().flat_map(|unit| &unit.categories);
                categories.filter(|it| it.class == class && it.name == name).map(|it| &it.members).collect()
            }
            None => units()
                .flat_map(|unit| &unit.classes)
                .filter(|it| it.name == holder)
                .map(|it| &it.members)
                .collect(),
        };
        !members.is_empty() && members.iter().all(|members| members.load().is_none())
    }

    /// Whether the run knows what has become of every file of the entry. If the entry does not list them, the
    /// files of the whole baseline stand in.
    pub fn sees_files_of(&self, entry: &BaselineEntry) -> bool {
        match entry.found_with {
            Some(_) => entry.files().all(|name| self.sees(name)),
            None => self.spans_baseline(),
        }
    }

    /// Whether the run has read all of its programs, and these are all that the baseline is about.
    pub fn is_complete(&self) -> bool {
        !self.run.is_partial() && !self.gaps.lacks_code() && self.spans_baseline()
    }

    fn spans_baseline(&self) -> bool {
        *self.spans_baseline.get_or_init(|| {
            let entries = self.file.baseline.entries().iter().filter(|entry| entry.is_of_build(&self.build));
            entries.flat_map(BaselineEntry::files).all(|name| self.sees(name))
        })
    }

    fn id(&self, name: &str) -> FileId {
        self.evidence.sources.id(&self.file.resolve(name))
    }

    /// Whether a file was read without a problem, or has been deleted for good.
    fn sees(&self, name: &str) -> bool {
        let (file, targets) = (self.id(name), &self.run.options.request.targets);
        let path = self.evidence.sources.path(file);
        if self.gaps.troubled.contains(&file) || self.is_locked(file) {
            return false;
        }
        if self.read().contains(&file) {
            return true;
        }
        // Which targets had a deleted file, or include a header, is not known.
        let is_header = is_listed(&self.evidence.plan.headers, path);
        targets.is_empty() && (is_header || self.is_deleted(path, name))
    }

    fn is_locked(&self, file: FileId) -> bool {
        let plan = self.evidence.plan;
        plan.stand_ins.objects.keys().any(|input| plan.inputs[*input].file == file)
    }

    fn read(&self) -> &FxHashSet<FileId> {
        self.read.get_or_init(|| {
            let Evidence { plan, facts, config, sources, .. } = self.evidence;
            let inputs = plan.inputs.iter().map(|input| input.file);
            let defining =
                facts.units.iter().flat_map(|unit| unit.places().map(|place| place.file).chain([unit.file]));
            inputs.chain(defining).chain(config.path.iter().map(|path| sources.id(path))).collect()
        })
    }

    /// Whether a file is gone, and not merely part of something that is not installed or not checked out.
    fn is_deleted(&self, path: &Path, name: &str) -> bool {
        if path.symlink_metadata().is_ok() || self.gaps.unseen.iter().any(|unseen| is_named_by(unseen, path))
        {
            return false;
        }
        let Some(top_gone) =
            path.ancestors().skip(1).take_while(|folder| project::entries_of(folder).is_empty()).last()
        else {
            return true;
        };
        if !self.gaps.unseen.is_empty() || !self.gaps.locked.is_empty() {
            return false;
        }
        // A package manager removes the folder of a dependency that is no longer wanted, and leaves the others.
        let is_dependency = |folder: &Path| project::is_in_dependency(Path::new(&self.file.name_of(folder)));
        let has_installed_neighbours = !top_gone.exists() && top_gone.parent().is_some_and(is_dependency);
        let config = self.evidence.config;
        let is_vendored = Path::new(name).parent().is_some_and(project::is_in_dependency)
            || path.strip_prefix(&config.folder).is_ok_and(|inside| config.vendored.is_match(inside));
        !is_vendored || has_installed_neighbours
    }

    /// The headers of a missing dependency may define the macro or the superclass that a finding came from.
    fn imports_unseen_dependency(&self, file: FileId) -> bool {
        let Evidence { facts, sources, .. } = self.evidence;
        let stems =
            self.gaps.unseen.iter().filter_map(|unseen| Path::new(unseen.name()).file_stem()?.to_str());
        let missing: Vec<_> = stems.chain(self.gaps.locked.iter().copied()).map(letters).collect();
        if missing.is_empty() {
            return false;
        }
        let units = facts.units.iter().filter(|unit| unit.file == file && unit.abilities.has_lines);
        let files = units.flat_map(|unit| unit.headers().chain([unit.file]));
        let lines = files.flat_map(|file| sources.text(file).unwrap_or_default().lines());
        // A pod's name and its module's often differ at the end: `React-Core` and `React`.
        lines.filter_map(imported_module).any(|module| {
            missing.iter().any(|name| name.starts_with(&module) || module.starts_with(name.as_str()))
        })
    }
}

/// Whether a rule's findings name all the code that causes them. Those of the other rules, such as budgets and
/// the rules about swizzles, order and linking, may depend on any file of the program.
fn rests_on_its_places(rule: &str) -> bool {
    const RULES: [&str; 10] = [
        "category-collision",
        "category-replaces-class-method",
        "category-replaces-system-method",
        "duplicate-class",
        "initialize-in-category",
        "invalid-suppression",
        "load-method",
        "super-load",
        "unprefixed-category-method",
        "unused-suppression",
    ];
    rule.ends_with("-before-main") || RULES.contains(&rule)
}

fn is_named_by(unseen: &Unseen, path: &Path) -> bool {
    path.ancestors().any(|part| part.ends_with(unseen.name()))
}

/// `kit` for `#import <Kit/Store.h>`, `#import "Kit.h"` and `@import Kit;`.
fn imported_module(line: &str) -> Option<String> {
    let directive = line.trim_start().strip_prefix(['#', '@'])?.trim_start();
    let operand = directive.strip_prefix("import").or_else(|| directive.strip_prefix("include"))?;
    operand.split(['/', '.', ';']).next().map(letters).filter(|name| !name.is_empty())
}
