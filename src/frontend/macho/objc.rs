//! Reads the runtime's records: `class_t`, `class_ro_t`, `category_t` and the lists that they point to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Error;
use super::code::CodeBuilder;
use super::image::Image;
use super::pointers::Pointers;
use super::symbols::Symbols;
use crate::frontend::arm64::Pointee;
use crate::frontend::encoding;
use crate::frontend::mangling::class_of_symbol;
use crate::model::{Category, Class, Members, Method, Name, Property, Side, SwiftClass, Types, Variable};
use crate::source::Place;

/// Field offsets, for 64-bit targets.
mod class_t {
    pub const ISA: u64 = 0;
    pub const SUPERCLASS: u64 = 8;
    pub const DATA: u64 = 32;
}

mod class_ro_t {
    pub const NAME: u64 = 24;
    pub const METHODS: u64 = 32;
    pub const PROTOCOLS: u64 = 40;
    pub const IVARS: u64 = 48;
    pub const PROPERTIES: u64 = 64;
}

mod category_t {
    pub const NAME: u64 = 0;
    pub const CLASS: u64 = 8;
    pub const INSTANCE_METHODS: u64 = 16;
    pub const CLASS_METHODS: u64 = 24;
    pub const PROTOCOLS: u64 = 32;
    pub const PROPERTIES: u64 = 40;
    pub const CLASS_PROPERTIES: u64 = 48;
}

mod protocol_t {
    pub const NAME: u64 = 8;
    pub const PROTOCOLS: u64 = 16;
    /// The lists of required instance and class methods, then those of the optional ones.
    pub const METHOD_LISTS: [u64; 4] = [24, 32, 40, 48];
}

const SWIFT_BITS: u64 = 0b11;
const DATA_MASK: u64 = !0b111;
const RO_HAS_SWIFT_INITIALIZER: u32 = 1 << 6;
const HAS_CATEGORY_CLASS_PROPERTIES: u32 = 1 << 6;
const RELATIVE_METHOD_LIST: u32 = 1 << 31;
const ENTRY_SIZE_MASK: u32 = 0xfffc;
/// What a record or a list entry counts against the image's budget: about its size in the model.
const ENTRY_COST: usize = 128;

/// An image's classes and categories, with its non-lazy lists as indices into them.
pub struct Metadata {
    pub classes: Vec<Class>,
    pub categories: Vec<Category>,
    pub nonlazy_classes: Vec<usize>,
    pub nonlazy_categories: Vec<usize>,
}

pub fn read(
    image: &Image<'_>,
    pointers: &Pointers<'_>,
    symbols: &Symbols<'_>,
    code: &CodeBuilder,
    place: Place,
) -> Result<Metadata, Error> {
    let info = image.sections_named("__objc_imageinfo").next();
    let flags = info.map_or(Ok(0), |info| image.u32_at(info.address.wrapping_add(4)))?;
    let has_class_properties = flags & HAS_CATEGORY_CLASS_PROPERTIES != 0;
    let records = Records { image, pointers, symbols, code, place, has_class_properties };

    let class_list = records.section_list("__objc_classlist")?;
    // Categories on Swift classes that are only stubs until first use have a list of their own.
    let category_list =
        [records.section_list("__objc_catlist")?, records.section_list("__objc_catlist2")?].concat();
    let mut metadata = Metadata {
        classes: class_list.iter().map(|class| records.class(*class)).collect::<Result<_, _>>()?,
        categories: category_list
            .iter()
            .map(|category| records.category(*category))
            .collect::<Result<_, _>>()?,
        nonlazy_classes: indices(&records.section_list("__objc_nlclslist")?, &class_list),
        nonlazy_categories: indices(&records.section_list("__objc_nlcatlist")?, &category_list),
    };
    for index in &metadata.nonlazy_classes {
        metadata.classes[*index].members.decide_laziness(true);
    }
    for index in &metadata.nonlazy_categories {
        metadata.categories[*index].members.decide_laziness(true);
    }
    Ok(metadata)
}

/// The position in `all` of each non-lazy entry.
/// An entry that the full list lacks is left out. That is how libarclite, which Xcode links for old
/// systems, gets a `+load` without a class that every image would then define.
fn indices(nonlazy: &[u64], all: &[u64]) -> Vec<usize> {
    let index_of: FxHashMap<u64, usize> = all.iter().copied().zip(0..).collect();
    nonlazy.iter().filter_map(|address| index_of.get(address).copied()).collect()
}

struct Records<'a> {
    image: &'a Image<'a>,
    pointers: &'a Pointers<'a>,
    symbols: &'a Symbols<'a>,
    code: &'a CodeBuilder,
    place: Place,
    /// Whether `category_t` has its seventh field, which Xcode 8 added.
    has_class_properties: bool,
}

/// The address of a field. A corrupt address wraps around, and the read then fails.
fn field(record: u64, offset: u64) -> u64 {
    record.wrapping_add(offset)
}

