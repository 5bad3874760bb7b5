//! Paths to a build plan.
//!
//! `walk` lists the files. A reader for each format turns a manifest into a `description`, `resolve`
//! turns those into targets, `declared` and `assumed` make programs of them and of what is left, and
//! `select` keeps the programs that the command line asks about.

mod assumed;
mod compdb;
mod conflicts;
mod cordova;
mod declared;
mod description;
mod discover;
mod disk;
mod draft;
mod error;
mod flags;
mod formats;
#[cfg(test)]
mod fuzz;
mod images;
mod kind;
mod layout;
mod linkmap;
mod manifests;
mod named;
mod node;
mod offer;
mod owners;
mod prune;
mod reach;
mod resolve;
mod scope;
mod select;
mod split;
mod system;
mod walk;
mod xml;

use std::path::{Path, PathBuf};

use index_vec::IndexVec;

use self::description::Context;
use self::discover::Discovery;
use self::draft::Draft;
pub use self::error::Error;
use self::kind::Kind;
use self::named::Named;
use self::scope::PathSet;
pub use self::scope::repository_of;
use self::walk::Tree;
use crate::config::Config;
use crate::model::{Arch, BuildPlan, Define, Platform, Target, TargetId};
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

/// Where the programs come from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    /// Everything that is named is one program.
    Whole,
    /// `[[image]]` in `loadlint.toml`.
    Images,
    Discovery,
}

pub fn plan(request: &Request, config: &Config, sources: &Sources) -> Result<BuildPlan, Error> {
    let mut named = Named::new(request, sources)?;
    if request.focus {
        named.files.retain(|(path, _)| !draft::is_excluded(config, path));
        if named.paths().next().is_none() && !named.has_build_file {
            return Ok(BuildPlan { scope: Some(Vec::new()), ..BuildPlan::default() });
        }
    }
    let working_folder = sources.working_folder();
    let (method, roots) = match request.focus {
        true if request.no_project => (Method::Whole, vec![working_folder.to_owned()]),
        false if request.no_project || named.is_only_binaries() => (Method::Whole, Vec::new()),
        _ if !config.images.is_empty() => (Method::Images, vec![config.folder.clone()]),
        _ => (Method::Discovery, scope::search_roots(request, &named, working_folder)),
    };
    let tree = Tree::walk(&[roots.as_slice(), &named.folders].concat(), &named.files);
    let mut draft = Draft::new(request, config, sources, tree.roots());
    add_programs(&mut draft, Context { request, tree: &tree, sources }, &named, method)?;

    let mut plan = draft.plan;
    plan.headers = tree.headers;
    prune::prune(&mut plan);
    spread_incompleteness(&mut plan.targets);
    if plan.inputs.is_empty() && !request.focus {
        return Err(nothing_to_read(request, &plan, &tree.sources, sources));
    }
    if let Some(map) = request.link_map.as_ref().filter(|_| !plan.inputs.is_empty()) {
        linkmap::apply(map, &mut plan, sources)?;
    }
    Ok(plan)
}

fn add_programs(
    draft: &mut Draft<'_>,
    context: Context<'_>,
    named: &Named,
    method: Method,
) -> Result<(), Error> {
    let Context { request, tree, sources } = context;
    let mut scope = PathSet::new(named.paths_but_manifests(), tree);
    let working_folder = request.focus.then_some(sources.working_folder());
    let area = PathSet::new(named.paths_but_manifests().chain(working_folder), tree);
    let mut discovery = None;
    match method {
        Method::Whole => {
            let (apps, parts): (Vec<_>, Vec<_>) = named.binaries().partition(|binary| kind::is_app(binary));
            let files: Vec<_> = tree.sources.iter().map(PathBuf::as_path).chain(parts).collect();
            let folders = PathSet::new(named.folders.iter().map(AsRef::as_ref), tree);
            assumed::add_whole(draft, &named.base_and_name(context).1, &files, &folders);
            apps.iter().for_each(|app| assumed::add_whole(draft, &kind::stem_of(app), &[app], &folders));
        }
        Method::Images => images::add_images(draft, tree)?,
        Method::Discovery => {
            let found = discovery.insert(Discovery::new(draft, context, named, &area)?);
            found.add_programs(draft);
            found.files_of_named().for_each(|file| scope.insert(file));
        }
    }

    let is_everything = match working_folder {
        Some(_) => named.has_build_file,
        None => {
            method == Method::Whole
                || area.iter().next().is_none()
                || tree.roots().iter().all(|it| scope.holds(it)) && !tree.roots().is_empty()
        }
    };
    // Any program may include a header.
    let keeps_all = is_everything || named.files.iter().any(|(_, kind)| *kind == Kind::Header);
    let is_wanted = |file: &Path| scope.holds(file) || (keeps_all && request.focus && area.holds(file));
    let (unlinked, strays) = left_over(draft, tree, is_wanted, method);
    select::by_name(draft)?;
    select::by_scope(&mut draft.plan, (!keeps_all).then_some(&scope), sources);
    if method != Method::Whole {
        assumed::join_binaries(draft, &named.binaries().collect::<Vec<_>>());
    }
    if request.targets.is_empty() {
        if !unlinked.is_empty() {
            assumed::add_unlinked(draft, &unlinked);
        }
        assumed::add_strays(
            draft,
            &area,
            strays.into_iter().filter(|path| !named.binaries().any(|it| it == *path)),
        );
    }

    if let Some(discovery) = discovery {
        named.manifests().for_each(|(path, _)| scope.insert(path));
        discovery.report(draft, if is_everything && request.focus { &area } else { &scope });
    }
    let outside = tree.unreadable_outside.iter().map(|(_, unreadable)| unreadable);
    for (folder, cause) in tree.unreadable.iter().filter(|(folder, _)| area.holds(folder)).chain(outside) {
        draft.problem(folder, format!("cannot be listed: {cause}"));
    }
    draft.plan.scope = (!is_everything).then(|| scope.sorted());
    Ok(())
}

/// The wanted sources and binaries that no program holds.
fn left_over<'t>(
    draft: &Draft<'_>,
    tree: &'t Tree,
    is_wanted: impl Fn(&Path) -> bool,
    method: Method,
) -> (Vec<&'t Path>, Vec<&'t Path>) {
    match method {
        Method::Whole => Default::default(),
        Method::Images => (declared::left_over(draft, &tree.sources, &is_wanted), Vec::new()),
        Method::Discovery => (
            declared::left_over(draft, &tree.sources, &is_wanted),
            declared::left_over(draft, &tree.binaries, &is_wanted),
        ),
    }
}

/// What is missing from a static library is missing from the link of every image that takes it.
fn spread_incompleteness(targets: &mut IndexVec<TargetId, Target>) {
    for image in targets.indices() {
        if targets[image].kind.is_image() {
            let linked = reach::linked_into(image, targets);
            targets[image].is_incomplete = linked.iter().any(|target| targets[*target].is_incomplete);
        }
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
