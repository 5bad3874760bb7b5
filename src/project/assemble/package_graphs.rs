//! The Swift packages that each workspace, project or package is built with, local and remote.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::map::Entry;
use rustc_hash::FxHashSet;

use crate::model::{Dependency, DependencyKind, OrderedMap, Problem, Unseen};
use crate::project::disk::{ManifestKind, PackageFolders};
use crate::project::formats::remote::{Member, RemotePackage, Resolution};
use crate::project::formats::{Context, Library, ManifestId, Manifests, ModuleId, PackageName};

const RESOLVE: &str =
    "run `xcodebuild -resolvePackageDependencies` or `swift package resolve`, or pass --packages";

/// A graph for each outermost manifest. Workspaces come first, then projects, then packages.
pub struct PackageGraphs(Vec<PackageGraph>);

struct PackageGraph {
    /// The outermost manifest, all that it refers to, and then the checkouts.
    members: Vec<ManifestId>,
    /// `None` where nothing has to be downloaded.
    resolution: Option<Resolution>,
    remote: OrderedMap<PackageName, RemotePackage>,
    pinned: Arc<[Dependency]>,
    /// The faults of `Package.resolved`.
    problems: Vec<Problem>,
}

impl PackageGraphs {
    /// Finds the checkouts that the manifests need, directly or not, and adds them to `manifests`.
    pub fn new(context: Context<'_>, folders: &PackageFolders, manifests: &mut Manifests) -> Self {
        let referred: FxHashSet<_> =
            manifests.iter().flat_map(|manifest| manifest.references.iter().copied()).collect();
        let mut roots: Vec<_> = manifests.with_ids().map(|(id, _)| id).collect();
        // Manifests that refer to each other in a cycle have no outermost one, so any of them will do.
        roots.sort_by_key(|id| referred.contains(id));
        let mut covered = FxHashSet::default();
        let mut graphs = Vec::new();
        for root in roots {
            if !covered.contains(&root) {
                let graph = PackageGraph::new(context, folders, manifests, root);
                covered.extend(graph.members.iter().copied());
                graphs.push(graph);
            }
        }
        Self(graphs)
    }

    fn around(&self, user: ManifestId) -> impl Iterator<Item = &PackageGraph> {
        self.0.iter().filter(move |graph| graph.members.contains(&user))
    }

    /// The module of a product that `user` links, or what to tell of it if there is none.
    pub fn product(
        &self,
        manifests: &Manifests,
        user: ManifestId,
        name: &str,
        package: Option<&PackageName>,
    ) -> Result<ModuleId, Box<Unseen>> {
        let nearest =
            manifests[user].references.iter().chain(self.around(user).flat_map(|graph| &graph.members));
        let candidates = nearest.copied().filter(|id| {
            let manifest = &manifests[*id];
            manifest.kind == ManifestKind::SwiftPackage
                && package.is_none_or(|it| manifest.package_name() == *it)
        });
        let candidates: Vec<_> = candidates.filter(|id| *id != user).collect();
        let product = candidates
            .iter()
            .find_map(|id| manifests.find_module(*id, |it| it.products.iter().any(|it| it == name)));
        // Xcode also accepts a target's name where the project names no package.
        let target = || {
            candidates.iter().filter(|_| package.is_none()).find_map(|id| manifests.target_named(*id, name))
        };
        product.or_else(target).ok_or_else(|| self.missing_product(manifests, user, name, package).into())
    }

    fn missing_product(
        &self,
        manifests: &Manifests,
        user: ManifestId,
        name: &str,
        package: Option<&PackageName>,
    ) -> Unseen {
        let remote = |package| self.around(user).find_map(|graph| graph.remote.get(package));
        let declared = &manifests[user].description.remote_packages;
        let asked = declared.iter().filter(|declared| package.is_none_or(|it| it == *declared));
        let absent: Vec<_> = asked.filter_map(remote).filter(|remote| remote.manifest.is_none()).collect();
        let dependency = match (absent.as_slice(), package.and_then(remote)) {
            (&[only], _) | (_, Some(only)) => only.dependency.clone(),
            _ => Dependency::new(name, DependencyKind::SwiftPackage),
        };
        let unseen = match absent.is_empty() {
            true => Unseen::dependency(dependency, "a product that no known Swift package offers"),
            false => Unseen::dependency(dependency, "a Swift package that is not checked out")
                .with_next_step(RESOLVE),
        };
        unseen.linked_as(name)
    }

