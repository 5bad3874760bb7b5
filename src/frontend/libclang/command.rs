//! Clang's command line for one source, and the prelude that it reads first.

use std::path::Path;

use super::headers::{INCLUDE_FOLDER, ReachableFiles};
use crate::frontend::scan::predefined;
use crate::model::{Arch, CompileSettings, Language, Platform, flag_name};

pub const PRELUDE: &str = "/loadlint/prelude.h";

const TYPES: &str = include_str!("../../../rules/macros/clang-types.h");
const CLASSES: &str = include_str!("../../../rules/macros/clang-classes.h");

pub struct ClangCommand<'a> {
    pub settings: &'a CompileSettings,
    pub language: Language,
    pub sdk: Option<&'a Path>,
    pub reach: &'a ReachableFiles,
}

impl ClangCommand<'_> {
    pub fn arguments(&self) -> Vec<String> {
        let language = match self.language {
            Language::C => "-xc -std=gnu17",
            Language::Cxx => "-xc++ -std=gnu++20",
            Language::ObjC => "-xobjective-c -std=gnu17",
            Language::ObjCxx => "-xobjective-c++ -std=gnu++20",
        };
        let memory = if self.settings.without_arc { "-fno-objc-arc -fobjc-weak" } else { "-fobjc-arc" };
        // Spell checking is off, because clang would go on with a name that is not the one in the source.
        let tolerance =
            "-Wno-everything -ferror-limit=0 -fno-spell-checking -Xclang -disable-pragma-debug-crash";
        let fixed = [language, memory, tolerance].into_iter().flat_map(|flags| flags.split(' '));
        let mut arguments: Vec<String> = fixed.map(String::from).collect();
        let mut add = |flag: &str, value: &Path| arguments.extend([flag.into(), value.display().to_string()]);
        self.settings.include_folders.iter().for_each(|folder| add("-I", folder));
        add("-I", Path::new(INCLUDE_FOLDER));
        add("-include", Path::new(PRELUDE));
        self.settings.prefix_headers.iter().for_each(|header| add("-include", header));
        match self.sdk {
            Some(sdk) => add("-isysroot", sdk),
            None => arguments.push("-nostdinc".into()),
        }
        arguments.push(format!("--target={}", self.triple()));
        arguments
    }

    pub fn is_objc(&self) -> bool {
        matches!(self.language, Language::ObjC | Language::ObjCxx)
    }

    /// Whether the prelude declares `NSObject` and other basic classes. It does not if the project has its own.
    pub fn has_classes(&self) -> bool {
        self.sdk.is_none() && self.is_objc() && !self.reach.declares_nsobject
    }

    pub fn prelude(&self) -> String {
        let mut parts = Vec::new();
        if self.sdk.is_some() {
            parts.push("#define NS_BLOCK_ASSERTIONS 1".to_owned());
        } else {
            parts.extend([
                predefined::target_macros(self.settings, self.language),
                predefined::SDK_MACROS.into(),
            ]);
            let versions =
                self.reach.tested.iter().filter_map(|name| Some((name, predefined::version_constant(name)?)));
            parts.extend(versions.map(|(name, value)| format!("#define {name} {value}")));
            parts.push(TYPES.into());
            parts.extend(self.has_classes().then(|| CLASSES.into()));
        }
        // The library macros stand in only for those that no header defines.
        parts.push(predefined::LIBRARY_MACROS.into());
        parts.extend(self.reach.defined.iter().map(|name| format!("#undef {name}")));
        parts.push(predefined::command_line_macros(self.settings));
        if self.sdk.is_some() && self.is_objc() {
            // Modules would have to be built on disk, so their umbrella headers are read instead.
            let import =
                |name| format!("#if __has_include(<{name}/{name}.h>)\n#import <{name}/{name}.h>\n#endif");
            parts.extend(self.reach.modules.iter().map(import));
        }
        parts.join("\n") + "\n"
    }

    fn triple(&self) -> String {
        let CompileSettings { platform, arch, deployment_target, .. } = self.settings;
        let (system, oldest) = match platform {
            Platform::Ios => ("ios", (13, 0)),
            Platform::Maccatalyst => ("ios", (14, 0)),
            Platform::Macos => ("macos", (11, 0)),
            Platform::Tvos => ("tvos", (13, 0)),
            Platform::Watchos => ("watchos", (6, 0)),
            Platform::Visionos => ("xros", (1, 0)),
        };
        let environment = match (platform, arch) {
            (Platform::Maccatalyst, _) => "-macabi",
            (Platform::Macos, _) | (_, Arch::Arm64) => "",
            (_, Arch::X86_64) => "-simulator",
        };
        // Without an SDK the prelude gives the version, and clang need not know the system.
        let (major, minor) = deployment_target.filter(|_| self.sdk.is_some()).unwrap_or(oldest);
        format!("{}-apple-{system}{major}.{minor}{environment}", flag_name(arch))
    }
}
