//! The two sides of a `diff`: each a tree, a saved model, a lock, or a git revision with its lock.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::revision::{self, Checkout};
use super::{Error, LockChoice, Options, Run, lock, saved};
use crate::config::Config;
use crate::model::{LOCK_FILE, Lock, LockUse};
use crate::source::{Sources, normalize, relative};
use crate::view::{ModelView, ProblemView, UnseenView};
use crate::{project, query};

pub struct Version {
    pub model: ModelView,
    pub problems: Vec<ProblemView>,
    /// The problems outside the files that no target builds.
    pub problems_in_programs: Vec<ProblemView>,
    /// The dependencies and files of its programs that were not read, or not in full.
    pub unread: Vec<String>,
}

/// A side that has been opened, and not yet analysed.
pub enum Side {
    Saved(Box<Version>),
    Tree { run: Box<Run>, _checkout: Option<Checkout> },
    Lock(Arc<Lock>),
}

impl Side {
    /// Opens the one path that `options` names. Paths in the model are relative to it, so that two copies of
    /// a project can be compared.
    pub fn open(options: Options) -> Result<Self, Error> {
        Self::open_with(options, from_its_folder)
    }

    /// Opens the path that is compared with [`Self::of_revision`].
    pub fn after_revision(options: Options) -> Result<Self, Error> {
        Self::open_with(options, from_folder_of_lock)
    }

    fn open_with(options: Options, place: fn(Options) -> Options) -> Result<Self, Error> {
        let path = options.request.paths.first().unwrap_or(&options.working_folder);
        if saved::is_model(path) {
            let (model, problems) = saved::read(path, &options.working_folder)?;
            return Ok(Self::Saved(Box::new(Version::of_saved(model, problems))));
        }
        if lock::is_lock(path) || path.is_file() && path.extension().is_some_and(|it| it == "lock") {
            return Ok(Self::Lock(Arc::new(lock::read(path, &options.working_folder)?)));
        }
        Ok(Self::Tree { run: Box::new(Run::plan(place(options))?), _checkout: None })
    }

    /// The path that `options` names as it was in a git revision, with the dependencies of that revision's lock.
    pub fn of_revision(revision: &str, mut options: Options) -> Result<Self, Error> {
        let here = from_folder_of_lock(options.clone()).working_folder;
        let checkout = Checkout::of(revision, &here)?;
        let moved = |path: &Path| normalize(&checkout.folder.join(relative(path, &here)));
        let is_lock = |path: &&PathBuf| lock::is_lock(path);
        options.request.paths = vec![
            options.request.paths.first().filter(|it| !is_lock(it)).map_or(moved(&here), |it| moved(it)),
        ];
        options.config =
            options.config.map(|file| Some(moved(&file)).filter(|it| it.exists()).unwrap_or(file));
        options.working_folder.clone_from(&checkout.folder);
        let no_lock = || revision::Error::NoLock { revision: revision.to_owned() };
        let found =
            lock::open(&options, &super::settings(&options, &Sources::new(checkout.folder.clone()))?)?;
        let lock = LockChoice::Imposed(found.ok_or_else(no_lock)?.lock);
        Ok(Self::Tree { run: Box::new(Run::plan(Options { lock, ..options })?), _checkout: Some(checkout) })
    }

    fn run(&self) -> Option<&Run> {
        if let Self::Tree { run, .. } = self { Some(run) } else { None }
    }

    fn uses_lock(&self) -> bool {
        let is_locked = |run: &Run| {
            matches!(run.options.lock, LockChoice::Imposed(_)) || !run.plan.stand_ins.keys.is_empty()
        };
        matches!(self, Self::Lock(_)) || self.run().is_some_and(is_locked)
    }

    /// A lock has none of the user's code, so it gets that of the other side, or else that in `fallback`'s folder.
    pub fn analyze(&self, other: &Self, fallback: &Options) -> Result<Version, Error> {
        let with_lock = |options: &Options, lock| {
            Run::plan(Options { lock: LockChoice::Imposed(lock), ..options.clone() })
        };
        let mut run = match self {
            Self::Saved(version) => {
                return Ok(Version::of_saved(version.model.clone(), version.problems.clone()));
            }
            Self::Lock(lock) => {
                let beside = with_lock(other.run().map_or(fallback, |run| &run.options), Arc::clone(lock));
                let is_its_project =
                    |run: &Run| run.plan.programs.iter().any(|it| lock.program(&it.name).is_some());
                beside.ok().filter(is_its_project).unwrap_or_else(|| Run::of_lock_alone(lock, fallback))
            }
            Self::Tree { run, .. } => match &run.options.lock {
                LockChoice::Imposed(lock) => with_lock(&run.options, Arc::clone(lock))?,
                // Calls into a locked dependency are not followed. Followed on one side only, they would look new.
                _ if self.uses_lock() || other.uses_lock() => {
                    with_lock(&run.options, Arc::new(lock_of(run)?))?
                }
                _ => return Version::of(run),
            },
        };
        other.run().into_iter().for_each(|other| run.borrow_headers_of_dependencies(other));
        Version::of(&run)
    }
}

