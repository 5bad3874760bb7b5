//! Capacitor. `cap update` writes its plugins into the Podfile, so they need no search. It also copies
//! the app's Cordova plugins into pods, in a folder that is seldom committed.

use super::super::npm;
use super::super::podfile::PodSource;
use super::Session;
use crate::model::{Dependency, DependencyKind, Unseen};

const COPIES: &str = "capacitor-cordova-ios-plugins";
/// The pod that most Cordova plugins go into. The others are for static ones and for resources.
const MAIN_POD: &str = "CordovaPlugins";

/// The copies are dependencies. Where they have not been made, the plugins in `node_modules` stand in.
pub fn stand_in_for_plugins(session: &mut Session<'_>) {
    let copies = session.podfile.sources.iter().filter_map(|(pod, source)| match source {
        PodSource::Folder(folder, _) if folder.ends_with(COPIES) => Some((pod.clone(), folder.clone())),
        _ => None,
    });
    let mut copies: Vec<_> = copies.collect();
    copies.sort_by_key(|(pod, _)| (pod != MAIN_POD, pod.clone()));
    for (index, (pod, folder)) in copies.into_iter().enumerate() {
        let source = match index {
            _ if folder.is_dir() => {
                PodSource::Folder(folder, Some(Dependency::new(&pod, DependencyKind::Pod)))
            }
            0 => installed_plugins(session),
            _ => PodSource::Generated,
        };
        session.podfile.sources.insert(pod, source);
    }
}

/// A package that is a Capacitor plugin too is linked as one.
fn installed_plugins(session: &mut Session<'_>) -> PodSource {
    let mut plugins = Vec::new();
    if let Some(app) = session.app_package() {
        for name in app.names_in(&["dependencies", "devDependencies"]) {
            let Some(folder) = npm::resolve(session.context, &app.folder, name) else { continue };
            let manifest = folder.join("plugin.xml");
            let package =
                manifest.is_file().then(|| npm::Package::read(session.context, &folder).ok()).flatten();
            if let Some(package) = package.filter(|package| package.manifest["capacitor"].is_null()) {
                plugins.push((manifest, npm::dependency(name, package.version())));
            }
        }
    }
    if plugins.is_empty() {
        let unseen = Unseen::files(COPIES, "Cordova plugins that have not been copied");
        return PodSource::Missing(unseen.with_next_step("run `npx cap sync`"));
    }
    PodSource::Plugins(plugins)
}
