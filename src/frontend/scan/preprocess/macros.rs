//! The table that says which macros were in force at any point of a unit.

use std::sync::Arc;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::frontend::scan::files::OpenedFile;
use crate::frontend::scan::outline::{
    Define, DefineId, Lookup, Lookups, MacroName, NameFilter, NameHash, Part, Template,
};
use crate::source::FileId;

const USUAL_CHANGES: usize = 56;

/// The names that expand though no directive defines them.
const DYNAMIC_MACROS: [&str; 2] = ["__COUNTER__", "__LINE__"];

/// One `#define`, with the file that holds it.
#[derive(Clone, Copy, Debug)]
pub struct Macro<'s> {
    pub file: FileId,
    /// The text of the whole file.
    pub text: &'s str,
    pub define: &'s Define,
}

impl<'s> Macro<'s> {
    pub fn new(file: OpenedFile<'s>, define: &'s Define) -> Self {
        Self { file: file.id(), text: file.text, define }
    }

    pub fn id(self) -> DefineId {
        DefineId { file: self.file, offset: self.define.name.span.start }
    }

    pub fn template(self) -> &'s Template {
        self.define.template.get_or_init(|| Box::new(Template::new(self.text, self.define.rest)))
    }
}

/// Every `#define` and `#undef` of a unit in order. A version is a count of them, so a body can be
/// expanded long after the unit was scanned.
#[derive(Debug, Default)]
pub struct Macros<'s> {
    /// What the command line and the prefix header defined, shared between units.
    base: Option<Arc<Macros<'s>>>,
    /// The changes of a shared umbrella header, which lie among this table's own.
    inserted: Option<InsertedChanges<'s>>,
    changes: Vec<Change<'s>>,
    version: u32,
    /// The index of each name's last change.
    latest: HashTable<(NameHash, u32)>,
    /// The indices of the earlier changes of each name that has had several, oldest first.
    earlier: FxHashMap<&'s str, Vec<u32>>,
    /// Every name that may expand, those of `base` included.
    filter: NameFilter,
    /// The macros that stand in where no header defines their name. Only the lowest table has them.
    stand_ins: FxHashMap<&'s str, Macro<'s>>,
}

/// One `#define`, `#undef` or `pop_macro`.
#[derive(Clone, Copy, Debug)]
pub struct Change<'s> {
    pub name: &'s str,
    /// The file that holds the directive.
    pub file: FileId,
    definition: Option<Macro<'s>>,
}

#[derive(Debug)]
struct InsertedChanges<'s> {
    macros: Arc<Macros<'s>>,
    /// How many of the table's own changes come before them.
    position: u32,
    /// The files whose changes do not count, because the unit had entered them already.
    skipped: Arc<FxHashSet<FileId>>,
}

impl<'s> Macros<'s> {
    /// An empty table, in which the definitions of `file` are the stand-ins.
    pub fn with_stand_ins(file: OpenedFile<'s>) -> Self {
        let mut macros = Self::default();
        for part in &file.outline().parts {
            if let Part::Define(define) = part {
                macros.filter.insert(define.name.hash);
                macros.stand_ins.insert(define.name.span.of(file.text), Macro::new(file, define));
            }
        }
        DYNAMIC_MACROS.iter().for_each(|name| macros.filter.insert(NameHash::of(name.as_bytes())));
        macros
    }

    /// A table that goes on from the last version of `base`.
    pub fn on_top_of(base: Arc<Self>) -> Self {
        Self { version: base.version, filter: base.filter.clone(), base: Some(base), ..Self::default() }
    }

    pub fn version(&self) -> u32 {
        self.version
    }

    /// The changes that this table adds to its base, without any that were inserted.
    pub fn own_changes(&self) -> &[Change<'s>] {
        &self.changes
    }

    /// Goes on with the changes of `macros`, which has the same base, except those in `skipped` files.
    pub fn insert(&mut self, macros: Arc<Self>, skipped: Arc<FxHashSet<FileId>>) {
        self.version += macros.changes.len() as u32;
        self.filter.insert_all(&macros.filter);
        self.inserted = Some(InsertedChanges { macros, position: self.changes.len() as u32, skipped });
    }

    /// Defines or undefines a name that stands in `file`.
    pub fn set(&mut self, name: MacroName, file: OpenedFile<'s>, definition: Option<Macro<'s>>) {
        let (hash, name, index) = (name.hash, name.span.of(file.text), self.changes.len() as u32);
        let rehash = |(hash, _): &(NameHash, u32)| hash.widened();
        if index == 0 {
            self.changes.reserve(USUAL_CHANGES);
            self.latest.reserve(USUAL_CHANGES, rehash);
        }
        self.filter.insert(hash);
        let is_same =
            |(known, at): &(NameHash, u32)| *known == hash && self.changes[*at as usize].name == name;
        match self.latest.entry(hash.widened(), is_same, rehash) {
            Entry::Vacant(entry) => _ = entry.insert((hash, index)),
            Entry::Occupied(mut entry) => {
                self.earlier.entry(name).or_default().push(std::mem::replace(&mut entry.get_mut().1, index))
            }
        }
        self.changes.push(Change { name, file: file.id(), definition });
        self.version += 1;
    }

