//! Which archive members the linker takes, and where it puts them.
//!
//! A member is reported as dropped only when that is sure. Where references cannot be seen, every
//! member that could satisfy one is taken.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::line::{Library, LineItem};
use super::{Build, Object};
use crate::model::{InputId, Language, Linkage, Linker, MappedObject, Name, Target, Unit};

/// References are read from bodies, so they are asked for a few objects at a time, until enough is known.
const BATCH: usize = 32;
/// How many members deep the users of a member are searched for, before every object counts as one.
const MAX_SEARCH_DEPTH: usize = 4;

#[derive(Default)]
pub struct ChosenObjects<'a> {
    pub objects: Vec<Object<'a>>,
    pub dropped: Vec<Object<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Inclusion {
    /// Named on the link line, or taken because of a flag.
    Given,
    /// Pulled in by a reference to one of its symbols.
    Needed,
    /// Not needed so far.
    Open,
}

struct Candidate<'a> {
    input: InputId,
    object: Object<'a>,
    /// The position of the object, or of its archive, on the link line.
    entry: usize,
    state: Inclusion,
    is_forced: bool,
}

/// `exports` lists the classes of a dynamic library, which satisfy references before later archives.
pub fn select<'a>(
    build: Build<'a>,
    target: &Target,
    line: &[LineItem<'a>],
    takes_all: bool,
    exports: &dyn Fn(Library) -> Vec<&'a str>,
) -> ChosenObjects<'a> {
    let mut candidates = Vec::new();
    for (entry, item) in line.iter().enumerate() {
        let (members, is_forced) = match item {
            LineItem::Object(input, object) => (&[(*input, *object)][..], true),
            LineItem::Archive { members, is_forced } => (&members[..], *is_forced || takes_all),
            LineItem::Library(_) => continue,
        };
        candidates.extend(members.iter().map(|&(input, object)| {
            let may_have_metadata = object.has_metadata() || !object.unit.abilities.has_all_metadata;
            let is_given = is_forced || target.objc_flag && may_have_metadata;
            let state = if is_given { Inclusion::Given } else { Inclusion::Open };
            Candidate { input, object, entry, state, is_forced }
        }));
    }
    if let Some(mapped) = &target.mapped_objects {
        return as_mapped(&candidates, mapped);
    }
    if candidates.iter().any(|candidate| candidate.is_in_question(build)) {
        Resolver::new(build, &mut candidates, line, exports).run();
    }
    if matches!(build.linker, Linker::Lld | Linker::LldMerge) {
        order_as_lld(&mut candidates);
    }

    let mut selection = ChosenObjects::default();
    for Candidate { object, state, .. } in candidates {
        // Plain code is kept either way: it changes nothing unless launch code calls it.
        let is_dropped = state == Inclusion::Open && object.is_ordered();
        if is_dropped { &mut selection.dropped } else { &mut selection.objects }.push(object);
    }
    selection
}

fn as_mapped<'a>(candidates: &[Candidate<'a>], mapped: &[MappedObject]) -> ChosenObjects<'a> {
    let mut position = FxHashMap::default();
    for (index, object) in mapped.iter().enumerate() {
        position.entry((object.input, object.member.as_deref())).or_insert(index);
    }
    let (mut selection, mut placed) = (ChosenObjects::default(), Vec::new());
    for Candidate { input, object, is_forced, .. } in candidates {
        let member =
            if let Linkage::Member(name) = &object.unit.linkage { Some(name.as_str()) } else { None };
        match position.get(&(*input, member)) {
            Some(index) => placed.push((*index, Object { is_order_known: true, ..*object })),
            None if !is_forced && object.is_ordered() => selection.dropped.push(*object),
            None => {}
        }
    }
    placed.sort_by_key(|(index, _)| *index);
    selection.objects = placed.into_iter().map(|(_, object)| object).collect();
    selection
}

