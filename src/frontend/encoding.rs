//! The runtime's strings for types and property attributes.

use crate::model::{Name, Property, Side};
use crate::source::Place;

/// A property from its name and attributes, such as `T@"NSString",R,N,GisOn`.
pub fn property(name: Name, attributes: &str, side: Side, place: Place) -> Property {
    let attribute = |code| attributes.split(',').skip(1).find_map(|attribute| attribute.strip_prefix(code));
    let default_setter = || Property::default_setter(&name);
    Property {
        side,
        type_name: attributes.strip_prefix('T').and_then(class_name),
        getter: attribute('G').map_or_else(|| name.clone(), Name::new),
        setter: (attribute('R') != Some("")).then(|| attribute('S').map_or_else(default_setter, Name::new)),
        place,
        name,
    }
}

/// The class that a type such as `@"NSArray<Sorted>"` names.
pub fn class_name(encoding: &str) -> Option<Name> {
    let name = encoding.strip_prefix("@\"")?.split(['"', '<']).next()?;
    (!name.is_empty()).then(|| name.into())
}
