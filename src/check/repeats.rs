//! A finding that holds in several programs is one thing to fix, so it is loud only once.

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::analysis::Evidence;
use crate::finding::{Finding, Severity, listed};
use crate::source::Place;

/// Merges the copies of a finding that several programs give. The most severe copy takes the place of the
/// first, and names the programs of all.
pub fn merge_repeats(findings: &mut Vec<Finding>, evidence: Evidence<'_>) {
    let keys = findings.par_iter().map(|it| (it.rule, it.subject.as_str(), anchors(it, evidence)));
    let mut seen = FxHashMap::with_capacity_and_hasher(findings.len(), FxBuildHasher);
    let numbered = keys.collect::<Vec<_>>().into_iter().enumerate();
    let pairs = numbered.map(|(index, key)| [*seen.entry(key).or_insert(index), index]);
    for pair in pairs.filter(|[first, index]| first != index).collect::<Vec<_>>() {
        let Ok([kept, repeat]) = findings.get_disjoint_mut(pair) else { continue };
        let mut programs = std::mem::take(&mut kept.programs);
        programs.append(&mut repeat.programs);
        programs.dedup();
        if repeat.severity > kept.severity {
            std::mem::swap(kept, repeat);
        }
        kept.programs = programs;
    }
    findings.retain(|finding| !finding.programs.is_empty());
}

/// Makes a note of a finding that says again what another program's finding says. Its subject names its
/// image or its own set of definitions, so it stays a finding of its own and baselines still match it.
pub fn lower_variants(findings: &mut [Finding]) {
    let mut loud: Vec<usize> =
        (0..findings.len()).filter(|it| findings[*it].severity > Severity::Note).collect();
    // The finding with the most evidence stands for the others.
    loud.sort_by_key(|it| std::cmp::Reverse((findings[*it].severity, findings[*it].related.len())));
    let mut kept: FxHashMap<(&str, String), Vec<usize>> = FxHashMap::default();
    for index in loud {
        let Some(group) = findings[index].group.as_ref().filter(|_| is_about_definitions(&findings[index]))
        else {
            continue;
        };
        let alike = kept.entry((findings[index].rule, group.item.clone())).or_default();
        let Some(&first) = alike.iter().find(|first| covers(&findings[**first], &findings[index])) else {
            alike.push(index);
            continue;
        };
        let [here, there] = [index, first].map(|it| listed(&findings[it].programs, 3));
        findings[index].lower_to_note(&format!("the same is reported for {there}"));
        findings[first].notes.push(format!("the same holds in {here}"));
    }
}

/// Whether a finding is about a set of definitions or hooks, which can differ from program to program.
fn is_about_definitions(finding: &Finding) -> bool {
    finding.chain.is_empty() || finding.rule == "swizzle-conflict"
}

/// Whether a finding of other programs has all the places of this one.
fn covers(first: &Finding, other: &Finding) -> bool {
    other.programs.iter().all(|program| !first.programs.contains(program))
        && std::iter::once(&other.primary)
            .chain(&other.related)
            .all(|label| first.labels().any(|known| known.place == label.place))
}

/// The places that tell two findings with one subject apart. They are the same in every program.
fn anchors(finding: &Finding, evidence: Evidence<'_>) -> Vec<Place> {
    if let Some(root) = finding.chain.first() {
        return vec![root.place];
    }
    let mut places: Vec<_> = finding.labels().map(|label| label.place).collect();
    places.sort_by_key(|place| (evidence.sources.path(place.file).as_os_str(), place.at));
    places
}