/// With `-ObjC`, lld takes the members that define a class before the rest (`addFile`). A member
/// that a symbol pulls in lands wherever resolution happened to reach it.
fn order_as_lld(candidates: &mut [Candidate<'_>]) {
    candidates
        .sort_by_key(|member| (member.entry, !member.is_forced && member.object.unit.classes.is_empty()));
    for member in candidates.iter_mut().filter(|member| member.state == Inclusion::Needed) {
        member.object.is_order_known = false;
    }
}

impl Candidate<'_> {
    /// Whether it matters if this member is linked, and a reference could link it.
    fn is_in_question(&self, build: Build<'_>) -> bool {
        self.state == Inclusion::Open
            && self.object.is_ordered()
            && (symbols(self.object.unit).next().is_some()
                || has_unseen_symbols(build, self.object.unit)
                || !self.object.unit.abilities.has_all_metadata)
    }
}

fn symbols(unit: &Unit) -> impl Iterator<Item = &str> {
    let classes =
        unit.classes.iter().flat_map(|class| std::iter::once(&class.name).chain(&class.source_name));
    let functions =
        unit.functions.iter().filter(|function| !function.is_static).map(|function| &function.name);
    let globals = unit.globals.iter().filter(|global| !global.is_static).map(|global| &global.variable.name);
    classes.chain(functions).chain(globals).map(|name| name.as_str())
}

/// Swift and C++ sources define and use mangled symbols, which only a compiler can spell. A direct
/// method is a symbol too, and a send does not show that it needs one.
fn has_unseen_symbols(build: Build<'_>, unit: &Unit) -> bool {
    let has_direct_methods =
        unit.categories.iter().any(|category| !category.members.direct_methods.is_empty());
    let is_cxx = Language::of(build.sources.path(unit.file)).is_cxx();
    !unit.abilities.has_symbols
        || has_direct_methods
        || is_cxx && unit.functions.iter().any(|function| !function.is_static)
}

struct Resolver<'r, 'a> {
    build: Build<'a>,
    candidates: &'r mut [Candidate<'a>],
    /// The member that a reference to each symbol would pull in.
    providers: FxHashMap<&'a str, usize>,
    /// Linked objects whose references have not been read.
    pending: Vec<usize>,
    in_question: usize,
}

impl<'r, 'a> Resolver<'r, 'a> {
    fn new(
        build: Build<'a>,
        candidates: &'r mut [Candidate<'a>],
        line: &[LineItem<'a>],
        exports: &dyn Fn(Library) -> Vec<&'a str>,
    ) -> Self {
        let mut pending: Vec<_> =
            (0..candidates.len()).filter(|index| candidates[*index].state == Inclusion::Given).collect();
        let mut defined: FxHashSet<_> =
            pending.iter().flat_map(|index| symbols(candidates[*index].object.unit)).collect();
        let (mut providers, mut next_entry) = (FxHashMap::default(), 0);
        for (index, member) in
            candidates.iter().enumerate().filter(|(_, member)| member.state == Inclusion::Open)
        {
            for entry in &line[next_entry..member.entry] {
                if let LineItem::Library(library) = entry {
                    defined.extend(exports(*library));
                }
            }
            next_entry = member.entry;
            providers.extend(
                symbols(member.object.unit).filter(|name| defined.insert(name)).map(|name| (name, index)),
            );
        }

        // A member is most often used by its neighbours, so they are read first.
        let in_question = candidates.iter().filter(|member| member.is_in_question(build));
        let entries: Vec<_> = in_question.map(|member| member.entry).collect();
        pending.sort_by_key(|index| entries.binary_search(&candidates[*index].entry).is_ok());
        Self { build, candidates, providers, pending, in_question: entries.len() }
    }

    fn run(mut self) {
        for index in 0..self.candidates.len() {
            let unit = self.candidates[index].object.unit;
            if has_unseen_symbols(self.build, unit) || self.extends_swift_class(unit) {
                self.take(index);
            }
        }
        let has_cxx_source = self
            .pending
            .iter()
            .any(|index| has_unseen_symbols(self.build, self.candidates[*index].object.unit));
        if has_cxx_source {
            self.take_providers(|name| name.starts_with("_Z"));
        }
        // A member that is used at all is mostly used directly, which spares the deeper search for its users.
        let direct_users = self.users_of(&self.members_in_question());
        self.read_references(&direct_users);
        let all_users = self.objects_that_matter();
        self.read_references(&all_users);
    }

