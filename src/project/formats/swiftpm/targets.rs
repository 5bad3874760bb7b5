//! The targets of a package.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Package;
use super::script::Call;
use crate::model::TargetKind;
use crate::project::formats::description::{Description, Library, Module, Role};
use crate::source::normalize;

impl Package<'_> {
    pub(super) fn has_target(&self, name: &str) -> bool {
        self.declaration.calls("targets").any(|target| target.text("name") == Some(name))
    }

    pub(super) fn add_targets(&self, description: &mut Description) {
        let mut names = FxHashSet::default();
        for target in self.declaration.items("targets") {
            let Some((target, name)) = target.call().and_then(|call| Some((call, call.text("name")?))) else {
                description
                    .problems
                    .push(self.problem("computes the name of a target, so that target is not known"));
                continue;
            };
            if names.insert(name) {
                let module = self.module(name, target, description);
                description.modules.extend(module);
            }
        }
    }

    fn module(&self, name: &str, target: &Call, description: &mut Description) -> Option<Module> {
        let is_own = self.dependency.is_none();
        let mut module = match target.name.as_str() {
            "target" => self.new_module(name, TargetKind::Objects, Role::Library),
            "testTarget" if is_own => self.new_module(name, TargetKind::Dylib, Role::Test { host: None }),
            "executableTarget" if is_own => self.new_module(name, TargetKind::Executable, Role::Program),
            "testTarget" => return None,
            "binaryTarget" => return Some(self.binary_module(name, target)),
            // Macros, plug-ins and a dependency's tools run at build time, and a system library has no code here.
            _ => return Some(self.new_module(name, TargetKind::Objects, Role::Library)),
        };
        if ["path", "exclude", "sources"].iter().any(|label| target.has_unknown(label)) {
            self.note_computed(&mut module, "files");
        } else if let Some(files) = self.files_of(target, &mut module) {
            let settings = Arc::new(self.compile_settings(target, &files.folder, &mut module));
            module.files = files.sources.into_iter().map(|source| (source, Arc::clone(&settings))).collect();
            description.unlisted_headers.extend(files.unlisted_headers);
        }
        // The user's own target may be in no program, since it lacks its files, and its problems still matter.
        if is_own && module.files.is_empty() {
            description.problems.append(&mut module.problems);
        }
        if module.role == Role::Library
            && module.paths().any(|file| file.file_stem().is_some_and(|it| it == "main"))
        {
            (module.target.kind, module.role) = (TargetKind::Executable, Role::Program);
        }
        self.link_dependencies(target, &mut module);
        self.apply_linker_settings(target, &mut module);
        (is_own || module.role == Role::Library).then_some(module)
    }

    fn binary_module(&self, name: &str, target: &Call) -> Module {
        let mut module = self.new_module(name, TargetKind::Objects, Role::Library);
        let written = target.text("path").or(target.text("url")).unwrap_or_default();
        let on_disk =
            target.text("path").map(|path| normalize(&self.folder.join(path))).filter(|path| path.is_dir());
        // An artifact bundle holds tools for plug-ins.
        if !written.contains(".artifactbundle") {
            module.link(on_disk.map_or(Library::PackageArtifact, Library::Prebuilt));
        }
        module
    }
}
