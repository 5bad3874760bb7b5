//! Method lookup: the newest list first, the first match in a list, then the superclass.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{ClassRef, Naming, Process};
use crate::link::{CategoryId, ClassId, ObjectId};
use crate::model::body::Body;
use crate::model::{Code, Members, Method, OwnerId, Side};
use crate::source::Place;

/// For a class with up to this many methods, a linear search is quicker than building an index.
const FEW_METHODS: usize = 128;

/// An `@implementation`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    Class(ClassId),
    Category(CategoryId),
}

#[derive(Clone, Copy, Debug)]
pub struct Definition<'a> {
    pub holder: Holder,
    pub method: &'a Method,
    /// The method's position in its holder. Direct methods follow the listed ones.
    position: usize,
}

impl PartialEq for Definition<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.holder, self.position) == (other.holder, other.position)
    }
}

impl Eq for Definition<'_> {}

impl Hash for Definition<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.holder, self.position).hash(state);
    }
}

/// A method that one class has two or more definitions of.
pub struct Contest<'p, 'a> {
    pub class: ClassRef<'a>,
    /// The definitions in lookup order, so the winner is first.
    pub definitions: &'p [Definition<'a>],
}

/// A class's definitions, with those of one method side by side and in lookup order.
pub(super) struct MethodIndex<'a> {
    definitions: Vec<Definition<'a>>,
    /// The hash of each definition's side and selector, in ascending order, so that a search compares few names.
    hashes: Vec<u64>,
    direct: FxHashMap<(Side, &'a str), Definition<'a>>,
}

impl<'a> Definition<'a> {
    fn key(&self) -> (Side, &'a str) {
        (self.method.side, &self.method.selector)
    }

    /// Whether the method was written in a category, even one that a linker has folded into its class.
    pub fn is_in_category(&self) -> bool {
        matches!(self.holder, Holder::Category(_)) || self.method.folded_from.is_some()
    }
}

