//! Turns the specs of a pod that are built together into a module: its files, their flags and its binaries.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::ruby::HOLE;
use super::spec::{PlatformSpecs, SpecId, strings};
use crate::catalog::HelperDefine;
use crate::model::{
    CompileSettings, Define, Dependency, DependencyKind, Language, LinkOrder, Target, TargetKind, Unseen,
};
use crate::project::disk::{Patterns, Tree, stem_of};
use crate::project::formats::context::Context;
use crate::project::formats::description::{Library, Module, Role};
use crate::project::formats::flags;

/// What the app's build adds to the settings of a podspec.
#[derive(Clone, Copy, Default)]
pub struct Surroundings<'s> {
    pub configuration: &'s str,
    /// Tables of build settings, as `pod_target_xcconfig` is one.
    pub settings: &'s [&'s Json],
    pub defines: &'s [&'s HelperDefine],
}

pub struct PodBuild<'b> {
    pub context: Context<'b>,
    pub specs: PlatformSpecs<'b>,
    pub members: &'b [SpecId],
    pub surroundings: Surroundings<'b>,
}

impl PodBuild<'_> {
    /// The files are in bytewise order, and no other pod is linked yet.
    pub fn module(&self, name: &str, kind: TargetKind, role: Role) -> Module {
        let podspec = self.specs.podspec;
        let mut target = Target::new(name, kind, LinkOrder::Assumed("a podspec gives no order".to_owned()));
        target.objc_flag = true;
        target.manifest = Some(podspec.path.clone());
        target.is_incomplete = !podspec.gaps.is_empty();
        let mut module = Module::new(target, role, self.specs.platform);
        module.problems = podspec.gaps.clone();

        let shared = [false, true].map(|is_cxx| self.shared_settings(is_cxx));
        let mut files = IndexMap::new();
        for spec in self.members.iter().copied() {
            let sources =
                self.select(spec, &self.specs.texts(spec, "source_files"), |tree| &tree.sources, &mut module);
            let with_arc = self.files_with_arc(spec, &mut module);
            let mut variants = IndexMap::new();
            for path in sources {
                let without_arc = with_arc.as_ref().is_some_and(|files| !files.contains(&path));
                let variant = (Language::of(&path).is_cxx(), without_arc);
                let make =
                    || Arc::new(self.file_settings(spec, &shared[usize::from(variant.0)], without_arc));
                files.entry(path).or_insert_with(|| Arc::clone(variants.entry(variant).or_insert_with(make)));
            }
            self.link_binaries(spec, &mut module);
        }
        files.sort_by(|a, _, b, _| a.as_os_str().cmp(b.as_os_str()));
        module.files = files.into_iter().collect();
        module
    }

    fn select(
        &self,
        spec: SpecId,
        wanted: &[String],
        list: fn(&Tree) -> &[PathBuf],
        module: &mut Module,
    ) -> Vec<PathBuf> {
        let podspec = self.specs.podspec;
        let mut report = |message: String| {
            let problem = self.context.problem(&podspec.path, message);
            module.target.is_incomplete = true;
            module.problems.extend((!module.problems.contains(&problem)).then_some(problem));
        };
        let excluded = self.specs.texts(spec, "exclude_files");
        if wanted.iter().chain(&excluded).any(|pattern| pattern.contains(HOLE)) {
            report("computes its source files, so they are not all known".to_owned());
        }
        // A script may have made a pattern absolute.
        let folder = podspec.folder().to_string_lossy();
        let usable = |patterns: &[String]| {
            let patterns =
                patterns.iter().filter(|it| !it.is_empty() && !it.ends_with(".h") && !it.contains(HOLE));
            patterns.map(|it| it.strip_prefix(&*folder).unwrap_or(it).to_owned()).collect::<Vec<_>>()
        };
        let wanted = usable(wanted);
        if wanted.is_empty() {
            return Vec::new();
        }
        match (
            Patterns::new(podspec.folder(), &wanted, "*"),
            Patterns::new(podspec.folder(), &usable(&excluded), "**"),
        ) {
            (Ok(wanted), Ok(excluded)) => wanted
                .select(self.context.tree, list)
                .into_iter()
                .filter(|file| !excluded.matches(file))
                .collect(),
            (Err(cause), _) | (_, Err(cause)) => {
                report(format!("has an invalid pattern: {}", cause.kind()));
                Vec::new()
            }
        }
    }

    /// `None` if all of a spec's files are built with ARC.
    fn files_with_arc(&self, spec: SpecId, module: &mut Module) -> Option<Vec<PathBuf>> {
        match self.specs.inherited(spec, "requires_arc").pop()? {
            Json::Bool(true) | Json::Null => None,
            patterns => Some(self.select(spec, &strings(patterns), |tree| &tree.sources, module)),
        }
    }

    fn link_binaries(&self, spec: SpecId, module: &mut Module) {
        for pattern in
            ["vendored_frameworks", "vendored_libraries"].iter().flat_map(|key| self.specs.texts(spec, key))
        {
            let binaries = self.select(spec, std::slice::from_ref(&pattern), |tree| &tree.binaries, module);
            if binaries.is_empty() && !pattern.contains(HOLE) {
                let name = if pattern.contains('*') { pattern.clone() } else { stem_of(Path::new(&pattern)) };
                let library = Dependency::new(name, DependencyKind::Library);
                module
                    .target
                    .cannot_see(Unseen::dependency(library, "a pod's prebuilt library that is missing"));
            }
            binaries.into_iter().for_each(|binary| module.link(Library::Prebuilt(binary)));
        }
        for url in self.specs.texts(spec, "swift_packages") {
            let package = Dependency::new(stem_of(Path::new(&url)), DependencyKind::SwiftPackage);
            module.target.cannot_see(Unseen::dependency(package, "a Swift package that a pod needs"));
        }
    }

    /// CocoaPods merges the build settings and prefix headers of the specs that it builds together.
    fn shared_settings(&self, is_cxx: bool) -> CompileSettings {
        let PlatformSpecs { podspec, platform, .. } = self.specs;
        let deployment_target = self.specs.deployment_target();
        let mut settings = CompileSettings { platform, deployment_target, ..CompileSettings::default() };
        settings.defines.push(Define::Set("COCOAPODS=1".to_owned()));
        settings.defines.extend(self.context.is_debug().then(|| Define::Set("DEBUG=1".to_owned())));

        let mut specs: Vec<_> = self.members.iter().flat_map(|spec| podspec.lineage(*spec)).collect();
        specs.sort_unstable();
        specs.dedup();
        let own = specs
            .iter()
            .flat_map(|it| ["pod_target_xcconfig", "xcconfig"].map(|key| self.specs.values(*it, key)));
        let tables: Vec<_> = own.flatten().chain(self.surroundings.settings.iter().copied()).collect();
        Surroundings { settings: &tables, ..self.surroundings }.apply(
            &mut settings,
            podspec.folder(),
            is_cxx,
        );
        specs.iter().for_each(|spec| self.add_prefix_headers(*spec, &mut settings));
        settings
    }

    fn add_prefix_headers(&self, spec: SpecId, settings: &mut CompileSettings) {
        let PlatformSpecs { podspec, platform, .. } = self.specs;
        let headers = self.specs.texts(spec, "prefix_header_file");
        let headers = headers.iter().filter_map(|header| flags::path_in(podspec.folder(), header));
        settings.prefix_headers.extend(headers.filter(|header| header.is_file()));
        let contents = self.specs.texts(spec, "prefix_header_contents").join("\n");
        if !contents.is_empty() {
            let name = podspec.specs[spec].name.replace('/', "-");
            let header =
                podspec.folder().join(format!("{name}-{}-prefix.pch", crate::model::flag_name(&platform)));
            self.context.sources.insert(&header, &contents);
            settings.prefix_headers.push(header);
        }
    }

    /// The headers that the run has not listed, since the pod lies outside the tree.
    pub fn unlisted_headers(&self) -> Vec<PathBuf> {
        let (tree, folder) = (self.context.tree, self.specs.podspec.folder());
        if tree.covers(folder) {
            return Vec::new();
        }
        let patterns: Vec<_> =
            self.members.iter().flat_map(|spec| self.specs.texts(*spec, "source_files")).collect();
        Patterns::new(folder, &patterns, "*")
            .map(|it| it.select(tree, |tree| &tree.headers))
            .unwrap_or_default()
    }

    /// `compiler_flags` are for the files of their own spec and of its subspecs.
    fn file_settings(&self, spec: SpecId, shared: &CompileSettings, without_arc: bool) -> CompileSettings {
        let mut settings =
            CompileSettings { without_arc: shared.without_arc || without_arc, ..shared.clone() };
        for value in self.specs.inherited(spec, "compiler_flags") {
            flags::apply_compiler_flags(&mut settings, self.specs.podspec.folder(), &known_words(value));
        }
        settings
    }
}

