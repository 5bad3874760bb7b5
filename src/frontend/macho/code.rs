//! Keeps what the lifter needs of an arm64 image, so that its file, with any bitcode and debug data, can be dropped.

use std::cell::RefCell;

use object::LittleEndian as LE;
use object::macho;
use rustc_hash::FxHashMap;

use super::Error;
use super::image::{Image, Section, SymbolKind};
use super::pointers::Pointers;
use crate::frontend::arm64::{self, Binary, BodySource, Contents, MachineCode, Relocation};
use crate::frontend::mangling::c_name;
use crate::model::{Arch, BodyId, Method, Name, Types};
use crate::source::FileId;

/// Gives out the ids of an image's bodies while its metadata is read. An x86_64 image gets none.
pub struct CodeBuilder {
    is_arm64: bool,
    sends_to_super: bool,
    bodies: RefCell<Vec<BodySource>>,
    binary: RefCell<Binary>,
}

impl CodeBuilder {
    pub fn new(image: &Image<'_>) -> Self {
        Self {
            is_arm64: image.arch == Arch::Arm64,
            sends_to_super: image.symbols.iter().any(|symbol| symbol.name == b"_objc_msgSendSuper2"),
            bodies: RefCell::default(),
            binary: RefCell::default(),
        }
    }

    pub fn add_class(&self, address: u64, name: &Name) {
        self.binary.borrow_mut().classes.insert(address, name.clone());
    }

    /// `address` is where the instance variable's offset is kept.
    pub fn add_ivar(&self, address: u64, offset: Option<u32>, class: &Name, name: &Name) {
        let mut binary = self.binary.borrow_mut();
        binary.ivar_offsets.insert(address, name.clone());
        binary.ivars.extend(offset.map(|offset| ((class.clone(), offset), name.clone())));
    }

    pub fn add_method(&self, address: u64, class: &Name, method: &mut Method) {
        method.body = self.add(BodySource::Method {
            address,
            class: class.clone(),
            side: method.side,
            selector: method.selector.clone(),
            types: if let Types::Encoded(types) = &method.types { types.clone() } else { Name::default() },
        });
        // Only its body can tell, and lifting every class method to find out would cost too much.
        let runs_at_launch = method.is_load() || method.is_initialize();
        method.mentions_super_load = self.is_arm64 && self.sends_to_super && runs_at_launch;
    }

    pub fn add_function(&self, address: u64) -> Option<BodyId> {
        self.add(BodySource::Function(address))
    }

    pub fn add_initial_value(&self, address: u64) -> Option<BodyId> {
        self.add(BodySource::InitialValue(address))
    }

    fn add(&self, source: BodySource) -> Option<BodyId> {
        self.is_arm64.then(|| {
            let mut bodies = self.bodies.borrow_mut();
            bodies.push(source);
            BodyId(bodies.len() as u32 - 1)
        })
    }

    /// `None` if the image has no body to lift.
    pub fn finish(
        self,
        image: &Image<'_>,
        pointers: Pointers<'_>,
        file: FileId,
    ) -> Result<Option<MachineCode>, Error> {
        let (bodies, mut binary) = (self.bodies.into_inner(), self.binary.into_inner());
        if bodies.is_empty() {
            return Ok(None);
        }
        binary.sections = image.sections.iter().filter_map(copy_of).collect();
        binary.sections.sort_by_key(|section| section.address);
        binary.function_starts = function_starts(image, &bodies)?;
        binary.symbols = symbols(image, &binary);
        for section in image.sections.iter().filter(|section| section.is_code()) {
            add_relocations(section, &pointers, &mut binary.relocations)?;
        }
        binary.has_pointers_in_place = pointers.are_in_place;
        (binary.pointers, binary.differences) = (pointers.targets, pointers.offsets);
        Ok(Some(MachineCode::new(binary, file, bodies)))
    }
}

fn copy_of(section: &Section<'_>) -> Option<arm64::Section> {
    let contents = contents(section).filter(|_| section.size > 0)?;
    Some(arm64::Section {
        address: section.address,
        size: section.size,
        bytes: section.bytes.into(),
        contents,
    })
}

