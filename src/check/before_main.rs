//! Hazardous calls that launch code reaches: one finding for each root and kind.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::context::Context;
use crate::analysis::{Effect, Hazard, Step};
use crate::catalog::ApiKind;
use crate::finding::{Finding, Group, Label, Severity};

/// How many of a root's calls are counted and shown.
const MAX_CALLS: usize = 64;

pub fn blocking(context: &Context<'_, '_>) -> Vec<Finding> {
    check(
        context,
        ApiKind::Blocking,
        "wait on first use instead, or not at all; the main thread holds the loader's locks here",
    )
}

pub fn concurrency(context: &Context<'_, '_>) -> Vec<Finding> {
    check(
        context,
        ApiKind::Concurrency,
        "start it from the did-finish-launching notification, so that it cannot race the other +loads",
    )
}

pub fn ui(context: &Context<'_, '_>) -> Vec<Finding> {
    check(context, ApiKind::Ui, "compute it on first use, or dispatch_async it to the main queue")
}

pub fn io(context: &Context<'_, '_>) -> Vec<Finding> {
    check(context, ApiKind::Io, "do it in a lazy getter, or from the did-finish-launching notification")
}

pub fn class_scan(context: &Context<'_, '_>) -> Vec<Finding> {
    check(context, ApiKind::ClassScan, "register the classes explicitly, or scan on first use")
}

fn check(context: &Context<'_, '_>, kind: ApiKind, help: &str) -> Vec<Finding> {
    let launch = context.launch;
    let mut is_reported = vec![false; launch.entries.len()];
    let mut findings = Vec::new();
    let is_serious = |step: &Step<'_>| {
        hazard(step).is_some_and(|hazard| hazard.kind == kind && hazard.severity > Severity::Note)
    };
    let key = |step| is_serious(step).then(|| Some((step.place.file, &hazard(step)?.call)))?;
    let serious = LazyCell::new(|| launch.nearest_goals(key, MAX_CALLS));
    for severity in [Severity::Error, Severity::Warning, Severity::Note] {
        let is_goal = |step: &Step<'_>| {
            hazard(step).is_some_and(|hazard| hazard.kind == kind && hazard.severity == severity)
        };
        let mut roots = launch.paths(is_goal, |_| true).roots();
        roots.retain(|root| !is_reported[*root]);
        if roots.is_empty() {
            continue;
        }
        let repeated = launch.paths(is_goal, |step| !step.guard.once);
        for root in roots {
            let steps = launch.first_path(root, is_goal, &repeated);
            let Some(mut finding) = finding(context, root, &steps, help) else { continue };
            let calls = launch.goals_of(root, is_serious, &serious);
            add_other_calls(&mut finding, steps.last().copied().into_iter().chain(calls));
            is_reported[root] = true;
            findings.push(finding);
        }
    }
    findings
}

/// Lists and counts the root's other calls, so that a baseline or a check of a few files notices a new one.
/// `calls` starts with the one that is reported.
fn add_other_calls<'s, 'a: 's>(finding: &mut Finding, calls: impl Iterator<Item = &'s Step<'a>>) {
    let (mut counted, mut shown) = (FxHashSet::default(), FxHashSet::default());
    let calls = calls.filter_map(|step| Some((step.place, hazard(step)?)));
    let distinct = calls.filter(|(place, hazard)| counted.insert((place.file, &hazard.call))).take(MAX_CALLS);
    let others = distinct.filter(|(place, hazard)| shown.insert((place.file, hazard.does))).skip(1);
    finding.related.extend(others.map(|(place, hazard)| Label::new(place, format!("also {}", hazard.does))));
    finding.total = Some(counted.len()).filter(|count| *count > 1);
}

fn hazard<'s, 'a>(step: &'s Step<'a>) -> Option<&'s Hazard<'a>> {
    if let Effect::Hazard(hazard) = &step.effect { Some(hazard) } else { None }
}

fn finding<'a>(context: &Context<'_, 'a>, root: usize, steps: &[&Step<'a>], help: &str) -> Option<Finding> {
    let (call, name) = (*steps.last()?, context.root(&context.process.roots[root]));
    let hazard = hazard(call)?;
    let chain = context.chain(steps);

    // The place to edit is the last one outside the dependencies.
    let is_editable = |step: &&&Step<'a>| !context.owner(step).is_vendored;
    let site = steps.iter().rfind(is_editable).map_or(call, |step| step);
    let label =
        if site.place == call.place { hazard.does.to_owned() } else { format!("leads to {}", hazard.call) };
    let message = format!("{name} {} before main", hazard.does);
    let mut finding =
        context.finding(hazard.severity, name.clone(), message, Label::new(site.place, label), help);
    if site.place != call.place {
        finding.related.push(Label::new(call.place, hazard.does));
    }
    if steps.iter().any(|step| step.guard.may) {
        finding.notes.push("a condition on the way decides whether the call is made".to_owned());
    }
    if hazard.severity == Severity::Note {
        let reason = if hazard.kind == ApiKind::Io {
            "the call is usually quick"
        } else {
            "this seems to be used as a lock"
        };
        finding.notes.push(format!("a note, since {reason}"));
    }
    let caller = chain.iter().nth_back(1).map_or(&name, |caller| &caller.message);
    finding.group = Some(Group { title: format!("{} in {caller}", hazard.call), item: name });
    finding.chain = chain;
    Some(finding)
}
