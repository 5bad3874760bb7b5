//! A `+initialize` that waits for another thread, which may itself be waiting for the class.

use super::context::Context;
use crate::analysis::{Effect, Step};
use crate::finding::{Finding, Label, Severity};

pub fn check(context: &Context<'_, '_>) -> Vec<Finding> {
    let is_wait = |step: &Step<'_>| matches!(&step.effect, Effect::Hazard(hazard) if hazard.awaits_thread && hazard.severity > Severity::Note);
    // The `+initialize` of another class that is messaged on the way has a finding of its own.
    let paths = context.launch.paths(is_wait, |step| !matches!(step.effect, Effect::Use { .. }));
    let findings = context.launch.initializes.iter().filter_map(|initialize| {
        let steps = paths.from(initialize.off_main_thread);
        let wait = *steps.last()?;
        let Effect::Hazard(hazard) = &wait.effect else { return None };
        let site = steps.iter().rfind(|step| !context.owner(step).is_vendored).map_or(wait, |step| step);
        let (name, class) =
            (context.definition(initialize.definition), context.class_of(initialize.definition));
        let label = format!("deadlocks if the other thread uses {} meanwhile", context.process.name(class));
        let mut finding = context.finding(
            Severity::Warning,
            name.clone(),
            format!("{name} {}", hazard.does),
            Label::new(site.place, label),
            "send the work without waiting, or do it on first use outside +initialize",
        );
        finding.chain = context.chain(&steps);
        Some(finding)
    });
    findings.collect()
}
