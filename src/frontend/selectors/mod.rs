//! Finds where some selectors are used in a text.
//!
//! The text is lexed and not preprocessed, so every arm of an `#if` and every macro's body counts. A file
//! that spells none of the selectors is not lexed at all.

mod objc;
mod swift;
mod written;

use rayon::prelude::*;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::written::{Access, WrittenFile};
use crate::model::{SelectorUse, Unit, UseForm};
use crate::source::{FileId, Place, Sources, extension};

/// A search for a set of selectors.
pub struct SelectorSearch<'q> {
    selectors: FxHashSet<&'q str>,
    swift_names: FxHashMap<String, Vec<swift::Spelling<'q>>>,
    /// The selectors that each word is a sign of in Objective-C. Every use has one of its selector's words.
    by_word: FxHashMap<String, Vec<&'q str>>,
    /// Matches those words. `None` if there are too many for that.
    sieve: Option<Regex>,
}

impl<'q> SelectorSearch<'q> {
    pub fn new(selectors: &[&'q str]) -> Self {
        let mut by_word: FxHashMap<String, Vec<&str>> = FxHashMap::default();
        for &it in selectors {
            // Every use spells all keywords, and the longest is in the fewest files.
            let keyword = it.split(':').max_by_key(|keyword| keyword.len()).map(str::to_owned);
            for word in [keyword, property_of(it), accessed_name(it).map(str::to_owned)].into_iter().flatten()
            {
                by_word.entry(word).or_default().push(it);
            }
        }
        let words: Vec<_> = by_word.keys().map(|word| regex::escape(word)).collect();
        let sieve = format!(r"(?-u:\b{{start-half}})(?:{})(?-u:\b{{end-half}})", words.join("|"));
        Self {
            selectors: selectors.iter().copied().collect(),
            swift_names: swift::spellings(selectors),
            sieve: Regex::new(&sieve).ok(),
            by_word,
        }
    }

    /// The uses in each unit: those in its own file, then those in its headers. Each file is searched once.
    pub fn in_units(&self, units: &[&Unit], sources: &Sources) -> Vec<Vec<SelectorUse>> {
        let texts = units.iter().filter(|unit| unit.selector_references.is_none());
        let mut files = Unit::headers_of(texts.clone().copied());
        files.extend(texts.map(|unit| unit.file));
        let searched = files.into_par_iter().map(|file| (file, self.in_text(file, sources)));
        let by_file: FxHashMap<_, _> = searched.filter(|(_, uses)| !uses.is_empty()).collect();
        let of_unit = |unit: &&Unit| match &unit.selector_references {
            Some(names) => names
                .iter()
                .filter_map(|it| self.wanted(it, UseForm::Binary, Place::whole(unit.file)))
                .collect(),
            None => files_of(unit).filter_map(|file| by_file.get(&file)).flatten().cloned().collect(),
        };
        units.par_iter().map(of_unit).collect()
    }

    pub fn is_for(&self, selector: &str) -> bool {
        self.selectors.contains(selector)
    }

    /// The selectors that an Objective-C text may use or declare.
    pub fn candidates_in(&self, text: &str) -> FxHashSet<&'q str> {
        let Some(sieve) = &self.sieve else { return self.selectors.clone() };
        let words: FxHashSet<&str> = sieve.find_iter(text).map(|word| word.as_str()).collect();
        let has_all_keywords = |selector: &&str| {
            selector.matches(':').count() < 2 || selector.split(':').all(|keyword| text.contains(keyword))
        };
        words
            .iter()
            .filter_map(|word| self.by_word.get(*word))
            .flatten()
            .copied()
            .filter(has_all_keywords)
            .collect()
    }

    /// The uses in a source or header, in the order of the text.
    fn in_text(&self, file: FileId, sources: &Sources) -> Vec<SelectorUse> {
        let text = sources.text(file).unwrap_or_default();
        let mut uses = Vec::new();
        let mut add = |selector: &str, form, place| uses.extend(self.wanted(selector, form, place));
        if extension(sources.path(file)).eq_ignore_ascii_case(b"swift") {
            swift::find(text, &self.swift_names, |selector, name| {
                add(selector, UseForm::Swift, Place::span(file, name));
            });
        } else if !self.candidates_in(text).is_empty() {
            objc::find(&WrittenFile::new(file, text), add);
        }
        uses.sort_by_key(|found| found.place.at);
        uses
    }