/// `None` for a section that tells nothing about what code does.
fn contents(section: &Section<'_>) -> Option<Contents> {
    // `__llvm_` holds the counters of a coverage build, which are no state of the program's.
    const UNUSED: [&[u8]; 6] =
        [b"__objc_", b"__swift5_", b"__llvm_", b"__unwind", b"__eh_frame", b"__gcc_except"];
    Some(match section.name {
        _ if section.is_code() => Contents::Code,
        b"__cfstring" => Contents::StringObjects,
        b"__objc_arrayobj" => Contents::ArrayObjects,
        b"__objc_selrefs" => Contents::SelectorReferences,
        b"__objc_methname" => Contents::CStrings,
        b"__objc_classrefs" | b"__objc_superrefs" | b"__objc_arraydata" => Contents::Constants,
        name if UNUSED.iter().any(|start| name.starts_with(start)) => return None,
        _ if section.flags.typ() == macho::S_CSTRING_LITERALS => Contents::CStrings,
        b"__const" | b"__got" | b"__auth_got" | b"__auth_ptr" | b"__la_symbol_ptr" | b"__nl_symbol_ptr" => {
            Contents::Constants
        }
        _ => match section.segment_name {
            b"__TEXT" | b"__DATA_CONST" | b"__AUTH_CONST" => Contents::Constants,
            b"__DATA" | b"__DATA_DIRTY" | b"__AUTH" => Contents::Variables,
            _ => return None,
        },
    })
}

/// An object marks its functions with symbols. A linked image lists them, stripped or not.
fn function_starts(image: &Image<'_>, bodies: &[BodySource]) -> Result<Vec<u64>, Error> {
    let code_symbols = image.symbols.iter().filter(|symbol| matches!(symbol.kind, SymbolKind::Code(_)));
    let mut starts: Vec<u64> = code_symbols.filter_map(|symbol| symbol.address()).collect();
    starts.extend(bodies.iter().filter_map(BodySource::code_address));
    if let Some(command) = image.function_starts {
        for start in command.function_starts(LE, image.bytes, image.base_address())? {
            starts.push(start?);
        }
    }
    starts.sort_unstable();
    starts.dedup();
    Ok(starts)
}

/// The names of functions and variables. Of two for one address, the exported one is taken.
fn symbols(image: &Image<'_>, binary: &Binary) -> FxHashMap<u64, Name> {
    let mut names = FxHashMap::default();
    for symbol in &image.symbols {
        // Other symbols are the assembler's labels, or the name of a group of variables that share a base address.
        let is_from_source =
            matches!(symbol.name, [b'_' | b'+' | b'-', ..]) && !symbol.name.starts_with(b"__MergedGlobals");
        let is_wanted =
            |address: &u64| matches!(binary.contents(*address), Some(Contents::Code | Contents::Variables));
        if let Some(address) = symbol.address().filter(|address| is_from_source && is_wanted(address))
            && (symbol.is_external || !names.contains_key(&address))
        {
            names.insert(address, c_name(&String::from_utf8_lossy(symbol.name)).into());
        }
    }
    names
}

/// Relocations name their symbols by index, which matters because local names repeat in an object from `ld -r`.
fn add_relocations(
    section: &Section<'_>,
    pointers: &Pointers<'_>,
    relocations: &mut FxHashMap<u64, Relocation>,
) -> Result<(), Error> {
    relocations.reserve(section.relocations.len());
    let mut addend = 0;
    for info in section.relocations.iter().map(|relocation| relocation.info(LE)) {
        let relocation = match info.r_type {
            macho::ARM64_RELOC_ADDEND => {
                // It holds a signed number of 24 bits, for the relocation that follows.
                addend = i64::from(info.r_symbolnum.cast_signed() << 8 >> 8).cast_unsigned();
                continue;
            }
            macho::ARM64_RELOC_BRANCH26 | macho::ARM64_RELOC_PAGEOFF12 => {
                Relocation::Direct(pointers.relocated(info, addend)?)
            }
            macho::ARM64_RELOC_GOT_LOAD_PAGEOFF12 => Relocation::ThroughTable(pointers.relocated(info, 0)?),
            _ => Relocation::Opaque,
        };
        addend = 0;
        relocations.insert(section.address.wrapping_add(info.r_address.into()), relocation);
    }
    Ok(())
}
