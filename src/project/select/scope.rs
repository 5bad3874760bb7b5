//! Which files a run is about.

use std::path::{Path, PathBuf};

use crate::project::assemble::{Assembly, Method};
use crate::project::disk::{FileKind, PathSet, Survey};

pub struct Scope<'s> {
    survey: &'s Survey,
    /// The named folders and files, and the files that the named manifests compile.
    files: PathSet,
    /// `files`, and the named manifests themselves.
    with_manifests: PathSet,
    /// Whether every finding is reported, wherever it is.
    is_everything: bool,
    /// Whether every program is analysed.
    keeps_all_programs: bool,
}

impl<'s> Scope<'s> {
    pub fn new(assembly: &Assembly<'_>, survey: &'s Survey) -> Self {
        let Survey { named, tree, area, .. } = survey;
        let mut files = PathSet::new(named.paths_but_manifests(), tree);
        assembly.discovery.iter().flat_map(|it| it.files_of_named()).for_each(|file| files.insert(file));
        let mut with_manifests = files.clone();
        if assembly.method == Method::Discovery {
            named.manifests().for_each(|manifest| with_manifests.insert(manifest));
        }
        let is_everything = if named.is_focus {
            named.has_build_file
        } else {
            let names_all_roots =
                !tree.roots().is_empty() && tree.roots().iter().all(|root| files.holds(root));
            assembly.method == Method::Whole || area.is_empty() || names_all_roots
        };
        // Any program may include a header.
        let names_a_header = named.files.iter().any(|(_, kind)| *kind == FileKind::Header);
        Self {
            survey,
            files,
            with_manifests,
            is_everything,
            keeps_all_programs: is_everything || names_a_header,
        }
    }

    /// Whether a file is analysed even if no program holds it.
    pub fn wants(&self, file: &Path) -> bool {
        self.files.holds(file)
            || (self.keeps_all_programs && self.survey.named.is_focus && self.survey.area.holds(file))
    }

    /// Whether a program is analysed because it holds this file.
    pub fn selects_program_of(&self, file: &Path) -> bool {
        self.keeps_all_programs || self.files.holds(file)
    }

    /// Where the problems of manifests are reported even if no program uses the manifest.
    pub fn for_problems(&self) -> &PathSet {
        if self.is_everything && self.survey.named.is_focus {
            &self.survey.area
        } else {
            &self.with_manifests
        }
    }

    /// What findings must touch, or `None` if all are reported.
    pub fn for_findings(&self) -> Option<Vec<PathBuf>> {
        (!self.is_everything).then(|| self.with_manifests.sorted())
    }
}
