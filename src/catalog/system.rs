//! The public classes and selectors of the system frameworks.
//!
//! The tables are sorted text that is searched in place, so they cost nothing until asked. Absence
//! from them proves nothing. `rules/system/README.md` has the format.

use std::cmp::Ordering;

use memchr::{memchr, memmem, memrchr};

use crate::model::{Platform, Side};

const PARTS: usize = 4;

pub struct SystemTable {
    parts: [&'static str; PARTS],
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
    };
    static APPKIT: SystemTable = SystemTable {
        parts: [
            SHARED,
            SUPPLEMENT,
            include_str!("../../rules/system/appkit.txt"),
            include_str!("../../rules/system/appkit-supplement.txt"),
        ],
    };
    if platform == Platform::Macos { &APPKIT } else { &UIKIT }
}

impl SystemTable {
    pub fn class(&self, name: &str) -> Option<SystemClass> {
        if !is_class_name(name) {
            return None;
        }
        let lines = self.parts.map(|part| find_line(part, name).unwrap_or_default());
        let name = lines.into_iter().map(first_word).find(|word| !word.is_empty())?;
        Some(SystemClass { name, lines })
    }

    /// Every class, sorted by name.
    #[cfg(test)]
    fn classes(&self) -> impl Iterator<Item = SystemClass> {
        let lines = self.parts.iter().flat_map(|part| part.lines());
        let mut names: Vec<&str> = lines.map(first_word).filter(|word| is_class_name(word)).collect();
        names.sort_unstable();
        names.dedup();
        names.into_iter().filter_map(|name| self.class(name))
    }

    /// Whether any system protocol or informal protocol declares the method.
    pub fn is_protocol_method(&self, side: Side, selector: &str) -> bool {
        let method = format!("{}{selector}", side.sign());
        self.parts.iter().any(|part| find_line(part, &method).is_some())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct SystemClass {
    name: &'static str,
    /// Its line in each part, or an empty one.
    lines: [&'static str; PARTS],
}

impl SystemClass {
    pub fn name(self) -> &'static str {
        self.name
    }

    pub fn superclass(self) -> Option<&'static str> {
        self.lines.into_iter().filter_map(|line| line.split(' ').nth(1)).find(|word| is_class_name(word))
    }

    /// Whether the class itself declares the method, or adopts a protocol that requires it.
    pub fn implements(self, side: Side, selector: &str) -> bool {
        let word = format!(" {}{selector}", side.sign());
        let finder = memmem::Finder::new(&word);
        self.lines.into_iter().map(str::as_bytes).any(|line| {
            finder.find_iter(line).any(|start| matches!(line.get(start + word.len()), None | Some(b' ')))
        })
    }
}

fn is_class_name(word: &str) -> bool {
    word.starts_with(|letter: char| letter.is_ascii_uppercase())
}

fn first_word(line: &str) -> &str {
    line.split_once(' ').map_or(line, |(word, _)| word)
}

/// Finds the line that starts with the word `key`, by binary search.
fn find_line(mut text: &'static str, key: &str) -> Option<&'static str> {
    while !text.is_empty() {
        let (before, after) = text.as_bytes().split_at(text.len() / 2);
        let start = memrchr(b'\n', before).map_or(0, |index| index + 1);
        let end = memchr(b'\n', after).map_or(text.len(), |index| before.len() + index);
        let line = text[start..end].trim_end();
        text = match first_word(line).cmp(key) {
            Ordering::Equal => return Some(line),
            Ordering::Greater => &text[..start],
            Ordering::Less => text.get(end + 1..)?,
        };
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_found_and_every_ancestry_is_whole() {
        for table in [system(Platform::Ios), system(Platform::Macos)] {
            for part in table.parts {
                for line in part.lines() {
                    assert_eq!(find_line(part, first_word(line)), Some(line), "keep the lines sorted");
                }
            }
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
