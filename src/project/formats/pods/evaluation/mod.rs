//! Evaluates Podfiles and podspecs. The methods of CocoaPods and of each framework are answered here,
//! each in a file of its own, in place of the scripts that define them.

mod capacitor;
mod expo;
mod flutter;
mod node;
mod podfile_methods;
mod post_install;
mod react_native;
mod spec_methods;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

pub use self::flutter::implied_podfile;
pub use self::post_install::BuildSettings;
use super::lockfile::Lockfile;
use super::npm::{self, LockedVersions, Package};
use super::podfile::{DefinitionId, PodSource, Podfile, TOP, TargetDefinition};
use super::ruby::{self, Host, Invocation, Outcome, Ruby, Skipped, Value};
use super::spec::{Podspec, Requirement, pod_of};
use crate::catalog::pod_knowledge;
use crate::model::{Dependency, Platform, Problem, Unseen};
use crate::project::disk::listed_spelling;
use crate::project::disk::name_of;
use crate::project::formats::conflicts;
use crate::project::formats::context::Context;

/// How many places of one target or podspec are reported as not evaluated.
const MAX_GAPS: usize = 3;

/// One `pod install`. Its podspecs see the methods, globals and environment that its Podfile leaves.
pub type Evaluator<'a> = Ruby<Session<'a>>;

pub struct Session<'a> {
    pub context: Context<'a>,
    /// The folder of the Podfile.
    pub root: PathBuf,
    pub podfile: Podfile,
    pub lockfile: Option<Lockfile>,
    pub problems: Vec<Problem>,
    platform: Platform,
    phase: Phase,
    /// The `target` block that is being evaluated.
    current: DefinitionId,
    /// The last `Pod::Spec` that was made.
    spec: Option<Value>,
    /// What could not be evaluated in the current podspec.
    spec_gaps: Vec<Problem>,
    post_install: Vec<Value>,
    locked_versions: OnceCell<LockedVersions>,
    pub_lock: OnceCell<flutter::PubLock>,
    /// The version of the package in each folder, which React Native's many pods share.
    package_versions: FxHashMap<PathBuf, Option<String>>,
}

/// The kind of code that is being evaluated.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Podfile,
    Podspec,
    PostInstall,
}

impl<'a> Evaluator<'a> {
    pub fn in_folder(context: Context<'a>, root: &Path, platform: Platform) -> Self {
        Self::new(Session {
            context,
            root: root.to_owned(),
            podfile: Podfile::default(),
            lockfile: None,
            problems: Vec::new(),
            platform,
            phase: Phase::Podfile,
            current: TOP,
            spec: None,
            spec_gaps: Vec::new(),
            post_install: Vec::new(),
            locked_versions: OnceCell::new(),
            pub_lock: OnceCell::new(),
            package_versions: FxHashMap::default(),
        })
    }

    /// An evaluator for a podspec that no Podfile names, as if a present-day app used it.
    pub fn without_podfile(context: Context<'a>, podspec: &Path) -> Self {
        let mut evaluator =
            Self::in_folder(context, podspec.parent().unwrap_or(podspec), Platform::default());
        react_native::assume_app(&mut evaluator);
        evaluator
    }

    pub fn read_podfile(&mut self, path: &Path, text: &str) -> Result<(), Problem> {
        let context = self.host.context;
        self.run(path, text)
            .map_err(|cause| context.problem(path, format!("cannot be read as a Podfile: {cause}")))?;
        self.host.complete_from_lockfile();
        capacitor::stand_in_for_plugins(&mut self.host);
        Ok(())
    }

    pub fn read_podspec(&mut self, path: &Path) -> Result<Podspec, Problem> {
        let context = self.host.context;
        let invalid = |cause: String| context.problem(path, format!("cannot be read as a podspec: {cause}"));
        let text = conflicts::read_ours(context, path, &mut self.host.problems)?;
        self.host.phase = Phase::Podspec;
        self.host.spec = None;
        self.host.spec_gaps.clear();
        let root = if name_of(path).ends_with(b".json") {
            serde_json::from_str(&text).map_err(|cause| invalid(cause.to_string()))?
        } else {
            self.run(path, &text).map_err(invalid)?;
            self.heap.export(self.host.spec.ok_or_else(|| invalid("it has no specification".to_owned()))?)
        };
        Ok(Podspec::new(path, root, std::mem::take(&mut self.host.spec_gaps)))
    }
}

