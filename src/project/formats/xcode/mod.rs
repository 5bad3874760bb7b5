//! Xcode projects and workspaces.

mod compiling;
mod defaults;
mod linking;
mod members;
mod name_filter;
mod openstep;
mod packages;
mod pbxproj;
mod settings;
mod synchronized;
mod target;
pub mod workspace;
mod xcconfig;
mod xcproj;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::pbxproj::{Graph, Object};
use self::settings::{Assignment, Settings};
use self::target::TargetReader;
use super::conflicts::{self, KeptSides};
use super::context::Context;
use super::description::Description;
use super::flags::{BUILD_FOLDER, SDK_FOLDER};
use super::pods;
use super::swiftpm::package_in;
use crate::model::{Platform, Problem};
use crate::project::disk::{ManifestKind, listed_spelling, stem_of};
use crate::source::normalize;

const MAX_GROUP_DEPTH: usize = 256;
/// Each parallel task reads the project's own settings again, so it takes several targets.
const TARGETS_PER_TASK: usize = 4;

pub fn read(context: Context<'_>, path: &Path, user: Option<Platform>) -> Result<Description, Problem> {
    let json = path.join("project.xcproj");
    let is_json = json.exists();
    let file = if is_json { json } else { path.join("project.pbxproj") };
    let parse = if is_json { xcproj::parse } else { Graph::parse };
    let text = context.read(&file)?;
    let conflict = conflicts::problem(context, &file, &text);
    let invalid = |cause: &str| {
        conflict.clone().unwrap_or_else(|| context.problem(&file, format!("is not a valid project: {cause}")))
    };
    // In a merge conflict each branch has usually added files, so both sides are kept if that parses.
    let graph = match parse(&conflicts::resolved(&text, KeptSides::Both)) {
        Err(_) if conflict.is_some() => parse(&conflicts::resolved(&text, KeptSides::Ours)),
        parsed => parsed,
    };
    let graph = graph.map_err(|cause| invalid(&cause))?;
    let root = graph.root().ok_or_else(|| invalid("it has no root object"))?;
    let project = Project::new(context, path, &file, &graph, root);

    let mut description = Description::default();
    if project.nests_too_deep() {
        let message =
            format!("has groups that hold each other, or nest deeper than the limit of {MAX_GROUP_DEPTH}");
        description.problems.push(context.problem(&file, message));
    }
    project.add_references(&mut description);
    description.remote_packages = packages::remote_packages(&graph);
    let targets = Vec::from_iter(root.entries("targets")).into_par_iter().with_min_len(TARGETS_PER_TASK);
    let modules =
        targets.map_init(|| TargetReader::new(&project), |reader, entry| Ok(reader.read(entry?, user)));
    for module in modules.collect::<Vec<Result<_, &str>>>() {
        match module {
            Ok(module) => description.modules.extend(module),
            Err(id) => description
                .problems
                .push(context.problem(&file, format!("has no object for the target {id}"))),
        }
    }
    description.modules.iter_mut().for_each(|module| module.target.is_incomplete |= conflict.is_some());
    description.problems.extend(conflict);
    pods::add_to(context, path, &mut description);
    let names = configurations(root).filter_map(|configuration| configuration.text("name"));
    description.configurations = names.map(str::to_owned).collect();
    Ok(description)
}

struct Project<'a> {
    context: Context<'a>,
    /// The `.xcodeproj` bundle.
    path: &'a Path,
    /// The bundle's `project.pbxproj` or `project.xcproj`.
    file: &'a Path,
    /// The folder that paths start from, which is `SRCROOT`.
    folder: PathBuf,
    graph: &'a Graph,
    root: Object<'a>,
    /// The group that holds each object, by the object's id.
    parents: FxHashMap<&'a str, Object<'a>>,
    /// The groups whose files are whatever their folder holds.
    synchronized: Vec<Object<'a>>,
    /// Xcode's built-in settings, which projects and targets override.
    defaults: Vec<Assignment>,
}

