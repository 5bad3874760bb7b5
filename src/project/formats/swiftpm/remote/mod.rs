//! Finds the checkouts of remote packages. Nothing is downloaded, and git is never run.

mod pins;
mod search;
mod store;

use std::path::{Path, PathBuf};

use self::pins::Pin;
use self::store::{Checkout, Store};
use crate::model::{Dependency, DependencyKind, Problem};
use crate::project::disk::{ManifestKind, PackageFolders};
use crate::project::formats::context::Context;
use crate::project::formats::description::PackageName;

/// One of the workspaces, projects and local packages that are built together.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub path: &'a Path,
    pub kind: ManifestKind,
}

impl<'a> Member<'a> {
    fn folder(self) -> &'a Path {
        self.path.parent().unwrap_or(self.path)
    }
}

/// The pins and the checkouts of the manifests that are built together.
pub struct Resolution {
    pins_file: PathBuf,
    pins: Vec<Pin>,
    /// The most trusted first.
    stores: Vec<Store>,
}

/// What a remote package resolves to.
pub struct RemotePackage {
    pub dependency: Dependency,
    /// The `Package.swift` of its checkout.
    pub manifest: Option<PathBuf>,
    /// Says that the checkout is not at the pinned revision.
    pub problem: Option<Problem>,
}

impl Resolution {
    /// `members` are a workspace, project or package, and then all that it refers to.
    pub fn new(
        context: Context<'_>,
        folders: &PackageFolders,
        members: &[Member<'_>],
        problems: &mut Vec<Problem>,
    ) -> Self {
        let pins_file = search::pins_file(members).unwrap_or_default();
        let pins = if pins_file.is_file() { pins::read(context, &pins_file, problems) } else { Vec::new() };
        Self { pins_file, pins, stores: search::stores(context, folders, members) }
    }

    /// Every package that `Package.resolved` pins, whether or not it is checked out.
    pub fn pinned(&self) -> impl Iterator<Item = Dependency> {
        self.pins.iter().map(|pin| dependency(&pin.name, pin.state.label()))
    }

    /// The first checkout at the pinned revision, or else the first at all.
    pub fn find(&self, context: Context<'_>, name: &PackageName) -> RemotePackage {
        let pin = self.pins.iter().find(|pin| pin.name == *name);
        let name = pin.map_or(name, |pin| &pin.name);
        let checkouts = self.stores.iter().flat_map(|store| store.checkouts(name));
        let differs = |checkout: &Checkout| pin.is_some_and(|pin| pin.state.differs_from(&checkout.state));
        let Some(checkout) = checkouts.min_by_key(differs) else {
            return RemotePackage {
                dependency: dependency(name, pin.and_then(|pin| pin.state.label())),
                manifest: None,
                problem: None,
            };
        };
        let (version, problem) = match pin {
            Some(pin) if differs(&checkout) => {
                (checkout.state.label(), Some(self.mismatch(context, pin, &checkout)))
            }
            Some(pin) => (pin.state.label(), None),
            None => (checkout.state.label(), None),
        };
        let manifest = context.tree.listed_path(checkout.folder.join("Package.swift"));
        RemotePackage { dependency: dependency(name, version), manifest: Some(manifest), problem }
    }

    fn mismatch(&self, context: Context<'_>, pin: &Pin, checkout: &Checkout) -> Problem {
        let (name, folder) = (pin.name.as_str(), context.sources.display(&checkout.folder));
        let (pinned, found) = (&pin.state, &checkout.state);
        let message = format!(
            "pins {name} at {pinned}, but its checkout {folder} is at {found}; resolve the packages again"
        );
        context.problem(&self.pins_file, message)
    }

    /// The framework that was unpacked for a binary target of the package in `folder`.
    pub fn artifact(&self, package: &PackageName, folder: &Path, target: &str) -> Option<PathBuf> {
        // Another store than that of the checkout may hold another version.
        match self.stores.iter().find(|store| store.holds(folder)) {
            Some(own) => own.artifact(package, target),
            None => self.stores.iter().find_map(|store| store.artifact(package, target)),
        }
    }
}

fn dependency(name: &PackageName, version: Option<String>) -> Dependency {
    Dependency { version, ..Dependency::new(name.as_str(), DependencyKind::SwiftPackage) }
}
