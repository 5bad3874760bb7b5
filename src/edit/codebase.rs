//! All the text that a rename must take into account, with who owns each file and who has each selector.

use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::{ContainerKind, Declarations, Member};
use crate::analysis::Evidence;
use crate::catalog::{SystemTable, system};
use crate::frontend::selectors::WrittenFile;
use crate::frontend::syntax::Tokens;
use crate::model::{BuildPlan, Facts, Input, InputKind, Platform, Side, Unit};
use crate::source::{FileId, Place, extension};

/// The most superclasses that are followed, so that a cycle among them ends.
const MAX_ANCESTORS: usize = 64;

pub struct Codebase<'s> {
    pub(super) evidence: Evidence<'s>,
    pub(super) files: Vec<CodeFile<'s>>,
    /// Storyboards and nibs, which name actions and key paths.
    pub(super) interface_files: Vec<FileId>,
    /// The files that could not be read.
    pub(super) unread: Vec<FileId>,
    /// Whether a dependency is missing, or only its entry in the lock was read.
    pub(super) lacks_sources: bool,
    pub(super) system: &'static SystemTable,
    pub(super) ownership: Ownership<'s>,
    /// The words in the bodies of structs and C++ classes, which dot syntax may mean.
    pub(super) fields: FxHashSet<&'s str>,
    /// The words that macros paste together, with the uses of the macros.
    pub(super) pasted: FxHashMap<String, Vec<Place>>,
    holders: FxHashMap<String, Vec<Holder<'s>>>,
    superclasses: FxHashMap<&'s str, &'s str>,
    units: FxHashMap<FileId, Vec<&'s Unit>>,
    /// For a file that has several paths, the id under which it is in `files`.
    same_files: FxHashMap<FileId, FileId>,
    /// For each of `files`, the ids of all its paths.
    aliases: FxHashMap<FileId, Vec<FileId>>,
}

pub struct CodeFile<'s> {
    pub written: WrittenFile<'s>,
    pub declarations: Declarations<'s>,
    pub is_dependency: bool,
    /// Whether the build plan knows the file. Settings can exclude one.
    pub is_planned: bool,
}

/// A class, category or protocol that declares or defines a selector.
pub struct Holder<'s> {
    pub kind: ContainerKind,
    pub class: &'s str,
    pub category: Option<&'s str>,
    pub side: Side,
    pub place: Place,
    /// The indices of its file and of its member there. A binary, Swift or a macro leaves none.
    pub written: Option<(usize, usize)>,
}

impl Holder<'_> {
    pub fn title(&self) -> String {
        match self.category {
            Some(category) => format!("{}({category})", self.class),
            None => self.class.to_owned(),
        }
    }
}

impl<'s> Codebase<'s> {
    /// `nearby` are the files on disk around the analysed ones, each with its links resolved by `real_path`.
    pub fn new(evidence: Evidence<'s>, nearby: &[PathBuf], real_path: impl Fn(&Path) -> PathBuf) -> Self {
        let Evidence { plan, facts, sources, .. } = evidence;
        let is_interface = |path: &&PathBuf| matches!(extension(path), b"xib" | b"storyboard");
        let planned: FxHashSet<FileId> =
            compiled_files(plan, facts).chain(sources.ids(&plan.headers)).collect();
        let others = nearby.iter().filter(|path| !is_interface(path)).map(|path| sources.id(path));
        let ids = planned.iter().copied().chain(others).collect();
        let mut codebase = Self::of_files(evidence, ids, &planned, real_path);
        codebase.interface_files = nearby.iter().filter(is_interface).map(|path| sources.id(path)).collect();
        facts.units.iter().for_each(|unit| codebase.index_compiled(unit, |_| true));
        codebase
    }

    /// Reads only some of the compiled files, and knows of the other files' methods only those that `is_wanted`.
    /// So the class of fewer receivers is known.
    pub fn of_part(
        evidence: Evidence<'s>,
        files: &FxHashSet<FileId>,
        is_wanted: impl Fn(&str) -> bool,
        real_path: impl Fn(&Path) -> PathBuf,
    ) -> Self {
        let mut codebase = Self::of_files(evidence, files.iter().copied().collect(), files, real_path);
        evidence.facts.units.iter().for_each(|unit| codebase.index_compiled(unit, &is_wanted));
        codebase
    }

