//! The code of all units behind one interface, whichever front end read them.

use super::References;
use super::scan::{self, Scanner};
use crate::model::body::{Body, Expr};
use crate::model::{BodyId, Code, Function, Name, Problem, UnitId};

pub struct Reader<'s> {
    scanner: Scanner<'s>,
    units: Vec<UnitCode<'s>>,
}

pub(super) enum UnitCode<'s> {
    Read { bodies: Vec<Body>, references: References },
    Scanned(scan::UnitCode<'s>),
}

impl<'s> Reader<'s> {
    pub(super) fn new(scanner: Scanner<'s>, units: Vec<UnitCode<'s>>) -> Self {
        Self { scanner, units }
    }

    /// The problems that were met in bodies that were read on demand, in no fixed order.
    pub fn problems(&self) -> Vec<Problem> {
        self.scanner.problems()
    }
}

impl Code for Reader<'_> {
    fn body(&self, unit: UnitId, body: BodyId) -> Option<&Body> {
        match &self.units[unit] {
            UnitCode::Read { bodies, .. } => bodies.get(body.0 as usize),
            UnitCode::Scanned(code) => self.scanner.body(code, body),
        }
    }

    fn inline_function(&self, unit: UnitId, name: &str) -> Option<(Function, &Body)> {
        match &self.units[unit] {
            UnitCode::Read { .. } => None,
            UnitCode::Scanned(code) => self.scanner.inline_function(code, name),
        }
    }

    fn references(&self, unit: UnitId) -> Option<Vec<Name>> {
        match &self.units[unit] {
            UnitCode::Read { references: References::InBodies, bodies } => Some(names_in(bodies)),
            UnitCode::Read { references: References::Listed(names), .. } => Some(names.clone()),
            UnitCode::Read { references: References::Unseen, .. } => None,
            UnitCode::Scanned(code) => self.scanner.references(code),
        }
    }
}

fn names_in(bodies: &[Body]) -> Vec<Name> {
    let mut names = Vec::new();
    for body in bodies {
        body.walk(&mut |expr| {
            if let Expr::Name(name, _) = expr {
                names.push(name.clone());
            }
        });
    }
    names.sort_unstable();
    names.dedup();
    names
}
