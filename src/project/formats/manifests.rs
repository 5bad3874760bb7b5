//! Reads every manifest of a tree in parallel, and the manifests that those refer to.

use std::ops::Index;
use std::path::{Path, PathBuf};

use index_vec::IndexVec;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use super::description::{Description, Module, PackageName};
use super::{compile_commands, cordova, pods, swiftpm, xcode};
use crate::model::{Dependency, Platform, breadth_first};
use crate::project::disk::ManifestKind;

index_vec::define_index_type! {
    /// A position in [`Manifests`].
    pub struct ManifestId = u32;
}

/// A module, by its manifest and its position in that manifest's description.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModuleId {
    pub manifest: ManifestId,
    pub index: usize,
}

pub struct Manifest {
    pub path: PathBuf,
    pub kind: ManifestKind,
    pub description: Description,
    /// The manifests that `description.references` names.
    pub references: Vec<ManifestId>,
    /// The remote Swift package whose checkout holds the manifest.
    pub checkout_of: Option<Dependency>,
}

impl Manifest {
    fn unread(path: &Path, kind: ManifestKind) -> Self {
        Self {
            path: path.to_owned(),
            kind,
            description: Description::default(),
            references: Vec::new(),
            checkout_of: None,
        }
    }

    /// Reads the file. `platform` is that of a target that links the manifest's portable libraries.
    pub fn read(&self, context: Context<'_>, platform: Option<Platform>) -> Description {
        let (path, platform) = (&self.path, context.platform.or(platform));
        let description = match self.kind {
            ManifestKind::Workspace => xcode::workspace::read(context, path),
            ManifestKind::XcodeProject => xcode::read(context, path, platform),
            ManifestKind::CompileCommands => compile_commands::read(context, path),
            ManifestKind::CordovaPlugin => cordova::read(context, path, platform),
            ManifestKind::Podspec => pods::podspec::read(context, path, platform),
            ManifestKind::SwiftPackage => swiftpm::read(context, path, platform, self.checkout_of.as_ref()),
        };
        description
            .unwrap_or_else(|problem| Description { problems: vec![problem], ..Description::default() })
    }

    /// The name by which others know a Swift package.
    pub fn package_name(&self) -> PackageName {
        match &self.checkout_of {
            Some(dependency) => PackageName::at(&dependency.name),
            None => PackageName::of_folder(self.folder()),
        }
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The files that its modules compile.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.description.modules.iter().flat_map(Module::paths)
    }
}

/// The manifests of a run. The most exact formats come first, and within a format the outermost files.
#[derive(Default)]
pub struct Manifests {
    all: IndexVec<ManifestId, Manifest>,
    ids: FxHashMap<PathBuf, ManifestId>,
}

impl Manifests {
    /// Reads the manifests at `paths`, and those that they refer to.
    pub fn read_all(context: Context<'_>, paths: &[(PathBuf, ManifestKind)]) -> Self {
        let mut manifests = Self::default();
        manifests.add(context, paths.iter().map(|(path, kind)| Manifest::unread(path, *kind)).collect());
        manifests
    }

    /// Reads packages as the checkouts of dependencies, and gives them with the packages that they hold.
    pub fn add_checkouts(
        &mut self,
        context: Context<'_>,
        checkouts: Vec<(PathBuf, Dependency)>,
    ) -> Vec<ManifestId> {
        let mut unread = Vec::new();
        for (path, dependency) in &checkouts {
            let checkout_of = Some(dependency.clone());
            match self.ids.get(path).map(|id| &mut self.all[*id]) {
                None => unread
                    .push(Manifest { checkout_of, ..Manifest::unread(path, ManifestKind::SwiftPackage) }),
                Some(named) if named.checkout_of.is_none() => {
                    named.checkout_of = checkout_of;
                    named.description = named.read(context, None);
                }
                Some(_) => {}
            }
        }
        self.add(context, unread);
        checkouts.iter().flat_map(|(path, _)| self.reached_from(self.ids[path])).collect()
    }

    /// Reads manifests in parallel, and then in waves the new ones that they refer to.
    fn add(&mut self, context: Context<'_>, mut wave: Vec<Manifest>) {
        let mut added = Vec::new();
        let mut seen: FxHashSet<PathBuf> = wave.iter().map(|manifest| manifest.path.clone()).collect();
        while !wave.is_empty() {
            wave.par_iter_mut()
                .with_max_len(1)
                .for_each(|manifest| manifest.description = manifest.read(context, None));
            let mut next = Vec::new();
            for user in &wave {
                for (path, kind) in &user.description.references {
                    if !self.ids.contains_key(path) && seen.insert(path.clone()) {
                        next.push(Manifest {
                            checkout_of: user.checkout_of.clone(),
                            ..Manifest::unread(path, *kind)
                        });
                    }
                }
            }
            added.append(&mut wave);
            wave = next;
        }
        added.sort_by_cached_key(|it| (it.kind, it.path.iter().count(), it.path.clone()));
        for (index, manifest) in added.iter().enumerate() {
            self.ids.insert(manifest.path.clone(), self.all.next_idx() + index);
        }
        for mut manifest in added {
            manifest.references =
                manifest.description.references.iter().map(|(path, _)| self.ids[path]).collect();
            self.all.push(manifest);
        }
    }

    pub fn at(&self, path: &Path) -> Option<&Manifest> {
        Some(&self.all[*self.ids.get(path)?])
    }

    pub fn iter(&self) -> impl Iterator<Item = &Manifest> {
        self.all.iter()
    }

    pub fn with_ids(&self) -> impl Iterator<Item = (ManifestId, &Manifest)> {
        self.all.iter_enumerated()
    }

    /// The modules that stand for targets. A compilation database has none.
    pub fn modules(&self) -> impl Iterator<Item = (ModuleId, &Module)> {
        let manifests = self.with_ids().filter(|(_, it)| it.kind != ManifestKind::CompileCommands);
        manifests.flat_map(|(manifest, Manifest { description, .. })| {
            description.modules.iter().enumerate().map(move |(index, it)| (ModuleId { manifest, index }, it))
        })
    }

    pub fn module(&self, id: ModuleId) -> &Module {
        &self[id.manifest].description.modules[id.index]
    }

    /// The first of a manifest's modules that `is_wanted`.
    pub fn find_module(&self, manifest: ManifestId, is_wanted: impl Fn(&Module) -> bool) -> Option<ModuleId> {
        Some(ModuleId { manifest, index: self[manifest].description.modules.iter().position(is_wanted)? })
    }

    /// A target of a Swift package. Its module comes before that of a product with the same name.
    pub fn target_named(&self, package: ManifestId, name: &str) -> Option<ModuleId> {
        self.find_module(package, |module| module.target.name == name)
    }

    /// A manifest and all that it refers to, directly or not, nearest first.
    pub fn reached_from(&self, start: ManifestId) -> Vec<ManifestId> {
        breadth_first([start], |manifest| self[manifest].references.iter().copied())
    }
}

impl Index<ManifestId> for Manifests {
    type Output = Manifest;

    fn index(&self, id: ManifestId) -> &Manifest {
        &self.all[id]
    }
}
