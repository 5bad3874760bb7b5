//! The packages that React Native links into an app: those that its `package.json` names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::context::Context;
use crate::model::Problem;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Package {
    dependencies: BTreeMap<String, IgnoredAny>,
    dev_dependencies: BTreeMap<String, IgnoredAny>,
}

/// The folders of the installed dependencies of the package that holds `folder`, by name.
pub fn dependencies(context: Context<'_>, folder: &Path, problems: &mut Vec<Problem>) -> Vec<PathBuf> {
    let Some(file) = folder.ancestors().map(|it| it.join("package.json")).find(|it| it.is_file()) else {
        return Vec::new();
    };
    let invalid = |cause: serde_json::Error| context.problem(&file, format!("is not valid: {cause}"));
    let package =
        context.read(&file).and_then(|text| serde_json::from_str::<Package>(&text).map_err(invalid));
    let mut package = package.map_err(|problem| problems.push(problem)).unwrap_or_default();
    package.dependencies.append(&mut package.dev_dependencies);
    let stores: Vec<_> =
        file.ancestors().map(|it| it.join("node_modules")).filter(|it| it.is_dir()).collect();
    let installed = |name: &String| stores.iter().map(|store| store.join(name)).find(|it| it.is_dir());
    package.dependencies.keys().filter_map(installed).map(|it| context.tree.listed_path(it)).collect()
}
