//! The interfaces and protocols that a unit can see. A header's are parsed when they are asked for.

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::interface_cache::InterfaceCache;
use super::preprocess::{Excerpt, Layer};
use super::summary::{Subject, SubjectKey};
use super::translation_unit::{Fragment, TranslationUnit};
use crate::catalog::SystemTable;
use crate::frontend::syntax::LimitError;
use crate::frontend::syntax::file_scope::{self, Interface, InterfaceKind};
use crate::model::{Name, Problem};
use crate::source::Place;

/// How many superclasses are searched for a declaration. It also ends a cycle.
const MAX_SUPERCLASSES: usize = 64;

const USUAL_SUBJECTS: usize = 7;

/// What has been read of one subject.
#[derive(Default)]
pub struct Declarations {
    own: Vec<Arc<Interface>>,
    extensions: Vec<Arc<Interface>>,
    /// Whether any of them has `objc_nonlazy_class`.
    pub is_nonlazy: bool,
    was_searched: bool,
}

impl Declarations {
    pub fn first(&self) -> Option<&Interface> {
        self.own.first().or(self.extensions.first()).map(Arc::as_ref)
    }

    /// Every declaration. A class's `@interface` comes before its extensions.
    pub fn all(&self) -> impl Iterator<Item = Arc<Interface>> {
        self.own.iter().chain(&self.extensions).cloned()
    }
}

pub struct Interfaces<'a, 's> {
    translation: &'a TranslationUnit<'s>,
    cache: &'a InterfaceCache,
    options: file_scope::Options,
    /// The last place to look for a class's interface.
    unimported: &'a dyn Fn(&str) -> Vec<Interface>,
    system: &'static SystemTable,
    known: FxHashMap<SubjectKey, Declarations>,
    /// The place and subject of each interface in `known`. One macro can make several at one place.
    added: FxHashSet<(Place, SubjectKey)>,
    has_read_renamed: bool,
    is_reading_own: bool,
    pub problems: Vec<Problem>,
}

impl<'a, 's> Interfaces<'a, 's> {
    pub fn new(
        translation: &'a TranslationUnit<'s>,
        cache: &'a InterfaceCache,
        own: Vec<Interface>,
        options: file_scope::Options,
        unimported: &'a dyn Fn(&str) -> Vec<Interface>,
        system: &'static SystemTable,
    ) -> Self {
        let mut interfaces = Self {
            translation,
            cache,
            options,
            unimported,
            system,
            known: FxHashMap::with_capacity_and_hasher(USUAL_SUBJECTS, FxBuildHasher),
            added: FxHashSet::with_capacity_and_hasher(USUAL_SUBJECTS, FxBuildHasher),
            has_read_renamed: false,
            is_reading_own: false,
            problems: Vec::new(),
        };
        own.into_iter().for_each(|interface| interfaces.add(Arc::new(interface)));
        interfaces
    }

    pub fn of(&mut self, subject: Subject<'_>) -> &Declarations {
        let key = subject.key();
        if !std::mem::replace(&mut self.known.entry(key).or_default().was_searched, true) {
            for layer in self.translation.layers() {
                self.read(layer, &layer.declaring(key));
            }
        }
        if !self.has_read_renamed && !self.is_declared(key) && self.may_be_renamed(subject) {
            self.has_read_renamed = true;
            for layer in self.translation.layers() {
                self.read(layer, &layer.renamed());
            }
        }
        &self.known[&key]
    }

    /// The interface and extensions of a class that the unit implements, which must be somewhere.
    pub fn of_implemented(&mut self, class: &str) -> &Declarations {
        let key = Subject::Class(class).key();
        self.is_reading_own = true;
        self.of(Subject::Class(class));
        self.is_reading_own = false;
        if !self.is_declared(key) {
            let own = &self.translation.own;
            self.read(own, &own.mentioning(class));
        }
        if !self.is_declared(key) {
            (self.unimported)(class).into_iter().for_each(|interface| self.add(Arc::new(interface)));
        }
        &self.known[&key]
    }

