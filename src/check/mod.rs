//! The rules. Each is a page in `rules/` and a function from one program's launch to findings.

mod before_main;
mod budget;
mod context;
mod duplicate_class;
mod initialize;
mod load;
mod load_order;
mod not_linked;
mod shadowing;
mod swizzle_conflict;
mod swizzle_inherited;
mod system_methods;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::context::Context;
use crate::analysis::{Evidence, Simulation};
use crate::finding::Finding;
use crate::source::Place;

type Check = fn(&Context<'_, '_>) -> Vec<Finding>;

const CHECKS: [(&str, Check); 20] = [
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
    let checks: Vec<_> = CHECKS.into_iter().filter(|(rule, _)| is_enabled(rule)).collect();
    let by_program: Vec<Vec<Finding>> = simulation
        .launches
        .par_iter()
        .map(|launch| {
            checks
                .par_iter()
                .flat_map_iter(|(rule, check)| check(&Context::new(rule, evidence, launch)))
                .collect()
        })
        .collect();

    let mut findings: Vec<Finding> = Vec::new();
    let mut positions = FxHashMap::default();
    for (program, found) in evidence.plan.programs.iter().zip(by_program) {
        for mut finding in found {
            let key = (finding.rule, finding.subject.clone(), anchors(&finding, evidence));
            let position = *positions.entry(key).or_insert(findings.len());
            match findings.get_mut(position) {
                Some(same) if finding.severity > same.severity => {
                    finding.programs = std::mem::take(&mut same.programs);
                    *same = finding;
                }
                Some(_) => {}
                None => findings.push(finding),
            }
            if findings[position].programs.last() != Some(&program.name) {
                findings[position].programs.push(program.name.clone());
            }
        }
    }
    findings
}

/// What tells a finding from another with its subject, whichever program it is seen in.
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
        assert_eq!(pages.collect::<Vec<_>>(), CHECKS.map(|(rule, _)| rule));
    }
}
