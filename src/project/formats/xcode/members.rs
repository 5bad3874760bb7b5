//! The sources of an Xcode target: its Sources phase, then its synchronized folders.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{GlobBuilder, GlobSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Project;
use super::pbxproj::{self, Object};
use super::settings::Settings;
use crate::finding::listed;
use crate::model::{CompileSettings, Language, LinkOrder, Platform, Unseen};
use crate::project::disk::{file_kind, name_of};
use crate::project::formats::description::Module;
use crate::project::formats::flags::{self, BUILD_FOLDER};

/// A source file of a target, with the compiler flags that apply to it alone.
type FileWithFlags = (PathBuf, String);

pub fn add<'a>(
    project: &Project<'a>,
    target: Object<'a>,
    settings: &Settings<'_>,
    base: CompileSettings,
    module: &mut Module,
) {
    let mut members = Vec::new();
    for file in build_files(project, target, "PBXSourcesBuildPhase", module) {
        let flags = file.table("settings").and_then(|table| table.get("COMPILER_FLAGS")).map(pbxproj::joined);
        let Some(reference) = file.object("fileRef") else { continue };
        let language = reference.text("explicitFileType").map(|file_type| format!("-x {file_type} "));
        members.push((
            project.path_of(reference, settings),
            language.unwrap_or_default() + &flags.unwrap_or_default(),
        ));
    }
    let named = members.len();
    members.extend(synchronized(project, target, settings, module.platform));
    if members[named..].iter().any(|(path, _)| file_kind::is_source(path)) && members.len() > 1 {
        module.target.order = LinkOrder::Assumed("a synchronized folder records no order".to_owned());
    }

    let filter = NameFilter::new(settings);
    let c_flags = settings.words("OTHER_CFLAGS");
    let cpp_flags = Some(settings.words("OTHER_CPLUSPLUSFLAGS")).filter(|flags| !flags.is_empty());
    let language = flags::language_named(&settings.text("GCC_INPUT_FILETYPE"));
    let mut variants: FxHashMap<(bool, String), Arc<CompileSettings>> = FxHashMap::default();
    let mut missing = Vec::new();
    for (path, own_flags) in members.into_iter().filter(|(path, _)| filter.admits(path)) {
        let is_source = file_kind::is_source(&path);
        if file_kind::becomes_code(&path) || (is_source && path.starts_with(BUILD_FOLDER)) {
            let name = String::from_utf8_lossy(name_of(&path));
            module.target.cannot_see(Unseen::files(name, "a source that loadlint does not read"));
        }
        if !is_source || path.starts_with(BUILD_FOLDER) {
            continue;
        }
        let Some(path) = project.context.find(&path, project.file, &mut module.problems) else {
            missing.push(project.context.sources.display(&path));
            continue;
        };
        let cpp_flags = cpp_flags.as_ref().filter(|_| Language::of(&path).is_cxx());
        let variant =
            variants.entry((cpp_flags.is_some(), own_flags)).or_insert_with_key(|(_, own_flags)| {
                let mut variant = CompileSettings { language, ..base.clone() };
                flags::apply_compiler_flags(&mut variant, &project.folder, cpp_flags.unwrap_or(&c_flags));
                flags::apply_compiler_flags(
                    &mut variant,
                    &project.folder,
                    &flags::words(&settings.expanded(own_flags)),
                );
                Arc::new(variant)
            });
        module.files.push((path, Arc::clone(variant)));
    }
    if !missing.is_empty() {
        let (name, files) = (&module.target.name, listed(&missing, 3));
        let verb = if missing.len() == 1 { "does" } else { "do" };
        let message = format!("target {name} compiles {files}, which {verb} not exist");
        module.problems.push(project.context.problem(project.file, message));
        module.target.cannot_see(Unseen::files(files, "a source that does not exist"));
    }
}

