//! The code of all units behind one interface, whichever front end read them.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::libclang::Bodies;
use super::scan::{self, Scanner};
use super::{References, noescape};
use crate::model::body::Body;
use crate::model::{BodyId, Code, Function, Input, Name, Problem, Unit, UnitId};
use crate::source::{Place, Sources};

pub struct Reader<'s> {
    sources: &'s Sources,
    pub(super) scanner: Scanner<'s>,
    units: IndexVec<UnitId, UnitCode<'s>>,
    /// What libclang adds to scanned units.
    pub(super) parsed: FxHashMap<UnitId, Bodies>,
}

pub(super) enum UnitCode<'s> {
    Read { bodies: Vec<Body>, references: References },
    Scanned(scan::UnitCode<'s>),
}

impl<'s> Reader<'s> {
    pub(super) fn new(
        sources: &'s Sources,
        scanner: Scanner<'s>,
        units: IndexVec<UnitId, UnitCode<'s>>,
    ) -> Self {
        Self { sources, scanner, units, parsed: FxHashMap::default() }
    }

    /// The units that the scanner read, each with its input.
    pub(super) fn scanned(&self) -> Vec<(UnitId, &'s Input)> {
        let input = |(id, code): (UnitId, &UnitCode<'s>)| match code {
            UnitCode::Read { .. } => None,
            UnitCode::Scanned(code) => Some((id, code.input)),
        };
        self.units.iter_enumerated().filter_map(input).collect()
    }

    /// The problems that were met in bodies that were read on demand, in no fixed order.
    pub fn problems(&self) -> Vec<Problem> {
        let lost =
            self.sources.lost().map(|(file, error)| Problem::new(Place::whole(file), error.to_string()));
        self.scanner.problems().into_iter().chain(lost).collect()
    }

    /// `scan` gives the body where no other front end has read it.
    fn find_body<'a>(
        &'a self,
        unit: UnitId,
        body: BodyId,
        scan: impl FnOnce(&'a scan::UnitCode<'s>) -> Option<&'a Body>,
    ) -> Option<&'a Body> {
        match &self.units[unit] {
            UnitCode::Read { bodies, .. } => bodies.get(body.0 as usize),
            UnitCode::Scanned(code) => {
                self.parsed.get(&unit).and_then(|bodies| bodies.get(body)).or_else(|| scan(code))
            }
        }
    }
}

impl Code for Reader<'_> {
    fn body(&self, unit: UnitId, body: BodyId) -> Option<&Body> {
        self.find_body(unit, body, |code| self.scanner.body(code, body))
    }

    fn prepare(&self, unit: UnitId, body: BodyId) -> Option<&Body> {
        self.find_body(unit, body, |code| self.scanner.parsed(code, body)?.ok())
    }

    fn inline_function(&self, unit: UnitId, name: &str) -> Option<(Function, &Body)> {
        match &self.units[unit] {
            UnitCode::Read { .. } => None,
            UnitCode::Scanned(code) => self.scanner.inline_function(code, name),
        }
    }

    fn declares_noescape(&self, unit: &Unit, name: &str) -> bool {
        let mut files = unit.includes.iter().flat_map(|list| list.iter()).chain([&unit.file]);
        files.any(|file| noescape::is_declared(self.sources.text(*file).unwrap_or_default(), name))
    }

    fn references(&self, unit: UnitId) -> Option<Vec<Name>> {
        match &self.units[unit] {
            UnitCode::Read { references: References::Listed(names), .. } => Some(names.clone()),
            UnitCode::Read { references: References::Unseen, .. } => None,
            UnitCode::Scanned(code) => self.scanner.references(code),
        }
    }
}
