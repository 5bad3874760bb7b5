//! `compile_commands.json`, which says how each file is compiled but not what is linked.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::description::{Context, Description, Module, Role, some_of};
use super::{disk, flags, kind};
use crate::model::{CompileSettings, LinkOrder, Platform, Problem, Target, TargetKind};
use crate::source::normalize;

#[derive(Deserialize)]
struct Entry {
    #[serde(default)]
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    #[serde(default)]
    command: String,
}

/// One module that holds every entry. The layout of the tree has to say which programs they form.
pub fn read(context: Context<'_>, path: &Path) -> Result<Description, Problem> {
    let entries: Vec<Entry> = serde_json::from_str(&context.read(path)?).map_err(|cause| {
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
        if !kind::is_source(&file) {
            continue;
        }
        let Some(file) = disk::find(context, &file, path, &mut problems) else {
            missing.push(context.sources.display(&file));
            continue;
        };
        let mut settings = CompileSettings { without_arc: true, ..CompileSettings::default() };
        let arguments = entry.arguments.unwrap_or_else(|| flags::words(&entry.command));
        let sdk = arguments.iter().skip_while(|argument| *argument != "-isysroot").nth(1);
        settings.platform =
            sdk.and_then(|sdk| flags::platform_named(sdk.rsplit('/').next()?)).unwrap_or_default();
        flags::apply_compiler_flags(&mut settings, &folder, &with_response_files(arguments, &folder));
        module.files.push((file, Arc::new(settings)));
    }
    if !missing.is_empty() {
        problems.push(context.problem(path, format!("lists files that do not exist: {}", some_of(&missing))));
    }
    Ok(Description { modules: vec![module], problems, ..Description::default() })
}

/// Replaces each `@file` that can be read with the arguments in it.
fn with_response_files(arguments: Vec<String>, folder: &Path) -> Vec<String> {
    let expand = |argument: String| {
        let text =
            argument.strip_prefix('@').and_then(|file| crate::source::read_text(&folder.join(file)).ok());
        text.map_or_else(|| vec![argument], |text| flags::words(&text))
    };
    arguments.into_iter().flat_map(expand).collect()
}
