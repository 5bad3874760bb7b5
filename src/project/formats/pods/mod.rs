//! CocoaPods. Installed pods are an ordinary Xcode project. Without one, the Podfile and the podspecs are
//! evaluated, and the pods that are at hand are linked as `pod install` would link them.
//!
//! `ruby` is the language, and `evaluation` has the methods of CocoaPods and of the frameworks. They
//! yield the plain data of `podfile` and `spec`. `resolution` finds each target's pods, `compile` makes
//! a module of each, and `uninstalled` links them.

mod compile;
mod evaluation;
mod installed;
mod lockfile;
mod npm;
mod pins;
mod podfile;
pub mod podspec;
mod resolution;
mod ruby;
mod spec;
mod uninstalled;

use std::path::{Path, PathBuf};

pub use self::pins::pinned;
use super::conflicts;
use super::context::Context;
use super::description::{Description, Module};
use crate::model::{Problem, Unseen};
use crate::project::disk::ManifestKind;

/// Stands for a target's pods where their names are not known.
const ALL_PODS: &str = "pods that are not installed";

/// Adds a project's pods to its description.
pub fn add_to(context: Context<'_>, project: &Path, description: &mut Description) {
    let podfile = podfile_of(project);
    if let Some(pods) = installed_project(project) {
        if let Some(root) = pods.ancestors().nth(2).filter(|_| pods != project) {
            installed::add_versions(context, root, description);
        }
        return description.references.push((pods, ManifestKind::XcodeProject));
    }
    if let Some(path) = &podfile {
        match conflicts::read_ours(context, path, &mut description.problems) {
            Ok(text) => uninstalled::add_pods(context, project, path, &text, description),
            Err(problem) => uninstalled::note_unreadable(problem, description),
        }
    } else if let Some(text) = evaluation::implied_podfile(project) {
        uninstalled::add_pods(context, project, &project.with_file_name("Podfile"), text, description);
    }
    for module in description.modules.iter_mut().filter(|module| lacks_pods(module)) {
        module.problems.push(not_installed_problem(context, podfile.as_deref().unwrap_or(project)));
    }
}

/// The project that `pod install` made for `project`.
pub fn installed_project(project: &Path) -> Option<PathBuf> {
    let folder = podfile_of(project).unwrap_or_else(|| project.to_owned()).with_file_name("Pods");
    Some(folder.join("Pods.xcodeproj")).filter(|pods| pods.is_dir())
}

/// Whether a path is one of the files that `pod install` writes.
pub fn is_generated(path: &Path) -> bool {
    path.iter().any(|part| part == "Pods")
}

/// Whether a product is the library through which a target links all its pods.
pub fn is_umbrella(product: &str) -> bool {
    let rest = product.strip_prefix("lib").unwrap_or(product).strip_prefix("Pods");
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['-', '_', '.']))
}

/// Notes that a target names a file that `pod install` has not written. The Podfile may then say which
/// pods it has.
pub fn note_not_installed(module: &mut Module) {
    module.target.cannot_see(missing_pods());
}

fn missing_pods() -> Unseen {
    Unseen::files(ALL_PODS, "the Pods folder does not exist").with_next_step(resolution::INSTALL)
}

fn lacks_pods(module: &Module) -> bool {
    module.target.unseen.contains(&missing_pods())
}

/// The link stays incomplete, since the linker flags that pods bring are not all known.
fn forget_missing_pods(module: &mut Module) {
    module.target.is_incomplete = true;
    module.target.unseen.retain(|unseen| *unseen != missing_pods());
}

/// `manifest` is the Podfile, or the project if there is none.
fn not_installed_problem(context: Context<'_>, manifest: &Path) -> Problem {
    let folder = context.sources.display(&manifest.with_file_name("Pods"));
    let message = format!("names pods that are not installed in {folder}, so only local ones are checked");
    context.problem(manifest, format!("{message}; {}", resolution::INSTALL))
}

/// A Podfile lies beside its project, or one folder up.
fn podfile_of(project: &Path) -> Option<PathBuf> {
    let mut podfiles = project.ancestors().skip(1).take(2).map(|folder| folder.join("Podfile"));
    podfiles.find(|podfile| podfile.symlink_metadata().is_ok())
}
