//! The public classes and selectors of the system frameworks.
//!
//! A table is indexed on first use, and a class's methods when one is first asked for. Absence from
//! the tables proves nothing. `rules/system/README.md` has the format.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Platform, Side};

/// How many files make up a platform's table.
const PARTS: usize = 4;

pub struct SystemTable {
    parts: [&'static str; PARTS],
    index: OnceLock<Index>,
}

#[derive(Default)]
struct Index {
    classes: FxHashMap<&'static str, ClassRecord>,
    protocol_methods: FxHashSet<(Side, &'static str)>,
}

#[derive(Debug, Default)]
struct ClassRecord {
    name: &'static str,
    superclass: Option<&'static str>,
    /// The rest of the class's line in each of the table's files.
    lines: [&'static str; PARTS],
    methods: OnceLock<FxHashSet<(Side, &'static str)>>,
}

pub fn system(platform: Platform) -> &'static SystemTable {
    static SHARED: &str = include_str!("../../rules/system/shared.txt");
    static SUPPLEMENT: &str = include_str!("../../rules/system/shared-supplement.txt");
    static UIKIT: SystemTable = SystemTable {
        parts: [
            SHARED,
            SUPPLEMENT,
            include_str!("../../rules/system/uikit.txt"),
            include_str!("../../rules/system/uikit-supplement.txt"),
        ],
        index: OnceLock::new(),
    };
    static APPKIT: SystemTable = SystemTable {
        parts: [
            SHARED,
            SUPPLEMENT,
            include_str!("../../rules/system/appkit.txt"),
            include_str!("../../rules/system/appkit-supplement.txt"),
        ],
        index: OnceLock::new(),
    };
    if platform == Platform::Macos { &APPKIT } else { &UIKIT }
}

impl SystemTable {
    pub fn class(&'static self, name: &str) -> Option<SystemClass> {
        self.index().classes.get(name).map(SystemClass)
    }

    /// Every class, sorted by name.
    #[cfg(test)]
    fn classes(&'static self) -> impl Iterator<Item = SystemClass> {
        let mut classes: Vec<_> = self.index().classes.values().map(SystemClass).collect();
        classes.sort_unstable_by_key(|class| class.name());
        classes.into_iter()
    }

    /// Whether any system protocol or informal protocol declares the method.
    pub fn is_protocol_method(&self, side: Side, selector: &str) -> bool {
        self.index().protocol_methods.contains(&(side, selector))
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Index::default();
            index.classes.reserve(1_500);
            index.protocol_methods.reserve(1_500);
            for (part, text) in self.parts.into_iter().enumerate() {
                let mut start = 0;
                for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
                    index.add(part, text[start..end].trim_ascii_end());
                    start = end + 1;
                }
            }
            index
        })
    }
}

impl Index {
    fn add(&mut self, part: usize, line: &'static str) {
        if !is_class_name(line) {
            return self.protocol_methods.extend(method(line));
        }
        let (name, rest) = line.split_once(' ').unwrap_or((line, ""));
        let record =
            self.classes.entry(name).or_insert_with(|| ClassRecord { name, ..ClassRecord::default() });
        record.superclass = record.superclass.or(rest.split(' ').next().filter(|word| is_class_name(word)));
        record.lines[part] = rest;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct SystemClass(&'static ClassRecord);

impl SystemClass {
    pub fn name(self) -> &'static str {
        self.0.name
    }

    pub fn superclass(self) -> Option<&'static str> {
        self.0.superclass
    }

    /// Whether the class itself declares the method, or adopts a protocol that requires it.
    pub fn implements(self, side: Side, selector: &str) -> bool {
        self.0.methods.get_or_init(|| self.methods().collect()).contains(&(side, selector))
    }

    fn methods(self) -> impl Iterator<Item = (Side, &'static str)> {
        self.0.lines.into_iter().flat_map(|line| line.split(' ')).filter_map(method)
    }
}

fn is_class_name(word: &str) -> bool {
    word.starts_with(|letter: char| letter.is_ascii_uppercase())
}

fn method(word: &str) -> Option<(Side, &str)> {
    match word.split_at_checked(1)? {
        ("+", selector) => Some((Side::Class, selector)),
        ("-", selector) => Some((Side::Instance, selector)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_ancestry_is_whole() {
        for table in [system(Platform::Ios), system(Platform::Macos)] {
            for class in table.classes().filter(|class| !matches!(class.name(), "NSObject" | "NSProxy")) {
                assert!(class.superclass().and_then(|name| table.class(name)).is_some(), "{}", class.name());
            }
        }
    }

    #[test]
    fn a_class_has_only_its_own_methods() {
        let implements = |class, selector| {
            system(Platform::Ios).class(class).is_some_and(|class| class.implements(Side::Instance, selector))
        };
        assert!(implements("NSArray", "firstObject") && implements("UIView", "maskView"));
        assert!(implements("NSString", "sizeWithAttributes:") && implements("NSString", "copyWithZone:"));
        assert!(implements("NSObject", "dealloc") && implements("UIImage", "CIImage"));
        assert!(!implements("NSArray", "first") && !implements("NSMutableArray", "firstObject"));
        assert!(!implements("NSObject", "applicationDidBecomeActive:"));
        assert!(system(Platform::Ios).is_protocol_method(Side::Instance, "applicationDidBecomeActive:"));
    }

    #[test]
    fn the_platform_picks_the_frameworks() {
        let (ios, macos) = (system(Platform::Ios), system(Platform::Macos));
        assert_eq!(ios.class("WKWebView").and_then(SystemClass::superclass), Some("UIView"));
        assert_eq!(macos.class("WKWebView").and_then(SystemClass::superclass), Some("NSView"));
        assert!(ios.class("NSTask").is_none() && macos.class("UIView").is_none());
        assert!(!ios.class("NSObject").unwrap().implements(Side::Instance, "className"));
    }
}
