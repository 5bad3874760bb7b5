//! Two components that swizzle one method, or that use one alias.

use rustc_hash::FxHashSet;

use super::{signed, undone};
use crate::analysis::{ChainEnd, Hook, Implementation, MethodRef};
use crate::check::context::Context;
use crate::check::load_order::always_precedes;
use crate::finding::{Finding, Group, Label, Severity, listed};
use crate::model::OrderedMap;
use crate::source::FileId;

/// A hook, by its position among the launch's hooks.
type HookId = usize;

/// What is wrong with hooks that share a method.
struct Harm {
    /// Completes "A and B both swizzle M, and …".
    what: String,
    label: Option<Label>,
    help: &'static str,
}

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
    findings
        .extend(subclass_pairs(context).filter_map(|(subclass, base)| skipped_base(context, subclass, base)));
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

/// The methods that hooks of two or more components share. One that undoes or repeats its own hook knows of it.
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
    let Some(harm) = silencing(context, target, group).or_else(|| renaming(context, target, group)) else {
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

/// A hook that never calls on silences the hooks before it, so their order decides which bodies run.
fn silencing<'a>(context: &Context<'_, 'a>, target: MethodRef<'a>, group: &[HookId]) -> Option<Harm> {
    let (hooks, chains) = (context.hooks(), context.chains());
    let help = "make each hook call the implementation that it replaced, or turn one off";
    let installing = || group.iter().copied().filter(|id| hooks[*id].undoes.is_none());
    if installing().all(|id| hooks[id].code == hooks[group[0]].code) {
        return None;
    }
    // A second exchange can put the original in front, which is no hook.
    let is_silent =
        |id: &HookId| chains.calls_on[*id] == Some(false) && hooks[*id].code != context.unhooked(target);
    if let Some(code) = installing().rfind(is_silent).map(|id| hooks[id].code) {
        let label = match code {
            Implementation::Method(definition) => Some(Label::new(definition.method.place, "never calls on")),
            _ => None,
        };
        let what = format!(
            "{} never calls on, so it silences any hook installed before it",
            context.body_name(code)
        );
        return Some(Harm { what, label, help });
    }
    let chain = chains.by_method.get(&target).filter(|chain| chain.end == ChainEnd::Returns)?;
    let is_lost = |id: &HookId| chain.links.iter().all(|link| link.code != hooks[*id].code);
    let is_undone = |id: &HookId| hooks.iter().any(|hook| hook.undoes == Some(*id));
    let lost = installing()
        .filter(|id| hooks[*id].code != Implementation::Unknown && !is_undone(id))
        .find(is_lost)?;
    Some(Harm { what: format!("{} never runs", context.body_name(hooks[lost].code)), label: None, help })
}

/// A hook that reads `_cmd` gets another's alias, or would if the two were linked in the other order.
fn renaming<'a>(context: &Context<'_, 'a>, target: MethodRef<'a>, group: &[HookId]) -> Option<Harm> {
    let links = &context.chains().by_method.get(&target)?.links;
    let is_renamed =
        |position: usize| links[position].selector.is_some_and(|selector| selector != target.selector);
    let renames = |position: usize| {
        position + 1 < links.len()
            && is_renamed(position + 1)
            && links[position + 1].selector != links[position].selector
    };
    let in_group =
        || (0..links.len()).filter_map(|at| Some((at, links[at].hook.filter(|id| group.contains(id))?)));
    for (position, reader) in in_group() {
        let Some(place) = links[position].reads_selector else { continue };
        let disturbs = |&(at, other): &(usize, HookId)| {
            renames(at)
                && (at < position && is_renamed(position)
                    || at > position && can_swap(context, other, reader))
        };
        if let Some((at, _)) = in_group().find(disturbs) {
            let (reader, other) =
                (context.body_name(links[position].code), context.body_name(links[at].code));
            let alias = signed(MethodRef { selector: links[at + 1].selector?, ..target });
            let when = if at < position { "" } else { " if it is linked later" };
            return Some(Harm {
                what: format!("{other} renames the _cmd that {reader} reads{when}"),
                label: Some(Label::new(place, format!("is {alias} when called through that alias"))),
                help: "name the selector instead of reading _cmd, or call the saved IMP with the original selector",
            });
        }
    }
    None
}