impl<'a> Process<'a> {
    pub fn members(&self, holder: Holder) -> &'a Members {
        match holder {
            Holder::Class(id) => &self.link.classes[id].1.members,
            Holder::Category(id) => &self.link.categories[id].1.members,
        }
    }

    /// The definitions in a holder's method lists, in order.
    pub fn listed_in(&self, holder: Holder) -> impl Iterator<Item = Definition<'a>> + use<'a> {
        let methods = self.members(holder).methods.iter().enumerate();
        methods.map(move |(position, method)| Definition { holder, method, position })
    }

    fn direct_in(&self, holder: Holder) -> impl Iterator<Item = Definition<'a>> + use<'a> {
        let members = self.members(holder);
        let methods = (members.methods.len()..).zip(&members.direct_methods);
        methods.map(move |(position, method)| Definition { holder, method, position })
    }

    pub fn is_direct(&self, definition: Definition<'a>) -> bool {
        definition.position >= self.members(definition.holder).methods.len()
    }

    /// Whether two definitions are one piece of code, as when two images link one file.
    pub fn is_same_code(&self, a: Definition<'a>, b: Definition<'a>) -> bool {
        let (first, second) = (self.object_of(a.holder), self.object_of(b.holder));
        if first == second {
            return a == b;
        }
        if self.has_lines(a) {
            return a.method.place == b.method.place;
        }
        let labels = self.labels(Naming::Finding);
        self.link.objects[first].id == self.link.objects[second].id
            && a.position == b.position
            && labels.holder(a.holder) == labels.holder(b.holder)
    }

    pub(super) fn load_in(&self, holder: Holder) -> Option<Definition<'a>> {
        self.listed_in(holder).find(|definition| definition.method.is_load())
    }

    /// The `+initialize` that wins on each class that has one.
    pub fn initializes(&self) -> impl Iterator<Item = Definition<'a>> {
        self.classes().filter_map(|class| {
            let mut definitions = self.holders(class).flat_map(|holder| self.listed_in(holder));
            definitions.find(|definition| definition.method.is_initialize())
        })
    }

    pub fn object_of(&self, holder: Holder) -> ObjectId {
        match holder {
            Holder::Class(id) => self.link.classes[id].0,
            Holder::Category(id) => self.link.categories[id].0,
        }
    }

    pub fn has_lines(&self, definition: Definition<'a>) -> bool {
        self.link.abilities(self.object_of(definition.holder)).has_lines
    }

    /// A method's body, if it can be read.
    pub fn body<'c>(&self, definition: Definition<'a>, code: &'c dyn Code) -> Option<&'c Body> {
        code.body(self.link.objects[self.object_of(definition.holder)].id, definition.method.body?)
    }

    pub fn owner_of(&self, definition: Definition<'a>) -> OwnerId {
        self.link.objects[self.object_of(definition.holder)].owner
    }

    pub fn place_of(&self, holder: Holder) -> Place {
        match holder {
            Holder::Class(id) => self.link.classes[id].1.place,
            Holder::Category(id) => self.link.categories[id].1.place,
        }
    }

    pub fn class_holding(&self, holder: Holder) -> ClassRef<'a> {
        match holder {
            Holder::Class(id) => ClassRef::Own(id),
            Holder::Category(id) => self.class_of(id),
        }
    }

    /// The class's categories and the class itself, in lookup order.
    pub fn holders(&self, class: ClassRef<'a>) -> impl Iterator<Item = Holder> {
        let lists = self.categories(class).into_iter();
        let categories = lists.flat_map(|lists| lists.attached.iter().rev().chain(&lists.folded));
        let own = if let ClassRef::Own(id) = class { Some(Holder::Class(id)) } else { None };
        categories.map(|category| Holder::Category(*category)).chain(own)
    }

    /// The `+load` in a class's base list, where `getLoadMethod` looks.
    pub(super) fn base_load(&self, class: ClassId) -> Option<Definition<'a>> {
        let folded = self.folded(class).iter().map(|category| Holder::Category(*category));
        folded.chain([Holder::Class(class)]).find_map(|holder| self.load_in(holder))
    }

    /// The definitions that the class and its categories have, the winner first.
    pub fn definitions(&self, class: ClassRef<'a>, side: Side, selector: &str) -> &[Definition<'a>] {
        let Some(MethodIndex { definitions, hashes, .. }) = self.index(class) else { return &[] };
        let (key, hash) = ((side, selector), FxBuildHasher.hash_one((side, selector)));
        let alike =
            hashes.partition_point(|other| *other < hash)..hashes.partition_point(|other| *other <= hash);
        let rest = &definitions[alike];
        let rest = &rest[rest.partition_point(|definition| definition.key() < key)..];
        &rest[..rest.partition_point(|definition| definition.key() == key)]
    }

    /// The body that a send runs. `None` if it is the system's, or unknown.
    pub fn dispatch(&self, class: ClassRef<'a>, side: Side, selector: &str) -> Option<Definition<'a>> {
        let mut root = class;
        for class in self.ancestry(class) {
            if let Some(found) = self.own_winner(class, side, selector) {
                return Some(found);
            }
            if self.system_implements(class, side, selector) {
                return None;
            }
            root = class;
        }
        // The root metaclass inherits from the root class.
        self.definitions(root, Side::Instance, selector).first().copied().filter(|_| side == Side::Class)
    }

    /// The first definition in the lists of the class and its categories, or else a direct one.
    fn own_winner(&self, class: ClassRef<'a>, side: Side, selector: &str) -> Option<Definition<'a>> {
        if let (ClassRef::Own(id), None) = (class, self.categories(class)) {
            let (holder, members) = (Holder::Class(id), &self.link.classes[id].1.members);
            if members.methods.len() + members.direct_methods.len() <= FEW_METHODS {
                let mut definitions = self.listed_in(holder).chain(self.direct_in(holder));
                return definitions.find(|definition| definition.key() == (side, selector));
            }
        }
        let direct = || self.index(class)?.direct.get(&(side, selector)).copied();
        self.definitions(class, side, selector).first().copied().or_else(direct)
    }

    /// The methods of a class that have several definitions, `+load` aside, sorted by side and selector.
    pub fn contests(&self, class: ClassRef<'a>) -> impl Iterator<Item = Contest<'_, 'a>> {
        // Only a linker puts one selector twice into one list.
        let mut holders = self.holders(class);
        let can_clash = holders.next().is_some_and(|first| {
            holders.next().is_some() || self.link.image_of(self.object_of(first)).is_prebuilt
        });
        let mut contests = Vec::new();
        if let Some(index) = can_clash.then(|| self.index(class)).flatten() {
            let is_contest = |same: &&[Definition<'a>]| {
                same.len() > 1 && !same[0].method.is_load() && !same[0].method.selector.starts_with('.')
            };
            contests.extend(index.definitions.chunk_by(|a, b| a.key() == b.key()).filter(is_contest));
            contests.sort_unstable_by_key(|same| same[0].key());
        }
        contests.into_iter().map(move |definitions| Contest { class, definitions })
    }

    /// Whether the first of two definitions is sure to come before the second.
    pub fn is_winner_known(&self, winner: Definition<'a>, other: Definition<'a>) -> bool {
        matches!(other.holder, Holder::Class(_))
            || self.link.is_order_known(self.object_of(winner.holder), self.object_of(other.holder))
    }

    fn index(&self, class: ClassRef<'a>) -> Option<&MethodIndex<'a>> {
        Some(self.table(class)?.index.get_or_init(|| {
            let (mut definitions, mut direct) = (Vec::new(), FxHashMap::default());
            for holder in self.holders(class) {
                let listed = self.listed_in(holder);
                definitions
                    .extend(listed.map(|definition| (FxBuildHasher.hash_one(definition.key()), definition)));
                for definition in self.direct_in(holder) {
                    direct.entry(definition.key()).or_insert(definition);
                }
            }
            definitions
                .sort_by(|(a, first), (b, second)| a.cmp(b).then_with(|| first.key().cmp(&second.key())));
            let (hashes, definitions) = definitions.into_iter().unzip();
            Box::new(MethodIndex { definitions, hashes, direct })
        }))
    }
}
