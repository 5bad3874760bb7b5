//! CocoaPods. Installed pods are an ordinary Xcode project; without one, Podfiles and podspecs are
//! read for their literal values.

pub mod podfile;
pub mod podspec;
mod ruby;

use std::path::{Path, PathBuf};

use super::context::Context;
use super::description::Module;
use crate::model::Unseen;

const UNSEEN: &str = "pods that are not installed";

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

pub fn note_not_installed(context: Context<'_>, project: &Path, module: &mut Module) {
    if lacks_pods(module) {
        return;
    }
    module.target.cannot_see(
        Unseen::files(UNSEEN, "the Pods folder does not exist").with_next_step("run `pod install`"),
    );
    let podfile = podfile_of(project);
    let folder = context.sources.display(&podfile.as_deref().unwrap_or(project).with_file_name("Pods"));
    let message = format!(
        "names pods that are not installed in {folder}, so only local ones are checked; run `pod install`"
    );
    module.problems.push(context.problem(podfile.as_deref().unwrap_or(project), message));
}

fn lacks_pods(module: &Module) -> bool {
    module.target.unseen.iter().any(|part| part.name() == UNSEEN)
}

/// A Podfile lies beside its project, or one folder up.
fn podfile_of(project: &Path) -> Option<PathBuf> {
    project
        .ancestors()
        .skip(1)
        .take(2)
        .map(|folder| folder.join("Podfile"))
        .find(|podfile| podfile.symlink_metadata().is_ok())
}
