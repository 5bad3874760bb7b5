//! The rules. Each is a page in `rules/` and a function from one program's launch to findings.

mod before_main;
mod budget;
mod budget_names;
mod context;
mod duplicate_class;
mod initialize;
mod load;
mod load_order;
mod not_linked;
mod prefix;
mod shadowing;
mod swizzle_conflict;
mod swizzle_inherited;
mod system_methods;

use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use self::budget_names::check as budget_names;
use self::context::Context;
use crate::analysis::{Evidence, Simulation};
use crate::finding::Finding;
use crate::source::Place;

type Check = fn(&Context<'_, '_>) -> Vec<Finding>;

const CHECKS: &[(&str, Check)] = &[
    ("blocking-before-main", before_main::blocking),
    ("category-collision", shadowing::between_categories),
    ("category-not-linked", not_linked::check),
    ("category-replaces-class-method", shadowing::of_class_methods),
    ("category-replaces-system-method", system_methods::replaced),
    ("class-scan-before-main", before_main::class_scan),
    ("concurrency-before-main", before_main::concurrency),
    ("duplicate-class", duplicate_class::check),
    ("initialize-in-category", initialize::in_category),
    ("io-before-main", before_main::io),
    ("load-budget", budget::check),
    ("load-method", load::every),
    ("load-on-swift-class", load::on_swift_class),
    ("load-order-dependency", load_order::check),
    ("super-load", load::sent_to_super),
    ("swizzle-conflict", swizzle_conflict::check),
    ("swizzle-inherited-method", swizzle_inherited::check),
    ("ui-before-main", before_main::ui),
    ("unguarded-swizzle-in-initialize", initialize::unguarded_swizzle),
    ("unprefixed-category-method", system_methods::unprefixed),
];

/// The findings of the rules for which `is_enabled` holds, each once, in the order of the programs.
pub fn run(simulation: &Simulation<'_>, is_enabled: &(dyn Fn(&str) -> bool + Sync)) -> Vec<Finding> {
    let evidence = simulation.evidence;
    let checks: Vec<_> = CHECKS.iter().filter(|(rule, _)| is_enabled(rule)).collect();
    let lists: Vec<Vec<Finding>> = simulation
        .launches
        .par_iter()
        .flat_map_iter(|launch| {
            let hooks = OnceLock::new();
            let run = |(rule, check): &&(&'static str, Check)| {
                let mut found = check(&Context::new(rule, evidence, launch, &hooks));
                found.iter_mut().for_each(|it| it.programs = vec![launch.process.link.program.name.clone()]);
                found
            };
            checks.par_iter().with_max_len(1).map(run).collect::<Vec<_>>()
        })
        .collect();
    let mut findings = Vec::with_capacity(lists.iter().map(Vec::len).sum());
    lists.into_iter().for_each(|mut list| findings.append(&mut list));
    merge_repeats(&mut findings, evidence);
    findings
}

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

/// The places that tell two findings with one subject apart. They are the same in every program.
fn anchors(finding: &Finding, evidence: Evidence<'_>) -> Vec<Place> {
    if let Some(root) = finding.chain.first() {
        return vec![root.place];
    }
    let mut places: Vec<_> = finding.labels().map(|label| label.place).collect();
    places.sort_by_key(|place| (evidence.sources.path(place.file).as_os_str(), place.at));
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_and_checks_pair_one_to_one() {
        let pages =
            crate::catalog::rules().iter().map(|page| page.id).filter(|id| !id.ends_with("-suppression"));
        assert_eq!(pages.collect::<Vec<_>>(), CHECKS.iter().map(|(rule, _)| *rule).collect::<Vec<_>>());
    }
}
