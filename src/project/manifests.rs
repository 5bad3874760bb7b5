//! Reads every manifest of a tree in parallel, and those that they refer to.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::description::{Context, Description};
use super::formats::{pods, swiftpm, xcode};
use super::kind::Manifest;
use super::{compdb, cordova};
use crate::model::Platform;

pub struct Entry {
    pub path: PathBuf,
    pub kind: Manifest,
    pub description: Description,
    /// The entries that it refers to.
    pub references: Vec<usize>,
}

impl Entry {
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

/// The most exact formats come first, and within a format the outermost manifests.
pub fn read_all(context: Context<'_>) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut wave = context.tree.manifests.clone();
    let mut seen: FxHashSet<PathBuf> = wave.iter().map(|(path, _)| path.clone()).collect();
    while !wave.is_empty() {
        let first = entries.len();
        entries.par_extend(wave.into_par_iter().with_max_len(1).map(|(path, kind)| {
            let description = read(context, &path, kind, None);
            Entry { path, kind, description, references: Vec::new() }
        }));
        let referred = entries[first..].iter().flat_map(|entry| &entry.description.references);
        wave = referred.filter(|(path, _)| seen.insert(path.clone())).cloned().collect();
    }
    entries.sort_by_cached_key(|entry| (entry.kind, entry.path.iter().count(), entry.path.clone()));
    let ids: FxHashMap<PathBuf, usize> = entries.iter().map(|entry| entry.path.clone()).zip(0..).collect();
    for entry in &mut entries {
        entry.references = entry.description.references.iter().map(|(path, _)| ids[path]).collect();
    }
    entries
}

/// `platform` is that of a target that links the manifest's portable libraries.
pub fn read(context: Context<'_>, path: &Path, kind: Manifest, platform: Option<Platform>) -> Description {
    let platform = context.request.platform.or(platform);
    let description = match kind {
        Manifest::Workspace => xcode::workspace::read(context, path),
        Manifest::XcodeProject => xcode::read(context, path, platform),
        Manifest::CompileCommands => compdb::read(context, path),
        Manifest::CordovaPlugin => cordova::read(context, path, platform),
        Manifest::Podspec => pods::podspec::read(context, path, platform),
        Manifest::SwiftPackage => swiftpm::read(context, path, platform),
    };
    description.unwrap_or_else(|problem| Description { problems: vec![problem], ..Description::default() })
}

/// An entry, and all that it refers to, nearest first.
pub fn reach(entries: &[Entry], entry: usize) -> Vec<usize> {
    let mut seen = FxHashSet::from_iter([entry]);
    let mut reached = vec![entry];
    let mut next = 0;
    while let Some(entry) = reached.get(next) {
        reached.extend(entries[*entry].references.iter().filter(|other| seen.insert(**other)));
        next += 1;
    }
    reached
}
