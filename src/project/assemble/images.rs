//! The build that `[[image]]` tables of `loadlint.toml` describe.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;

use super::draft::Draft;
use crate::config::ImageConfig;
use crate::model::{Basis, LinkOrder, Name, Owner, Platform, Target, TargetKind};
use crate::project::disk::{Tree, file_kind, listed_spelling, sort_bytewise, under};
use crate::project::error::Error;
use crate::source::{is_glob, normalize};

pub fn add_images(draft: &mut Draft<'_>, tree: &Tree) -> Result<(), Error> {
    let images = &draft.config.images;
    let Some(config_path) = draft.config.path.clone() else { return Ok(()) };
    let config_name = draft.sources.display(&config_path);
    let settings = draft.plain_settings(Platform::default());
    let first = draft.plan.targets.next_idx();
    for image in images {
        let name = Name::from(&image.name);
        let owner = Owner::own(name.clone());
        let target = draft.add_target(Target {
            manifest: Some(config_path.clone()),
            objc_flag: image.objc_flag,
            all_load: image.all_load,
            ..Target::new(name.clone(), image.kind, LinkOrder::Known(config_name.clone()))
        });
        for pattern in &image.sources {
            let mut unlisted = Vec::new();
            let files = expand(pattern, &draft.config.folder, tree, &mut unlisted).map_err(|cause| {
                Error::BadPattern {
                    config: config_name.clone(),
                    image: image.name.clone(),
                    pattern: pattern.clone(),
                    cause: cause.kind().to_string(),
                }
            })?;
            for (folder, cause) in unlisted {
                draft.problem(&folder, format!("cannot be listed: {cause}"));
                draft.plan.targets[target].is_incomplete = true;
            }
            if files.is_empty() {
                draft.problem(&config_path, format!("`{pattern}` of image `{name}` matches no file"));
                draft.plan.targets[target].is_incomplete = true;
            }
            files.iter().for_each(|file| draft.add_file(target, file, settings, &owner));
        }
    }
    let is_linked = |image: &ImageConfig| images.iter().any(|other| other.deps.contains(&image.name));
    for (index, image) in images.iter().enumerate() {
        for name in &image.deps {
            if let Some(library) = images.iter().position(|other| other.name == *name) {
                draft.link(first + index, first + library, image.force_load.contains(name));
            }
        }
        if image.kind == TargetKind::Executable || !is_linked(image) {
            draft.add_program(first + index, Platform::default(), Basis::Declared);
        }
    }
    Ok(())
}

/// The files that a path, folder or glob stands for, in bytewise order.
fn expand(
    pattern: &str,
    folder: &Path,
    tree: &Tree,
    unlisted: &mut Vec<(PathBuf, String)>,
) -> Result<Vec<PathBuf>, globset::Error> {
    let mut walk = |folder: &Path| {
        let mut tree = Tree::walk(&[folder.to_owned()], &[]);
        if folder.is_dir() {
            unlisted.append(&mut tree.unreadable);
        }
        tree
    };

    let path = listed_spelling(normalize(&folder.join(pattern)), tree);
    if path.exists() {
        let is_plain_folder = path.is_dir() && file_kind::of_path(&path).is_none();
        return Ok(if is_plain_folder { walk(&path).sources } else { vec![path] });
    }
    if !is_glob(pattern) {
        return Ok(Vec::new());
    }
    let parts: Vec<&str> = pattern.split('/').collect();
    let (fixed, varying) = parts.split_at(parts.iter().take_while(|part| !is_glob(part)).count());
    let base = listed_spelling(normalize(&folder.join(fixed.join("/"))), tree);
    let glob = GlobBuilder::new(&varying.join("/")).literal_separator(true).build()?.compile_matcher();
    let outside;
    let tree = if under(&tree.sources, &base).is_empty() {
        outside = walk(&base);
        &outside
    } else {
        tree
    };
    let candidates = under(&tree.sources, &base).iter().chain(under(&tree.binaries, &base));
    let mut files: Vec<PathBuf> = candidates
        .filter(|file| file.strip_prefix(&base).is_ok_and(|rest| glob.is_match(rest)))
        .cloned()
        .collect();
    sort_bytewise(&mut files);
    Ok(files)
}
