//! The code of all units behind one interface, whichever front end read them.

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::arm64::MachineCode;
use super::libclang::Bodies;
use super::panics::catching_panics;
use super::scan::{ScannedCode, Scanner};
use super::selectors::SelectorSearch;
use super::{References, UnitBodies, noescape, pragmas};
use crate::model::body::Body;
use crate::model::{BodyId, Code, Facts, InputId, Name, Problem, SelectorUse, Symbol, Unit, UnitId};
use crate::source::{FileId, Place, Sources};

pub struct Reader<'s> {
    sources: &'s Sources,
    pub(super) scanner: Scanner<'s>,
    files: IndexVec<UnitId, FileId>,
    units: IndexVec<UnitId, UnitCode<'s>>,
    /// The bodies that libclang read for scanned units.
    pub(super) clang_bodies: FxHashMap<UnitId, Bodies>,
    /// A problem for each panic while code was read on demand.
    panics: boxcar::Vec<Problem>,
}

pub(super) enum UnitCode<'s> {
    Read { bodies: UnitBodies, references: References },
    Scanned(ScannedCode<'s>),
}

impl<'s> UnitCode<'s> {
    fn scanned(&self) -> Option<&ScannedCode<'s>> {
        if let Self::Scanned(code) = self { Some(code) } else { None }
    }

    fn machine_code(&self) -> Option<&MachineCode> {
        if let Self::Read { bodies: UnitBodies::Lifted(code), .. } = self { Some(code) } else { None }
    }
}

impl<'s> Reader<'s> {
    pub(super) fn new(
        sources: &'s Sources,
        scanner: Scanner<'s>,
        facts: &Facts,
        units: IndexVec<UnitId, UnitCode<'s>>,
    ) -> Self {
        let files = facts.units.iter().map(|unit| unit.file).collect();
        Self {
            sources,
            scanner,
            files,
            units,
            clang_bodies: FxHashMap::default(),
            panics: boxcar::Vec::new(),
        }
    }

    /// The units that the scanner read, each with its input.
    pub(super) fn scanned(&self) -> Vec<(UnitId, InputId)> {
        self.units.iter_enumerated().filter_map(|(id, code)| Some((id, code.scanned()?.input))).collect()
    }

    /// The problems that were met in code that was read on demand, in no fixed order.
    pub fn problems(&self) -> Vec<Problem> {
        let lifted = self.units.iter().filter_map(UnitCode::machine_code).flat_map(MachineCode::problems);
        self.scanner
            .problems()
            .chain(lifted)
            .chain(self.panics.iter().map(|(_, problem)| problem))
            .cloned()
            .collect()
    }

    /// Reads something of a unit on demand. A panic becomes a problem with the unit's file.
    fn read<'a, T>(&'a self, unit: UnitId, read: impl FnOnce(&'a UnitCode<'s>) -> Option<T>) -> Option<T> {
        let result = catching_panics(self.files[unit], || read(&self.units[unit]));
        result.map_err(|problem| self.panics.push(problem)).ok()?
    }
}

impl Code for Reader<'_> {
    fn body(&self, unit: UnitId, body: BodyId) -> Option<&Body> {
        self.read(unit, |code| match code {
            UnitCode::Read { bodies, .. } => bodies.get(body),
            UnitCode::Scanned(code) => {
                let from_clang = self.clang_bodies.get(&unit).and_then(|bodies| bodies.get(body));
                from_clang.or_else(|| self.scanner.body(code, body))
            }
        })
    }

    fn private_symbol(&self, unit: UnitId, name: &str) -> Option<Symbol<'_>> {
        self.units[unit].machine_code()?.symbol(name)
    }

    fn inline_functions(&self, unit: UnitId, name: &str) -> &[Body] {
        let overloads = self.read(unit, |code| match code {
            UnitCode::Read { .. } => None,
            UnitCode::Scanned(code) => self.scanner.inline_functions(code, name),
        });
        overloads.unwrap_or_default()
    }

    fn declares_noescape(&self, unit: &Unit, name: &str) -> bool {
        let mut files = unit.headers().chain([unit.file]);
        files.any(|file| noescape::is_declared(self.sources.text(file).unwrap_or_default(), name))
    }

    fn selector_uses(&self, units: &[&Unit], selectors: &[&str]) -> Vec<Vec<SelectorUse>> {
        SelectorSearch::new(selectors).in_units(units, self.sources)
    }

    fn is_warning_silenced(&self, place: Place, warning: &str) -> bool {
        pragmas::is_silenced(place, warning, self.sources)
    }

    fn may_refer_to(&self, units: &[(UnitId, &Unit)], names: &[&str]) -> Vec<bool> {
        let scanned = units.iter().filter_map(|(id, unit)| Some((self.units[*id].scanned()?, *unit)));
        let mut of_scanned = self.scanner.may_use(&scanned.collect::<Vec<_>>(), names).into_iter();
        let names: FxHashSet<&str> = names.iter().copied().collect();
        let may_refer = |(id, _): &(UnitId, &Unit)| match &self.units[*id] {
            UnitCode::Read { references: References::Listed(listed), .. } => {
                listed.iter().any(|name| names.contains(name.as_str()))
            }
            UnitCode::Read { references: References::Unseen, .. } => true,
            UnitCode::Scanned(_) => of_scanned.next() != Some(false),
        };
        units.iter().map(may_refer).collect()
    }

    fn references(&self, unit: UnitId) -> Option<Vec<Name>> {
        self.read(unit, |code| match code {
            UnitCode::Read { references: References::Listed(names), .. } => Some(names.clone()),
            UnitCode::Read { references: References::Unseen, .. } => None,
            UnitCode::Scanned(code) => self.scanner.references(code),
        })
    }
}
