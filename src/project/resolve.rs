//! Turns modules into targets, and the names that they link into dependencies.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::description::{Context, Description, Library, Merging, Module, Product, Role};
use super::draft::Draft;
use super::kind::Manifest;
use super::manifests::{self, Entry};
use super::offer;
use crate::model::{Owner, Platform, Problem, TargetId, TargetKind};

/// A module, by its entry and its place there.
pub type ModuleId = (usize, usize);

/// The targets that the manifests describe.
#[derive(Default)]
pub struct Resolved {
    /// The target of each module on its own platform.
    pub targets: FxHashMap<ModuleId, TargetId>,
    /// The entry of every such target, and of its copies for other platforms.
    pub entries: FxHashMap<TargetId, usize>,
    pub hosts: FxHashMap<TargetId, TargetId>,
    pub problems: Vec<(TargetId, Problem)>,
}

impl Resolved {
    pub fn is_from(&self, entries: &[Entry], target: TargetId, kind: Manifest) -> bool {
        self.entries.get(&target).is_some_and(|entry| entries[*entry].kind == kind)
    }
}

/// The modules that stand for targets. A compilation database has none.
pub fn modules(entries: &[Entry]) -> impl Iterator<Item = (ModuleId, &Module)> {
    let entries = entries.iter().enumerate().filter(|(_, entry)| entry.kind != Manifest::CompileCommands);
    entries.flat_map(|(id, entry)| {
        entry.description.modules.iter().enumerate().map(move |(index, it)| ((id, index), it))
    })
}

pub fn resolve(draft: &mut Draft<'_>, context: Context<'_>, entries: &[Entry]) -> Resolved {
    let mut products: FxHashMap<&str, Vec<ModuleId>> = FxHashMap::default();
    for (id, module) in modules(entries) {
        module.products.iter().for_each(|product| products.entry(product).or_default().push(id));
    }
    let mut resolver = Resolver {
        draft,
        context,
        entries,
        products,
        reaches: (0..entries.len()).map(|entry| manifests::reach(entries, entry)).collect(),
        families: FxHashMap::default(),
        ports: FxHashMap::default(),
        instances: FxHashMap::default(),
        pending: Vec::new(),
        resolved: Resolved::default(),
    };
    // The first target that compiles a file owns it, so a library comes before its apps and tests.
    let mut all: Vec<_> = modules(entries).collect();
    all.sort_by_key(|((entry, _), module)| {
        (matches!(module.role, Role::Test { .. }), *entry, module.role != Role::Library)
    });
    for (id, module) in all {
        let target = resolver.target(Instance { module: id, platform: module.platform, is_merged: false });
        resolver.resolved.targets.insert(id, target);
    }
    while let Some((instance, target)) = resolver.pending.pop() {
        resolver.with_module(instance, |resolver, module| resolver.link(instance.module, module, target));
    }
    resolver.resolved
}

/// One way to build a module.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Instance {
    module: ModuleId,
    platform: Platform,
    /// Whether it is a framework that is merged into the image that links it.
    is_merged: bool,
}

struct Resolver<'r, 'a> {
    draft: &'r mut Draft<'a>,
    context: Context<'r>,
    entries: &'r [Entry],
    products: FxHashMap<&'r str, Vec<ModuleId>>,
    reaches: Vec<Vec<usize>>,
    /// For an entry, the entries whose products it may link, with their distance.
    families: FxHashMap<usize, FxHashMap<usize, usize>>,
    /// Manifests as they read for another platform.
    ports: FxHashMap<(usize, Platform), Rc<Description>>,
    instances: FxHashMap<Instance, TargetId>,
    /// Targets whose libraries are still to be found.
    pending: Vec<(Instance, TargetId)>,
    resolved: Resolved,
}

