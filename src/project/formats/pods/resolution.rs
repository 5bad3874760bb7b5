//! Which pods and subspecs a target of the Podfile gets, as the resolver of CocoaPods finds them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::evaluation::Evaluator;
use super::podfile::{DefinitionId, PodSource};
use super::spec::{Podspec, ROOT, Requirement, SpecId, pod_of};
use crate::catalog::pod_knowledge;
use crate::model::{Dependency, DependencyKind, Platform, Unseen};

pub const INSTALL: &str = "run `pod install`";

/// The pods of one target, in one configuration.
#[derive(Default)]
pub struct Resolution {
    /// The pods whose podspecs were read, by name.
    pub pods: BTreeMap<String, ResolvedPod>,
    /// The Cordova plugins in each pod that stands for some.
    pub plugins: BTreeMap<String, Vec<(PathBuf, Dependency)>>,
    pub unseen: Vec<Unseen>,
}

#[derive(Default)]
pub struct ResolvedPod {
    pub specs: BTreeSet<SpecId>,
    /// The other pods that those specs depend on.
    pub needs: BTreeSet<String>,
}

pub struct Resolver<'a> {
    pub evaluator: Evaluator<'a>,
    /// The podspec of each pod that has been looked for, if it could be read.
    pub podspecs: FxHashMap<String, Option<Podspec>>,
    pub configuration: &'a str,
}

impl Resolver<'_> {
    pub fn resolve(&mut self, definition: DefinitionId, platform: Platform) -> Resolution {
        let podfile = &self.evaluator.host.podfile;
        let mut resolution = Resolution::default();
        let mut pending: Vec<_> =
            podfile.contributors(definition).flat_map(|it| it.pods.iter().cloned()).collect();
        // What the Podfile keeps out of a configuration stays out, but its dependencies are linked in all.
        let (wanted, unwanted): (Vec<_>, Vec<_>) =
            pending.iter().partition(|it| it.holds_in(self.configuration));
        let mut left_out: FxHashSet<_> = unwanted.iter().map(|it| pod_of(&it.name).to_owned()).collect();
        left_out.retain(|pod| wanted.iter().all(|it| pod_of(&it.name) != pod));

        let mut seen = FxHashSet::default();
        let mut unlinked = Resolution::default();
        while let Some(requirement) = pending.pop() {
            if seen.insert(requirement.name.clone()) {
                let is_linked = !left_out.contains(pod_of(&requirement.name));
                let into = if is_linked { &mut resolution } else { &mut unlinked };
                pending.extend(self.add(&requirement.name, platform, into));
            }
        }
        resolution.unseen.sort_by(|a, b| a.name().cmp(b.name()));
        let of_helpers = self.evaluator.host.podfile.contributors(definition).flat_map(|it| &it.unseen);
        resolution.unseen.extend(of_helpers.cloned());
        resolution
    }

    /// Adds a pod or subspec, and returns what it needs.
    fn add(&mut self, name: &str, platform: Platform, resolution: &mut Resolution) -> Vec<Requirement> {
        let pod = pod_of(name);
        let unseen = match self.evaluator.host.podfile.sources.get(pod).cloned() {
            Some(PodSource::Generated) => return Vec::new(),
            Some(PodSource::Plugins(plugins)) => {
                resolution.plugins.insert(pod.to_owned(), plugins);
                return self.locked_needs(name);
            }
            Some(PodSource::Folder(folder, dependency)) => match self.podspec(pod, &folder) {
                Some(podspec) => return add_spec(podspec, name, platform, resolution),
                None => {
                    let dependency = dependency.unwrap_or_else(|| self.locked(pod));
                    Unseen::dependency(dependency, "a pod whose podspec is missing or cannot be read")
                }
            },
            Some(PodSource::Missing(unseen)) => unseen,
            None => not_installed(self.locked(pod)),
        };
        resolution.unseen.push(unseen);
        self.locked_needs(name)
    }

    fn locked(&self, pod: &str) -> Dependency {
        let version =
            self.evaluator.host.lockfile.as_ref().and_then(|lockfile| lockfile.versions.get(pod).cloned());
        Dependency { version, ..Dependency::new(pod, DependencyKind::Pod) }
    }

    fn locked_needs(&self, name: &str) -> Vec<Requirement> {
        let needs = self.evaluator.host.lockfile.as_ref().and_then(|lockfile| lockfile.needs.get(name));
        needs.into_iter().flatten().map(Requirement::new).collect()
    }

    fn podspec(&mut self, pod: &str, folder: &Path) -> Option<&Podspec> {
        let read = || {
            let names = [format!("{pod}.podspec"), format!("{pod}.podspec.json")];
            let path = names.iter().map(|name| folder.join(name)).find(|path| path.is_file())?;
            self.evaluator
                .read_podspec(&path)
                .map_err(|problem| self.evaluator.host.problems.push(problem))
                .ok()
        };
        self.podspecs.entry(pod.to_owned()).or_insert_with(read).as_ref()
    }
}

pub fn not_installed(pod: Dependency) -> Unseen {
    Unseen::dependency(pod, "a pod that is not installed").with_next_step(INSTALL)
}

/// Autolinking passes over a pod for another platform. A subspec that is not known stands for its pod.
fn add_spec(
    podspec: &Podspec,
    name: &str,
    platform: Platform,
    resolution: &mut Resolution,
) -> Vec<Requirement> {
    let (pod, specs) = (pod_of(name), podspec.on(platform));
    if !specs.supports(ROOT) {
        return Vec::new();
    }
    let spec = podspec.find(name).unwrap_or(ROOT);
    let requirements = specs.requirements(spec);
    let resolved = resolution.pods.entry(pod.to_owned()).or_default();
    resolved.specs.insert(spec);
    resolved
        .needs
        .extend(requirements.iter().map(|it| pod_of(&it.name).to_owned()).filter(|other| other != pod));
    if let Some(binary) =
        pod_knowledge().downloads.get(pod).filter(|binary| !resolved.needs.contains(*binary))
    {
        let binary = Dependency::new(binary, DependencyKind::Library);
        resolution.unseen.push(Unseen::dependency(binary, "a binary that a podspec downloads"));
    }
    requirements
}