    fn wanted(&self, selector: &str, form: UseForm, place: Place) -> Option<SelectorUse> {
        self.is_for(selector).then(|| SelectorUse { selector: selector.into(), form, place })
    }
}

/// A unit's own file, then its headers.
fn files_of(unit: &Unit) -> impl Iterator<Item = FileId> {
    std::iter::once(unit.file).chain(unit.headers())
}

pub fn first_keyword(selector: &str) -> &str {
    selector.split(':').next().unwrap_or(selector)
}

/// The property that a selector may be an accessor of under another name: `on` for `setOn:` and `isOn`.
fn property_of(selector: &str) -> Option<String> {
    accessed_name(selector).map(with_small_initial)
}

/// What follows `set` or `is` in an accessor's selector.
fn accessed_name(selector: &str) -> Option<&str> {
    let name =
        selector.strip_prefix("set").and_then(|rest| rest.strip_suffix(':')).or(selector.strip_prefix("is"));
    name.filter(|name| !name.is_empty() && !name.contains(':'))
}

/// The getter that dot syntax may send for a flag: `isOn` for `on`.
pub fn flag_getter(property: &str) -> String {
    let mut letters = property.chars();
    let initial = letters.next().map(|first| first.to_ascii_uppercase());
    "is".chars().chain(initial).chain(letters).collect()
}

pub fn with_small_initial(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().map(|first| first.to_ascii_lowercase()).into_iter().chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn forms(name: &str, text: &str, selector: &str) -> Vec<UseForm> {
        let sources = Sources::new("/".into());
        let file = sources.insert(Path::new(name), text);
        SelectorSearch::new(&[selector]).in_text(file, &sources).into_iter().map(|found| found.form).collect()
    }

    #[test]
    fn each_way_to_send_is_a_use() {
        for (text, selector, form) in [
            ("[[Date now] year];", "year", UseForm::Send),
            ("#define YEAR(x) [x year]", "year", UseForm::Send),
            ("[a add:b ? c : d to:@{k: v} :^{ case x: [e f:g]; }];", "add:to::", UseForm::Send),
            ("[a add:b ?: c to:d];", "add:to:", UseForm::Send),
            ("@selector(add:to::)", "add:to::", UseForm::Selector),
            ("x = date.year == 1;", "year", UseForm::Dot),
            ("date.year = 1;", "setYear:", UseForm::Dot),
            ("date.year += 1;", "setYear:", UseForm::Dot),
            ("link.URL = nil;", "setURL:", UseForm::Dot),
            ("if (date.today) {}", "isToday", UseForm::Dot),
            ("NSSelectorFromString(@\"add:to:\")", "add:to:", UseForm::String),
            ("[a valueForKeyPath:@\"date.year\"]", "year", UseForm::String),
        ] {
            assert_eq!(forms("/A.m", text, selector), [form], "{text}");
        }
    }

    #[test]
    fn a_text_is_a_candidate_only_with_every_keyword() {
        let search = SelectorSearch::new(&["fill:description:", "setOn:", "year"]);
        assert!(search.candidates_in("[years description]").is_empty());
        let found = search.candidates_in("a.on = [b fill:1 description:2];");
        assert_eq!(found, FxHashSet::from_iter(["fill:description:", "setOn:"]));
    }

    #[test]
    fn a_name_alone_is_no_use() {
        let text = "#import \"year.h\"\n// [a year]\n- (int)year { int year = years[year]; a.year = 1; \
                    NSLog(@\"a year\"); return [a year:year]; }";
        assert_eq!(forms("/A.m", text, "year"), []);
    }

    #[test]
    fn swift_uses_a_selector_by_its_imported_name() {
        for (text, selector) in [
            ("func f() { g([date.year]) }", "year"),
            ("print(\"\\(date.year)\")", "year"),
            ("date.year = 1", "setYear:"),
            ("text.escape(with: allowed)", "escapeWithSet:"),
            ("text.append(other)", "appendText:"),
            ("UIColor(hex: 1)", "colorWithHex:"),
            ("date.addingDays(1)", "dateByAddingDays:"),
            ("text.urlEncoded()", "URLEncoded"),
            ("Selector(\"UIColor:\")", "UIColor:"),
        ] {
            assert_eq!(forms("/A.swift", text, selector), [UseForm::Swift], "{text}");
        }
        assert_eq!(forms("/A.swift", "func f() { /* year */ years() }", "year"), []);
        assert_eq!(forms("/A.swift", "func f() -> UIColor { UIColor(hex: 1) }", "UIColor:"), []);
    }
}
