//! What the commands show, as plain data. The JSON of `model`, `order`, `cost` and `why` is these
//! types, so a field may be added but never renamed or removed.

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

/// The before-main line that `check` prints for a program.
#[derive(Clone, Debug, Serialize)]
pub struct SummaryView {
    pub name: String,
    #[serde(flatten)]
    pub order: OrderView,
    pub is_test: bool,
    pub loads: usize,
    /// Constructors and C++ global initializers.
    pub constructors: usize,
    /// How many of the `+load`s and constructors have a body that was not read, as in an x86_64 binary.
    pub bodies_not_read: usize,
    pub classes: usize,
    pub classes_realized: usize,
    /// The root that ranks first in `cost`.
    pub heaviest: Option<String>,
    #[serde(flatten)]
    pub coverage: CoverageView,
}
