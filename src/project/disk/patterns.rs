//! The file patterns of a podspec.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::paths::sort_bytewise;
use super::spelling::spelling_on_disk;
use super::tree::Tree;
use crate::source::{is_glob, normalize, relative};

/// Patterns as CocoaPods reads them: `**`, `{h,m}`, any letter case, and a folder for its files.
pub struct Patterns {
    folder: PathBuf,
    /// The folder that each pattern starts with, before any wildcard.
    bases: Vec<PathBuf>,
    globs: GlobSet,
}

impl Patterns {
    /// A pattern that names a folder matches `below` in it: `*` for its own files, `**` for all.
    pub fn new(folder: &Path, patterns: &[String], below: &str) -> Result<Self, globset::Error> {
        let mut globs = GlobSetBuilder::new();
        let mut bases = Vec::new();
        for pattern in patterns {
            let pattern = normalize(Path::new(pattern.trim_start_matches('/')));
            let is_literal = |part: &&Path| !is_glob(&part.to_string_lossy());
            bases.extend(
                pattern.ancestors().skip(1).find(is_literal).map(|base| normalize(&folder.join(base))),
            );
            let names_files =
                pattern.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"*."));
            for pattern in (!names_files).then(|| pattern.join(below)).into_iter().chain([pattern]) {
                // Small letters on both sides are far quicker to compile than a glob that ignores case.
                let pattern = pattern.to_string_lossy().to_lowercase();
                globs.add(GlobBuilder::new(&pattern).literal_separator(true).empty_alternates(true).build()?);
            }
        }
        sort_bytewise(&mut bases);
        Ok(Self { folder: folder.to_owned(), bases, globs: globs.build()? })
    }

    pub fn matches(&self, path: &Path) -> bool {
        self.globs.is_match(relative(path, &self.folder).to_lowercase())
    }

    /// The matches among one of a tree's lists, in bytewise order.
    pub fn select(&self, tree: &Tree, list: fn(&Tree) -> &[PathBuf]) -> Vec<PathBuf> {
        let mut matches = Vec::new();
        for base in self.bases.iter().filter_map(|base| spelling_on_disk(base, tree)) {
            // A folder may be listed under another path, while the patterns spell this one.
            let listed = tree.listed_path(base.clone());
            let is_match =
                |path: &&PathBuf| self.matches(&base.join(path.strip_prefix(&listed).unwrap_or(path)));
            matches.extend(tree.below(&base, list).iter().filter(is_match).cloned());
        }
        sort_bytewise(&mut matches);
        matches
    }
}
