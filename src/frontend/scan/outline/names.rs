//! How macros are named and told apart, and the record of the macros that some result depends on.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::span::Span;
use crate::model::Name;
use crate::source::FileId;

const FILTER_BITS: u32 = 1 << 13;

/// Identifies a `#define` by where its name is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DefineId {
    pub file: FileId,
    pub offset: u32,
}

/// A name in a file, hashed once for all the units that replay the file.
#[derive(Clone, Copy, Debug)]
pub struct MacroName {
    pub span: Span,
    pub hash: NameHash,
}

impl MacroName {
    pub fn new(span: Span, text: &[u8]) -> Self {
        Self { span, hash: NameHash::of(&text[span.range()]) }
    }
}

/// The hash of a name. Its low bits are the name's bit in a [`NameFilter`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NameHash(u32);

impl NameHash {
    pub fn of(name: &[u8]) -> Self {
        Self((FxBuildHasher.hash_one(name) as u32 & !(FILTER_BITS - 1)) | filter_bit(name))
    }

    /// The hash spread over 64 bits, as a hash table needs it.
    pub fn widened(self) -> u64 {
        FxBuildHasher.hash_one(self.0)
    }
}

/// A set of names that may answer yes for one that it lacks. It rules out most words without hashing them.
#[derive(Clone, Debug)]
pub struct NameFilter([u64; FILTER_BITS as usize / 64]);

impl Default for NameFilter {
    fn default() -> Self {
        Self([0; FILTER_BITS as usize / 64])
    }
}

impl NameFilter {
    pub fn insert(&mut self, name: NameHash) {
        let bit = name.0 % FILTER_BITS;
        self.0[bit as usize / 64] |= 1 << (bit % 64);
    }

    pub fn insert_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(bits, more)| *bits |= more);
    }

    #[inline(always)]
    pub fn may_hold(&self, name: &str) -> bool {
        self.has_bit(filter_bit(name.as_bytes()))
    }

    pub fn may_hold_hash(&self, name: NameHash) -> bool {
        self.has_bit(name.0 % FILTER_BITS)
    }

    #[inline(always)]
    fn has_bit(&self, bit: u32) -> bool {
        self.0[bit as usize / 64] & (1 << (bit % 64)) != 0
    }
}

/// Mixes a name's length with its first, middle and last bytes.
#[inline(always)]
fn filter_bit(name: &[u8]) -> u32 {
    let Some(&last) = name.last() else { return 0 };
    let sample = [name[0], name[name.len() / 2], last, name.len() as u8];
    u32::from_le_bytes(sample).wrapping_mul(0x9e37_79b1) >> (u32::BITS - FILTER_BITS.ilog2())
}

/// The names that some work looked up, and what each meant. The work gives the same result in any unit
/// where they mean the same.
#[derive(Debug, Default)]
pub struct Lookups {
    /// The names that no directive of the unit had mentioned, which are nearly all.
    pub unknown: Vec<NameHash>,
    pub known: Vec<Lookup>,
}

#[derive(Debug)]
pub struct Lookup {
    pub name: Name,
    /// Where the name was written, or where the macro that made it was used.
    pub offset: u32,
    pub definition: Option<DefineId>,
}
