//! The rules. Each is a page in `rules/` and a function from one program's launch to findings.

mod before_main;
mod budget;
mod budget_names;
mod clock;
mod contest;
mod context;
mod duplicate_class;
mod enclosing;
mod inherited;
mod initialize;
mod initialize_waits;
mod load;
mod load_order;
mod not_linked;
mod overrides;
mod prefix;
mod repeats;
mod same_body;
mod senders;
mod shadowing;
mod swizzles;
mod system_classes;
mod system_methods;

use std::sync::OnceLock;

use rayon::prelude::*;

pub use self::budget_names::check as budget_names;
pub use self::contest::live_uses;
use self::context::Context;
pub use self::overrides::is_deliberate;
pub use self::repeats::{lower_variants, merge_repeats};
pub use self::same_body::body_digest;
use crate::analysis::Simulation;
use crate::finding::Finding;
use crate::model::{Basis, BuildPlan, Program};

type Check = fn(&Context<'_, '_>) -> Vec<Finding>;

const CHECKS: &[(&str, Check)] = &[
    ("blocking-before-main", before_main::blocking),
    ("blocking-in-initialize", initialize_waits::check),
    ("category-collision", shadowing::between_categories),
    ("category-hides-inherited-method", inherited::check),
    ("category-not-linked", not_linked::check),
    ("category-replaces-class-method", shadowing::of_class_methods),
    ("category-replaces-system-method", system_methods::replaced),
    ("class-scan-before-main", before_main::class_scan),
    ("clock-before-main", clock::check),
    ("concurrency-before-main", before_main::concurrency),
    ("duplicate-class", duplicate_class::check),
    ("duplicate-system-class", system_classes::check),
    ("initialize-in-category", initialize::in_category),
    ("io-before-main", before_main::io),
    ("load-budget", budget::check),
    ("load-method", load::every),
    ("load-on-swift-class", load::on_swift_class),
    ("load-order-dependency", load_order::check),
    ("super-load", load::sent_to_super),
    ("swizzle-changes-cmd", swizzles::changes_cmd::check),
    ("swizzle-conflict", swizzles::conflict::check),
    ("swizzle-inherited-method", swizzles::inherited::check),
    ("swizzle-missing-method", swizzles::missing::check),
    ("swizzle-recursion", swizzles::recursion::check),
    ("swizzle-type-mismatch", swizzles::type_mismatch::check),
    ("swizzle-undone", swizzles::undone::check),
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
            let (chains, program) = (OnceLock::new(), launch.process.link.program);
            let run = |(rule, check): &&(&'static str, Check)| {
                let mut found = check(&Context::new(rule, evidence, launch, &chains));
                for finding in &mut found {
                    finding.programs = vec![program.name.clone()];
                    if is_never_built(program, evidence.plan) {
                        finding.lower_to_note("no target compiles the file");
                    }
                }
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

/// Whether a program only gathers the sources that no project file names.
fn is_never_built(program: &Program, plan: &BuildPlan) -> bool {
    program.basis == Basis::Unlinked && plan.targets[program.root].manifest.is_none()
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
