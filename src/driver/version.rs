//! One side of a `diff`: a tree that is analysed, or a model that was saved.

use std::collections::BTreeSet;

use super::{Error, Options, Run, saved};
use crate::query;
use crate::view::{ModelView, ProblemView};

pub struct Version {
    pub model: ModelView,
    pub problems: Vec<ProblemView>,
    /// The dependencies and files of its programs that were not read, or not in full.
    pub unread: Vec<String>,
}

impl Version {
    /// Reads the one path that `options` names. Paths in the model are relative to it, so that two copies of
    /// a project can be compared.
    pub fn read(mut options: Options) -> Result<Self, Error> {
        let path = options.request.paths.first().unwrap_or(&options.working_folder).clone();
        if saved::is_model(&path) {
            let (model, problems) = saved::read(&path, &options.working_folder)?;
            let unread = unread_parts(&model, &problems);
            return Ok(Self { model, problems, unread });
        }
        let folder = if path.is_file() { path.parent() } else { Some(path.as_path()) };
        if let Some(folder) = folder.filter(|folder| folder.is_dir()) {
            options.working_folder = folder.to_owned();
        }
        let run = Run::plan(options)?;
        let reading = run.read()?;
        let simulation = reading.simulate();
        Ok(Self {
            model: query::model(&simulation),
            problems: reading.problems(&simulation.problems),
            unread: reading.unread_parts(&simulation.problems),
        })
    }
}

/// A model that loadlint 0.1 saved names no unseen parts, so the files of its problems stand in for them.
fn unread_parts(model: &ModelView, problems: &[ProblemView]) -> Vec<String> {
    let unseen = model.programs.iter().flat_map(|program| &program.coverage.unseen);
    let mut names: BTreeSet<_> = unseen.map(|part| &part.name).collect();
    if names.is_empty() {
        names.extend(problems.iter().map(|problem| &problem.location.file));
    }
    names.into_iter().cloned().collect()
}
