//! `Package.resolved`, in versions 1 to 3 of its format.

use std::fmt;
use std::path::Path;

use serde::Deserialize;

use crate::model::Problem;
use crate::project::formats::conflicts;
use crate::project::formats::context::Context;
use crate::project::formats::description::PackageName;

pub struct Pin {
    pub name: PackageName,
    pub state: PackageState,
}

/// Which state of a package is pinned or checked out. A package from a registry has no revision.
#[derive(Clone, Default, Deserialize)]
pub struct PackageState {
    pub version: Option<String>,
    pub revision: Option<String>,
}

impl PackageState {
    /// The version, or the revision of a package that follows a branch.
    pub fn label(&self) -> Option<String> {
        self.version.clone().or_else(|| self.revision.clone())
    }

    /// Whether two states are known to be different.
    pub fn differs_from(&self, other: &Self) -> bool {
        match (
            self.revision.as_ref().zip(other.revision.as_ref()),
            self.version.as_ref().zip(other.version.as_ref()),
        ) {
            (Some((own, other)), _) | (None, Some((own, other))) => !own.eq_ignore_ascii_case(other),
            (None, None) => false,
        }
    }
}

impl fmt::Display for PackageState {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.version, &self.revision) {
            (Some(version), Some(revision)) => write!(formatter, "{version} ({revision:.7})"),
            (Some(version), None) => write!(formatter, "{version}"),
            (None, Some(revision)) => write!(formatter, "revision {revision:.7}"),
            (None, None) => write!(formatter, "an unknown revision"),
        }
    }
}

#[derive(Deserialize)]
struct PinsFile {
    pins: Option<Vec<WrittenPin>>,
    /// Version 1 keeps its pins one level down.
    object: Option<Box<PinsFile>>,
}

#[derive(Deserialize)]
struct WrittenPin {
    #[serde(default)]
    identity: String,
    /// Empty for a package from a registry.
    #[serde(default, alias = "repositoryURL")]
    location: String,
    #[serde(default)]
    state: PackageState,
}

pub fn read(context: Context<'_>, path: &Path, problems: &mut Vec<Problem>) -> Vec<Pin> {
    let invalid = |cause| context.problem(path, format!("is not a valid list of pinned packages: {cause}"));
    let pins = conflicts::read_ours(context, path, problems).and_then(|text| parse(&text).map_err(invalid));
    pins.unwrap_or_else(|problem| {
        problems.push(problem);
        Vec::new()
    })
}

fn parse(text: &str) -> Result<Vec<Pin>, String> {
    let file: PinsFile = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let pins = file.pins.or_else(|| file.object?.pins).ok_or("it has no `pins`")?;
    let pin = |WrittenPin { identity, location, state }| Pin {
        name: PackageName::at(if location.is_empty() { &identity } else { &location }),
        state,
    };
    Ok(pins.into_iter().map(pin).collect())
}
