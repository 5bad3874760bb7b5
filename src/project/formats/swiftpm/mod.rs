//! A Swift package, from the literal values in `Package.swift` and the conventional folders.

mod syntax;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::syntax::{Call, Expression};
use super::context::Context;
use super::description::{Description, Library, Module, Role, version};
use super::{conflicts, flags};
use crate::model::{
    CompileSettings, Define, Dependency, DependencyKind, LinkOrder, Platform, Problem, Target, TargetKind,
    Unseen,
};
use crate::project::disk::ManifestKind;
use crate::source::normalize;

const TARGETS: [&str; 4] = ["target", "executableTarget", "testTarget", "binaryTarget"];

pub fn read(context: Context<'_>, path: &Path, platform: Option<Platform>) -> Result<Description, Problem> {
    let mut description =
        Description { configurations: vec!["Debug".into(), "Release".into()], ..Description::default() };
    let text = conflicts::read_ours(context, path, &mut description.problems)?;
    let invalid = |cause: String| context.problem(path, format!("cannot be read as a package: {cause}"));
    let expressions = syntax::parse(&text).map_err(invalid)?;
    let mut calls = Vec::new();
    expressions.iter().for_each(|expression| collect_calls(expression, &mut calls));
    let root = calls
        .iter()
        .find(|call| call.name == "Package")
        .ok_or_else(|| invalid("it has no `Package(…)`".into()))?;
    let supported = root.items("platforms").iter().filter_map(Expression::call);
    let supported: Vec<_> =
        supported.filter_map(|call| Some((flags::platform_named(&call.name)?, call))).collect();
    let platform = platform.or(supported.iter().map(|(platform, _)| *platform).min()).unwrap_or_default();
    let deployment_target =
        supported.iter().find(|(it, _)| *it == platform).and_then(|(_, call)| minimum_version(call));
    let package =
        Package { context, path, folder: path.parent().unwrap_or(path), platform, deployment_target };

    let targets =
        calls.iter().filter(|call| TARGETS.contains(&call.name.as_str()) && call.get("condition").is_none());
    for call in targets {
        if call.get("name").is_some_and(|name| name.text().is_none()) && call.arguments.len() > 1 {
            description
                .problems
                .push(context.problem(path, "computes the name of a target, so that target is not known"));
        }
        // Where a manifest declares a target twice, as in two arms of an `if`, the first is taken.
        let is_new = |name: &&str| description.modules.iter().all(|module| module.target.name != *name);
        let module = call
            .text("name")
            .filter(is_new)
            .and_then(|name| package.module(name, call, &mut description.problems));
        description.modules.extend(module);
    }
    for call in &calls {
        match (call.name.as_str(), call.text("name"), call.text("path")) {
            ("package", _, Some(folder)) => {
                description.references.extend(package_in(context, &normalize(&package.folder.join(folder))));
            }
            ("library", Some(name), _) => package.add_product(name, call, &mut description.modules),
            _ => {}
        }
    }
    Ok(description)
}

pub fn package_in(context: Context<'_>, folder: &Path) -> Option<(PathBuf, ManifestKind)> {
    let manifest = context.tree.listed_path(folder.join("Package.swift"));
    manifest.is_file().then_some((manifest, ManifestKind::SwiftPackage))
}

/// The calls in an expression, but not those inside a target: there `.target` names a dependency.
fn collect_calls<'e>(expression: &'e Expression, calls: &mut Vec<&'e Call>) {
    match expression {
        Expression::List(items) => items.iter().for_each(|item| collect_calls(item, calls)),
        Expression::Call(call) => {
            calls.push(call);
            if !TARGETS.contains(&call.name.as_str()) {
                call.arguments.iter().for_each(|(_, argument)| collect_calls(argument, calls));
            }
        }
        _ => {}
    }
}

/// The version in `.iOS(.v12)`, `.macOS(.v10_15)` or `.iOS("12.4")`.
fn minimum_version(platform: &Call) -> Option<(u32, u32)> {
    let argument = platform.get("")?;
    version(
        &argument.text().or(argument.call().map(|call| call.name.trim_start_matches('v')))?.replace('_', "."),
    )
}

struct Package<'a> {
    context: Context<'a>,
    path: &'a Path,
    folder: &'a Path,
    platform: Platform,
    deployment_target: Option<(u32, u32)>,
}

