//! A podspec by itself: its default subspecs as one library, then its other subspecs and its test specs.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::compile::{PodBuild, Surroundings};
use super::evaluation::Evaluator;
use super::spec::{PlatformSpecs, ROOT, SpecId, pod_of};
use crate::model::{Platform, Problem, TargetKind};
use crate::project::disk::name_of;
use crate::project::formats::context::Context;
use crate::project::formats::description::{Description, Library, Module, Role};

pub fn read(context: Context<'_>, path: &Path, platform: Option<Platform>) -> Result<Description, Problem> {
    let mut evaluator = Evaluator::without_podfile(context, path);
    let podspec = evaluator.read_podspec(path)?;
    let first_supported = podspec.platforms(ROOT).into_iter().map(|(platform, _)| platform).min();
    let pod = Pod { context, specs: podspec.on(platform.or(first_supported).unwrap_or_default()) };
    let mut modules = pod.modules();
    // A manifest whose files are not known may form no program, and its problems must show even so.
    let mut problems = evaluator.host.problems;
    for problem in modules.iter_mut().flat_map(|module| module.problems.drain(..)) {
        problems.extend((!problems.contains(&problem)).then_some(problem));
    }
    let configurations = vec!["Debug".to_owned(), "Release".to_owned()];
    Ok(Description { modules, problems, configurations, ..Description::default() })
}

struct Pod<'p> {
    context: Context<'p>,
    specs: PlatformSpecs<'p>,
}

impl Pod<'_> {
    fn modules(&self) -> Vec<Module> {
        let podspec = self.specs.podspec;
        let defaults = self.needed_by(ROOT);
        let mut main = self.module(ROOT, &defaults);
        main.products = defaults.iter().map(|spec| podspec.specs[*spec].name.clone()).collect();
        let taken: FxHashSet<PathBuf> = main.paths().map(Path::to_owned).collect();
        let taken_names: FxHashSet<&[u8]> = taken.iter().map(|path| name_of(path)).collect();
        let is_supported =
            |spec: &SpecId| podspec.lineage(*spec)[1..].iter().all(|it| self.specs.supports(*it));
        let mut modules = vec![main];
        for spec in podspec.specs.indices().filter(|spec| !defaults.contains(spec)).filter(is_supported) {
            let mut module = self.module(spec, &[spec]);
            let mut needed = self.direct_needs(spec);
            let is_library = module.role == Role::Library;
            if !is_library || !self.specs.values(ROOT, "source_files").is_empty() {
                needed.push(ROOT);
            }
            // A subspec with its own version of a default subspec's file is an alternative to that subspec.
            let replaces = |path: &Path| !taken.contains(path) && taken_names.contains(name_of(path));
            if is_library && module.paths().any(replaces) {
                module = self.module(spec, &self.needed_by(spec));
                needed.clear();
            }
            // A subspec that needs none of the default ones may be an alternative too, so it keeps its files.
            if needed.iter().any(|spec| defaults.contains(spec)) {
                module.files.retain(|(path, _)| !taken.contains(path));
            }
            needed.iter().for_each(|spec| module.link(Library::Pod(podspec.specs[*spec].name.clone())));
            module.products.extend(is_library.then(|| podspec.specs[spec].name.clone()));
            modules.push(module);
        }
        modules
    }

    /// A spec and the specs of this pod that come with it.
    fn needed_by(&self, spec: SpecId) -> Vec<SpecId> {
        let mut needed = IndexSet::from([spec]);
        let mut next = 0;
        while let Some(&spec) = needed.get_index(next) {
            needed.extend(self.direct_needs(spec));
            next += 1;
        }
        needed.into_iter().collect()
    }

    fn direct_needs(&self, spec: SpecId) -> Vec<SpecId> {
        let needs =
            self.specs.requirements(spec).into_iter().filter_map(|it| self.specs.podspec.find(&it.name));
        let mut needs: Vec<_> = needs.filter(|other| *other != spec).collect();
        needs.sort_unstable();
        needs.dedup();
        needs
    }

    fn module(&self, spec: SpecId, members: &[SpecId]) -> Module {
        let (context, specs) = (self.context, self.specs);
        let (name, role) = (&specs.podspec.specs[spec].name, specs.podspec.specs[spec].role.clone());
        let kind = match role {
            Role::Library => TargetKind::Archive,
            Role::Test { .. } => TargetKind::Dylib,
            Role::Program => TargetKind::Executable,
        };
        let configuration = context.configuration.unwrap_or("Release");
        let surroundings = Surroundings { configuration, ..Surroundings::default() };
        let mut module = PodBuild { context, specs, members, surroundings }.module(name, kind, role);
        module.is_portable = true;
        let requirements = members.iter().flat_map(|spec| specs.requirements(*spec));
        let others = requirements.filter(|it| pod_of(&it.name) != specs.podspec.name());
        let mut others: Vec<_> = others.map(|requirement| requirement.name).collect();
        others.sort_unstable();
        others.dedup();
        others.into_iter().for_each(|name| module.link(Library::Pod(name)));
        module
    }
}
