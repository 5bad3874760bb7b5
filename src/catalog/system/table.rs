//! The text format of a table of system names, and its lookup. `docs/system.md` describes the format.

use std::ops::Range;

use memchr::memmem;
use once_cell::race::OnceBox;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Name, Side};
use crate::source::first_conflict_marker;

/// What the first line of a distilled table holds before its version.
pub const TABLE_HEADER: &str = "# loadlint system table, version ";
/// The version changes when an older loadlint would misread a table.
pub(super) const VERSION: u64 = 1;

/// The lines of one or more tables, sorted by the class or protocol that each is about.
#[derive(Default)]
pub struct NameTable<'t> {
    lines: Vec<Line<'t>>,
    /// Which of the lines are about each name.
    by_name: FxHashMap<&'t str, Range<usize>>,
}

/// What one framework gives one class, or what one protocol declares.
#[derive(Debug)]
pub(super) struct Line<'t> {
    pub name: &'t str,
    words: &'t str,
    /// The selectors of the class methods and of the instance methods. Few lines are ever asked, so the
    /// sets are made on first use.
    selectors: OnceBox<[FxHashSet<Name>; 2]>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TableError {
    #[error("is not a table that `loadlint distil` wrote")]
    NotATable,
    #[error("has version {0}, and this loadlint reads version {VERSION}")]
    Newer(u64),
    #[error("has merge conflict markers")]
    Conflicted,
    #[error("is damaged in line {0}")]
    Damaged(usize),
}

/// Checks a table that a user gave, so that a damaged one never passes for a short one.
pub fn check_table(text: &str) -> Result<(), TableError> {
    if first_conflict_marker(text).is_some() {
        return Err(TableError::Conflicted);
    }
    let header = text.lines().next().and_then(|line| line.strip_prefix(TABLE_HEADER));
    match header.and_then(|version| version.trim().parse().ok()) {
        Some(VERSION) => {}
        Some(newer) if newer > VERSION => return Err(TableError::Newer(newer)),
        _ => return Err(TableError::NotATable),
    }
    let is_damaged = |text: &str| {
        Line::parse(text)
            .is_some_and(|line| !line.words.is_empty() && !line.words.starts_with([':', '@', '+', '-']))
    };
    text.lines().position(is_damaged).map_or(Ok(()), |index| Err(TableError::Damaged(index + 1)))
}

impl<'t> NameTable<'t> {
    pub fn new(texts: impl IntoIterator<Item = &'t str>) -> Self {
        let mut lines: Vec<_> = texts.into_iter().flat_map(str::lines).filter_map(Line::parse).collect();
        // Each text is sorted already, so this only merges them.
        lines.sort_by_key(|line| line.name);
        let mut by_name = FxHashMap::default();
        by_name.reserve(lines.len());
        for (index, line) in lines.iter().enumerate() {
            by_name.entry(line.name).or_insert(index..index).end += 1;
        }
        Self { lines, by_name }
    }

    /// The lines about a class, or about a protocol whose name is given in angle brackets.
    pub(super) fn lines(&self, name: &str) -> &[Line<'t>] {
        self.by_name.get(name).map_or(&[], |range| &self.lines[range.clone()])
    }

    /// Whether any line has the selector, on either side.
    pub(super) fn has_selector(&self, selector: &str) -> bool {
        let finder = memmem::Finder::new(selector);
        let lines = self.lines.iter().filter(|line| finder.find(line.words.as_bytes()).is_some());
        lines.flat_map(Line::methods).any(|(_, listed)| listed == selector)
    }

    pub(super) fn all_lines(&self) -> &[Line<'t>] {
        &self.lines
    }
}

impl<'t> Line<'t> {
    /// `None` for a comment or an empty line.
    fn parse(text: &'t str) -> Option<Self> {
        let text = Some(text.trim_ascii()).filter(|text| !text.is_empty() && !text.starts_with('#'))?;
        let (name, words) =
            text.split_at(text.bytes().position(|it| it.is_ascii_whitespace()).unwrap_or(text.len()));
        Some(Self { name, words: words.trim_ascii_start(), selectors: OnceBox::new() })
    }

    /// Whether the line is of the class itself, and not of a category.
    pub fn is_definition(&self) -> bool {
        self.words.starts_with(':')
    }

    pub fn superclass(&self) -> Option<&'t str> {
        self.parents().next()
    }

    /// The superclass of a class, or the protocols that a protocol adopts.
    pub fn parents(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        self.attributes().filter_map(|word| word.strip_prefix(':')).filter(|name| !name.is_empty())
    }

    pub fn framework(&self) -> Option<&'t str> {
        self.attributes().find_map(|word| word.strip_prefix('@'))
    }

    pub fn is_harmless(&self) -> bool {
        self.attributes().any(|word| word == "harmless")
    }

    pub fn has_method(&self, side: Side, selector: &str) -> bool {
        let on_side =
            |side| self.methods().filter(|method| method.0 == side).map(|method| method.1.into()).collect();
        let [of_class, of_instance] =
            self.selectors.get_or_init(|| Box::new([Side::Class, Side::Instance].map(on_side)));
        if side == Side::Class { of_class } else { of_instance }.contains(selector)
    }

    pub fn methods(&self) -> impl Iterator<Item = (Side, &'t str)> + use<'t> {
        self.words.split_ascii_whitespace().filter_map(method)
    }

    /// The words before the first method.
    fn attributes(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        self.words.split_ascii_whitespace().take_while(|word| method(word).is_none())
    }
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
    fn lines_are_found_in_any_order_and_spacing() {
        let table = NameTable::new(["# B -no\nB\t@Kit  -x\r\n\nA :B", "  B : @Core +y "]);
        let [category, class] = table.lines("B") else { panic!("B has two lines") };
        assert!(category.has_method(Side::Instance, "x") && !category.is_definition());
        assert_eq!(
            (class.is_definition(), class.superclass(), class.framework()),
            (true, None, Some("Core"))
        );
        assert!(table.lines("AB").is_empty());
        assert_eq!(["x", "y", "no", "Kit"].map(|word| table.has_selector(word)), [true, true, false, false]);
    }

    #[test]
    fn a_bad_table_is_refused_with_its_fault() {
        assert_eq!(check_table(&format!("{TABLE_HEADER}1\nA :B -x\n")), Ok(()));
        assert_eq!(check_table("A :B -x\n"), Err(TableError::NotATable));
        assert_eq!(check_table(&format!("{TABLE_HEADER}2\n")), Err(TableError::Newer(2)));
        assert_eq!(check_table(&format!("{TABLE_HEADER}1\nA :B\nsome prose\n")), Err(TableError::Damaged(3)));
    }
}
