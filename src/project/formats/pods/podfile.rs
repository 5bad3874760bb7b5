//! What a Podfile adds to its project. Where pods are not installed, the local ones are still at hand.

use std::path::Path;

use super::ruby::{self, Statement, Value};
use crate::project::disk::ManifestKind;
use crate::project::formats::context::Context;
use crate::project::formats::description::{Description, Library, Module};
use crate::project::formats::{conflicts, node};
use crate::source::normalize;

pub fn add_to(context: Context<'_>, project: &Path, description: &mut Description) {
    if let Some(pods) = super::installed_project(project) {
        description.references.push((pods, ManifestKind::XcodeProject));
        return;
    }
    let Some(podfile) = super::podfile_of(project) else { return };
    let unreadable = |cause| context.problem(&podfile, format!("cannot be read as a Podfile: {cause}"));
    let text = conflicts::read_ours(context, &podfile, &mut description.problems);
    let statements = match text.and_then(|text| ruby::parse(&text).map_err(unreadable)) {
        Ok(statements) => statements,
        Err(problem) => return description.problems.push(problem),
    };
    let is_beside = podfile.parent() == project.parent();
    for module in &mut description.modules {
        let is_named = statements_for(&module.target.name, &statements);
        if let Some(statements) = is_named.filter(|_| is_beside || super::lacks_pods(module)) {
            super::note_not_installed(context, project, module);
            add_pods(context, &podfile, &statements, module);
        }
    }
}

/// The statements of a target's block, and those of the blocks around it that it inherits.
fn statements_for<'s>(target: &str, block: &'s [Statement]) -> Option<Vec<&'s Statement>> {
    let mut nested =
        block.iter().filter(|statement| matches!(statement.name(), "target" | "abstract_target"));
    let mut found = nested.find_map(|statement| match statement.first_text() {
        Some(name) if name == target => Some(statement.block.iter().collect()),
        _ => statements_for(target, &statement.block),
    })?;
    if !found.iter().any(|it| it.name() == "inherit!" && it.first_text() != Some("complete")) {
        found.extend(block);
    }
    Some(found)
}

fn add_pods(context: Context<'_>, podfile: &Path, statements: &[&Statement], module: &mut Module) {
    let folder = podfile.parent().unwrap_or(podfile);
    module.target.objc_flag = true;
    let mut pods = Vec::new();
    for statement in statements {
        let mut options = statement.arguments.iter().flat_map(Value::entries);
        let is_local = options.any(|(key, path)| {
            key == "path" && path.text().is_some_and(|it| normalize(&folder.join(it)).exists())
        });
        pods.extend(statement.first_text().filter(|_| statement.name() == "pod" && is_local));
    }
    pods.sort_unstable();
    pods.into_iter().for_each(|name| module.link(Library::Pod(name.to_owned())));
    if statements.iter().any(|it| matches!(it.name(), "use_react_native!" | "use_native_modules!")) {
        let packages = node::dependencies(context, folder, &mut module.problems);
        packages.into_iter().for_each(|package| module.link(Library::Folder(package)));
    }
}