    /// The framework that was downloaded for a binary target.
    pub fn artifact(&self, manifests: &Manifests, target: ModuleId) -> Result<PathBuf, Box<Unseen>> {
        let (manifest, name) = (&manifests[target.manifest], &manifests.module(target).target.name);
        let package = manifest.package_name();
        let mut resolutions = self.around(target.manifest).filter_map(|graph| graph.resolution.as_ref());
        resolutions.find_map(|it| it.artifact(&package, manifest.folder(), name)).ok_or_else(|| {
            let dependency = manifest.checkout_of.clone();
            let dependency =
                dependency.unwrap_or_else(|| Dependency::new(name.clone(), DependencyKind::SwiftPackage));
            Unseen::dependency(dependency, "a binary target that is not downloaded")
                .linked_as(name.as_str())
                .with_next_step(RESOLVE)
                .into()
        })
    }

    /// What is wrong with the pins that `user` is built with, and with the checkout of a package that it links.
    pub fn problems(
        &self,
        manifests: &Manifests,
        user: ManifestId,
        package: Option<&PackageName>,
    ) -> Vec<Problem> {
        let Some(graph) = self.around(user).next() else { return Vec::new() };
        let remote = package.and_then(|package| graph.remote.get(package));
        let of_revision = remote.and_then(|remote| remote.problem.as_ref());
        let checkout = remote.and_then(|remote| manifests.at(remote.manifest.as_ref()?));
        let of_manifest = checkout.into_iter().flat_map(|manifest| &manifest.description.problems);
        graph.problems.iter().chain(of_revision).chain(of_manifest).cloned().collect()
    }

    /// Every package that is pinned for a manifest, whether or not it is checked out.
    pub fn pinned(&self, manifest: ManifestId) -> Arc<[Dependency]> {
        self.around(manifest).next().map(|graph| Arc::clone(&graph.pinned)).unwrap_or_default()
    }
}

impl PackageGraph {
    fn new(
        context: Context<'_>,
        folders: &PackageFolders,
        manifests: &mut Manifests,
        root: ManifestId,
    ) -> Self {
        let members = manifests.reached_from(root);
        let mut graph = Self {
            members,
            resolution: None,
            remote: OrderedMap::default(),
            pinned: Arc::default(),
            problems: Vec::new(),
        };
        let members = || graph.members.iter().map(|id| &manifests[*id]);
        let mut links = members().flat_map(|it| &it.description.modules).flat_map(|module| &module.links);
        if members().any(|member| !member.description.remote_packages.is_empty())
            || links.any(|link| matches!(link.library, Library::PackageArtifact))
        {
            let members: Vec<_> = members().map(|it| Member { path: &it.path, kind: it.kind }).collect();
            let resolution = Resolution::new(context, folders, &members, &mut graph.problems);
            graph.add_checkouts(context, manifests, &resolution);
            graph.pinned = resolution.pinned().collect();
            graph.resolution = Some(resolution);
        }
        graph
    }

    fn add_checkouts(&mut self, context: Context<'_>, manifests: &mut Manifests, resolution: &Resolution) {
        // A local package takes the place of a remote one of the same name.
        let local =
            self.members.iter().map(|id| &manifests[*id]).filter(|it| it.kind == ManifestKind::SwiftPackage);
        let local: FxHashSet<_> = local.map(|manifest| manifest.package_name()).collect();
        let mut first_new = 0;
        while first_new < self.members.len() {
            let wanted =
                self.members[first_new..].iter().flat_map(|id| &manifests[*id].description.remote_packages);
            let mut checkouts = Vec::new();
            for name in wanted.filter(|name| !local.contains(*name)) {
                if let Entry::Vacant(entry) = self.remote.entry(name.clone()) {
                    let found = entry.insert(resolution.find(context, name));
                    checkouts.extend(found.manifest.clone().map(|path| (path, found.dependency.clone())));
                }
            }
            first_new = self.members.len();
            self.members.extend(manifests.add_checkouts(context, checkouts));
        }
    }
}
