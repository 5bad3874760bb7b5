//! Turns modules into targets, and the names that they link into links between targets.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::draft::Draft;
use super::library_lookup::LibraryLookup;
use super::link_graph::reached_from;
use super::package_graphs::PackageGraphs;
use crate::model::{
    BuildPlan, Dependency, DependencyKind, Owner, Platform, Problem, TargetId, TargetKind, Unseen,
};
use crate::project::disk::ManifestKind;
use crate::project::formats::{
    Context, Description, Library, ManifestId, Manifests, Merging, Module, ModuleId, Product, Role,
};

/// The targets that the manifests describe.
#[derive(Default)]
pub struct Resolved {
    /// The target of each module on its own platform.
    pub targets: FxHashMap<ModuleId, TargetId>,
    /// The module of every such target, and of its copies for other platforms.
    pub modules: FxHashMap<TargetId, ModuleId>,
    /// The app that loads each test bundle.
    pub hosts: FxHashMap<TargetId, TargetId>,
    /// Problems that are reported only if their target is in a program that is analysed.
    pub problems: Vec<(TargetId, Problem)>,
}

impl Resolved {
    pub fn is_from(&self, manifests: &Manifests, target: TargetId, kind: ManifestKind) -> bool {
        self.modules.get(&target).is_some_and(|module| manifests[module.manifest].kind == kind)
    }
}

pub fn resolve(
    draft: &mut Draft<'_>,
    context: Context<'_>,
    manifests: &Manifests,
    packages: &PackageGraphs,
) -> Resolved {
    let mut resolver = Resolver {
        draft,
        context,
        manifests,
        packages,
        lookup: LibraryLookup::new(manifests),
        ports: FxHashMap::default(),
        instances: FxHashMap::default(),
        pending: Vec::new(),
        resolved: Resolved::default(),
    };
    let headers = manifests.iter().flat_map(|manifest| &manifest.description.unlisted_headers);
    resolver.draft.plan.headers.extend(headers.cloned());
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
    impart_linker_flags(&mut resolver.draft.plan);
    identify_installed(&mut resolver.draft.plan, manifests);
    resolver.resolved
}

/// An owner that is known only by its folder is the locked dependency of that name.
fn identify_installed(plan: &mut BuildPlan, manifests: &Manifests) {
    let locked = || manifests.iter().flat_map(|manifest| &manifest.description.dependencies);
    for owner in plan.owners.iter_mut().filter(|owner| owner.is_vendored && owner.dependency.is_none()) {
        owner.dependency = locked().find(|dependency| dependency.name == owner.name).cloned();
    }
}

