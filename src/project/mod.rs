//! Paths to a build plan.

use std::path::PathBuf;

use crate::config::Config;
use crate::model::{Arch, BuildPlan, Define, Platform};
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

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub enum Error {}

pub fn plan(_request: &Request, _config: &Config, _sources: &Sources) -> Result<BuildPlan, Error> {
    unimplemented!()
}
