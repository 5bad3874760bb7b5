//! Finds the files that a manifest names, as a Mac's file system would.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use unicode_normalization::UnicodeNormalization;

use super::description::Context;
use super::walk::{self, Tree};
use crate::model::Problem;
use crate::source::{is_glob, is_listed, normalize, relative};

/// The path under which a file or folder is on disk. Wrong letter case is a problem of `manifest`.
pub fn find(
    context: Context<'_>,
    path: &Path,
    manifest: &Path,
    problems: &mut Vec<Problem>,
) -> Option<PathBuf> {
    let listed = context.tree.listed_path(path.to_owned());
    if is_listed(&context.tree.sources, &listed) {
        return Some(listed);
    }
    // Where the file system ignores case, a file that exists may still be listed under another spelling.
    let should_be_listed = context.tree.covers(&listed) && super::kind::is_source(&listed);
    if !should_be_listed && listed.exists() {
        return Some(listed);
    }
    let found = respell(path, context.tree)?;
    let (written, real) = (context.sources.display(path), context.sources.display(&found));
    if !written.nfc().eq(real.nfc()) {
        let message = format!("names {written}, which differs in letter case from the file {real}");
        problems.push(context.problem(manifest, message));
    }
    Some(context.tree.listed_path(found))
}

fn respell(path: &Path, tree: &Tree) -> Option<PathBuf> {
    if !walk::under(&tree.sources, path).is_empty() || tree.roots().iter().any(|root| root.starts_with(path))
    {
        return Some(path.to_owned());
    }
    let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return Some(path.to_owned()) };
    let parent =
        if !tree.covers(parent) && parent.is_dir() { parent.to_owned() } else { respell(parent, tree)? };
    let folded = |name: &OsStr| name.to_string_lossy().nfc().flat_map(char::to_lowercase).collect::<String>();
    let wanted = folded(name);
    let names = std::fs::read_dir(&parent).ok()?.filter_map(|entry| Some(entry.ok()?.file_name()));
    let alike = names.filter(|other| {
        if other.is_ascii() && name.is_ascii() {
            other.eq_ignore_ascii_case(name)
        } else {
            folded(other) == wanted
        }
    });
    Some(parent.join(alike.min_by_key(|other| (other != name, other.clone()))?))
}

/// Patterns as CocoaPods reads them: `**`, `{h,m}`, any letter case, and a folder for its files.
pub struct Patterns {
    folder: PathBuf,
    /// For each pattern, the folder that it starts with.
    bases: Vec<PathBuf>,
    globs: GlobSet,
}

impl Patterns {
    /// `below` is what a pattern that names a folder takes from it: `*` or `**`.
    pub fn new(folder: &Path, patterns: &[String], below: &str) -> Result<Self, globset::Error> {
        let mut globs = GlobSetBuilder::new();
        let mut bases = Vec::new();
        for pattern in patterns {
            let pattern = normalize(Path::new(pattern.trim_start_matches('/')));
            let is_literal = |part: &&Path| !is_glob(&part.to_string_lossy());
            bases.extend(
                pattern.ancestors().skip(1).find(is_literal).map(|base| normalize(&folder.join(base))),
            );
            for pattern in [pattern.join(below), pattern] {
                let pattern = pattern.to_string_lossy();
                let mut glob = GlobBuilder::new(&pattern);
                globs
                    .add(glob.literal_separator(true).case_insensitive(true).empty_alternates(true).build()?);
            }
        }
        walk::sort_bytewise(&mut bases);
        Ok(Self { folder: folder.to_owned(), bases, globs: globs.build()? })
    }

    pub fn matches(&self, path: &Path) -> bool {
        self.globs.is_match(relative(path, &self.folder))
    }

    /// The matches among one of a tree's lists, in bytewise order.
    pub fn select(&self, tree: &Tree, list: fn(&Tree) -> &[PathBuf]) -> Vec<PathBuf> {
        let mut matches = Vec::new();
        for base in self.bases.iter().filter_map(|base| respell(base, tree)) {
            // A folder may be listed under another path, while the patterns spell this one.
            let listed = tree.listed_path(base.clone());
            let is_match =
                |path: &&PathBuf| self.matches(&base.join(path.strip_prefix(&listed).unwrap_or(path)));
            matches.extend(tree.below(&base, list).iter().filter(is_match).cloned());
        }
        walk::sort_bytewise(&mut matches);
        matches
    }
}
