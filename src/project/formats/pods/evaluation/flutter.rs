//! Flutter's plugins, as `podhelper.rb` adds them. Its plugin list and its symbolic links are seldom
//! committed, so the pub cache is searched by `pubspec.lock` too.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value as Json;

use super::super::npm::read_json;
use super::super::podfile::PodSource;
use super::super::ruby::{Invocation, Outcome, Value};
use super::super::spec::Requirement;
use super::{Evaluator, Phase, Session};
use crate::model::{Dependency, DependencyKind, Platform, Unseen};
use crate::project::disk::entries_of;
use crate::source::normalize;

const PLUGIN_LIST: &str = ".flutter-plugins-dependencies";
const FETCH: &str = "run `flutter pub get`";

/// The pods that stand for the engine, which Flutter's own tool links.
const ENGINES: [&str; 2] = ["Flutter", "FlutterMacOS"];

/// The packages of `pubspec.lock`, by name.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PubLock {
    #[serde(skip)]
    folder: PathBuf,
    packages: BTreeMap<String, Locked>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Locked {
    source: String,
    version: String,
    /// Where the package comes from. Its keys depend on the source.
    description: Json,
}

/// Flutter writes a Podfile only when it builds, and none if every plugin is a Swift package.
pub fn implied_podfile(project: &Path) -> Option<&'static str> {
    let is_flutter =
        project.ends_with("Runner.xcodeproj") && project.parent()?.with_file_name("pubspec.yaml").is_file();
    is_flutter.then_some("target 'Runner' do\n  use_frameworks!\n  flutter_install_all_ios_pods\nend\n")
}

pub fn call(ruby: &mut Evaluator<'_>, call: &Invocation<'_>) -> Outcome<Option<Value>> {
    let installs =
        ["flutter_install_all_ios_pods", "flutter_install_all_macos_pods", "flutter_install_plugin_pods"];
    if !installs.contains(&call.name) || ruby.host.phase != Phase::Podfile {
        return Ok(None);
    }
    add_plugins(&mut ruby.host);
    Ok(Some(Value::Nil))
}

/// The source of a pod that the Podfile or its lock file puts in one of Flutter's folders.
pub fn source_of(session: &Session<'_>, pod: &str, folder: &Path) -> Option<PodSource> {
    if ENGINES.contains(&pod) {
        return Some(PodSource::Generated);
    }
    let link = folder
        .ancestors()
        .find(|it| it.parent().is_some_and(|links| links.ends_with(".symlinks/plugins")))?;
    Some(plugin_source(session, link.file_name()?.to_str()?, None, folder.strip_prefix(link).ok()?))
}

fn app_folder<'s>(session: &'s Session<'_>) -> &'s Path {
    session.root.parent().unwrap_or(&session.root)
}

