//! Where `Package.resolved` and the stores of a workspace, project or package may be.

use std::path::{Path, PathBuf};

use super::Member;
use super::store::Store;
use crate::project::disk::{ManifestKind, PackageFolders, package_stores, subfolders};
use crate::project::formats::context::Context;

/// Where `swift build`, Flutter and the usual flags of `xcodebuild` put a store, from a project's folder.
const NEARBY_STORES: [&str; 6] = [
    "SourcePackages",
    "DerivedData/SourcePackages",
    "build/SourcePackages",
    "build/ios/SourcePackages",
    "build/macos/SourcePackages",
    ".build",
];

/// The pins of the outermost manifest. Those of the packages that it refers to are not used by a build.
pub fn pins_file(members: &[Member<'_>]) -> Option<PathBuf> {
    let in_bundles = members.iter().filter_map(|member| match member.kind {
        ManifestKind::Workspace => Some(member.path.join("xcshareddata/swiftpm")),
        ManifestKind::XcodeProject => Some(member.path.join("project.xcworkspace/xcshareddata/swiftpm")),
        _ => None,
    });
    let folders = in_bundles.chain(members.first().map(|root| root.folder().to_owned()));
    folders.map(|folder| folder.join("Package.resolved")).find(|file| file.is_file())
}

/// The stores that may serve `members`: those that the user names, then those beside the projects, then
/// Xcode's own, then any other in the tree.
pub fn stores(context: Context<'_>, given: &PackageFolders, members: &[Member<'_>]) -> Vec<Store> {
    let mut stores: Vec<_> = given.named.iter().flat_map(|folder| in_named(folder, members)).collect();
    // A library whose example app asks for the library's own address is no dependency of itself.
    let is_apart = |clone: &&PathBuf| !members.iter().any(|member| member.path.starts_with(clone));
    stores.push(Store::of_clones(given.possible_clones.iter().filter(is_apart).cloned().collect()));

    let mut homes: Vec<&Path> = Vec::new();
    for member in members {
        let top = context.tree.root_of(member.folder()).unwrap_or(member.folder());
        for folder in member.folder().ancestors().take_while(|folder| folder.starts_with(top)) {
            homes.extend(Some(folder).filter(|folder| !homes.contains(folder)));
        }
    }
    let mut folders: Vec<_> =
        homes.iter().flat_map(|home| NEARBY_STORES.map(|path| home.join(path))).collect();
    let of_user = std::env::home_dir().map(|home| home.join("Library/Developer/Xcode/DerivedData"));
    let derived_data = homes.iter().map(|home| home.join("DerivedData")).chain(of_user);
    folders.extend(derived_data.flat_map(|folder| in_derived_data(&folder, members)));
    folders.extend(given.in_tree.iter().cloned());
    stores.extend(
        folders.iter().filter(|folder| package_stores::is_store(folder)).map(|folder| Store::at(folder)),
    );
    stores
}

/// The user may name a store, a folder above one, its `checkouts`, one clone, or a folder of clones.
fn in_named(folder: &Path, members: &[Member<'_>]) -> Vec<Store> {
    let is_package = folder.join("Package.swift").is_file();
    let around = package_stores::store_around(folder).map(Path::to_owned);
    let inside = NEARBY_STORES.iter().map(|path| folder.join(path)).filter(|_| !is_package);
    let candidates = around.into_iter().chain(inside).chain(in_derived_data(folder, members));
    let mut stores: Vec<_> =
        candidates.filter(|it| package_stores::is_store(it)).map(|it| Store::at(&it)).collect();
    stores.push(Store::of_clones(if is_package { vec![folder.to_owned()] } else { subfolders(folder) }));
    stores
}

/// The stores of the folders in a `DerivedData` whose `info.plist` names one of `members`.
fn in_derived_data(derived_data: &Path, members: &[Member<'_>]) -> Vec<PathBuf> {
    let is_member = |opened: &Path| {
        // Xcode may name the workspace inside a project, or the folder of a package.
        let opened = if opened.ends_with("project.xcworkspace") { opened.parent() } else { Some(opened) };
        let opened = opened.and_then(|path| path.canonicalize().ok());
        opened.is_some()
            && members.iter().any(|member| {
                let own =
                    if member.kind == ManifestKind::SwiftPackage { member.folder() } else { member.path };
                own.canonicalize().ok() == opened
            })
    };
    let projects = subfolders(derived_data).into_iter();
    let own = projects.filter(|folder| workspace_path(folder).is_some_and(|path| is_member(&path)));
    own.map(|folder| folder.join("SourcePackages")).collect()
}

fn workspace_path(project_data: &Path) -> Option<PathBuf> {
    #[derive(serde::Deserialize)]
    struct Info {
        #[serde(rename = "WorkspacePath")]
        workspace_path: PathBuf,
    }
    let file = Some(project_data.join("info.plist")).filter(|file| file.is_file())?;
    plist::from_file(file).ok().map(|info: Info| info.workspace_path)
}
