//! What the reader of a format may consult, and how it reads files and reports faults in them.

use std::path::{Path, PathBuf};

use crate::model::{Arch, Platform, Problem};
use crate::project::disk::{Tree, composed, spelling_on_disk};
use crate::source::{At, NOT_TEXT, Place, Sources, is_listed, is_text, read_text};

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub tree: &'a Tree,
    pub sources: &'a Sources,
    /// `--configuration`.
    pub configuration: Option<&'a str>,
    /// `--platform`, which overrides the platform of every manifest.
    pub platform: Option<Platform>,
    /// `--arch`.
    pub arch: Option<Arch>,
}

impl Context<'_> {
    pub fn problem(&self, path: &Path, message: impl Into<String>) -> Problem {
        Problem::new(Place::whole(self.sources.id(path)), message)
    }

    pub fn problem_at(&self, path: &Path, line: usize, message: impl Into<String>) -> Problem {
        Problem::new(Place { file: self.sources.id(path), at: At::Line(line as u32) }, message)
    }

    pub fn read(&self, path: &Path) -> Result<String, Problem> {
        let text = read_text(path).map_err(|cause| self.problem(path, cause.to_string()))?;
        if is_text(&text) { Ok(text) } else { Err(self.problem(path, NOT_TEXT)) }
    }

    /// Finds a file or folder that `manifest` names. Wrong letter case is a problem of the manifest.
    pub fn find(&self, path: &Path, manifest: &Path, problems: &mut Vec<Problem>) -> Option<PathBuf> {
        let listed = self.tree.listed_path(path.to_owned());
        // Where the file system ignores case, a path that exists may still be listed under another spelling.
        let Tree { sources, headers, binaries, .. } = self.tree;
        if [sources, headers, binaries].iter().any(|list| is_listed(list, &listed))
            || !self.tree.covers(&listed) && listed.exists()
        {
            return Some(listed);
        }
        let found = spelling_on_disk(path, self.tree)?;
        if composed(path) != composed(&found) {
            let (written, real) = (self.sources.display(path), self.sources.display(&found));
            let message = format!("names {written}, which differs in letter case from the file {real}");
            problems.push(self.problem(manifest, message));
        }
        Some(self.tree.listed_path(found))
    }

    pub fn is_debug(&self) -> bool {
        self.configuration == Some("Debug")
    }
}