fn platform_folder(session: &Session<'_>) -> &'static str {
    if session.platform == Platform::Macos { "macos" } else { "ios" }
}

/// In a workspace, the lock file lies above the app.
fn pub_lock<'s>(session: &'s Session<'_>) -> &'s PubLock {
    let read = || {
        let folder = app_folder(session).ancestors().find(|folder| folder.join("pubspec.lock").is_file())?;
        let lock = serde_norway::from_str(&session.context.read(&folder.join("pubspec.lock")).ok()?).ok()?;
        Some(PubLock { folder: folder.to_owned(), ..lock })
    };
    session.pub_lock.get_or_init(|| read().unwrap_or_default())
}

fn add_plugins(session: &mut Session<'_>) {
    session.podfile.sources.extend(ENGINES.map(|engine| (engine.to_owned(), PodSource::Generated)));
    let path = app_folder(session).join(PLUGIN_LIST);
    let list = path.exists().then(|| read_json(session.context, &path));
    let plugins = match list.and_then(|list| list.map_err(|problem| session.report(problem)).ok()) {
        Some(list) => listed_plugins(session, &list),
        None => fetched_plugins(session),
    };
    for (name, source) in plugins {
        session.definition().pods.push(Requirement::new(&name));
        session.podfile.sources.insert(name, source);
    }
}

fn listed_plugins(session: &Session<'_>, list: &Json) -> Vec<(String, PodSource)> {
    let platform = platform_folder(session);
    // The generated package links the plugins that are Swift packages. Until it exists, their pods stand in.
    let uses_packages =
        session.root.join("Flutter/ephemeral/Packages/FlutterGeneratedPluginSwiftPackage").is_dir()
            && [&list["swift_package_manager_enabled"], &list["swift_package_manager_enabled"][platform]]
                .contains(&&Json::Bool(true));
    let mut plugins = Vec::new();
    for plugin in list["plugins"][platform].as_array().into_iter().flatten() {
        let Some(name) = plugin["name"].as_str().filter(|_| plugin["native_build"] != false) else {
            continue;
        };
        let inner = if plugin["shared_darwin_source"] == true { "darwin" } else { platform };
        let source = plugin_source(session, name, plugin["path"].as_str(), Path::new(inner));
        let is_package =
            matches!(&source, PodSource::Folder(it, _) if it.join(name).join("Package.swift").is_file());
        if !(uses_packages && is_package) {
            plugins.push((name.to_owned(), source));
        }
    }
    plugins
}

/// Without the list, a plugin is a package that has a podspec of its own name.
fn fetched_plugins(session: &mut Session<'_>) -> Vec<(String, PodSource)> {
    let packages = &pub_lock(session).packages;
    let mut is_whole = !packages.is_empty();
    let mut plugins = Vec::new();
    for (name, _) in packages.iter().filter(|(_, package)| package.source != "sdk") {
        let Some(folder) = package_folder(session, name, None) else {
            is_whole = false;
            continue;
        };
        let has_podspec = |inner: &&str| folder.join(inner).join(format!("{name}.podspec")).is_file();
        let inner = ["darwin", platform_folder(session)].into_iter().find(has_podspec);
        plugins
            .extend(inner.map(|inner| (name.clone(), plugin_source(session, name, None, Path::new(inner)))));
    }
    if !is_whole {
        session.cannot_list(
            Unseen::files("Flutter's plugins", "packages that are not fetched").with_next_step(FETCH),
        );
    }
    plugins
}

/// `inner` is the folder of the package that holds the pod.
fn plugin_source(session: &Session<'_>, name: &str, listed: Option<&str>, inner: &Path) -> PodSource {
    let locked = pub_lock(session).packages.get(name);
    let in_path =
        || Path::new(listed?).file_name()?.to_str()?.strip_prefix(name)?.strip_prefix('-').map(str::to_owned);
    let version = locked.map(|it| it.version.clone()).or_else(in_path);
    let dependency = Dependency { version, ..Dependency::new(name, DependencyKind::Pub) };
    let Some(folder) = package_folder(session, name, listed) else {
        let unseen = Unseen::dependency(dependency, "a Flutter plugin that is not fetched");
        return PodSource::Missing(unseen.with_next_step(FETCH));
    };
    let is_own = locked.is_some_and(|it| it.source == "path");
    PodSource::Folder(folder.join(inner), (!is_own).then_some(dependency))
}

/// The list may have been written on another machine, so each place is tried in turn.
fn package_folder(session: &Session<'_>, name: &str, listed: Option<&str>) -> Option<PathBuf> {
    let app = app_folder(session);
    let links = [".symlinks", "Flutter/ephemeral/.symlinks"]
        .map(|it| session.root.join(it).join("plugins").join(name));
    let lock = pub_lock(session);
    let locked = lock.packages.get(name).map(|it| locked_folders(&lock.folder, name, it)).unwrap_or_default();
    let candidates = listed.map(|path| app.join(path)).into_iter().chain(locked).chain(links);
    let found = candidates.map(|folder| normalize(&folder)).find(|folder| folder.is_dir())?;
    Some(session.context.tree.listed_path(found))
}

fn locked_folders(lock_folder: &Path, name: &str, package: &Locked) -> Vec<PathBuf> {
    let home_cache = || std::env::home_dir().map(|home| home.join(".pub-cache"));
    let cache = std::env::var_os("PUB_CACHE").map(PathBuf::from).or_else(home_cache).unwrap_or_default();
    let text = |key: &str| package.description[key].as_str().unwrap_or_default();
    match package.source.as_str() {
        "path" => vec![lock_folder.join(text("path"))],
        "hosted" => {
            let hosts = entries_of(&cache.join("hosted"));
            hosts.iter().map(|host| host.join(format!("{name}-{}", package.version))).collect()
        }
        "git" => {
            let repository = text("url").trim_end_matches('/').rsplit('/').next().unwrap_or_default();
            let checkout = format!("{}-{}", repository.trim_end_matches(".git"), text("resolved-ref"));
            vec![cache.join("git").join(checkout).join(text("path"))]
        }
        _ => Vec::new(),
    }
}
