//! The functions and variables that objects define, and which of them another object gets.

use rustc_hash::FxHashMap;

use super::{ImageId, Link, ObjectId};
use crate::model::Symbol;

/// The first definition of each name in the program, and in each later image.
#[derive(Default)]
pub struct Exports<'a> {
    first: FxHashMap<&'a str, (ObjectId, Symbol<'a>)>,
    later: FxHashMap<(ImageId, &'a str), (ObjectId, Symbol<'a>)>,
}

impl<'a> Exports<'a> {
    pub fn new(link: &Link<'a>) -> Self {
        let mut exports = Self::default();
        for (id, object) in link.objects.iter_enumerated() {
            for symbol in Symbol::all_in(object.unit).filter(|symbol| !symbol.is_static()) {
                let (first, _) = *exports.first.entry(symbol.name()).or_insert((id, symbol));
                if link.objects[first].image != object.image {
                    exports.later.entry((object.image, symbol.name())).or_insert((id, symbol));
                }
            }
        }
        exports
    }

    /// An image's own definition comes before any other.
    pub fn bind(&self, from: ImageId, name: &str) -> Option<(ObjectId, Symbol<'a>)> {
        let (name, first) = self.first.get_key_value(name)?;
        Some(*self.later.get(&(from, *name)).unwrap_or(first))
    }
}
