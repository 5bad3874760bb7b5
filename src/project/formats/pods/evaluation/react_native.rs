//! React Native's helpers from `scripts/react_native_pods.rb`, and its autolinking. The tables are in
//! `rules/pods/react-native.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::super::npm::config::{self, Setting};
use super::super::npm::{self, Package};
use super::super::podfile::{Linkage, PodSource};
use super::super::ruby::{Invocation, Outcome, TableId, Value};
use super::super::spec::{Requirement, pod_of};
use super::{Evaluator, Phase, Session, expo, node, spec_methods};
use crate::catalog::{ReleaseCondition, pod_knowledge};
use crate::project::disk::{ManifestKind, Tree, stem_of};
use crate::project::formats::description::version;
use crate::source::normalize;

const PACKAGE: &str = "react-native";
const NEW_ARCHITECTURE: &str = "RCT_NEW_ARCH_ENABLED";

pub fn call(ruby: &mut Evaluator<'_>, call: &Invocation<'_>) -> Outcome<Option<Value>> {
    if !matches!(call.receiver, None | Some(Value::Namespace(_))) {
        return Ok(None);
    }
    let is_podfile = ruby.host.phase == Phase::Podfile;
    let uses_hermes =
        ruby.variable("USE_HERMES") != Some("0") && ruby.variable("USE_THIRD_PARTY_JSC") != Some("1");
    Ok(Some(match (call.name, spec_methods::attributes_of(call.argument(0))) {
        ("use_react_native!", _) if is_podfile => use_react_native(ruby, call.options()),
        ("use_native_modules!", _) if is_podfile => use_native_modules(ruby, call.argument(0)),
        // The sources stand in for the prebuilt core.
        ("podspec_sources", _) => call.argument(0),
        ("use_hermes", _) => Value::Flag(uses_hermes),
        ("js_engine_flags", _) => ruby.heap.text(if uses_hermes { "-DUSE_HERMES=1" } else { "" }),
        ("new_arch_enabled", _) => Value::Flag(ruby.variable(NEW_ARCHITECTURE) == Some("1")),
        ("install_modules_dependencies", Some(spec)) => install_modules_dependencies(ruby, spec),
        ("add_dependency", Some(spec)) => {
            spec_methods::add_dependency(ruby, spec, &ruby.heap.display(call.argument(1)));
            Value::Nil
        }
        ("spm_dependency", Some(spec)) => {
            spec_methods::append(ruby, spec, "swift_packages", ruby.heap.field(call.options(), "url"));
            Value::Nil
        }
        _ => return Ok(None),
    }))
}

/// Sets the environment for a podspec without an app: that of the installed release, or else of the newest.
pub fn assume_app(ruby: &mut Evaluator<'_>) {
    let folder = npm::resolve(ruby.host.context, &ruby.host.root, PACKAGE);
    set_environment(ruby, release_in(&ruby.host, folder.as_deref()));
}

/// The release as its minor version: 76 for 0.76.9.
fn release_in(session: &Session<'_>, folder: Option<&Path>) -> u32 {
    let installed = folder.and_then(|folder| Package::read(session.context, folder).ok()?.version());
    let written = installed.or_else(|| session.is_app().then(|| session.locked_version(PACKAGE)).flatten());
    match written.as_deref().and_then(version) {
        Some((0, minor)) => minor,
        _ => u32::MAX,
    }
}

fn holds(ruby: &Evaluator<'_>, condition: &ReleaseCondition, release: u32) -> bool {
    let has_value = |(name, value): (&String, &String)| ruby.variable(name) == Some(value);
    release >= condition.since
        && condition.before.is_none_or(|it| release < it)
        && condition.when.iter().all(has_value)
}

fn set_environment(ruby: &mut Evaluator<'_>, release: u32) {
    for variable in &pod_knowledge().react_native.environment {
        if holds(ruby, &variable.condition, release)
            && (variable.is_forced || ruby.variable(&variable.name).is_none())
        {
            ruby.set_variable(&variable.name, &variable.value);
        }
    }
}

