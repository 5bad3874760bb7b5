//! What the commands show, as plain data. `query` fills these types, and `report` prints them.
//!
//! They are also the commands' JSON, so a field may be added but never renamed or removed. Unlike those of `model`,
//! they hold names and locations in place of ids.

pub mod callers;
mod calls;
mod cost;
mod coverage;
mod diff;
mod launch;
mod observed;
mod page;
mod plan;
mod run;
mod structs;
mod swizzles;
mod why;

use serde::{Deserialize, Serialize};

pub use calls::*;
pub use cost::*;
pub use coverage::*;
pub use diff::*;
pub use launch::*;
pub use observed::*;
pub use page::*;
pub use plan::*;
pub use run::*;
pub use structs::*;
pub use swizzles::*;
pub use why::*;

use crate::source::Location;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ModelView {
    pub classes: Vec<ClassView>,
    pub categories: Vec<CategoryView>,
    pub constructors: Vec<ConstructorView>,
    pub programs: Vec<ProgramView>,
    /// One for each program, in the same order. A model that loadlint 0.1 saved has none.
    #[serde(default)]
    pub inventories: Vec<InventoryView>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ProblemView {
    #[serde(flatten)]
    pub location: Location,
    pub message: String,
}
