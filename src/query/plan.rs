//! The build plan as a view.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::model::{
    Basis, BuildPlan, CompileSettings, Define, InputId, InputKind, Target, TargetId, TargetKind, flag_name,
};
use crate::source::Sources;
use crate::view::{
    LinkView, OrderView, PlanView, PlannedFileView, PlannedProgramView, SettingsView, TargetView,
};

pub fn plan(plan: &BuildPlan, sources: &Sources) -> PlanView {
    let mut settings = Vec::new();
    let mut indices = FxHashMap::default();
    let files = plan.inputs.iter().map(|input| PlannedFileView {
        file: sources.name(input.file).to_owned(),
        owner: plan.owners[input.owner].name.to_string(),
        is_vendored: plan.owners[input.owner].is_vendored,
        settings: *indices.entry(&input.settings).or_insert_with(|| {
            settings.push(settings_view(&input.settings, sources));
            settings.len() - 1
        }),
    });
    let files: IndexVec<InputId, _> = files.collect();
    let programs = plan.programs.iter().map(|program| PlannedProgramView {
        name: program.name.to_string(),
        basis: match program.basis {
            Basis::Declared => "declared",
            Basis::Inferred => "inferred",
            Basis::Unlinked => "unlinked",
        },
        platform: flag_name(&program.platform),
        root: program.root.index(),
        host: program.host.map(TargetId::index),
        pinned_packages: (plan.targets[program.root].pinned_packages.iter())
            .map(|package| (package.name.to_string(), package.version.clone()))
            .collect(),
    });
    PlanView {
        programs: programs.collect(),
        targets: plan.targets.iter().map(|target| target_view(target, &files, plan, sources)).collect(),
        settings,
        scope: plan.scope.as_ref().map(|paths| paths.iter().map(|path| sources.display(path)).collect()),
    }
}

fn target_view(
    target: &Target,
    files: &IndexVec<InputId, PlannedFileView>,
    plan: &BuildPlan,
    sources: &Sources,
) -> TargetView {
    let is_prebuilt = matches!(target.inputs[..], [input] if plan.inputs[input].kind == InputKind::Binary);
    let links = target.deps.iter().map(|dependency| LinkView {
        name: plan.targets[dependency.target].name.to_string(),
        target: dependency.target.index(),
        force_load: dependency.force_load,
    });
    let mapped_objects = target.mapped_objects.as_ref().map(|objects| {
        let names = objects.iter().map(|object| match (&files[object.input].file, &object.member) {
            (archive, Some(member)) => format!("{archive}({member})"),
            (file, None) => file.clone(),
        });
        names.collect()
    });
    TargetView {
        name: target.name.to_string(),
        kind: match target.kind {
            _ if is_prebuilt => "prebuilt",
            TargetKind::Executable => "executable",
            TargetKind::Dylib => "dylib",
            TargetKind::Archive => "archive",
            TargetKind::Objects => "objects",
        },
        manifest: target.manifest.as_ref().map(|path| sources.display(path)),
        order: OrderView::from(&target.order),
        objc_flag: target.objc_flag,
        all_load: target.all_load,
        is_test: target.is_test,
        is_incomplete: target.is_incomplete,
        unseen: target.unseen.iter().map(|part| part.name().to_owned()).collect(),
        files: target.inputs.iter().map(|input| files[*input].clone()).collect(),
        links: links.collect(),
        mapped_objects,
    }
}

fn settings_view(settings: &CompileSettings, sources: &Sources) -> SettingsView {
    let defines = settings.defines.iter().map(Define::flag);
    let folders = settings.include_folders.iter().map(|folder| format!("-I{}", sources.display(folder)));
    let headers =
        settings.prefix_headers.iter().flat_map(|header| ["-include".to_owned(), sources.display(header)]);
    let arc = settings.without_arc.then(|| "-fno-objc-arc".to_owned());
    SettingsView {
        platform: flag_name(&settings.platform),
        flags: defines.chain(folders).chain(headers).chain(arc).collect(),
    }
}
