//! What each owner brings into a program. `diff` groups its changes by this.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct InventoryView {
    pub program: String,
    /// False for the sources that no target builds.
    pub is_built: bool,
    pub is_test: bool,
    pub dependencies: Vec<DependencyView>,
    /// The unseen parts that may bring dependencies whose names are not known.
    pub blind_spots: Vec<BlindSpotView>,
    pub hazards: Vec<HazardView>,
    pub replacements: Vec<ReplacementView>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct DependencyView {
    pub name: String,
    /// `pod`, `swift-package`, `npm`, `pub` or `library`.
    pub kind: String,
    pub version: Option<String>,
    /// Whether any of it was read, or came from the lock.
    pub is_read: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct BlindSpotView {
    pub name: String,
    /// The kinds of dependency that it may bring.
    pub kinds: Vec<String>,
}

/// Something hazardous that a root does before `main`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct HazardView {
    pub owner: String,
    pub root: String,
    /// `reads user defaults`.
    pub does: String,
}

/// A definition that runs in place of another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct ReplacementView {
    pub method: String,
    /// The owner of the definition that runs.
    pub winner: String,
    /// The owner of the one that does not. The system's has none.
    pub loser: Option<String>,
    /// Whether the winner holds without assuming a link order.
    pub winner_known: bool,
}
