//! Sends one file, with all the inputs that name it, to the front end for its kind.

use super::panics::catching_panics;
use super::reader::UnitCode;
use super::scan::{ScannedUnit, Scanner};
use super::{ReadUnit, Reading, comments, conflicts, locked, macho, rewrite, swift};
use crate::model::{BuildPlan, Comment, Input, InputId, InputKind, Problem, Unit};
use crate::source::{Place, Sources};

/// Units, and the inputs that all compile to them.
pub struct Batch<'s> {
    pub inputs: Vec<InputId>,
    pub units: Vec<(Unit, UnitCode<'s>)>,
    /// The suppressions in live code. Those of rewriter output lie in other files, and are collected later.
    pub comments: Vec<Comment>,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Copy)]
pub struct FileReader<'a, 's> {
    pub plan: &'s BuildPlan,
    pub scanner: &'a Scanner<'s>,
    pub sources: &'s Sources,
}

impl<'s> FileReader<'_, 's> {
    /// Reads inputs that all name one file.
    pub fn read(self, ids: &[InputId]) -> Vec<Batch<'s>> {
        let file = self.plan.inputs[ids[0]].file;
        let batches = catching_panics(file, || self.read_by_kind(ids));
        batches.unwrap_or_else(|problem| vec![Batch::unread(ids, problem)])
    }

    fn read_by_kind(self, ids: &[InputId]) -> Vec<Batch<'s>> {
        let Self { plan, sources, .. } = self;
        let first = &plan.inputs[ids[0]];
        let text = if first.kind.is_text() { sources.text(first.file).ok() } else { None };
        // The two sides of a conflict would be reported as duplicates of each other.
        let find_conflict =
            if first.kind == InputKind::Swift { conflicts::in_swift } else { conflicts::in_c_family };
        if let Some(offset) = text.and_then(find_conflict) {
            let place = Place::offset(first.file, offset);
            return vec![Batch::unread(
                ids,
                Problem::new(place, "has merge conflict markers, so it was not read"),
            )];
        }
        let each = |read: &dyn Fn(&Input) -> Reading| {
            ids.iter().map(|id| Batch::of(&[*id], read(&plan.inputs[*id]))).collect()
        };
        match first.kind {
            InputKind::Binary => each(&|input| macho::read(input, sources)),
            InputKind::Locked => ids.iter().map(|id| Batch::of(&[*id], locked::read(*id, plan))).collect(),
            InputKind::Swift => ids.iter().map(|id| Batch::swift(*id, &plan.inputs[*id], sources)).collect(),
            // Rewriter output has been preprocessed, so no setting changes it.
            InputKind::Source if text.is_some_and(rewrite::recognizes) => {
                vec![Batch::of(ids, rewrite::read(first, sources))]
            }
            InputKind::Source => self.scanner.scan(ids).into_iter().map(Batch::scanned).collect(),
        }
    }
}

impl<'s> Batch<'s> {
    fn of(inputs: &[InputId], reading: Reading) -> Self {
        let split = |ReadUnit { unit, bodies, references }| (unit, UnitCode::Read { bodies, references });
        let units = reading.units.into_iter().map(split).collect();
        Self { inputs: inputs.to_vec(), units, comments: Vec::new(), problems: reading.problems }
    }

    fn swift(id: InputId, input: &Input, sources: &Sources) -> Self {
        Self {
            comments: comments::in_swift_source(input, sources),
            ..Self::of(&[id], swift::read(input, sources))
        }
    }

    fn scanned(ScannedUnit { inputs, unit, code, comments, problems }: ScannedUnit<'s>) -> Self {
        Self { inputs, units: vec![(unit, UnitCode::Scanned(code))], comments, problems }
    }

    /// An empty unit for the file that `problem` is about.
    fn unread(inputs: &[InputId], problem: Problem) -> Self {
        Self::of(
            inputs,
            Reading { units: vec![ReadUnit::unread(problem.place.file)], problems: vec![problem] },
        )
    }
}
