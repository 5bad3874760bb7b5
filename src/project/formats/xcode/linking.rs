//! What an Xcode target links: `OTHER_LDFLAGS`, then its Frameworks phase.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::members;
use super::name_filter::NameFilter;
use super::pbxproj::Object;
use super::settings::Settings;
use super::synchronized;
use super::{Project, packages};
use crate::model::{TargetKind, Unseen};
use crate::project::disk::{file_kind, name_of, under};
use crate::project::formats::description::{Library, Link, Module, Product, product_name};
use crate::project::formats::flags::{self, BUILD_FOLDER, LinkerFlag};
use crate::project::formats::pods;
use crate::project::formats::system_libraries::{is_system_library, is_system_path};
use crate::source::{is_listed, normalize};

pub fn add<'a>(project: &Project<'a>, target: Object<'a>, settings: &Settings<'_>, module: &mut Module) {
    let flags = flags::linker_flags(&link_arguments(settings, module.target.kind));
    let mut search_paths =
        [settings.words("LIBRARY_SEARCH_PATHS"), settings.words("FRAMEWORK_SEARCH_PATHS")].concat();
    search_paths.extend(flags.iter().filter_map(|flag| match flag {
        LinkerFlag::SearchPath(path) => Some(path.clone()),
        _ => None,
    }));
    let build_folders = search_paths.iter().filter(|path| path.starts_with(BUILD_FOLDER));
    let build_folders = build_folders.map(|path| normalize(path.as_ref())).collect();
    let mut linker = Linker { project, settings, search_paths, build_folders, module };
    for flag in flags {
        linker.add_flag(flag);
    }
    let filter = NameFilter::new(settings, &project.folder);
    for file in members::build_files(project, target, "PBXFrameworksBuildPhase", linker.module) {
        if let Some(product) = packages::linked_product(file) {
            linker.module.link(product);
        } else if let Some(reference) = file.object("fileRef") {
            let path = project.path_of(reference, settings);
            if filter.admits(&path) {
                linker.add_file(&path, linker.builder_of(reference), Mention::InPhase);
            }
        }
    }
    let binaries =
        synchronized::members(project, target, settings, linker.module.platform, |tree| &tree.binaries);
    for binary in binaries.into_iter().map(|member| member.path) {
        if filter.admits(&binary) && !file_kind::is_app(&binary) && !file_kind::is_foreign_binary(&binary) {
            linker.module.link(Library::Prebuilt(binary));
        }
    }
}

/// The words of the settings that reach the tool which puts a target together.
fn link_arguments(settings: &Settings<'_>, kind: TargetKind) -> Vec<String> {
    match kind {
        TargetKind::Executable | TargetKind::Dylib => settings.words("ALL_OTHER_LDFLAGS"),
        // An archive is made by libtool, which never sees the linker's flags.
        TargetKind::Archive => settings.words("OTHER_LIBTOOLFLAGS"),
        TargetKind::Objects if settings.is_prelinked() => settings.words("PRELINK_LIBS"),
        TargetKind::Objects => settings.words("OTHER_LDRFLAGS"),
    }
}

/// Where a target names the file of a library.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mention {
    InPhase,
    InFlags,
    ForceLoad,
}

struct Linker<'l, 'a> {
    project: &'l Project<'a>,
    settings: &'l Settings<'l>,
    search_paths: Vec<String>,
    /// The search paths that lead to what other targets build.
    build_folders: Arc<[PathBuf]>,
    module: &'l mut Module,
}