fn from_its_folder(mut options: Options) -> Options {
    let path = options.request.paths.first().unwrap_or(&options.working_folder);
    let folder = if path.is_file() { path.parent() } else { Some(path.as_path()) };
    if let Some(folder) = folder.filter(|folder| folder.is_dir()) {
        options.working_folder = folder.to_owned();
    }
    options
}

/// `loadlint lock ios` leaves the lock in the working folder, so `diff --base REF ios` must stay there too.
fn from_folder_of_lock(options: Options) -> Options {
    let folder = &options.working_folder;
    let holds_paths = options.request.paths.iter().all(|path| path.starts_with(folder));
    if holds_paths && folder.join(LOCK_FILE).exists() { options } else { from_its_folder(options) }
}

/// The lock that `loadlint lock` would write for a tree.
fn lock_of(run: &Run) -> Result<Lock, Error> {
    let none =
        || LockUse { lock: Arc::default(), folder: run.options.working_folder.clone(), is_imposed: false };
    Ok(lock::update(&run.read()?, &run.options.request.lock.clone().unwrap_or_else(none)).lock)
}

impl Run {
    fn of_lock_alone(lock: &Arc<Lock>, options: &Options) -> Self {
        let folder = options.working_folder.clone();
        let (sources, config) = (Sources::new(folder.clone()), Config::without_file(&folder));
        let plan =
            project::plan_of_lock(&LockUse { lock: Arc::clone(lock), folder, is_imposed: true }, &sources);
        Self { sources, config, plan, options: options.clone(), baseline: None, store: Default::default() }
    }

    /// The user's code may get a `+load` from a dependency's macro. It must do so on both sides or on neither.
    fn borrow_headers_of_dependencies(&mut self, other: &Self) {
        let installed = other.plan.headers.iter().filter(|header| {
            let name = other.sources.display(header);
            Path::new(&name).parent().is_some_and(project::is_in_dependency)
                && !self.sources.absolute(&name).exists()
        });
        let borrowed: Vec<_> = installed.cloned().collect();
        self.plan.headers.extend(borrowed);
        project::sort_bytewise(&mut self.plan.headers);
    }
}

impl Version {
    fn of(run: &Run) -> Result<Self, Error> {
        let reading = run.read()?;
        let simulation = reading.simulate();
        let model = query::model(&simulation);
        let problems = reading.problems(&simulation.problems);
        let not_built = super::gaps::files_in_no_target(&run.plan);
        let not_built: BTreeSet<_> = not_built.into_iter().map(|file| run.sources.name(file)).collect();
        let in_programs =
            problems.iter().filter(|problem| !not_built.contains(problem.location.file.as_str()));
        let problems_in_programs = in_programs.cloned().collect();
        Ok(Self { model, problems, problems_in_programs, unread: reading.unread_parts(&simulation.problems) })
    }

    /// A model that loadlint 0.1 saved names no unseen parts, so its problems stand in for them.
    fn of_saved(mut model: ModelView, problems: Vec<ProblemView>) -> Self {
        let unseen = model.programs.iter().flat_map(|program| &program.coverage.unseen);
        let mut unread: BTreeSet<_> = unseen.map(|part| part.name.clone()).collect();
        if unread.is_empty() {
            unread.extend(problems.iter().map(|problem| problem.location.file.clone()));
        }
        let lacks_pods = problems.iter().any(|problem| problem.message.contains("not installed"));
        for program in model.programs.iter_mut().filter(|it| lacks_pods && it.coverage.is_whole()) {
            program.coverage.unseen.push(UnseenView { name: "pods".to_owned(), ..UnseenView::default() });
        }
        Self { model, problems_in_programs: problems.clone(), problems, unread: Vec::from_iter(unread) }
    }
}
