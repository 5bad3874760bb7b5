//! Inputs to facts.

mod macho;
mod syntax;

use std::path::PathBuf;

use crate::model::body::Body;
use crate::model::*;
use crate::source::Sources;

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

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub enum Error {}

/// What a front end that reads everything at once gives for one input.
#[derive(Debug, Default)]
pub struct Reading {
    pub units: Vec<ReadUnit>,
    pub problems: Vec<Problem>,
}

#[derive(Debug)]
pub struct ReadUnit {
    pub unit: Unit,
    /// Indexed by [`BodyId`].
    pub bodies: Vec<Body>,
    pub references: References,
}

#[derive(Debug)]
pub enum References {
    /// Every name in the unit's bodies.
    InBodies,
    Listed(Vec<Name>),
    Unseen,
}

#[derive(Default)]
pub struct Store {}

pub struct Reader<'s>(&'s Store);

impl Reader<'_> {
    /// The problems that were met in bodies that were read on demand.
    pub fn problems(&self) -> Vec<Problem> {
        unimplemented!()
    }
}

impl Code for Reader<'_> {
    fn body(&self, _: UnitId, _: BodyId) -> Option<&Body> {
        unimplemented!()
    }
    fn inline_function(&self, _: UnitId, _: &str) -> Option<(Function, &Body)> {
        unimplemented!()
    }
    fn references(&self, _: UnitId) -> Option<Vec<Name>> {
        unimplemented!()
    }
}

pub fn read<'s>(
    _plan: &'s BuildPlan,
    _options: &Options,
    _sources: &'s Sources,
    _store: &'s Store,
) -> Result<(Facts, Reader<'s>), Error> {
    unimplemented!()
}