/// Whether only an assumed link order puts one hook before another.
fn can_swap(context: &Context<'_, '_>, first: HookId, second: HookId) -> bool {
    let (a, b) = (&context.hooks()[first].origin, &context.hooks()[second].origin);
    let (Some(earlier), Some(later)) = (a.root, b.root) else { return false };
    !context.process.link.is_order_known(a.start().object, b.start().object)
        && !always_precedes(context.process, earlier, later)
}

/// Each hook on a class that only inherited the method, with each hook of another component on a superclass.
fn subclass_pairs<'c>(context: &'c Context<'_, '_>) -> impl Iterator<Item = (HookId, HookId)> + 'c {
    let (process, hooks) = (context.process, context.hooks());
    let mut by_selector = OrderedMap::<_, Vec<HookId>>::default();
    for (id, hook) in hooks.iter().enumerate().filter(|(_, hook)| hook.undoes.is_none()) {
        by_selector.entry((hook.target.side, hook.target.selector)).or_default().push(id);
    }
    let all_pairs =
        |ids: Vec<HookId>| Vec::from_iter(ids.iter().flat_map(|a| ids.iter().map(move |b| (*a, *b))));
    let pairs = by_selector.into_values().flat_map(all_pairs);
    pairs.filter(move |&(subclass, base)| {
        let (below, above) = (&hooks[subclass], &hooks[base]);
        let MethodRef { class, side, selector } = below.slot.method;
        let has_own = |class| {
            !process.definitions(class, side, selector).is_empty()
                || process.system_implements(class, side, selector)
        };
        let first_with_it =
            process.ancestry(class).find(|class| *class == above.slot.method.class || has_own(*class));
        class != above.slot.method.class
            && first_with_it == Some(above.slot.method.class)
            && component(context, below) != component(context, above)
            && are_paired(context, below, above)
    })
}

/// A subclass that is hooked first keeps the superclass's unhooked body, and so skips the superclass's hook.
fn skipped_base(context: &Context<'_, '_>, subclass: HookId, base: HookId) -> Option<Finding> {
    let (process, chains) = (context.process, context.chains());
    let (below, above) = (&context.hooks()[subclass], &context.hooks()[base]);
    let chain = chains.by_method.get(&below.target).filter(|_| chains.calls_on[subclass] == Some(true))?;
    let runs_base = chain.links.iter().any(|link| link.code == above.code);
    let is_sure = chain.end == ChainEnd::Returns && above.code != Implementation::Unknown;
    let calls_copy = chain.links.windows(2).any(|pair| {
        pair[0].code == below.code && !pair[0].finds_next_anew && pair[1].code == below.displaced
    });
    let is_skipped = subclass < base && !runs_base;
    let depends_on_link_order = || base < subclass && can_swap(context, base, subclass);
    if !(calls_copy && (is_skipped || depends_on_link_order())) {
        return None;
    }
    let (method, class) = (context.method(above.target), process.name(below.target.class));
    let skips = if is_sure { "skips" } else { "may skip" };
    let outcome = match is_skipped {
        true => format!("{class} is hooked first, so it {skips} the hook on its superclass"),
        false => format!("{class} {skips} the hook on its superclass if it is linked first"),
    };
    let mut finding = conflict(
        context,
        if is_sure { Severity::Warning } else { Severity::Note },
        format!("{method} and {class}"),
        &format!("swizzle {}, and {outcome}", signed(above.target)),
        &[base, subclass],
        "override the method in the subclass and call super, instead of copying the inherited implementation",
    );
    if !is_sure {
        finding
            .notes
            .push(format!("a note, since {class} may have its own method in code that was not read"));
    }
    Some(finding)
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
