//! What the operating system defines: the built-in tables, and those that `--system` adds.
//!
//! Absence from a table proves nothing. `rules/system/README.md` says what the built-in ones hold.

mod built_in;
mod forwarders;
mod table;
mod writer;

use std::sync::Arc;

pub use self::built_in::{SystemClass, SystemTable, system};
use self::table::Line;
pub use self::table::{NameTable, TABLE_HEADER, check_table};
pub use self::writer::{Detail, DumpedClass, write_table};
use crate::model::{Platform, Side};

/// All that a run knows of one platform's system, private names included.
#[derive(Clone)]
pub struct System<'a> {
    pub built_in: &'static SystemTable,
    /// The tables of `--system`, which all programs share.
    given: Arc<NameTable<'a>>,
}

/// The framework that defines a class or a private method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Provider<'a> {
    /// `None` where neither a dump nor the built-in table names it.
    pub framework: Option<&'a str>,
    /// Whether the framework is in the process of any app that uses the class.
    pub is_loaded: bool,
    /// Whether the usual category with this method does just what Apple's does.
    pub is_harmless: bool,
}

impl<'a> System<'a> {
    pub fn new(platform: Platform, given: Arc<NameTable<'a>>) -> Self {
        Self { built_in: system(platform), given }
    }

    /// Whether a class that the program names and does not define is the system's. A class of some
    /// private framework does not count, since a dependency that was not read may have the same name.
    pub fn has_class(&self, name: &str) -> bool {
        self.built_in.class(name).is_some() || self.class_provider(name).is_some_and(|it| it.is_loaded)
    }

    pub fn superclass(&self, name: &str) -> Option<&'a str> {
        match self.built_in.class(name) {
            Some(class) => class.superclass(),
            None => self.private_lines(name).find_map(Line::superclass).filter(|_| self.has_class(name)),
        }
    }

    /// Who gives the class itself this method, by a dump or by the supplement of private names.
    /// Of several frameworks, one that is loaded comes first.
    pub fn private_method(&self, class: &str, side: Side, selector: &str) -> Option<Provider<'a>> {
        let lines = self.private_lines(class).filter(|line| line.has_method(side, selector));
        lines.map(|line| self.provider(line)).min_by_key(|provider| !provider.is_loaded)
    }

    /// The framework that has a class of this name, whether it is public or private.
    pub fn class_provider(&self, name: &str) -> Option<Provider<'a>> {
        if let Some(class) = self.built_in.class(name) {
            return Some(Provider { framework: class.framework(), is_loaded: true, is_harmless: false });
        }
        let definitions = self.private_lines(name).filter(|line| line.is_definition());
        definitions.map(|line| self.provider(line)).min_by_key(|provider| !provider.is_loaded)
    }

    /// Whether a dump lists the class's methods, so that it is known to lack any other.
    pub fn knows_every_method(&self, class: &str) -> bool {
        self.given.lines(class).iter().any(|line| line.is_definition() && line.methods().next().is_some())
    }

    fn private_lines(&self, class: &str) -> impl Iterator<Item = &Line<'a>> + use<'_, 'a> {
        self.given.lines(class).iter().chain(self.built_in.private_names().lines(class))
    }

    /// A line that names no framework belongs to its class's own.
    fn provider(&self, line: &Line<'a>) -> Provider<'a> {
        let public_class = self.built_in.class(line.name);
        let public_home = public_class.and_then(SystemClass::framework);
        let home = self.private_lines(line.name).filter(|it| it.is_definition()).find_map(Line::framework);
        let framework = line.framework().or(home).or(public_home);
        let is_home_of_public_class = public_class.is_some() && [home, public_home].contains(&framework);
        Provider {
            framework,
            is_loaded: is_home_of_public_class || framework.is_some_and(built_in::is_always_loaded),
            is_harmless: line.is_harmless(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(table: &str) -> System<'_> {
        System::new(Platform::Ios, Arc::new(NameTable::new([table])))
    }

    #[test]
    fn a_private_method_is_loaded_with_its_framework() {
        let system = with(
            "NSString @Chat -a -b\nNSString @UIKitCore -b\nNSString -c\n\
             AVAsset :NSObject @AVFCore -d\nCKPeer :NSObject @Chat -e",
        );
        for (class, selector, framework, is_loaded) in [
            ("NSString", "a", "Chat", false),
            ("NSString", "b", "UIKitCore", true),
            ("NSString", "c", "Foundation", true),
            ("AVAsset", "d", "AVFCore", true),
            ("CKPeer", "e", "Chat", false),
        ] {
            let provider = system.private_method(class, Side::Instance, selector).unwrap();
            assert_eq!((provider.framework, provider.is_loaded), (Some(framework), is_loaded), "{selector}");
        }
        assert_eq!(system.private_method("NSString", Side::Class, "a"), None);
    }

    #[test]
    fn a_class_of_a_private_framework_is_only_a_namesake() {
        let system = with("Peer :Base @Chat\nUIPeer :UIView @UIKitCore");
        assert!(system.class_provider("Peer").is_some() && !system.has_class("Peer"));
        assert_eq!([system.superclass("Peer"), system.superclass("UIPeer")], [None, Some("UIView")]);
    }
}
