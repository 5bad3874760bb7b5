//! What one manifest says about a build, in terms that all formats share.
//!
//! Readers fill this in parallel and know nothing of each other: a library is linked by name, and
//! the names are resolved afterwards.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::model::{CompileSettings, Dependency, Platform, Problem, Target};
use crate::project::disk::ManifestKind;
use crate::source::last_component;

#[derive(Debug, Default)]
pub struct Description {
    pub modules: Vec<Module>,
    /// The manifests that it names: subprojects, members of a workspace, local packages and installed pods.
    pub references: Vec<(PathBuf, ManifestKind)>,
    /// The Swift packages that it names by their address.
    pub remote_packages: Vec<PackageName>,
    /// The headers of its modules that lie outside the folders which the run lists.
    pub unlisted_headers: Vec<PathBuf>,
    /// What a lock file says of the dependencies that are installed, which own their files by their folders.
    pub dependencies: Vec<Dependency>,
    /// The names that `--configuration` may give.
    pub configurations: Vec<String>,
    pub problems: Vec<Problem>,
}

/// A target whose files and libraries are still paths and names.
#[derive(Debug)]
pub struct Module {
    /// The target, still without its inputs and links.
    pub target: Target,
    pub role: Role,
    pub platform: Platform,
    /// Whether it is built for the platform of whatever links it.
    pub is_portable: bool,
    /// The names under which others link it.
    pub products: Vec<String>,
    /// The sources with their settings, in link order.
    pub files: Vec<(PathBuf, Arc<CompileSettings>)>,
    pub links: Vec<Link>,
    pub merging: Merging,
    /// The folder that Xcode builds its product into.
    pub build_folder: Option<PathBuf>,
    /// Whether it is a package's product of `type: .static`, which Xcode never turns into a framework.
    pub is_always_static: bool,
    /// Whether it is a pod that a Podfile adds to the project. Such a module is only ever linked.
    pub is_pod: bool,
    /// These problems are reported only if a program that is analysed holds the module.
    pub problems: Vec<Problem>,
}

impl Module {
    pub fn new(target: Target, role: Role, platform: Platform) -> Self {
        Self {
            target,
            role,
            platform,
            is_portable: false,
            products: Vec::new(),
            files: Vec::new(),
            links: Vec::new(),
            merging: Merging::default(),
            build_folder: None,
            is_always_static: false,
            is_pod: false,
            problems: Vec::new(),
        }
    }

    pub fn link(&mut self, library: Library) {
        self.links.push(Link { library, force_load: false });
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(path, _)| path.as_path())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// An app, extension, tool or plug-in: nothing links it.
    Program,
    Library,
    /// A test bundle, with the product name of the app that loads it.
    Test {
        host: Option<String>,
    },
}

/// Xcode's mergeable libraries: frameworks whose code goes into the image that links them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Merging {
    #[default]
    None,
    Mergeable,
    MergesMergeable,
    MergesAll,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub library: Library,
    pub force_load: bool,
}

#[derive(Clone, Debug)]
pub enum Library {
    /// What another Xcode target builds, or else a file.
    Product(Product),
    Prebuilt(PathBuf),
    /// A pod or subspec, by name.
    Pod(String),
    /// A target of the same Swift package.
    PackageTarget(String),
    /// A product of another Swift package, with that package where the manifest names it.
    PackageProduct {
        name: String,
        package: Option<PackageName>,
    },
    /// The framework that is downloaded or unpacked for the module itself, which is a binary target.
    PackageArtifact,
    /// Another module of the same description, by its position.
    Sibling(usize),
}

#[derive(Clone, Debug, Default)]
pub struct Product {
    /// The name that [`product_name`] gives it: `libKit` or `Kit.framework`.
    pub name: String,
    /// The project that builds it and its id there, where the reference says so.
    pub built_by: Option<(PathBuf, String)>,
    /// The binary to link if no target builds it.
    pub prebuilt: Option<PathBuf>,
    /// The folders of build products that the linker searches for it.
    pub build_folders: Arc<[PathBuf]>,
    /// Whether the Frameworks phase lists it. Xcode merges no library that only a flag names.
    pub is_in_phase: bool,
    /// The problem to report if it is neither built nor prebuilt.
    pub if_missing: Option<Problem>,
}

/// What SwiftPM calls a package's identity: the last part of its address or path, in any letter case.
#[derive(Clone, Debug, Eq)]
pub struct PackageName(String);

impl PackageName {
    pub fn at(location: &str) -> Self {
        let name = last_component(location.trim().trim_end_matches('/'));
        Self(name.strip_suffix(".git").unwrap_or(name).to_owned())
    }

    pub fn of_folder(folder: &Path) -> Self {
        Self::at(&folder.to_string_lossy())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl PartialEq for PackageName {
    fn eq(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(&other.0)
    }
}

impl Hash for PackageName {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_ascii_lowercase().hash(state);
    }
}

/// The name that stands for a library's file, whichever of its forms the linker picks.
pub fn product_name(path: &str) -> String {
    let name = last_component(path.trim_end_matches('/'));
    match name.rsplit_once('.') {
        Some((stem, "a" | "dylib" | "tbd")) => stem.to_owned(),
        Some((stem, "xcframework")) => format!("{stem}.framework"),
        _ => name.to_owned(),
    }
}

/// Reads a version such as `12.4` as a major and a minor number.
pub fn version(text: &str) -> Option<(u32, u32)> {
    let mut parts = text.trim().split('.').map(|part| part.parse().ok());
    Some((parts.next()??, parts.next().flatten().unwrap_or(0)))
}
