//! A plan under construction. Every target is added here, so that the command line's settings, the
//! excludes and the owners apply to all formats alike.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::link_graph::{files_in_programs, reached_from};
use super::owners::Ownership;
use super::settings_patterns::is_excluded;
use crate::config::Config;
use crate::model::{
    Arch, Basis, BuildPlan, CompileSettings, Define, Dependency, Input, InputId, InputKind, LinkOrder,
    LinkedTarget, OrderedSet, Owner, Platform, Problem, Program, Target, TargetId, TargetKind,
};
use crate::project::disk::{FileKind, Survey, file_kind, stem_of};
use crate::source::{FileId, Place, Sources};

index_vec::define_index_type! {
    /// One of the distinct compile settings of a [`Draft`].
    pub struct SettingsId = u32;
}

/// What the command line says about how every file is compiled.
pub struct Overrides<'a> {
    pub platform: Option<Platform>,
    pub arch: Option<Arch>,
    pub defines: &'a [Define],
    pub include_folders: &'a [PathBuf],
    pub prefix_headers: &'a [PathBuf],
}

pub struct Draft<'a> {
    pub config: &'a Config,
    pub sources: &'a Sources,
    pub plan: BuildPlan,
    overrides: Overrides<'a>,
    ownership: Ownership<'a>,
    settings: OrderedSet<Arc<CompileSettings>>,
    input_ids: FxHashMap<(FileId, SettingsId), InputId>,
    prebuilt: FxHashMap<(FileId, Platform), TargetId>,
}

impl<'a> Draft<'a> {
    pub fn new(overrides: Overrides<'a>, config: &'a Config, sources: &'a Sources, survey: &Survey) -> Self {
        Self {
            config,
            sources,
            plan: BuildPlan::default(),
            overrides,
            ownership: Ownership::new(config, survey),
            settings: OrderedSet::default(),
            input_ids: FxHashMap::default(),
            prebuilt: FxHashMap::default(),
        }
    }

    /// Completes a build's own settings with the user's. Equal settings get the same id.
    pub fn add_settings(&mut self, mut settings: CompileSettings) -> SettingsId {
        let Overrides { platform, arch, defines, include_folders, prefix_headers } = self.overrides;
        if let Some(platform) = platform.filter(|platform| *platform != settings.platform) {
            settings.platform = platform;
            settings.deployment_target = None;
        }
        settings.arch = arch.unwrap_or(settings.arch);
        settings.defines.extend(self.config.defines.iter().chain(defines).cloned());
        settings.include_folders.splice(0..0, include_folders.iter().cloned());
        settings.prefix_headers.extend(prefix_headers.iter().cloned());
        SettingsId::new(self.settings.insert_full(Arc::new(settings)).0)
    }

    /// The settings of a file about which nothing but the platform is known.
    pub fn plain_settings(&mut self, platform: Platform) -> SettingsId {
        self.add_settings(CompileSettings { platform, ..CompileSettings::default() })
    }

    pub fn settings(&self, id: SettingsId) -> &Arc<CompileSettings> {
        &self.settings[id.index()]
    }

    pub fn add_target(&mut self, target: Target) -> TargetId {
        self.plan.targets.push(target)
    }

    pub fn link(&mut self, target: TargetId, library: TargetId, force_load: bool) {
        let deps = &mut self.plan.targets[target].deps;
        match deps.iter_mut().find(|linked| linked.target == library) {
            Some(linked) => linked.force_load |= force_load,
            None => deps.push(LinkedTarget { target: library, force_load }),
        }
    }

    pub fn add_program(&mut self, root: TargetId, platform: Platform, basis: Basis) -> &mut Program {
        let index = self.plan.programs.len();
        self.plan.programs.push(Program {
            name: self.plan.targets[root].name.clone(),
            root,
            host: None,
            platform: self.overrides.platform.unwrap_or(platform),
            arch: self.overrides.arch.unwrap_or_default(),
            basis,
            targets: Vec::new(),
            unseen: Vec::new(),
        });
        &mut self.plan.programs[index]
    }

    /// Appends a source or binary to a target. `owner` is the target's, which the file's path may override.
    pub fn add_file(&mut self, target: TargetId, path: &Path, settings: SettingsId, owner: &Owner) {
        let kind = match file_kind::of_path(path) {
            Some(FileKind::Input(kind)) => kind,
            _ if file_kind::of_content(path) == Some(file_kind::BINARY) => InputKind::Binary,
            _ => InputKind::Source,
        };
        if self.is_excluded(path) {
            self.plan.targets[target].is_incomplete = true;
            return;
        }
        let settings = match kind {
            InputKind::Source => settings,
            InputKind::Swift | InputKind::Binary | InputKind::Locked => {
                self.plain_settings(self.settings(settings).platform)
            }
        };
        let file = self.sources.id(path);
        let input = *self.input_ids.entry((file, settings)).or_insert_with(|| {
            let owner = self.ownership.assign((file, path), kind, owner, &mut self.plan.owners);
            self.plan.inputs.push(Input {
                file,
                kind,
                settings: Arc::clone(&self.settings[settings.index()]),
                owner,
            })
        });
        self.plan.targets[target].inputs.push(input);
    }

    /// The target that stands for a library which comes as a binary, alone or as part of a `dependency`.
    pub fn prebuilt(&mut self, path: &Path, platform: Platform, dependency: Option<&Dependency>) -> TargetId {
        let key = (self.sources.id(path), platform);
        if let Some(target) = self.prebuilt.get(&key) {
            return *target;
        }
        let name = stem_of(path);
        let owner = dependency.cloned().map_or_else(|| Owner::vendored(&name), Owner::of_dependency);
        let order = LinkOrder::Known(self.sources.display(path));
        let target = self.add_target(Target::new(name, TargetKind::Objects, order));
        let settings = self.plain_settings(platform);
        self.add_file(target, path, settings, &owner);
        self.prebuilt.insert(key, target);
        target
    }

    /// The platform that a target, or the first of its libraries with a file, is compiled for.
    pub fn platform_of(&self, target: TargetId) -> Platform {
        let targets = reached_from([target], &self.plan.targets);
        let input = targets.iter().find_map(|target| self.plan.targets[*target].inputs.first());
        input.map(|input| self.plan.inputs[*input].settings.platform).unwrap_or_default()
    }

    /// The wanted files that no program holds, and that are not excluded.
    pub fn left_over<'f>(&self, files: &'f [PathBuf], is_wanted: impl Fn(&Path) -> bool) -> Vec<&'f Path> {
        let covered = files_in_programs(&self.plan);
        let is_left = |file: &&Path| {
            is_wanted(file) && !covered.contains(&self.sources.id(file)) && !self.is_excluded(file)
        };
        files.iter().map(PathBuf::as_path).filter(is_left).collect()
    }

    pub fn problem(&mut self, path: &Path, message: impl Into<String>) {
        self.plan.problems.push(Problem::new(Place::whole(self.sources.id(path)), message));
    }

    pub fn is_excluded(&self, path: &Path) -> bool {
        is_excluded(self.config, path)
    }
}
