//! Expo's autolinking, as `expo-modules-autolinking` does it. The tables are in `rules/pods/expo.toml`.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::super::npm::{self, Package};
use super::super::ruby::{Invocation, Outcome, Value};
use super::super::spec::strings;
use super::{Evaluator, Phase, Session, node, podfile_methods};
use crate::catalog::pod_knowledge;
use crate::model::Platform;
use crate::project::disk::entries_of;
use crate::project::formats::description::version;
use crate::source::normalize;

type Packages = BTreeMap<String, PathBuf>;

pub fn call(ruby: &mut Evaluator<'_>, call: &Invocation<'_>) -> Outcome<Option<Value>> {
    if call.name != "use_expo_modules!" || ruby.host.phase != Phase::Podfile {
        return Ok(None);
    }
    use_expo_modules(&mut ruby.host, &ruby.heap.export(call.options()));
    Ok(Some(Value::Nil))
}

fn use_expo_modules(session: &mut Session<'_>, options: &Json) {
    let Some(app) = session.app_package() else { return };
    if npm::resolve(session.context, &app.folder, "expo").is_none() {
        session.cannot_list(npm::not_installed("expo", session.locked_version("expo")));
    }
    let mut packages = dependencies(session, &app);
    // Older releases take every module in `node_modules`, whether the app depends on it or not.
    if !walks_dependencies(session, &app) {
        let stores = app.folder.ancestors().filter(|folder| folder.join("package.json").is_file());
        stores.for_each(|folder| add_all_in(session, &folder.join("node_modules"), &mut packages));
    }
    let local = option(&app, "nativeModulesDir").as_str().unwrap_or("modules").to_owned();
    for folder in [vec![local], strings(option(&app, "searchPaths"))].concat() {
        add_all_in(session, &normalize(&app.folder.join(folder)), &mut packages);
    }
    let excluded = [strings(option(&app, "exclude")), strings(&options["exclude"])].concat();
    packages.retain(|name, _| !excluded.contains(name));

    let properties =
        read_if_present(session, &session.root.join("Podfile.properties.json")).unwrap_or_default();
    for folder in packages.values() {
        if link_module(session, folder) {
            link_companions(session, folder, &packages, &properties);
        }
    }
    let extra_pods =
        properties["apple.extraPods"].as_str().and_then(|json| serde_json::from_str::<Vec<Json>>(json).ok());
    for pod in extra_pods.iter().flatten() {
        if let Some(name) = pod["name"].as_str() {
            podfile_methods::add_pod(session, name, pod);
        }
    }
}

/// Expo's search for React Native's own kind of module also goes through the dependencies of dependencies.
pub fn adjust_community_modules(session: &Session<'_>, app: &Package, packages: &mut Packages) {
    if walks_dependencies(session, app) {
        packages.extend(dependencies(session, app));
    }
    let excluded = strings(option(app, "exclude"));
    packages.retain(|name, _| !excluded.contains(name));
}

fn walks_dependencies(session: &Session<'_>, app: &Package) -> bool {
    let sdk = || {
        let package =
            Package::read(session.context, &npm::resolve(session.context, &app.folder, "expo")?).ok()?;
        version(&package.version()?)
    };
    sdk().is_none_or(|(sdk, _)| sdk >= pod_knowledge().expo.walks_dependencies_since)
}

/// An option in `package.json`. That for Apple's platforms overrides the general one.
fn option<'p>(app: &'p Package, key: &str) -> &'p Json {
    let options = &app.manifest["expo"]["autolinking"];
    [&options["apple"][key], &options["ios"][key]]
        .into_iter()
        .find(|it| !it.is_null())
        .unwrap_or(&options[key])
}