fn use_react_native(ruby: &mut Evaluator<'_>, options: Value) -> Value {
    let session = &ruby.host;
    let given =
        ruby.heap.known(ruby.heap.field(options, "path")).map(|path| normalize(&session.root.join(path)));
    let given = given.filter(|folder| folder.is_dir()).map(|folder| session.context.tree.listed_path(folder));
    let folder = given.or_else(|| npm::resolve(session.context, &session.root, PACKAGE));
    let release = release_in(session, folder.as_deref());

    for (option, variable) in &pod_knowledge().react_native.options {
        if let Value::Flag(is_on) = ruby.heap.field(options, option) {
            ruby.set_variable(variable, if is_on { "1" } else { "0" });
        }
    }
    match ruby.host.podfile.linkage(ruby.host.current) {
        Linkage::StaticFramework => ruby.set_variable("USE_FRAMEWORKS", "static"),
        Linkage::DynamicFramework => ruby.set_variable("USE_FRAMEWORKS", "dynamic"),
        Linkage::StaticLibrary => {}
    }
    set_environment(ruby, release);
    add_defines(ruby, release);
    match folder {
        Some(folder) => {
            ruby.set_variable("REACT_NATIVE_PATH", &folder.to_string_lossy());
            add_own_pods(ruby, &folder, release);
        }
        None => ruby.host.cannot_list(npm::not_installed(PACKAGE, ruby.host.locked_version(PACKAGE))),
    }
    Value::Nil
}

/// These are the macros of `react_native_post_install`, which every app calls.
fn add_defines(ruby: &mut Evaluator<'_>, release: u32) {
    let is_debug = ruby.host.context.is_debug();
    let applying =
        pod_knowledge().react_native.defines.iter().filter(|it| holds(ruby, &it.condition, release));
    ruby.host.podfile.defines = applying.filter(|it| !(it.is_for_release_only && is_debug)).collect();
}

/// The helper names nearly every podspec in the package, so the table lists only the exceptions.
fn add_own_pods(ruby: &mut Evaluator<'_>, folder: &Path, release: u32) {
    let table = &pod_knowledge().react_native;
    let left_out = table.left_out.iter().filter(|it| holds(ruby, &it.condition, release));
    let left_out: Vec<_> = left_out.flat_map(|it| &it.pods).collect();
    let session = &mut ruby.host;
    for podspec in podspecs_below(session.context.tree, folder) {
        let pod = stem_of(&podspec);
        let is_downloaded = table.downloaded.iter().any(|it| podspec.starts_with(folder.join(it)));
        let is_wanted = match &session.lockfile {
            Some(lockfile) if is_downloaded => lockfile.versions.contains_key(&pod),
            _ => !left_out.contains(&&pod),
        };
        if !is_downloaded {
            session.offer(&pod, podspec.parent().unwrap_or(folder));
        } else if !is_wanted {
            session.podfile.sources.entry(pod.clone()).or_insert(PodSource::Generated);
        }
        if is_wanted {
            let subspecs: Vec<_> = table.subspecs.iter().filter(|it| pod_of(it) == pod).cloned().collect();
            let names = if subspecs.is_empty() { vec![pod] } else { subspecs };
            session.definition().pods.extend(names.into_iter().map(Requirement::new));
        }
    }
    for pod in &pod_knowledge().generated {
        session.podfile.sources.insert(pod.clone(), PodSource::Generated);
    }
}

fn podspecs_below(tree: &Tree, folder: &Path) -> Vec<PathBuf> {
    let walked = (!tree.covers(folder)).then(|| Tree::walk(&[folder.to_owned()], &[]));
    let manifests = walked.as_ref().unwrap_or(tree).manifests.iter();
    let is_inside = |path: &Path| path.strip_prefix(folder).is_ok_and(|it| !it.starts_with("node_modules"));
    let podspecs = manifests.filter(|(path, kind)| *kind == ManifestKind::Podspec && is_inside(path));
    podspecs
        .map(|(path, _)| path.clone())
        .filter(|path| path.extension().is_some_and(|it| it == "podspec"))
        .collect()
}

