//! Finds the module that a library's name means, among all manifests.

use std::cmp::Reverse;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::model::Platform;
use crate::project::disk::ManifestKind;
use crate::project::formats::{ManifestId, Manifests, Module, ModuleId, Product};
use crate::source::caseless_eq;

pub struct LibraryLookup<'m> {
    manifests: &'m Manifests,
    by_product: FxHashMap<&'m str, Vec<ModuleId>>,
    /// For each manifest, the manifests that it leads to, nearest first.
    reached: IndexVec<ManifestId, Vec<ManifestId>>,
    /// For a manifest, the manifests whose products it may link, with their distance. Filled on demand.
    families: FxHashMap<ManifestId, FxHashMap<ManifestId, usize>>,
}

impl<'m> LibraryLookup<'m> {
    pub fn new(manifests: &'m Manifests) -> Self {
        let mut by_product: FxHashMap<&str, Vec<ModuleId>> = FxHashMap::default();
        for (id, module) in manifests.modules() {
            module.products.iter().for_each(|product| by_product.entry(product).or_default().push(id));
        }
        let reached = manifests.with_ids().map(|(id, _)| manifests.reached_from(id)).collect();
        Self { manifests, by_product, reached, families: FxHashMap::default() }
    }

    /// The Xcode target that builds a product: the one that the reference points to, else one of that name.
    pub fn product(&mut self, user: ModuleId, platform: Platform, product: &Product) -> Option<ModuleId> {
        let manifests = self.manifests;
        let exact = product.built_by.as_ref().and_then(|(project, reference)| {
            let is_in_project = |id: &ModuleId| {
                let path = &manifests[id.manifest].path;
                caseless_eq(path.as_os_str().as_encoded_bytes(), project.as_os_str().as_encoded_bytes())
            };
            self.by_product.get(reference.as_str())?.iter().copied().find(is_in_project)
        });
        let fits =
            |module: &Module| module.is_portable || module.platform == platform || product.prebuilt.is_none();
        // CocoaPods builds each variant of a framework into a folder of its own, and the search paths choose one.
        let is_searched = |module: &Module| {
            module.build_folder.as_ref().is_some_and(|it| product.build_folders.contains(it))
        };
        let named = self.nearest(user, platform, &product.name, is_searched);
        exact.or(named.filter(|id| fits(manifests.module(*id))))
    }

    /// The app that loads a test bundle.
    pub fn host(&mut self, user: ModuleId, platform: Platform, product: &str) -> Option<ModuleId> {
        self.nearest(user, platform, product, |_| true)
    }

    /// The nearest Xcode target with a product of that name, among the projects that are built with the user's.
    fn nearest(
        &mut self,
        user: ModuleId,
        platform: Platform,
        product: &str,
        is_preferred: impl Fn(&Module) -> bool,
    ) -> Option<ModuleId> {
        let family = self.families.entry(user.manifest).or_insert_with(|| {
            let around = self.reached.iter().filter(|reached| reached.contains(&user.manifest));
            let mut family = FxHashMap::default();
            for (distance, manifest) in self.reached[user.manifest].iter().chain(around.flatten()).enumerate()
            {
                family.entry(*manifest).or_insert(distance);
            }
            family
        });
        let candidates = self.by_product.get(product)?.iter();
        let candidates = candidates
            .filter(|id| **id != user && self.manifests[id.manifest].kind == ManifestKind::XcodeProject);
        let ranked = candidates.filter_map(|id| {
            let module = self.manifests.module(*id);
            let is_for_another_platform = !module.is_portable && module.platform != platform;
            Some((is_for_another_platform, !is_preferred(module), *family.get(&id.manifest)?, *id))
        });
        ranked.min().map(|(.., id)| id)
    }

    /// The pod of that name whose podspec is nearest. A subspec that is not known stands for its pod.
    pub fn pod(&self, user: ModuleId, name: &str) -> Option<ModuleId> {
        let shared_folders = |id: &ModuleId| {
            let parts = self.manifests[id.manifest].path.iter().zip(&self.manifests[user.manifest].path);
            parts.take_while(|(a, b)| a == b).count()
        };
        let nearest = |name: &str| {
            let candidates = self.by_product.get(name)?.iter().copied();
            let pods = candidates.filter(|id| self.manifests[id.manifest].kind == ManifestKind::Podspec);
            pods.min_by_key(|id| (Reverse(shared_folders(id)), *id))
        };
        nearest(name).or_else(|| nearest(name.split_once('/')?.0))
    }
}