    /// The interfaces and extensions of a class and of its superclasses, and the first of those classes
    /// that is not declared.
    pub fn lineage(&mut self, mut class: Option<Name>) -> (Vec<Arc<Interface>>, Option<Name>) {
        let mut lineage = Vec::new();
        for _ in 0..MAX_SUPERCLASSES {
            let Some(written) = class.take() else { break };
            let name = self.translation.class_of_alias(&written).unwrap_or(&written);
            let found = self.of(Subject::Class(name));
            lineage.extend(found.all());
            let Some(primary) = found.own.first() else { return (lineage, Some(name.clone())) };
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
                for protocol in self.of(Subject::Protocol(&name)).all() {
                    pending.extend_from_slice(&protocol.protocols);
                    found.push(protocol);
                }
            }
        }
        found
    }

    /// Whether a header may declare the subject under a macro's name. System classes are ruled out: nearly
    /// every unit asks for one, and the search would touch all its headers.
    fn may_be_renamed(&self, subject: Subject<'_>) -> bool {
        match subject {
            Subject::Protocol(_) => false,
            Subject::Class(name) => self.is_reading_own || self.system.class(name).is_none(),
            _ => true,
        }
    }

    fn is_declared(&self, key: SubjectKey) -> bool {
        self.known.get(&key).is_some_and(|found| !found.own.is_empty())
    }

    fn read(&mut self, layer: &Layer<'s>, excerpts: &[Excerpt]) {
        for excerpt in excerpts {
            match self.parse(layer, *excerpt) {
                Ok(interfaces) => interfaces.into_iter().for_each(|interface| self.add(interface)),
                Err(LimitError { limit, place }) => {
                    self.problems.push(Problem::new(place, format!("this declaration was not read: {limit}")))
                }
            }
        }
    }

    fn parse(&self, layer: &Layer<'s>, excerpt: Excerpt) -> Result<Vec<Arc<Interface>>, LimitError> {
        let shared =
            |fragment: Fragment<'_>| fragment.scope.interfaces.into_iter().map(Arc::new).collect::<Vec<_>>();
        let texts: Vec<_> = layer.text(excerpt).collect();
        // Most classes have no subclass or category, so their own header is not worth keeping.
        if self.options.keeps_declared_methods || self.is_reading_own {
            return self.translation.parse(&texts, self.options).map(shared);
        }
        if let Some(known) = self.cache.get(&texts, &self.translation.own.preprocessed.macros) {
            return Ok(known.interfaces.clone());
        }
        let (mut fragment, lookups) = self.translation.parse_recording(&texts)?;
        fragment.scope.interfaces.iter_mut().for_each(|interface| interface.properties.shrink_to_fit());
        let interfaces = shared(fragment);
        self.cache.keep(&texts, lookups, &interfaces);
        Ok(interfaces)
    }

    fn add(&mut self, interface: Arc<Interface>) {
        for key in subjects(&interface).map(Subject::key) {
            let known = self.known.entry(key).or_default();
            known.is_nonlazy |= interface.is_nonlazy;
            if interface.kind == InterfaceKind::Extension {
                known.extensions.push(interface.clone());
            } else if self.added.insert((interface.place, key)) {
                known.own.push(interface.clone());
            }
        }
    }
}

/// The subjects under which an interface is found.
fn subjects(interface: &Interface) -> impl Iterator<Item = Subject<'_>> {
    let name = &interface.name;
    let (first, second) = match &interface.kind {
        InterfaceKind::Class | InterfaceKind::Extension => (Subject::Class(name), None),
        InterfaceKind::Category(category) => {
            (Subject::Category(name, category), Some(Subject::CategoriesOf(name)))
        }
        InterfaceKind::Protocol => (Subject::Protocol(name), None),
    };
    std::iter::once(first).chain(second)
}
