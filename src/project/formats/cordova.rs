//! A Cordova plugin: the files that `plugin.xml` adds to an app.

use std::path::Path;
use std::sync::Arc;

use super::context::Context;
use super::description::{Description, Library, Module, Role};
use super::{conflicts, flags, xml};
use crate::model::{
    CompileSettings, Dependency, DependencyKind, LinkOrder, Platform, Problem, Target, TargetKind, Unseen,
};
use crate::project::disk::{file_kind, stem_of};
use crate::source::normalize;

pub fn read(context: Context<'_>, path: &Path, platform: Option<Platform>) -> Result<Description, Problem> {
    let mut description = Description::default();
    let text = conflicts::read_ours(context, path, &mut description.problems)?;
    // Other tools have a file of this name too.
    if !text.contains("<platform") {
        return Ok(Description::default());
    }
    let (elements, mistake) = xml::elements(&text);
    let platform = platform.unwrap_or_default();
    let folder = path.parent().unwrap_or(path);
    let name = elements.first().and_then(|plugin| plugin.attribute("id"));
    let name = name.map_or_else(|| stem_of(folder), str::to_owned);
    // The app compiles these files itself, so all are linked.
    let order = LinkOrder::Known(context.sources.display(path));
    let mut module = Module::new(Target::new(&name, TargetKind::Objects, order), Role::Library, platform);
    module.is_portable = true;
    module.target.objc_flag = true;
    module.target.is_incomplete = mistake.is_some();
    description
        .problems
        .extend(mistake.map(|cause| context.problem(path, format!("is not valid XML: {cause}"))));

    let mut applies = Vec::new();
    for element in &elements {
        applies.push(match element.name.as_str() {
            "platform" => element.attribute("name").and_then(flags::platform_named) == Some(platform),
            _ => element.parent.is_some_and(|parent| applies[parent]),
        });
        if applies.last() != Some(&true) {
            continue;
        }
        match (element.name.as_str(), element.attribute("src")) {
            ("pod", _) => module.target.cannot_see(missing_pod(element.attribute("name").unwrap_or("a pod"))),
            ("framework", Some(pod)) if element.attribute("type") == Some("podspec") => {
                module.target.cannot_see(missing_pod(pod))
            }
            ("framework", _) if element.attribute("custom") != Some("true") => {}
            ("source-file" | "framework" | "lib-file", Some(file)) => {
                let flags = element.attribute("compiler-flags").unwrap_or_default();
                add_file(context, path, &normalize(&folder.join(file)), flags, &mut module);
            }
            _ => {}
        }
    }
    description.modules.push(module);
    Ok(description)
}

fn missing_pod(name: &str) -> Unseen {
    Unseen::dependency(Dependency::new(name, DependencyKind::Pod), "a pod that is not installed")
}

fn add_file(context: Context<'_>, manifest: &Path, file: &Path, own_flags: &str, module: &mut Module) {
    let is_binary = file_kind::of_path(file) == Some(file_kind::BINARY);
    if !is_binary && !file_kind::is_source(file) {
        return;
    }
    match context.find(file, manifest, &mut module.problems) {
        Some(binary) if is_binary => module.link(Library::Prebuilt(binary)),
        Some(source) => {
            let mut settings = CompileSettings { platform: module.platform, ..CompileSettings::default() };
            flags::apply_compiler_flags(
                &mut settings,
                &manifest.with_file_name(""),
                &flags::words(own_flags),
            );
            module.files.push((source, Arc::new(settings)));
        }
        None => {
            let name = context.sources.display(file);
            module.problems.push(context.problem(manifest, format!("names {name}, which does not exist")));
            module.target.cannot_see(Unseen::files(name, "a file that does not exist"));
        }
    }
}
