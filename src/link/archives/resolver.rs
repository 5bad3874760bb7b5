//! Follows references from the linked objects to the archive members that they pull in.
//!
//! Listing an object's references parses all of its bodies, so that is done only for the objects that may matter.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Candidate, Inclusion, has_unseen_symbols, symbols};
use crate::link::line::{Library, LineItem};
use crate::link::{Build, Object};
use crate::model::{Name, Unit};

/// How many objects have their references read at once. The reading stops as soon as no member is in question.
const BATCH: usize = 32;
/// The longest chain of members that is searched for. Past it, the references of every object are read.
const MAX_SEARCH_DEPTH: usize = 4;

pub(super) struct Resolver<'r, 'a> {
    build: Build<'a>,
    candidates: &'r mut [Candidate<'a>],
    /// The member that a reference to each symbol would pull in.
    providers: FxHashMap<&'a str, usize>,
    /// Linked objects whose references have not been read.
    pending: Vec<usize>,
    /// How many members are still in question.
    in_question: usize,
}

impl<'r, 'a> Resolver<'r, 'a> {
    pub fn new(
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

    pub fn run(mut self) {
        for index in 0..self.candidates.len() {
            let unit = self.candidates[index].object.unit;
            if has_unseen_symbols(self.build, unit) || self.extends_swift_class(unit) {
                self.take(index);
            }
        }
        // A source that uses mangled names may need any C++ symbol of a binary.
        let has_cxx_source = self
            .pending
            .iter()
            .any(|index| has_unseen_symbols(self.build, self.candidates[*index].object.unit));
        if has_cxx_source {
            self.take_providers(|name| name.starts_with("_Z"));
        }
        // Most members that are used at all are used directly, so this often spares the deeper search.
        let direct_users = self.users_of(&self.members_in_question());
        self.read_references(&direct_users);
        if self.in_question > 0 {
            let all_users = self.with_their_users(direct_users);
            self.read_references(&all_users);
        }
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

    fn members_in_question(&self) -> FxHashSet<usize> {
        (0..self.candidates.len())
            .filter(|index| self.candidates[*index].is_in_question(self.build))
            .collect()
    }

    /// The objects that may refer to a symbol which would pull in one of `members`.
    fn users_of(&self, members: &FxHashSet<usize>) -> FxHashSet<usize> {
        let provided = self.providers.iter().filter(|(_, member)| members.contains(member));
        let names: FxHashSet<&str> = provided.map(|(name, _)| *name).collect();
        if names.is_empty() {
            return FxHashSet::default();
        }
        let units: Vec<_> = self.candidates.iter().map(|it| (it.object.id, it.object.unit)).collect();
        let may_refer = self.build.code.may_refer_to(&units, &Vec::from_iter(names.iter().copied()));
        let extends = |index: usize| units[index].1.extended_classes().any(|it| names.contains(it.as_str()));
        (0..units.len()).filter(|index| may_refer[*index] || extends(*index)).collect()
    }

    /// Adds to the direct users of the members in question the objects that may pull those users in, at any remove.
    fn with_their_users(&self, mut found: FxHashSet<usize>) -> FxHashSet<usize> {
        // The users of a member in question have been found already.
        let is_wanted = |index: &usize| {
            let member = &self.candidates[*index];
            member.state == Inclusion::Open && !member.is_in_question(self.build)
        };
        let mut wanted: FxHashSet<usize> = found.iter().copied().filter(is_wanted).collect();
        for _ in 1..MAX_SEARCH_DEPTH {
            let added = self.users_of(&wanted).into_iter().filter(|index| found.insert(*index));
            wanted = added.filter(is_wanted).collect();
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
