//! The projects and packages that a workspace holds.

use std::path::{Path, PathBuf};

use crate::model::Problem;
use crate::project::disk::ManifestKind;
use crate::project::formats::context::Context;
use crate::project::formats::description::Description;
use crate::project::formats::{conflicts, pods, xml};
use crate::source::normalize;

const MAX_PATH_BYTES: usize = 4096;

pub fn read(context: Context<'_>, workspace: &Path) -> Result<Description, Problem> {
    let mut description = Description::default();
    let file = workspace.join("contents.xcworkspacedata");
    // Templates commit only a workspace's settings, and `pod install` writes the rest.
    if !file.exists() && workspace.with_file_name("Podfile").exists() {
        return Ok(description);
    }
    let text = context.read(&file)?;
    description.problems.extend(conflicts::problem(context, &file, &text));
    let (elements, mistake) = xml::elements(&conflicts::resolved(&text, conflicts::KeptSides::Both));
    description
        .problems
        .extend(mistake.map(|cause| context.problem(&file, format!("is not valid XML: {cause}"))));

    let folder = workspace.parent().unwrap_or(workspace);
    let mut paths: Vec<PathBuf> = Vec::new();
    for element in &elements {
        let group = element.parent.map_or(folder, |parent| &paths[parent]);
        let path = match element.attribute("location").and_then(|location| location.split_once(':')) {
            Some(("group", path)) => normalize(&group.join(path)),
            Some(("container" | "self" | "absolute", path)) => normalize(&folder.join(path)),
            _ => group.to_owned(),
        };
        if path.as_os_str().len() > MAX_PATH_BYTES {
            let message =
                format!("has a path longer than the limit of {MAX_PATH_BYTES} bytes; the rest is not read");
            description.problems.push(context.problem(&file, message));
            break;
        }
        if element.name == "FileRef" {
            add_member(context, &mut description, &path, &file);
        }
        paths.push(path);
    }
    Ok(description)
}

fn add_member(context: Context<'_>, description: &mut Description, path: &Path, file: &Path) {
    if path.extension().is_none_or(|extension| extension != "xcodeproj") {
        description.references.extend(super::package_in(context, path));
    } else if let Some(project) = context.find(path, file, &mut description.problems) {
        description.references.push((project, ManifestKind::XcodeProject));
    } else if !pods::is_generated(path) {
        // A missing Pods project is not reported here, but by each target that needs the pods.
        let message = format!("names the project {}, which does not exist", context.sources.display(path));
        description.problems.push(context.problem(file, message));
    }
}
