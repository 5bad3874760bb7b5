//! A hook that a second run of its set-up takes out again.

use rustc_hash::FxHashSet;

use crate::analysis::{Hook, Origin, Routine};
use crate::check::context::Context;
use crate::finding::{Finding, Label, Severity};

pub fn check(context: &Context<'_, '_>) -> Vec<Finding> {
    let findings = pairs(context).into_iter().map(|(first, second)| {
        let (method, roots) =
            (context.method(second.target), [first, second].map(|hook| context.starter(&hook.origin)));
        let hook = context.body_name(first.code);
        let mut finding = context.finding(
            Severity::Warning,
            format!("{method} with {hook}"),
            format!("{method} is swizzled twice with {hook}, so the hook never runs"),
            Label::new(second.origin.site().place, format!("exchanges them back, under {}", roots[1])),
            "put the exchange in a dispatch_once, or call it from one place",
        );
        finding
            .related
            .push(Label::new(first.origin.site().place, format!("installs the hook, under {}", roots[0])));
        finding.chain = context.chain(&second.origin.path());
        finding.formerly = super::conflict::subject_for_alias(context, &[first, second]);
        finding
    });
    findings.collect()
}

/// Each hook that ends up undone by accident, with the swizzle that undoes it.
pub(super) fn pairs<'c, 'a>(context: &Context<'c, 'a>) -> Vec<(&'c Hook<'a>, &'c Hook<'a>)> {
    let hooks = context.hooks();
    let undone: FxHashSet<_> = hooks.iter().filter_map(|hook| hook.undoes).collect();
    let last_ones = hooks.iter().enumerate().filter(|(position, _)| !undone.contains(position));
    let pairs = last_ones.filter_map(|(_, last)| {
        let series: Vec<_> = std::iter::successors(Some(last), |hook| Some(&hooks[hook.undoes?])).collect();
        let first = *series.get(1)?;
        let is_certain = series.iter().all(|hook| !hook.origin.is_conditional && hook.alias.is_some());
        (series.len() % 2 == 0 && is_certain && is_accident(context, first, last)).then_some((first, last))
    });
    pairs.collect()
}

/// Code that undoes its own swizzle does so on purpose. A `+initialize` that runs twice, and an alias that two categories
/// define, have rules of their own.
fn is_accident<'a>(context: &Context<'_, 'a>, first: &Hook<'a>, second: &Hook<'a>) -> bool {
    let (a, b) = (&first.origin, &second.origin);
    let is_for_other_class = a.receivers.iter().any(|(method, class)| {
        b.receivers.iter().any(|(same, other_class)| method == same && class != other_class)
    });
    let is_repeated = a.run != b.run || is_for_other_class || first.target.class != second.target.class;
    let has_two_bodies = first
        .alias
        .is_some_and(|alias| context.process.definitions(alias.class, alias.side, alias.selector).len() > 1);
    let is_one_initialize = a.start().place == b.start().place && starts_in_initialize(context, a);
    let are_paired = context.process.link.are_paired(a.start().object, b.start().object);
    is_repeated && are_paired && !has_two_bodies && !is_one_initialize
}

fn starts_in_initialize<'a>(context: &Context<'_, 'a>, origin: &Origin<'a>) -> bool {
    let routine = origin.start().effect.callee().and_then(|node| context.launch.nodes[node].routine.as_ref());
    matches!(routine, Some(Routine::Method(definition)) if definition.method.is_initialize())
}