/// The entries of a target's phases of one kind that apply to its platform, in order.
pub fn build_files<'a>(
    project: &Project<'a>,
    target: Object<'a>,
    isa: &str,
    module: &mut Module,
) -> Vec<Object<'a>> {
    let mut files = Vec::new();
    let mut lost: Vec<String> =
        target.entries("buildPhases").filter_map(Result::err).map(str::to_owned).collect();
    for entry in
        target.objects("buildPhases").filter(|phase| phase.isa() == isa).flat_map(|it| it.entries("files"))
    {
        match entry {
            Ok(file) if file.object("fileRef").is_none() && file.object("productRef").is_none() => {
                lost.extend(file.text("fileRef").map(str::to_owned));
            }
            Ok(file)
                if is_for(
                    module.platform,
                    file.texts("platformFilters").chain(file.text("platformFilter")),
                ) =>
            {
                files.push(file);
            }
            Ok(_) => {}
            Err(id) => lost.push(id.to_owned()),
        }
    }
    if !lost.is_empty() {
        let message =
            format!("target {} lists ids that have no object: {}", module.target.name, listed(&lost, 3));
        module.problems.push(project.context.problem(project.file, message));
        module.target.is_incomplete = true;
    }
    files
}

fn is_for<'f>(platform: Platform, filters: impl Iterator<Item = &'f str>) -> bool {
    let mut filters = filters.peekable();
    filters.peek().is_none() || filters.any(|filter| flags::platform_named(filter) == Some(platform))
}

fn synchronized<'a>(
    project: &Project<'a>,
    target: Object<'a>,
    settings: &Settings<'_>,
    platform: Platform,
) -> Vec<FileWithFlags> {
    let mut members = Vec::new();
    for group in &project.synchronized {
        let is_owner = target.texts("fileSystemSynchronizedGroups").any(|id| id == group.id);
        let sets: Vec<_> =
            group.objects("exceptions").filter(|set| set.text("target") == Some(target.id)).collect();
        if !is_owner && sets.is_empty() {
            continue;
        }
        let folder = project.context.tree.listed_path(project.path_of(*group, settings));
        let exceptions: FxHashSet<_> =
            sets.iter().flat_map(|set| set.texts("membershipExceptions")).map(Path::new).collect();
        let opaque: Vec<_> = group.texts("explicitFolders").collect();
        for path in project.context.tree.below(&folder, |tree| &tree.sources).iter() {
            let relative = path.strip_prefix(&folder).unwrap_or(path);
            let entry = |key| {
                sets.iter().find_map(|set| set.table(key)?.get(relative.to_str()?)).map(pbxproj::joined)
            };
            // An exception removes a file from a target that owns the folder, and adds it to one that does not.
            let is_member = is_owner != relative.ancestors().any(|part| exceptions.contains(part));
            let filters = entry("platformFiltersByRelativePath").unwrap_or_default();
            if is_member
                && is_for(platform, filters.split_whitespace())
                && !opaque.iter().any(|it| relative.starts_with(it))
            {
                members.push((
                    path.clone(),
                    entry("additionalCompilerFlagsByRelativePath").unwrap_or_default().into_owned(),
                ));
            }
        }
    }
    members.sort_by(|a, b| a.0.as_os_str().cmp(b.0.as_os_str()));
    members
}

/// `EXCLUDED_SOURCE_FILE_NAMES`, with the exceptions in `INCLUDED_SOURCE_FILE_NAMES`.
pub struct NameFilter {
    excluded: GlobSet,
    included: GlobSet,
}

impl NameFilter {
    pub fn new(settings: &Settings<'_>) -> Self {
        let patterns = |key| {
            let words = settings.words(key);
            let globs = words.iter().filter_map(|word| {
                let pattern = format!("**/{}", word.trim_start_matches("./").trim_start_matches('/'));
                // As in `fnmatch`, braces and an unclosed bracket stand for themselves.
                let pattern = pattern.replace('{', "[{]").replace('}', "[}]");
                // A `*` stays within a name, unless the pattern itself spells out folders.
                GlobBuilder::new(&pattern)
                    .literal_separator(!word.contains('/'))
                    .allow_unclosed_class(true)
                    .build()
                    .ok()
            });
            GlobSet::new(globs).unwrap_or_default()
        };
        Self {
            excluded: patterns("EXCLUDED_SOURCE_FILE_NAMES"),
            included: patterns("INCLUDED_SOURCE_FILE_NAMES"),
        }
    }

    pub fn admits(&self, path: &Path) -> bool {
        !self.excluded.is_match(path) || self.included.is_match(path)
    }
}
