//! What `check` says about a run besides its findings.

use serde::Serialize;

use super::SummaryView;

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
