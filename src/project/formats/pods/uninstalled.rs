//! Does to a project what `pod install` would, as far as the pods are at hand: it adds a module for each
//! pod, and links those into the project's targets.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use super::compile::{PodBuild, Surroundings};
use super::evaluation::{BuildSettings, Evaluator};
use super::lockfile::Lockfile;
use super::podfile::{DefinitionId, Linkage, PodSource, Podfile};
use super::resolution::{INSTALL, Resolution, Resolver};
use super::spec::{Podspec, SpecId};
use crate::model::{Language, LinkOrder, Platform, Problem, Target, TargetKind, Unseen};
use crate::project::disk::stem_of;
use crate::project::formats::context::Context;
use crate::project::formats::cordova;
use crate::project::formats::description::{Description, Library, Link, Module, Role};

/// A target of the project that the Podfile names.
struct User {
    module: usize,
    definition: DefinitionId,
    platform: Platform,
    resolution: Resolution,
}

/// One way to build a pod. Targets that agree on all of this share a module.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Variant {
    pod: String,
    specs: Vec<SpecId>,
    platform: Platform,
    linkage: Linkage,
}

struct Installation<'i> {
    context: Context<'i>,
    path: &'i Path,
    podfile: &'i Podfile,
    podspecs: FxHashMap<&'i str, &'i Podspec>,
    configuration: &'i str,
    hooked: BuildSettings,
}

/// `text` is the Podfile at `path`.
pub fn add_pods(
    context: Context<'_>,
    project: &Path,
    path: &Path,
    text: &str,
    description: &mut Description,
) {
    let root = path.parent().unwrap_or(path);
    let platform = description.modules.iter().find(|it| it.role == Role::Program).map(|app| app.platform);
    let mut evaluator = Evaluator::in_folder(context, root, platform.unwrap_or_default());
    let lockfile = Lockfile::read(context, &root.join("Podfile.lock"), root, &mut description.problems);
    evaluator.host.lockfile = lockfile;
    if let Err(problem) = evaluator.read_podfile(path, text) {
        return note_unreadable(problem, description);
    }

    let configuration = context.configuration.unwrap_or("Release");
    let mut resolver = Resolver { evaluator, podspecs: FxHashMap::default(), configuration };
    let users = resolve_users(&mut resolver, project, root, &description.modules);
    let Resolver { mut evaluator, podspecs, .. } = resolver;
    let podspecs: FxHashMap<_, _> =
        podspecs.iter().filter_map(|(pod, it)| Some((pod.as_str(), it.as_ref()?))).collect();
    let mut pods: Vec<_> = podspecs.keys().copied().collect();
    pods.sort_unstable();
    let hooked = evaluator.post_install(&pods, configuration).unwrap_or_else(|cause| {
        description
            .problems
            .push(context.problem(path, format!("has a post_install that cannot be read: {cause}")));
        BuildSettings::default()
    });
    description.problems.append(&mut evaluator.host.problems);
    let podfile = &evaluator.host.podfile;
    Installation { context, path, podfile, podspecs, configuration, hooked }.install(&users, description);
}

/// Which targets an unreadable Podfile is for is not known, so every program may lack pods.
pub fn note_unreadable(problem: Problem, description: &mut Description) {
    description.problems.push(problem);
    for module in description.modules.iter_mut().filter(|module| module.role == Role::Program) {
        let unseen = Unseen::files(super::ALL_PODS, "the Podfile cannot be read").with_next_step(INSTALL);
        module.target.cannot_see(unseen);
    }
}

fn resolve_users(resolver: &mut Resolver<'_>, project: &Path, root: &Path, modules: &[Module]) -> Vec<User> {
    let mut users: Vec<User> = Vec::new();
    for (index, module) in modules.iter().enumerate() {
        let podfile = &resolver.evaluator.host.podfile;
        let is_for_project = |id: &DefinitionId| match podfile.lineage(*id).find_map(|it| it.project.as_ref())
        {
            Some(named) if named.is_dir() => named == project,
            _ => project.parent() == Some(root) || super::lacks_pods(module),
        };
        let named = podfile
            .definitions
            .iter_enumerated()
            .filter(|(_, it)| it.name.as_deref() == Some(&module.target.name));
        if let Some(definition) = named.map(|(id, _)| id).find(is_for_project) {
            let resolution = resolver.resolve(definition, module.platform);
            users.push(User { module: index, definition, platform: module.platform, resolution });
        }
    }
    // A test bundle runs in its host, so it gets no second copy of the pods that a program has.
    let is_program = |user: &&User| modules[user.module].role == Role::Program;
    let of_programs: Vec<_> =
        users.iter().filter(is_program).flat_map(|it| it.resolution.pods.keys().cloned()).collect();
    for user in users.iter_mut().filter(|it| matches!(modules[it.module].role, Role::Test { host: Some(_) }))
    {
        user.resolution.pods.retain(|pod, _| !of_programs.contains(pod));
    }
    users
}

