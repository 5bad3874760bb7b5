//! Launch work: counted and, where a profile is given, measured.

use std::cmp::Ordering;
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
    /// The changes that would save most, best first.
    pub savings: Vec<SavingView>,
    /// The calls into code that was traced. `total` counts those that were not followed.
    pub calls_followed: usize,
    /// The app that loads this test bundle, where that app is shown too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub measured: Option<MeasuredView>,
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
    /// What no earlier root needs. No work is in this count of two roots.
    pub first: Counts,
    /// The root's position in launch order, from 0.
    pub position: usize,
    /// Whether the root belongs to the test bundle's host.
    pub in_host: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub measured_ms: Option<f64>,
    /// Whether the profile has one time for all C++ initializers of the file. The first of them carries it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub measured_by_file: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct OwnerCostView {
    pub name: String,
    pub vendored: bool,
    pub counts: Counts,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub measured_ms: Option<f64>,
}

/// A change that takes one root, or several of one owner, out of the launch.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavingView {
    /// The root's label, or a count such as `112 initializers`.
    pub label: String,
    pub owner: String,
    pub vendored: bool,
    /// The label of the heaviest of the roots.
    pub heaviest: String,
    /// The place of the heaviest of the roots.
    #[serde(flatten)]
    pub location: Location,
    /// The `position` of each root.
    pub roots: Vec<usize>,
    /// All that the roots need, shared work included.
    pub counts: Counts,
    /// What no other root needs.
    pub saved: Counts,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub measured_ms: Option<f64>,
    /// What to do, as a sentence.
    pub advice: String,
}

/// Where the time of a profile went.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MeasuredView {
    pub before_main_ms: f64,
    pub in_roots_ms: f64,
    /// The time before `main` that is in no known root, longest first.
    pub unattributed: Vec<UnattributedView>,
    /// The part of `unattributed` that is in roots for which the profile has only an address.
    pub unsymbolicated_ms: f64,
    /// The time in and after `main`, and on other threads.
    pub other_ms: f64,
    pub without_stack_ms: f64,
    /// The process that was sampled, where the profile names it.
    pub process: Option<String>,
    /// Whether the profile has counts with no unit, each of which is taken as one millisecond.
    pub unit_assumed: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct UnattributedView {
    pub label: String,
    pub measured_ms: f64,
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

/// What things are ranked by: measured time where there is any, and then the score.
#[derive(Clone, Copy)]
pub struct Weight {
    milliseconds: f64,
    score: f64,
}

impl Weight {
    pub fn new(measured_ms: Option<f64>, counts: &Counts) -> Self {
        Self { milliseconds: measured_ms.unwrap_or(0.0), score: counts.score }
    }

    pub fn compare(self, other: Self) -> Ordering {
        self.milliseconds.total_cmp(&other.milliseconds).then(self.score.total_cmp(&other.score))
    }
}

impl CostView {
    /// The percentage of calls that were followed, rounded down. `None` if there is no call.
    pub fn share_followed(&self) -> Option<usize> {
        (100 * self.calls_followed).checked_div(self.calls_followed + self.total.calls_not_followed)
    }
}

impl RootCostView {
    pub fn weight(&self) -> Weight {
        Weight::new(self.measured_ms, &self.counts)
    }
}

impl OwnerCostView {
    pub fn weight(&self) -> Weight {
        Weight::new(self.measured_ms, &self.counts)
    }
}

impl SavingView {
    /// Whether anything was counted or measured that the change would save, or may hide behind a call.
    pub fn is_worthwhile(&self) -> bool {
        const LEAST_SHOWN_SCORE: f64 = 0.05;
        self.saved.score >= LEAST_SHOWN_SCORE
            || self.saved.calls_not_followed > 0
            || self.measured_ms.is_some_and(|time| time > 0.0)
    }

    pub fn weight(&self) -> Weight {
        Weight::new(self.measured_ms, &self.saved)
    }
}