impl Surroundings<'_> {
    /// Each table adds to what is there, as if it said `$(inherited)`.
    pub fn apply(self, settings: &mut CompileSettings, folder: &Path, is_cxx: bool) {
        for (key, value) in self.settings.iter().filter_map(|table| table.as_object()).flatten() {
            match self.name_if_applies(key) {
                Some("GCC_PREPROCESSOR_DEFINITIONS") => {
                    settings.defines.extend(known_words(value).into_iter().map(Define::Set));
                }
                Some("OTHER_CFLAGS") => flags::apply_compiler_flags(settings, folder, &known_words(value)),
                Some("OTHER_CPLUSPLUSFLAGS") if is_cxx => {
                    flags::apply_compiler_flags(settings, folder, &known_words(value))
                }
                Some("HEADER_SEARCH_PATHS" | "USER_HEADER_SEARCH_PATHS") => {
                    known_words(value)
                        .iter()
                        .for_each(|path| flags::add_include_folder(settings, folder, path));
                }
                _ => {}
            }
        }
        let defines = self.defines.iter().filter(|added| is_cxx || !added.is_for_cxx_only);
        settings.defines.extend(defines.map(|added| Define::Set(added.define.clone())));
    }

    /// The name in a key such as `OTHER_CFLAGS[config=*Debug*]`, unless it has a condition that fails
    /// or that is not on the configuration.
    fn name_if_applies(self, key: &str) -> Option<&str> {
        let Some((name, condition)) = key.split_once('[') else { return Some(key) };
        let wanted = condition.strip_prefix("config=")?.strip_suffix(']')?.trim_matches('*');
        self.configuration.contains(wanted).then_some(name)
    }
}

/// The words of a setting, without those that need another setting or that are not known.
fn known_words(value: &Json) -> Vec<String> {
    let roots = ["$(PODS_TARGET_SRCROOT)", "${PODS_TARGET_SRCROOT}"];
    let text = roots.iter().fold(strings(value).join(" "), |text, root| text.replace(root, "."));
    flags::words(&text).into_iter().filter(|word| !word.contains(['$', HOLE])).collect()
}
