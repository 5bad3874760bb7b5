//! Reads every manifest of a tree in parallel, and the manifests that those refer to.

use std::ops::Index;
use std::path::{Path, PathBuf};

use index_vec::IndexVec;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use super::description::{Description, Module};
use super::{compile_commands, cordova, pods, swiftpm, xcode};
use crate::model::Platform;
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
}

impl Manifest {
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The files that its modules compile.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.description.modules.iter().flat_map(Module::paths)
    }
}

/// The manifests of a run. The most exact formats come first, and within a format the outermost files.
pub struct Manifests(IndexVec<ManifestId, Manifest>);

impl Manifests {
    pub fn read_all(context: Context<'_>) -> Self {
        let mut manifests: Vec<Manifest> = Vec::new();
        let mut wave = context.tree.manifests.clone();
        let mut seen: FxHashSet<PathBuf> = wave.iter().map(|(path, _)| path.clone()).collect();
        while !wave.is_empty() {
            let first = manifests.len();
            manifests.par_extend(wave.into_par_iter().with_max_len(1).map(|(path, kind)| {
                let description = read(context, &path, kind, None);
                Manifest { path, kind, description, references: Vec::new() }
            }));
            let referred = manifests[first..].iter().flat_map(|manifest| &manifest.description.references);
            wave = referred.filter(|(path, _)| seen.insert(path.clone())).cloned().collect();
        }
        manifests.sort_by_cached_key(|it| (it.kind, it.path.iter().count(), it.path.clone()));
        let mut manifests: IndexVec<ManifestId, _> = IndexVec::from_vec(manifests);
        let ids: FxHashMap<_, _> =
            manifests.iter_enumerated().map(|(id, it)| (it.path.clone(), id)).collect();
        for manifest in &mut manifests {
            manifest.references = manifest.description.references.iter().map(|(path, _)| ids[path]).collect();
        }
        Self(manifests)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Manifest> {
        self.0.iter()
    }

    pub fn with_ids(&self) -> impl Iterator<Item = (ManifestId, &Manifest)> {
        self.0.iter_enumerated()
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

    /// A manifest and all that it refers to, directly or not, nearest first.
    pub fn reached_from(&self, start: ManifestId) -> Vec<ManifestId> {
        let mut seen = FxHashSet::from_iter([start]);
        let mut reached = vec![start];
        let mut next = 0;
        while let Some(&manifest) = reached.get(next) {
            reached.extend(self[manifest].references.iter().filter(|other| seen.insert(**other)));
            next += 1;
        }
        reached
    }
}

impl Index<ManifestId> for Manifests {
    type Output = Manifest;

    fn index(&self, id: ManifestId) -> &Manifest {
        &self.0[id]
    }
}

/// Reads one manifest. `platform` is that of a target that links the manifest's portable libraries.
pub fn read(
    context: Context<'_>,
    path: &Path,
    kind: ManifestKind,
    platform: Option<Platform>,
) -> Description {
    let platform = context.platform.or(platform);
    let description = match kind {
        ManifestKind::Workspace => xcode::workspace::read(context, path),
        ManifestKind::XcodeProject => xcode::read(context, path, platform),
        ManifestKind::CompileCommands => compile_commands::read(context, path),
        ManifestKind::CordovaPlugin => cordova::read(context, path, platform),
        ManifestKind::Podspec => pods::podspec::read(context, path, platform),
        ManifestKind::SwiftPackage => swiftpm::read(context, path, platform),
    };
    description.unwrap_or_else(|problem| Description { problems: vec![problem], ..Description::default() })
}
