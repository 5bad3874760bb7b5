//! Every command and flag, with its help text.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};

use super::Error;
use super::defines::Defines;
use super::diff::DiffArgs;
use super::launch::{CostArgs, OrderArgs, ProfileArgs};
use super::lock::LockArgs;
use super::rewrite::{FixArgs, RenameArgs};
use crate::driver::{BaselineChoice, BaselineRequest};
use crate::finding::Severity;
use crate::frontend::{self, Frontend};
use crate::model::{Arch, Linker, Platform, RuntimeEra};
use crate::{driver, project};

const USAGE: &str = "loadlint [OPTIONS] [PATH]...\n       loadlint <COMMAND> [OPTIONS]";

const EXAMPLES: &str = "\
Examples:
  loadlint src/                            Check what is in src/
  loadlint --write-baseline baseline.json  Accept today's findings
  loadlint --focus App/Store.m             Report only what touches one file
  loadlint order                           List what runs before main
  loadlint why '-[NSDate year]'            See which definition runs, and why
  loadlint explain category-collision      Read about a rule

Exit status: 0 if the check passed, 1 if it failed, 2 if it could not be run.";

/// A linter for what Objective-C code does before main
#[derive(Debug, Parser)]
#[command(name = "loadlint", version, override_usage = USAGE, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub check: CheckArgs,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value_t, help_heading = "General")]
    pub color: ColorChoice,
    /// The number of threads [default: one for each core]
    #[arg(short = 'j', long, global = true, value_name = "N", help_heading = "General")]
    pub threads: Option<NonZeroUsize>,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Report findings, and sum up the work before main (the default)
    Check(CheckArgs),
    /// List what runs before main, in order
    Order(OrderArgs),
    /// Rank the work before main, and list the changes that would save most
    Cost(CostArgs),
    /// Explain one method, class, +load or constructor
    Why {
        /// '-[Class selector]', '+[Class selector]', 'Class', 'Class(Category)', or a constructor or C++ global
        #[arg(allow_hyphen_values = true)]
        subject: String,
        /// Also list the callers, and the declaration that each one imports
        #[arg(long)]
        callers: bool,
        #[command(flatten)]
        view: ViewArgs,
    },
    /// Show what each swizzled method really runs
    Swizzles(ViewArgs),
    /// List classes and categories, and which are set up before main
    Model {
        /// Show one class or category as its struct: 'Store' or 'Store(Sync)'
        #[arg(long, value_name = "NAME")]
        only: Option<String>,
        #[command(flatten)]
        view: ViewArgs,
    },
    /// Show which files are linked together, and in what order
    Plan(ViewArgs),
    /// Compare the launch work and collisions of two versions
    Diff(DiffArgs),
    /// Write the results as one HTML page
    Report {
        /// The page to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        #[command(flatten)]
        profile: ProfileArgs,
        #[command(flatten)]
        input: InputArgs,
    },
    /// Rename a category's method and its uses
    Rename(RenameArgs),
    /// Write loadlint.lock, for checks on machines without the dependencies
    Lock(LockArgs),
    /// Make a table of Apple's private names, for --system
    #[command(alias = "distill")]
    Distil {
        /// Folders with the class-dump headers or the frameworks of one version of the system
        #[arg(value_name = "PATH", required = true)]
        dumps: Vec<PathBuf>,
        /// The table to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// List the rules
    Rules {
        /// How to print the list
        #[arg(long, value_enum, default_value_t)]
        format: ViewFormat,
    },
    /// Print the page of a rule
    Explain {
        /// A rule's id, as `loadlint rules` lists it
        rule: String,
        /// How to print the page
        #[arg(long, value_enum, default_value_t)]
        format: ViewFormat,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Debug, Args)]
pub struct CheckArgs {
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    pub format: CheckFormat,
    /// Exit 1 for a finding of this severity or worse
    #[arg(long, value_enum, default_value_t, value_name = "SEVERITY")]
    pub fail_on: FailOn,
    /// Exit 1 if a file or dependency could not be read
    #[arg(long)]
    pub fail_on_incomplete: bool,
    /// Show notes as well as errors and warnings
    #[arg(long, visible_alias = "notes")]
    pub show_notes: bool,
    /// Report only the findings that are not in this file
    #[arg(long, value_name = "FILE", help_heading = "Baseline")]
    pub baseline: Option<PathBuf>,
    /// Ignore the baseline that loadlint.toml names
    #[arg(long, conflicts_with = "baseline", help_heading = "Baseline")]
    pub no_baseline: bool,
    /// Record today's findings as accepted, and exit 0
    #[arg(long, value_name = "FILE", conflicts_with_all = ["focus", "baseline"], help_heading = "Baseline")]
    pub write_baseline: Option<PathBuf>,
    /// Remove from the baseline what is no longer found
    #[arg(long, conflicts_with_all = ["focus", "write_baseline", "no_baseline"], help_heading = "Baseline")]
    pub prune_baseline: bool,
    #[command(flatten)]
    pub fixes: FixArgs,
    #[command(flatten)]
    pub input: InputArgs,
}

#[derive(Debug, Args)]
pub struct ViewArgs {
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: ViewFormat,
    #[command(flatten)]
    pub input: InputArgs,
}

