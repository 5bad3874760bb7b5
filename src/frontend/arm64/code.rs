//! The code of one binary: its bodies, each lifted when it is first asked for, and the symbols that they name.

use std::sync::OnceLock;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::Lifter;
use super::binary::{Binary, Contents};
use crate::model::body::Body;
use crate::model::{BodyId, Function, Global, Name, Problem, Side, Symbol, Variable};
use crate::source::{FileId, Place};

#[derive(Debug)]
pub struct MachineCode {
    binary: Binary,
    file: FileId,
    bodies: boxcar::Vec<(BodySource, OnceLock<Option<Box<Body>>>)>,
    /// The functions and variables that lifted bodies have named. A stripped image has no other list of them.
    symbols: boxcar::Vec<NamedSymbol>,
    symbol_indices: Mutex<FxHashMap<Name, usize>>,
    problems: boxcar::Vec<Problem>,
}

/// What a body is lifted from.
#[derive(Debug)]
pub enum BodySource {
    Function(u64),
    Method {
        address: u64,
        class: Name,
        side: Side,
        selector: Name,
        /// The method's type encoding.
        types: Name,
    },
    /// The value that the variable at this address starts with.
    InitialValue(u64),
}

impl BodySource {
    pub fn code_address(&self) -> Option<u64> {
        match self {
            Self::Function(address) | Self::Method { address, .. } => Some(*address),
            Self::InitialValue(_) => None,
        }
    }
}

#[derive(Debug)]
enum NamedSymbol {
    Function(Function),
    Global(Global),
}

impl MachineCode {
    /// The [`BodyId`] of each of `sources` is its position.
    pub fn new(binary: Binary, file: FileId, sources: Vec<BodySource>) -> Self {
        Self {
            binary,
            file,
            bodies: sources.into_iter().map(|source| (source, OnceLock::new())).collect(),
            symbols: boxcar::Vec::new(),
            symbol_indices: Mutex::default(),
            problems: boxcar::Vec::new(),
        }
    }

    pub fn body(&self, id: BodyId) -> Option<&Body> {
        let (source, body) = self.bodies.get(id.0 as usize)?;
        body.get_or_init(|| self.lift(source).map(Box::new)).as_deref()
    }

    /// A function or variable that one of the bodies lifted so far has named.
    pub fn symbol(&self, name: &str) -> Option<Symbol<'_>> {
        Some(match &self.symbols[*self.symbol_indices.lock().get(name)?] {
            NamedSymbol::Function(function) => Symbol::Function(function),
            NamedSymbol::Global(global) => Symbol::Global(global),
        })
    }

    /// A problem for each function that was asked for and could not be lifted.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().map(|(_, problem)| problem)
    }

    fn lift(&self, source: &BodySource) -> Option<Body> {
        let mut lifter = Lifter::new(&self.binary, self.file);
        let body = lifter.lift(source);
        for (address, failure) in lifter.failures {
            let message =
                format!("has a function, {}, that was not read: it {failure}", self.binary.name_at(address));
            self.problems.push(Problem::new(Place::whole(self.file), message));
        }
        let mut indices = self.symbol_indices.lock();
        for address in lifter.mentioned {
            let add = |name: &Name| self.symbols.push(self.describe(name.clone(), address));
            indices.entry(self.binary.name_at(address)).or_insert_with_key(add);
        }
        body
    }

    fn describe(&self, name: Name, address: u64) -> NamedSymbol {
        let place = Place::whole(self.file);
        let add_body = |source| BodyId(self.bodies.push((source, OnceLock::new())) as u32);
        if self.binary.contents(address) == Some(Contents::Code) {
            let body = Some(add_body(BodySource::Function(address)));
            return NamedSymbol::Function(Function { name, namespace: None, is_static: true, place, body });
        }
        let initial =
            self.binary.has_initial_value(address).then(|| add_body(BodySource::InitialValue(address)));
        NamedSymbol::Global(Global {
            variable: Variable { name, type_name: None },
            is_constructed_at_launch: false,
            is_static: true,
            place,
            initial,
        })
    }
}
