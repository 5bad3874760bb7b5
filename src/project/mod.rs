//! Paths to a build plan, in four phases. Each imports only from those before it.
//!
//! 1. `disk` lists the files and says what their names mean.
//! 2. `formats` reads each manifest into a description. A new project format is added there.
//! 3. `assemble` turns the descriptions, and the files that they leave, into targets and programs.
//! 4. `select` keeps the programs that the command line asks about.
//!
//! Only this file sees the whole [`Request`]. Each phase is given the part that it needs.

mod assemble;
mod disk;
mod error;
mod formats;
mod select;

use std::path::{Path, PathBuf};

pub use self::assemble::link_graph::targets_of;
use self::assemble::{Draft, Method, Overrides};
use self::disk::{NamedPaths, PackageFolders, Survey};
pub use self::disk::{common_folder, entries_of, project_root, repository_of, sort_bytewise, spelled_like};
pub use self::error::Error;
use self::formats::Context;
pub use self::select::locked::plan_of_lock;
use crate::config::Config;
use crate::model::{Arch, BuildPlan, Define, LockUse, Platform};
use crate::source::{Sources, normalize};

/// What the command line says about the build. Paths are absolute and normalized.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub paths: Vec<PathBuf>,
    pub no_project: bool,
    pub focus: bool,
    pub targets: Vec<String>,
    pub configuration: Option<String>,
    /// `--packages`.
    pub package_folders: Vec<PathBuf>,
    pub link_map: Option<PathBuf>,
    pub platform: Option<Platform>,
    pub arch: Option<Arch>,
    pub defines: Vec<Define>,
    pub include_folders: Vec<PathBuf>,
    pub prefix_headers: Vec<PathBuf>,
    /// What describes the operating system. Nothing in these paths is one of the project's files.
    pub system: Vec<PathBuf>,
    /// The lock that stands in for dependencies. The driver finds it.
    pub lock: Option<LockUse>,
}

impl Request {
    fn context<'a>(&'a self, survey: &'a Survey, sources: &'a Sources) -> Context<'a> {
        Context {
            tree: &survey.tree,
            sources,
            configuration: self.configuration.as_deref(),
            platform: self.platform,
            arch: self.arch,
        }
    }

    fn overrides(&self) -> Overrides<'_> {
        Overrides {
            platform: self.platform,
            arch: self.arch,
            defines: &self.defines,
            include_folders: &self.include_folders,
            prefix_headers: &self.prefix_headers,
        }
    }
}

/// A path of the command line in the form that a [`Request`] needs.
pub fn absolute(path: &Path, working_folder: &Path) -> PathBuf {
    spelled_like(&normalize(&working_folder.join(path)), working_folder)
}

/// Whether a folder, given relative to the user's own code, is one in which dependencies are kept, or lies in one.
pub fn is_in_dependency(folder: &Path) -> bool {
    disk::dependency_folders::dependency_holding(folder).is_some()
}

pub fn plan(request: &Request, config: &Config, sources: &Sources) -> Result<BuildPlan, Error> {
    let mut named = NamedPaths::new(&request.paths, request.focus, sources)?;
    if request.focus {
        named.files.retain(|(path, _)| !assemble::is_excluded(config, path));
        if named.paths().next().is_none() && !named.has_build_file {
            return Ok(BuildPlan { scope: Some(Vec::new()), ..BuildPlan::default() });
        }
    }
    let method = Method::choose(&named, request.no_project, config);
    let packages = match method {
        Method::Discovery => {
            Some(PackageFolders::take_from(&mut named, package_folders(request, config, sources)?))
        }
        Method::Whole | Method::Images => None,
    };
    let system = [&request.system[..], &config.system].concat();
    let survey = Survey::new(&method.roots(&named, config), named, packages, &system);

    let draft = Draft::new(request.overrides(), config, sources, &survey);
    let context = request.context(&survey, sources);
    let assembly = assemble::assemble(draft, context, &survey, method, !request.targets.is_empty())?;
    let mut plan = select::select(assembly, &survey, &request.targets)?;
    if let Some(lock) = &request.lock {
        select::locked::stand_in(&mut plan, lock, context);
    }
    plan.headers.extend(survey.tree.headers);
    sort_bytewise(&mut plan.headers);

    if plan.inputs.is_empty() && !request.focus {
        return Err(nothing_to_read(request, &plan, &survey.tree.sources, sources));
    }
    if let Some(map) = request.link_map.as_ref().filter(|_| !plan.inputs.is_empty()) {
        assemble::apply_link_map(map, &mut plan, sources)?;
    }
    Ok(plan)
}

/// The folders given for Swift packages. One in the settings may be absent, since they serve many machines.
fn package_folders(request: &Request, config: &Config, sources: &Sources) -> Result<Vec<PathBuf>, Error> {
    match request.package_folders.iter().find(|folder| !folder.is_dir()) {
        Some(missing) => Err(Error::MissingPath { path: sources.display(missing) }),
        None => Ok([request.package_folders.as_slice(), &config.package_folders].concat()),
    }
}

fn nothing_to_read(request: &Request, plan: &BuildPlan, found: &[PathBuf], sources: &Sources) -> Error {
    let paths: Vec<_> = request.paths.iter().map(|path| sources.display(path)).collect();
    let has_sources = found.iter().any(|file| request.paths.iter().any(|path| file.starts_with(path)));
    let cause = match plan.problems.first() {
        Some(problem) => format!("{}: {}", sources.name(problem.place.file), problem.message),
        None if has_sources && !request.targets.is_empty() => {
            "the chosen targets compile no file there".to_owned()
        }
        None if has_sources => "every source is excluded".to_owned(),
        None => "no source file or binary".to_owned(),
    };
    Error::NothingToRead { paths: paths.join(", "), cause }
}
