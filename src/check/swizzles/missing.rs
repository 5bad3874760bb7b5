//! A swizzle that names a method which does not exist, or a hook whose alias the receiver lacks.

use rustc_hash::FxHashSet;

use super::inherited;
use crate::analysis::{Chain, ChainEnd, Hook, MethodRef, Miss, Outcome, Step, is_protocol_method, opposite};
use crate::check::context::Context;
use crate::finding::{Finding, Label, Severity};
use crate::model::Basis;
use crate::runtime::{ClassRef, Definition};

/// How many letters a selector may differ by, and still be taken for the one that was meant.
const MAX_TYPO: usize = 2;

pub fn check(context: &Context<'_, '_>) -> Vec<Finding> {
    // A source in no target lacks whatever the files beside it define.
    if context.process.link.program.basis == Basis::Unlinked {
        return Vec::new();
    }
    let misses = context.launch.swizzling.misses.iter();
    let mut findings: Vec<_> = misses.filter_map(|miss| missing_method(context, miss)).collect();
    let mut reported = FxHashSet::default();
    for chain in context.chains().by_method.values().filter(|chain| context.is_ever_sent(chain.message)) {
        if let (ChainEnd::Unrecognized(selector), Some(last)) = (chain.end, chain.links.last())
            && let Some(hook) =
                context.hook_of(last).filter(|hook| inherited::finding(context, hook).is_none())
            && reported.insert(last.code)
        {
            findings.extend(unrecognized(context, chain, hook, selector));
        }
    }
    findings
}

fn missing_method<'a>(context: &Context<'_, 'a>, miss: &Miss<'a>) -> Option<Finding> {
    let (process, method) = (context.process, miss.method);
    let ClassRef::Own(class) = method.class else { return None };
    // A test's stand-in has only the methods that the test needs, and a delegate's are optional.
    let is_stand_in = process.link.image_of(process.link.classes[class].0).is_test;
    if is_stand_in || is_protocol_method(process, method) || was_one_try(context, miss) {
        return None;
    }
    let lookalike = lookalike(context, method);
    let is_incomplete = context.evidence.plan.targets[process.link.program.root].is_incomplete;
    if lookalike.is_none() && (is_incomplete || is_added(context, method)) {
        return None;
    }
    let (name, root) = (context.method(method), context.starter(&miss.origin));
    let is_wrong_side = lookalike.is_some_and(|other| other.method.side != method.side);
    let mut finding = context.finding(
        Severity::Warning,
        format!("{name} by {root}"),
        format!("{root} swizzles {name}, which does not exist"),
        Label::new(miss.origin.site().place, format!("{} has no {}", process.name(method.class), method.side.signed(method.selector))),
        match is_wrong_side {
            true => "a class method is swizzled on object_getClass(cls), and an instance method on the class itself",
            false => "correct the selector, or delete the hook if its method is gone",
        },
    );
    let meant = |other: Definition<'a>| {
        Label::new(other.method.place, format!("{} may be meant", context.method_of(other)))
    };
    finding.related.extend(lookalike.map(meant));
    finding.chain = context.chain(&miss.origin.path());
    Some(finding)
}

/// Whether the same code went on to hook the selector on the other side, or on another class of a list.
fn was_one_try<'a>(context: &Context<'_, 'a>, miss: &Miss<'a>) -> bool {
    let in_same_run = context.hooks().iter().filter(|hook| hook.origin.run == miss.origin.run);
    let mut named =
        in_same_run.flat_map(|hook| std::iter::once(hook.target).chain(hook.alias).map(move |it| (hook, it)));
    named.any(|(hook, method)| {
        let is_elsewhere = method.side != miss.method.side && method.class == miss.method.class
            || method.class != miss.method.class && is_same_call(hook, miss);
        method.selector == miss.method.selector && is_elsewhere
    })
}

/// Whether the root's own statement is the same for both, as in a loop.
fn is_same_call<'a>(hook: &Hook<'a>, miss: &Miss<'a>) -> bool {
    let first_call = |steps: &[Step<'a>]| (steps.len() > 2).then(|| steps[1].place);
    first_call(&hook.origin.steps) == first_call(&miss.origin.steps)
}

/// Whether the code adds the selector itself, as a new method or as a mark that it has run.
fn is_added<'a>(context: &Context<'_, 'a>, method: MethodRef<'a>) -> bool {
    let rewrites = context.launch.swizzling.rewrites.iter();
    let changed = rewrites.filter(|rewrite| matches!(rewrite.outcome, Outcome::Changed { .. }));
    changed.filter_map(|rewrite| rewrite.method).any(|added| added.selector == method.selector)
}

/// The method that was probably meant: the one on the other side, or one that is spelled nearly the same.
fn lookalike<'a>(context: &Context<'_, 'a>, method: MethodRef<'a>) -> Option<Definition<'a>> {
    let process = context.process;
    let first_keyword = |selector: &'a str| selector.split(':').next();
    let holders = process.ancestry(method.class).flat_map(|class| process.holders(class));
    let candidates =
        holders.flat_map(|holder| process.listed_in(holder)).filter(|it| it.method.side == method.side);
    let letters = letter_set(method.selector);
    let near = candidates.filter_map(|other| {
        let selector = other.method.selector.as_str();
        let starts_alike = first_keyword(selector) == first_keyword(method.selector);
        // A typo takes at most one letter from a selector and adds another. That is far quicker to test.
        let has_like_letters = || (letter_set(selector) ^ letters).count_ones() as usize <= 2 * MAX_TYPO;
        let may_be_near =
            starts_alike || selector.len().abs_diff(method.selector.len()) <= MAX_TYPO && has_like_letters();
        let distance = may_be_near.then(|| strsim::osa_distance(selector, method.selector))?;
        (starts_alike || distance <= MAX_TYPO).then_some((distance, other))
    });
    let other_side = process.dispatch(method.class, opposite(method.side), method.selector);
    other_side.or_else(|| near.min_by_key(|(distance, _)| *distance).map(|(_, other)| other))
}

fn letter_set(text: &str) -> u128 {
    text.chars().fold(0, |set, letter| set | 1 << (u32::from(letter) % u128::BITS))
}

fn unrecognized<'a>(
    context: &Context<'_, 'a>,
    chain: &Chain<'a>,
    hook: &Hook<'a>,
    selector: &'a str,
) -> Option<Finding> {
    let (method, last) = (context.method(chain.message), chain.links.last()?);
    let (class, alias) = (context.process.name(chain.message.class), chain.message.side.signed(selector));
    let mut finding = context.finding(
        Severity::Warning,
        format!("{method} sends {alias}"),
        format!("{method} ends in an unrecognized selector after swizzling: {class} has no {alias}"),
        Label::new(last.onward?, format!("is sent to a {class}")),
        "add the alias to the hooked class with class_addMethod, or save the original IMP and call that",
    );
    finding.related.push(context.installation(hook));
    finding.chain = context.chain(&hook.origin.path());
    Some(finding)
}
