//! How a target compiles each of its files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Project;
use super::settings::Settings;
use crate::model::{CompileSettings, Define, Language};
use crate::project::formats::description::Module;
use crate::project::formats::flags;

/// A file of a target, with what the project says about it alone.
pub struct Member {
    pub path: PathBuf,
    /// The type that overrides the file's extension, such as `sourcecode.cpp.objcpp`.
    pub file_type: Option<String>,
    pub flags: String,
}

impl Member {
    /// The language of a C-family file whose type overrides its extension.
    pub fn stated_language(&self) -> Option<Language> {
        self.file_type.as_deref().and_then(flags::language_named)
    }
}

pub struct Compiler<'c> {
    folder: &'c Path,
    settings: &'c Settings<'c>,
    /// What all files of the target have in common.
    common: CompileSettings,
    /// The settings for each stated language, actual language and set of a file's own flags.
    variants: FxHashMap<(Option<Language>, Language, String), Arc<CompileSettings>>,
}

impl<'c> Compiler<'c> {
    pub fn new(
        project: &'c Project<'_>,
        settings: &'c Settings<'c>,
        deployment_target: Option<(u32, u32)>,
        module: &mut Module,
    ) -> Self {
        let Project { context, folder, file, .. } = project;
        let mut common = CompileSettings {
            platform: module.platform,
            deployment_target,
            defines: settings.words("GCC_PREPROCESSOR_DEFINITIONS").into_iter().map(Define::Set).collect(),
            without_arc: !settings.is_yes("CLANG_ENABLE_OBJC_ARC"),
            language: flags::language_named(&settings.text("GCC_INPUT_FILETYPE")),
            ..CompileSettings::default()
        };
        for key in ["USER_HEADER_SEARCH_PATHS", "HEADER_SEARCH_PATHS", "SYSTEM_HEADER_SEARCH_PATHS"] {
            settings.words(key).iter().for_each(|path| flags::add_include_folder(&mut common, folder, path));
        }
        if let Some(header) = flags::path_in(folder, settings.text("GCC_PREFIX_HEADER").trim_matches('"')) {
            match context.find(&header, file, &mut module.problems) {
                Some(header) => common.prefix_headers.push(header),
                None => module.problems.push(project.lacks("prefix header", &header)),
            }
        }
        Self { folder, settings, common, variants: FxHashMap::default() }
    }

    pub fn settings_for(&mut self, member: &Member) -> Arc<CompileSettings> {
        let stated = self.common.language.or(member.stated_language());
        let key = (stated, stated.unwrap_or_else(|| Language::of(&member.path)), member.flags.clone());
        let variant = self.variants.entry(key).or_insert_with_key(|&(stated, language, ref own_flags)| {
            let mut variant = CompileSettings { language: stated, ..self.common.clone() };
            flags::apply_compiler_flags(
                &mut variant,
                self.folder,
                &arguments(self.settings, language, own_flags),
            );
            Arc::new(variant)
        });
        Arc::clone(variant)
    }
}

/// The flags that can define a macro or name a header, in the order of swift-build's `CCompiler`.
fn arguments(settings: &Settings<'_>, language: Language, own_flags: &str) -> Vec<String> {
    let mut arguments = Vec::new();
    if settings.text("GCC_OPTIMIZATION_LEVEL") == "0" {
        arguments.push("-O0".to_owned());
    }
    if matches!(language, Language::ObjC | Language::ObjCxx) && !settings.is_yes("ENABLE_NS_ASSERTIONS") {
        arguments.push("-DNS_BLOCK_ASSERTIONS=1".to_owned());
    }
    let other = if language.is_cxx() { "OTHER_CPLUSPLUSFLAGS" } else { "OTHER_CFLAGS" };
    for key in [
        "PER_ARCH_CFLAGS",
        "WARNING_CFLAGS",
        "OPTIMIZATION_CFLAGS",
        "GLOBAL_CFLAGS",
        other,
        "PER_VARIANT_CFLAGS",
    ] {
        arguments.extend(settings.words(key));
    }
    arguments.extend(flags::words(&settings.expanded(own_flags)));
    let late_defines = settings.words("GCC_PREPROCESSOR_DEFINITIONS_NOT_USED_IN_PRECOMPS");
    arguments.extend(late_defines.iter().map(|define| format!("-D{define}")));
    arguments.extend(settings.words("GCC_OTHER_CFLAGS_NOT_USED_IN_PRECOMPS"));
    arguments
}
