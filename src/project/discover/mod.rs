//! Plans a tree from what is in it: its manifests first, then the layout of what they leave.

mod companions;

use std::path::Path;

use rustc_hash::FxHashSet;

use super::assumed::{self, Loose};
use super::description::Context;
use super::draft::Draft;
use super::kind::{self, Manifest};
use super::manifests::{self, Entry};
use super::named::Named;
use super::reach::{reached_from, roots};
use super::resolve::{self, Resolved};
use super::scope::{PathSet, common_folder};
use super::{Error, declared, owners, walk};

/// The manifests of a tree, and the targets that they became.
pub struct Discovery<'d> {
    context: Context<'d>,
    named: &'d Named,
    /// Where sources and binaries that are in no target are taken from.
    area: &'d PathSet,
    entries: Vec<Entry>,
    resolved: Resolved,
}

impl<'d> Discovery<'d> {
    pub fn new(
        draft: &mut Draft<'_>,
        context: Context<'d>,
        named: &'d Named,
        area: &'d PathSet,
    ) -> Result<Self, Error> {
        let entries = manifests::read_all(context);
        if let Some(name) = &context.request.configuration {
            let mut known: Vec<_> =
                entries.iter().flat_map(|it| it.description.configurations.iter().cloned()).collect();
            known.sort();
            known.dedup();
            if !known.contains(name) {
                return Err(Error::UnknownConfiguration { name: name.clone(), known });
            }
        }
        let resolved = resolve::resolve(draft, context, &entries);
        declared::drop_repeated_pods(&mut draft.plan, &entries, &resolved);
        Ok(Self { context, named, area, entries, resolved })
    }

    pub fn add_programs(&self, draft: &mut Draft<'_>) {
        let is_chosen = self.chosen_entries();
        let folders: Vec<_> = self.entries.iter().map(|entry| self.dependency_folder(entry)).collect();
        self.add_described(draft, |entry| is_chosen[entry] && folders[entry].is_none());
        // Once the user's programs link a dependency, its demos, tests and other ports are not theirs.
        let used = declared::files_in_programs(&draft.plan);
        let mut used: Vec<_> = used.iter().map(|file| draft.sources.path(*file).to_owned()).collect();
        walk::sort_bytewise(&mut used);
        let named = self.named_entries();
        let is_asked_for = |entry| named.contains(&entry) || !self.context.request.targets.is_empty();
        self.add_described(draft, |entry| {
            let is_free = |folder| walk::under(&used, folder).is_empty() || is_asked_for(entry);
            is_chosen[entry] && folders[entry].is_some_and(is_free)
        });
        declared::share_packages(&mut draft.plan, &self.entries, &self.resolved);

        let described = self.described_folders(|_| true);
        let loose = declared::left_over(draft, &self.context.tree.sources, |file| {
            self.area.holds(file) && !described.holds(file)
        });
        let mut libraries = self.named_together(draft, &loose);
        libraries.extend(self.dependencies_without_project(&loose));
        let mut names = FxHashSet::default();
        libraries.retain(|library| names.insert(draft.plan.targets[*library].name.clone()));
        let folders =
            PathSet::new(self.area.iter().filter(|path| kind::of_path(path).is_none()), self.context.tree);
        let (base, name) = self.named.base_and_name(self.context);
        assumed::add_loose(
            draft,
            Loose { files: loose, base: &base, folders: &folders, name: &name },
            &libraries,
        );
    }

    /// Adds the programs of some entries, from the most exact format to the least.
    fn add_described(&self, draft: &mut Draft<'_>, is_chosen: impl Fn(usize) -> bool) {
        let chosen: Vec<usize> = (0..self.entries.len()).filter(|entry| is_chosen(*entry)).collect();
        for run in chosen.chunk_by(|a, b| self.entries[*a].kind == self.entries[*b].kind) {
            if self.entries[run[0]].kind != Manifest::CompileCommands {
                declared::add_programs(draft, &self.entries, &self.resolved, run);
                continue;
            }
            for Entry { path, description, .. } in run.iter().map(|entry| &self.entries[*entry]) {
                description.modules.iter().for_each(|module| assumed::add_compiled(draft, path, module));
            }
        }
    }

    /// The files that the named manifests compile.
    pub fn files_of_named(&self) -> impl Iterator<Item = &Path> {
        let entries = self.named_entries().into_iter().map(|entry| &self.entries[entry]);
        entries.flat_map(|entry| &entry.description.modules).flat_map(|module| module.paths())
    }