/// A Swift package's linker flags go to every image that depends on it, even through a dynamic library.
fn impart_linker_flags(plan: &mut BuildPlan) {
    let targets = &mut plan.targets;
    if !targets.iter().any(|target| target.is_in_package && (target.objc_flag || target.all_load)) {
        return;
    }
    for image in targets.indices() {
        for library in reached_from([image], targets) {
            if targets[image].kind.is_image() && targets[library].is_in_package {
                targets[image].objc_flag |= targets[library].objc_flag;
                targets[image].all_load |= targets[library].all_load;
            }
        }
    }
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
    packages: &'r PackageGraphs,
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
        let read =
            || Rc::new(self.manifests[instance.module.manifest].read(self.context, Some(instance.platform)));
        let port =
            Rc::clone(self.ports.entry((instance.module.manifest, instance.platform)).or_insert_with(read));
        // A package's product may have the name of one of its targets.
        let is_same = |it: &&Module| {
            it.target.name == module.target.name && it.products.is_empty() == module.products.is_empty()
        };
        work(self, port.modules.iter().find(is_same).unwrap_or(module))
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
        target.manifest.get_or_insert_with(|| manifest.path.clone());
        target.pinned_packages = self.packages.pinned(instance.module.manifest);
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
        self.resolved.modules.insert(target, instance.module);
        self.resolved.problems.extend(module.problems.iter().map(|problem| (target, problem.clone())));
        target
    }

    fn link(&mut self, id: ModuleId, module: &Module, target: TargetId) {
        for link in &module.links {
            let libraries = self.targets_for(id, module, target, &link.library);
            if libraries.is_empty() {
                self.note_missing(target, &link.library);
            }
            for library in libraries.into_iter().filter(|library| *library != target) {
                self.draft.link(target, library, link.force_load);
            }
        }
        if let Role::Test { host: Some(name) } = &module.role {
            match self.lookup.host(id, module.platform, name) {
                Some(host) => {
                    let host = self.linked_by(module, host, false);
                    self.resolved.hosts.insert(target, host);
                }
                None => self.draft.plan.targets[target]
                    .cannot_see(Unseen::files(name, "a test host that no known target builds")),
            }
        }
    }

    /// The targets that stand for a library of `user`: those of its modules, or else its prebuilt file.
    fn targets_for(
        &mut self,
        id: ModuleId,
        user: &Module,
        target: TargetId,
        library: &Library,
    ) -> Vec<TargetId> {
        let platform = user.platform;
        let (modules, prebuilt) = match library {
            Library::Product(product) => {
                (Vec::from_iter(self.lookup.product(id, platform, product)), product.prebuilt.clone())
            }
            Library::Prebuilt(path) => (Vec::new(), Some(path.clone())),
            Library::Pod(name) => (Vec::from_iter(self.lookup.pod(id, name)), None),
            Library::PackageTarget(name) => {
                (Vec::from_iter(self.manifests.target_named(id.manifest, name)), None)
            }
            Library::PackageProduct { name, package } => {
                let product = self.packages.product(self.manifests, id.manifest, name, package.as_ref());
                let product = self.or_unseen(target, product);
                let package =
                    product.map(|it| self.manifests[it.manifest].package_name()).or(package.clone());
                let problems = self.packages.problems(self.manifests, id.manifest, package.as_ref());
                self.resolved.problems.extend(problems.into_iter().map(|problem| (target, problem)));
                (Vec::from_iter(product), None)
            }
            Library::PackageArtifact => {
                (Vec::new(), self.or_unseen(target, self.packages.artifact(self.manifests, id)))
            }
            Library::Sibling(index) => (vec![ModuleId { index: *index, ..id }], None),
        };
        match prebuilt {
            Some(path) if modules.is_empty() => {
                let package = self.manifests[id.manifest].checkout_of.as_ref();
                vec![self.draft.prebuilt(&path, platform, package.or(user.target.dependency.as_ref()))]
            }
            _ => {
                let may_merge = matches!(
                    library,
                    Library::Product(Product { is_in_phase: true, .. }) | Library::PackageProduct { .. }
                );
                modules.into_iter().map(|module| self.linked_by(user, module, may_merge)).collect()
            }
        }
    }

    fn or_unseen<T>(&mut self, target: TargetId, found: Result<T, Box<Unseen>>) -> Option<T> {
        found.map_err(|unseen| self.draft.plan.targets[target].cannot_see(*unseen)).ok()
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
            Library::PackageTarget(name) => {
                Unseen::files(name, "a target that Package.swift does not declare")
            }
            Library::PackageProduct { .. }
            | Library::PackageArtifact
            | Library::Prebuilt(_)
            | Library::Sibling(_) => return,
        };
        self.draft.plan.targets[target].cannot_see(unseen);
    }

    /// The target of a library as `user` builds it.
    fn linked_by(&mut self, user: &Module, id: ModuleId, may_merge: bool) -> TargetId {
        let library = self.manifests.module(id);
        let platform = if library.is_portable { user.platform } else { library.platform };
        let merges = user.merging == Merging::MergesAll
            || (user.merging, library.merging) == (Merging::MergesMergeable, Merging::Mergeable);
        self.target(Instance {
            module: id,
            platform,
            is_merged: may_merge && merges && library.target.kind == TargetKind::Dylib,
        })
    }
}
