//! The build plan, as `loadlint plan` shows it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::OrderView;

#[derive(Clone, Debug, Serialize)]
pub struct PlanView {
    pub programs: Vec<PlannedProgramView>,
    /// Programs and links refer to targets by index, since two targets may share a name.
    pub targets: Vec<TargetView>,
    /// Files refer to their settings by index.
    pub settings: Vec<SettingsView>,
    /// The paths that findings must touch, unless all are reported.
    pub scope: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct PlannedProgramView {
    pub name: String,
    /// `declared`, `inferred` or `unlinked`.
    pub basis: &'static str,
    pub platform: String,
    pub root: usize,
    /// The app that loads a test bundle.
    pub host: Option<usize>,
    /// The version or revision of each package in `Package.resolved`, whether or not it is checked out.
    pub pinned_packages: BTreeMap<String, Option<String>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct TargetView {
    pub name: String,
    /// `executable`, `dylib`, `archive`, `objects` or `prebuilt`.
    pub kind: &'static str,
    pub manifest: Option<String>,
    #[serde(flatten)]
    pub order: OrderView,
    pub objc_flag: bool,
    pub all_load: bool,
    pub is_test: bool,
    pub is_incomplete: bool,
    pub unseen: Vec<String>,
    /// The target's own files, in link order.
    pub files: Vec<PlannedFileView>,
    /// The targets that it links, in link order.
    pub links: Vec<LinkView>,
    /// The objects of a link map, which replace the files and static libraries.
    pub mapped_objects: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct PlannedFileView {
    pub file: String,
    pub owner: String,
    pub is_vendored: bool,
    pub settings: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct LinkView {
    pub name: String,
    pub target: usize,
    pub force_load: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct SettingsView {
    pub platform: String,
    /// The settings as flags that clang would take.
    pub flags: Vec<String>,
}
