//! The programs that nothing declares: trees without a project, libraries that are named together,
//! binaries on their own, and the sources that are in no target.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, SettingsId};
use super::link_graph::{files_in_programs, reached_from, targets_of};
use super::split;
use crate::model::{Basis, LinkOrder, Owner, Platform, Target, TargetId, TargetKind};
use crate::project::disk::{
    PathSet, Survey, common_folder, file_kind, folder_of, folder_roles, name_of, stem_of,
};
use crate::project::formats::Module;

/// The sources of a tree without a project.
pub struct LooseSources<'l> {
    /// The sources, in bytewise order.
    pub files: Vec<&'l Path>,
    /// The folder in which their layout counts.
    pub base: &'l Path,
    /// The folders that were named, each of which owns its files.
    pub folders: &'l PathSet,
    pub name: &'l str,
}

/// Adds the programs of a tree without a project, with `libraries` linked into the main ones.
pub fn add_loose(draft: &mut Draft<'_>, loose: LooseSources<'_>, libraries: &[TargetId]) {
    let mut parts = split::split(loose.files, loose.base, loose.name, draft.sources);
    let mut why = "no project file";
    if !libraries.is_empty() {
        let joined: FxHashSet<_> =
            reached_from(libraries.iter().copied(), &draft.plan.targets).into_iter().collect();
        draft.plan.programs.retain(|program| !joined.contains(&program.root));
        if !parts.iter().any(|part| part.is_main) {
            why = "no project links these libraries";
            let platform = draft.platform_of(libraries[0]);
            parts.push(split::Part {
                name: loose.name.to_owned(),
                files: Vec::new(),
                platform: Some(platform),
                is_main: true,
            });
        }
    }
    for part in parts {
        let platform = part.platform.unwrap_or_default();
        let target = add_root(draft, &part.name, LinkOrder::Assumed(why.to_owned()));
        add_files(draft, target, &part.files, platform, loose.folders);
        libraries.iter().filter(|_| part.is_main).for_each(|library| draft.link(target, *library, true));
        draft.add_program(target, platform, Basis::Inferred);
    }
}

/// Adds the programs of a compilation database's files.
pub fn add_compiled(draft: &mut Draft<'_>, database: &Path, module: &Module) {
    let covered = files_in_programs(&draft.plan);
    let mut variants: FxHashMap<&Path, Vec<SettingsId>> = FxHashMap::default();
    for (file, settings) in module.files.iter().filter(|(file, _)| !covered.contains(&draft.sources.id(file)))
    {
        let (known, settings) = (variants.entry(file).or_default(), draft.add_settings((**settings).clone()));
        known.extend((!known.contains(&settings)).then_some(settings));
    }
    let mut files: Vec<&Path> = variants.keys().copied().collect();
    files.sort_unstable_by_key(|file| file.as_os_str());
    let Some(first) = files.first().and_then(|file| file.parent()) else { return };
    let base = common_folder(first, files.iter().copied());
    let owner = Owner::own(stem_of(common_folder(base, database.parent())));
    let add = |draft: &mut Draft<'_>, name: &str, files: &[&Path], variant: usize, basis| {
        let target = add_root(draft, name, module.target.order.clone());
        draft.plan.targets[target].manifest = Some(database.to_owned());
        for (file, settings) in files.iter().filter_map(|file| Some((file, variants[file].get(variant)?))) {
            draft.add_file(target, file, *settings, &owner);
        }
        let settings = draft.settings(variants[files[0]][0]);
        let (platform, arch) = (settings.platform, settings.arch);
        draft.add_program(target, platform, basis).arch = arch;
    };
    for part in split::split(files.clone(), base, &owner.name, draft.sources) {
        add(draft, &part.name, &part.files, 0, Basis::Inferred);
    }
    // Nothing says which other files a second compilation of a file is linked with.
    for variant in 1..variants.values().map(Vec::len).max().unwrap_or(0) {
        add(
            draft,
            &format!("{} (compilation {})", owner.name, variant + 1),
            &files,
            variant,
            Basis::Unlinked,
        );
    }
}

/// Adds each named app as a program, and one program of all the other named files.
pub fn add_named_as_whole(draft: &mut Draft<'_>, Survey { named, tree, .. }: &Survey) {
    let (apps, parts): (Vec<_>, Vec<_>) = named.binaries().partition(|binary| file_kind::is_app(binary));
    let files: Vec<_> = tree.sources.iter().map(AsRef::as_ref).chain(parts).collect();
    let folders = PathSet::new(named.folders.iter().map(AsRef::as_ref), tree);
    add_whole(draft, &named.base_and_name(tree).1, &files, &folders);
    apps.iter().for_each(|app| add_whole(draft, &stem_of(app), &[app], &folders));
}

