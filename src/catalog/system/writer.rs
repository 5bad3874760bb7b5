//! Writes what a dump of the system holds as a table.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::built_in::is_always_loaded;
use super::system;
use super::table::{TABLE_HEADER, VERSION};
use crate::model::{Name, Platform, Side};

/// What one header or image of a dump gives one class.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct DumpedClass {
    pub name: Name,
    pub framework: Option<Name>,
    /// Whether it is the class itself, and not a category.
    pub is_definition: bool,
    pub superclass: Option<Name>,
    pub methods: Vec<(Side, Name)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Every class's name, and the methods of the classes that an app can extend.
    Compact,
    /// The methods of private classes too.
    Full,
}

/// The table's text, which is the same for any order of `dumped`.
pub fn write_table(dumped: &[DumpedClass], detail: Detail) -> String {
    let mut lines: BTreeMap<(&str, Option<&str>), Vec<&DumpedClass>> = BTreeMap::new();
    for class in dumped.iter().filter(|class| !is_swift_name(&class.name)) {
        lines.entry((&class.name, class.framework.as_deref())).or_default().push(class);
    }
    let extensible: BTreeSet<&str> =
        dumped.iter().filter(|it| is_extensible(it)).map(|it| &*it.name).collect();

    let mut text = format!("{TABLE_HEADER}{VERSION}\n");
    for ((name, framework), parts) in lines {
        let has_methods = detail == Detail::Full || extensible.contains(name);
        let methods = parts.iter().filter(|_| has_methods).flat_map(|part| &part.methods);
        let methods: BTreeSet<_> = methods.filter(|(_, selector)| is_selector(selector)).collect();
        let definitions = parts.iter().filter(|part| part.is_definition);
        let superclass = definitions.map(|part| part.superclass.as_deref().unwrap_or_default()).max();
        if superclass.is_none() && methods.is_empty() {
            continue;
        }
        text.push_str(name);
        let attributes =
            [(':', superclass), ('@', framework)].into_iter().filter_map(|(sign, it)| Some((sign, it?)));
        for (sign, word) in attributes.chain(methods.into_iter().map(|(side, it)| (side.sign(), it.as_str())))
        {
            _ = write!(text, " {sign}{}", word.replace(char::is_whitespace, "_"));
        }
        text.push('\n');
    }
    text
}

/// Whether a public header is likely to declare the class. The built-in table may be older than the dump.
fn is_extensible(class: &DumpedClass) -> bool {
    let is_public =
        [Platform::Ios, Platform::Macos].into_iter().any(|it| system(it).class(&class.name).is_some());
    let is_in_every_app = class.is_definition && class.framework.as_deref().is_some_and(is_always_loaded);
    is_public || is_in_every_app && !class.name.starts_with('_')
}

/// Swift puts the module into a class's name, so no other module's class can have it.
fn is_swift_name(name: &str) -> bool {
    name.starts_with("_Tt") || name.contains(|letter: char| letter == '.' || letter.is_whitespace())
}

/// `.cxx_destruct` and its like are the compiler's, and no category can define them.
fn is_selector(selector: &str) -> bool {
    !selector.is_empty() && !selector.starts_with('.')
}
