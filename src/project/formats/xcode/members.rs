//! The sources of an Xcode target: its Sources phase, then its synchronized folders.

use super::compiling::{Compiler, Member};
use super::name_filter::NameFilter;
use super::pbxproj::{self, Object};
use super::settings::Settings;
use super::{Project, synchronized};
use crate::finding::listed;
use crate::model::{LinkOrder, Unseen};
use crate::project::disk::{file_kind, name_of};
use crate::project::formats::description::Module;
use crate::project::formats::flags::{self, BUILD_FOLDER};
use crate::project::formats::pods;

pub fn add<'a>(
    project: &Project<'a>,
    target: Object<'a>,
    settings: &Settings<'_>,
    mut compiler: Compiler<'_>,
    module: &mut Module,
) {
    let phase = build_files(project, target, "PBXSourcesBuildPhase", module);
    let mut members: Vec<_> =
        phase.into_iter().filter_map(|file| listed_member(project, file, settings)).collect();
    let in_folders = synchronized::members(project, target, settings, module.platform, |tree| &tree.sources);
    if !in_folders.is_empty() && members.len() + in_folders.len() > 1 {
        module.target.order = LinkOrder::Assumed("a synchronized folder records no order".to_owned());
    }
    members.extend(in_folders);

    let filter = NameFilter::new(settings, &project.folder);
    let mut missing = Vec::new();
    for member in members.iter().filter(|member| filter.admits(&member.path)) {
        let path = &member.path;
        if !is_source(member) {
            // Assembly and generated parsers have no launch code, but may need any symbol.
            module.target.is_incomplete |= file_kind::becomes_code(path);
        } else if path.starts_with(BUILD_FOLDER) {
            let name = String::from_utf8_lossy(name_of(path));
            module.target.cannot_see(Unseen::files(name, "a source that the build generates"));
        } else if let Some(path) = project.context.find(path, project.file, &mut module.problems) {
            module.files.push((path, compiler.settings_for(member)));
        } else if pods::is_generated(path) && lacks_pods(project) {
            pods::note_not_installed(module);
        } else {
            missing.push(project.context.sources.display(path));
        }
    }
    if !missing.is_empty() {
        let (name, files) = (&module.target.name, listed(&missing, 3));
        let verb = if missing.len() == 1 { "does" } else { "do" };
        let message = format!("target {name} compiles {files}, which {verb} not exist");
        module.problems.push(project.context.problem(project.file, message));
    }
    for file in missing {
        module.target.cannot_see(Unseen::files(file, "a source that does not exist"));
    }
}

/// Whether `pod install` has not been run for a project, which it did not itself generate.
fn lacks_pods(project: &Project<'_>) -> bool {
    !pods::is_generated(project.path) && pods::installed_project(project.path).is_none()
}

fn listed_member<'a>(
    project: &Project<'a>,
    build_file: Object<'a>,
    settings: &Settings<'_>,
) -> Option<Member> {
    let reference = build_file.object("fileRef")?;
    let flags = build_file.table("settings").and_then(|table| table.get("COMPILER_FLAGS"));
    Some(Member {
        path: project.path_of(reference, settings),
        file_type: reference.text("explicitFileType").map(str::to_owned),
        flags: flags.map(pbxproj::joined).unwrap_or_default().into_owned(),
    })
}

/// A stated type decides whether a file is compiled, whatever its extension.
fn is_source(member: &Member) -> bool {
    match member.file_type.as_deref() {
        Some("sourcecode.c.h" | "sourcecode.cpp.h" | "text") => false,
        _ => member.stated_language().is_some() || file_kind::is_source(&member.path),
    }
}

/// The entries of a target's phases of one kind that apply to its platform, in order.
pub fn build_files<'a>(
    project: &Project<'a>,
    target: Object<'a>,
    isa: &str,
    module: &mut Module,
) -> Vec<Object<'a>> {
    let mut files = Vec::new();
    let mut lost: Vec<String> =
        target.entries("buildPhases").filter_map(Result::err).map(str::to_owned).collect();
    for entry in
        target.objects("buildPhases").filter(|phase| phase.isa() == isa).flat_map(|it| it.entries("files"))
    {
        match entry {
            Ok(file) if file.object("fileRef").is_none() && file.object("productRef").is_none() => {
                lost.extend(file.text("fileRef").map(str::to_owned));
            }
            Ok(file)
                if flags::is_for(
                    module.platform,
                    file.texts("platformFilters").chain(file.text("platformFilter")),
                ) =>
            {
                files.push(file);
            }
            Ok(_) => {}
            Err(id) => lost.push(id.to_owned()),
        }
    }
    if !lost.is_empty() {
        let message =
            format!("target {} lists ids that have no object: {}", module.target.name, listed(&lost, 3));
        module.problems.push(project.context.problem(project.file, message));
        module.target.is_incomplete = true;
    }
    files
}
