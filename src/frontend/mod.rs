//! Inputs to facts. Each input goes to the front end for its kind, and all give one model.

mod comments;
mod encoding;
mod libclang;
mod macho;
mod noescape;
mod reader;
mod repeats;
mod rewrite;
mod scan;
mod swift;
mod syntax;

use std::path::PathBuf;

use rayon::prelude::*;

use self::libclang::Clang;
pub use self::libclang::Error;
pub use self::reader::Reader;
use self::reader::UnitCode;
use self::scan::Scanner;
pub use self::scan::Store;
use crate::model::body::Body;
use crate::model::{BuildPlan, Facts, Input, InputId, InputKind, Name, OrderedMap, Problem, Unit};
use crate::source::{FileId, Place, Sources, merge_conflict};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Frontend {
    /// loadlint's own preprocessor and scanner
    #[default]
    Scan,
    /// Clang's parser, loaded at run time
    Libclang,
}

#[derive(Debug, Default)]
pub struct Options {
    pub frontend: Frontend,
    pub sdk: Option<PathBuf>,
    pub show_progress: bool,
}

/// What a front end that reads everything at once gives for one input.
#[derive(Debug, Default)]
pub struct Reading {
    pub units: Vec<ReadUnit>,
    pub problems: Vec<Problem>,
}

#[derive(Debug)]
pub struct ReadUnit {
    pub unit: Unit,
    /// Indexed by [`crate::model::BodyId`].
    pub bodies: Vec<Body>,
    pub references: References,
}

impl ReadUnit {
    fn unread(file: FileId) -> Self {
        Self { unit: Unit::new(file), bodies: Vec::new(), references: References::Unseen }
    }
}

#[derive(Debug)]
pub enum References {
    Listed(Vec<Name>),
    Unseen,
}

/// Units, and the inputs that all compile to them.
struct Batch<'s> {
    inputs: Vec<InputId>,
    units: Vec<(Unit, UnitCode<'s>)>,
    problems: Vec<Problem>,
}

pub fn read<'s>(
    plan: &'s BuildPlan,
    options: &Options,
    sources: &'s Sources,
    store: &'s Store,
) -> Result<(Facts, Reader<'s>), Error> {
    let wants_clang = options.frontend == Frontend::Libclang || options.sdk.is_some();
    let clang = wants_clang.then(|| Clang::load(options, sources)).transpose()?;
    let (scanner, by_file) = rayon::join(|| Scanner::new(plan, sources, store), || inputs_by_file(plan));
    let read_file = |ids: Vec<InputId>| read_file(ids, plan, &scanner, sources);
    let batches: Vec<Batch<'s>> = by_file.into_par_iter().with_max_len(8).flat_map_iter(read_file).collect();

    let repeats = repeats::inputs(plan, &batches, sources);
    let mut facts = Facts { units_of_input: vec![0..0; plan.inputs.len()], ..Facts::default() };
    let mut code = Vec::with_capacity(batches.len());
    let mut commented: Vec<FileId> = scanner.commented_files().collect();
    facts.units.reserve(batches.len());
    for mut batch in batches {
        batch.inputs.retain(|input| !repeats.contains(input));
        let Some(first) = batch.inputs.first() else { continue };
        let is_text = plan.inputs[*first].kind != InputKind::Binary;
        facts.problems.append(&mut batch.problems);
        let ids = facts.units.len()..facts.units.len() + batch.units.len();
        batch.inputs.iter().for_each(|input| facts.units_of_input[*input] = ids.clone());
        for (unit, unit_code) in batch.units {
            if is_text && matches!(unit_code, UnitCode::Read { .. }) {
                commented.extend(comments::files_of(&unit));
            }
            facts.units.push(unit);
            code.push(unit_code);
        }
    }
    facts.comments = comments::collect(commented, sources);
    let mut reader = Reader::new(sources, scanner, code);
    if let Some(clang) = clang {
        reader.parsed = clang.reread(&mut facts, &reader);
    }
    Ok((facts, reader))
}

