//! The knowledge under `rules/`, embedded in the binary.

use serde::Deserialize;

/// A call that is hazardous before `main`: a C function, or messages to a class.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Api {
    pub kind: ApiKind,
    /// C functions. A `*` in a name stands for any text.
    #[serde(default)]
    pub functions: Vec<String>,
    /// Receivers, with their subclasses. Empty means any receiver that is not known to be the project's.
    #[serde(default)]
    pub classes: Vec<String>,
    /// Selectors, with `+` or `-` where the side matters. A `*` stands for any text.
    #[serde(default)]
    pub selectors: Vec<String>,
    /// Selectors that the patterns match but that are harmless.
    #[serde(default)]
    pub except: Vec<String>,
    /// Completes "+[Store load] … before main": `reads user defaults`.
    pub does: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ApiKind {
    Blocking,
    Concurrency,
    Ui,
    Io,
    ClassScan,
}
