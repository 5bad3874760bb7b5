//! npm packages, found as node finds them.

pub mod config;
mod versions;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

pub use self::versions::LockedVersions;
use crate::model::{Dependency, DependencyKind, Problem, Unseen};
use crate::project::formats::context::Context;

/// A folder with its `package.json`.
pub struct Package {
    pub folder: PathBuf,
    pub manifest: Json,
}

impl Package {
    pub fn read(context: Context<'_>, folder: &Path) -> Result<Self, Problem> {
        Ok(Self { folder: folder.to_owned(), manifest: read_json(context, &folder.join("package.json"))? })
    }

    /// The folder of the innermost package that holds `folder`.
    pub fn folder_around(folder: &Path) -> Option<&Path> {
        folder.ancestors().find(|it| it.join("package.json").is_file())
    }

    pub fn version(&self) -> Option<String> {
        self.manifest["version"].as_str().map(str::to_owned)
    }

    /// The names under keys such as `dependencies`.
    pub fn names_in(&self, keys: &[&str]) -> BTreeSet<&str> {
        let tables = keys.iter().filter_map(|key| self.manifest[key].as_object());
        tables.flat_map(|table| table.keys().map(String::as_str)).collect()
    }
}

pub fn read_json(context: Context<'_>, path: &Path) -> Result<Json, Problem> {
    let invalid = |cause: serde_json::Error| context.problem(path, format!("is not valid: {cause}"));
    serde_json::from_str(&context.read(path)?).map_err(invalid)
}

/// The folder in which code in `from` finds a package. A link is followed, since pnpm keeps a package's
/// own dependencies beside its real folder.
pub fn resolve(context: Context<'_>, from: &Path, name: &str) -> Option<PathBuf> {
    let found = from.ancestors().map(|it| it.join("node_modules").join(name)).find(|it| it.is_dir())?;
    let listed = context.tree.listed_path(found);
    if listed.is_symlink() && !context.tree.covers(&listed) {
        listed.canonicalize().ok()
    } else {
        Some(listed)
    }
}

/// The package of a `node_modules` that holds `path`, with its folder. One that holds `app` too is the user's own.
pub fn holder<'p>(path: &'p Path, app: &Path) -> Option<(String, &'p Path)> {
    path.ancestors().take_while(|folder| !app.starts_with(folder)).find_map(|folder| {
        let (name, parent) = (folder.file_name()?.to_str()?, folder.parent()?);
        match parent.file_name()?.to_str()? {
            "node_modules" => Some((name.to_owned(), folder)),
            scope if scope.starts_with('@') && parent.parent()?.ends_with("node_modules") => {
                Some((format!("{scope}/{name}"), folder))
            }
            _ => None,
        }
    })
}

pub fn dependency(name: &str, version: Option<String>) -> Dependency {
    Dependency { version, ..Dependency::new(name, DependencyKind::Npm) }
}

pub fn not_installed(name: &str, version: Option<String>) -> Unseen {
    Unseen::dependency(dependency(name, version), "an npm package that is not installed")
        .with_next_step("run `npm install`")
}