/// The define goes into two attributes, so that a podspec keeps it if it overwrites one of them.
fn install_modules_dependencies(ruby: &mut Evaluator<'_>, spec: TableId) -> Value {
    spec_methods::add_dependency(ruby, spec, "React-Core");
    if ruby.variable(NEW_ARCHITECTURE) == Some("1") {
        spec_methods::add_dependency(ruby, spec, "React-RCTFabric");
        let flag = ruby.heap.text(format!("-D{NEW_ARCHITECTURE}=1"));
        spec_methods::append(ruby, spec, "compiler_flags", flag);
        let settings = spec_methods::table_in(ruby, spec, "pod_target_xcconfig");
        spec_methods::append(ruby, settings, "OTHER_CPLUSPLUSFLAGS", flag);
    }
    Value::Nil
}

/// Links the podspec at the top of each of the app's packages. `command` may hand the search to Expo.
fn use_native_modules(ruby: &mut Evaluator<'_>, command: Value) -> Value {
    let asks_expo = ruby.heap.texts(command).iter().any(|word| word.contains("expo-modules-autolinking"));
    let session = &mut ruby.host;
    if let Some(app) = session.app_package() {
        let settings = settings_in(session, &app.folder);
        let mut packages = direct_dependencies(session, &app);
        if asks_expo {
            expo::adjust_community_modules(session, &app, &mut packages);
        }
        for setting in &settings {
            if let [.., dependencies, name, key] = &setting.keys[..]
                && (dependencies.as_str(), key.as_str()) == ("dependencies", "root")
            {
                packages.insert(name.clone(), normalize(&app.folder.join(setting.strings.join("/"))));
            }
        }
        packages.iter().for_each(|(name, folder)| link_package(session, name, folder, &settings));
    }
    let path = npm::resolve(session.context, &session.root, PACKAGE);
    let path = ruby
        .heap
        .text(path.as_deref().unwrap_or(Path::new("../node_modules/react-native")).to_string_lossy());
    ruby.heap.table([("reactNativePath", path)])
}

fn direct_dependencies(session: &mut Session<'_>, app: &Package) -> BTreeMap<String, PathBuf> {
    let needed = app.names_in(&["dependencies"]);
    let mut packages = BTreeMap::new();
    for name in app.names_in(&["dependencies", "devDependencies", "peerDependencies"]) {
        match npm::resolve(session.context, &app.folder, name) {
            Some(folder) => drop(packages.insert(name.to_owned(), folder)),
            None if needed.contains(name) => {
                session.cannot_list(npm::not_installed(name, session.locked_version(name)))
            }
            None => {}
        }
    }
    packages
}

fn settings_in(session: &Session<'_>, folder: &Path) -> Vec<Setting> {
    let mut files =
        ["js", "cjs", "mjs", "ts"].into_iter().map(|it| folder.join(format!("react-native.config.{it}")));
    let text = files.find(|file| file.is_file()).and_then(|file| session.context.read(&file).ok());
    text.map(|text| config::settings(&text)).unwrap_or_default()
}

fn link_package(session: &mut Session<'_>, name: &str, folder: &Path, app_settings: &[Setting]) {
    let podspecs = node::podspecs_in(folder);
    let namesake = podspecs.iter().find(|it| it.file_stem() == folder.file_name());
    let Some(podspec) = namesake.or(podspecs.first()) else { return };
    // React Native and its ports to other platforms are no modules.
    if name == PACKAGE || folder.join("React-Core.podspec").is_file() {
        return;
    }
    let own_settings = settings_in(session, folder);
    let setting = |last: &[&str]| {
        let ends_in = |setting: &Setting, start: &[&str]| {
            let keys: Vec<_> = setting.keys.iter().map(String::as_str).collect();
            keys.ends_with(&[start, &["platforms", "ios"], last].concat())
        };
        let of_app = app_settings.iter().find(|it| ends_in(it, &["dependencies", name]));
        of_app.or_else(|| own_settings.iter().find(|it| ends_in(it, &["dependency"])))
    };
    if !setting(&[]).is_some_and(|it| it.is_null) {
        session
            .autolink(podspec, setting(&["configurations"]).map(|it| it.strings.clone()).unwrap_or_default());
    }
}
