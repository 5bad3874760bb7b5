//! What `check` says about a run besides its findings.

use serde::Serialize;

use super::{CoverageView, OrderView};

#[derive(Clone, Debug, Default, Serialize)]
pub struct RunView {
    /// The sources and binaries that were analysed, without headers.
    pub files: usize,
    pub files_in_no_target: usize,
    /// Findings that comments silenced.
    pub suppressed: usize,
    /// Findings that the baseline accepts.
    pub in_baseline: usize,
    /// Entries of the baseline whose findings are gone.
    pub stale_in_baseline: usize,
    /// The folders of sibling libraries that were each checked alone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unpaired_libraries: Vec<String>,
    pub programs: Vec<SummaryView>,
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
