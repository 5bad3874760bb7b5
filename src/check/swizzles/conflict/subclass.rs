//! A hook on a subclass that bypasses another component's hook on its superclass.

use super::{HookId, are_paired, can_swap, component, conflict};
use crate::analysis::{ChainEnd, Implementation, MethodRef};
use crate::check::context::Context;
use crate::finding::{Finding, Severity};
use crate::model::OrderedMap;

pub fn findings(context: &Context<'_, '_>) -> Vec<Finding> {
    subclass_pairs(context).filter_map(|(subclass, base)| skipped_base(context, subclass, base)).collect()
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
        &format!("swizzle {}, and {outcome}", above.target.side.signed(above.target.selector)),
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