    fn of_files(
        evidence: Evidence<'s>,
        mut ids: Vec<FileId>,
        planned: &FxHashSet<FileId>,
        real_path: impl Fn(&Path) -> PathBuf,
    ) -> Self {
        let Evidence { plan, sources, .. } = evidence;
        ids.sort_by_key(|id| (!planned.contains(id), sources.path(*id)));
        ids.dedup();

        let mut by_real_path: FxHashMap<PathBuf, FileId> = FxHashMap::default();
        let (ownership, mut same_files, mut distinct) =
            (Ownership::new(evidence), FxHashMap::default(), Vec::new());
        let mut aliases: FxHashMap<FileId, Vec<FileId>> = FxHashMap::default();
        for id in ids {
            let real = real_path(sources.path(id));
            let is_dependency = ownership.is_dependency(&real) || ownership.is_dependency(sources.path(id));
            let first = *by_real_path.entry(real).or_insert(id);
            same_files.insert(id, first);
            aliases.entry(first).or_default().push(id);
            distinct.extend((first == id).then_some((id, is_dependency)));
        }
        let read = |&(id, is_dependency): &(FileId, bool)| {
            let written = WrittenFile::new(id, sources.text(id).ok()?);
            let declarations = Declarations::of(&written);
            Some(CodeFile { written, declarations, is_dependency, is_planned: planned.contains(&id) })
        };
        let files: Vec<_> = distinct.par_iter().filter_map(read).collect();
        let own = distinct.iter().filter(|(_, is_dependency)| !is_dependency).map(|(id, _)| *id);
        let is_locked = |input: &Input| input.kind == InputKind::Locked;
        let mut codebase = Self {
            evidence,
            interface_files: Vec::new(),
            unread: own.filter(|id| sources.text(*id).is_err()).collect(),
            lacks_sources: plan.targets.iter().any(|target| target.is_incomplete)
                || plan.inputs.iter().any(is_locked),
            system: system(platform(plan)),
            ownership,
            fields: files.iter().flat_map(|file| struct_words(&file.written)).collect(),
            pasted: pasted_words(&files),
            files,
            holders: FxHashMap::default(),
            superclasses: FxHashMap::default(),
            units: FxHashMap::default(),
            same_files,
            aliases,
        };
        codebase.index_written();
        codebase
    }

    fn index_written(&mut self) {
        for (file_index, file) in self.files.iter().enumerate().filter(|(_, file)| file.is_planned) {
            let Declarations { containers, members } = &file.declarations;
            self.superclasses.extend(containers.iter().filter_map(|it| Some((it.name, it.superclass?))));
            for (index, member) in members.iter().enumerate() {
                let container = &containers[member.container];
                self.holders.entry(member.selector.to_string()).or_default().push(Holder {
                    kind: container.kind,
                    class: container.name,
                    category: container.category,
                    side: member.side,
                    place: file.written.tokens.place(member.signature.clone()),
                    written: Some((file_index, index)),
                });
            }
        }
    }

    /// Adds the methods that no text spells out.
    fn index_compiled(&mut self, unit: &'s Unit, is_wanted: impl Fn(&str) -> bool) {
        self.units.entry(self.same_file(unit.file)).or_default().push(unit);
        self.superclasses
            .extend(unit.classes.iter().filter_map(|it| Some((&*it.name, it.superclass.as_deref()?))));
        let classes = unit.classes.iter().map(|class| (&*class.name, None, &class.members));
        let categories = unit.categories.iter().map(|it| (&*it.class, Some(&*it.name), &it.members));
        for (class, category, members) in classes.chain(categories) {
            for method in members.methods.iter().filter(|method| is_wanted(&method.selector)) {
                let (kind, side, place) = (ContainerKind::Implementation, method.side, method.place);
                let file = self.same_file(place.file);
                let holders = self.holders.entry(method.selector.to_string()).or_default();
                let is_known = |it: &Holder<'_>| {
                    (it.kind, it.class, it.side, it.place.file) == (kind, class, side, file)
                };
                if !holders.iter().any(is_known) {
                    holders.push(Holder { kind, class, category, side, place, written: None });
                }
            }
        }
    }

    pub(super) fn same_file(&self, id: FileId) -> FileId {
        self.same_files.get(&id).copied().unwrap_or(id)
    }

    pub(super) fn holders(&self, selector: &str) -> &[Holder<'s>] {
        self.holders.get(selector).map_or(&[], Vec::as_slice)
    }

    pub(super) fn member(&self, holder: &Holder<'s>) -> Option<(&CodeFile<'s>, &Member<'s>)> {
        let (file, member) = holder.written?;
        Some((&self.files[file], &self.files[file].declarations.members[member]))
    }

    /// Whether a file is `header` or imports it, directly or not.
    pub(super) fn sees(&self, file: FileId, header: FileId) -> bool {
        let mut lists = self.units.get(&file).into_iter().flatten().flat_map(|unit| &unit.includes);
        let paths = self.aliases.get(&header).map_or(std::slice::from_ref(&header), Vec::as_slice);
        file == header || lists.any(|list| paths.iter().any(|id| list.contains(id)))
    }

    pub(super) fn is_class(&self, name: &str) -> bool {
        self.superclasses.contains_key(name) || self.system.class(name).is_some()
    }

    /// A class and its superclasses, as far as they are known.
    pub(super) fn ancestry(&self, class: &'s str) -> Vec<&'s str> {
        let superclass = |class: &&'s str| -> Option<&'s str> {
            self.superclasses.get(*class).copied().or_else(|| self.system.class(class)?.superclass())
        };
        std::iter::successors(Some(class), superclass).take(MAX_ANCESTORS).collect()
    }

    /// Whether two classes are the same, or one inherits from the other.
    pub(super) fn are_related(&self, a: &'s str, b: &'s str) -> bool {
        self.ancestry(a).contains(&b) || self.ancestry(b).contains(&a)
    }

    pub(super) fn system_implements(&self, class: &str, side: Side, selector: &str) -> bool {
        self.system.class(class).is_some_and(|class| class.implements(side, selector))
    }
}

