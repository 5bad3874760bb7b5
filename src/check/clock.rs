//! Launch code that stores the time, in a program that never asks whether it was prewarmed.

use rustc_hash::FxHashSet;

use super::context::Context;
use super::enclosing::enclosing;
use crate::analysis::{Effect, NeededBy, NodeId, SelectorIndex, Step, StepId};
use crate::catalog::ApiKind;
use crate::finding::{Finding, Label, Severity};
use crate::model::body::{Body, Expr, Statement};
use crate::model::{Platform, Unit};
use crate::source::Place;

/// The environment variable that iOS sets in a prewarmed process.
const PREWARM_VARIABLE: &str = "ActivePrewarm";

pub fn check(context: &Context<'_, '_>) -> Vec<Finding> {
    let (launch, link) = (context.launch, &context.process.link);
    if link.program.platform != Platform::Ios {
        return Vec::new();
    }
    let paths = launch.paths_to(stores_of_time(context), |_| true);
    let roots = paths.roots();
    let is_asked =
        || !SelectorIndex::new(context.evidence, link, &[PREWARM_VARIABLE]).uses(PREWARM_VARIABLE).is_empty();
    if roots.is_empty() || is_asked() {
        return Vec::new();
    }
    let mut reported = FxHashSet::default();
    let findings = roots.into_iter().filter_map(|root| {
        let steps = paths.from(launch.entries[root]);
        let store = steps.last().filter(|store| reported.insert(store.place))?;
        let name = context.root(&context.process.roots[root]);
        let mut finding = context.finding(
            Severity::Note,
            name.clone(),
            format!(
                "{name} stores the time before main, and no code that was read looks at {PREWARM_VARIABLE}"
            ),
            Label::new(store.place, "a prewarmed app runs this long before the user opens it"),
            "read the environment variable ActivePrewarm here too, and drop the measurement when it is 1",
        );
        finding.chain = context.chain(&steps);
        Some(finding)
    });
    findings.collect()
}

/// The steps of launch code whose result is the time and is kept: a read of a clock, or a call of a helper
/// that returns one.
fn stores_of_time(context: &Context<'_, '_>) -> Vec<StepId> {
    let launch = context.launch;
    let steps = || {
        let needed = launch
            .nodes
            .iter_enumerated()
            .filter(|(node, _)| !matches!(launch.users[*node], NeededBy::Nobody));
        needed.flat_map(|(node, it)| (0..it.steps.len()).map(move |index| StepId { node, index }))
    };
    let is_read =
        |id: &StepId| matches!(&launch.step(*id).effect, Effect::Hazard(it) if it.kind == ApiKind::Clock);
    let reads: Vec<StepId> = steps().filter(is_read).collect();
    let has_fate = |id: &StepId, fate| fate_of(context, launch.step(*id)) == Some(fate);
    let helpers: FxHashSet<NodeId> =
        reads.iter().filter(|id| has_fate(id, Fate::Returned)).map(|id| id.node).collect();
    let is_helper_call =
        |id: &StepId| matches!(launch.step(*id).effect, Effect::Call(node) if helpers.contains(&node));
    let calls = steps().take_while(|_| !helpers.is_empty()).filter(is_helper_call);
    reads.iter().copied().chain(calls).filter(|id| has_fate(id, Fate::Stored)).collect()
}

/// What a body does with the result of a call.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Stored,
    Returned,
}

fn fate_of(context: &Context<'_, '_>, step: &Step<'_>) -> Option<Fate> {
    let object = &context.process.link.objects[step.object];
    let id = enclosing(object.unit, step.place)?.body;
    let body = context.evidence.code.body(object.id, id)?;
    if is_stored(body, object.unit, step.place) {
        return Some(Fate::Stored);
    }
    let is_returned =
        matches!(body.statements.last(), Some(Statement::Return(Some(it))) if is_time(it, step.place));
    // The body of a C++ global returns the value that the global is given.
    let is_of_global = object.unit.initializers.iter().any(|initializer| initializer.body == Some(id));
    is_returned.then_some(if is_of_global { Fate::Stored } else { Fate::Returned })
}

fn is_stored(body: &Body, unit: &Unit, call: Place) -> bool {
    let outlives_body = |target: &Expr| match target {
        Expr::Name(name, _) => {
            name.starts_with('_') || unit.globals.iter().any(|it| it.variable.name == *name)
        }
        _ => matches!(target, Expr::Dot { .. } | Expr::Arrow { .. } | Expr::Index { .. }),
    };
    let mut is_found = false;
    body.walk(&mut |expr| {
        is_found |= match expr {
            Expr::Assign { target, value, .. } => outlives_body(target) && is_time(value, call),
            Expr::Send { selector, arguments, .. } => {
                selector.starts_with("set") && matches!(&arguments[..], [value] if is_time(value, call))
            }
            Expr::Call { arguments, place, .. } if *place == call => {
                arguments.iter().any(|it| matches!(it, Expr::AddressOf(target) if outlives_body(target)))
            }
            _ => false,
        };
    });
    is_found
}

/// Whether an expression is the call's result, perhaps in another unit. A difference of two times is not.
fn is_time(expr: &Expr, call: Place) -> bool {
    match expr {
        Expr::Call { place, .. } => *place == call,
        Expr::Send { receiver: base, selector: name, place, .. } | Expr::Dot { base, name, place } => {
            let converts = matches!(
                &**name,
                "timeIntervalSince1970" | "timeIntervalSinceReferenceDate" | "copy" | "retain"
            );
            *place == call || converts && is_time(base, call)
        }
        Expr::Cast { value, .. } => is_time(value, call),
        Expr::Other(operands) => {
            let is_number = |it: &&Expr| {
                matches!(it, Expr::Integer(_)) || matches!(it, Expr::Other(parts) if parts.is_empty())
            };
            matches!(operands.iter().filter(|it| !is_number(it)).collect::<Vec<_>>()[..], [only] if is_time(only, call))
        }
        _ => false,
    }
}