impl Records<'_> {
    fn section_list(&self, name: &'static str) -> Result<Vec<u64>, Error> {
        let entries = self.image.sections_named(name).flat_map(|section| section.entries(8));
        entries.filter_map(|entry| self.pointers.local(entry).transpose()).collect()
    }

    fn class(&self, class: u64) -> Result<Class, Error> {
        self.image.spend(ENTRY_COST)?;
        let data = self.pointers.required(field(class, class_t::DATA))?;
        let (ro, meta_ro) = (data & DATA_MASK, self.ro(self.pointers.required(field(class, class_t::ISA))?)?);
        let name = self.string(field(ro, class_ro_t::NAME))?;
        self.code.add_class(class, &name);
        let mut members = Members::default();
        for (side, ro) in [(Side::Class, meta_ro), (Side::Instance, ro)] {
            members.methods.extend(self.methods(field(ro, class_ro_t::METHODS), side, &name, None)?);
            members.properties.extend(self.properties(field(ro, class_ro_t::PROPERTIES), side)?);
        }
        members.protocols = self.protocol_names(field(ro, class_ro_t::PROTOCOLS))?;
        let has_metadata_initializer = self.image.u32_at(ro)? & RO_HAS_SWIFT_INITIALIZER != 0;
        let ivars = self.ivars(field(ro, class_ro_t::IVARS), &name)?;
        Ok(Class {
            name,
            source_name: None,
            superclass: self.class_name(field(class, class_t::SUPERCLASS))?,
            place: self.place,
            members,
            ivars,
            swift: (data & SWIFT_BITS != 0).then_some(SwiftClass { has_metadata_initializer }),
        })
    }

    fn category(&self, category: u64) -> Result<Category, Error> {
        self.image.spend(ENTRY_COST)?;
        let at = |offset| field(category, offset);
        let name = self.string(at(category_t::NAME))?;
        let class = self
            .class_name(at(category_t::CLASS))?
            .ok_or_else(|| Error::corrupt("a category has no class"))?;
        let mut members = Members::default();
        for (side, list) in
            [(Side::Class, category_t::CLASS_METHODS), (Side::Instance, category_t::INSTANCE_METHODS)]
        {
            members.methods.extend(self.methods(at(list), side, &class, Some(&name))?);
        }
        if self.has_class_properties {
            members.properties = self.properties(at(category_t::CLASS_PROPERTIES), Side::Class)?;
        }
        members.properties.extend(self.properties(at(category_t::PROPERTIES), Side::Instance)?);
        members.protocols = self.protocol_names(at(category_t::PROTOCOLS))?;
        let declared = self.protocol_methods(at(category_t::PROTOCOLS))?;
        for method in &mut members.methods {
            method.is_from_protocol = declared.contains(&(method.side, method.selector.clone()));
        }
        Ok(Category { class, name, place: self.place, members })
    }

    fn ro(&self, class: u64) -> Result<u64, Error> {
        Ok(self.pointers.required(field(class, class_t::DATA))? & DATA_MASK)
    }

    /// The name of the class that a pointer leads to.
    fn class_name(&self, pointer: u64) -> Result<Option<Name>, Error> {
        let symbol = match self.pointers.target(pointer)? {
            Pointee::Null => return Ok(None),
            Pointee::Import(symbol) => symbol,
            // A Swift class stub has the number 1 for its isa, and no name but its symbol.
            Pointee::Address(stub) if self.image.u64_at(stub)? == 1 => match self.symbols.at(stub) {
                Some(symbol) => String::from_utf8_lossy(symbol).into(),
                None => return Ok(Some(format!("SwiftClassAt{stub:#x}").into())),
            },
            Pointee::Address(class) => {
                return self.string(field(self.ro(class)?, class_ro_t::NAME)).map(Some);
            }
        };
        self.image.spend(symbol.len())?;
        Ok(Some(class_of_symbol(&symbol)))
    }

    fn methods(
        &self,
        list: u64,
        side: Side,
        class: &Name,
        category: Option<&str>,
    ) -> Result<Vec<Method>, Error> {
        let (entries, mut methods) = (self.method_entries(list)?, Vec::new());
        let last_of: FxHashMap<Name, usize> =
            entries.iter().map(|entry| entry.selector.clone()).zip(0..).collect();
        for (index, entry) in entries.into_iter().enumerate() {
            if matches!(entry.selector.as_str(), ".cxx_construct" | ".cxx_destruct") {
                continue;
            }
            self.image.spend(class.len())?;
            let origin =
                entry.function.and_then(|at| self.symbols.take_category(at, side, class, &entry.selector));
            // A linker puts a list's own method behind those that it folds into it.
            let is_folded = index < last_of[&entry.selector];
            let origin = origin.or_else(|| is_folded.then(|| Method::UNNAMED_CATEGORY.into()));
            let mut method = Method {
                types: entry.types.map_or(Types::Unknown, Types::Encoded),
                folded_from: origin.filter(|origin| Some(origin.as_str()) != category),
                ..Method::new(side, entry.selector, self.place)
            };
            if let Some(address) = entry.function {
                self.code.add_method(address, class, &mut method);
            }
            methods.push(method);
        }
        Ok(methods)
    }

    fn method_entries(&self, pointer: u64) -> Result<Vec<MethodEntry>, Error> {
        let Some(list) = self.pointers.local(pointer)? else { return Ok(Vec::new()) };
        let relative = |entry| {
            Ok(MethodEntry {
                selector: self.string(self.pointers.relative(entry)?)?,
                types: Some(self.image.string_at(self.pointers.relative(field(entry, 4))?)?),
                function: Some(self.pointers.relative(field(entry, 8))?),
            })
        };
        let classic = |entry| {
            Ok(MethodEntry {
                selector: self.string(entry)?,
                types: self.optional_string(field(entry, 8))?,
                function: self.pointers.target(field(entry, 16))?.address(),
            })
        };
        if self.image.u32_at(list)? & RELATIVE_METHOD_LIST != 0 {
            self.entries(pointer, 12)?.map(relative).collect()
        } else {
            self.entries(pointer, 24)?.map(classic).collect()
        }
    }

    fn properties(&self, list: u64, side: Side) -> Result<Vec<Property>, Error> {
        let property = |entry| {
            let (name, attributes) = (self.string(entry)?, self.string(field(entry, 8))?);
            Ok(encoding::property(name, &attributes, side, self.place))
        };
        self.entries(list, 16)?.map(property).collect()
    }

    fn ivars(&self, list: u64, class: &Name) -> Result<Vec<Variable>, Error> {
        let mut ivars = Vec::new();
        for entry in self.entries(list, 32)? {
            // An unnamed bit-field has an entry too.
            if let Some(name) = self.optional_string(field(entry, 8))? {
                let types = self.optional_string(field(entry, 16))?;
                if let Some(offset) = self.pointers.target(entry)?.address() {
                    self.code.add_ivar(offset, self.image.u32_at(offset).ok(), class, &name);
                }
                ivars.push(Variable { name, type_name: types.as_deref().and_then(encoding::class_name) });
            }
        }
        Ok(ivars)
    }

    fn protocol_names(&self, list: u64) -> Result<Vec<Name>, Error> {
        self.protocols(list)?
            .into_iter()
            .map(|protocol| self.string(field(protocol, protocol_t::NAME)))
            .collect()
    }

    /// The methods that the listed protocols declare or inherit.
    fn protocol_methods(&self, list: u64) -> Result<FxHashSet<(Side, Name)>, Error> {
        let (mut methods, mut seen) = (FxHashSet::default(), FxHashSet::default());
        let mut waiting = self.protocols(list)?;
        while let Some(protocol) = waiting.pop() {
            if !seen.insert(protocol) {
                continue;
            }
            waiting.extend(self.protocols(field(protocol, protocol_t::PROTOCOLS))?);
            for (list, side) in
                protocol_t::METHOD_LISTS.into_iter().zip([Side::Instance, Side::Class].repeat(2))
            {
                let entries = self.method_entries(field(protocol, list))?;
                methods.extend(entries.into_iter().map(|entry| (side, entry.selector)));
            }
        }
        Ok(methods)
    }

    /// The protocols of a list that this image holds a record for.
    fn protocols(&self, pointer: u64) -> Result<Vec<u64>, Error> {
        let Some(list) = self.pointers.local(pointer)? else { return Ok(Vec::new()) };
        let entries = self.array(field(list, 8), self.image.u64_at(list)?, 8)?;
        entries
            .filter_map(|entry| self.pointers.target(entry).map(|target| target.address()).transpose())
            .collect()
    }

    /// The address of each entry of the list that `pointer` leads to, which starts with a size and a count.
    fn entries(&self, pointer: u64, least_size: u32) -> Result<impl Iterator<Item = u64> + use<>, Error> {
        let Some(list) = self.pointers.local(pointer)? else { return self.array(0, 0, 0) };
        let (size, count) = (self.image.u32_at(list)? & ENTRY_SIZE_MASK, self.image.u32_at(field(list, 4))?);
        if size < least_size && count > 0 {
            return Err(Error::corrupt(format!("the list at {list:#x} has entries of only {size} bytes")));
        }
        self.array(field(list, 8), count.into(), size.into())
    }

    fn array(&self, first: u64, count: u64, size: u64) -> Result<impl Iterator<Item = u64> + use<>, Error> {
        self.image.check_array(first, count, size)?;
        self.image.spend(count as usize * ENTRY_COST)?;
        Ok((0..count).map(move |index| field(first, index * size)))
    }

    fn string(&self, pointer: u64) -> Result<Name, Error> {
        self.image.string_at(self.pointers.required(pointer)?)
    }

    fn optional_string(&self, pointer: u64) -> Result<Option<Name>, Error> {
        self.pointers.local(pointer)?.map(|string| self.image.string_at(string)).transpose()
    }
}

struct MethodEntry {
    selector: Name,
    types: Option<Name>,
    function: Option<u64>,
}
