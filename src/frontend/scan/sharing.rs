//! Tells when one file under two settings is one unit: no define that it can look at differs.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::predefined::LIBRARY_MACROS;
use super::translation_unit::TranslationUnit;
use crate::model::{Arch, CompileSettings, Define, Language, Platform};
use crate::source::{FileId, Sources};

/// Stands for the deployment target among the names of defines.
const DEPLOYMENT_TARGET: &str = "_VERSION_MIN_REQUIRED";

/// The names that some settings define, and the files that mention them.
pub struct DefineMentions<'s> {
    sources: &'s Sources,
    /// Matches any of the names. It is `None` if they are too many, and then no unit is shared.
    pattern: Option<Regex>,
    in_files: Mutex<FxHashMap<FileId, Arc<OnceLock<Vec<&'s str>>>>>,
}

/// A value that is equal for two settings under which a file gives the same unit.
#[derive(PartialEq, Eq, Hash)]
pub struct SharingKey<'s> {
    target: (Platform, Arch, bool, Option<(u32, u32)>),
    language: Option<Language>,
    prefix_headers: &'s [std::path::PathBuf],
    includes: Vec<Arc<[FileId]>>,
    defines: Vec<&'s Define>,
}

impl<'s> DefineMentions<'s> {
    pub fn new(sources: &'s Sources, settings: impl Iterator<Item = &'s CompileSettings>) -> Self {
        let names: FxHashSet<&str> = settings.flat_map(|settings| &settings.defines).map(name_of).collect();
        let mut names: Vec<&str> =
            names.into_iter().filter(|name| !name.is_empty()).chain([DEPLOYMENT_TARGET]).collect();
        names.sort_unstable_by_key(|name| (std::cmp::Reverse(name.len()), *name));
        let alternatives: Vec<String> = names.into_iter().map(regex::escape).collect();
        Self { sources, pattern: Regex::new(&alternatives.join("|")).ok(), in_files: Mutex::default() }
    }

    /// The defines that any of `files` mentions.
    fn in_files(&self, files: &[FileId]) -> FxHashSet<&'s str> {
        let mut names = FxHashSet::default();
        for file in files {
            let known = self.in_files.lock().entry(*file).or_default().clone();
            names.extend(known.get_or_init(|| self.in_text(self.sources.text(*file).unwrap_or_default())));
        }
        names
    }

    pub fn sharing_key(
        &self,
        translation: &TranslationUnit<'s>,
        settings: &'s CompileSettings,
    ) -> Option<SharingKey<'s>> {
        self.pattern.as_ref()?;
        let mut names = self.in_files(&[translation.file]);
        for layer in translation.include_lists() {
            names.extend(layer.mentioned_defines.get_or_init(|| self.in_files(&layer.preprocessed.includes)));
        }
        names.extend(self.in_text(LIBRARY_MACROS));
        for define in &settings.defines {
            if let Define::Set(definition) = define {
                names.extend(self.in_text(&definition[name_of(define).len()..]));
            }
        }
        let deployment_target = settings.deployment_target.filter(|_| names.contains(DEPLOYMENT_TARGET));
        Some(SharingKey {
            target: (settings.platform, settings.arch, settings.without_arc, deployment_target),
            language: settings.language,
            prefix_headers: &settings.prefix_headers,
            includes: translation.include_lists().map(|layer| layer.preprocessed.includes.clone()).collect(),
            defines: settings.defines.iter().filter(|define| names.contains(name_of(define))).collect(),
        })
    }

    fn in_text(&self, text: &'s str) -> Vec<&'s str> {
        let mut names: Vec<_> = self
            .pattern
            .iter()
            .flat_map(|pattern| pattern.find_iter(text))
            .map(|found| found.as_str())
            .collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

fn name_of(define: &Define) -> &str {
    let (Define::Set(text) | Define::Unset(text)) = define;
    text.split(['=', '(']).next().unwrap_or(text)
}
