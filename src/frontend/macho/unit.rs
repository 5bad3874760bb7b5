//! Turns an image into a unit: its metadata, its initializers, and the symbols that it gives and needs.

use object::macho;

use super::code::CodeBuilder;
use super::image::{Image, Section, SymbolKind};
use super::pointers::Pointers;
use super::symbols::Symbols;
use super::{Error, objc};
use crate::frontend::arm64::Pointee;
use crate::frontend::mangling::{c_name, cxx_free_function, function_name, owning_class};
use crate::frontend::{ReadUnit, References, UnitBodies};
use crate::model::{
    Abilities, Function, Global, Initializer, InitializerKind, Linkage, LinkedImage, Name, OrderedMap, Unit,
    Variable,
};
use crate::source::{FileId, Place, last_component};

pub fn read(image: &Image<'_>, file: FileId, file_name: &str) -> Result<ReadUnit, Error> {
    if is_bitcode_only(image) {
        return Err(Error::Bitcode);
    }
    let name = image.install_name.as_deref().map_or(file_name, last_component);
    let (pointers, symbols, place) = (Pointers::new(image)?, Symbols::new(image), Place::whole(file));
    let code = CodeBuilder::new(image);
    let metadata = objc::read(image, &pointers, &symbols, &code, place)?;
    let mut unit = Unit {
        classes: metadata.classes,
        categories: metadata.categories,
        initializers: initializers(image, &pointers, &symbols, &code, name, place)?,
        selector_references: Some(selector_references(image, &pointers)),
        abilities: Abilities::BINARY,
        ..Unit::new(file)
    };
    if image.file_type != macho::MH_OBJECT {
        unit.linkage = Linkage::Linked(Box::new(LinkedImage {
            name: name.into(),
            is_executable: image.file_type == macho::MH_EXECUTE,
            loads: image.dependencies.iter().map(|path| last_component(path).into()).collect(),
            nonlazy_classes: metadata.nonlazy_classes,
            nonlazy_categories: metadata.nonlazy_categories,
        }));
    }
    let references = add_exports(image, &pointers, &code, &mut unit, place);
    let bodies =
        code.finish(image, pointers, file)?.map(Box::new).map(UnitBodies::Lifted).unwrap_or_default();
    Ok(ReadUnit { unit, bodies, references: References::Listed(references) })
}

/// Whether an object has bitcode in place of its code and data. One from an empty source also has nothing but
/// bitcode, but it has a section for code and defines nothing.
fn is_bitcode_only(image: &Image<'_>) -> bool {
    let has_contents = |name| image.sections_named(name).any(|section| !section.bytes.is_empty());
    let is_own =
        |section: &Section<'_>| section.segment_name != b"__LLVM" && section.name != b"__objc_imageinfo";
    let is_empty =
        image.sections_named("__text").next().is_some() && !image.symbols.iter().any(|it| it.is_external);
    has_contents("__bundle") && !is_empty && !image.sections.iter().any(|it| is_own(it) && it.size > 0)
}

/// The entries of `__objc_selrefs` that can be read.
fn selector_references(image: &Image<'_>, pointers: &Pointers<'_>) -> Vec<Name> {
    let entries = image.sections_named("__objc_selrefs").flat_map(|section| section.entries(8));
    entries.filter_map(|entry| image.string_at(pointers.required(entry).ok()?).ok()).collect()
}

fn initializers(
    image: &Image<'_>,
    pointers: &Pointers<'_>,
    symbols: &Symbols<'_>,
    code: &CodeBuilder,
    image_name: &str,
    place: Place,
) -> Result<Vec<Initializer>, Error> {
    let mut targets: Vec<Pointee> = image.init_routine.map(Pointee::Address).into_iter().collect();
    let base = image.base_address();
    for section in &image.sections {
        if section.flags.typ() == macho::S_MOD_INIT_FUNC_POINTERS {
            for entry in section.entries(8) {
                targets.push(pointers.target(entry)?);
            }
        } else if section.flags.typ() == macho::S_INIT_FUNC_OFFSETS {
            for entry in section.entries(4) {
                targets.push(Pointee::Address(base.wrapping_add(image.u32_at(entry)?.into())));
            }
        }
    }

    let initializer = |(target, number): (Pointee, usize)| {
        let symbol = match &target {
            Pointee::Address(address) => symbols.at(*address),
            Pointee::Import(symbol) => Some(symbol.as_bytes()),
            Pointee::Null => None,
        };
        // A stripped initializer is numbered, not named by address, so that the next build gives the same name.
        let name = symbol.map_or_else(
            || Name::from(format!("{image_name} initializer {number}")),
            |symbol| function_name(&String::from_utf8_lossy(symbol)).into(),
        );
        image.spend(name.len())?;
        let is_cxx = name.starts_with("_GLOBAL__") || name.starts_with("__cxx_global_var_init");
        let kind = if is_cxx { InitializerKind::CxxGlobal } else { InitializerKind::Constructor };
        Ok(Initializer {
            name,
            may: false,
            kind,
            place,
            body: target.address().and_then(|address| code.add_function(address)),
        })
    };
    targets.into_iter().zip(1..).map(initializer).collect()
}

/// Adds the functions and variables that other files can link to, and returns what the image needs from them.
fn add_exports(
    image: &Image<'_>,
    pointers: &Pointers<'_>,
    code: &CodeBuilder,
    unit: &mut Unit,
    place: Place,
) -> Vec<Name> {
    let mut references = Vec::new();
    let mut overloads = OrderedMap::<Name, Vec<_>>::default();
    for symbol in image.symbols.iter().filter(|symbol| symbol.is_external) {
        let text = String::from_utf8_lossy(symbol.name);
        let name = Name::new(owning_class(&text).unwrap_or(c_name(&text)));
        match symbol.kind {
            SymbolKind::Undefined => references.push(name),
            SymbolKind::Debug => {}
            // Class, metaclass and ivar symbols are covered by the unit's classes.
            _ if text.trim_start_matches('_').starts_with("OBJC_") => {}
            SymbolKind::Code(address) => {
                let body = code.add_function(address);
                unit.functions.push(Function { name, namespace: None, is_static: false, place, body });
                if let Some(name) = cxx_free_function(&text) {
                    overloads.entry(name.into()).or_default().push(body);
                }
            }
            SymbolKind::Data(_) | SymbolKind::Unplaced => {
                let variable = Variable { name, type_name: None };
                let is_set = |address: &u64| {
                    pointers.targets.contains_key(address) || image.starts_with_data(*address)
                };
                let initial =
                    symbol.address().filter(is_set).and_then(|address| code.add_initial_value(address));
                unit.globals.push(Global {
                    variable,
                    is_constructed_at_launch: false,
                    is_static: false,
                    place,
                    initial,
                });
            }
        }
    }
    // A source calls a C++ function by its plain name, which says which is meant only if there is no overload.
    for (name, bodies) in overloads {
        let body = if let [only] = bodies[..] { only } else { None };
        unit.functions.push(Function { name, namespace: None, is_static: false, place, body });
    }
    references
}
