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
use crate::source::normalize;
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

Exit status: 0 clean, 1 findings at or above --fail-on, 2 the run could not be done.";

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
    /// Threads [default: one for each core]
    #[arg(short = 'j', long, global = true, value_name = "N", help_heading = "General")]
    pub threads: Option<NonZeroUsize>,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Report findings, then what happens before main (the default)
    Check(CheckArgs),
    /// List classes and categories, lazy or non-lazy and why
    Model {
        /// Show one class or category as its struct: 'Store' or 'Store(Sync)'
        #[arg(long, value_name = "NAME")]
        only: Option<String>,
        #[command(flatten)]
        view: ViewArgs,
    },
    /// List what runs before main, in order
    Order(OrderArgs),
    /// List the changes that would save most, then launch work by owner and by root
    Cost(CostArgs),
    /// Show each swizzled method as the chain of bodies that one message runs
    Swizzles(ViewArgs),
    /// Explain what a +load or constructor does, which method runs, or when a class is realized
    Why {
        /// '-[Class selector]', '+[Class selector]', 'Class', 'Class(Category)', or a constructor or C++ global
        #[arg(allow_hyphen_values = true)]
        subject: String,
        /// Also list the places that send the selector, and the declarations that they see
        #[arg(long)]
        callers: bool,
        #[command(flatten)]
        view: ViewArgs,
    },
    /// Rename a category's method and its uses
    Rename(RenameArgs),
    /// Show which files are taken to be linked together
    Plan(ViewArgs),
    /// Compare the launch work and dispatch of two versions
    Diff(DiffArgs),
    /// Record the dependencies in loadlint.lock, which stands in where they are not installed
    Lock(LockArgs),
    /// Write the launch as one self-contained HTML page
    Report {
        /// The page to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        #[command(flatten)]
        profile: ProfileArgs,
        #[command(flatten)]
        input: InputArgs,
    },
    /// Make a compact table for --system from class-dump headers or Mach-O frameworks
    #[command(alias = "distill")]
    Distil {
        /// Folders that hold the headers or the frameworks of one version of the system
        #[arg(value_name = "PATH", required = true)]
        dumps: Vec<PathBuf>,
        /// The table to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Print the page of a rule
    Explain {
        /// A rule's id, as `loadlint rules` lists it
        rule: String,
        /// How to print the page
        #[arg(long, value_enum, default_value_t)]
        format: ViewFormat,
    },
    /// List the rules
    Rules {
        /// How to print the list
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
    /// The least severity that makes the exit status 1
    #[arg(long, value_enum, default_value_t, value_name = "SEVERITY")]
    pub fail_on: FailOn,
    /// Exit 1 when a file or dependency of a checked program was not read, whatever --fail-on says
    #[arg(long)]
    pub fail_on_incomplete: bool,
    /// Show notes too, where the format hides them
    #[arg(long, visible_alias = "notes")]
    pub show_notes: bool,
    /// Report only the findings that are not in this file
    #[arg(long, value_name = "FILE", help_heading = "Baseline")]
    pub baseline: Option<PathBuf>,
    /// Ignore the baseline that loadlint.toml names
    #[arg(long, conflicts_with = "baseline", help_heading = "Baseline")]
    pub no_baseline: bool,
    /// Record today's findings and exit 0; entries that this run could not have found are kept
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
    /// Folders, sources, rewriter output, projects, workspaces or binaries
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// Analyse the whole project from the working folder; report what touches the paths
    #[arg(long)]
    pub focus: bool,
    #[command(flatten)]
    pub build: BuildArgs,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Build")]
pub struct BuildArgs {
    /// The settings to use [default: the nearest loadlint.toml at or above the paths]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Ignore project files: all sources under the paths form one executable
    #[arg(long)]
    pub no_project: bool,
    /// Analyse only this target; may be repeated [default: every program]
    #[arg(long = "target", value_name = "NAME")]
    pub targets: Vec<String>,
    /// The Xcode build configuration [default: Release]
    #[arg(long, value_name = "NAME")]
    pub configuration: Option<String>,
    /// A folder that holds checkouts of Swift packages, such as SourcePackages; may be repeated
    #[arg(long = "packages", value_name = "DIR")]
    pub package_folders: Vec<PathBuf>,
    /// A linker map, whose object order replaces the simulated one
    #[arg(long, value_name = "FILE")]
    pub link_map: Option<PathBuf>,
    /// The linker to simulate [default: ld64]
    #[arg(long, value_enum)]
    pub linker: Option<Linker>,
    /// The Objective-C runtime whose call paths are shown
    #[arg(long, value_enum, default_value_t)]
    pub runtime: RuntimeEra,
    /// The system that the code is built for [default: the project's, else ios]
    #[arg(long, value_enum)]
    pub platform: Option<Platform>,
    /// The processor that the code is built for [default: arm64]
    #[arg(long, value_enum)]
    pub arch: Option<Arch>,
    #[command(flatten)]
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
    /// Read sources with libclang and this SDK, whose headers also extend the table of system methods
    #[arg(long, value_name = "PATH")]
    pub sdk: Option<PathBuf>,
    /// What the system defines, private names included: class-dump headers, frameworks, or a table from `distil`
    #[arg(long, value_name = "PATH")]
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
        let absolute = |path: &PathBuf| normalize(&options.working_folder.join(path));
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
        let absolute = |path: &Path| normalize(&working_folder.join(path));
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
