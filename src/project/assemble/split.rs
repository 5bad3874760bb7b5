//! Splits sources that no project describes into the programs that their layout suggests.
//!
//! A tree stays one program unless it shows that it holds several: tests or examples, two `main`
//! functions, two copies of a folder, or code for two platforms.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::Platform;
use crate::project::disk::{dependency_folders, file_kind, folder_roles, name_of, stem_of};
use crate::source::Sources;

/// How many file names two folders must share to count as two versions of one thing.
const NAMES_OF_A_COPY: usize = 4;

/// The sources of one assumed program.
#[derive(Debug)]
pub struct Part<'p> {
    pub name: String,
    /// Its sources, in bytewise order.
    pub files: Vec<&'p Path>,
    /// The platform, if the tree was split by platform.
    pub platform: Option<Platform>,
    /// Whether it is the product itself, with which the tree's libraries are linked.
    pub is_main: bool,
}

/// Splits the files of the folder `base`, which are in bytewise order. The main part is called `name`.
pub fn split<'p>(files: Vec<&'p Path>, base: &Path, name: &str, sources: &Sources) -> Vec<Part<'p>> {
    if let [_] = files.as_slice() {
        return vec![Part { name: name.to_owned(), files, platform: None, is_main: true }];
    }
    let parts = by_purpose(files, base, name).into_iter().flat_map(|(part, base)| {
        let programs = by_home(part, &base, sources).into_iter();
        programs.flat_map(move |part| by_platform(part, &base))
    });
    parts.filter(|part| !part.files.is_empty()).collect()
}

/// Sets apart tests, examples, other systems' code, and rewriter output that lies beside its source.
fn by_purpose<'p>(files: Vec<&'p Path>, base: &Path, name: &str) -> Vec<(Part<'p>, std::path::PathBuf)> {
    let stems: FxHashSet<_> =
        files.iter().filter(|file| file_kind::is_objective_c(file)).map(|file| file.file_stem()).collect();
    let mut groups: BTreeMap<(Option<&Path>, &str), Vec<&Path>> = BTreeMap::new();
    for run in files.chunk_by(|a, b| a.parent() == b.parent()) {
        let aside = aside_folder(folder_in(run[0], base));
        for file in run {
            let stem = file.file_stem();
            let is_rewritten = || {
                !file_kind::is_objective_c(file)
                    && stems.contains(&stem)
                    && file_kind::of_content(file) == Some(file_kind::SOURCE)
            };
            let is_test =
                || aside.is_none() && folder_roles::is_test_file(&stem.unwrap_or_default().to_string_lossy());
            let label = if is_rewritten() {
                " (rewritten)"
            } else if is_test() {
                " (tests)"
            } else {
                ""
            };
            groups.entry((aside, label)).or_default().push(file);
        }
    }
    // Dependencies that nothing else could use are there for the examples.
    let is_vendored = |file: &&Path| dependency_folders::dependency_holding(folder_in(file, base)).is_some();
    let is_shared =
        groups.len() > 1 && groups.get(&(None, "")).is_some_and(|main| main.iter().all(is_vendored));
    let takes_shared = |aside: Option<&Path>| {
        aside.is_some_and(|folder| dependency_folders::dependency_holding(folder).is_none())
    };
    let is_taken = is_shared && groups.keys().any(|(aside, _)| takes_shared(*aside));
    let shared = if is_taken { groups.remove(&(None, "")).unwrap_or_default() } else { Vec::new() };
    let parts = groups.into_iter().map(|((aside, label), files)| {
        let name = aside.map_or_else(|| name.into(), Path::to_string_lossy) + label;
        let files = if takes_shared(aside) { joined(files, &shared) } else { files };
        let part = Part {
            name: name.into_owned(),
            files,
            platform: None,
            is_main: aside.is_none() && label.is_empty(),
        };
        (
            part,
            aside.filter(|_| shared.is_empty()).map_or_else(|| base.to_owned(), |folder| base.join(folder)),
        )
    });
    parts.collect()
}

/// The part of a relative folder that holds one test suite or example.
fn aside_folder(folder: &Path) -> Option<&Path> {
    let names: Vec<_> = folder.iter().map(OsStr::to_string_lossy).collect();
    let index = names.iter().position(|name| {
        folder_roles::is_test_or_example(name) || folder_roles::is_for_another_system(name)
    })?;
    let length = names.len().min(index + 1 + usize::from(folder_roles::is_collection(&names[index])));
    folder.ancestors().nth(names.len() - length)
}

/// Makes a program of each folder that has a `main` function or is a copy of another. Files outside
/// those folders are in all of these programs.
fn by_home<'p>(mut part: Part<'p>, base: &Path, sources: &Sources) -> Vec<Part<'p>> {
    let mains: Vec<&Path> = part.files.par_iter().copied().filter(|file| has_main(file, sources)).collect();
    // For each folder, the `main` functions in it or below, and those directly in it.
    let (mut counts, mut direct) =
        (FxHashMap::<&Path, usize>::default(), FxHashMap::<&Path, usize>::default());
    for folder in mains.iter().map(|file| folder_in(file, base)) {
        *direct.entry(folder).or_default() += 1;
        folder.ancestors().for_each(|folder| *counts.entry(folder).or_default() += 1);
    }
    let mut parts = Vec::new();
    let mut homes = copies(&part.files, base);
    let mut tools = FxHashSet::default();
    for main in mains.iter().filter(|_| mains.len() > 1) {
        let folder = folder_in(main, base);
        let home = folder
            .ancestors()
            .take_while(|folder| counts[folder] == 1)
            .last()
            .or((direct[folder] == 1).then_some(folder));
        match home.filter(|_| dependency_folders::dependency_holding(folder).is_none()) {
            Some(home) => {
                homes.insert(home);
            }
            None => {
                tools.insert(*main);
                parts.push(Part { name: stem_of(main), files: vec![main], platform: None, is_main: false });
            }
        }
    }
    part.files.retain(|file| !tools.contains(file));
    if homes.len() < 2 {
        parts.insert(0, part);
        return parts;
    }
    let mut groups: BTreeMap<Option<&Path>, Vec<&Path>> = BTreeMap::new();
    for file in &part.files {
        let folder = folder_in(file, base);
        groups.entry(folder.ancestors().find(|folder| homes.contains(folder))).or_default().push(file);
    }
    let shared = groups.remove(&None).unwrap_or_default();
    let programs = groups.into_iter().map(|(home, files)| {
        let home = home.map(Path::to_string_lossy).filter(|home| !home.is_empty());
        let platform = home.as_deref().and_then(folder_roles::platform_of);
        Part {
            name: home.map_or_else(|| part.name.clone(), Into::into),
            files: joined(files, &shared),
            platform,
            is_main: part.is_main,
        }
    });
    parts.splice(0..0, programs);
    parts
}

