//! Runs the stages in order: settings, build plan, front ends, simulation, rules and baseline.
//!
//! A run is a [`Run`], the [`Reading`] that borrows it, and the simulation that borrows both. Dropping them
//! frees all that the run read and computed, so one process can analyse any number of times.

mod baseline;
mod changes;
mod check;
mod distil;
mod fixing;
mod gaps;
mod hosts;
mod lock;
mod other_build;
mod placement;
mod problems;
mod programs;
pub mod replace;
mod revision;
mod saved;
mod siblings;
#[cfg(test)]
mod tests;
mod version;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use self::baseline::BaselineFile;
pub use self::baseline::{BaselineChange, BaselineChoice, BaselineRequest};
pub use self::changes::Changes;
pub use self::check::CheckOutcome;
pub use self::distil::{SYSTEM_TABLE, distil};
pub use self::fixing::fix;
pub use self::lock::{LockChoice, LockRevision};
pub use self::version::{Side, Version};
use crate::analysis::{self, BuiltTexts, Evidence, Simulation};
use crate::config::{self, Config};
use crate::frontend::{self, Reader, Store};
use crate::model::{BuildPlan, Facts, Linker};
use crate::project;
use crate::source::Sources;
use crate::view::ProblemView;

/// The parsers recurse up to their stated limits, so workers need deep stacks. Unused pages cost nothing.
const WORKER_STACK_BYTES: usize = 64 << 20;

/// What a run is asked to do. Paths are absolute and normalized.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The folder that reported paths are relative to.
    pub working_folder: PathBuf,
    /// The settings file. `None` means the nearest `loadlint.toml`.
    pub config: Option<PathBuf>,
    pub request: project::Request,
    pub frontend: frontend::Options,
    pub linker: Option<Linker>,
    pub baseline: BaselineRequest,
    pub lock: LockChoice,
}

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub enum Error {
    #[error(transparent)]
    #[diagnostic(transparent)]
    Config(#[from] config::Error),
    #[error(transparent)]
    #[diagnostic(transparent)]
    Project(#[from] project::Error),
    #[error(transparent)]
    #[diagnostic(transparent)]
    Frontend(#[from] frontend::Error),
    #[error(transparent)]
    #[diagnostic(transparent)]
    System(#[from] frontend::system::SystemError),
    #[error(transparent)]
    #[diagnostic(transparent)]
    Baseline(#[from] baseline::Error),
    #[error(transparent)]
    #[diagnostic(transparent)]
    Saved(#[from] saved::Error),
    #[error(transparent)]
    #[diagnostic(transparent)]
    Lock(#[from] lock::Error),
    #[error(transparent)]
    #[diagnostic(transparent)]
    Revision(#[from] revision::Error),
    #[error(transparent)]
    #[diagnostic(transparent)]
    Change(#[from] changes::ChangeError),
    #[error("threads cannot be started: {0}")]
    #[diagnostic(help("ask for fewer with -j"))]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("none of the files could be read")]
    NothingRead(Vec<ProblemView>),
}

/// Runs `work` on the pool that all parallel stages share.
pub fn on_workers<T: Send>(
    threads: Option<NonZeroUsize>,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Error> {
    let pool = rayon::ThreadPoolBuilder::new()
        .stack_size(WORKER_STACK_BYTES)
        .num_threads(threads.map_or(0, NonZeroUsize::get))
        .build()?;
    Ok(pool.install(work))
}

/// The settings, the build plan and the baseline of a run. It also owns the text of the files that are
/// read later.
pub struct Run {
    pub sources: Sources,
    pub config: Config,
    pub plan: BuildPlan,
    options: Options,
    baseline: Option<BaselineFile>,
    store: Store,
}

/// What the front ends found in the files of a run.
pub struct Reading<'r> {
    pub run: &'r Run,
    facts: Facts,
    reader: Reader<'r>,
    texts: BuiltTexts,
    system_tables: Vec<String>,
}

impl Run {
    /// Reads the settings, the project files and the baseline, so that a bad one is refused before any
    /// source is read.
    pub fn plan(options: Options) -> Result<Self, Error> {
        let sources = Sources::new(options.working_folder.clone());
        Self::plan_with_sources(options, sources)
    }

    /// Plans a run that reads the texts already in `sources` in place of their files.
    fn plan_with_sources(mut options: Options, sources: Sources) -> Result<Self, Error> {
        let config = settings(&options, &sources)?;
        options.request.lock = lock::open(&options, &config)?;
        options.request.platform = options.request.platform.or(config.platform);
        options.request.arch = options.request.arch.or(config.arch);
        let plan = project::plan(&options.request, &config, &sources)?;
        let baseline = BaselineFile::open(&options, &config, &sources)?;
        Ok(Self { sources, config, plan, options, baseline, store: Store::default() })
    }

    pub fn read(&self) -> Result<Reading<'_>, Error> {
        let Self { sources, config, plan, options, store, .. } = self;
        let system = [&options.request.system[..], &config.system].concat();
        let (system_tables, mut unread) = frontend::system::read_tables(&system, sources)?;
        let (mut facts, reader) = frontend::read(plan, &options.frontend, sources, store)?;
        if gaps::read_nothing(plan, &facts) {
            let problems = plan.problems.iter().chain(&facts.problems);
            return Err(Error::NothingRead(problems::located(problems, sources)));
        }
        facts.problems.append(&mut unread);
        Ok(Reading { run: self, facts, reader, texts: BuiltTexts::default(), system_tables })
    }
}

impl Reading<'_> {
    /// The launch of every program, for the queries. A check does not keep them all.
    pub fn simulate(&self) -> Simulation<'_> {
        analysis::simulate(self.evidence(), &self.run.plan.programs)
    }

    fn evidence(&self) -> Evidence<'_> {
        let Run { sources, config, plan, options, .. } = self.run;
        let linker = options.linker.or(config.linker).unwrap_or_default();
        Evidence {
            plan,
            facts: &self.facts,
            code: &self.reader,
            config,
            sources,
            linker,
            texts: &self.texts,
            system_tables: &self.system_tables,
        }
    }
}

fn settings(options: &Options, sources: &Sources) -> Result<Config, Error> {
    Ok(match settings_file(options) {
        Some(path) => Config::load(&path, sources)?,
        None => Config::without_file(sources.working_folder()),
    })
}

fn settings_file(options: &Options) -> Option<PathBuf> {
    let nearest = options.config.clone().or_else(|| config::discover(&options.request.paths));
    match nearest {
        // A staged file can lie beside the app's folder, and the app is analysed all the same.
        None if options.request.focus => config::only_one_below(&options.working_folder),
        _ => nearest,
    }
}