#[derive(Debug, Args)]
pub struct InputArgs {
    /// Folders, sources, projects, workspaces or binaries
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// Analyse the whole project, but report only what touches the paths
    #[arg(long)]
    pub focus: bool,
    #[command(flatten)]
    pub build: BuildArgs,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Project")]
pub struct BuildArgs {
    /// The settings to use [default: the nearest loadlint.toml]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Analyse only this target; may be repeated [default: all]
    #[arg(long = "target", value_name = "NAME")]
    pub targets: Vec<String>,
    /// The Xcode build configuration [default: Release]
    #[arg(long, value_name = "NAME")]
    pub configuration: Option<String>,
    /// The platform that the code is for [default: the project's, else ios]
    #[arg(long, value_enum)]
    pub platform: Option<Platform>,
    /// The architecture that the code is for [default: arm64]
    #[arg(long, value_enum)]
    pub arch: Option<Arch>,
    /// Look for Swift package checkouts here; may be repeated
    #[arg(long = "packages", value_name = "DIR")]
    pub package_folders: Vec<PathBuf>,
    /// Ignore project files, and link all sources as one executable
    #[arg(long)]
    pub no_project: bool,
    #[command(flatten, next_help_heading = "Sources")]
    pub defines: Defines,
    /// Look for headers in this folder
    #[arg(short = 'I', value_name = "FOLDER")]
    pub include_folders: Vec<PathBuf>,
    /// Read this prefix header before each source
    #[arg(long = "include", value_name = "FILE")]
    pub prefix_headers: Vec<PathBuf>,
    /// How sources are read
    #[arg(long, value_enum, default_value_t)]
    pub frontend: Frontend,
    /// Read sources with libclang and the headers of this SDK
    #[arg(long, value_name = "PATH")]
    pub sdk: Option<PathBuf>,
    /// Take the link order from this linker map
    #[arg(long, value_name = "FILE", help_heading = "Simulation")]
    pub link_map: Option<PathBuf>,
    /// The linker to simulate [default: ld64]
    #[arg(long, value_enum, help_heading = "Simulation")]
    pub linker: Option<Linker>,
    /// The objc4 version whose call paths `why` shows
    #[arg(long, value_enum, default_value_t, help_heading = "Simulation")]
    pub runtime: RuntimeEra,
    /// Add Apple's private names from class-dump headers, frameworks or a table from `distil`; may be repeated
    #[arg(long, value_name = "PATH", help_heading = "Simulation")]
    pub system: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum CheckFormat {
    #[default]
    Human,
    Json,
    Github,
    Sarif,
    Gitlab,
    Checkstyle,
    Xcode,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum ViewFormat {
    #[default]
    Human,
    Json,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum FailOn {
    Error,
    #[default]
    Warning,
    Note,
    Never,
}

impl FailOn {
    /// The least severity that fails a run.
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Note => Some(Severity::Note),
            Self::Never => None,
        }
    }
}

impl CheckArgs {
    pub fn options(&self) -> Result<driver::Options, Error> {
        let mut options = self.input.options()?;
        let absolute = |path: &PathBuf| project::absolute(path, &options.working_folder);
        let choice =
            self.baseline.as_ref().map(absolute).map_or(BaselineChoice::FromSettings, BaselineChoice::File);
        options.baseline = match &self.write_baseline {
            Some(path) => BaselineRequest::Record(absolute(path)),
            None if self.no_baseline => BaselineRequest::Ignore,
            None if self.prune_baseline => BaselineRequest::Prune(choice),
            None => BaselineRequest::Apply(choice),
        };
        Ok(options)
    }
}

impl InputArgs {
    pub fn options(&self) -> Result<driver::Options, Error> {
        let mut options = self.build.options(&self.paths)?;
        options.request.focus = self.focus;
        Ok(options)
    }
}

impl BuildArgs {
    /// The options for a run over `paths`, with every path made absolute.
    pub fn options(&self, paths: &[PathBuf]) -> Result<driver::Options, Error> {
        let working_folder = std::env::current_dir().map_err(Error::WorkingFolder)?;
        let absolute = |path: &Path| project::absolute(path, &working_folder);
        let all_absolute = |paths: &[PathBuf]| paths.iter().map(|path| absolute(path)).collect();
        Ok(driver::Options {
            request: project::Request {
                paths: all_absolute(paths),
                no_project: self.no_project,
                focus: false,
                targets: self.targets.clone(),
                configuration: self.configuration.clone(),
                package_folders: self.package_folders.iter().map(|folder| absolute(folder)).collect(),
                link_map: self.link_map.as_deref().map(absolute),
                platform: self.platform,
                arch: self.arch,
                defines: self.defines.0.clone(),
                include_folders: all_absolute(&self.include_folders),
                prefix_headers: all_absolute(&self.prefix_headers),
                system: all_absolute(&self.system),
                lock: None,
            },
            frontend: frontend::Options {
                frontend: self.frontend,
                sdk: self.sdk.as_deref().map(absolute),
                show_progress: super::console::shows_progress(),
            },
            config: self.config.as_deref().map(absolute),
            linker: self.linker,
            baseline: BaselineRequest::Ignore,
            lock: driver::LockChoice::Nearest,
            working_folder,
        })
    }
}
