//! The interfaces and protocols that a unit can see. A header's are parsed when they are asked for.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::headers::{Excerpt, Indexed};
use super::parse::{self, Interface, InterfaceKind};
use super::summary::{Key, Subject};
use super::translation::Translation;
use crate::model::{Name, Problem};
use crate::source::Place;

/// How many superclasses are searched for a declaration. It also ends a cycle.
const MAX_SUPERCLASSES: usize = 64;

pub struct Interfaces<'a, 's> {
    translation: &'a Translation<'s>,
    options: parse::Options<'static>,
    unimported: &'a dyn Fn(&str) -> Vec<Interface>,
    known: FxHashMap<Key, Vec<Rc<Interface>>>,
    /// Identifies the interfaces in `known`. One macro can make several at one place.
    added: FxHashSet<(Place, Key)>,
    searched: FxHashSet<Key>,
    has_read_renamed: bool,
    pub problems: Vec<Problem>,
}

impl<'a, 's> Interfaces<'a, 's> {
    pub fn new(
        translation: &'a Translation<'s>,
        own: Vec<Interface>,
        options: parse::Options<'static>,
        unimported: &'a dyn Fn(&str) -> Vec<Interface>,
    ) -> Self {
        let mut interfaces = Self {
            translation,
            options,
            unimported,
            known: FxHashMap::default(),
            added: FxHashSet::default(),
            searched: FxHashSet::default(),
            has_read_renamed: false,
            problems: Vec::new(),
        };
        own.into_iter().for_each(|interface| interfaces.add(interface));
        interfaces
    }

    /// For a class, its `@interface` comes before its extensions.
    pub fn of(&mut self, subject: Subject<'_>) -> Vec<Rc<Interface>> {
        let key = subject.key();
        if self.searched.insert(key) {
            for layer in self.translation.layers() {
                self.read(layer, &layer.declaring(key));
            }
        }
        if !self.is_declared(key) && !std::mem::replace(&mut self.has_read_renamed, true) {
            for layer in self.translation.layers() {
                self.read(layer, layer.renamed());
            }
        }
        let mut found = self.known.get(&key).cloned().unwrap_or_default();
        found.sort_by_key(|interface| interface.kind == InterfaceKind::Extension);
        found
    }

    /// The interface and extensions of a class that the unit implements, which must be somewhere.
    pub fn of_implemented(&mut self, class: &str) -> Vec<Rc<Interface>> {
        let found = self.of(Subject::Class(class));
        if self.is_declared(Subject::Class(class).key()) {
            return found;
        }
        let own = &self.translation.own;
        self.read(own, &own.mentioning(class));
        if !self.is_declared(Subject::Class(class).key()) {
            (self.unimported)(class).into_iter().for_each(|interface| self.add(interface));
        }
        self.of(Subject::Class(class))
    }

    /// The interfaces and extensions of a class and of its superclasses, and the first of those classes
    /// that is not declared.
    pub fn lineage(&mut self, mut class: Option<Name>) -> (Vec<Rc<Interface>>, Option<Name>) {
        let mut lineage = Vec::new();
        for _ in 0..MAX_SUPERCLASSES {
            let Some(written) = class.take() else { break };
            let name = self.translation.class_of_alias(&written).unwrap_or(&written);
            let found = self.of(Subject::Class(name));
            let primary = found.first().filter(|first| first.kind == InterfaceKind::Class).cloned();
            lineage.extend(found);
            let Some(primary) = primary else { return (lineage, Some(name.clone())) };
            class.clone_from(&primary.superclass);
        }
        (lineage, None)
    }

    /// The protocols that `adopters` adopt, directly or not.
    pub fn protocols(&mut self, adopters: &[Rc<Interface>]) -> Vec<Rc<Interface>> {
        let mut pending: Vec<Name> =
            adopters.iter().flat_map(|adopter| &adopter.protocols).cloned().collect();
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        while let Some(name) = pending.pop() {
            if seen.insert(name.clone()) {
                let declared = self.of(Subject::Protocol(&name));
                pending.extend(declared.iter().flat_map(|protocol| &protocol.protocols).cloned());
                found.extend(declared);
            }
        }
        found
    }

    fn is_declared(&self, key: Key) -> bool {
        self.known
            .get(&key)
            .is_some_and(|found| found.iter().any(|interface| interface.kind != InterfaceKind::Extension))
    }

    fn read(&mut self, layer: &Indexed<'s>, excerpts: &[Excerpt]) {
        for excerpt in excerpts {
            match self.translation.parse(layer.text(*excerpt), self.options) {
                Ok(fragment) => {
                    fragment.scope.interfaces.into_iter().for_each(|interface| self.add(interface))
                }
                Err(refusal) => self.problems.push(Problem::new(
                    refusal.place,
                    format!("this declaration was not read: {}", refusal.limit),
                )),
            }
        }
    }

    fn add(&mut self, interface: Interface) {
        let interface = Rc::new(interface);
        for key in interface.subjects().map(Subject::key) {
            let is_extension = interface.kind == InterfaceKind::Extension;
            if self.added.insert((interface.place, key)) || is_extension {
                self.known.entry(key).or_default().push(interface.clone());
            }
        }
    }
}
