//! What the lifter knows of one object or image: its memory, and what its addresses stand for.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::Name;

/// Longer strings are data, not names, so the rest of one is left off.
const MAX_STRING_BYTES: usize = 1024;

#[derive(Debug, Default)]
pub struct Binary {
    /// Sorted by address.
    pub sections: Vec<Section>,
    /// The target of each pointer that a relocation, a fixup or a bind fills in.
    pub pointers: FxHashMap<u64, Pointee>,
    /// Whether a pointer with no entry in `pointers` holds its own target.
    pub has_pointers_in_place: bool,
    /// The 32-bit differences between two addresses that an object leaves to the linker.
    pub differences: FxHashMap<u64, u32>,
    /// In an object, what the instruction at each address refers to.
    pub relocations: FxHashMap<u64, Relocation>,
    /// Sorted.
    pub function_starts: Vec<u64>,
    /// The symbols of functions and variables, without the leading `_` of C names.
    pub symbols: FxHashMap<u64, Name>,
    /// The names that several symbols have, as local ones may. They are found on first use.
    pub repeated_names: OnceLock<FxHashSet<Name>>,
    /// The runtime name of the class at each address.
    pub classes: FxHashMap<u64, Name>,
    /// The instance variable whose offset is kept at each address.
    pub ivar_offsets: FxHashMap<u64, Name>,
    /// The instance variable at each offset within a class.
    pub ivars: FxHashMap<(Name, u32), Name>,
}

#[derive(Debug)]
pub struct Section {
    pub address: u64,
    pub size: u64,
    /// Empty for a section that starts as zeros.
    pub bytes: Box<[u8]>,
    pub contents: Contents,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    Code,
    CStrings,
    /// `@"…"` literals.
    StringObjects,
    /// `@[…]` literals that the compiler has built.
    ArrayObjects,
    SelectorReferences,
    /// Data that code does not change, such as class references and the pointers to imports.
    Constants,
    Variables,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pointee {
    Null,
    Address(u64),
    /// A symbol that another file defines, as the symbol table spells it.
    Import(Name),
}

impl Pointee {
    pub fn address(&self) -> Option<u64> {
        match self {
            Self::Address(address) => Some(*address),
            Self::Null | Self::Import(_) => None,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Relocation {
    /// The instruction branches to the target, or adds the low bits of its address.
    Direct(Pointee),
    /// The instruction loads the target's address from the global offset table.
    ThroughTable(Pointee),
    /// The instruction gives the page of an address, or a thread's own variable.
    Opaque,
}

impl Binary {
    pub fn contents(&self, address: u64) -> Option<Contents> {
        self.section(address).map(|section| section.contents)
    }

    /// The little-endian number of `size` bytes, at most 8, that the file holds at an address.
    pub fn integer(&self, address: u64, size: u8) -> Option<u64> {
        if let (4, Some(difference)) = (size, self.differences.get(&address)) {
            return Some((*difference).into());
        }
        let bytes = self.bytes_from(address).get(..size.into())?;
        Some(bytes.iter().rev().fold(0, |number, byte| number << 8 | u64::from(*byte)))
    }

    /// What the 8 bytes at an address point to. They are `Null` if they are a mere number.
    pub fn pointer(&self, address: u64) -> Pointee {
        if let Some(target) = self.pointers.get(&address) {
            return target.clone();
        }
        let stored = self.integer(address, 8).filter(|_| self.has_pointers_in_place);
        let is_address =
            |it: &u64| *it != 0 && (self.section(*it).is_some() || self.classes.contains_key(it));
        let target = stored.filter(is_address);
        target.map_or(Pointee::Null, Pointee::Address)
    }

    /// Whether a variable starts out as something other than zero.
    pub fn has_initial_value(&self, address: u64) -> bool {
        self.pointers.contains_key(&address) || self.bytes_from(address).iter().take(8).any(|byte| *byte != 0)
    }

    pub fn string(&self, address: u64) -> Option<Name> {
        let rest = self.bytes_from(address);
        let text = rest.get(..MAX_STRING_BYTES).unwrap_or(rest).split(|byte| *byte == 0).next()?;
        (!rest.is_empty()).then(|| String::from_utf8_lossy(text).into())
    }

    /// The string that the pointer at an address leads to.
    pub fn string_behind(&self, pointer: u64) -> Option<Name> {
        self.string(self.pointer(pointer).address()?)
    }

    /// The text of a C string or an `@"…"` literal.
    pub fn literal(&self, address: u64) -> Option<Name> {
        const BYTES_FIELD: u64 = 16;
        let text = match self.contents(address)? {
            Contents::StringObjects => self.pointer(address.wrapping_add(BYTES_FIELD)).address()?,
            _ => address,
        };
        self.string(text).filter(|_| self.contents(text) == Some(Contents::CStrings))
    }

    /// A name that only the function or variable at an address has: its symbol, or else the address.
    pub fn name_at(&self, address: u64) -> Name {
        let repeated = self.repeated_names.get_or_init(|| {
            let mut seen = FxHashSet::default();
            self.symbols.values().filter(|name| !seen.insert(*name)).cloned().collect()
        });
        match self.symbols.get(&address) {
            Some(name) if repeated.contains(name) => format!("{name} at {address:#x}").into(),
            Some(name) => name.clone(),
            None if self.contents(address) == Some(Contents::Code) => format!("{address:#x}").into(),
            None => format!("the variable at {address:#x}").into(),
        }
    }

    /// Where the function at `start` ends: at the next function, or with its section.
    pub fn function_end(&self, start: u64) -> u64 {
        let section_end = start.saturating_add(self.bytes_from(start).len() as u64);
        let next = self.function_starts.get(self.function_starts.partition_point(|other| *other <= start));
        next.map_or(section_end, |next| section_end.min(*next))
    }

    fn section(&self, address: u64) -> Option<&Section> {
        let before = &self.sections[..self.sections.partition_point(|section| section.address <= address)];
        before.last().filter(|section| address - section.address < section.size)
    }

    fn bytes_from(&self, address: u64) -> &[u8] {
        let rest = |section: &'_ Section| usize::try_from(address - section.address).ok();
        self.section(address).and_then(|section| section.bytes.get(rest(section)?..)).unwrap_or_default()
    }
}