impl<'a> Linker<'_, 'a> {
    fn add_flag(&mut self, flag: LinkerFlag) {
        match flag {
            LinkerFlag::ObjC => self.module.target.objc_flag = true,
            LinkerFlag::AllLoad => self.module.target.all_load = true,
            LinkerFlag::Named(name) if is_system_library(&name) => {}
            LinkerFlag::Named(name) => {
                let prebuilt = self.search(&name);
                let build_folders = Arc::clone(&self.build_folders);
                self.module.link(Library::Product(Product {
                    name,
                    prebuilt,
                    build_folders,
                    ..Product::default()
                }));
            }
            LinkerFlag::File { path, force_load } => {
                let path = normalize(&self.project.folder.join(path));
                let is_framework = |part: &&Path| name_of(part).ends_with(b".framework");
                let mention = if force_load { Mention::ForceLoad } else { Mention::InFlags };
                self.add_file(path.ancestors().find(is_framework).unwrap_or(&path), None, mention);
            }
            LinkerFlag::Indirect(list) => {
                self.module.target.cannot_see(Unseen::files(list, "a linker input that is not followed"))
            }
            LinkerFlag::RequiredSymbol => self.module.target.is_incomplete = true,
            LinkerFlag::SearchPath(_) => {}
        }
    }

    /// The project whose target may build the referenced file, and the file's id in that project.
    fn builder_of(&self, reference: Object<'a>) -> Option<(PathBuf, String)> {
        let Some(proxy) = reference.object("remoteRef") else {
            return Some((self.project.path.to_owned(), reference.id.to_owned()));
        };
        let subproject = self.project.path_of(proxy.object("containerPortal")?, self.settings);
        Some((
            self.project.context.tree.listed_path(subproject),
            proxy.text("remoteGlobalIDString")?.to_owned(),
        ))
    }

    fn add_file(&mut self, path: &Path, built_by: Option<(PathBuf, String)>, mention: Mention) {
        let Project { context, file, .. } = *self.project;
        let text = path.to_string_lossy();
        let name = product_name(&text);
        let is_built = path.starts_with(BUILD_FOLDER);
        let is_in_sdk = is_system_path(&text) && !context.tree.covers(path);
        if is_in_sdk || text.ends_with(".tbd") || (!is_built && is_system_library(&name) && !path.exists()) {
            return;
        }
        let on_disk = if is_built { None } else { context.find(path, file, &mut self.module.problems) };
        let prebuilt = on_disk.or_else(|| self.search(&name));
        if pods::is_umbrella(&name) && pods::installed_project(self.project.path).is_none() {
            return pods::note_not_installed(self.module);
        }
        let message = match &built_by {
            // A missing subproject is reported once, where it is referred to.
            Some((builder, _)) if builder != self.project.path => None,
            // A library that the build machine provides may well be absent here.
            _ if ["/usr", "/opt", "/Library"].iter().any(|it| path.starts_with(it))
                && !context.tree.covers(path) =>
            {
                None
            }
            _ if is_built => Some(format!("{}, which no known target builds", product_file(path))),
            _ => Some(format!("{}, which does not exist", context.sources.display(path))),
        };
        let if_missing = message.map(|what| context.problem(file, format!("links {what}")));
        let library = Library::Product(Product {
            name,
            built_by,
            prebuilt,
            if_missing,
            build_folders: Arc::clone(&self.build_folders),
            is_in_phase: mention == Mention::InPhase,
        });
        self.module.links.push(Link { library, force_load: mention == Mention::ForceLoad });
    }

    /// The prebuilt library that the search paths offer under a product name.
    fn search(&self, name: &str) -> Option<PathBuf> {
        let tree = self.project.context.tree;
        let bare = name.strip_suffix(".framework").or(name.strip_prefix("lib")).unwrap_or(name);
        let files = if name.ends_with(".framework") {
            vec![name.to_owned()]
        } else {
            vec![format!("{name}.dylib"), format!("{name}.a")]
        };
        let files = [files, vec![format!("{bare}.xcframework")]].concat();
        let anywhere_in = |folder: &Path| {
            let mut binaries = under(&tree.binaries, &tree.listed_path(folder.to_owned())).iter();
            binaries.find(|path| files.iter().any(|file| name_of(path) == file.as_bytes())).cloned()
        };
        self.search_paths.iter().find_map(|path| {
            // CocoaPods unpacks a pod's xcframeworks into a build folder that is named after the pod.
            if let Some((_, pod)) = path.split_once("/XCFrameworkIntermediates/") {
                return anywhere_in(&self.project.folder.join("Pods").join(pod.split('/').next()?));
            }
            if let Some(top) = path.strip_suffix("/**") {
                return anywhere_in(&flags::path_in(&self.project.folder, top)?);
            }
            let folder = tree.listed_path(flags::path_in(&self.project.folder, path)?);
            let mut candidates = files.iter().map(|file| tree.listed_path(folder.join(file)));
            candidates.find(
                |path| {
                    if tree.covers(path) { is_listed(&tree.binaries, path) } else { path.exists() }
                },
            )
        })
    }
}

fn product_file(path: &Path) -> String {
    String::from_utf8_lossy(name_of(path)).into_owned()
}