/// Adds one program in which everything is linked.
fn add_whole(draft: &mut Draft<'_>, name: &str, files: &[&Path], folders: &PathSet) {
    let order = match files {
        [binary]
            if !file_kind::is_source(binary) && file_kind::of_content(binary) != Some(file_kind::SOURCE) =>
        {
            LinkOrder::Known(draft.sources.display(binary))
        }
        _ => LinkOrder::Assumed("no project file".to_owned()),
    };
    let (target, platform) = (add_root(draft, name, order), main_platform(draft));
    add_files(draft, target, files, platform, folders);
    draft.add_program(target, platform, Basis::Declared);
}

/// Adds the sources that are in no target, so that each is still linted.
pub fn add_unlinked(draft: &mut Draft<'_>, files: &[&Path]) {
    if files.is_empty() {
        return;
    }
    let platform = main_platform(draft);
    let target =
        add_root(draft, "sources in no target", LinkOrder::Assumed("they are in no target".to_owned()));
    add_files(draft, target, files, platform, &PathSet::default());
    draft.add_program(target, platform, Basis::Unlinked);
}

/// Adds each binary that nothing links as a program of its own, unless it is build output. Object files
/// count as build output if there is any other program, and otherwise form one program together.
pub fn add_strays(draft: &mut Draft<'_>, area: &PathSet, binaries: &[&Path]) {
    let is_library = |binary: &&Path| {
        let inside = area.holder_of(binary).and_then(|root| binary.strip_prefix(root).ok()).unwrap_or(binary);
        let mut folders = inside.iter().map(|part| part.to_string_lossy());
        !folders.any(|it| folder_roles::is_for_another_system(&it) || folder_roles::is_build_output(&it))
            && !file_kind::is_foreign_binary(binary)
    };
    let (objects, libraries): (Vec<_>, Vec<_>) =
        binaries.iter().copied().filter(is_library).partition(|it| name_of(it).ends_with(b".o"));
    if let Some(folder) =
        objects.first().and_then(|first| first.parent()).filter(|_| draft.plan.programs.is_empty())
    {
        add_whole(
            draft,
            &stem_of(common_folder(folder, objects.iter().copied())),
            &objects,
            &PathSet::default(),
        );
    }
    for library in libraries {
        add_whole(draft, &stem_of(library), &[library], &PathSet::default());
    }
}

/// Links the prebuilt libraries that the user named into every program of sources.
pub fn join_binaries(draft: &mut Draft<'_>, binaries: &[&Path]) {
    for binary in binaries {
        let file = draft.sources.id(binary);
        let mut is_linked = false;
        for program in draft
            .plan
            .programs
            .clone()
            .iter()
            .filter(|it| it.basis != Basis::Unlinked && !file_kind::is_app(binary))
        {
            let (plan, root) = (&draft.plan, program.host.unwrap_or(program.root));
            let inputs =
                targets_of(program, &plan.targets).into_iter().flat_map(|it| &plan.targets[it].inputs);
            if !inputs.into_iter().any(|input| plan.inputs[*input].file == file) {
                let library = draft.prebuilt(binary, program.platform, None);
                draft.link(root, library, true);
            }
            is_linked = true;
        }
        if !is_linked {
            add_whole(draft, &stem_of(binary), &[binary], &PathSet::default());
        }
    }
}

/// The platform of the outermost project.
fn main_platform(draft: &Draft<'_>) -> Platform {
    draft.plan.programs.first().map(|program| program.platform).unwrap_or_default()
}

fn add_root(draft: &mut Draft<'_>, name: &str, order: LinkOrder) -> TargetId {
    draft.add_target(Target { all_load: true, ..Target::new(name, TargetKind::Executable, order) })
}

fn add_files(
    draft: &mut Draft<'_>,
    target: TargetId,
    files: &[&Path],
    platform: Platform,
    folders: &PathSet,
) {
    let settings = draft.plain_settings(platform);
    let runs = files.par_chunk_by(|a, b| folder_of(a) == folder_of(b));
    for (run, holder) in runs.map(|run| (run, folders.holder_of(run[0]))).collect::<Vec<_>>() {
        let folder = holder.and_then(Path::file_name).map(|name| name.to_string_lossy());
        let owner = folder.map_or_else(|| Owner::own(draft.plan.targets[target].name.clone()), Owner::own);
        run.iter().for_each(|file| draft.add_file(target, file, settings, &owner));
    }
}