    /// Reports the problems of the manifests that matter to the programs that are left.
    pub fn report(&self, draft: &mut Draft<'_>, scope: &PathSet) {
        let targets: FxHashSet<_> =
            reached_from(roots(&draft.plan), &draft.plan.targets).into_iter().collect();
        let used: FxHashSet<_> =
            targets.iter().filter_map(|target| self.resolved.entries.get(target).copied()).collect();
        let of_targets = self.resolved.problems.iter().filter(|(target, _)| targets.contains(target));
        draft.plan.problems.extend(of_targets.map(|(_, problem)| problem.clone()));
        let referred: FxHashSet<_> = used.iter().flat_map(|entry| &self.entries[*entry].references).collect();
        for (index, entry) in self.entries.iter().enumerate() {
            let is_near =
                || scope.holds(&entry.path) || scope.iter().any(|path| path.starts_with(entry.folder()));
            let is_related = used.contains(&index) || referred.contains(&index);
            if !entry.description.problems.is_empty()
                && (is_related || (is_near() && !self.is_installed(entry) && !draft.is_excluded(&entry.path)))
            {
                draft.plan.problems.extend(entry.description.problems.iter().cloned());
            }
        }
    }

    /// The entries whose targets may be programs. What a package manager installed is only ever linked.
    fn chosen_entries(&self) -> Vec<bool> {
        let named = self.named_entries();
        let is_only_manifests = !self.context.request.focus && self.area.iter().next().is_none();
        let is_chosen =
            |(index, entry)| named.contains(&index) || !(is_only_manifests || self.is_installed(entry));
        self.entries.iter().enumerate().map(is_chosen).collect()
    }

    /// The manifests on the command line, and the projects of such workspaces.
    fn named_entries(&self) -> Vec<usize> {
        let named = PathSet::new(self.named.manifests().map(|(path, _)| path), self.context.tree);
        let entries = self.entries.iter().enumerate().filter(|(_, entry)| named.holds(&entry.path));
        let with_members = entries.flat_map(|(index, entry)| {
            let members = entry.references.iter().copied().filter(move |_| entry.kind == Manifest::Workspace);
            members.filter(|member| !self.is_installed(&self.entries[*member])).chain([index])
        });
        with_members.collect()
    }

    /// A manifest's folder, relative to the named folder or the root that holds it.
    fn inside<'e>(&self, entry: &'e Entry) -> &'e Path {
        let home = self.area.holder_of(entry.folder()).or_else(|| self.context.tree.root_of(entry.folder()));
        home.and_then(|home| entry.folder().strip_prefix(home).ok()).unwrap_or(Path::new(""))
    }

    fn is_installed(&self, entry: &Entry) -> bool {
        let inside = self.inside(entry);
        let is_plugin = entry.kind == Manifest::CordovaPlugin
            && inside.parent().is_some_and(|it| it.ends_with("plugins"));
        is_plugin || owners::is_installed(inside)
    }

    /// The folder of the dependency that a manifest is part of.
    fn dependency_folder<'e>(&self, entry: &'e Entry) -> Option<&'e Path> {
        let inside = self.inside(entry);
        let Some(owner) = owners::dependency_holding(inside) else {
            return self.is_installed(entry).then(|| entry.folder());
        };
        let is_same = |folder: &&Path| owners::dependency_holding(folder).as_ref() == Some(&owner);
        entry.folder().ancestors().nth(inside.ancestors().skip(1).take_while(is_same).count())
    }

    /// The folders in which manifests say what is built, so that any other source there is in no target.
    fn described_folders(&self, counts: impl Fn(&Entry) -> bool) -> PathSet {
        let mut folders = PathSet::default();
        for entry in self.entries.iter().filter(|entry| counts(entry)) {
            let files = || entry.description.modules.iter().flat_map(|module| module.paths());
            // A package of Swift tools says nothing about the app around it.
            if !files().any(|file| entry.kind == Manifest::XcodeProject || !kind::is_swift(file)) {
                continue;
            }
            let is_own = self.dependency_folder(entry).is_none();
            let own_files = files().filter(|file| is_own && self.context.tree.root_of(file).is_some());
            folders.insert(common_folder(entry.folder(), own_files));
        }
        folders
    }
}
