//! What each pointer of an image points to, whichever way the file says it.
//!
//! An object has relocations. A linked image has chained fixups, or stores its own addresses in place
//! (rebasing only slides them) and lists its imports as bind opcodes or, before macOS 10.6, relocations.

use object::macho::{self, RelocationInfo};
use object::read::macho::Fixup;
use object::{LittleEndian as LE, ReadRef};
use rustc_hash::FxHashMap;

use super::Error;
use super::image::{Image, Section, Segment};
use crate::frontend::arm64::Pointee;
use crate::model::{Arch, Name};

/// What an entry in the table of pointers counts against the image's budget.
const POINTER_COST: usize = 32;

pub struct Pointers<'a> {
    image: &'a Image<'a>,
    pub targets: FxHashMap<u64, Pointee>,
    /// The 32-bit offsets of an object, which are pairs of relocations.
    pub offsets: FxHashMap<u64, u32>,
    /// Whether a pointer with no entry in `targets` holds its own target.
    pub are_in_place: bool,
}

impl<'a> Pointers<'a> {
    pub fn new(image: &'a Image<'a>) -> Result<Self, Error> {
        let mut pointers =
            Self { image, targets: FxHashMap::default(), offsets: FxHashMap::default(), are_in_place: false };
        if image.file_type == macho::MH_OBJECT {
            let is_data =
                |section: &&Section<'_>| !section.is_code() && section.flags.0 & macho::S_ATTR_DEBUG.0 == 0;
            image
                .sections
                .iter()
                .filter(is_data)
                .try_for_each(|section| pointers.add_relocations(section))?;
            return Ok(pointers);
        }
        if let Some(command) = image.chained_fixups {
            pointers.add_chained_fixups(command)?;
        } else if image.is_arm64e {
            return Err(Error::ThreadedBinds);
        } else if let Some(command) = image.dyld_info {
            pointers.add_binds(command)?;
        } else if let Some(command) = image.dynamic_symbols {
            pointers.add_external_relocations(command)?;
        }
        pointers.are_in_place = image.chained_fixups.is_none();
        pointers.resolve_own_symbols()?;
        Ok(pointers)
    }

    pub fn target(&self, address: u64) -> Result<Pointee, Error> {
        let stored = self.image.u64_at(address)?;
        Ok(match self.targets.get(&address) {
            Some(target) => target.clone(),
            None if self.are_in_place && stored != 0 => Pointee::Address(stored),
            None => Pointee::Null,
        })
    }

    /// The target of a pointer that must stay within the image. `None` if it is null.
    pub fn local(&self, address: u64) -> Result<Option<u64>, Error> {
        match self.target(address)? {
            Pointee::Null => Ok(None),
            Pointee::Address(target) => Ok(Some(target)),
            Pointee::Import(_) => {
                Err(Error::corrupt(format!("the pointer at {address:#x} leads into another image")))
            }
        }
    }

    pub fn required(&self, address: u64) -> Result<u64, Error> {
        self.local(address)?.ok_or_else(|| Error::corrupt(format!("the pointer at {address:#x} is null")))
    }

    /// The target of a signed 32-bit offset that counts from its own address.
    pub fn relative(&self, address: u64) -> Result<u64, Error> {
        let offset =
            self.offsets.get(&address).map_or_else(|| self.image.u32_at(address), |offset| Ok(*offset))?;
        Ok(address.wrapping_add_signed(offset.cast_signed().into()))
    }

    fn add_relocations(&mut self, section: &Section<'a>) -> Result<(), Error> {
        let (plain, subtractor) = match self.image.arch {
            Arch::Arm64 => (macho::ARM64_RELOC_UNSIGNED, macho::ARM64_RELOC_SUBTRACTOR),
            Arch::X86_64 => (macho::X86_64_RELOC_UNSIGNED, macho::X86_64_RELOC_SUBTRACTOR),
        };
        let mut relocations = section.relocations.iter().map(|relocation| relocation.info(LE));
        while let Some(relocation) = relocations.next() {
            let address = section.address.wrapping_add(relocation.r_address.into());
            if relocation.r_type == subtractor {
                let minuend =
                    relocations.next().ok_or_else(|| Error::corrupt("a relocation lacks its pair"))?;
                if let (Pointee::Address(to), Pointee::Address(from)) =
                    (self.relocated(minuend, 0)?, self.relocated(relocation, 0)?)
                {
                    let offset = self.image.u32_at(address)?.wrapping_add(to.wrapping_sub(from) as u32);
                    self.offsets.insert(address, offset);
                }
            } else if relocation.r_type == plain && relocation.r_length == 3 {
                self.insert(address, self.relocated(relocation, self.image.u64_at(address)?)?)?;
            } else if self.image.is_arm64e && relocation.r_type == macho::ARM64_RELOC_AUTHENTICATED_POINTER {
                // The upper half says how to sign the pointer.
                self.insert(address, self.relocated(relocation, self.image.u32_at(address)?.into())?)?;
            }
        }
        Ok(())
    }

