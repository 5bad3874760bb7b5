//! What `loadlint.lock` holds: enough of each dependency to link and launch it when it is not installed.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    BuildPlan, Dependency, DependencyKind, InitializerKind, InputId, LockedBody, Name, NonLazy, Platform,
    Side, SwiftClass, TargetId, TargetKind, Types,
};

pub const LOCK_FILE: &str = "loadlint.lock";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lock {
    /// The build configuration that was recorded.
    pub configuration: String,
    pub programs: Vec<LockedProgram>,
    pub dependencies: Vec<LockedDependency>,
    /// Dependencies that put nothing into any program, such as a pod of headers or a package of scripts.
    pub without_code: Vec<Dependency>,
}

impl Lock {
    pub fn program(&self, name: &str) -> Option<&LockedProgram> {
        self.programs.iter().find(|program| program.name == name)
    }

    pub fn entry(&self, dependency: &Dependency) -> Option<&LockedDependency> {
        self.dependencies.iter().find(|entry| entry.dependency == *dependency)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct LockedProgram {
    pub name: Name,
    pub platform: Platform,
    pub is_test: bool,
    pub needs: Vec<Dependency>,
    /// The user's own targets, the root first, each with the keys of its libraries in link order.
    pub targets: Vec<(Name, Vec<Name>)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LockedDependency {
    pub dependency: Dependency,
    /// The name of each part that could not be read, with the reason.
    pub unread: Vec<(String, String)>,
    /// Empty if none of the dependency could be read.
    pub targets: Vec<LockedTarget>,
    /// The work that several roots need, by the name under which they refer to it.
    pub shared_work: Vec<(Name, LockedBody)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LockedTarget {
    /// The target's name. Namesakes end in `#2`, `#3` and so on.
    pub key: Name,
    pub kind: TargetKind,
    pub is_in_package: bool,
    pub is_order_known: bool,
    pub links: Vec<Name>,
    pub objects: Vec<LockedObject>,
}

impl LockedTarget {
    pub fn name(&self) -> &str {
        self.key.split('#').next().unwrap_or_default()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LockedObject {
    /// Relative to the lock's folder.
    pub path: String,
    /// The object's name in a prebuilt archive.
    pub member: Option<Name>,
    pub image: Option<LockedImage>,
    /// Whether its classes lack their module's name, as those of a Swift source do.
    pub has_source_names: bool,
    pub classes: Vec<LockedHolder>,
    pub categories: Vec<LockedHolder>,
    pub initializers: Vec<LockedInitializer>,
    /// The selectors of dependencies' categories that this object is the first of its dependency to send.
    pub sends: Vec<Name>,
}

impl LockedObject {
    /// The bodies of its methods and initializers. A [`super::BodyId`] is a position here.
    pub fn bodies(&self) -> impl Iterator<Item = &LockedBody> {
        let methods = self.classes.iter().chain(&self.categories).flat_map(|holder| &holder.methods);
        methods.map(|method| &method.body).chain(self.initializers.iter().map(|it| &it.body))
    }
}

/// See [`super::Initializer`].
#[derive(Clone, Debug, PartialEq)]
pub struct LockedInitializer {
    pub kind: InitializerKind,
    pub name: Name,
    pub may: bool,
    pub body: LockedBody,
}

/// See [`super::LinkedImage`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LockedImage {
    pub name: Name,
    pub loads: Vec<Name>,
    pub nonlazy_classes: Vec<usize>,
    pub nonlazy_categories: Vec<usize>,
}

/// A class or a category.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LockedHolder {
    pub name: Name,
    /// The superclass of a class, or the class of a category.
    pub base: Option<Name>,
    pub source_name: Option<Name>,
    pub swift: Option<SwiftClass>,
    pub nonlazy: Option<NonLazy>,
    pub methods: Vec<LockedMethod>,
    /// The [`method_hash`] of each other method. Their names would make the lock several times as large.
    pub hashed_methods: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LockedMethod {
    pub side: Side,
    pub selector: Name,
    pub types: Types,
    pub is_synthesized: bool,
    pub is_from_protocol: bool,
    pub folded_from: Option<Name>,
    pub body: LockedBody,
}

/// 32-bit FNV-1a of `-selector`. It is part of the lock's format.
pub fn method_hash(side: Side, selector: &str) -> u32 {
    let bytes = std::iter::once(side.sign() as u8).chain(selector.bytes());
    bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// A lock, and how a plan is to use it.
#[derive(Clone, Debug)]
pub struct LockUse {
    pub lock: Arc<Lock>,
    /// The folder that the lock's paths start from.
    pub folder: PathBuf,
    /// Whether the lock gives all dependencies, whichever are installed or pinned.
    pub is_imposed: bool,
}

/// What a plan has taken from a lock.
#[derive(Debug, Default)]
pub struct StandIns {
    /// The lock's key for each target that it gave.
    pub keys: FxHashMap<TargetId, Name>,
    pub objects: FxHashMap<InputId, Vec<LockedObject>>,
    pub shared_work: FxHashMap<Name, LockedBody>,
    /// What the package managers' own lock files list for the programs. Only a run with a lock looks.
    pub pinned: Vec<Dependency>,
}

impl BuildPlan {
    /// The dependency that all of a target belongs to.
    pub fn dependency_of(&self, target: TargetId) -> Option<Dependency> {
        let target = &self.targets[target];
        let owners = || target.inputs.iter().map(|input| &self.owners[self.inputs[*input].owner]);
        if target.dependency.is_some() || !owners().all(|owner| owner.is_vendored) {
            return target.dependency.clone();
        }
        let unmanaged = || owners().find(|owner| !is_pods_umbrella(&owner.name));
        let managed = owners().find_map(|owner| owner.dependency.clone());
        managed.or_else(|| Some(Dependency::new(unmanaged()?.name.clone(), DependencyKind::Library)))
    }
}

/// Whether a name is that of the empty library through which CocoaPods gives a target its pods.
pub fn is_pods_umbrella(name: &str) -> bool {
    name == "Pods" || name.starts_with("Pods-")
}
