//! A message that swizzles have sent into an endless loop.

use rustc_hash::FxHashSet;

use crate::analysis::{Chain, ChainEnd};
use crate::check::context::Context;
use crate::finding::{Finding, Label, Severity};

pub fn check(context: &Context<'_, '_>) -> Vec<Finding> {
    let mut reported = FxHashSet::default();
    let findings = context.chains().by_method.values().filter_map(|chain| {
        let ChainEnd::Loops(start) = chain.end else { return None };
        // Subclasses run into the same loop, which is one fault.
        let mut cycle: Vec<_> =
            chain.links[start..].iter().map(|link| context.body_name(link.code)).collect();
        cycle.sort();
        let is_real = context.is_ever_sent(chain.message) && context.is_one_program(chain);
        (is_real && reported.insert((chain.message.selector, cycle)))
            .then(|| finding(context, chain, start))?
    });
    findings.collect()
}

fn finding<'a>(context: &Context<'_, 'a>, chain: &Chain<'a>, start: usize) -> Option<Finding> {
    let (method, last) = (context.method(chain.message), chain.links.last()?);
    let again = context.body_name(chain.links[start].code);
    let is_direct = start + 1 == chain.links.len();
    let how = match is_direct {
        true => format!("{again} calls itself"),
        false => format!("{} calls {again} again", context.body_name(last.code)),
    };
    let mut finding = context.finding(
        Severity::Error,
        method.clone(),
        format!("{method} loops forever after swizzling: {how}"),
        Label::new(last.onward?, format!("runs {} again, not the original", if is_direct { "this body" } else { &again })),
        "keep the original under an alias or IMP that only this hook uses, call that, and install the hook once",
    );
    let mut hooks: Vec<_> = chain.links[start..].iter().filter_map(|link| context.hook_of(link)).collect();
    if hooks.is_empty() {
        hooks.extend(context.hooks().iter().filter(|hook| hook.target.selector == chain.message.selector));
    }
    finding.related = hooks.iter().map(|hook| context.installation(hook)).collect();
    finding.chain = hooks.first().map(|hook| context.chain(&hook.origin.path())).unwrap_or_default();
    finding.notes.push(format!("the message runs {} → {again} → …", context.route(chain)));
    finding.harmed_owner = context.owner_of(chain.message.class);
    Some(finding)
}