impl Session<'_> {
    fn definition(&mut self) -> &mut TargetDefinition {
        &mut self.podfile.definitions[self.current]
    }

    /// Whether a Podfile with targets is being evaluated, rather than a podspec by itself.
    fn is_app(&self) -> bool {
        self.podfile.definitions.len() > 1
    }

    /// Whether the current target has a pod already. Autolinking then leaves it as it is.
    fn has_pod(&self, pod: &str) -> bool {
        self.podfile.contributors(self.current).flat_map(|it| &it.pods).any(|it| pod_of(&it.name) == pod)
    }

    /// Adds the pod of a podspec that autolinking found, unless the target has it.
    fn autolink(&mut self, podspec: &Path, configurations: Vec<String>) {
        let (Some(name), Some(folder)) = (podspec.file_stem().and_then(|it| it.to_str()), podspec.parent())
        else {
            return;
        };
        if !self.has_pod(name) {
            self.offer(name, folder);
            self.definition().pods.push(Requirement { name: name.to_owned(), configurations });
        }
    }

    /// Says that a pod is in a folder, unless its source is known already.
    fn offer(&mut self, pod: &str, folder: &Path) {
        if !self.podfile.sources.contains_key(pod) {
            let source = self.source_in(pod, folder);
            self.podfile.sources.insert(pod.to_owned(), source);
        }
    }

    /// What a pod with a `:path` comes to.
    pub fn source_in(&mut self, pod: &str, folder: &Path) -> PodSource {
        if pod_knowledge().generated.iter().any(|name| name == pod) {
            return PodSource::Generated;
        }
        if let Some(source) = flutter::source_of(self, pod, folder) {
            return source;
        }
        let folder = listed_spelling(folder.to_owned(), self.context.tree);
        match npm::holder(&folder, &self.root) {
            Some((name, package)) if !package.is_dir() => {
                let pod_version = || self.lockfile.as_ref()?.versions.get(pod).cloned();
                PodSource::Missing(npm::not_installed(&name, self.locked_version(&name).or_else(pod_version)))
            }
            _ => PodSource::Folder(folder.clone(), self.npm_dependency(&folder)),
        }
    }

    /// The installed npm package that holds a folder.
    fn npm_dependency(&mut self, folder: &Path) -> Option<Dependency> {
        let (name, package) = npm::holder(folder, &self.root)?;
        let read = |package: &PathBuf| Package::read(self.context, package).ok()?.version();
        let version = self.package_versions.entry(package.to_owned()).or_insert_with_key(read);
        Some(npm::dependency(&name, version.clone()))
    }

    /// The npm package that the Podfile is in.
    fn app_package(&mut self) -> Option<Package> {
        let package = Package::read(self.context, Package::folder_around(&self.root)?);
        package.map_err(|problem| self.report(problem)).ok()
    }

    fn locked_version(&self, package: &str) -> Option<String> {
        let read = || {
            let app = Package::read(self.context, Package::folder_around(&self.root)?).ok()?;
            Some(LockedVersions::read(self.context, &app))
        };
        self.locked_versions.get_or_init(|| read().unwrap_or_default()).get(package)
    }

    /// Notes that a helper could not look for pods somewhere. `Podfile.lock` then says which there are.
    fn cannot_list(&mut self, unseen: Unseen) {
        let has_lockfile = self.lockfile.is_some();
        let definition = self.definition();
        definition.is_partial = true;
        definition.unseen.extend((!has_lockfile).then_some(unseen));
    }

    fn report(&mut self, problem: Problem) {
        self.definition().is_partial = true;
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    /// The lock file does not say which target asked for a pod. Those that no target is known to ask
    /// for go to the targets that were evaluated only in part.
    fn complete_from_lockfile(&mut self) {
        let Some(lockfile) = &self.lockfile else { return };
        let known: Vec<_> =
            self.podfile.definitions.iter().flat_map(|it| &it.pods).map(|it| &it.name).collect();
        let unclaimed: Vec<_> =
            lockfile.requested.iter().filter(|it| !known.contains(it)).map(Requirement::new).collect();
        let folders = lockfile.folders.clone();
        let partial = self.podfile.definitions.iter_mut().filter(|definition| definition.is_partial);
        let mut is_needed = false;
        for definition in partial {
            definition.pods.extend(unclaimed.iter().cloned());
            definition.gaps.clear();
            is_needed = true;
        }
        if is_needed {
            folders.iter().for_each(|(pod, folder)| self.offer(pod, folder));
        }
    }
}

impl Host for Session<'_> {
    fn call(ruby: &mut Ruby<Self>, call: &Invocation<'_>) -> Outcome<Option<Value>> {
        type Methods = fn(&mut Evaluator<'_>, &Invocation<'_>) -> Outcome<Option<Value>>;
        let providers: [Methods; 7] = [
            spec_methods::call,
            post_install::call,
            podfile_methods::call,
            node::call,
            react_native::call,
            expo::call,
            flutter::call,
        ];
        for provider in providers {
            if let Some(value) = provider(ruby, call)? {
                return Ok(Some(value));
            }
        }
        let is_helper = matches!(call.receiver, None | Some(Value::Namespace(_) | Value::Unknown));
        let knowledge = pod_knowledge();
        Ok(match knowledge.answers.get(call.name) {
            Some(answer) if is_helper => Some(ruby.heap.import(answer)),
            _ => knowledge.ignored.iter().any(|name| name == call.name).then_some(Value::Unknown),
        })
    }

    fn defines(&self, name: &str) -> bool {
        let knowledge = pod_knowledge();
        knowledge.answers.contains_key(name) || knowledge.defined.iter().any(|it| it == name)
    }

    fn read(&self, path: &Path) -> Option<String> {
        self.context.read(path).ok()
    }

    fn replaces(&self, script: &Path) -> bool {
        pod_knowledge().scripts.iter().any(|known| script.ends_with(known))
    }

    fn pass_over(&mut self, skipped: Skipped<'_>) {
        let mentions = |names: &[&str]| ruby::words(skipped.code).any(|word| names.contains(&word));
        let (matters, lost) = match self.phase {
            Phase::Podfile => (skipped.calls_helper || mentions(&podfile_methods::DECISIVE), "pods"),
            Phase::Podspec => (mentions(&spec_methods::DECISIVE), "sources or dependencies"),
            Phase::PostInstall => return,
        };
        let gaps = match self.phase {
            Phase::Podspec => &mut self.spec_gaps,
            _ => &mut self.podfile.definitions[self.current].gaps,
        };
        if matters && gaps.len() < MAX_GAPS {
            let line = skipped.before.matches('\n').count() + 1;
            let message = format!("has code that only Ruby can evaluate, so {lost} may be missing");
            let gap = self.context.problem_at(skipped.file, line, message);
            gaps.extend((!gaps.contains(&gap)).then_some(gap));
            self.podfile.definitions[self.current].is_partial |= self.phase == Phase::Podfile;
        }
    }
}
