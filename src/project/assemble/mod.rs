//! Assembles the plan: every target and program of a tree, whether or not the command line asks about it.

pub mod assumed;
mod declared;
mod discovery;
mod draft;
mod images;
mod library_lookup;
pub mod link_graph;
mod mapped_objects;
mod offered_libraries;
mod owners;
mod package_graphs;
mod resolve;
mod settings_patterns;
mod split;

use std::path::PathBuf;

use self::discovery::Discovery;
pub use self::draft::{Draft, Overrides};
pub use self::mapped_objects::apply_link_map;
pub use self::settings_patterns::is_excluded;
use crate::config::Config;
use crate::project::disk::{NamedPaths, Survey};
use crate::project::error::Error;
use crate::project::formats::Context;

/// Where the programs of a run come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// Everything that is named is one program.
    Whole,
    /// `[[image]]` in `loadlint.toml` describes them.
    Images,
    /// Manifests and the layout of the tree show them.
    Discovery,
}

impl Method {
    pub fn choose(named: &NamedPaths, no_project: bool, config: &Config) -> Self {
        if no_project || (!named.is_focus && named.is_only_binaries()) {
            Self::Whole
        } else if config.images.is_empty() {
            Self::Discovery
        } else {
            Self::Images
        }
    }

    /// The folders to list besides the named ones.
    pub fn roots(self, named: &NamedPaths, config: &Config) -> Vec<PathBuf> {
        match self {
            Self::Whole if named.is_focus => vec![named.working_folder.clone()],
            Self::Whole => Vec::new(),
            Self::Images => vec![config.folder.clone()],
            Self::Discovery => named.search_roots(config.file_folder()),
        }
    }
}

/// A draft with all the programs of a tree, and how they were found.
pub struct Assembly<'a> {
    pub draft: Draft<'a>,
    pub method: Method,
    /// The manifests that were read, under [`Method::Discovery`].
    pub discovery: Option<Discovery<'a>>,
}

/// `has_named_targets` makes programs of the dependencies' demos and tests too, so that `--target` finds them.
pub fn assemble<'a>(
    mut draft: Draft<'a>,
    context: Context<'a>,
    survey: &'a Survey,
    method: Method,
    has_named_targets: bool,
) -> Result<Assembly<'a>, Error> {
    let mut discovery = None;
    match method {
        Method::Whole => assumed::add_named_as_whole(&mut draft, survey),
        Method::Images => images::add_images(&mut draft, &survey.tree)?,
        Method::Discovery => {
            let found = Discovery::new(&mut draft, context, survey)?;
            found.add_programs(&mut draft, has_named_targets);
            discovery = Some(found);
        }
    }
    Ok(Assembly { draft, method, discovery })
}
