//! Two components that swizzle one method, or that use one alias.

use rustc_hash::FxHashSet;

use super::context::Context;
use crate::analysis::{Hook, MethodRef, Rewiring};
use crate::finding::{Finding, Group, Label, Severity, listed};
use crate::model::OrderedMap;

pub fn check(context: &Context<'_, '_>) -> Vec<Finding> {
    let hooks = context.hooks();
    let own_alias = |hook: &Hook<'_, '_>| hook.alias.is_some_and(|alias| alias.class == hook.target.class);
    let by_alias = clashes(
        context,
        hooks.iter().filter(|hook| own_alias(hook)).filter_map(|hook| Some((hook.alias?, hook))),
    );
    let by_target = clashes(context, hooks.iter().map(|hook| (hook.target, hook)));

    // Hooks that share their alias too are reported for that.

    let is_reported = |hooks: &[&Hook<'_, '_>]| {
        hooks.iter().all(|hook| hook.alias == hooks[0].alias)
            && hooks[0].alias.is_some_and(|alias| by_alias.contains_key(&alias))
    };
    let shared_aliases = by_alias.iter().map(|(alias, hooks)| {
        let what = format!("use {} as their alias", context.method(*alias));
        let help = "give each alias its owner's prefix; with one alias, the exchanges cancel or cross";
        conflict(context, Severity::Error, format!("alias {}", context.method(*alias)), &what, hooks, help)
    });
    let shared_targets = by_target.iter().filter(|(_, hooks)| !is_reported(hooks)).map(|(target, hooks)| {
        let (method, is_planned) = (context.method(*target), are_made_to_chain(context, hooks));
        let severity = if is_planned { Severity::Note } else { Severity::Warning };
        let help =
            "make sure that each hook calls the one it replaced and does not rely on _cmd, or turn one off";
        let mut finding =
            conflict(context, severity, method.clone(), &format!("swizzle {method}"), hooks, help);
        if is_planned {
            finding.notes.push("a note, since one owner installs them all through one helper".to_owned());
        }
        finding
    });
    shared_aliases.chain(shared_targets).collect()
}

/// The methods that hooks from two or more files share. A file that undoes or repeats its own hook knows of it.
fn clashes<'r, 'h, 'a>(
    context: &Context<'_, 'a>,
    hooks: impl Iterator<Item = (MethodRef<'a>, &'r Hook<'h, 'a>)>,
) -> OrderedMap<MethodRef<'a>, Vec<&'r Hook<'h, 'a>>> {
    let (mut groups, mut seen) = (OrderedMap::<_, Vec<&Hook<'_, '_>>>::default(), FxHashSet::default());
    for (method, hook) in hooks.filter(|(method, hook)| seen.insert((*method, hook.steps[0].place.file))) {
        let group = groups.entry(method).or_default();
        let is_linked_with = |first: &&Hook<'_, '_>| {
            context.process.link.are_paired(first.steps[0].object, hook.steps[0].object)
        };
        if group.first().is_none_or(is_linked_with) {
            group.push(hook);
        }
    }
    groups.retain(|_, group| group.len() > 1);
    groups
}

/// Whether all hooks go through a helper that hands its block the old implementation, and so can stack.
fn are_made_to_chain<'a>(context: &Context<'_, 'a>, hooks: &[&Hook<'_, 'a>]) -> bool {
    let source =
        |hook: &Hook<'_, 'a>| (context.owner(hook.steps[0]), hook.steps.last().map(|step| step.place.file));
    hooks.iter().all(|hook| {
        hook.how != Rewiring::Exchange && hook.alias.is_none() && source(hook) == source(hooks[0])
    })
}

fn conflict<'a>(
    context: &Context<'_, 'a>,
    severity: Severity,
    subject: String,
    what: &str,
    hooks: &[&Hook<'_, 'a>],
    help: &str,
) -> Finding {
    let name = |hook: &&Hook<'_, 'a>| {
        context.chain(&hook.steps[..1]).into_iter().map(|root| root.message).collect::<String>()
    };
    let label = |hook: &&Hook<'_, 'a>| {
        let with = hook
            .alias
            .map(|alias| format!(" with {}{}", alias.side.sign(), alias.selector))
            .unwrap_or_default();
        Label::new(hook.site().place, format!("swizzles {}{with}", context.method(hook.target)))
    };
    let mut names: Vec<_> = hooks.iter().map(name).collect();
    names.sort();
    let mut roots: Vec<_> = hooks.iter().map(|hook| context.root_in_subject(hook)).collect();
    roots.sort();
    let (last, others) = (&hooks[hooks.len() - 1], &hooks[..hooks.len() - 1]);
    let message = format!("{} {} {what}", listed(&names, 4), if others.len() == 1 { "both" } else { "all" });
    let mut finding =
        context.finding(severity, format!("{subject} by {}", roots.join(", ")), message, label(last), help);
    finding.related = others.iter().map(label).collect();
    finding.chain = context.chain(&last.steps);
    finding.harmed_owner = context.owner_of(last.target.class);
    let title = listed(&names, 4) + if severity == Severity::Error { ", sharing aliases" } else { "" };
    finding.group = Some(Group { title, item: subject });
    finding
}