impl<'r> Resolver<'r, '_> {
    fn module(&self, (entry, index): ModuleId) -> &'r Module {
        &self.entries[entry].description.modules[index]
    }

    fn with_module<T>(&mut self, instance: Instance, work: impl FnOnce(&mut Self, &Module) -> T) -> T {
        let module = self.module(instance.module);
        if module.platform == instance.platform {
            return work(self, module);
        }
        let Entry { path, kind, .. } = &self.entries[instance.module.0];
        let read = || Rc::new(manifests::read(self.context, path, *kind, Some(instance.platform)));
        let port = Rc::clone(self.ports.entry((instance.module.0, instance.platform)).or_insert_with(read));
        work(self, port.modules.iter().find(|it| it.target.name == module.target.name).unwrap_or(module))
    }

    fn target(&mut self, instance: Instance) -> TargetId {
        if let Some(target) = self.instances.get(&instance) {
            return *target;
        }
        let target = self.with_module(instance, |resolver, module| resolver.add(instance, module));
        self.instances.insert(instance, target);
        self.pending.push((instance, target));
        target
    }

    fn add(&mut self, instance: Instance, module: &Module) -> TargetId {
        let entry = &self.entries[instance.module.0];
        let mut target = module.target.clone();
        target.is_test = matches!(module.role, Role::Test { .. });
        target.manifest = Some(entry.path.clone());
        if instance.is_merged {
            target.kind = TargetKind::Objects;
        }
        let name = target.name.split('/').next().filter(|_| entry.kind == Manifest::Podspec);
        let owner = Owner { name: name.unwrap_or(&target.name).into(), is_vendored: false };
        let target = self.draft.add_target(target);
        for files in module.files.chunk_by(|a, b| Arc::ptr_eq(&a.1, &b.1)) {
            let settings = self.draft.settings((*files[0].1).clone());
            files.iter().for_each(|(path, _)| self.draft.add_file(target, path, &settings, &owner));
        }
        self.resolved.entries.insert(target, instance.module.0);
        self.resolved.problems.extend(module.problems.iter().map(|problem| (target, problem.clone())));
        target
    }

    fn link(&mut self, id: ModuleId, module: &Module, target: TargetId) {
        for link in &module.links {
            let (found, prebuilt, name) = match &link.library {
                Library::Product(product) => (
                    Vec::from_iter(self.product(id, module.platform, product)),
                    product.prebuilt.as_deref(),
                    Some(&product.name),
                ),
                Library::Prebuilt(path) => (Vec::new(), Some(path.as_path()), None),
                Library::Pod(name) => (Vec::from_iter(self.pod(id, name)), None, Some(name)),
                Library::Package(name) => (
                    Vec::from_iter(self.in_family(id, module.platform, name, Manifest::SwiftPackage)),
                    None,
                    Some(name),
                ),
                Library::Folder(folder) => (offer::libraries(self.entries, folder), None, None),
            };
            let mut libraries: Vec<_> =
                found.into_iter().map(|library| self.linked_by(module, library)).collect();
            if libraries.is_empty() {
                libraries.extend(prebuilt.map(|path| self.draft.prebuilt(path, module.platform)));
            }
            if let Some(name) = name.filter(|_| libraries.is_empty()) {
                self.draft.plan.targets[target].cannot_see(name);
                if let Library::Product(Product { if_missing: Some(problem), .. }) = &link.library {
                    self.resolved.problems.push((target, problem.clone()));
                }
            }
            for library in libraries.into_iter().filter(|library| *library != target) {
                self.draft.link(target, library, link.force_load);
            }
        }
        if let Role::Test { host: Some(name) } = &module.role {
            match self.in_family(id, module.platform, name, Manifest::XcodeProject) {
                Some(host) => {
                    let host = self.linked_by(module, host);
                    self.resolved.hosts.insert(target, host);
                }
                None => self.draft.plan.targets[target].cannot_see(name),
            }
        }
    }

    /// The target of a library as `user` builds it.
    fn linked_by(&mut self, user: &Module, id: ModuleId) -> TargetId {
        let library = self.module(id);
        let platform = if library.is_portable { user.platform } else { library.platform };
        let merges = user.merging == Merging::MergesAll
            || (user.merging, library.merging) == (Merging::MergesMergeable, Merging::Mergeable);
        self.target(Instance {
            module: id,
            platform,
            is_merged: merges && library.target.kind == TargetKind::Dylib,
        })
    }

    fn product(&mut self, user: ModuleId, platform: Platform, product: &Product) -> Option<ModuleId> {
        let exact = product.built_by.as_ref().and_then(|(project, id)| {
            let is_it = |path: &Path| path.as_os_str().eq_ignore_ascii_case(project);
            self.products
                .get(id.as_str())?
                .iter()
                .copied()
                .find(|(entry, _)| is_it(&self.entries[*entry].path))
        });
        let fits =
            |module: &Module| module.is_portable || module.platform == platform || product.prebuilt.is_none();
        let named = self.in_family(user, platform, &product.name, Manifest::XcodeProject);
        exact.or(named.filter(|id| fits(self.module(*id))))
    }

    /// The nearest module with a product of that name, among the projects that are built with the user's.
    fn in_family(
        &mut self,
        user: ModuleId,
        platform: Platform,
        product: &str,
        kind: Manifest,
    ) -> Option<ModuleId> {
        let family = self.families.entry(user.0).or_insert_with(|| {
            let around = self.reaches.iter().filter(|reach| reach.contains(&user.0));
            let mut family = FxHashMap::default();
            for (distance, entry) in self.reaches[user.0].iter().chain(around.flatten()).enumerate() {
                family.entry(*entry).or_insert(distance);
            }
            family
        });
        let candidates =
            self.products.get(product)?.iter().filter(|id| **id != user && self.entries[id.0].kind == kind);
        let ranked = candidates.filter_map(|id| {
            let module = &self.entries[id.0].description.modules[id.1];
            Some((!module.is_portable && module.platform != platform, *family.get(&id.0)?, *id))
        });
        ranked.min().map(|(_, _, id)| id)
    }

    /// The pod of that name whose podspec is nearest. A subspec that is not known stands for its pod.
    fn pod(&self, user: ModuleId, name: &str) -> Option<ModuleId> {
        let nearest = |name: &str| {
            let candidates =
                self.products.get(name)?.iter().filter(|id| self.entries[id.0].kind == Manifest::Podspec);
            let shared = |id: &ModuleId| {
                self.entries[id.0]
                    .path
                    .iter()
                    .zip(&self.entries[user.0].path)
                    .take_while(|(a, b)| a == b)
                    .count()
            };
            candidates.copied().min_by_key(|id| (std::cmp::Reverse(shared(id)), *id))
        };
        nearest(name).or_else(|| nearest(name.split_once('/')?.0))
    }
}