/// The sources, and the headers that they read.
fn compiled_files(plan: &BuildPlan, facts: &Facts) -> impl Iterator<Item = FileId> {
    let sources = plan.inputs.iter().filter(|input| input.kind == InputKind::Source).map(|input| input.file);
    sources.chain(Unit::headers_of(&facts.units))
}

fn platform(plan: &BuildPlan) -> Platform {
    plan.programs.first().map(|program| program.platform).unwrap_or_default()
}

/// Tells a dependency's files from the user's. A header has no owner in the plan, so it takes that of the
/// source with its name, or else that of the nearest sources.
pub struct Ownership<'s> {
    sources: FxHashMap<PathBuf, bool>,
    /// For each folder with inputs at any depth, whether all of them are dependencies.
    folders: FxHashMap<&'s Path, bool>,
}

impl<'s> Ownership<'s> {
    pub fn new(Evidence { plan, sources, .. }: Evidence<'s>) -> Self {
        let mut ownership = Self { sources: FxHashMap::default(), folders: FxHashMap::default() };
        for input in &plan.inputs {
            let (path, is_vendored) = (sources.path(input.file), plan.owners[input.owner].is_vendored);
            *ownership.sources.entry(path.with_extension("")).or_default() |= is_vendored;
            for folder in path.ancestors().skip(1) {
                // What is known of a folder has been carried to those above it.
                if ownership.folders.get(folder).is_some_and(|are_all| is_vendored || !are_all) {
                    break;
                }
                ownership.folders.insert(folder, is_vendored);
            }
        }
        ownership
    }

    pub fn is_dependency(&self, path: &Path) -> bool {
        let is_store =
            |folder: &Path| ["Pods", "Carthage", "node_modules"].iter().any(|it| folder.ends_with(it));
        let nearest = || {
            path.ancestors().find_map(|folder| {
                if is_store(folder) { Some(true) } else { self.folders.get(folder).copied() }
            })
        };
        self.sources.get(&path.with_extension("")).copied().or_else(nearest).unwrap_or(true)
    }
}

fn struct_words<'s>(file: &WrittenFile<'s>) -> Vec<&'s str> {
    let tokens = &file.tokens[..];
    let body = |start: usize| -> Option<Range<usize>> {
        let open =
            (start..tokens.len()).find(|at| matches!(tokens.text(*at), "{" | ";" | ")" | "]" | "=" | "("))?;
        file.inside(open).filter(|_| tokens.is(open, b'{'))
    };
    let is_start =
        |at: &usize| matches!(tokens.text(*at), "struct" | "union" | "class") && file.before(*at, 1) != ".";
    (0..tokens.len()).filter(is_start).filter_map(body).flatten().filter_map(|at| tokens.word(at)).collect()
}

/// The parameters of a macro, and the pieces that one run of `##` joins in it.
type Paste<'t> = (&'t [&'t str], Vec<&'t str>);

fn pasted_words(files: &[CodeFile<'_>]) -> FxHashMap<String, Vec<Place>> {
    let mut pastes: FxHashMap<&str, Vec<Paste<'_>>> = FxHashMap::default();
    for file in files.iter().map(|file| &file.written) {
        for definition in &file.macros {
            let runs = file.tokens[definition.body.clone()].chunk_by(|a, b| a.text == "##" || b.text == "##");
            for run in runs.filter(|run| run.len() > 1) {
                let pieces = run.iter().map(|token| token.text).filter(|text| *text != "##").collect();
                pastes.entry(definition.name).or_default().push((&definition.parameters[..], pieces));
            }
        }
    }
    let mut words: FxHashMap<String, Vec<Place>> = FxHashMap::default();
    for file in files.iter().map(|file| &file.written) {
        for (at, token) in file.tokens.iter().enumerate() {
            for (parameters, pieces) in pastes.get(token.text).into_iter().flatten() {
                let arguments = file.arguments(at).unwrap_or_default();
                let replaced = |piece: &&str| {
                    let argument =
                        parameters.iter().position(|it| it == piece).and_then(|index| arguments.get(index));
                    argument.map_or_else(|| (*piece).to_owned(), |tokens| file.joined(tokens.clone()))
                };
                words.entry(pieces.iter().map(replaced).collect()).or_default().push(token.place());
            }
        }
    }
    words
}
