//! Paths to a build plan.

mod draft;
mod error;
mod images;
mod kind;
mod named;
mod owners;
mod prune;
mod walk;

use std::path::{Path, PathBuf};

use draft::Draft;
pub use error::Error;
use named::Named;
use walk::Tree;

use crate::config::Config;
use crate::model::{Arch, Basis, BuildPlan, Define, LinkOrder, Name, Platform, Target, TargetKind};
use crate::source::Sources;

/// What the command line says about the build. Paths are absolute and normalized.
#[derive(Debug, Default)]
pub struct Request {
    pub paths: Vec<PathBuf>,
    pub no_project: bool,
    pub focus: bool,
    pub targets: Vec<String>,
    pub configuration: Option<String>,
    pub link_map: Option<PathBuf>,
    pub platform: Option<Platform>,
    pub arch: Option<Arch>,
    pub defines: Vec<Define>,
    pub include_folders: Vec<PathBuf>,
    pub prefix_headers: Vec<PathBuf>,
}

pub fn plan(request: &Request, config: &Config, sources: &Sources) -> Result<BuildPlan, Error> {
    let named = Named::new(request, sources)?;
    let working_folder = sources.working_folder();
    let homes: Vec<PathBuf> =
        named.folders.iter().filter(|path| !path.starts_with(working_folder)).cloned().collect();
    let mut draft = Draft::new(request, config, sources, &homes);
    let has_images = !config.images.is_empty() && !request.no_project && !named.is_only_binaries();
    let tree = if has_images {
        Tree::walk(std::slice::from_ref(&config.folder), &[])
    } else if request.focus {
        Tree::walk(&[working_folder.to_owned()], &[])
    } else {
        Tree::walk(&named.folders, &named.files)
    };
    if has_images {
        images::add_images(&mut draft, &tree)?;
    } else {
        let name = Name::from(kind::stem_of(named.paths().next().unwrap_or(working_folder)));
        let order = match named.files.as_slice() {
            [(binary, _)] if named.is_only_binaries() => LinkOrder::Known(sources.display(binary)),
            _ => LinkOrder::Assumed("no project file".to_owned()),
        };
        let target = draft.add_target(Target {
            all_load: true,
            ..Target::new(name.clone(), TargetKind::Executable, order)
        });
        let settings = draft.plain_settings(Platform::default());
        for file in tree.sources.iter().map(PathBuf::as_path).chain(named.binaries()) {
            draft.add_file(target, file, &settings, &name);
        }
        draft.add_program(target, Platform::default(), Basis::Declared);
    }
    for (folder, cause) in &tree.unreadable {
        draft.problem(folder, format!("cannot be listed: {cause}"));
    }
    let mut plan = draft.plan;
    plan.headers = tree.headers;
    if request.focus && !named.has_build_file {
        plan.scope = Some(named.paths().map(Path::to_owned).collect());
    }
    prune::prune(&mut plan);
    if plan.inputs.is_empty() && !request.focus {
        let paths: Vec<_> = request.paths.iter().map(|path| sources.display(path)).collect();
        return Err(Error::NothingToRead {
            paths: paths.join(", "),
            cause: "no source file or binary".to_owned(),
        });
    }
    Ok(plan)
}
