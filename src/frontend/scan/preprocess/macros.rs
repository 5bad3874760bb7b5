//! The table that says which macros were in force at any point of a unit.

use std::sync::Arc;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHashMap;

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

#[derive(Clone, Copy, Debug)]
struct Change<'s> {
    name: &'s str,
    definition: Option<Macro<'s>>,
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

    /// Defines or undefines a name that stands in `text`.
    pub fn set(&mut self, name: MacroName, text: &'s str, definition: Option<Macro<'s>>) {
        let (hash, name, index) = (name.hash, name.span.of(text), self.changes.len() as u32);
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
        self.changes.push(Change { name, definition });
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

    fn was_ever_changed(&self, hash: NameHash) -> bool {
        self.filter.may_hold_hash(hash)
            && (self.latest.find(hash.widened(), |(known, _)| *known == hash).is_some()
                || self.base.as_ref().is_some_and(|base| base.was_ever_changed(hash)))
    }

    fn search(&self, hash: NameHash, name: &str, version: u32) -> Option<Macro<'s>> {
        let changes_made = version.saturating_sub(self.version - self.changes.len() as u32);
        let is_same =
            |(known, at): &(NameHash, u32)| *known == hash && self.changes[*at as usize].name == name;
        let earlier = || {
            let indices = self.earlier.get(name)?;
            indices[..indices.partition_point(|index| *index < changes_made)].last()
        };
        let latest = self.latest.find(hash.widened(), is_same);
        match latest.and_then(|(_, index)| if *index < changes_made { Some(index) } else { earlier() }) {
            Some(index) => self.changes[*index as usize].definition,
            None => self.base.as_ref()?.search(hash, name, version),
        }
    }
}
