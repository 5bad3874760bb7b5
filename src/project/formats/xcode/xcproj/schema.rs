//! The parts of `project.xcproj` that decide what is compiled and linked. The keys are those of
//! apple/xcode-project-format.

use std::collections::BTreeMap;

use plist::Dictionary;
use serde::Deserialize;
use serde::de::IgnoredAny;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct JsonProject {
    pub files: Vec<Reference>,
    #[serde(default)]
    pub default_configuration: String,
    #[serde(default)]
    pub configurations: Vec<Configuration>,
    #[serde(default)]
    pub build_settings: Dictionary,
    #[serde(default)]
    pub targets: Vec<JsonTarget>,
    #[serde(default)]
    pub packages: Vec<Package>,
    #[serde(default)]
    pub imported_products: Vec<ImportedProduct>,
}

/// A file, a group of references, or a synchronized folder.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Reference {
    pub kind: Option<String>,
    pub id: Option<String>,
    pub path: String,
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub file_type: Option<String>,
    pub children: Vec<Reference>,
    /// For a file, the build phases that take it. For a folder, the names of its targets.
    pub target_membership: Vec<Membership>,
    pub membership_exceptions: Vec<ExceptionSet>,
    pub file_types: BTreeMap<String, String>,
    pub opaque_folders: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Membership {
    Plain(Pointer),
    #[serde(rename_all = "kebab-case")]
    Detailed {
        build_phase: Pointer,
        #[serde(default)]
        platforms: Vec<String>,
        arguments: Option<String>,
    },
}

impl Membership {
    pub fn pointer(&self) -> &Pointer {
        match self {
            Self::Plain(pointer) | Self::Detailed { build_phase: pointer, .. } => pointer,
        }
    }
}

/// The files of a folder that one target, or one build phase, treats differently.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct ExceptionSet {
    pub target: Option<String>,
    pub build_phase: Option<Pointer>,
    /// The two keys only tell readers which way the exception goes. Either reverses the folder's membership.
    #[serde(rename = "exclusions", alias = "inclusions")]
    pub reversed: Vec<String>,
    pub compiler_flags: BTreeMap<String, String>,
    pub platforms: BTreeMap<String, Vec<String>>,
}

/// Points to a reference or a build phase: `id:…`, names joined by `/`, or a list of names that hold a `/`.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Pointer {
    Text(String),
    Names(Vec<PointerName>),
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum PointerName {
    Plain(String),
    Escaped { name: String },
}

impl Pointer {
    pub fn id(&self) -> Option<&str> {
        match self {
            Self::Text(text) => text.strip_prefix("id:"),
            Self::Names(_) => None,
        }
    }

    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Text(text) => text.split('/').collect(),
            Self::Names(names) => names
                .iter()
                .map(|(PointerName::Plain(name) | PointerName::Escaped { name })| name.as_str())
                .collect(),
        }
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Configuration {
    Plain(String),
    Detailed { name: String, file: Option<SettingsFile> },
}

impl Configuration {
    pub fn name(&self) -> &str {
        match self {
            Self::Plain(name) | Self::Detailed { name, .. } => name,
        }
    }

    pub fn file(&self) -> Option<&SettingsFile> {
        match self {
            Self::Plain(_) => None,
            Self::Detailed { file, .. } => file.as_ref(),
        }
    }
}

/// An xcconfig: a reference of its own, or a file in a synchronized folder.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum SettingsFile {
    Listed(Pointer),
    #[serde(rename_all = "kebab-case")]
    InFolder {
        anchor: Pointer,
        relative_path: Pointer,
    },
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct JsonTarget {
    pub name: String,
    pub kind: Option<String>,
    pub product: Option<Pointer>,
    #[serde(alias = "full-product-type")]
    pub product_type: Option<String>,
    pub specialized_configurations: Vec<Configuration>,
    pub build_phases: Vec<BuildPhase>,
    pub package_product_members: Vec<PackageProduct>,
    pub build_settings: Dictionary,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum BuildPhase {
    WithId {
        kind: String,
        id: String,
    },
    /// A phase that files refer to by its kind.
    Other(IgnoredAny),
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct PackageProduct {
    pub package: Option<String>,
    pub product_name: String,
    pub build_phase: Membership,
}

/// A remote package has a `repository`, and a local one a `path`.
#[derive(Deserialize)]
pub struct Package {
    pub repository: Option<String>,
    pub path: Option<String>,
}

/// What a target of another project builds.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct ImportedProduct {
    #[serde(alias = "name")]
    pub path: String,
    pub project: Pointer,
    pub product_id: String,
    #[serde(default)]
    pub target_membership: Vec<Membership>,
}
