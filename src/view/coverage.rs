//! How much of a program was read.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CoverageView {
    /// The names of the dependencies that were read whole, sorted.
    pub dependencies_read: Vec<String>,
    /// Those of them that are not installed, and came from the lock.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub from_lock: Vec<String>,
    /// The dependencies and files that were not read. The program's totals leave them out.
    pub unseen: Vec<UnseenView>,
}

impl CoverageView {
    pub fn is_whole(&self) -> bool {
        self.unseen.is_empty()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct UnseenView {
    pub name: String,
    /// What the part is and why it was not read: `a pod that is not installed`.
    pub reason: String,
    /// What the user can do so that it is read: ``run `pod install` ``.
    pub next_step: Option<String>,
    /// The dependency that the part belongs to. A file of the user's own has none.
    pub dependency: Option<String>,
    pub version: Option<String>,
}
