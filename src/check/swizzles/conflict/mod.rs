//! Two components that swizzle one method, or that use one alias.

mod harm;
mod subclass;

use rustc_hash::FxHashSet;

use self::harm::harm;
use super::undone;
use crate::analysis::{ChainEnd, Hook, MethodRef};
use crate::check::context::Context;
use crate::check::load_order::always_precedes;
use crate::finding::{Finding, Group, Severity, listed};
use crate::model::OrderedMap;
use crate::source::FileId;

/// A hook, by its position among the launch's hooks.
type HookId = usize;

pub fn check(context: &Context<'_, '_>) -> Vec<Finding> {
    let hooks = context.hooks();
    let undone: FxHashSet<_> = undone::pairs(context).iter().map(|(first, _)| first.alias).collect();
    let mut by_alias =
        clashes(context, |hook| hook.alias.filter(|alias| is_kept_on_target(context, hook, *alias)));
    let by_target = clashes(context, |hook| Some(hook.target));
    let shares_alias = |group: &[HookId]| {
        let alias = hooks[group[0]].alias;
        group.iter().all(|id| hooks[*id].alias == alias)
            && alias.is_some_and(|alias| by_alias.contains_key(&alias))
    };
    let groups = by_target.iter().filter(|(_, group)| !shares_alias(group));
    let mut findings: Vec<_> = groups.map(|(target, group)| shared_target(context, *target, group)).collect();

    by_alias.retain(|alias, _| !undone.contains(&Some(*alias)));
    findings.extend(by_alias.iter().map(|(alias, group)| {
        let alias = context.method(*alias);
        let help = "give each alias its owner's prefix; with one alias, the exchanges cancel or cross";
        conflict(
            context,
            Severity::Error,
            format!("alias {alias}"),
            &format!("use {alias} as their alias"),
            group,
            help,
        )
    }));
    findings.extend(subclass::findings(context));
    findings
}

/// The rule and subject under which hooks that share an alias are reported here.
pub(super) fn subject_for_alias<'a>(
    context: &Context<'_, 'a>,
    hooks: &[&Hook<'a>],
) -> Option<(&'static str, String)> {
    let alias = context.method(hooks.first()?.alias?);
    Some(("swizzle-conflict", subject(context, &format!("alias {alias}"), hooks)))
}

fn subject<'a>(context: &Context<'_, 'a>, about: &str, hooks: &[&Hook<'a>]) -> String {
    let mut roots: Vec<_> = hooks.iter().map(|hook| context.starter_in_subject(&hook.origin)).collect();
    roots.sort();
    format!("{about} by {}", roots.join(", "))
}

/// A hook that is only copied from another class leaves no alias on the class that it hooks.
fn is_kept_on_target<'a>(context: &Context<'_, 'a>, hook: &Hook<'a>, alias: MethodRef<'a>) -> bool {
    alias.class == hook.target.class
        && context.launch.swizzling.at_last.find(context.process, alias).is_found() == Some(true)
}

/// The methods that hooks of two or more components share. A component's own hooks count once.
fn clashes<'a>(
    context: &Context<'_, 'a>,
    method_of: impl Fn(&Hook<'a>) -> Option<MethodRef<'a>>,
) -> OrderedMap<MethodRef<'a>, Vec<HookId>> {
    let (mut groups, mut seen) = (OrderedMap::<_, Vec<HookId>>::default(), FxHashSet::default());
    for (id, hook) in context.hooks().iter().enumerate() {
        let Some(method) = method_of(hook).filter(|method| seen.insert((*method, component(context, hook))))
        else {
            continue;
        };
        let group = groups.entry(method).or_default();
        if group.first().is_none_or(|first| are_paired(context, &context.hooks()[*first], hook)) {
            group.push(id);
        }
    }
    groups.retain(|_, group| group.len() > 1);
    groups
}

/// The file of a hook's root. A binary holds the roots of many files, so there each root counts by itself.
fn component<'a>(context: &Context<'_, 'a>, hook: &Hook<'a>) -> (FileId, Option<String>) {
    let start = hook.origin.start();
    let has_lines = context.process.link.abilities(start.object).has_lines;
    (start.place.file, (!has_lines).then(|| context.starter(&hook.origin)))
}

fn are_paired<'a>(context: &Context<'_, 'a>, a: &Hook<'a>, b: &Hook<'a>) -> bool {
    context.process.link.are_paired(a.origin.start().object, b.origin.start().object)
}

fn shared_target<'a>(context: &Context<'_, 'a>, target: MethodRef<'a>, group: &[HookId]) -> Finding {
    let method = context.method(target);
    let chain = context.chains().by_method.get(&target);
    let Some(harm) = harm(context, target, group) else {
        let help = "keep each hook calling the one that it replaced; `loadlint swizzles` shows the chain";
        let mut finding =
            conflict(context, Severity::Note, method.clone(), &format!("swizzle {method}"), group, help);
        finding.notes.push(match chain.filter(|chain| chain.end == ChainEnd::Returns) {
            Some(chain) => format!("a note, since the hooks chain soundly: {}", context.route(chain)),
            None => "a note, since no hook was seen to disturb another".to_owned(),
        });
        return finding;
    };
    let what = format!("swizzle {method}, and {}", harm.what);
    let mut finding = conflict(context, Severity::Warning, method, &what, group, harm.help);
    finding.related.extend(harm.label);
    finding.notes.extend(chain.map(|chain| format!("the message runs {}", context.route(chain))));
    finding
}

/// Whether only an assumed link order puts one hook before another.
fn can_swap(context: &Context<'_, '_>, first: HookId, second: HookId) -> bool {
    let (a, b) = (&context.hooks()[first].origin, &context.hooks()[second].origin);
    let (Some(earlier), Some(later)) = (a.root, b.root) else { return false };
    !context.process.link.is_order_known(a.start().object, b.start().object)
        && !always_precedes(context.process, earlier, later)
}

fn conflict(
    context: &Context<'_, '_>,
    severity: Severity,
    about: String,
    what: &str,
    group: &[HookId],
    help: &str,
) -> Finding {
    let hooks: Vec<_> = group.iter().map(|id| &context.hooks()[*id]).collect();
    let mut names: Vec<_> = hooks.iter().map(|hook| context.starter(&hook.origin)).collect();
    names.sort();
    let (last, others) = (hooks[hooks.len() - 1], &hooks[..hooks.len() - 1]);
    let message = format!("{} {} {what}", listed(&names, 4), if others.len() == 1 { "both" } else { "all" });
    let subject = subject(context, &about, &hooks);
    let mut finding = context.finding(severity, subject, message, context.installation(last), help);
    finding.related = others.iter().map(|hook| context.installation(hook)).collect();
    finding.chain = context.chain(&last.origin.path());
    finding.harmed_owner = context.owner_of(last.target.class);
    let title = match severity {
        Severity::Error => listed(&names, 4) + ", sharing aliases",
        Severity::Warning => format!("{} on {about}", listed(&names, 4)),
        Severity::Note => listed(&names, 4),
    };
    finding.group = Some(Group { title, item: about });
    finding
}
