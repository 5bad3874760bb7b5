//! Counted launch work. Nothing here is a time.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::EventKind;
use crate::source::Location;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CostView {
    /// The roots, heaviest first.
    pub roots: Vec<RootCostView>,
    /// The owners, heaviest first.
    pub owners: Vec<OwnerCostView>,
    /// The program's total, in which work that roots share is counted once.
    pub total: Counts,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RootCostView {
    pub label: String,
    pub kind: EventKind,
    pub owner: String,
    pub body_read: bool,
    #[serde(flatten)]
    pub location: Location,
    /// All that the root needs, shared work included.
    pub counts: Counts,
    /// What no other root needs: what deleting it would save.
    pub saved: Counts,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct OwnerCostView {
    pub name: String,
    pub vendored: bool,
    pub counts: Counts,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Counts {
    /// The rank: a weighted sum of the other fields, in units of one realized class.
    pub score: f64,
    pub loads: usize,
    pub constructors: usize,
    pub classes_realized: usize,
    pub methods_prepared: usize,
    pub categories_attached: usize,
    pub initializes: usize,
    pub swizzles: usize,
    /// The number of heavy calls of each kind: `blocking`, `concurrency`, `ui`, `io`, `class-scan`.
    pub heavy_calls: BTreeMap<String, usize>,
    pub calls_not_followed: usize,
}
