//! `compile_commands.json`, which says how each file is compiled but not what is linked.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::context::Context;
use super::description::{Description, Module, Role};
use super::flags;
use crate::finding::listed;
use crate::model::{CompileSettings, LinkOrder, Platform, Problem, Target, TargetKind};
use crate::project::disk::file_kind;
use crate::source::{last_component, normalize};

#[derive(Deserialize)]
struct Compilation {
    #[serde(default)]
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    #[serde(default)]
    command: String,
}

/// Reads the database as one module that holds every file. The layout of the tree has to say which programs they form.
pub fn read(context: Context<'_>, path: &Path) -> Result<Description, Problem> {
    let entries: Vec<Compilation> = serde_json::from_str(&context.read(path)?).map_err(|cause| {
        context.problem_at(path, cause.line().max(1), format!("is not a compilation database: {cause}"))
    })?;
    let order = LinkOrder::Assumed("compile_commands.json gives no link order".to_owned());
    let mut module =
        Module::new(Target::new("", TargetKind::Executable, order), Role::Program, Platform::default());
    let mut problems = Vec::new();
    let mut missing = Vec::new();
    for entry in entries {
        let folder = normalize(&path.with_file_name("").join(&entry.directory));
        let file = normalize(&folder.join(&entry.file));
        if !file_kind::is_source(&file) {
            continue;
        }
        let Some(file) = context.find(&file, path, &mut problems) else {
            missing.push(context.sources.display(&file));
            continue;
        };
        let mut settings = CompileSettings { without_arc: true, ..CompileSettings::default() };
        let arguments = entry.arguments.unwrap_or_else(|| flags::words(&entry.command));
        let arguments = with_response_files(context, arguments, &folder, &mut problems);
        let sdk = arguments.iter().skip_while(|argument| *argument != "-isysroot").nth(1);
        settings.platform =
            sdk.and_then(|sdk| flags::platform_named(last_component(sdk))).unwrap_or_default();

        flags::apply_compiler_flags(&mut settings, &folder, &arguments);
        for header in &mut settings.prefix_headers {
            *header = context.tree.listed_path(std::mem::take(header));
        }
        module.files.push((file, Arc::new(settings)));
    }
    if !missing.is_empty() {
        problems
            .push(context.problem(path, format!("lists files that do not exist: {}", listed(&missing, 3))));
    }
    Ok(Description { modules: vec![module], problems, ..Description::default() })
}

/// Replaces each `@file` with the arguments in it. `@rpath` and its like are paths for the loader.
fn with_response_files(
    context: Context<'_>,
    arguments: Vec<String>,
    folder: &Path,
    problems: &mut Vec<Problem>,
) -> Vec<String> {
    let expand = |argument: String| {
        let is_file = |name: &&str| !name.split('/').next().is_some_and(|start| start.ends_with("path"));
        let Some(file) = argument.strip_prefix('@').filter(is_file) else { return vec![argument] };
        let text = context.read(&normalize(&folder.join(file)));
        flags::words(&text.map_err(|problem| problems.push(problem)).unwrap_or_default())
    };
    arguments.into_iter().flat_map(expand).collect()
}