/// The installed packages that the app depends on, directly or not. Of two copies, the nearer one counts.
fn dependencies(session: &Session<'_>, app: &Package) -> Packages {
    let mut packages = Packages::new();
    let mut pending = VecDeque::new();
    let mut visit = |package: &Package, keys: &[&str], pending: &mut VecDeque<PathBuf>| {
        let is_optional = |name: &&str| package.manifest["peerDependenciesMeta"][name]["optional"] == true;
        let peers = package.names_in(&["peerDependencies"]).into_iter().filter(|name| !is_optional(name));
        for name in package.names_in(keys).into_iter().chain(peers) {
            let is_tool = pod_knowledge()
                .expo
                .tools
                .iter()
                .any(|tool| name == tool || (tool.ends_with('/') && name.starts_with(tool)));
            if !is_tool
                && !packages.contains_key(name)
                && let Some(folder) = npm::resolve(session.context, &package.folder, name)
            {
                packages.insert(name.to_owned(), folder.clone());
                pending.push_back(folder);
            }
        }
    };
    visit(app, &["dependencies", "devDependencies"], &mut pending);
    while let Some(folder) = pending.pop_front() {
        if let Ok(package) = Package::read(session.context, &folder) {
            visit(&package, &["dependencies"], &mut pending);
        }
    }
    packages
}

/// Adds the modules in a folder, and in its `@scope` folders.
fn add_all_in(session: &Session<'_>, folder: &Path, packages: &mut Packages) {
    let is_scope =
        |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"@"));
    let entries = entries_of(folder).into_iter();
    let folders = entries.flat_map(|path| if is_scope(&path) { entries_of(&path) } else { vec![path] });
    for module in folders.filter(|module| module.join("expo-module.config.json").is_file()) {
        let name = module.strip_prefix(folder).unwrap_or(&module).to_string_lossy().into_owned();
        packages.entry(name).or_insert_with(|| session.context.tree.listed_path(module));
    }
}

fn read_if_present(session: &mut Session<'_>, path: &Path) -> Option<Json> {
    path.is_file()
        .then(|| npm::read_json(session.context, path))?
        .map_err(|problem| session.report(problem))
        .ok()
}

/// Links a package's pods, and tells whether it is a module for the app's platform.
fn link_module(session: &mut Session<'_>, folder: &Path) -> bool {
    let Some(config) = read_if_present(session, &folder.join("expo-module.config.json")) else {
        return false;
    };
    let platform = match session.platform {
        Platform::Macos => "macos",
        Platform::Tvos => "tvos",
        _ => "ios",
    };
    if !strings(&config["platforms"]).iter().any(|name| name == "apple" || name == platform) {
        return false;
    }
    let apple = config.get("apple").unwrap_or(&config["ios"]);
    let mut podspecs: Vec<_> =
        strings(&apple["podspecPath"]).iter().map(|path| normalize(&folder.join(path))).collect();
    if podspecs.is_empty() {
        podspecs = podspecs_one_down(folder);
    }
    let configurations = Vec::from_iter((apple["debugOnly"] == true).then(|| "Debug".to_owned()));
    podspecs.iter().for_each(|podspec| session.autolink(podspec, configurations.clone()));
    true
}

fn podspecs_one_down(folder: &Path) -> Vec<PathBuf> {
    entries_of(folder).iter().flat_map(|inner| node::podspecs_in(inner)).collect()
}

/// Links the pods that `spm.config.json` adds under a condition.
fn link_companions(session: &mut Session<'_>, folder: &Path, packages: &Packages, properties: &Json) {
    let Some(config) = read_if_present(session, &folder.join("spm.config.json")) else { return };
    for product in config["products"].as_array().into_iter().flatten() {
        let condition = &product["autolinkWhen"];
        let is_met = if let Some(pod) = condition["podName"].as_str() {
            packages.values().any(|package| package.join(format!("{pod}.podspec")).is_file())
        } else if let Some(package) = condition["npmPackage"].as_str() {
            packages.contains_key(package)
        } else {
            condition["podfileProperty"]
                .as_str()
                .is_some_and(|key| properties[key] != condition["disabledValue"])
        };
        if let Some(pod) = product["podName"].as_str().filter(|_| is_met) {
            let mut podspecs = [node::podspecs_in(folder), podspecs_one_down(folder)].concat();
            podspecs.retain(|podspec| podspec.file_stem().is_some_and(|stem| stem == pod));
            podspecs.iter().for_each(|podspec| session.autolink(podspec, Vec::new()));
        }
    }
}
