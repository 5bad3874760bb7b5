//! The programs of the project that a run leaves out, through `--target` or by naming one project of several.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::driver::Run;
use crate::model::{Basis, Program, TargetId};
use crate::project::targets_of;
use crate::source::FileId;

#[derive(Default)]
pub struct LeftOut {
    /// The targets of each program that was left out.
    programs: Vec<FxHashSet<TargetId>>,
    targets_of_file: FxHashMap<FileId, Vec<TargetId>>,
}

impl LeftOut {
    pub fn of(run: &Run) -> Self {
        let request = &run.options.request;
        if request.no_project {
            return Self::default();
        }
        let Some(whole) = run.plan_of_whole_project(request.configuration.as_deref()) else {
            return Self::default();
        };
        let analysed: FxHashSet<_> = run.plan.programs.iter().map(|program| &program.name).collect();
        // An inferred program is named after the paths, so its name does not tell whether it was analysed.
        let may_be_left_out =
            |program: &&Program| program.basis == Basis::Declared || !request.targets.is_empty();
        let programs =
            whole.programs.iter().filter(may_be_left_out).filter(|program| !analysed.contains(&program.name));

        let mut targets_of_file: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (id, target) in whole.targets.iter_enumerated() {
            for input in &target.inputs {
                targets_of_file.entry(whole.inputs[*input].file).or_default().push(id);
            }
        }
        Self {
            programs: programs
                .map(|program| targets_of(program, &whole.targets).into_iter().collect())
                .collect(),
            targets_of_file,
        }
    }

    /// Whether one of the programs compiles all the sources among `files`, and so may have their finding.
    pub fn may_hold(&self, files: impl Iterator<Item = FileId>) -> bool {
        let sources: Vec<_> = files.filter_map(|file| self.targets_of_file.get(&file)).collect();
        let compiles_all = |program: &FxHashSet<TargetId>| {
            sources.iter().all(|targets| targets.iter().any(|target| program.contains(target)))
        };
        !sources.is_empty() && self.programs.iter().any(compiles_all)
    }
}
