//! A plan under construction. Every reader adds its targets here, so that the command line's
//! settings, the excludes and the owners apply to all formats alike.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::GlobSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::kind::{self, Kind};
use super::{Request, owners};
use crate::config::Config;
use crate::model::{
    Basis, BuildPlan, CompileSettings, Dependency, Input, InputId, InputKind, LinkOrder, Name, Owner,
    OwnerId, Platform, Problem, Program, Target, TargetId, TargetKind,
};
use crate::source::{FileId, Place, Sources};

pub struct Draft<'a> {
    pub request: &'a Request,
    pub config: &'a Config,
    pub sources: &'a Sources,
    pub plan: BuildPlan,
    /// Folders of the user's own code. What lies above the innermost one says nothing about owners.
    homes: Vec<PathBuf>,
    settings: FxHashSet<Arc<CompileSettings>>,
    input_ids: FxHashMap<(FileId, *const CompileSettings), InputId>,
    file_owners: FxHashMap<FileId, OwnerId>,
    prebuilt: FxHashMap<(FileId, Platform), TargetId>,
    owner_ids: FxHashMap<(Name, bool), OwnerId>,
    /// Files come folder by folder, so the last answer is nearly always the next one too.
    last_folder: (Vec<u8>, Option<Owner>),
}

impl<'a> Draft<'a> {
    pub fn new(request: &'a Request, config: &'a Config, sources: &'a Sources, roots: &[PathBuf]) -> Self {
        let mut homes = roots.to_vec();
        homes.retain(|root| !root.starts_with(sources.working_folder()));
        homes.push(sources.working_folder().to_owned());
        homes.sort_by_key(|home| std::cmp::Reverse(home.as_os_str().len()));
        Self {
            request,
            config,
            sources,
            plan: BuildPlan::default(),
            homes,
            settings: FxHashSet::default(),
            input_ids: FxHashMap::default(),
            file_owners: FxHashMap::default(),
            prebuilt: FxHashMap::default(),
            owner_ids: FxHashMap::default(),
            last_folder: Default::default(),
        }
    }

    /// Completes a build's own settings with the user's. Equal settings become one value.
    pub fn settings(&mut self, mut settings: CompileSettings) -> Arc<CompileSettings> {
        if let Some(platform) = self.request.platform.filter(|platform| *platform != settings.platform) {
            settings.platform = platform;
            settings.deployment_target = None;
        }
        settings.arch = self.request.arch.unwrap_or(settings.arch);
        settings.defines.extend(self.config.defines.iter().chain(&self.request.defines).cloned());
        settings.include_folders.splice(0..0, self.request.include_folders.iter().cloned());
        settings.prefix_headers.extend(self.request.prefix_headers.iter().cloned());
        if let Some(known) = self.settings.get(&settings) {
            return Arc::clone(known);
        }
        let settings = Arc::new(settings);
        self.settings.insert(Arc::clone(&settings));
        settings
    }

    /// The settings of a file about which nothing but the platform is known.
    pub fn plain_settings(&mut self, platform: Platform) -> Arc<CompileSettings> {
        self.settings(CompileSettings { platform, ..CompileSettings::default() })
    }

    pub fn add_target(&mut self, target: Target) -> TargetId {
        self.plan.targets.push(target)
    }

    pub fn link(&mut self, target: TargetId, library: TargetId, force_load: bool) {
        let deps = &mut self.plan.targets[target].deps;
        match deps.iter_mut().find(|dependency| dependency.target == library) {
            Some(dependency) => dependency.force_load |= force_load,
            None => deps.push(Dependency { target: library, force_load }),
        }
    }

    pub fn add_program(&mut self, root: TargetId, platform: Platform, basis: Basis) -> &mut Program {
        let index = self.plan.programs.len();
        self.plan.programs.push(Program {
            name: self.plan.targets[root].name.clone(),
            root,
            host: None,
            platform: self.request.platform.unwrap_or(platform),
            arch: self.request.arch.unwrap_or_default(),
            basis,
        });
        &mut self.plan.programs[index]
    }

