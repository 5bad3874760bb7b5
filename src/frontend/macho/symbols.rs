//! What an image's symbols say about its classes and functions. A stripped image just says less.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::image::Image;
use crate::model::{Name, Side};

/// A method's address, side, class and selector. The address alone is not enough, because a linker
/// gives identical functions one address.
type MethodKey = (u64, Side, Name, Name);

pub struct Symbols<'a> {
    by_address: FxHashMap<u64, &'a [u8]>,
    categories: RefCell<FxHashMap<MethodKey, Vec<Name>>>,
}

impl<'a> Symbols<'a> {
    pub fn new(image: &Image<'a>) -> Self {
        let mut by_address = FxHashMap::default();
        let mut categories: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for symbol in &image.symbols {
            let Some(address) = symbol.address() else { continue };
            // Assembler labels such as `ltmp0` have no underscore.
            if symbol.name.starts_with(b"_") {
                by_address.entry(address).or_insert(symbol.name);
            } else if let Some((key, category)) = category_method(address, symbol.name) {
                categories.entry(key).or_default().push(category);
            }
        }
        Self { by_address, categories: RefCell::new(categories) }
    }

    pub fn at(&self, address: u64) -> Option<&'a [u8]> {
        self.by_address.get(&address).copied()
    }

    /// The category in whose source a method is written. Each symbol accounts for one list entry.
    pub fn take_category(&self, address: u64, side: Side, class: &Name, selector: &Name) -> Option<Name> {
        self.categories.borrow_mut().get_mut(&(address, side, class.clone(), selector.clone()))?.pop()
    }
}

/// Splits `-[Class(Category) selector]`.
fn category_method(address: u64, symbol: &[u8]) -> Option<(MethodKey, Name)> {
    let (side, rest) = match symbol {
        [b'+', b'[', rest @ .., b']'] => (Side::Class, rest),
        [b'-', b'[', rest @ .., b']'] => (Side::Instance, rest),
        _ => return None,
    };
    let (class, rest) = str::from_utf8(rest).ok()?.split_once('(')?;
    let (category, selector) = rest.split_once(") ")?;
    Some(((address, side, class.into(), selector.into()), category.into()))
}
