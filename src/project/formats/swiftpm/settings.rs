//! A target's compiler and linker settings, and the `.when(…)` conditions on them.

use std::path::{Path, PathBuf};

use super::Package;
use super::script::{Call, Literal};
use crate::model::{CompileSettings, Define, Unseen, breadth_first};
use crate::project::formats::description::{Library, Link, Module};
use crate::project::formats::flags::{self, LinkerFlag};
use crate::source::normalize;

impl Package<'_> {
    pub(super) fn compile_settings(
        &self,
        target: &Call,
        folder: &Path,
        module: &mut Module,
    ) -> CompileSettings {
        let Self { platform, deployment_target, .. } = *self;
        let mut settings = CompileSettings { platform, deployment_target, ..CompileSettings::default() };
        settings.defines.push(Define::Set("SWIFT_PACKAGE=1".to_owned()));
        settings.defines.extend(self.context.is_debug().then(|| Define::Set("DEBUG=1".to_owned())));
        flags::add_include_folder(
            &mut settings,
            folder,
            target.text("publicHeadersPath").unwrap_or("include"),
        );
        if target.has_unknown("cSettings") || target.has_unknown("cxxSettings") {
            let name = &module.target.name;
            module
                .problems
                .push(self.problem(format!("computes the C settings of {name}, so they are not all known")));
        }
        for setting in
            target.calls("cSettings").chain(target.calls("cxxSettings")).filter(|it| self.applies(it))
        {
            match (setting.name.as_str(), setting.text("")) {
                ("define", Some(name)) => {
                    let define =
                        setting.text("to").map_or_else(|| name.to_owned(), |value| format!("{name}={value}"));
                    settings.defines.push(Define::Set(define));
                }
                ("headerSearchPath", Some(path)) => flags::add_include_folder(&mut settings, folder, path),
                ("unsafeFlags", _) => {
                    flags::apply_compiler_flags(&mut settings, self.folder, &words_of(setting))
                }
                _ => {}
            }
        }
        settings
    }

    /// The flags end up on the link line of every image that links the target.
    pub(super) fn apply_linker_settings(&self, target: &Call, module: &mut Module) {
        let mut words = Vec::new();
        let mut is_whole = !target.has_unknown("linkerSettings");
        for setting in target.calls("linkerSettings").filter(|setting| self.applies(setting)) {
            is_whole &= !setting.has_unknown("");
            words.extend(match setting.name.as_str() {
                "linkedLibrary" => Some("-l".to_owned()),
                "linkedFramework" => Some("-framework".to_owned()),
                _ => None,
            });
            words.extend(words_of(setting));
        }
        if !is_whole {
            self.note_computed(module, "linker settings");
        }
        let flags = flags::linker_flags(&words);
        for flag in &flags {
            match flag {
                LinkerFlag::ObjC => module.target.objc_flag = true,
                LinkerFlag::AllLoad => module.target.all_load = true,
                // A name that no search path offers is the system's, or that of another target.
                LinkerFlag::Named(name) => {
                    let found = self.search(name, &flags).map(Library::Prebuilt);
                    module.links.extend(found.map(|library| Link { library, force_load: false }));
                }
                LinkerFlag::File { path, force_load } => match normalize(&self.folder.join(path)) {
                    file if file.exists() => {
                        module.links.push(Link { library: Library::Prebuilt(file), force_load: *force_load });
                    }
                    _ => module.target.cannot_see(Unseen::files(path, "a linker input that does not exist")),
                },
                LinkerFlag::Indirect(input) => {
                    module.target.cannot_see(Unseen::files(input, "a linker input that is not followed"));
                }
                LinkerFlag::RequiredSymbol => module.target.is_incomplete = true,
                LinkerFlag::SearchPath(_) => {}
            }
        }
    }

    /// The file that `-L` or `-F` among `flags` offers for `libKit` or `Kit.framework`.
    fn search(&self, library: &str, flags: &[LinkerFlag]) -> Option<PathBuf> {
        let endings: &[&str] = if library.ends_with(".framework") { &[""] } else { &[".dylib", ".a"] };
        flags.iter().find_map(|flag| {
            let LinkerFlag::SearchPath(path) = flag else { return None };
            let folder = flags::path_in(self.folder, path)?;
            endings.iter().map(|ending| folder.join(format!("{library}{ending}"))).find(|file| file.exists())
        })
    }

    /// Whether the `.when(…)` among a call's arguments holds, if there is one.
    pub(super) fn applies(&self, call: &Call) -> bool {
        let configuration = if self.context.is_debug() { "debug" } else { "release" };
        let is_platform = |platform: &Call| flags::platform_named(&platform.name) == Some(self.platform);
        let conditions = call.arguments.iter().filter_map(|(_, argument)| argument.call());
        conditions.filter(|condition| condition.name == "when").all(|when| {
            let is_open = |label| when.items(label).is_empty() || when.has_unknown(label);
            (is_open("platforms") || when.calls("platforms").any(is_platform))
                && (is_open("traits")
                    || when.texts("traits").any(|name| self.default_traits().contains(&name)))
                && when.calls("configuration").all(|wanted| wanted.name == configuration)
        })
    }

    /// The traits that are on unless a user of the package chooses others.
    fn default_traits(&self) -> Vec<&str> {
        breadth_first(["default"], |name| {
            let is_named = move |it: &&Call| it.text("name").unwrap_or(&it.name) == name;
            self.declaration.calls("traits").filter(is_named).flat_map(|it| it.texts("enabledTraits"))
        })
    }
}

/// The words of a setting's first argument.
fn words_of(setting: &Call) -> Vec<String> {
    setting.items("").iter().filter_map(Literal::text).map(str::to_owned).collect()
}
