//! The table that says which macros were in force at any point of a unit.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::outline::Span;
use super::template::Macro;
use crate::model::Name;

const FILTER_BITS: u32 = 1 << 13;
const USUAL_CHANGES: usize = 56;

/// A name in a file, hashed once for all the units that replay the file.
#[derive(Clone, Copy, Debug)]
pub struct MacroName {
    pub span: Span,
    key: Key,
}

impl MacroName {
    pub fn new(span: Span, text: &[u8]) -> Self {
        Self { span, key: Key::of(&text[span.range()]) }
    }

    fn of(self, text: &str) -> &[u8] {
        &text.as_bytes()[self.span.range()]
    }
}

/// A name's bit in the filter, below a hash of all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Key(u32);

impl Key {
    fn of(name: &[u8]) -> Self {
        Self((FxBuildHasher.hash_one(name) as u32 & !(FILTER_BITS - 1)) | filter_bit(name))
    }

    fn bit(self) -> u32 {
        self.0 % FILTER_BITS
    }

    fn hash(self) -> u64 {
        FxBuildHasher.hash_one(self.0)
    }
}

/// Every `#define` and `#undef` of a unit in order. A version is a count of them, so a body can be
/// expanded long after the unit was scanned.
#[derive(Debug)]
pub struct Macros<'s> {
    /// What the command line and the prefix header defined, shared between units.
    base: Option<Arc<Macros<'s>>>,
    changes: Vec<Change<'s>>,
    version: u32,
    /// The index of each name's last change.
    latest: HashTable<(Key, u32)>,
    /// Those of the earlier changes of names that have had several, oldest first.
    earlier: FxHashMap<&'s [u8], Vec<u32>>,
    /// Rules out most words without hashing them. It covers `base` too.
    filter: [u64; FILTER_BITS as usize / 64],
}

#[derive(Clone, Copy, Debug)]
struct Change<'s> {
    name: &'s [u8],
    definition: Option<Macro<'s>>,
}

impl<'s> Macros<'s> {
    pub fn new(base: Option<Arc<Self>>) -> Self {
        Self {
            changes: Vec::new(),
            version: base.as_ref().map_or(0, |base| base.version),
            latest: HashTable::new(),
            earlier: FxHashMap::default(),
            filter: base.as_ref().map_or([0; FILTER_BITS as usize / 64], |base| base.filter),
            base,
        }
    }

    pub fn version(&self) -> u32 {
        self.version
    }

    /// `text` is that of the file in which `name` stands.
    pub fn set(&mut self, name: MacroName, text: &'s str, definition: Option<Macro<'s>>) {
        let (key, name, index) = (name.key, name.of(text), self.changes.len() as u32);
        let hash = |(key, _): &(Key, u32)| key.hash();
        if index == 0 {
            self.changes.reserve(USUAL_CHANGES);
            self.latest.reserve(USUAL_CHANGES, hash);
        }
        self.set_bit(key.bit());
        let is_same = |(known, at): &(Key, u32)| *known == key && self.changes[*at as usize].name == name;
        match self.latest.entry(key.hash(), is_same, hash) {
            Entry::Vacant(entry) => _ = entry.insert((key, index)),
            Entry::Occupied(mut entry) => {
                self.earlier.entry(name).or_default().push(std::mem::replace(&mut entry.get_mut().1, index))
            }
        }
        self.changes.push(Change { name, definition });
        self.version += 1;
    }

    /// Makes [`Self::may_define`] hold for a name that expands without a `#define`.
    pub fn watch(&mut self, name: &str) {
        self.set_bit(filter_bit(name.as_bytes()));
    }

    #[inline(always)]
    pub fn may_define(&self, name: &str) -> bool {
        self.has_bit(filter_bit(name.as_bytes()))
    }

    #[inline(always)]
    pub fn get(&self, name: &str, version: u32) -> Option<Macro<'s>> {
        let search = || self.search(Key::of(name.as_bytes()), name.as_bytes(), version);
        if self.may_define(name) { search() } else { None }
    }

    /// Whether a name in `text` is a macro after the last change.
    pub fn defines(&self, name: MacroName, text: &str) -> bool {
        self.has_bit(name.key.bit()) && self.search(name.key, name.of(text), self.version).is_some()
    }

    fn set_bit(&mut self, bit: u32) {
        self.filter[bit as usize / 64] |= 1 << (bit % 64);
    }

    #[inline(always)]
    fn has_bit(&self, bit: u32) -> bool {
        self.filter[bit as usize / 64] & (1 << (bit % 64)) != 0
    }

    /// Whether a name with this key has ever been changed.
    fn has_key(&self, key: Key) -> bool {
        self.has_bit(key.bit())
            && (self.latest.find(key.hash(), |(known, _)| *known == key).is_some()
                || self.base.as_ref().is_some_and(|base| base.has_key(key)))
    }

    fn search(&self, key: Key, name: &[u8], version: u32) -> Option<Macro<'s>> {
        let changes_made = version.saturating_sub(self.version - self.changes.len() as u32);
        let is_same = |(known, at): &(Key, u32)| *known == key && self.changes[*at as usize].name == name;
        let earlier = || {
            let indices = self.earlier.get(name)?;
            indices[..indices.partition_point(|index| *index < changes_made)].last()
        };
        let latest = self.latest.find(key.hash(), is_same);
        match latest.and_then(|(_, index)| if *index < changes_made { Some(index) } else { earlier() }) {
            Some(index) => self.changes[*index as usize].definition,
            None => self.base.as_ref()?.search(key, name, version),
        }
    }
}

/// The names that some work looked up, and what each was. Where they are the same, so is its result.
#[derive(Debug, Default)]
pub struct Lookups {
    /// Nearly all: those of which no macro has been heard.
    strangers: Vec<Key>,
    others: Vec<Lookup>,
}

#[derive(Debug)]
struct Lookup {
    name: Name,
    /// Where the name was written or made.
    offset: u32,
    address: usize,
}

impl Lookups {
    /// Looks a name up, and records that.
    pub fn get<'s>(
        &mut self,
        macros: &Macros<'s>,
        name: &str,
        version: u32,
        offset: u32,
    ) -> Option<Macro<'s>> {
        let key = Key::of(name.as_bytes());
        if !macros.has_key(key) {
            self.strangers.push(key);
            return None;
        }
        let found = macros.search(key, name.as_bytes(), version);
        self.others.push(Lookup { name: name.into(), offset, address: address(found) });
        found
    }

    /// `version_at` gives the version of the macros at an offset.
    pub fn hold(&self, macros: &Macros<'_>, version_at: impl Fn(u32) -> u32) -> bool {
        let is_same = |it: &Lookup| it.address == address(macros.get(&it.name, version_at(it.offset)));
        self.others.iter().all(is_same) && !self.strangers.iter().any(|key| macros.has_key(*key))
    }
}

fn address(found: Option<Macro<'_>>) -> usize {
    found.map_or(0, |found| std::ptr::from_ref(found.define).addr())
}

#[inline(always)]
fn filter_bit(name: &[u8]) -> u32 {
    let Some(&last) = name.last() else { return 0 };
    let sample = [name[0], name[name.len() / 2], last, name.len() as u8];
    u32::from_le_bytes(sample).wrapping_mul(0x9e37_79b1) >> (u32::BITS - FILTER_BITS.ilog2())
}