impl<'a> Project<'a> {
    fn new(context: Context<'a>, path: &'a Path, file: &'a Path, graph: &'a Graph, root: Object<'a>) -> Self {
        let folder =
            normalize(&path.with_file_name("").join(root.text("projectDirPath").unwrap_or_default()));
        let parents =
            graph.objects().flat_map(|group| group.texts("children").map(move |child| (child, group)));
        let synchronized =
            graph.objects().filter(|it| it.isa() == "PBXFileSystemSynchronizedRootGroup").collect();
        Self {
            context,
            path,
            file,
            folder,
            graph,
            root,
            parents: parents.collect(),
            synchronized,
            defaults: defaults::of_project(&stem_of(path)),
        }
    }

    fn nests_too_deep(&self) -> bool {
        let groups = self.graph.objects().filter(|object| object.texts("children").next().is_some());
        let outer = |group| {
            std::iter::successors(Some(group), |inner: &Object<'a>| self.parents.get(inner.id).copied())
        };
        groups.map(outer).any(|mut chain| chain.nth(MAX_GROUP_DEPTH - 1).is_some())
    }

    /// Where a file or group is. The result may lie in [`BUILD_FOLDER`] or [`SDK_FOLDER`].
    fn path_of(&self, object: Object<'a>, settings: &Settings<'_>) -> PathBuf {
        let mut parts = Vec::new();
        let mut next = Some(object);
        while let Some(object) = next.take().filter(|_| parts.len() < MAX_GROUP_DEPTH) {
            let part = object.text("path").unwrap_or_default();
            parts.push(if part.contains("$(") || part.contains("${") {
                settings.expanded(part).into()
            } else {
                part.into()
            });
            match object.text("sourceTree").unwrap_or("<group>") {
                "<group>" => next = self.parents.get(object.id).copied(),
                "<absolute>" => {}
                "SDKROOT" => parts.push(Cow::Borrowed(SDK_FOLDER)),
                setting => {
                    parts.push(settings.expanded(&format!("$({setting}:default={BUILD_FOLDER})")).into())
                }
            }
        }
        let mut path = self.folder.clone();
        path.extend(parts.iter().rev().map(|part| &**part));
        normalize(&path)
    }

    fn lacks(&self, what: &str, path: &Path) -> Problem {
        let name = self.context.sources.display(path);
        self.context.problem(self.file, format!("names the {what} {name}, which does not exist"))
    }

    /// Adds the subprojects and the local packages to the description's references.
    fn add_references(&self, description: &mut Description) {
        let settings = Settings::new(self.defaults.iter().collect(), "");
        for object in self.graph.objects() {
            let file_type = object.text("lastKnownFileType");
            if object.isa() == "XCLocalSwiftPackageReference" {
                let folder = normalize(&self.folder.join(object.text("relativePath").unwrap_or_default()));
                match package_in(self.context, &folder) {
                    Some(package) => description.references.push(package),
                    None => description.problems.push(self.lacks("package", &folder)),
                }
            } else if object.isa() == "PBXFileSystemSynchronizedRootGroup" {
                let folder = listed_spelling(self.path_of(object, &settings), self.context.tree);
                let packages =
                    self.context.tree.manifests.iter().filter(|(path, _)| path.starts_with(&folder));
                description
                    .references
                    .extend(packages.filter(|(_, kind)| *kind == ManifestKind::SwiftPackage).cloned());
            } else if matches!(file_type, Some("wrapper" | "folder")) {
                description.references.extend(package_in(self.context, &self.path_of(object, &settings)));
            } else if object.text("path").is_some_and(|path| path.ends_with(".xcodeproj")) {
                let path = self.path_of(object, &settings);
                match self.context.find(&path, self.file, &mut description.problems) {
                    Some(found) => description.references.push((found, ManifestKind::XcodeProject)),
                    None => description.problems.push(self.lacks("subproject", &path)),
                }
            }
        }
    }
}

/// The configurations of a project or target.
fn configurations(owner: Object<'_>) -> impl Iterator<Item = Object<'_>> {
    owner.object("buildConfigurationList").into_iter().flat_map(|list| list.objects("buildConfigurations"))
}
