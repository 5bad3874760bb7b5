//! `[[image]]`: a build that the settings describe outright.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use toml::Spanned;

use super::ImageConfig;
use super::error::Mistake;
use crate::catalog::did_you_mean;
use crate::model::TargetKind;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
pub struct WrittenImage {
    name: Spanned<String>,
    kind: ImageKind,
    #[serde(default)]
    sources: Vec<String>,
    #[serde(default)]
    deps: Vec<Spanned<String>>,
    #[serde(default)]
    objc_flag: bool,
    #[serde(default)]
    all_load: bool,
    #[serde(default)]
    force_load: Vec<Spanned<String>>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ImageKind {
    Executable,
    Dylib,
    Archive,
}

pub fn validate(images: Vec<WrittenImage>) -> Result<Vec<ImageConfig>, Mistake> {
    reject_cycles(&images, &resolve_deps(&images)?)?;
    let plain = |names: Vec<Spanned<String>>| names.into_iter().map(Spanned::into_inner).collect();
    let configs = images.into_iter().map(|image| ImageConfig {
        name: image.name.into_inner(),
        kind: match image.kind {
            ImageKind::Executable => TargetKind::Executable,
            ImageKind::Dylib => TargetKind::Dylib,
            ImageKind::Archive => TargetKind::Archive,
        },
        sources: image.sources,
        deps: plain(image.deps),
        objc_flag: image.objc_flag,
        all_load: image.all_load,
        force_load: plain(image.force_load),
    });
    Ok(configs.collect())
}

/// Each image's `deps`, as indices.
fn resolve_deps(images: &[WrittenImage]) -> Result<Vec<Vec<usize>>, Mistake> {
    let mut indices = FxHashMap::default();
    for (index, image) in images.iter().enumerate() {
        if indices.insert(image.name.get_ref(), index).is_some() {
            return Err(Mistake::at(&image.name, format!("two images are named `{}`", image.name.get_ref())));
        }
        if let Some(name) = image.force_load.iter().find(|name| !image.deps.contains(name)) {
            return Err(Mistake::at(
                name,
                format!("`{}` is force-loaded but is not in `deps`", name.get_ref()),
            ));
        }
    }
    let resolve = |dep: &Spanned<String>| {
        indices.get(dep.get_ref()).copied().ok_or_else(|| {
            let names = images.iter().map(|image| image.name.get_ref().as_str());
            Mistake::at(dep, format!("no image is named `{}`", dep.get_ref()))
                .with_help(did_you_mean(dep.get_ref(), names))
        })
    };
    images.iter().map(|image| image.deps.iter().map(resolve).collect()).collect()
}

fn reject_cycles(images: &[WrittenImage], deps: &[Vec<usize>]) -> Result<(), Mistake> {
    let mut next_dep = vec![0; images.len()];
    let mut is_on_path = vec![false; images.len()];
    for start in 0..images.len() {
        let mut path = vec![start];
        while let Some(&image) = path.last() {
            let position = next_dep[image];
            is_on_path[image] = position < deps[image].len();
            let Some(&dep) = deps[image].get(position) else {
                path.pop();
                continue;
            };
            if is_on_path[dep] {
                let cycle = path.iter().skip_while(|step| **step != dep).chain([&dep]);
                let names: Vec<_> = cycle.map(|step| images[*step].name.get_ref().as_str()).collect();
                let message = format!("the images form a dependency cycle: {}", names.join(" → "));
                return Err(Mistake::at(&images[image].deps[position], message));
            }
            next_dep[image] += 1;
            path.push(dep);
        }
    }
    Ok(())
}
