//! `loadlint.toml`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::catalog::Api;
use crate::model::{Define, TargetKind};

/// The validated settings. Paths and globs are relative to `folder`.
#[derive(Debug, Default)]
pub struct Config {
    /// The file that was read, if any.
    pub path: Option<PathBuf>,
    /// The file's folder, or the working folder.
    pub folder: PathBuf,
    pub exclude: globset::GlobSet,
    pub vendored: globset::GlobSet,
    pub defines: Vec<Define>,
    pub images: Vec<ImageConfig>,
    /// Method prefixes that count as prefixed even without an underscore.
    pub prefixes: Vec<String>,
    pub apis: Vec<Api>,
    pub budgets: Vec<Budget>,
    /// `None` turns a rule off.
    pub levels: BTreeMap<&'static str, Option<crate::finding::Severity>>,
}

#[derive(Debug)]
pub struct ImageConfig {
    pub name: String,
    pub kind: TargetKind,
    /// Paths or globs, in link order.
    pub sources: Vec<String>,
    /// Names of other images, in link order. They exist and form no cycle.
    pub deps: Vec<String>,
    pub objc_flag: bool,
    pub all_load: bool,
    /// Those of `deps` that are linked with `-force_load`.
    pub force_load: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Budget {
    /// `None` means each program.
    pub program: Option<String>,
    /// `None` means the program as a whole.
    pub owner: Option<String>,
    pub loads: Option<usize>,
    pub constructors: Option<usize>,
    pub realized_classes: Option<usize>,
    /// The line of its `[[budget]]` in the file.
    pub line: u32,
}
