//! Libraries that lie side by side and are each checked alone, since nothing links them together.

use std::collections::BTreeSet;
use std::path::Path;

use crate::model::{Basis, BuildPlan, TargetKind};
use crate::project::common_folder;
use crate::source::Sources;

/// The paths that would pair those libraries if they were named together. Empty if there are none, or if
/// they lie inside an app's own folder, where the app's project says what is linked.
pub fn unpaired_libraries(plan: &BuildPlan, sources: &Sources) -> Vec<String> {
    let roots =
        plan.programs.iter().filter(|it| it.basis != Basis::Unlinked).map(|it| &plan.targets[it.root]);
    let (apps, libraries): (Vec<_>, Vec<_>) =
        roots.filter(|root| !root.is_test).partition(|root| root.kind == TargetKind::Executable);
    let manifests: Vec<&Path> = libraries.iter().filter_map(|library| library.manifest.as_deref()).collect();
    let Some(first) = manifests.first().and_then(|first| first.parent()) else { return Vec::new() };
    let parent = common_folder(first, manifests.iter().copied());
    if apps
        .iter()
        .filter_map(|app| app.manifest.as_deref()?.parent())
        .any(|folder| parent.starts_with(folder))
    {
        return Vec::new();
    }
    // Manifests in one folder describe one library in several formats more often than several libraries.
    let folders =
        manifests.iter().filter_map(|manifest| manifest.parent()?.strip_prefix(parent).ok()?.iter().next());
    let siblings: BTreeSet<_> = folders.map(|name| sources.display(&parent.join(name))).collect();
    if siblings.len() < 2 { Vec::new() } else { siblings.into_iter().collect() }
}