    /// Takes what the linked objects among `readable` refer to, until no member is in question.
    fn read_references(&mut self, readable: &FxHashSet<usize>) {
        let mut passed_over = Vec::new();
        while self.in_question > 0 && !self.pending.is_empty() {
            let mut batch = self.pending.split_off(self.pending.len().saturating_sub(BATCH));
            passed_over.extend(batch.extract_if(.., |index| !readable.contains(index)));
            let (code, candidates) = (self.build.code, &*self.candidates);
            let references = |index: &usize| {
                let Object { id, unit, .. } = candidates[*index].object;
                let own: FxHashSet<_> = unit.classes.iter().map(|class| &class.name).collect();
                let extended = unit.extended_classes().filter(|class| !own.contains(class));
                Some(extended.cloned().chain(code.references(id)?).collect::<Vec<_>>())
            };
            for list in batch.par_iter().map(references).collect::<Vec<_>>() {
                let Some(names) = list else {
                    self.take_all_that_headers_offer();
                    continue;
                };
                for name in names {
                    if let Some(index) = self.providers.remove(name.as_str()) {
                        self.take(index);
                    }
                }
            }
        }
        self.pending.append(&mut passed_over);
    }

    fn members_in_question(&self) -> Vec<usize> {
        (0..self.candidates.len())
            .filter(|index| self.candidates[*index].is_in_question(self.build))
            .collect()
    }

    /// The objects that may refer to a symbol of one of `members`.
    fn users_of(&self, members: &[usize]) -> FxHashSet<usize> {
        if members.is_empty() {
            return FxHashSet::default();
        }
        let units: Vec<_> = self.candidates.iter().map(|it| (it.object.id, it.object.unit)).collect();
        let names: FxHashSet<&str> = members.iter().flat_map(|index| symbols(units[*index].1)).collect();
        let may_refer = self.build.code.may_refer_to(&units, &Vec::from_iter(names.iter().copied()));
        let extends = |index: usize| units[index].1.extended_classes().any(|it| names.contains(it.as_str()));
        (0..units.len()).filter(|index| may_refer[*index] || extends(*index)).collect()
    }

    /// The objects that may pull in a member that is in question, directly or through other members.
    fn objects_that_matter(&self) -> FxHashSet<usize> {
        let mut wanted = self.members_in_question();
        let mut found: FxHashSet<usize> = wanted.iter().copied().collect();
        for _ in 0..MAX_SEARCH_DEPTH {
            wanted = self.users_of(&wanted).into_iter().filter(|index| found.insert(*index)).collect();
            wanted.retain(|index| self.candidates[*index].state == Inclusion::Open);
        }
        if wanted.is_empty() { found } else { (0..self.candidates.len()).collect() }
    }

    /// Swift calls the extension of a final class through symbols of the extension's own file.
    fn extends_swift_class(&self, unit: &Unit) -> bool {
        let is_swift_class = |name: &Name| {
            let mut classes = self.candidates.iter().flat_map(|member| &member.object.unit.classes);
            classes.any(|class| {
                class.swift.is_some() && class.source_name.as_ref().unwrap_or(&class.name) == name
            })
        };
        !unit.abilities.has_all_metadata && unit.extended_classes().any(is_swift_class)
    }

    /// Code whose references cannot be seen, such as Swift, may name whatever a header declares.
    fn take_all_that_headers_offer(&mut self) {
        let is_private = |name: &str, member: usize| {
            self.candidates[member].object.unit.private_classes.iter().any(|class| class == name)
        };
        let offered = self.providers.extract_if(|name, member| !is_private(name, *member));
        let mut members: Vec<_> = offered.map(|(_, member)| member).collect();
        members.sort_unstable();
        members.into_iter().for_each(|member| self.take(member));
    }

    fn take_providers(&mut self, is_wanted: impl Fn(&str) -> bool) {
        let mut wanted: Vec<_> =
            self.providers.iter().filter(|(name, _)| is_wanted(name)).map(|(_, index)| *index).collect();
        wanted.sort_unstable();
        wanted.into_iter().for_each(|index| self.take(index));
    }

    fn take(&mut self, index: usize) {
        let member = &mut self.candidates[index];
        if member.state == Inclusion::Open {
            self.in_question -= usize::from(member.is_in_question(self.build));
            member.state = Inclusion::Needed;
            self.pending.push(index);
        }
    }
}
