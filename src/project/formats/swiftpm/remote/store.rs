//! A folder that SwiftPM or Xcode downloads packages into, such as `.build` or `SourcePackages`.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use walkdir::WalkDir;

use super::pins::PackageState;
use crate::project::disk::{name_of, package_stores, subfolders};
use crate::project::formats::description::PackageName;
use crate::source::{normalize, read_text};

pub struct Store {
    /// The folder that holds `checkouts` and `artifacts`, unless the checkouts were found on their own.
    folder: Option<PathBuf>,
    checkouts: Vec<PathBuf>,
    /// `workspace-state.json`, in which SwiftPM notes what it checked out.
    record: Value,
}

pub struct Checkout {
    pub folder: PathBuf,
    pub state: PackageState,
}

impl Store {
    pub fn at(folder: &Path) -> Self {
        let record = read_text(&folder.join(package_stores::RECORD))
            .ok()
            .and_then(|it| serde_json::from_str(&it).ok());
        Self {
            folder: Some(folder.to_owned()),
            checkouts: subfolders(&folder.join("checkouts")),
            record: record.unwrap_or_default(),
        }
    }

    /// Clones that the user made or named, with no store around them.
    pub fn of_clones(checkouts: Vec<PathBuf>) -> Self {
        Self { folder: None, checkouts, record: Value::Null }
    }

    pub fn holds(&self, path: &Path) -> bool {
        self.folder.as_ref().is_some_and(|folder| path.starts_with(folder))
    }

    /// The clone of a package, or each version of it that was downloaded from a registry.
    pub fn checkouts(&self, package: &PackageName) -> Vec<Checkout> {
        let recorded = self.recorded("dependencies", package).find_map(|entry| entry["subpath"].as_str());
        let is_clone = |folder: &&PathBuf| {
            PackageName::of_folder(folder) == *package || recorded.is_some_and(|name| folder.ends_with(name))
        };
        let clones = self.checkouts.iter().filter(is_clone);
        let mut checkouts: Vec<_> =
            clones.map(|it| Checkout { folder: it.clone(), state: self.state_of(it) }).collect();
        if let (Some(store), Some((scope, name))) = (&self.folder, package.as_str().split_once('.')) {
            let folder =
                subfolder(&store.join("registry/downloads"), scope).and_then(|it| subfolder(&it, name));
            checkouts.extend(folder.iter().flat_map(|folder| subfolders(folder)).map(|folder| {
                let version = Some(String::from_utf8_lossy(name_of(&folder)).into_owned());
                Checkout { folder, state: PackageState { version, revision: None } }
            }));
        }
        checkouts.retain(|checkout| checkout.folder.join("Package.swift").is_file());
        checkouts
    }

    /// The entries for a package in one of the record's lists.
    fn recorded(&self, list: &str, package: &PackageName) -> impl Iterator<Item = &Value> {
        let entries = self.record["object"][list].as_array().into_iter().flatten();
        entries.filter(|entry| {
            entry["packageRef"]["identity"].as_str().is_some_and(|it| PackageName::at(it) == *package)
        })
    }

    /// What git says of a clone or, where a cache left out `.git`, what the store recorded.
    fn state_of(&self, clone: &Path) -> PackageState {
        let mut recorded = self.record["object"]["dependencies"].as_array().into_iter().flatten();
        let recorded =
            recorded.find(|it| it["subpath"].as_str().is_some_and(|subpath| clone.ends_with(subpath)));
        let recorded = recorded.and_then(|it| PackageState::deserialize(&it["state"]["checkoutState"]).ok());
        let head = PackageState { version: None, revision: head_of(clone) };
        recorded.filter(|recorded| !recorded.differs_from(&head)).unwrap_or(head)
    }

    pub fn artifact(&self, package: &PackageName, target: &str) -> Option<PathBuf> {
        self.recorded_artifact(package, target).or_else(|| self.usual_artifact(package, target))
    }

    /// The recorded path is absolute, and the store may since have moved to another machine.
    fn recorded_artifact(&self, package: &PackageName, target: &str) -> Option<PathBuf> {
        let entry = self.recorded("artifacts", package).find(|entry| entry["targetName"] == target)?;
        let (_, inside) = entry["path"].as_str()?.rsplit_once("/artifacts/")?;
        Some(normalize(&self.folder.as_ref()?.join("artifacts").join(inside))).filter(|path| path.is_dir())
    }

    /// `artifacts/PACKAGE/TARGET/ANY.xcframework`, or `artifacts/PACKAGE/TARGET.xcframework` before Swift 5.7.
    fn usual_artifact(&self, package: &PackageName, target: &str) -> Option<PathBuf> {
        const MAX_DEPTH: usize = 3;
        let folder = subfolder(&self.folder.as_ref()?.join("artifacts"), package.as_str())?;
        let unpacked = WalkDir::new(folder.join(target)).max_depth(MAX_DEPTH).sort_by_file_name();
        let unpacked = unpacked.into_iter().flatten().map(walkdir::DirEntry::into_path);
        let is_framework = |path: &PathBuf| {
            path.extension().is_some_and(|it| it == "xcframework") && path.join("Info.plist").is_file()
        };
        unpacked.chain([folder.join(format!("{target}.xcframework"))]).find(is_framework)
    }
}

/// The commit that a clone has checked out.
fn head_of(clone: &Path) -> Option<String> {
    let read = |name: &str| read_text(&clone.join(".git").join(name)).ok();
    let head = read("HEAD")?;
    let commit = match head.trim().strip_prefix("ref: ") {
        None => head.trim().to_owned(),
        Some(branch) => read(branch).or_else(|| {
            read("packed-refs")?.lines().find_map(|line| Some(line.strip_suffix(branch)?.to_owned()))
        })?,
    };
    Some(commit.trim().to_owned())
        .filter(|it| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// SwiftPM names some folders in lower case, and others as the package's address is written.
fn subfolder(parent: &Path, name: &str) -> Option<PathBuf> {
    subfolders(parent).into_iter().find(|folder| name_of(folder).eq_ignore_ascii_case(name.as_bytes()))
}
