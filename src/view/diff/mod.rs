//! What changed before `main` and in dispatch between two versions.

mod inventory;

use serde::Serialize;

pub use self::inventory::*;
use super::{Counts, DispatchView, EventView, RealizedView, SwizzleView};
use crate::source::Location;

#[derive(Clone, Debug, Default, Serialize)]
pub struct DiffView {
    /// Whether launch work or a collision was added, or a winner changed.
    pub regressed: bool,
    /// The programs in which something changed.
    pub programs: Vec<ProgramDiffView>,
    /// The dependencies and files of the old version that were not read, or not in full.
    pub unread_in_old: Vec<String>,
    /// The same for the new version.
    pub unread_in_new: Vec<String>,
    /// The dependencies that changed, by name. Their changes are in `programs` too.
    pub dependencies: Vec<DependencyChangeView>,
    /// The dependencies that neither version could read, and whose versions are not known to differ.
    pub dependencies_unread_in_both: Vec<String>,
    /// The name of every dependency of either version, which tells them from the user's own targets.
    #[serde(skip)]
    pub dependency_names: Vec<String>,
    /// What is left of `programs` without the changes of dependencies, each change once.
    #[serde(skip)]
    pub own: Vec<ProgramDiffView>,
}

impl DiffView {
    pub fn is_complete(&self) -> bool {
        self.unread_in_old.is_empty() && self.unread_in_new.is_empty()
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct ProgramDiffView {
    pub name: String,
    pub in_old: bool,
    pub in_new: bool,
    /// Whether either version's link order is assumed.
    pub link_order_assumed: bool,
    pub old_total: Counts,
    pub new_total: Counts,
    pub added: Vec<EventView>,
    pub removed: Vec<EventView>,
    pub changed_work: Vec<WorkChangeView>,
    pub newly_realized: Vec<RealizedView>,
    pub no_longer_realized: Vec<RealizedView>,
    /// The fewest roots whose moves explain the new order.
    pub reordered: Vec<MoveView>,
    /// Methods that gained a competing definition.
    pub new_collisions: Vec<DispatchView>,
    /// Methods that lost a competing definition, as they were in the old version.
    pub resolved_collisions: Vec<DispatchView>,
    pub changed_winners: Vec<WinnerChangeView>,
    /// Whether one total counts a dependency that the other version could not read.
    #[serde(skip)]
    pub has_uneven_totals: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct DependencyChangeView {
    pub name: String,
    pub old_version: Option<String>,
    pub new_version: Option<String>,
    pub status: DependencyStatus,
    pub added: Vec<EventView>,
    pub removed: Vec<EventView>,
    pub hazards: Vec<HazardView>,
    pub swizzles: Vec<SwizzleView>,
    /// The new contests in which it wins or loses.
    pub replacements: Vec<ReplacementView>,
    /// The methods that it contested before, and that have another winner or one more definition.
    pub reshuffled: Vec<String>,
    /// The methods that it no longer contests.
    pub resolved: Vec<String>,
    pub changed_work: Vec<WorkChangeView>,
    pub newly_realized: Vec<String>,
    pub reordered: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum DependencyStatus {
    /// Its version is the same, or is not known.
    #[default]
    Same,
    Added,
    Removed,
    Updated,
    /// It is new or has another version, and could not be read on one side or both.
    NotAnalysed,
}

impl DependencyChangeView {
    pub fn has_effects(&self) -> bool {
        let in_launch =
            self.added.len() + self.removed.len() + self.changed_work.len() + self.reordered.len();
        let in_dispatch =
            self.swizzles.len() + self.replacements.len() + self.reshuffled.len() + self.resolved.len();
        in_launch + in_dispatch + self.hazards.len() + self.newly_realized.len() > 0
    }
}

/// A root of both versions that makes more or fewer heavy calls of one kind.
#[derive(Clone, Debug, Serialize)]
pub struct WorkChangeView {
    pub label: String,
    /// `swizzle`, or a kind of heavy call.
    pub kind: String,
    pub old: usize,
    pub new: usize,
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Clone, Debug, Serialize)]
pub struct MoveView {
    pub label: String,
    /// The root that ran just before it, among those of both versions.
    pub was_after: Option<String>,
    pub now_after: Option<String>,
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Clone, Debug, Serialize)]
pub struct WinnerChangeView {
    pub method: String,
    pub old: String,
    pub new: String,
    /// The new winner's definition.
    #[serde(flatten)]
    pub location: Location,
}

impl ProgramDiffView {
    pub fn regressed(&self) -> bool {
        let gained = self.added.len() + self.newly_realized.len() + self.new_collisions.len();
        gained + self.changed_winners.len() > 0 || self.changed_work.iter().any(|work| work.new > work.old)
    }

    pub fn has_changes(&self) -> bool {
        let lost = self.removed.len() + self.no_longer_realized.len() + self.resolved_collisions.len();
        self.regressed() || lost + self.changed_work.len() + self.reordered.len() > 0
    }
}
