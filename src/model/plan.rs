//! The build plan: what is compiled how, and what is linked with what.
//!
//! Every project format is reduced to this. Paths are absolute and normalized.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use index_vec::IndexVec;

use super::{Arch, Dependency, InputId, Name, OwnerId, Platform, Problem, StandIns, TargetId, Unseen};
use crate::source::{FileId, extension};

#[derive(Debug, Default)]
pub struct BuildPlan {
    /// One entry for each distinct pair of file and settings; targets share entries.
    pub inputs: IndexVec<InputId, Input>,
    pub targets: IndexVec<TargetId, Target>,
    pub programs: Vec<Program>,
    pub owners: IndexVec<OwnerId, Owner>,
    /// Every file that an `#import` may mean, in bytewise order. Imports are matched to these by name.
    pub headers: Vec<PathBuf>,
    /// Files and folders that findings must touch. `None` means that everything is reported.
    pub scope: Option<Vec<PathBuf>>,
    pub stand_ins: StandIns,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub file: FileId,
    pub kind: InputKind,
    pub settings: Arc<CompileSettings>,
    pub owner: OwnerId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InputKind {
    /// `.m`, `.mm`, `.c`, `.cc` or `.cpp`. Rewriter output is told apart later, by its content.
    Source,
    Swift,
    /// A Mach-O file, an archive, an `.ipa`, or a `.framework`, `.xcframework` or `.app` folder.
    Binary,
    /// A file that is not installed. What it holds is in [`BuildPlan::stand_ins`].
    Locked,
}

impl InputKind {
    pub fn is_text(self) -> bool {
        matches!(self, Self::Source | Self::Swift)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CompileSettings {
    pub platform: Platform,
    pub arch: Arch,
    /// The oldest system that the code supports, as major and minor version.
    pub deployment_target: Option<(u32, u32)>,
    /// The macros, in command-line order: a later entry overrides an earlier one.
    pub defines: Vec<Define>,
    pub include_folders: Vec<PathBuf>,
    pub prefix_headers: Vec<PathBuf>,
    /// Whether the build turns ARC off, as `-fno-objc-arc` does.
    pub without_arc: bool,
    /// What `-x` asks for, whatever the file's extension.
    pub language: Option<Language>,
}

impl CompileSettings {
    pub fn language_of(&self, path: &Path) -> Language {
        self.language.unwrap_or_else(|| Language::of(path))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    C,
    Cxx,
    ObjC,
    ObjCxx,
}

impl Language {
    pub fn of(path: &Path) -> Self {
        match extension(path) {
            b"c" => Self::C,
            b"cc" | b"cpp" | b"cxx" | b"c++" | b"C" => Self::Cxx,
            b"mm" | b"MM" | b"M" => Self::ObjCxx,
            _ => Self::ObjC,
        }
    }

    pub fn is_cxx(self) -> bool {
        matches!(self, Self::Cxx | Self::ObjCxx)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Define {
    /// What follows `-D`: `NAME`, `NAME=value` or `NAME(x)=value`.
    Set(String),
    /// What follows `-U`.
    Unset(String),
}

impl Define {
    /// The define as a compiler's flag.
    pub fn flag(&self) -> String {
        match self {
            Self::Set(text) => format!("-D{text}"),
            Self::Unset(name) => format!("-U{name}"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Target {
    pub name: Name,
    pub kind: TargetKind,
    /// Its files, in link order. A binary here acts as what it holds: an object, an archive or a linked image.
    pub inputs: Vec<InputId>,
    /// Its libraries, in link order after the inputs. A static library's own follow it on the link line.
    pub deps: Vec<LinkedTarget>,
    /// Whether the link has `-ObjC`.
    pub objc_flag: bool,
    /// Whether the link has `-all_load`.
    pub all_load: bool,
    /// Whether it is part of a Swift package. Its objects then come before every library of the image that
    /// links it, and its `-ObjC` and `-all_load` apply to that image.
    pub is_in_package: bool,
    pub order: LinkOrder,
    pub is_test: bool,
    /// Whether the link has parts that were not found, such as pods that are not installed. Their
    /// symbol references and linker flags are unknown, so nothing is claimed to be dropped.
    pub is_incomplete: bool,
    /// The missing parts that have a name.
    pub unseen: Vec<Unseen>,
    /// The dependency that the target is built from, unless it is the user's own code.
    pub dependency: Option<Dependency>,
    /// The Swift packages that `Package.resolved` pins for the target's project, whether or not it links them.
    pub pinned_packages: Arc<[Dependency]>,
    /// The project, podspec or other file that describes the target.
    pub manifest: Option<PathBuf>,
    /// Every object of the image in order, archive members included, where a link map gives them.
    pub mapped_objects: Option<Vec<MappedObject>>,
}

impl Target {
    pub fn new(name: impl Into<Name>, kind: TargetKind, order: LinkOrder) -> Self {
        Self {
            name: name.into(),
            kind,
            inputs: Vec::new(),
            deps: Vec::new(),
            objc_flag: false,
            all_load: false,
            is_in_package: false,
            order,
            is_test: false,
            is_incomplete: false,
            unseen: Vec::new(),
            dependency: None,
            pinned_packages: Arc::default(),
            manifest: None,
            mapped_objects: None,
        }
    }

    /// Notes a part of the link that was not found.
    pub fn cannot_see(&mut self, part: Unseen) {
        self.is_incomplete = true;
        if self.unseen.iter().all(|known| known.name() != part.name()) {
            self.unseen.push(part);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TargetKind {
    Executable,
    /// A dynamic library, framework or loadable bundle: an image of its own.
    Dylib,
    /// A static library or framework, whose members are linked on demand. As a program's root it is
    /// linked whole.
    Archive,
    /// Objects that are always linked whole, as a SwiftPM library's are.
    Objects,
}

impl TargetKind {
    /// Whether it is linked and loaded by itself, rather than into another target.
    pub fn is_image(self) -> bool {
        matches!(self, Self::Executable | Self::Dylib)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkedTarget {
    pub target: TargetId,
    /// Whether the target is linked with `-force_load`.
    pub force_load: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MappedObject {
    pub input: InputId,
    /// The member's name, where the input is a prebuilt archive.
    pub member: Option<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LinkOrder {
    /// The file that gives the order, as users should see it: `Shop.xcodeproj`.
    Known(String),
    /// Why the order is not known: `no project file`.
    Assumed(String),
}

/// What is in one process. Code of two programs is never paired.
#[derive(Clone, Debug)]
pub struct Program {
    pub name: Name,
    pub root: TargetId,
    /// The app that loads `root`, where `root` is a test bundle.
    pub host: Option<TargetId>,
    pub platform: Platform,
    pub arch: Arch,
    pub basis: Basis,
    /// The root, the host and all that they link, each once.
    pub targets: Vec<TargetId>,
    /// What its targets lack, each part once.
    pub unseen: Vec<Unseen>,
}

/// How sure it is that a program's files are linked together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// A project file, `loadlint.toml`, a binary or `--no-project` says so.
    Declared,
    /// The layout of the tree, or the paths on the command line, suggest it.
    Inferred,
    /// Sources in no target. Each is linted, and none is paired with another.
    Unlinked,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Owner {
    pub name: Name,
    /// Whether it is a dependency, which the user cannot edit.
    pub is_vendored: bool,
    /// Which dependency it is, where a package manager says so.
    pub dependency: Option<Dependency>,
}

impl Owner {
    pub fn own(name: impl Into<Name>) -> Self {
        Self { name: name.into(), is_vendored: false, dependency: None }
    }

    pub fn vendored(name: impl Into<Name>) -> Self {
        Self { name: name.into(), is_vendored: true, dependency: None }
    }

    pub fn of_dependency(dependency: Dependency) -> Self {
        Self { name: dependency.name.clone(), is_vendored: true, dependency: Some(dependency) }
    }
}
