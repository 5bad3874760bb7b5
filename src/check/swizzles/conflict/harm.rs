//! How one hook of a method disturbs another.

use super::{HookId, can_swap};
use crate::analysis::{ChainEnd, Implementation, MethodRef};
use crate::check::context::Context;
use crate::finding::Label;

/// What is wrong with hooks that share a method.
pub struct Harm {
    /// Completes "A and B both swizzle M, and …".
    pub what: String,
    pub label: Option<Label>,
    pub help: &'static str,
}

pub fn harm<'a>(context: &Context<'_, 'a>, target: MethodRef<'a>, group: &[HookId]) -> Option<Harm> {
    silencing(context, target, group).or_else(|| renaming(context, target, group))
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
            let alias = target.side.signed(links[at + 1].selector?);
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
