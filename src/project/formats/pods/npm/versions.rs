//! The versions of an app's npm packages, for when they are not installed.

use std::path::Path;

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::{Package, read_json};
use crate::project::formats::context::Context;

/// What `package.json` pins exactly, and what the lock file of npm, Yarn or pnpm says.
#[derive(Default)]
pub struct LockedVersions(FxHashMap<String, String>);

impl LockedVersions {
    /// A lock file that cannot be read only leaves versions unknown.
    pub fn read(context: Context<'_>, app: &Package) -> Self {
        let mut versions = Self::default();
        for (name, wanted) in ranges(app) {
            let is_exact =
                wanted.starts_with(|it: char| it.is_ascii_digit()) && wanted.matches('.').count() >= 2;
            if is_exact && !wanted.contains([' ', 'x', '*']) {
                versions.0.insert(name.to_owned(), wanted.to_owned());
            }
        }
        // In a workspace, the lock file lies above the app.
        for folder in app.folder.ancestors() {
            let member = app.folder.strip_prefix(folder).unwrap_or(folder);
            if let Ok(lock) = read_json(context, &folder.join("package-lock.json")) {
                versions.add_npm(&lock, member);
            } else if let Ok(lock) = context.read(&folder.join("yarn.lock")) {
                versions.add_yarn(&lock, app);
            } else if let Ok(lock) = context.read(&folder.join("pnpm-lock.yaml")) {
                versions.add_pnpm(&serde_norway::from_str(&lock).unwrap_or_default(), member);
            } else {
                continue;
            }
            break;
        }
        versions
    }

    pub fn get(&self, name: &str) -> Option<String> {
        self.0.get(name).cloned()
    }

    fn add_npm(&mut self, lock: &Json, member: &Path) {
        let old_format = lock["dependencies"].as_object().into_iter().flatten();
        self.add_all(old_format.map(|(name, package)| (name.as_str(), package)));
        for store in [Path::new("node_modules"), &member.join("node_modules")] {
            let packages = lock["packages"].as_object().into_iter().flatten();
            self.add_all(
                packages
                    .filter_map(|(path, it)| Some((Path::new(path).strip_prefix(store).ok()?.to_str()?, it))),
            );
        }
    }

    fn add_pnpm(&mut self, lock: &Json, member: &Path) {
        let importer = &lock["importers"][member.to_str().filter(|it| !it.is_empty()).unwrap_or(".")];
        let all = lock["packages"].as_object().into_iter().flatten();
        for (name, version) in
            all.filter_map(|(key, _)| key.trim_start_matches('/').split('(').next()?.rsplit_once('@'))
        {
            self.0.insert(name.to_owned(), version.to_owned());
        }
        let direct =
            [lock, importer].into_iter().flat_map(|it| [&it["dependencies"], &it["devDependencies"]]);
        self.add_all(
            direct.filter_map(Json::as_object).flatten().map(|(name, package)| (name.as_str(), package)),
        );
    }

    /// pnpm appends a package's peers to its version, in parentheses.
    fn add_all<'j>(&mut self, packages: impl Iterator<Item = (&'j str, &'j Json)>) {
        for (name, package) in packages {
            let version = package["version"].as_str().and_then(|version| version.split('(').next());
            self.0.extend(version.map(|version| (name.to_owned(), version.to_owned())));
        }
    }

    /// An entry is a line of `name@range`s, then an indented `version`. That for the app's own range wins.
    fn add_yarn(&mut self, lock: &str, app: &Package) {
        let wanted: FxHashMap<_, _> = ranges(app).collect();
        let mut heading = "";
        for line in lock.lines() {
            if !line.starts_with(' ') {
                heading = line.trim_end_matches(':');
            }
            let Some(version) = line.strip_prefix("  version") else { continue };
            for request in heading.split(", ").map(|request| request.trim_matches('"')) {
                let Some((at, _)) = request.match_indices('@').find(|(at, _)| *at > 0) else { continue };
                let (name, range) = (&request[..at], request[at + 1..].trim_start_matches("npm:"));
                if wanted.get(name) == Some(&range) || !self.0.contains_key(name) {
                    self.0.insert(name.to_owned(), version.trim_matches([':', ' ', '"']).to_owned());
                }
            }
        }
    }
}

/// The version that the app asks for of each of its dependencies.
fn ranges(app: &Package) -> impl Iterator<Item = (&str, &str)> {
    let tables =
        ["devDependencies", "dependencies"].into_iter().filter_map(|key| app.manifest[key].as_object());
    tables.flatten().filter_map(|(name, range)| Some((name.as_str(), range.as_str()?)))
}
