//! The rules. Each is a page in `rules/` and a function from one program, or its launch, to findings.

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
use self::context::{Context, ProcessContext};
pub use self::overrides::is_deliberate;
pub use self::repeats::{lower_variants, merge_repeats};
pub use self::same_body::body_digest;
use crate::analysis::{Evidence, Simulation};
use crate::finding::Finding;
use crate::model::{Basis, BuildPlan, Program};
use crate::runtime::Process;

type ProcessCheck = fn(&ProcessContext<'_, '_>) -> Vec<Finding>;
type LaunchCheck = fn(&Context<'_, '_>) -> Vec<Finding>;

const PROCESS_CHECKS: &[(&str, ProcessCheck)] = &[
    ("category-collision", shadowing::between_categories),
    ("category-hides-inherited-method", inherited::check),
    ("category-not-linked", not_linked::check),
    ("category-replaces-class-method", shadowing::of_class_methods),
    ("category-replaces-system-method", system_methods::replaced),
    ("duplicate-class", duplicate_class::check),
    ("duplicate-system-class", system_classes::check),
    ("unprefixed-category-method", system_methods::unprefixed),
];

const LAUNCH_CHECKS: &[(&str, LaunchCheck)] = &[
    ("blocking-before-main", before_main::blocking),
    ("blocking-in-initialize", initialize_waits::check),
    ("class-scan-before-main", before_main::class_scan),
    ("clock-before-main", clock::check),
    ("concurrency-before-main", before_main::concurrency),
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
];

/// The findings of the enabled rules that need no launch code.
pub fn of_process<'a>(evidence: Evidence<'a>, process: &Process<'a>) -> Vec<Finding> {
    run_each(PROCESS_CHECKS, evidence, process, |check, context| check(&context))
}

/// Runs the other enabled rules, and adds `of_processes`, which has what [`of_process`] gave for each program.
/// Each finding comes once, in the order of the programs and then of the rules.
pub fn of_launches(simulation: &Simulation<'_>, of_processes: Vec<Vec<Finding>>) -> Vec<Finding> {
    let evidence = simulation.evidence;
    let of_programs =
        simulation.launches.par_iter().zip(of_processes).flat_map_iter(|(launch, mut findings)| {
            let chains = OnceLock::new();
            findings.extend(run_each(LAUNCH_CHECKS, evidence, &launch.process, |check, context| {
                check(&Context::new(context, launch, &chains))
            }));
            findings.sort_by_key(|finding| finding.rule);
            findings
        });
    let mut findings = of_programs.collect();
    merge_repeats(&mut findings, evidence);
    findings
}

fn run_each<'c, 'a, Check: Sync>(
    checks: &[(&'static str, Check)],
    evidence: Evidence<'a>,
    process: &'c Process<'a>,
    run: impl Fn(&Check, ProcessContext<'c, 'a>) -> Vec<Finding> + Sync,
) -> Vec<Finding> {
    let enabled = checks.par_iter().with_max_len(1).filter(|(rule, _)| evidence.config.is_enabled(rule));
    let mut findings: Vec<_> = enabled
        .flat_map_iter(|(rule, check)| run(check, ProcessContext { rule, evidence, process }))
        .collect();
    let program = process.link.program;
    for finding in &mut findings {
        finding.programs = vec![program.name.clone()];
        if is_never_built(program, evidence.plan) {
            finding.lower_to_note("no target compiles the file");
        }
    }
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
        let of_processes = PROCESS_CHECKS.iter().map(|(rule, _)| *rule);
        let mut rules: Vec<_> = of_processes.chain(LAUNCH_CHECKS.iter().map(|(rule, _)| *rule)).collect();
        rules.sort_unstable();
        assert_eq!(pages.collect::<Vec<_>>(), rules);
    }
}
