//! Runs the stages in order: settings, build plan, front ends, simulation.
//!
//! Each stage's result is borrowed by the next and needed until the process ends, so it is leaked:
//! freeing it piece by piece would only delay the exit.

mod baseline;
pub mod saved;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use rustc_hash::FxHashSet;

pub use self::baseline::{Applied, BaselineFile, Error as BaselineError};
use crate::analysis::{self, Evidence, Simulation};
use crate::config::{self, Config};
use crate::filter::{self, Selection};
use crate::finding::Finding;
use crate::frontend::{self, Reader, Store};
use crate::model::{Basis, BuildPlan, Facts, Linker, Problem, Unit};
use crate::source::Sources;
use crate::view::{ModelView, ProblemView, RunView};
use crate::{check, project, query};

/// Parsers recurse up to their stated limits. Pages that are never touched cost nothing.
const WORKER_STACK_BYTES: usize = 64 << 20;

/// What the command line asks for. Paths are absolute and normalized.
#[derive(Debug)]
pub struct Options {
    /// The folder that reported paths are relative to.
    pub working_folder: PathBuf,
    /// `None` means the nearest `loadlint.toml`.
    pub config: Option<PathBuf>,
    pub request: project::Request,
    pub frontend: frontend::Options,
    pub linker: Option<Linker>,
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
    Saved(#[from] saved::Error),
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
    let builder = rayon::ThreadPoolBuilder::new().stack_size(WORKER_STACK_BYTES);
    let pool = keep(builder.num_threads(threads.map_or(0, NonZeroUsize::get)).build()?);
    Ok(pool.install(work))
}

/// A run that has its settings and its build plan, and has read no source yet.
pub struct Planned {
    pub sources: &'static Sources,
    pub config: &'static Config,
    pub plan: &'static BuildPlan,
    request: project::Request,
    frontend: frontend::Options,
    linker: Linker,
}

/// A run whose launch has been simulated.
pub struct Analysis {
    pub simulation: &'static Simulation<'static>,
    reader: &'static Reader<'static>,
    request: project::Request,
}

pub fn plan(options: Options) -> Result<Planned, Error> {
    let Options { working_folder, config, mut request, frontend, linker } = options;
    let sources = keep(Sources::new(working_folder));
    // A staged file can lie beside the app's folder, and the app is analysed all the same.
    let of_focused_app = || request.focus.then(|| config::only_one_below(sources.working_folder())).flatten();
    let config = keep(match config.or_else(|| config::discover(&request.paths)).or_else(of_focused_app) {
        Some(path) => Config::load(&path, sources)?,
        None => Config::without_file(sources.working_folder()),
    });
    request.platform = request.platform.or(config.platform);
    request.arch = request.arch.or(config.arch);
    let plan = keep(project::plan(&request, config, sources)?);
    Ok(Planned {
        sources,
        config,
        plan,
        request,
        frontend,
        linker: linker.or(config.linker).unwrap_or_default(),
    })
}

pub fn analyze(options: Options) -> Result<Analysis, Error> {
    plan(options)?.analyze()
}

/// The model of the one tree or file that `options` names, with paths relative to it, so that two
/// copies of a project can be compared.
pub fn model_of_tree(mut options: Options) -> Result<(ModelView, Vec<ProblemView>), Error> {
    let tree = options.request.paths.first();
    if let Some(folder) = tree.and_then(|tree| if tree.is_file() { tree.parent() } else { Some(tree) })
        && folder.is_dir()
    {
        options.working_folder = folder.to_owned();
    }
    let analysis = analyze(options)?;
    Ok((query::model(analysis.simulation), analysis.problems()))
}

impl Planned {
    pub fn analyze(self) -> Result<Analysis, Error> {
        let Self { sources, config, plan, request, frontend, linker } = self;
        let (facts, reader) = keep(frontend::read(plan, &frontend, sources, keep(Store::default()))?);
        if read_nothing(plan, facts) {
            return Err(Error::NothingRead(located(plan.problems.iter().chain(&facts.problems), sources)));
        }
        let texts = keep(analysis::BuiltTexts::default());
        let evidence = Evidence { plan, facts, code: reader, config, sources, linker, texts };
        Ok(Analysis { simulation: keep(analysis::simulate(evidence)), reader, request })
    }

    pub fn problems(&self) -> Vec<ProblemView> {
        located(&self.plan.problems, self.sources)
    }
}

impl Analysis {
    /// Runs the rules, and keeps what the comments, the settings and the scope leave.
    pub fn select(&self) -> Selection {
        let evidence = &self.simulation.evidence;
        let findings = check::run(self.simulation, &|rule| evidence.config.is_enabled(rule));
        filter::select(findings, evidence, self.is_partial())
    }

    pub fn findings(&self) -> Vec<Finding> {
        self.select().findings
    }

    /// What was analysed. The counts of findings are left at zero.
    pub fn overview(&self) -> RunView {
        let plan = self.simulation.evidence.plan;
        let files: FxHashSet<_> = plan.inputs.iter().map(|input| input.file).collect();
        let unlinked = plan.programs.iter().filter(|program| program.basis == Basis::Unlinked);
        let summaries = query::summaries(self.simulation).into_iter().zip(&plan.programs);
        let linked = summaries.filter(|(_, program)| program.basis != Basis::Unlinked);
        RunView {
            files: files.len(),
            files_in_no_target: unlinked.map(|program| plan.targets[program.root].inputs.len()).sum(),
            programs: linked.map(|(summary, _)| summary).collect(),
            ..RunView::default()
        }
    }

    /// Whether the run may have left out code that is linked with its files, so that the absence of a
    /// finding proves nothing.
    fn is_partial(&self) -> bool {
        let project::Request { paths, targets, focus, .. } = &self.request;
        !targets.is_empty() || !focus && paths.iter().any(|path| path.is_file())
    }

    /// The problems of all stages. Bodies are read on demand, so ask after the rules or queries have run.
    pub fn problems(&self) -> Vec<ProblemView> {
        let Evidence { plan, facts, sources, .. } = self.simulation.evidence;
        let in_bodies = self.reader.problems();
        let stages = [&plan.problems, &facts.problems, &in_bodies, &self.simulation.problems];
        located(stages.into_iter().flatten(), sources)
    }
}

/// Whether every input was a problem and gave nothing. Such a run must not look clean.
fn read_nothing(plan: &BuildPlan, facts: &Facts) -> bool {
    let troubled: FxHashSet<_> = facts.problems.iter().map(|problem| problem.place.file).collect();
    let is_lost = |unit: &Unit| {
        let defined =
            unit.classes.len() + unit.categories.len() + unit.initializers.len() + unit.functions.len();
        defined == 0 && troubled.contains(&unit.file)
    };
    !plan.inputs.is_empty() && !troubled.is_empty() && facts.units.iter().all(is_lost)
}

fn located<'a>(problems: impl IntoIterator<Item = &'a Problem>, sources: &Sources) -> Vec<ProblemView> {
    let view = |problem: &Problem| ProblemView {
        location: sources.locate(problem.place),
        message: problem.message.clone(),
    };
    let mut views: Vec<_> = problems.into_iter().map(view).collect();
    views.sort_unstable();
    views.dedup();
    views
}

pub fn keep<T>(value: T) -> &'static mut T {
    Box::leak(Box::new(value))
}
