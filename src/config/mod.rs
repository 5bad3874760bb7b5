//! `loadlint.toml`: where it is, what it may say, and what it means.

mod discover;
mod error;
mod globs;
mod images;
mod schema;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use globset::GlobSet;

pub use self::discover::{discover, only_one_below};
pub use self::error::Error;
use crate::catalog::{self, Api};
use crate::finding::Severity;
use crate::model::{Arch, Define, Linker, Platform, TargetKind};
use crate::source::Sources;

/// The validated settings. Paths and globs are relative to `folder`.
#[derive(Debug, Default)]
pub struct Config {
    /// The file that was read, if any.
    pub path: Option<PathBuf>,
    /// The file's folder, or the working folder.
    pub folder: PathBuf,
    pub exclude: GlobSet,
    pub vendored: GlobSet,
    pub defines: Vec<Define>,
    /// Folders that hold checkouts of Swift packages, absolute and normalized.
    pub package_folders: Vec<PathBuf>,
    pub images: Vec<ImageConfig>,
    /// Method prefixes that count as prefixed even without an underscore.
    pub prefixes: Vec<String>,
    pub apis: Vec<Api>,
    pub budgets: Vec<Budget>,
    /// The level that `[rules]` gives each rule. `None` turns the rule off.
    pub levels: BTreeMap<&'static str, Option<Severity>>,
    pub ignores: Vec<Ignore>,
    /// The baseline's path, absolute and normalized.
    pub baseline: Option<PathBuf>,
    /// Whether notes are left out when a baseline is recorded.
    pub baseline_omits_notes: bool,
    pub fail_on_incomplete: bool,
    /// What describes the operating system, as absolute and normalized paths.
    pub system: Vec<PathBuf>,
    pub linker: Option<Linker>,
    pub platform: Option<Platform>,
    pub arch: Option<Arch>,
}

impl Config {
    pub fn load(path: &Path, sources: &Sources) -> Result<Self, Error> {
        let file = sources.id(path);
        let name = sources.name(file);
        let text = sources.text(file).map_err(|cause| Error::Unreadable(format!("{name} {cause}")))?;
        schema::parse(text, path, |offset| sources.line_of(file, offset as u32))
            .map_err(|mistake| mistake.in_file(file, sources))
    }

    pub fn without_file(working_folder: &Path) -> Self {
        Self { folder: working_folder.to_owned(), ..Self::default() }
    }

    /// The folder of the file, if one was read.
    pub fn file_folder(&self) -> Option<&Path> {
        self.path.as_deref()?.parent()
    }

    /// Whether a rule runs: as the settings say, else as its page does.
    pub fn is_enabled(&self, rule: &str) -> bool {
        match self.levels.get(rule) {
            Some(level) => level.is_some(),
            None => catalog::rule(rule).is_none_or(|page| page.is_default),
        }
    }
}

/// Rules that are not reported in some files.
#[derive(Debug)]
pub struct Ignore {
    pub paths: GlobSet,
    /// The rules that are ignored. `None` means every rule.
    pub rules: Option<Vec<&'static str>>,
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
    /// The program that is limited. `None` means each program.
    pub program: Option<String>,
    /// The owner that is limited. `None` means the program as a whole.
    pub owner: Option<String>,
    pub loads: Option<usize>,
    pub constructors: Option<usize>,
    pub realized_classes: Option<usize>,
    /// The line of its `[[budget]]` in the file.
    pub line: u32,
}
