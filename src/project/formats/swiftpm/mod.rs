//! Swift packages: what `Package.swift` builds, and where the remote packages that it needs are checked out.

mod manifest_file;
mod products;
mod references;
pub mod remote;
mod script;
mod settings;
mod sources;
mod targets;

use std::path::{Path, PathBuf};

use self::script::{Call, Literal};
use super::context::Context;
use super::description::{Description, Module, Role, version};
use super::{conflicts, flags};
use crate::model::{Dependency, LinkOrder, Platform, Problem, Target, TargetKind, Unseen};
use crate::project::disk::{ManifestKind, listed_spelling};

/// Reads the package whose `Package.swift` is at `path`. Of the checkout of a `dependency`, only the
/// libraries are read.
pub fn read(
    context: Context<'_>,
    path: &Path,
    platform: Option<Platform>,
    dependency: Option<&Dependency>,
) -> Result<Description, Problem> {
    let mut description =
        Description { configurations: vec!["Debug".into(), "Release".into()], ..Description::default() };
    let folder = path.parent().unwrap_or(path);
    let file = manifest_file::newest(path);
    let text = conflicts::read_ours(context, &file, &mut description.problems)?;
    let declaration = script::evaluate(&text, folder)
        .map_err(|cause| context.problem(&file, format!("cannot be read as a package: {cause}")))?;
    let (platform, deployment_target) = platform_and_version(&declaration, platform);
    let package = Package {
        context,
        file: &file,
        folder,
        declaration: &declaration,
        dependency,
        platform,
        deployment_target,
    };

    package.add_references(&mut description);
    package.add_targets(&mut description);
    package.add_products(&mut description);
    Ok(description)
}

pub fn package_in(context: Context<'_>, folder: &Path) -> Option<(PathBuf, ManifestKind)> {
    let manifest =
        context.tree.listed_path(listed_spelling(folder.to_owned(), context.tree).join("Package.swift"));
    manifest.is_file().then_some((manifest, ManifestKind::SwiftPackage))
}

/// A package as it is built for one platform.
struct Package<'a> {
    context: Context<'a>,
    /// `Package.swift`, or the manifest for a newer Swift beside it.
    file: &'a Path,
    folder: &'a Path,
    /// The manifest's `Package(…)`.
    declaration: &'a Call,
    /// What the package is a checkout of, unless it is the user's own.
    dependency: Option<&'a Dependency>,
    platform: Platform,
    deployment_target: Option<(u32, u32)>,
}

impl Package<'_> {
    fn new_module(&self, name: &str, kind: TargetKind, role: Role) -> Module {
        let mut target =
            Target::new(name, kind, LinkOrder::Assumed("a Swift package gives no order".to_owned()));
        target.dependency = self.dependency.cloned();
        target.is_in_package = true;
        Module { is_portable: true, ..Module::new(target, role, self.platform) }
    }

    fn problem(&self, message: impl Into<String>) -> Problem {
        self.context.problem(self.file, message)
    }

    /// Notes that the manifest computes a part of a module, such as its "files", in a way that is not followed.
    fn note_computed(&self, module: &mut Module, part: &str) {
        let name = module.target.name.clone();
        module
            .problems
            .push(self.problem(format!("computes the {part} of {name}, so they are not all known")));
        module
            .target
            .cannot_see(Unseen::files(format!("the {part} of {name}"), "a list that Package.swift computes"));
    }
}

/// The platform to build for, which is the user's or else the first that the package supports, and the
/// oldest version of it.
fn platform_and_version(package: &Call, user: Option<Platform>) -> (Platform, Option<(u32, u32)>) {
    let supported =
        || package.calls("platforms").filter_map(|call| Some((flags::platform_named(&call.name)?, call)));
    let platform = user.or(supported().map(|(platform, _)| platform).min()).unwrap_or_default();
    let minimum = supported().find(|(it, _)| *it == platform).and_then(|(_, call)| call.get(""));
    // The version is written as in `.iOS("12.4")` or `.macOS(.v10_15)`.
    let written = minimum.and_then(|minimum| match minimum {
        Literal::Call(name) => Some(name.name.trim_start_matches('v').replace('_', ".")),
        _ => minimum.text().map(str::to_owned),
    });
    (platform, written.as_deref().and_then(version))
}