    /// Appends a source or binary to a target. `owner` applies unless the path names a dependency.
    pub fn add_file(
        &mut self,
        target: TargetId,
        path: &Path,
        settings: &Arc<CompileSettings>,
        owner: &Owner,
    ) {
        let kind = match kind::of_path(path) {
            Some(Kind::Input(kind)) => kind,
            _ if kind::of_content(path) == Some(kind::BINARY) => InputKind::Binary,
            _ => InputKind::Source,
        };
        if self.is_excluded(path) {
            self.plan.targets[target].is_incomplete = true;
            return;
        }
        let settings = match kind {
            InputKind::Source => Arc::clone(settings),
            InputKind::Swift | InputKind::Binary => self.plain_settings(settings.platform),
        };
        let file = self.sources.id(path);
        let next = self.plan.inputs.next_idx();
        let input = *self.input_ids.entry((file, Arc::as_ptr(&settings))).or_insert(next);
        if input == next {
            let owner = self.owner(file, path, kind, owner);
            self.plan.inputs.push(Input { file, kind, settings, owner });
        }
        self.plan.targets[target].inputs.push(input);
    }

    /// The target that stands for a library which comes as a binary.
    pub fn prebuilt(&mut self, path: &Path, platform: Platform) -> TargetId {
        let key = (self.sources.id(path), platform);
        if let Some(target) = self.prebuilt.get(&key) {
            return *target;
        }
        let owner = Owner { name: kind::stem_of(path).into(), is_vendored: true };
        let order = LinkOrder::Known(self.sources.display(path));
        let target = self.add_target(Target::new(owner.name.clone(), TargetKind::Objects, order));
        let settings = self.plain_settings(platform);
        self.add_file(target, path, &settings, &owner);
        self.prebuilt.insert(key, target);
        target
    }

    /// The platform that a target, or the first of its libraries with a file, is compiled for.
    pub fn platform_of(&self, target: TargetId) -> Platform {
        let targets = super::reach::reached_from([target], &self.plan.targets);
        let input = targets.iter().find_map(|target| self.plan.targets[*target].inputs.first());
        input.map(|input| self.plan.inputs[*input].settings.platform).unwrap_or_default()
    }

    pub fn problem(&mut self, path: &Path, message: impl Into<String>) {
        self.plan.problems.push(Problem::new(Place::whole(self.sources.id(path)), message));
    }

    pub fn is_excluded(&self, path: &Path) -> bool {
        is_excluded(self.config, path)
    }

    /// The dependency that a folder or bundle is in, by its path.
    pub fn dependency_holding(&self, folder: &Path) -> Option<Owner> {
        let inside = self.homes.iter().find_map(|home| folder.strip_prefix(home).ok());
        owners::dependency_holding(inside?)
    }

    fn owner(&mut self, file: FileId, path: &Path, kind: InputKind, fallback: &Owner) -> OwnerId {
        if let Some(owner) = self.file_owners.get(&file) {
            return *owner;
        }
        let folder = || path.parent().filter(|_| kind != InputKind::Binary).unwrap_or(path);
        let spelling = if kind == InputKind::Binary {
            path.as_os_str().as_encoded_bytes()
        } else {
            kind::folder_of(path)
        };
        if self.last_folder.0 != spelling {
            self.last_folder = (spelling.to_owned(), self.dependency_holding(folder()));
        }
        let configured = || {
            let matched = configured_match(self.config, &self.config.vendored, path)?;
            let is_the_file = matched.file_name() == path.file_name() && kind != InputKind::Binary;
            let name = if is_the_file { folder() } else { matched }.file_name()?;
            Some(Owner { name: name.to_string_lossy().into(), is_vendored: true })
        };
        let owner = self.last_folder.1.clone().or_else(configured);
        let owner = owner.unwrap_or_else(|| fallback.clone());
        let id = *self
            .owner_ids
            .entry((owner.name.clone(), owner.is_vendored))
            .or_insert_with(|| self.plan.owners.push(owner));
        self.file_owners.insert(file, id);
        id
    }
}

pub fn is_excluded(config: &Config, path: &Path) -> bool {
    configured_match(config, &config.exclude, path).is_some()
}

/// The outermost of `path` and its folders that a pattern of `loadlint.toml` matches.
fn configured_match<'p>(config: &Config, patterns: &GlobSet, path: &'p Path) -> Option<&'p Path> {
    if patterns.is_empty() {
        return None;
    }
    let inside = path.strip_prefix(&config.folder).ok()?;
    inside.ancestors().filter(|part| !part.as_os_str().is_empty() && patterns.is_match(part)).last()
}
