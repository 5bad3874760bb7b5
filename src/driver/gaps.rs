//! What a run did not read, which decides whether its silence can be trusted.

use rustc_hash::FxHashSet;

use super::{Reading, Run};
use crate::model::{Basis, BuildPlan, Facts, Problem, Program, Unseen};
use crate::source::{FileId, is_listed};

pub struct Gaps<'a> {
    /// The dependencies and files of the programs that were not found.
    pub unseen: Vec<&'a Unseen>,
    /// The files that have a problem.
    pub troubled: FxHashSet<FileId>,
    /// Whether a source, header or binary of a program has a problem.
    has_troubled_code: bool,
    /// The dependencies that came from the lock. It has none of their bodies or headers.
    pub locked: Vec<&'a str>,
}

impl Gaps<'_> {
    /// Whether any code of a program was not read.
    pub fn lacks_code(&self) -> bool {
        !self.unseen.is_empty() || self.has_troubled_code || !self.locked.is_empty()
    }
}

impl Reading<'_> {
    /// Bodies are read on demand, so ask after the rules have run.
    pub(super) fn gaps(&self) -> Gaps<'_> {
        let plan = &self.run.plan;
        let in_bodies = self.reader.problems();
        let in_code = files_of(self.facts.problems.iter().chain(&in_bodies));
        Gaps {
            unseen: self.run.unseen(),
            locked: (plan.stand_ins.keys.keys())
                .filter_map(|target| Some(plan.targets[*target].dependency.as_ref()?.name.as_str()))
                .collect(),
            has_troubled_code: !in_code.is_subset(&files_in_no_target(plan)),
            troubled: &in_code | &files_of(&plan.problems),
        }
    }

    /// Names what was not read of the programs: each unseen part, and each file with a problem. A file in no
    /// target belongs to no program.
    pub(super) fn unread_parts(&self, in_simulation: &[Problem]) -> Vec<String> {
        let Gaps { unseen, troubled, .. } = self.gaps();
        let troubled = &(&troubled | &files_of(in_simulation)) - &files_in_no_target(&self.run.plan);
        let mut names: Vec<_> = unseen.iter().map(|part| part.name().to_owned()).collect();
        // The problem about an unseen part lies in the project file that names it, which was itself read.
        let in_manifests =
            if unseen.is_empty() { FxHashSet::default() } else { files_of(&self.run.plan.problems) };
        names.extend(troubled.difference(&in_manifests).map(|file| self.run.sources.name(*file).to_owned()));
        names.sort();
        names.dedup();
        names
    }

    /// The files that `--focus` names and of which nothing could be read.
    pub(super) fn unread_in_focus(&self) -> Vec<String> {
        let Run { plan, sources, options, .. } = self.run;
        if !options.request.focus {
            return Vec::new();
        }
        let troubled = files_of(&self.facts.problems);
        let refused = refused_files(plan, &self.facts);
        let is_unread = |file: &FileId| {
            refused.contains(file) || troubled.contains(file) && is_listed(&plan.headers, sources.path(*file))
        };
        let named = options.request.paths.iter().map(|path| sources.id(path));
        named.filter(is_unread).map(|file| sources.name(file).to_owned()).collect()
    }
}

impl Run {
    /// The unseen parts of all programs, each once.
    fn unseen(&self) -> Vec<&Unseen> {
        let mut names = FxHashSet::default();
        let all = self.plan.programs.iter().flat_map(|program| &program.unseen);
        all.filter(|part| names.insert(part.name())).collect()
    }
}

/// Whether every input was a problem and gave nothing. Such a run must not look clean.
pub fn read_nothing(plan: &BuildPlan, facts: &Facts) -> bool {
    let refused = refused_files(plan, facts);
    !plan.inputs.is_empty() && plan.inputs.iter().all(|input| refused.contains(&input.file))
}

/// The inputs that have a problem and define nothing.
fn refused_files(plan: &BuildPlan, facts: &Facts) -> FxHashSet<FileId> {
    let refused = plan.inputs.iter_enumerated().filter(|(id, input)| facts.is_unread(*id, input.file));
    refused.map(|(_, input)| input.file).collect()
}

pub fn files_in_no_target(plan: &BuildPlan) -> FxHashSet<FileId> {
    let is_unlinked = |program: &&Program| program.basis == Basis::Unlinked;
    let inputs =
        plan.programs.iter().filter(is_unlinked).flat_map(|program| &plan.targets[program.root].inputs);
    inputs.map(|input| plan.inputs[*input].file).collect()
}

fn files_of<'p>(problems: impl IntoIterator<Item = &'p Problem>) -> FxHashSet<FileId> {
    problems.into_iter().map(|problem| problem.place.file).collect()
}