/// The inputs of each file, which are read together so that they can share a unit.
fn inputs_by_file(plan: &BuildPlan) -> Vec<Vec<InputId>> {
    let mut groups = OrderedMap::<_, Vec<InputId>>::default();
    groups.reserve(plan.inputs.len());
    for (id, input) in plan.inputs.iter().enumerate() {
        groups.entry((input.file, input.kind)).or_default().push(id);
    }
    groups.into_values().collect()
}

fn read_file<'s>(
    ids: Vec<InputId>,
    plan: &'s BuildPlan,
    scanner: &Scanner<'s>,
    sources: &'s Sources,
) -> Vec<Batch<'s>> {
    let Input { file, kind, .. } = plan.inputs[ids[0]];
    let read = |ids, text: Option<&str>| read_text(ids, text, plan, scanner, sources);
    match kind {
        InputKind::Binary => read(ids, None),
        // Most sources are never looked at again. One with several inputs is searched for their defines.
        InputKind::Source if ids.len() == 1 => sources.lend(file, |text| {
            let batches = read(ids, text);
            if let Some(text) = text.filter(|_| batches.iter().any(Batch::may_be_quoted)) {
                sources.keep(file, text);
            }
            batches
        }),
        InputKind::Source | InputKind::Swift => read(ids, sources.text(file).ok()),
    }
}

/// `text` is `None` for a binary, and for a file that cannot be read.
fn read_text<'s>(
    ids: Vec<InputId>,
    text: Option<&str>,
    plan: &'s BuildPlan,
    scanner: &Scanner<'s>,
    sources: &'s Sources,
) -> Vec<Batch<'s>> {
    let first = &plan.inputs[ids[0]];
    let each = |read: &dyn Fn(&Input) -> Reading| {
        ids.iter().map(|id| Batch::of(vec![*id], read(&plan.inputs[*id]))).collect()
    };
    // Its two sides would be reported as duplicates of each other.
    if let Some(offset) = text.and_then(merge_conflict) {
        let problem =
            Problem::new(Place::offset(first.file, offset), "has merge conflict markers, so it was not read");
        return vec![Batch::of(
            ids,
            Reading { units: vec![ReadUnit::unread(first.file)], problems: vec![problem] },
        )];
    }
    match first.kind {
        InputKind::Binary => each(&|input| macho::read(input, sources)),
        InputKind::Swift => each(&|input| swift::read(input, sources)),
        // It has been preprocessed, so no setting changes it.
        InputKind::Source if text.is_some_and(rewrite::recognizes) => {
            vec![Batch::of(ids, rewrite::read(first, sources))]
        }
        InputKind::Source => scan(&ids, text, plan, scanner),
    }
}

fn scan<'s>(
    ids: &[InputId],
    text: Option<&str>,
    plan: &'s BuildPlan,
    scanner: &Scanner<'s>,
) -> Vec<Batch<'s>> {
    let (scanned, positions) =
        scanner.scan(&ids.iter().map(|id| &plan.inputs[*id]).collect::<Vec<_>>(), text);
    let batch = |scanned: scan::Scanned<'s>| Batch {
        inputs: Vec::with_capacity(1),
        units: vec![(scanned.unit, UnitCode::Scanned(scanned.code))],
        problems: scanned.problems,
    };
    let mut batches: Vec<_> = scanned.into_iter().map(batch).collect();
    ids.iter().zip(positions).for_each(|(id, position)| batches[position].inputs.push(*id));
    batches
}

impl Batch<'_> {
    /// Whether it holds what findings usually point at: launch code or a category.
    fn may_be_quoted(&self) -> bool {
        self.units.iter().any(|(unit, code)| {
            !unit.categories.is_empty() || matches!(code, UnitCode::Scanned(code) if code.has_launch_code())
        })
    }

    fn of(inputs: Vec<InputId>, reading: Reading) -> Self {
        let split = |ReadUnit { unit, bodies, references }| (unit, UnitCode::Read { bodies, references });
        Self { inputs, units: reading.units.into_iter().map(split).collect(), problems: reading.problems }
    }
}
