//! One 64-bit Mach-O image: its load commands, sections and symbols, and checked reads by address.

use std::cell::Cell;

use object::LittleEndian as LE;
use object::macho::{self, CpuType, FileType, MachHeader64, SectionFlags};
use object::read::macho::{
    LoadCommandData, LoadCommandVariant, MachHeader, Nlist, Section as _, Segment as _,
};

use super::Error;
use crate::model::{Arch, Name};

/// Records can share their lists and strings, so a small file can describe a huge model. Reading may
/// cost this many times the file's size, several times what the densest real metadata needs.
const BUDGET_PER_BYTE: usize = 32;

pub struct Image<'a> {
    pub bytes: &'a [u8],
    pub arch: Arch,
    pub is_arm64e: bool,
    pub file_type: FileType,
    pub install_name: Option<String>,
    /// The install names of the libraries that are loaded at launch, in order.
    pub dependencies: Vec<String>,
    pub segments: Vec<Segment<'a>>,
    /// The sections in load-command order, by which symbols refer to them.
    pub sections: Vec<Section<'a>>,
    /// The symbols in table order, by which relocations refer to them.
    pub symbols: Vec<Symbol<'a>>,
    pub chained_fixups: Option<&'a macho::LinkeditDataCommand<LE>>,
    pub dyld_info: Option<&'a macho::DyldInfoCommand<LE>>,
    pub dynamic_symbols: Option<&'a macho::DysymtabCommand<LE>>,
    pub function_starts: Option<&'a macho::LinkeditDataCommand<LE>>,
    /// The function that `-init` names.
    pub init_routine: Option<u64>,
    /// The contents of the sections, sorted by address.
    memory: Vec<(u64, &'a [u8])>,
    budget: Cell<usize>,
}

pub struct Segment<'a> {
    pub address: u64,
    pub bytes: &'a [u8],
    pub is_writable: bool,
}

pub struct Section<'a> {
    pub segment_name: &'a [u8],
    pub name: &'a [u8],
    pub address: u64,
    pub size: u64,
    /// Empty for a section that starts as zeros.
    pub bytes: &'a [u8],
    pub flags: SectionFlags,
    pub relocations: &'a [macho::Relocation<LE>],
}

impl Section<'_> {
    pub fn is_code(&self) -> bool {
        self.flags.0 & (macho::S_ATTR_PURE_INSTRUCTIONS.0 | macho::S_ATTR_SOME_INSTRUCTIONS.0) != 0
    }

    /// The address of each entry, where the section is an array.
    pub fn entries(&self, size: usize) -> impl Iterator<Item = u64> + use<> {
        let start = self.address;
        (0..self.bytes.len() / size).map(move |index| start.wrapping_add((index * size) as u64))
    }
}

pub struct Symbol<'a> {
    pub name: &'a [u8],
    pub is_external: bool,
    pub kind: SymbolKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SymbolKind {
    Code(u64),
    Data(u64),
    /// The symbol is defined, but in no section: it is common, absolute or an alias.
    Unplaced,
    Undefined,
    Debug,
}

impl Symbol<'_> {
    pub fn address(&self) -> Option<u64> {
        match self.kind {
            SymbolKind::Code(address) | SymbolKind::Data(address) => Some(address),
            _ => None,
        }
    }
}

