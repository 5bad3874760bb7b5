//! A hook that calls on through its alias into a system method that forwards by `_cmd`.

use rustc_hash::FxHashSet;

use crate::analysis::{Chain, Implementation};
use crate::check::context::Context;
use crate::finding::{Finding, Group, Label, Severity};

pub fn check(context: &Context<'_, '_>) -> Vec<Finding> {
    let mut findings: Vec<_> =
        context.chains().by_method.values().filter_map(|chain| finding(context, chain)).collect();
    let mut subjects = FxHashSet::default();
    findings.retain(|finding| subjects.insert(finding.subject.clone()));
    findings
}

fn finding<'a>(context: &Context<'_, 'a>, chain: &Chain<'a>) -> Option<Finding> {
    let (process, last) = (context.process, chain.links.last()?);
    let Implementation::Unread(system) = last.code else { return None };
    let alias = last.selector.filter(|selector| *selector != system.selector)?;
    let forwards = |class| process.system.forwards_by_selector(process.name(class), system.selector);
    if !process.is_system(system.class) || !process.ancestry(system.class).any(forwards) {
        return None;
    }
    // The bodies in between only pass their `_cmd` along.
    let renamer = chain.links.iter().rfind(|link| link.selector != Some(alias))?;
    let hook = context.hook_of(renamer)?;
    let (body, method) = (context.body_name(renamer.code), context.method(hook.target));
    let alias = system.side.signed(alias);
    let mut finding = context.finding(
        Severity::Warning,
        format!("{method} with {body}"),
        format!(
            "{body} calls on through its alias, and the system's {} forwards by _cmd",
            system.side.signed(system.selector)
        ),
        Label::new(renamer.onward?, format!("the next responder is then sent {alias}")),
        "save the original IMP, and call it with the original selector",
    );
    finding.related.push(context.installation(hook));
    finding.chain = context.chain(&hook.origin.path());
    finding.group = Some(Group { title: context.starter(&hook.origin), item: method });
    Some(finding)
}
