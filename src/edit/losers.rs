//! The few files that must be lexed to count the callers of the methods that lose collisions.

use std::cell::LazyCell;
use std::iter::repeat;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Evidence;
use crate::frontend::selectors::SelectorSearch;
use crate::model::{Abilities, Unit};
use crate::source::{FileId, Place};

/// The sources that spell a losing method's selector and see its declaration, with those of their headers that spell
/// a selector of the search. No other source can mean a losing method.
pub fn files_around(
    evidence: Evidence<'_>,
    search: &SelectorSearch<'_>,
    losers: &FxHashSet<Place>,
) -> FxHashSet<FileId> {
    let spelled_in = |file: FileId| search.candidates_in(evidence.sources.text(file).unwrap_or_default());
    let declared = losing_declarations(evidence, search, losers);
    let may_call = |unit: &&Unit| {
        let spelled = LazyCell::new(|| spelled_in(unit.file));
        let mut seen = unit.headers().chain([unit.file]).filter_map(|file| declared.get(&file)).flatten();
        unit.abilities == Abilities::SOURCE && seen.any(|selector| spelled.contains(selector))
    };
    let callers: Vec<&Unit> = evidence.facts.units.raw.par_iter().filter(may_call).collect();
    let headers = Unit::headers_of(callers.iter().copied());
    let headers = headers.into_par_iter().filter(|file| !spelled_in(*file).is_empty());
    headers.chain(callers.par_iter().map(|unit| unit.file)).collect()
}

/// The selectors of the losing methods that each file defines or may declare.
fn losing_declarations<'s>(
    evidence: Evidence<'s>,
    search: &SelectorSearch<'_>,
    losers: &FxHashSet<Place>,
) -> FxHashMap<FileId, FxHashSet<&'s str>> {
    let mut declared: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
    for (unit, category) in evidence.facts.units.iter().flat_map(|unit| repeat(unit).zip(&unit.categories)) {
        let losing: Vec<_> =
            category.members.methods.iter().filter(|it| losers.contains(&it.place)).collect();
        if losing.is_empty() {
            continue;
        }
        for method in &losing {
            declared.entry(method.place.file).or_default().insert(method.selector.as_str());
        }
        for header in unit.headers() {
            let text = evidence.sources.text(header).unwrap_or_default();
            if text.contains(category.name.as_str()) {
                let spelled = search.candidates_in(text);
                let selectors = losing.iter().map(|method| method.selector.as_str());
                declared.entry(header).or_default().extend(selectors.filter(|it| spelled.contains(it)));
            }
        }
    }
    declared
}
