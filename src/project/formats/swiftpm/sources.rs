//! The folder of a target, and the files in it that are compiled. Mirrors SwiftPM's `TargetSourcesBuilder`.

use std::path::{Path, PathBuf};

use super::Package;
use super::script::Call;
use crate::model::Unseen;
use crate::project::disk::{Tree, composed, under};
use crate::project::formats::description::Module;
use crate::source::normalize;

const SOURCE_FOLDERS: [&str; 4] = ["Sources", "Source", "src", "srcs"];
/// The endings of folders that are never looked into.
const OPAQUE_FOLDERS: [&str; 3] = [".playground", ".docc", ".lproj"];

pub struct TargetFiles {
    pub folder: PathBuf,
    /// In bytewise order, which is that of the target's objects.
    pub sources: Vec<PathBuf>,
    /// The target's headers, where it lies outside the folders that the run lists.
    pub unlisted_headers: Vec<PathBuf>,
}

impl Package<'_> {
    pub(super) fn files_of(&self, target: &Call, module: &mut Module) -> Option<TargetFiles> {
        let Some(folder) = self.folder_of(target, module) else {
            let name = module.target.name.clone();
            module.problems.push(self.problem(format!("has no folder for target {name}")));
            module.target.cannot_see(Unseen::files(name.as_str(), "a target whose folder is missing"));
            return None;
        };
        let in_folder = |path| composed(&normalize(&folder.join(path))).into_owned();
        let chosen: Vec<_> = target.texts("sources").map(in_folder).collect();
        let resources = target.calls("resources").filter_map(|resource| resource.text(""));
        let left_out: Vec<_> = target.texts("exclude").chain(resources).map(in_folder).collect();
        let is_part = |path: &Path| !is_in_any(path, &left_out) && !is_ignored(path, &folder);

        let tree = self.context.tree;
        let unlisted = (!tree.covers(&folder)).then(|| tree.walk_outside(&folder));
        let sources = under(&unlisted.as_ref().unwrap_or(tree).sources, &folder).iter();
        let sources = sources.filter(|file| is_part(file) && (chosen.is_empty() || is_in_any(file, &chosen)));
        // An excluded header can still be imported by its neighbours.
        let headers = unlisted
            .iter()
            .flat_map(|tree: &Tree| &tree.headers)
            .filter(|it| it.parent().is_some_and(is_part));
        let (sources, unlisted_headers) = (sources.cloned().collect(), headers.cloned().collect());
        Some(TargetFiles { folder, sources, unlisted_headers })
    }

    fn folder_of(&self, target: &Call, module: &mut Module) -> Option<PathBuf> {
        if let Some(path) = target.text("path") {
            return self.context.find(&normalize(&self.folder.join(path)), self.file, &mut module.problems);
        }
        let is_test = |target: &Call| target.name == "testTarget";
        let names = is_test(target).then_some("Tests").into_iter().chain(SOURCE_FOLDERS);
        let parents: Vec<_> =
            names.map(|name| self.folder.join(name)).filter(|parent| parent.is_dir()).collect();
        let mut own = parents.iter().map(|parent| parent.join(module.target.name.as_str()));
        let own = own.find_map(|folder| self.context.find(&folder, self.file, &mut module.problems));
        // The only target of its kind may have the whole of `Sources` or `Tests`.
        let shares_parent = |other: &&Call| {
            matches!(other.name.as_str(), "target" | "executableTarget" | "testTarget" | "macro")
                && is_test(other) == is_test(target)
                && other.get("path").is_none()
        };
        let is_alone = || self.declaration.calls("targets").filter(shares_parent).count() == 1;
        let whole = parents.into_iter().next().filter(|parent| parent.ends_with("Tests") == is_test(target));
        own.or_else(|| whole.filter(|_| is_alone()))
    }
}

/// `folders` have their accents composed.
fn is_in_any(path: &Path, folders: &[PathBuf]) -> bool {
    let path = composed(path);
    folders.iter().any(|folder| path.starts_with(folder))
}

/// Whether a path below a target's folder is hidden, or in a folder that is never looked into.
fn is_ignored(path: &Path, folder: &Path) -> bool {
    let mut names = path.strip_prefix(folder).unwrap_or(path).iter().map(|name| name.to_string_lossy());
    names.any(|name| name.starts_with('.') || OPAQUE_FOLDERS.iter().any(|ending| name.ends_with(ending)))
}
