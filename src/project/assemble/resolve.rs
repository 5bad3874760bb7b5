//! Turns modules into targets, and the names that they link into links between targets.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::draft::Draft;
use super::library_lookup::LibraryLookup;
use super::offered_libraries;
use crate::model::{Dependency, DependencyKind, Owner, Platform, Problem, TargetId, TargetKind, Unseen};
use crate::project::disk::ManifestKind;
use crate::project::formats::{
    Context, Description, Library, Manifest, ManifestId, Manifests, Merging, Module, ModuleId, Product, Role,
    manifests,
};

/// The targets that the manifests describe.
#[derive(Default)]
pub struct Resolved {
    /// The target of each module on its own platform.
    pub targets: FxHashMap<ModuleId, TargetId>,
    /// The manifest of every such target, and of its copies for other platforms.
    pub manifests: FxHashMap<TargetId, ManifestId>,
    /// The app that loads each test bundle.
    pub hosts: FxHashMap<TargetId, TargetId>,
    /// Problems that are reported only if their target is in a program that is analysed.
    pub problems: Vec<(TargetId, Problem)>,
}

impl Resolved {
    pub fn is_from(&self, manifests: &Manifests, target: TargetId, kind: ManifestKind) -> bool {
        self.manifests.get(&target).is_some_and(|manifest| manifests[*manifest].kind == kind)
    }
}

pub fn resolve(draft: &mut Draft<'_>, context: Context<'_>, manifests: &Manifests) -> Resolved {
    let mut resolver = Resolver {
        draft,
        context,
        manifests,
        lookup: LibraryLookup::new(manifests),
        ports: FxHashMap::default(),
        instances: FxHashMap::default(),
        pending: Vec::new(),
        resolved: Resolved::default(),
    };
    // The first target that compiles a file owns it, so a library comes before its apps and tests.
    let mut all: Vec<_> = manifests.modules().collect();
    all.sort_by_key(|(id, module)| {
        (matches!(module.role, Role::Test { .. }), id.manifest, module.role != Role::Library)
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
    manifests: &'r Manifests,
    lookup: LibraryLookup<'r>,
    /// Manifests as they read for another platform.
    ports: FxHashMap<(ManifestId, Platform), Rc<Description>>,
    instances: FxHashMap<Instance, TargetId>,
    /// Targets whose libraries are still to be found.
    pending: Vec<(Instance, TargetId)>,
    resolved: Resolved,
}

impl Resolver<'_, '_> {
    /// Calls `work` with the module as its manifest describes it for the instance's platform.
    fn with_module<T>(&mut self, instance: Instance, work: impl FnOnce(&mut Self, &Module) -> T) -> T {
        let module = self.manifests.module(instance.module);
        if module.platform == instance.platform {
            return work(self, module);
        }
        let Manifest { path, kind, .. } = &self.manifests[instance.module.manifest];
        let read = || Rc::new(manifests::read(self.context, path, *kind, Some(instance.platform)));
        let port =
            Rc::clone(self.ports.entry((instance.module.manifest, instance.platform)).or_insert_with(read));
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
        let manifest = &self.manifests[instance.module.manifest];
        let mut target = module.target.clone();
        target.is_test = matches!(module.role, Role::Test { .. });
        target.manifest = Some(manifest.path.clone());
        if instance.is_merged {
            target.kind = TargetKind::Objects;
        }
        let pod = target.name.split('/').next().filter(|_| manifest.kind == ManifestKind::Podspec);
        let owner = match &target.dependency {
            Some(dependency) => Owner::of_dependency(dependency.clone()),
            None => Owner::own(pod.unwrap_or(&target.name)),
        };
        let target = self.draft.add_target(target);
        for files in module.files.chunk_by(|(_, a), (_, b)| a == b) {
            let settings = self.draft.add_settings((*files[0].1).clone());
            files.iter().for_each(|(path, _)| self.draft.add_file(target, path, settings, &owner));
        }
        self.resolved.manifests.insert(target, instance.module.manifest);
        self.resolved.problems.extend(module.problems.iter().map(|problem| (target, problem.clone())));
        target
    }

    fn link(&mut self, id: ModuleId, module: &Module, target: TargetId) {
        for link in &module.links {
            let libraries = self.targets_for(id, module, &link.library);
            if libraries.is_empty() {
                self.note_missing(target, &link.library);
            }
            for library in libraries.into_iter().filter(|library| *library != target) {
                self.draft.link(target, library, link.force_load);
            }
        }
        if let Role::Test { host: Some(name) } = &module.role {
            match self.lookup.in_family(id, module.platform, name, ManifestKind::XcodeProject) {
                Some(host) => {
                    let host = self.linked_by(module, host);
                    self.resolved.hosts.insert(target, host);
                }
                None => self.draft.plan.targets[target]
                    .cannot_see(Unseen::files(name, "a test host that no known target builds")),
            }
        }
    }

    /// The targets that stand for a library of `user`: those of its modules, or else its prebuilt file.
    fn targets_for(&mut self, id: ModuleId, user: &Module, library: &Library) -> Vec<TargetId> {
        let platform = user.platform;
        let (modules, prebuilt) = match library {
            Library::Product(product) => {
                (Vec::from_iter(self.lookup.product(id, platform, product)), product.prebuilt.as_ref())
            }
            Library::Prebuilt(path) => (Vec::new(), Some(path)),
            Library::Pod(name) => (Vec::from_iter(self.lookup.pod(id, name)), None),
            Library::Package(name) => {
                (Vec::from_iter(self.lookup.in_family(id, platform, name, ManifestKind::SwiftPackage)), None)
            }
            Library::Folder(folder) => (offered_libraries::offered_by(self.manifests, folder), None),
        };
        match prebuilt {
            Some(path) if modules.is_empty() => vec![self.draft.prebuilt(path, platform)],
            _ => modules.into_iter().map(|module| self.linked_by(user, module)).collect(),
        }
    }

    fn note_missing(&mut self, target: TargetId, library: &Library) {
        let unseen = match library {
            Library::Product(Product { name, if_missing, .. }) => {
                self.resolved.problems.extend(if_missing.clone().map(|problem| (target, problem)));
                Unseen::dependency(
                    Dependency::new(name, DependencyKind::Library),
                    "a library that was not found",
                )
            }
            Library::Pod(name) => {
                Unseen::dependency(Dependency::new(name, DependencyKind::Pod), "a pod that is not installed")
                    .with_next_step("run `pod install`")
            }
            Library::Package(name) => Unseen::dependency(
                Dependency::new(name, DependencyKind::SwiftPackage),
                "a Swift package that is not checked out",
            ),
            Library::Prebuilt(_) | Library::Folder(_) => return,
        };
        self.draft.plan.targets[target].cannot_see(unseen);
    }

    /// The target of a library as `user` builds it.
    fn linked_by(&mut self, user: &Module, id: ModuleId) -> TargetId {
        let library = self.manifests.module(id);
        let platform = if library.is_portable { user.platform } else { library.platform };
        let merges = user.merging == Merging::MergesAll
            || (user.merging, library.merging) == (Merging::MergesMergeable, Merging::Mergeable);
        self.target(Instance {
            module: id,
            platform,
            is_merged: merges && library.target.kind == TargetKind::Dylib,
        })
    }
}