    /// A quick test that is false for most words that cannot expand.
    #[inline(always)]
    pub fn may_define(&self, name: &str) -> bool {
        self.filter.may_hold(name)
    }

    #[inline(always)]
    pub fn get(&self, name: &str, version: u32) -> Option<Macro<'s>> {
        if self.may_define(name) { self.search(NameHash::of(name.as_bytes()), name, version) } else { None }
    }

    pub fn stand_in(&self, name: &str) -> Option<Macro<'s>> {
        match &self.base {
            _ if !self.may_define(name) => None,
            Some(base) => base.stand_in(name),
            None => self.stand_ins.get(name).copied(),
        }
    }

    /// Whether a name in `text` is a macro after the last change.
    pub fn defines(&self, name: MacroName, text: &str) -> bool {
        self.filter.may_hold_hash(name.hash)
            && self.search(name.hash, name.span.of(text), self.version).is_some()
    }

    /// Looks up a name that stands at `offset`, and records that in `lookups`.
    pub fn get_recording(
        &self,
        name: &str,
        version: u32,
        offset: u32,
        lookups: &mut Lookups,
    ) -> Option<Macro<'s>> {
        let hash = NameHash::of(name.as_bytes());
        if !self.was_ever_changed(hash) {
            lookups.unknown.push(hash);
            return None;
        }
        let found = self.search(hash, name, version);
        lookups.known.push(Lookup { name: name.into(), offset, definition: found.map(Macro::id) });
        found
    }

    /// Whether every recorded name means the same here. `version_at` gives the version at an offset.
    pub fn agree_with(&self, lookups: &Lookups, version_at: impl Fn(u32) -> u32) -> bool {
        let is_same = |lookup: &Lookup| {
            lookup.definition == self.get(&lookup.name, version_at(lookup.offset)).map(Macro::id)
        };
        lookups.known.iter().all(is_same) && !lookups.unknown.iter().any(|hash| self.was_ever_changed(*hash))
    }

    /// Whether any directive so far has defined or undefined the name.
    pub fn was_mentioned(&self, name: &str) -> bool {
        self.was_ever_changed(NameHash::of(name.as_bytes()))
    }

    pub fn has_name_starting_with(&self, start: &str) -> bool {
        let mut others = self.base.iter().chain(self.inserted.iter().map(|inserted| &inserted.macros));
        self.changes.iter().any(|change| change.name.starts_with(start))
            || others.any(|macros| macros.has_name_starting_with(start))
    }

    fn was_ever_changed(&self, hash: NameHash) -> bool {
        let mut others = self.base.iter().chain(self.inserted.iter().map(|inserted| &inserted.macros));
        self.filter.may_hold_hash(hash)
            && (self.latest.find(hash.widened(), |(known, _)| *known == hash).is_some()
                || others.any(|macros| macros.was_ever_changed(hash)))
    }

    fn search(&self, hash: NameHash, name: &str, version: u32) -> Option<Macro<'s>> {
        let made = version.saturating_sub(self.base.as_ref().map_or(0, |base| base.version));
        let own = |index: u32| &self.changes[index as usize];
        let change = match &self.inserted {
            Some(InsertedChanges { macros, position, skipped }) if made > *position => {
                let made_there = (made - position).min(macros.changes.len() as u32);
                let last_own = self.changes_of(hash, name, made - made_there).next();
                let mut there =
                    macros.changes_of(hash, name, made_there).map(|index| &macros.changes[index as usize]);
                let after = last_own.filter(|index| index >= position).map(own);
                after.or_else(|| there.find(|change| !skipped.contains(&change.file))).or(last_own.map(own))
            }
            _ => self.changes_of(hash, name, made).next().map(own),
        };
        match change {
            Some(change) => change.definition,
            None => self.base.as_ref()?.search(hash, name, version),
        }
    }

    /// The files that hold this table's own changes of a name.
    pub fn files_changing(&self, name: &str) -> impl Iterator<Item = FileId> {
        self.changes_of(NameHash::of(name.as_bytes()), name, u32::MAX)
            .map(|index| self.changes[index as usize].file)
    }

    /// The indices of a name's changes among the first `count` of this table's own, latest first.
    fn changes_of(&self, hash: NameHash, name: &str, count: u32) -> impl Iterator<Item = u32> {
        let is_same =
            |(known, at): &(NameHash, u32)| *known == hash && self.changes[*at as usize].name == name;
        let latest = self.latest.find(hash.widened(), is_same).map(|(_, index)| *index);
        let earlier =
            latest.into_iter().filter_map(move |_| self.earlier.get(name)).flat_map(move |indices| {
                indices[..indices.partition_point(|index| *index < count)].iter().rev().copied()
            });
        latest.filter(|index| *index < count).into_iter().chain(earlier)
    }
}