impl<'a> Image<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let header = header(bytes)?;
        let arch = arch_of(header.cputype(LE)).ok_or(Error::OtherProcessor)?;
        let mut image = Self {
            bytes,
            arch,
            is_arm64e: arch == Arch::Arm64 && header.cpusubtype(LE).id() == macho::CPU_SUBTYPE_ARM64E,
            file_type: header.filetype(LE),
            install_name: None,
            dependencies: Vec::new(),
            segments: Vec::new(),
            sections: Vec::new(),
            symbols: Vec::new(),
            chained_fixups: None,
            dyld_info: None,
            dynamic_symbols: None,
            function_starts: None,
            init_routine: None,
            memory: Vec::new(),
            budget: Cell::new(bytes.len().saturating_mul(BUDGET_PER_BYTE)),
        };
        let mut symbol_table = None;
        for command in
            header.load_commands(LE, bytes, 0).map_err(|_| Error::Truncated("the load commands"))?
        {
            let command = command?;
            match command.symtab()? {
                Some(table) => symbol_table = Some(table),
                None => image.add_command(command)?,
            }
        }
        if let Some(table) = symbol_table {
            image.add_symbols(table)?;
        }
        image.memory.sort_by_key(|(address, _)| *address);
        Ok(image)
    }

    fn add_command(&mut self, command: LoadCommandData<'a, LE>) -> Result<(), Error> {
        let name_of = |dylib: &macho::DylibCommand<LE>| {
            command.string(LE, dylib.dylib.name).map(|name| String::from_utf8_lossy(name).into_owned())
        };
        match command.variant()? {
            LoadCommandVariant::Segment64(segment, sections) => self.add_segment(segment, sections)?,
            LoadCommandVariant::IdDylib(dylib) => self.install_name = Some(name_of(dylib)?),
            LoadCommandVariant::Dylib(dylib) => {
                let flags = command.dylib_use_flags(LE, dylib)?;
                let is_delayed = flags.is_some_and(|flags| flags.contains(macho::DYLIB_USE_DELAYED_INIT));
                if !is_delayed && command.cmd() != macho::LC_LAZY_LOAD_DYLIB {
                    self.dependencies.push(name_of(dylib)?);
                }
            }
            LoadCommandVariant::EncryptionInfo64(info) if info.cryptid.get(LE) != 0 => {
                return Err(Error::Encrypted);
            }
            LoadCommandVariant::DyldInfo(info) => self.dyld_info = Some(info),
            LoadCommandVariant::Dysymtab(table) => self.dynamic_symbols = Some(table),
            LoadCommandVariant::Routines64(routines) => {
                self.init_routine = Some(routines.init_address.get(LE))
            }
            LoadCommandVariant::LinkeditData(data) if command.cmd() == macho::LC_DYLD_CHAINED_FIXUPS => {
                self.chained_fixups = Some(data);
            }
            LoadCommandVariant::LinkeditData(data) if command.cmd() == macho::LC_FUNCTION_STARTS => {
                self.function_starts = Some(data);
            }
            _ => {}
        }
        Ok(())
    }

    fn add_segment(
        &mut self,
        segment: &'a macho::SegmentCommand64<LE>,
        sections: &'a [u8],
    ) -> Result<(), Error> {
        self.segments.push(Segment {
            address: segment.vmaddr(LE),
            bytes: segment.data(LE, self.bytes).map_err(|_| Error::Truncated("a segment"))?,
            is_writable: segment.initprot(LE).contains(macho::VM_PROT_WRITE),
        });
        for section in segment.sections(LE, sections)? {
            let address = section.addr(LE);
            let bytes = section
                .data(LE, self.bytes, section.offset(LE).into())
                .map_err(|_| Error::Truncated("a section"))?;
            let relocations =
                section.relocations(LE, self.bytes).map_err(|_| Error::Truncated("the relocations"))?;
            self.spend(bytes.len() + size_of_val(relocations))?;
            if !bytes.is_empty() {
                self.memory.push((address, bytes));
            }
            self.sections.push(Section {
                segment_name: section.segment_name(),
                name: section.name(),
                address,
                size: section.size(LE),
                bytes,
                flags: section.flags(LE),
                relocations,
            });
        }
        Ok(())
    }

    fn add_symbols(&mut self, table: &macho::SymtabCommand<LE>) -> Result<(), Error> {
        let cut_short = || Error::Truncated("the symbol table");
        if u64::from(table.stroff.get(LE)) + u64::from(table.strsize.get(LE)) > self.bytes.len() as u64 {
            return Err(cut_short());
        }
        let table = table.symbols::<MachHeader64<LE>, _>(LE, self.bytes).map_err(|_| cut_short())?;
        for entry in table.iter() {
            let section =
                usize::from(entry.n_sect()).checked_sub(1).and_then(|index| self.sections.get(index));
            let kind = match section {
                _ if entry.is_stab() => SymbolKind::Debug,
                _ if entry.is_undefined() => SymbolKind::Undefined,
                _ if !entry.is_definition() => SymbolKind::Unplaced,
                Some(section) if section.is_code() => SymbolKind::Code(entry.n_value(LE)),
                _ => SymbolKind::Data(entry.n_value(LE)),
            };
            let name = if kind == SymbolKind::Debug { &[] } else { entry.name(LE, table.strings())? };
            self.spend(name.len())?;
            self.symbols.push(Symbol { name, is_external: entry.n_type().is_ext(), kind });
        }
        Ok(())
    }

    pub fn sections_named(&self, name: &'static str) -> impl Iterator<Item = &Section<'a>> {
        self.sections.iter().filter(move |section| section.name == name.as_bytes())
    }

    /// The address of the Mach-O header, from which a linked image counts its offsets.
    pub fn base_address(&self) -> u64 {
        self.segments.iter().find(|segment| !segment.bytes.is_empty()).map_or(0, |segment| segment.address)
    }

    pub fn u32_at(&self, address: u64) -> Result<u32, Error> {
        self.array_at(address).map(u32::from_le_bytes)
    }

    pub fn u64_at(&self, address: u64) -> Result<u64, Error> {
        self.array_at(address).map(u64::from_le_bytes)
    }

    /// Whether the first bytes at an address are other than zero.
    pub fn starts_with_data(&self, address: u64) -> bool {
        self.rest_of_section(address).iter().take(8).any(|byte| *byte != 0)
    }

    pub fn string_at(&self, address: u64) -> Result<Name, Error> {
        let rest = self.rest_of_section(address);
        let length = memchr::memchr(0, rest).ok_or_else(|| outside(address))?;
        self.spend(length)?;
        Ok(Name::from(String::from_utf8_lossy(&rest[..length])))
    }

    /// Fails unless `count` entries of `size` bytes lie at `address`, within one section.
    pub fn check_array(&self, address: u64, count: u64, size: u64) -> Result<(), Error> {
        if count.saturating_mul(size) > self.rest_of_section(address).len() as u64 {
            return Err(Error::corrupt(format!(
                "a list of {count} entries at {address:#x} overruns its section"
            )));
        }
        Ok(())
    }

    /// Counts work against the budget that keeps time and memory linear in the file's size.
    pub fn spend(&self, bytes: usize) -> Result<(), Error> {
        let left = self.budget.get().checked_sub(bytes);
        self.budget
            .set(left.ok_or_else(|| Error::corrupt("its tables describe far more data than it holds"))?);
        Ok(())
    }

    fn array_at<const N: usize>(&self, address: u64) -> Result<[u8; N], Error> {
        self.rest_of_section(address).first_chunk().copied().ok_or_else(|| outside(address))
    }

    fn rest_of_section(&self, address: u64) -> &'a [u8] {
        let before = &self.memory[..self.memory.partition_point(|(start, _)| *start <= address)];
        before
            .last()
            .and_then(|(start, bytes)| bytes.get(usize::try_from(address - start).ok()?..))
            .unwrap_or(&[])
    }
}