/// The folders where copies of the same files part ways, unless they are dependencies: two pods that
/// each carry a copy of a library are still linked together.
fn copies<'p>(files: &[&'p Path], base: &Path) -> FxHashSet<&'p Path> {
    let mut first: FxHashMap<&[u8], &Path> = FxHashMap::default();
    let mut shared_names: FxHashMap<[&Path; 2], usize> = FxHashMap::default();
    for file in files.iter().filter(|file| file_kind::is_objective_c(file)) {
        let earlier = *first.entry(name_of(file)).or_insert(file);
        let folders = [folder_in(earlier, base), folder_in(file, base)];
        if earlier == *file
            || folders.iter().any(|folder| dependency_folders::dependency_holding(folder).is_some())
        {
            continue;
        }
        let common = folders[0].iter().zip(folders[1]).take_while(|(a, b)| a == b).count();
        let branch = |folder: &'p Path| {
            folder.ancestors().nth(folder.iter().count().saturating_sub(common + 1)).unwrap_or(folder)
        };
        *shared_names.entry(folders.map(branch)).or_default() += 1;
    }
    shared_names
        .into_iter()
        .filter(|(_, count)| *count >= NAMES_OF_A_COPY)
        .flat_map(|(folders, _)| folders)
        .collect()
}

fn by_platform<'p>(part: Part<'p>, base: &Path) -> Vec<Part<'p>> {
    let mut groups: BTreeMap<Option<Platform>, Vec<&Path>> = BTreeMap::new();
    for run in part.files.chunk_by(|a, b| a.parent() == b.parent()) {
        let of_folder = folder_in(run[0], base)
            .iter()
            .rev()
            .find_map(|name| folder_roles::platform_of(&name.to_string_lossy()));
        for file in run {
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            let of_file = stem
                .rsplit_once(['.', '_', '-', '+', '~'])
                .and_then(|(_, end)| folder_roles::platform_of(end));
            groups.entry(of_file.or(of_folder)).or_default().push(file);
        }
    }
    let shared = groups.remove(&None).unwrap_or_default();
    // `View.m` beside `macos/View.m` or `View.macos.m` is the version for iOS.
    let names: FxHashSet<_> = groups.values().flatten().map(|file| plain_name(file)).collect();
    if shared.iter().any(|file| names.contains(plain_name(file))) {
        groups.entry(Some(Platform::Ios)).or_default();
    }
    if groups.len() < 2 {
        return vec![part];
    }
    let platforms =
        groups.into_iter().filter(|(platform, _)| part.platform.is_none() || part.platform == *platform);
    let parts = platforms.map(|(platform, files)| {
        let suffix = platform
            .filter(|_| part.platform.is_none())
            .map(|it| format!(" ({})", crate::model::flag_name(&it)));
        Part {
            name: part.name.clone() + &suffix.unwrap_or_default(),
            files: joined(files, &shared),
            platform,
            is_main: part.is_main,
        }
    });
    parts.collect()
}

/// A program's own files, and the shared ones that it has no version of.
fn joined<'p>(mut own: Vec<&'p Path>, shared: &[&'p Path]) -> Vec<&'p Path> {
    let names: FxHashSet<_> = own.iter().map(|file| plain_name(file)).collect();
    own.extend(shared.iter().filter(|file| !names.contains(plain_name(file))));
    own.sort_unstable_by_key(|file| file.as_os_str());
    own
}

/// A file's name before any extension or platform suffix.
fn plain_name(file: &Path) -> &[u8] {
    name_of(file).split(|byte| *byte == b'.').next().unwrap_or_default()
}

fn folder_in<'p>(file: &'p Path, base: &Path) -> &'p Path {
    let inside = file.strip_prefix(base).unwrap_or(file);
    inside.parent().unwrap_or(inside)
}

/// Whether a file defines `main`. Its text is kept, so the scanner does not read it again.
fn has_main(file: &Path, sources: &Sources) -> bool {
    if name_of(file) == b"main.swift" {
        return true;
    }
    if !file_kind::is_objective_c(file) && !name_of(file).starts_with(b"main.") {
        return false;
    }
    let text = sources.text(sources.id(file)).unwrap_or_default();
    memchr::memmem::find_iter(text.as_bytes(), "main").any(|at| {
        if !text[at + 4..].trim_start_matches(' ').starts_with('(') {
            return false;
        }
        let before =
            text[..at].trim_end().strip_suffix("int").filter(|_| text[..at].ends_with(char::is_whitespace));
        let before = before.map(|before| before.trim_end_matches([' ', '\t']));
        before.is_some_and(|before| before.is_empty() || before.ends_with('\n'))
    })
}