impl Installation<'_> {
    fn install(&self, users: &[User], description: &mut Description) {
        let Description { modules, unlisted_headers, .. } = description;
        let mut variants: IndexMap<Variant, &User> = IndexMap::new();
        for user in users {
            for variant in self.variants_of(user) {
                variants.entry(variant).or_insert(user);
            }
        }
        let first = modules.len();
        let index_of = |variant: &Variant| variants.get_index_of(variant).map(|index| first + index);
        let builds: Vec<_> = variants.iter().collect();
        let built = builds.into_par_iter().map(|(variant, user)| {
            let (mut module, headers) = self.build(variant);
            // Static pods all go into the app's link. A framework loads the frameworks that it needs.
            if variant.linkage == Linkage::DynamicFramework {
                let needs =
                    user.resolution.pods[&variant.pod].needs.iter().filter_map(|pod| self.variant(user, pod));
                let frameworks = needs.filter(|need| need.linkage == Linkage::DynamicFramework);
                frameworks
                    .filter_map(|need| index_of(&need))
                    .for_each(|it| module.link(Library::Sibling(it)));
            }
            (module, headers)
        });
        for (module, headers) in built.collect::<Vec<_>>() {
            modules.push(module);
            unlisted_headers.extend(headers);
        }
        for user in users {
            let mut pods: Vec<_> = self.variants_of(user).iter().filter_map(index_of).collect();
            pods.extend(self.add_plugins(user, modules));
            self.integrate(user, &pods, &mut modules[user.module]);
        }
    }

    /// A target's pods in link order: CocoaPods sorts them by name.
    fn variants_of(&self, user: &User) -> Vec<Variant> {
        user.resolution.pods.keys().filter_map(|pod| self.variant(user, pod)).collect()
    }

    fn variant(&self, user: &User, pod: &str) -> Option<Variant> {
        let linkage = match self.podfile.linkage(user.definition) {
            Linkage::DynamicFramework if self.podspecs.get(pod)?.is_static_framework() => {
                Linkage::StaticFramework
            }
            linkage => linkage,
        };
        let specs = user.resolution.pods.get(pod)?.specs.iter().copied().collect();
        Some(Variant { pod: pod.to_owned(), specs, platform: user.platform, linkage })
    }

    /// A pod's module, and its headers outside the tree.
    fn build(&self, Variant { pod, specs: members, platform, linkage }: &Variant) -> (Module, Vec<PathBuf>) {
        let podspec = self.podspecs[pod.as_str()];
        let of_pods_project = match self.context.is_debug() {
            true => json!({ "GCC_PREPROCESSOR_DEFINITIONS": "POD_CONFIGURATION_DEBUG=1" }),
            false => {
                json!({ "GCC_PREPROCESSOR_DEFINITIONS": "POD_CONFIGURATION_RELEASE=1 NS_BLOCK_ASSERTIONS=1" })
            }
        };
        let settings =
            &[&of_pods_project, &self.hooked.project, self.hooked.pods.get(pod).unwrap_or(&Json::Null)];
        let defines: Vec<_> =
            self.podfile.defines.iter().copied().filter(|added| pod.contains(&added.pods)).collect();
        let surroundings = Surroundings { configuration: self.configuration, settings, defines: &defines };
        let build = PodBuild { context: self.context, specs: podspec.on(*platform), members, surroundings };
        let mut module = build.module(pod, kind_of(*linkage), Role::Library);
        module.is_pod = true;
        if let Some(PodSource::Folder(_, dependency)) = self.podfile.sources.get(pod) {
            module.target.dependency = dependency.clone();
            if let Some(dependency) = &mut module.target.dependency {
                dependency.version = dependency.version.take().or_else(|| podspec.version());
            }
        }
        // CocoaPods sorts a Sources phase by file name.
        module.files.sort_by_cached_key(|(path, _)| stem_of(path).to_lowercase());
        // A pod without sources has no product, so its binaries go into the app's link.
        if module.files.is_empty() {
            module.target.kind = TargetKind::Archive;
        }
        (module, build.unlisted_headers())
    }

    /// Adds the pods that stand for Cordova plugins, and returns their positions.
    fn add_plugins(&self, user: &User, modules: &mut Vec<Module>) -> Vec<usize> {
        let mut pods = Vec::new();
        for (name, plugins) in &user.resolution.plugins {
            let order = LinkOrder::Assumed("its plugins have not been copied".to_owned());
            let target = Target::new(name, kind_of(self.podfile.linkage(user.definition)), order);
            let mut pod = Module { is_pod: true, ..Module::new(target, Role::Library, user.platform) };
            for (path, dependency) in plugins {
                let read = cordova::read(self.context, path, Some(user.platform));
                let read = read.unwrap_or_else(|problem| Description {
                    problems: vec![problem],
                    ..Description::default()
                });
                pod.problems.extend(read.problems);
                for mut plugin in read.modules {
                    plugin.target.dependency = Some(dependency.clone());
                    plugin.target.manifest = Some(path.clone());
                    pod.link(Library::Sibling(modules.len()));
                    modules.push(Module { is_pod: true, is_portable: false, ..plugin });
                }
            }
            pods.push(modules.len());
            modules.push(pod);
        }
        pods
    }

    /// Gives a target what its `Pods-….xcconfig` would. Its linker flags come before the Frameworks phase.
    fn integrate(&self, user: &User, pods: &[usize], module: &mut Module) {
        super::forget_missing_pods(module);
        module.target.objc_flag = true;
        // A target of a Podfile has one platform.
        module.is_portable = false;
        module
            .links
            .splice(0..0, pods.iter().map(|pod| Link { library: Library::Sibling(*pod), force_load: false }));
        user.resolution.unseen.iter().for_each(|unseen| module.target.cannot_see(unseen.clone()));
        if user.resolution.unseen.iter().any(|unseen| unseen.next_step.as_deref() == Some(INSTALL)) {
            module.problems.push(super::not_installed_problem(self.context, self.path));
        }
        for gap in self.podfile.contributors(user.definition).flat_map(|definition| &definition.gaps) {
            module.problems.push(gap.clone());
            let unseen = Unseen::files(super::ALL_PODS, "the Podfile is evaluated only in part");
            module.target.cannot_see(unseen.with_next_step(INSTALL));
        }
        self.add_app_settings(user, module);
    }

    fn add_app_settings(&self, user: &User, module: &mut Module) {
        let always = json!({ "GCC_PREPROCESSOR_DEFINITIONS": "COCOAPODS=1" });
        let mut settings = vec![&always];
        for (pod, resolved) in &user.resolution.pods {
            let specs = self.podspecs[pod.as_str()].on(user.platform);
            let tables = resolved
                .specs
                .iter()
                .flat_map(|it| ["user_target_xcconfig", "xcconfig"].map(|key| specs.inherited(*it, key)));
            settings.extend(tables.flatten());
        }
        let defines: Vec<_> =
            self.podfile.defines.iter().copied().filter(|added| added.reaches_app).collect();
        let surroundings =
            Surroundings { configuration: self.configuration, settings: &settings, defines: &defines };
        let mut changed = FxHashMap::default();
        for (path, settings) in &mut module.files {
            let is_cxx = Language::is_cxx(settings.language_of(path));
            *settings = Arc::clone(changed.entry((Arc::clone(settings), is_cxx)).or_insert_with(|| {
                let mut settings = (**settings).clone();
                surroundings.apply(&mut settings, self.path.parent().unwrap_or(self.path), is_cxx);
                Arc::new(settings)
            }));
        }
    }
}

fn kind_of(linkage: Linkage) -> TargetKind {
    if linkage == Linkage::DynamicFramework { TargetKind::Dylib } else { TargetKind::Archive }
}
