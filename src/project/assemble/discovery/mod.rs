//! Plans a tree from what is in it: its manifests first, then the layout of the files that they leave.

mod companions;
mod leftovers;
mod placement;

use std::path::Path;

use rustc_hash::FxHashSet;

use super::assumed::{self, LooseSources};
use super::declared;
use super::draft::Draft;
use super::link_graph::{files_in_programs, targets_in_programs};
use super::package_graphs::PackageGraphs;
use super::resolve::{self, Resolved};
use crate::model::Problem;
use crate::project::disk::{ManifestKind, PathSet, Survey, file_kind, sort_bytewise, under};
use crate::project::error::Error;
use crate::project::formats::{Context, Manifest, ManifestId, Manifests};

/// The manifests of a tree, and the targets that they became.
pub struct Discovery<'d> {
    survey: &'d Survey,
    manifests: Manifests,
    resolved: Resolved,
}

impl<'d> Discovery<'d> {
    /// Reads the manifests, and adds their targets to the draft.
    pub fn new(draft: &mut Draft<'_>, context: Context<'_>, survey: &'d Survey) -> Result<Self, Error> {
        let mut manifests = Manifests::read_all(context, &leftovers::manifests_worth_reading(survey));
        if let Some(name) = context.configuration {
            check_configuration(name, &manifests)?;
        }
        let packages = PackageGraphs::new(context, &survey.packages, &mut manifests);
        let resolved = resolve::resolve(draft, context, &manifests, &packages);
        declared::drop_repeated_pods(&mut draft.plan, &manifests, &resolved);
        Ok(Self { survey, manifests, resolved })
    }

    pub fn add_programs(&self, draft: &mut Draft<'_>, has_named_targets: bool) {
        let named = self.named_manifests();
        let (own, of_dependencies): (Vec<_>, Vec<_>) = self
            .manifests_with_programs(&named)
            .partition(|id| self.dependency_folder(&self.manifests[*id]).is_none());
        self.add_described(draft, &own);

        // Once the user's programs link a dependency, its demos, tests and other ports are not theirs.
        let used = files_in_programs(&draft.plan);
        let mut used: Vec<_> = used.iter().map(|file| draft.sources.path(*file).to_owned()).collect();
        sort_bytewise(&mut used);
        let is_wanted = |id: &ManifestId| {
            let is_unused = |folder| under(&used, folder).is_empty();
            has_named_targets
                || named.contains(id)
                || self.dependency_folder(&self.manifests[*id]).is_some_and(is_unused)
        };
        self.add_described(draft, &of_dependencies.into_iter().filter(is_wanted).collect::<Vec<_>>());
        declared::share_packages(&mut draft.plan, &self.manifests, &self.resolved);
        self.add_undescribed(draft);
    }

    /// Adds the programs of some manifests, from the most exact format to the least.
    fn add_described(&self, draft: &mut Draft<'_>, chosen: &[ManifestId]) {
        for run in chosen.chunk_by(|a, b| self.manifests[*a].kind == self.manifests[*b].kind) {
            if self.manifests[run[0]].kind != ManifestKind::CompileCommands {
                declared::add_programs(draft, &self.manifests, &self.resolved, run);
                continue;
            }
            for Manifest { path, description, .. } in run.iter().map(|id| &self.manifests[*id]) {
                description.modules.iter().for_each(|module| assumed::add_compiled(draft, path, module));
            }
        }
    }

    /// Adds the programs of the sources in folders that no manifest describes.
    fn add_undescribed(&self, draft: &mut Draft<'_>) {
        let Survey { named, tree, area, .. } = self.survey;
        let described = self.described_folders(|_| true);
        let leftovers = self.leftovers();
        let is_loose = |file: &Path| area.holds(file) && !described.holds(file) && !leftovers.holds(file);
        let files = draft.left_over(&tree.sources, is_loose);
        let mut libraries = self.named_together(draft, &files);
        libraries.extend(self.dependencies_without_project(&files));
        let mut names = FxHashSet::default();
        libraries.retain(|library| names.insert(&draft.plan.targets[*library].name));
        let folders = PathSet::new(area.iter().filter(|path| file_kind::of_path(path).is_none()), tree);
        let (base, name) = named.base_and_name(tree);
        assumed::add_loose(
            draft,
            LooseSources { files, base: &base, folders: &folders, name: &name },
            &libraries,
        );
    }

    /// The files that the manifests on the command line compile.
    pub fn files_of_named(&self) -> impl Iterator<Item = &Path> {
        self.named_manifests().into_iter().flat_map(|id| self.manifests[id].files())
    }

    /// The problems of the manifests that matter to the draft's programs, or that lie in `scope`.
    pub fn problems(&self, draft: &Draft<'_>, scope: &PathSet) -> Vec<Problem> {
        let targets: FxHashSet<_> = targets_in_programs(&draft.plan).into_iter().collect();
        let of_targets = self.resolved.problems.iter().filter(|(target, _)| targets.contains(target));
        let mut problems: Vec<_> = of_targets.map(|(_, problem)| problem.clone()).collect();

        let used: FxHashSet<_> =
            targets.iter().filter_map(|target| Some(&self.resolved.modules.get(target)?.manifest)).collect();
        let referred: FxHashSet<_> = used.iter().flat_map(|id| &self.manifests[**id].references).collect();
        for (id, manifest) in self.manifests.with_ids().filter(|(_, it)| !it.description.problems.is_empty())
        {
            let is_related = used.contains(&id) || referred.contains(&id);
            let is_near =
                scope.holds(&manifest.path) || scope.iter().any(|it| it.starts_with(manifest.folder()));
            if is_related || (is_near && !self.is_installed(manifest) && !draft.is_excluded(&manifest.path)) {
                problems.extend(manifest.description.problems.iter().cloned());
            }
        }
        problems
    }

    /// The manifests whose targets may be programs. What a package manager installed is only ever linked.
    fn manifests_with_programs(&self, named: &[ManifestId]) -> impl Iterator<Item = ManifestId> {
        let is_only_manifests = self.survey.area.is_empty();
        let chosen = self.manifests.with_ids().filter(move |(id, manifest)| {
            let is_chosen = named.contains(id) || !(is_only_manifests || self.is_installed(manifest));
            is_chosen && manifest.checkout_of.is_none()
        });
        chosen.map(|(id, _)| id)
    }

    /// The manifests on the command line, and the projects of the workspaces among them.
    fn named_manifests(&self) -> Vec<ManifestId> {
        let paths = PathSet::new(self.survey.named.manifests(), &self.survey.tree);
        let mut named = Vec::new();
        for (id, manifest) in self.manifests.with_ids().filter(|(_, manifest)| paths.holds(&manifest.path)) {
            if manifest.kind == ManifestKind::Workspace {
                named.extend(
                    manifest.references.iter().filter(|it| !self.is_installed(&self.manifests[**it])),
                );
            }
            named.push(id);
        }
        named
    }
}

fn check_configuration(name: &str, manifests: &Manifests) -> Result<(), Error> {
    let mut known: Vec<_> =
        manifests.iter().flat_map(|it| it.description.configurations.iter().cloned()).collect();
    if known.iter().any(|known| known == name) {
        return Ok(());
    }
    known.sort();
    known.dedup();
    Err(Error::UnknownConfiguration { name: name.to_owned(), known })
}
