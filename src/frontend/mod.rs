//! Turns inputs into facts. Each input goes to the front end for its kind, and all give one model.

mod arm64;
mod batch;
mod comments;
mod conflicts;
mod encoding;
mod libclang;
mod locked;
mod macho;
mod mangling;
mod noescape;
mod panics;
mod pragmas;
mod reader;
pub mod recording;
mod repeats;
mod rewrite;
mod scan;
pub mod selectors;
mod swift;
pub mod switched_off;
pub mod syntax;
pub mod system;

use std::path::PathBuf;

use index_vec::{IndexVec, index_vec};
use rayon::prelude::*;

use self::arm64::MachineCode;
use self::batch::{Batch, FileReader};
use self::libclang::Clang;
pub use self::libclang::Error;
pub use self::reader::Reader;
use self::reader::UnitCode;
use self::scan::Scanner;
pub use self::scan::Store;
use crate::model::body::Body;
use crate::model::{BodyId, BuildPlan, Facts, InputId, InputKind, Name, OrderedMap, Problem, Unit};
use crate::source::{FileId, Sources};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Frontend {
    /// loadlint's own preprocessor and scanner
    #[default]
    Scan,
    /// Clang's parser, loaded at run time
    Libclang,
}

#[derive(Clone, Debug, Default)]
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
    pub bodies: UnitBodies,
    pub references: References,
}

impl ReadUnit {
    fn unread(file: FileId) -> Self {
        Self { unit: Unit::new(file), bodies: UnitBodies::default(), references: References::Unseen }
    }
}

/// A unit's bodies, by [`BodyId`].
#[derive(Debug)]
pub enum UnitBodies {
    Parsed(Vec<Body>),
    /// Each is lifted from machine code when it is first asked for.
    Lifted(Box<MachineCode>),
    /// Of a locked dependency, only launch code has bodies.
    Locked(Vec<Option<Body>>),
}

impl UnitBodies {
    fn get(&self, id: BodyId) -> Option<&Body> {
        match self {
            Self::Parsed(bodies) => bodies.get(id.0 as usize),
            Self::Lifted(code) => code.body(id),
            Self::Locked(bodies) => bodies.get(id.0 as usize)?.as_ref(),
        }
    }
}

impl Default for UnitBodies {
    fn default() -> Self {
        Self::Parsed(Vec::new())
    }
}

/// The names that a unit needs from others, if its front end can see them.
#[derive(Debug)]
pub enum References {
    Listed(Vec<Name>),
    Unseen,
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
    let read_file = |ids: Vec<InputId>| FileReader { plan, scanner: &scanner, sources }.read(&ids);
    let batches: Vec<Batch<'s>> = by_file.into_par_iter().with_max_len(8).flat_map_iter(read_file).collect();

    let repeats = repeats::inputs(plan, &batches, sources);
    let mut facts = Facts { units_of_input: index_vec![Vec::new(); plan.inputs.len()], ..Facts::default() };
    let mut code = IndexVec::with_capacity(batches.len());
    let mut commented: Vec<FileId> = Vec::new();
    facts.units.reserve(batches.len());
    for mut batch in batches {
        batch.inputs.retain(|input| !repeats.contains(input));
        let Some(first) = batch.inputs.first() else { continue };
        let is_c_family = plan.inputs[*first].kind == InputKind::Source;
        facts.problems.append(&mut batch.problems);
        facts.comments.append(&mut batch.comments);
        let ids: Vec<_> = (0..batch.units.len()).map(|index| facts.units.next_idx() + index).collect();
        batch.inputs.iter().for_each(|input| facts.units_of_input[*input] = ids.clone());
        for (unit, unit_code) in batch.units {
            if is_c_family && matches!(unit_code, UnitCode::Read { .. }) {
                commented.extend(comments::files_of(&unit));
            }
            facts.units.push(unit);
            code.push(unit_code);
        }
    }
    if !plan.stand_ins.objects.is_empty() {
        locked::name_hashed_methods(&mut facts);
    }
    facts.comments.extend(comments::in_files(commented, sources));
    comments::sort(&mut facts.comments, sources);
    let mut reader = Reader::new(sources, scanner, &facts, code);
    if let Some(clang) = clang {
        reader.clang_bodies = clang.reread(&mut facts, &reader);
    }
    Ok((facts, reader))
}

/// The inputs of each file, which are read together so that they can share a unit.
fn inputs_by_file(plan: &BuildPlan) -> Vec<Vec<InputId>> {
    let mut groups = OrderedMap::<_, Vec<InputId>>::default();
    groups.reserve(plan.inputs.len());
    for (id, input) in plan.inputs.iter_enumerated() {
        groups.entry((input.file, input.kind)).or_default().push(id);
    }
    groups.into_values().collect()
}
