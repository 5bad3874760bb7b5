//! `Podfile.lock`, and its copy `Pods/Manifest.lock`, which says what is installed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::spec::pod_of;
use crate::model::Problem;
use crate::project::formats::conflicts;
use crate::project::formats::context::Context;
use crate::source::normalize;

#[derive(Default)]
pub struct Lockfile {
    /// The version of each pod.
    pub versions: BTreeMap<String, String>,
    /// What each pod or subspec depends on.
    pub needs: BTreeMap<String, Vec<String>>,
    /// What the Podfile asked for, in any target.
    pub requested: Vec<String>,
    /// The folders of the pods that have a `:path`.
    pub folders: BTreeMap<String, PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Document {
    #[serde(rename = "PODS")]
    pods: Option<Vec<Listed>>,
    #[serde(rename = "DEPENDENCIES")]
    requested: Option<Vec<String>>,
    #[serde(rename = "EXTERNAL SOURCES")]
    sources: Option<BTreeMap<String, Source>>,
}

/// `Pod (1.0)`, alone or with what it needs.
#[derive(Deserialize)]
#[serde(untagged)]
enum Listed {
    Alone(String),
    WithNeeds(BTreeMap<String, Vec<String>>),
}

#[derive(Deserialize)]
struct Source {
    #[serde(rename = ":path")]
    path: Option<PathBuf>,
}

impl Lockfile {
    /// `None` if the file is absent or is a problem. Its paths are relative to `folder`, which holds the Podfile.
    pub fn read(
        context: Context<'_>,
        path: &Path,
        folder: &Path,
        problems: &mut Vec<Problem>,
    ) -> Option<Self> {
        path.symlink_metadata().ok()?;
        let invalid =
            |cause: serde_norway::Error| context.problem(path, format!("is not a valid lock file: {cause}"));
        let text = conflicts::read_ours(context, path, problems);
        let lockfile = text.and_then(|text| Self::parse(&text, folder).map_err(invalid));
        lockfile.map_err(|problem| problems.push(problem)).ok()
    }

    pub fn parse(text: &str, folder: &Path) -> Result<Self, serde_norway::Error> {
        let document: Document = serde_norway::from_str(text)?;
        let mut lockfile = Self::default();
        for listed in document.pods.into_iter().flatten() {
            match listed {
                Listed::Alone(entry) => lockfile.add(&entry, &[]),
                Listed::WithNeeds(entries) => {
                    entries.iter().for_each(|(entry, needs)| lockfile.add(entry, needs))
                }
            }
        }
        lockfile.requested = document.requested.iter().flatten().map(|entry| name_in(entry)).collect();
        for (pod, source) in document.sources.into_iter().flatten() {
            lockfile.folders.extend(source.path.map(|path| (pod, normalize(&folder.join(path)))));
        }
        Ok(lockfile)
    }

    fn add(&mut self, entry: &str, needs: &[String]) {
        let name = name_in(entry);
        let version = entry[name.len()..].trim_matches([' ', '(', ')']);
        self.versions.insert(pod_of(&name).to_owned(), version.to_owned());
        self.needs.insert(name, needs.iter().map(|need| name_in(need)).collect());
    }
}

/// The name in `Pod/Sub (~> 1.0)`.
fn name_in(entry: &str) -> String {
    entry.split(" (").next().unwrap_or(entry).to_owned()
}
