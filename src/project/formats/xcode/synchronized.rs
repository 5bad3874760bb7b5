//! The files that a target takes from synchronized folders, which list nothing but their exceptions.

use std::path::{Path, PathBuf};

use plist::{Dictionary, Value};
use rustc_hash::FxHashSet;

use super::Project;
use super::compiling::Member;
use super::pbxproj::{self, Object};
use super::settings::Settings;
use crate::model::Platform;
use crate::project::disk::{ManifestKind, Tree, composed, listed_spelling};
use crate::project::formats::flags;

/// The target's files among one of the tree's lists, in bytewise order.
pub fn members<'a>(
    project: &Project<'a>,
    target: Object<'a>,
    settings: &Settings<'_>,
    platform: Platform,
    list: fn(&Tree) -> &[PathBuf],
) -> Vec<Member> {
    let tree = project.context.tree;
    let mut members = Vec::new();
    for group in &project.synchronized {
        let is_owner = target.texts("fileSystemSynchronizedGroups").any(|id| id == group.id);
        let sets: Vec<_> = group.objects("exceptions").filter(|set| is_about(*set, target)).collect();
        if !is_owner && sets.is_empty() {
            continue;
        }
        let folder = listed_spelling(project.path_of(*group, settings), tree);
        let exceptions: FxHashSet<_> = sets
            .iter()
            .flat_map(|set| set.texts("membershipExceptions"))
            .map(Path::new)
            .map(composed)
            .collect();
        // Xcode does not look into a Swift package, or into a folder that it copies as a whole.
        let packages = tree.manifests.iter().filter(|(_, kind)| *kind == ManifestKind::SwiftPackage);
        let packages = packages.filter_map(|(path, _)| path.parent()?.strip_prefix(&folder).ok());
        let packages = packages.filter(|package| !package.as_os_str().is_empty());
        let opaque: Vec<_> =
            group.texts("explicitFolders").map(Path::new).chain(packages).map(composed).collect();

        for path in tree.below(&folder, list).iter() {
            let relative = composed(path.strip_prefix(&folder).unwrap_or(path));
            let entry = |object: &Object<'a>, key| {
                Some(pbxproj::joined(value_for(&relative, object.table(key)?)?).into_owned())
            };
            let exception = |key| sets.iter().find_map(|set| entry(set, key)).unwrap_or_default();
            // An exception removes a file from the folder's own targets, and adds it to any other.
            let is_member = is_owner != relative.ancestors().any(|part| exceptions.contains(part));
            if is_member
                && flags::is_for(platform, exception("platformFiltersByRelativePath").split_whitespace())
                && !opaque.iter().any(|folder| relative.starts_with(folder))
            {
                members.push(Member {
                    path: path.clone(),
                    file_type: entry(group, "explicitFileTypes"),
                    flags: exception("additionalCompilerFlagsByRelativePath"),
                });
            }
        }
    }
    members.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
    members
}

/// A file's value in a table by path, whose keys may write accents in either way.
fn value_for<'t>(path: &Path, table: &'t Dictionary) -> Option<&'t Value> {
    match path.to_str()? {
        text if text.is_ascii() => table.get(text),
        _ => table.iter().find(|(key, _)| composed(Path::new(key)) == path).map(|(_, value)| value),
    }
}

/// Whether an exception set names a target, or that target's Sources phase.
fn is_about(set: Object<'_>, target: Object<'_>) -> bool {
    let phase = set.object("buildPhase").filter(|phase| phase.isa() == "PBXSourcesBuildPhase");
    set.text("target") == Some(target.id)
        || phase.is_some_and(|phase| target.texts("buildPhases").any(|id| id == phase.id))
}
