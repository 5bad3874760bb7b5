//! The interfaces and protocols that a unit can see. A header's are parsed when they are asked for.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Refusal;
use super::headers::{Excerpt, Indexed};
use super::parse::{self, Interface, InterfaceKind};
use super::summary::{Key, Subject};
use super::translation::{Fragment, Translation};
use crate::model::{Name, Problem};
use crate::source::Place;

/// How many superclasses are searched for a declaration. It also ends a cycle.
const MAX_SUPERCLASSES: usize = 64;

pub struct Interfaces<'a, 's> {
    translation: &'a Translation<'s>,
    options: parse::Options<'static>,
    unimported: &'a dyn Fn(&str) -> Vec<Interface>,
    known: FxHashMap<Key, Vec<Arc<Interface>>>,
    /// Identifies the interfaces in `known`. One macro can make several at one place.
    added: FxHashSet<(Place, Key)>,
    searched: FxHashSet<Key>,
    has_read_renamed: bool,
    is_reading_own: bool,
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
            is_reading_own: false,
            problems: Vec::new(),
        };
        own.into_iter().for_each(|interface| interfaces.add(Arc::new(interface)));
        interfaces
    }

    /// For a class, its `@interface` comes before its extensions.
    pub fn of(&mut self, subject: Subject<'_>) -> Vec<Arc<Interface>> {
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
    pub fn of_implemented(&mut self, class: &str) -> Vec<Arc<Interface>> {
        self.is_reading_own = true;
        let found = self.of(Subject::Class(class));
        self.is_reading_own = false;
        if self.is_declared(Subject::Class(class).key()) {
            return found;
        }
        let own = &self.translation.own;
        self.read(own, &own.mentioning(class));
        if !self.is_declared(Subject::Class(class).key()) {
            (self.unimported)(class).into_iter().for_each(|interface| self.add(Arc::new(interface)));
        }
        self.of(Subject::Class(class))
    }

    /// The interfaces and extensions of a class and of its superclasses, and the first of those classes
    /// that is not declared.
    pub fn lineage(&mut self, mut class: Option<Name>) -> (Vec<Arc<Interface>>, Option<Name>) {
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
    pub fn protocols(&mut self, adopters: &[Arc<Interface>]) -> Vec<Arc<Interface>> {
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
            match self.parse(layer, *excerpt) {
                Ok(interfaces) => interfaces.into_iter().for_each(|interface| self.add(interface)),
                Err(Refusal { limit, place }) => {
                    self.problems.push(Problem::new(place, format!("this declaration was not read: {limit}")))
                }
            }
        }
    }

    fn parse(&self, layer: &Indexed<'s>, excerpt: Excerpt) -> Result<Vec<Arc<Interface>>, Refusal> {
        let shared =
            |fragment: Fragment<'_>| fragment.scope.interfaces.into_iter().map(Arc::new).collect::<Vec<_>>();
        let (texts, parsed) = (layer.text(excerpt).collect::<Vec<_>>(), layer.file(excerpt).parsed());
        // Most classes have no subclass or category, so their own header is not worth keeping.
        if self.options.keeps_declared_methods || self.is_reading_own {
            return self.translation.parse(&texts, self.options).map(shared);
        }
        if let Some(known) = parsed.get(&texts, &self.translation.own.preprocessed.macros) {
            return Ok(known.interfaces.clone());
        }
        let (fragment, lookups) = self.translation.parse_recording(&texts)?;
        let interfaces = shared(fragment);
        parsed.keep(&texts, lookups, &interfaces);
        Ok(interfaces)
    }

    fn add(&mut self, interface: Arc<Interface>) {
        for key in interface.subjects().map(Subject::key) {
            let is_extension = interface.kind == InterfaceKind::Extension;
            if self.added.insert((interface.place, key)) || is_extension {
                self.known.entry(key).or_default().push(interface.clone());
            }
        }
    }
}