pub fn arch_of(cpu: CpuType) -> Option<Arch> {
    match cpu {
        macho::CPU_TYPE_ARM64 => Some(Arch::Arm64),
        macho::CPU_TYPE_X86_64 => Some(Arch::X86_64),
        _ => None,
    }
}

/// The header of a kind of file that can be read, or what the file is instead.
fn header(bytes: &[u8]) -> Result<&MachHeader64<LE>, Error> {
    let header = match bytes {
        [0xcf, 0xfa, 0xed, 0xfe, ..] => {
            MachHeader64::<LE>::parse(bytes, 0).map_err(|_| Error::Truncated("the header"))?
        }
        [0xce, 0xfa, 0xed, 0xfe, ..] | [0xfe, 0xed, 0xfa, 0xce, ..] => return Err(Error::ThirtyTwoBit),
        [0xfe, 0xed, 0xfa, 0xcf, ..] => return Err(Error::OtherProcessor),
        [0xde, 0xc0, 0x17, 0x0b, ..] | [b'B', b'C', 0xc0, 0xde, ..] => return Err(Error::Bitcode),
        _ if bytes.starts_with(b"version https://git-lfs") => return Err(Error::LfsPointer),
        _ if bytes.len() < 4 => return Err(Error::Truncated("the header")),
        _ => return Err(Error::NotMachO),
    };
    match header.filetype(LE) {
        _ if header.flags(LE).contains(macho::MH_DYLIB_IN_CACHE) => Err(Error::FromSharedCache),
        macho::MH_OBJECT | macho::MH_EXECUTE | macho::MH_DYLIB | macho::MH_BUNDLE => Ok(header),
        macho::MH_DSYM => Err(Error::DebugSymbols),
        _ => Err(Error::OtherFileType),
    }
}

fn outside(address: u64) -> Error {
    Error::corrupt(format!("its metadata points to {address:#x}, outside every section"))
}