    /// The target of a relocation. `stored` is added to the relocation's symbol; without a symbol, it is the address itself.
    pub fn relocated(&self, relocation: RelocationInfo, stored: u64) -> Result<Pointee, Error> {
        if !relocation.r_extern {
            return Ok(Pointee::Address(stored));
        }
        let symbol = self.image.symbols.get(relocation.r_symbolnum as usize);
        let symbol =
            symbol.ok_or_else(|| Error::corrupt("a relocation names a symbol that is not in the table"))?;
        self.image.spend(symbol.name.len() / 8)?;
        Ok(symbol
            .address()
            .map_or_else(|| import(symbol.name), |start| Pointee::Address(start.wrapping_add(stored))))
    }

    fn add_chained_fixups(&mut self, command: &macho::LinkeditDataCommand<LE>) -> Result<(), Error> {
        let fixups = command.chained_fixups(LE, self.image.bytes)?;
        let mut imports = Vec::new();
        for entry in fixups.imports(LE)? {
            let name = entry?.name;
            self.image.spend(name.len())?;
            imports.push(import(name));
        }
        let base = self.image.base_address();
        for chains in fixups.segments(LE)? {
            let chains = chains?;
            self.image.spend(chains.header().page_count.get(LE).into())?;
            let segment = self.segment(chains.index() as usize)?;
            for fixup in chains.fixups(LE, base, segment.bytes) {
                let (offset, fixup) = fixup?;
                let target = match fixup {
                    Fixup::Rebase(rebase) => Some(Pointee::Address(base.wrapping_add(rebase.target_offset))),
                    Fixup::Bind(bind) => imports.get(bind.ordinal as usize).cloned(),
                    Fixup::KernelCacheRebase(_) | Fixup::SegmentedRebase(_) => None,
                };
                let target = target.ok_or_else(|| Error::corrupt("a chained fixup has no target"))?;
                self.insert(segment.address.wrapping_add(offset), target)?;
            }
        }
        Ok(())
    }

    fn add_binds(&mut self, command: &macho::DyldInfoCommand<LE>) -> Result<(), Error> {
        // Calls of imported functions go through lazy binds.
        for bind in
            command.binds(LE, self.image.bytes, 8)?.chain(command.lazy_binds(LE, self.image.bytes, 8)?)
        {
            let bind = bind?;
            self.image.spend(bind.symbol.len() / 8)?;
            let segment = self.segment(bind.segment_index.into())?;
            self.insert(segment.address.wrapping_add(bind.segment_offset), import(bind.symbol))?;
        }
        Ok(())
    }

    fn add_external_relocations(&mut self, command: &macho::DysymtabCommand<LE>) -> Result<(), Error> {
        let (offset, count) = (command.extreloff.get(LE).into(), command.nextrel.get(LE) as usize);
        let relocations: &[macho::Relocation<LE>] =
            self.image.bytes.read_slice_at(offset, count).map_err(|_| Error::Truncated("the relocations"))?;
        let base =
            self.image.segments.iter().find(|segment| segment.is_writable).map_or(0, |first| first.address);
        for relocation in relocations.iter().map(|relocation| relocation.info(LE)) {
            self.insert(base.wrapping_add(relocation.r_address.into()), self.relocated(relocation, 0)?)?;
        }
        Ok(())
    }

    /// With a flat namespace or a weak definition, an image imports symbols that it defines itself.
    fn resolve_own_symbols(&mut self) -> Result<(), Error> {
        let exported = self.image.symbols.iter().filter(|symbol| symbol.is_external);
        let defined: FxHashMap<&[u8], u64> =
            exported.filter_map(|symbol| Some((symbol.name, symbol.address()?))).collect();
        for target in self.targets.values_mut() {
            if let Pointee::Import(name) = target {
                self.image.spend(name.len() / 8)?;
                if let Some(address) = defined.get(name.as_bytes()) {
                    *target = Pointee::Address(*address);
                }
            }
        }
        Ok(())
    }

    fn segment(&self, index: usize) -> Result<&'a Segment<'a>, Error> {
        self.image
            .segments
            .get(index)
            .ok_or_else(|| Error::corrupt("a fixup names a segment that does not exist"))
    }

    fn insert(&mut self, address: u64, target: Pointee) -> Result<(), Error> {
        self.image.spend(POINTER_COST)?;
        self.targets.insert(address, target);
        Ok(())
    }
}

fn import(symbol: &[u8]) -> Pointee {
    Pointee::Import(Name::from(String::from_utf8_lossy(symbol)))
}
