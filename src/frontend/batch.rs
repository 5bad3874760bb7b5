//! Sends one file, with all the inputs that name it, to the front end for its kind.

use super::reader::UnitCode;
use super::scan::{Scanned, Scanner};
use super::{ReadUnit, Reading, macho, rewrite, swift};
use crate::model::{BuildPlan, Input, InputId, InputKind, Problem, Unit};
use crate::source::{Place, Sources, merge_conflict};

/// Units, and the inputs that all compile to them.
pub struct Batch<'s> {
    pub inputs: Vec<InputId>,
    pub units: Vec<(Unit, UnitCode<'s>)>,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Copy)]
pub struct FileReader<'a, 's> {
    pub plan: &'s BuildPlan,
    pub scanner: &'a Scanner<'s>,
    pub sources: &'s Sources,
}

impl<'s> FileReader<'_, 's> {
    pub fn read(self, ids: Vec<InputId>) -> Vec<Batch<'s>> {
        let Input { file, kind, .. } = self.plan.inputs[ids[0]];
        match kind {
            InputKind::Binary => self.read_as(ids, None),
            InputKind::Source if self.is_read_once(&ids) => self.sources.lend(file, |text| {
                let batches = self.read_as(ids, text);
                if let Some(text) = text.filter(|_| batches.iter().any(Batch::may_be_quoted)) {
                    self.sources.keep(file, text);
                }
                batches
            }),
            InputKind::Source | InputKind::Swift => self.read_as(ids, self.sources.text(file).ok()),
        }
    }

    /// Most sources are. One with several inputs is searched for their defines, and C++ launch code nearly
    /// always needs the inline functions of its headers.
    fn is_read_once(self, ids: &[InputId]) -> bool {
        let Input { file, settings, .. } = &self.plan.inputs[ids[0]];
        ids.len() == 1 && !settings.language_of(self.sources.path(*file)).is_cxx()
    }

    /// `text` is `None` for a binary, and for a file that cannot be read.
    fn read_as(self, ids: Vec<InputId>, text: Option<&str>) -> Vec<Batch<'s>> {
        let Self { plan, sources, .. } = self;
        let first = &plan.inputs[ids[0]];
        let each = |read: &dyn Fn(&Input) -> Reading| {
            ids.iter().map(|id| Batch::of(vec![*id], read(&plan.inputs[*id]))).collect()
        };
        // Its two sides would be reported as duplicates of each other.
        if let Some(offset) = text.and_then(merge_conflict) {
            let place = Place::offset(first.file, offset);
            let problems = vec![Problem::new(place, "has merge conflict markers, so it was not read")];
            return vec![Batch::of(ids, Reading { units: vec![ReadUnit::unread(first.file)], problems })];
        }
        match first.kind {
            InputKind::Binary => each(&|input| macho::read(input, sources)),
            InputKind::Swift => each(&|input| swift::read(input, sources)),
            // It has been preprocessed, so no setting changes it.
            InputKind::Source if text.is_some_and(rewrite::recognizes) => {
                vec![Batch::of(ids, rewrite::read(first, sources))]
            }
            InputKind::Source => self.scan(&ids, text.filter(|_| self.is_read_once(&ids))),
        }
    }

    fn scan(self, ids: &[InputId], lent: Option<&str>) -> Vec<Batch<'s>> {
        let inputs: Vec<_> = ids.iter().map(|id| &self.plan.inputs[*id]).collect();
        let (scanned, positions) = self.scanner.scan(&inputs, lent);
        let batch = |scanned: Scanned<'s>| Batch {
            inputs: Vec::with_capacity(1),
            units: vec![(scanned.unit, UnitCode::Scanned(scanned.code))],
            problems: scanned.problems,
        };
        let mut batches: Vec<_> = scanned.into_iter().map(batch).collect();
        ids.iter().zip(positions).for_each(|(id, position)| batches[position].inputs.push(*id));
        batches
    }
}

impl Batch<'_> {
    fn of(inputs: Vec<InputId>, reading: Reading) -> Self {
        let split = |ReadUnit { unit, bodies, references }| (unit, UnitCode::Read { bodies, references });
        Self { inputs, units: reading.units.into_iter().map(split).collect(), problems: reading.problems }
    }

    /// Whether it holds what findings usually point at: launch code or a category.
    fn may_be_quoted(&self) -> bool {
        self.units.iter().any(|(unit, code)| {
            !unit.categories.is_empty() || matches!(code, UnitCode::Scanned(code) if code.has_launch_code())
        })
    }
}