impl Package<'_> {
    fn module(&self, name: &str, call: &Call, problems: &mut Vec<Problem>) -> Option<Module> {
        let mut module = match call.name.as_str() {
            "testTarget" => self.empty(name, TargetKind::Dylib, Role::Test { host: None }),
            "executableTarget" => self.empty(name, TargetKind::Executable, Role::Program),
            _ => self.empty(name, TargetKind::Objects, Role::Library),
        };
        module.products.push(name.to_owned());
        if call.name == "binaryTarget" {
            let path =
                call.text("path").map(|path| normalize(&self.folder.join(path))).filter(|path| path.is_dir());
            match path {
                Some(path) => module.link(Library::Prebuilt(path)),
                None => module.target.cannot_see(Unseen::dependency(
                    Dependency::new(name, DependencyKind::SwiftPackage),
                    "a binary target that is not downloaded",
                )),
            }
            return Some(module);
        }
        let lists = ["path", "exclude", "sources"].into_iter().flat_map(|label| call.items(label));
        if lists.into_iter().any(|item| item.text().is_none()) {
            let message = format!("computes the files of target {name}, so they are not known");
            problems.push(self.context.problem(self.path, message));
            return None;
        }
        let Some(folder) = self.folder_of(name, call, problems) else {
            // `.target(name:)` with no other argument may be a dependency that is kept in a variable.
            let message = format!("has no folder for target {name}");
            problems.extend((call.arguments.len() > 1).then(|| self.context.problem(self.path, message)));
            return None;
        };
        let paths = |label| -> Vec<PathBuf> {
            call.items(label).iter().filter_map(|item| Some(normalize(&folder.join(item.text()?)))).collect()
        };
        let (excluded, chosen) = (paths("exclude"), paths("sources"));
        let settings = Arc::new(self.compile_settings(call, &folder));
        for file in self.context.tree.below(&folder, |tree| &tree.sources).iter() {
            let is_in = |folders: &[PathBuf]| folders.iter().any(|folder| file.starts_with(folder));
            if !is_in(&excluded) && (chosen.is_empty() || is_in(&chosen)) {
                module.files.push((file.clone(), Arc::clone(&settings)));
            }
        }
        if module.role == Role::Library
            && module.paths().any(|file| file.file_stem().is_some_and(|it| it == "main"))
        {
            (module.target.kind, module.role) = (TargetKind::Executable, Role::Program);
        }
        for dependency in call.items("dependencies") {
            let call = dependency.call();
            match dependency.text().or(call.and_then(|call| call.text("name"))) {
                Some(name) if call.is_none_or(|call| self.applies(call)) => {
                    module.link(Library::Package(name.to_owned()))
                }
                Some(_) => {}
                None => module.target.is_incomplete = true,
            }
        }
        Some(module)
    }

    fn empty(&self, name: &str, kind: TargetKind, role: Role) -> Module {
        let order = LinkOrder::Assumed("a Swift package gives no order".to_owned());
        Module { is_portable: true, ..Module::new(Target::new(name, kind, order), role, self.platform) }
    }

    fn add_product(&self, name: &str, call: &Call, modules: &mut Vec<Module>) {
        let is_dynamic = call.get("type").and_then(Expression::call).is_some_and(|it| it.name == "dynamic");
        let kind = if is_dynamic { TargetKind::Dylib } else { TargetKind::Objects };
        let index = modules.iter().position(|module| module.target.name == name).unwrap_or_else(|| {
            modules.push(Module { products: vec![name.to_owned()], ..self.empty(name, kind, Role::Library) });
            modules.len() - 1
        });
        let product = &mut modules[index];
        if product.role == Role::Library {
            product.target.kind = kind;
            let others =
                call.items("targets").iter().filter_map(Expression::text).filter(|target| *target != name);
            others.for_each(|target| product.link(Library::Package(target.to_owned())));
        }
    }

    fn folder_of(&self, name: &str, call: &Call, problems: &mut Vec<Problem>) -> Option<PathBuf> {
        if let Some(path) = call.text("path") {
            return self.context.find(&normalize(&self.folder.join(path)), self.path, problems);
        }
        let is_test = call.name == "testTarget";
        let parents = ["Tests", "Sources", "Source", "src", "srcs"].iter().skip(usize::from(!is_test));
        // The only target of a package may have `Sources` to itself.
        let shared = (!is_test && call.arguments.len() > 1).then(|| self.folder.join("Sources"));
        let has_files = |folder: &PathBuf| {
            self.context
                .tree
                .below(folder, |tree| &tree.sources)
                .iter()
                .any(|file| file.parent() == Some(folder))
        };
        let own = parents.map(|parent| self.folder.join(parent).join(name)).find(|folder| folder.is_dir());
        own.map(|folder| self.context.tree.listed_path(folder)).or(shared.filter(has_files))
    }

    fn compile_settings(&self, call: &Call, folder: &Path) -> CompileSettings {
        let Self { platform, deployment_target, .. } = *self;
        let mut settings = CompileSettings { platform, deployment_target, ..CompileSettings::default() };
        settings.defines.push(Define::Set("SWIFT_PACKAGE=1".to_owned()));
        settings.defines.extend(self.context.is_debug().then(|| Define::Set("DEBUG=1".to_owned())));
        flags::add_include_folder(&mut settings, folder, call.text("publicHeadersPath").unwrap_or("include"));
        let all =
            call.items("cSettings").iter().chain(call.items("cxxSettings")).filter_map(Expression::call);
        for setting in all.filter(|setting| self.applies(setting)) {
            match (setting.name.as_str(), setting.text("")) {
                ("define", Some(name)) => {
                    let define =
                        setting.text("to").map_or_else(|| name.to_owned(), |value| format!("{name}={value}"));
                    settings.defines.push(Define::Set(define));
                }
                ("headerSearchPath", Some(path)) => flags::add_include_folder(&mut settings, folder, path),
                ("unsafeFlags", _) => {
                    let words: Vec<_> =
                        setting.items("").iter().filter_map(Expression::text).map(str::to_owned).collect();
                    flags::apply_compiler_flags(&mut settings, self.folder, &words);
                }
                _ => {}
            }
        }
        settings
    }

    /// Whether the `.when(…)` among a call's arguments holds, if there is one.
    fn applies(&self, call: &Call) -> bool {
        let configuration = if self.context.is_debug() { "debug" } else { "release" };
        call.arguments.iter().filter_map(|(_, argument)| argument.call()).filter(|it| it.name == "when").all(
            |when| {
                let names =
                    |label| when.items(label).iter().filter_map(Expression::call).map(|it| it.name.as_str());
                let is_for_platform =
                    names("platforms").any(|name| flags::platform_named(name) == Some(self.platform));
                (is_for_platform || when.get("platforms").is_none())
                    && names("configuration").all(|it| it == configuration)
            },
        )
    }
}
