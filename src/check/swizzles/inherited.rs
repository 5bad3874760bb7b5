//! An exchange on a class that only inherits the method, which rewires the superclass instead.

use crate::analysis::{Hook, MethodRef, Rewiring, is_dumped};
use crate::check::context::Context;
use crate::finding::{Finding, Group, Label, Severity};
use crate::runtime::{ClassRef, Process};

pub fn check(context: &Context<'_, '_>) -> Vec<Finding> {
    context.hooks().iter().filter_map(|hook| finding(context, hook)).collect()
}

pub(super) fn finding<'a>(context: &Context<'_, 'a>, hook: &Hook<'a>) -> Option<Finding> {
    let (process, target, alias) = (context.process, hook.target, hook.alias?);
    if hook.how != Rewiring::Exchange || hook.undoes.is_some() || may_be_added(context, hook) {
        return None;
    }
    let holder = holder_of(process, target).filter(|holder| *holder != target.class)?;
    // If the holder has the alias too, its other subclasses can call through it.
    if process.dispatch(holder, alias.side, alias.selector).is_some() || holder_of(process, alias).is_none() {
        return None;
    }
    // Headers do not show what a system class overrides. Nearly all have a `-dealloc`, and an author
    // who borrows the alias from another class has had to look at the method.
    if matches!(target.class, ClassRef::External(_))
        && (target.selector == "dealloc" || alias.class != target.class)
    {
        return None;
    }
    let (class, holder_name) = (process.name(target.class), process.name(holder));
    let (method, selector) = (context.method(target), target.side.signed(target.selector));
    let (severity, message) = match target.class {
        ClassRef::Own(_) => (
            Severity::Error,
            format!("{class} only inherits {selector}, so exchanging it rewires a superclass"),
        ),
        ClassRef::External(_) if is_dumped(process, target.class) => (
            Severity::Warning,
            format!("{class} only inherits {selector}, so exchanging it rewires a superclass"),
        ),
        ClassRef::External(_) => (
            Severity::Note,
            format!("{class} does not declare {selector}, so exchanging it can rewire {holder_name}"),
        ),
    };
    let chain = context.chain(&hook.origin.path());
    let root = chain.first()?.message.clone();
    let mut finding = context.finding(
        severity,
        format!("{method} by {}", context.starter_in_subject(&hook.origin)),
        message,
        Label::new(
            hook.origin.site().place,
            format!(
                "other subclasses of {holder_name} then crash on {}{}",
                alias.side.sign(),
                alias.selector
            ),
        ),
        "call class_addMethod first, and exchange only if that fails",
    );
    let inherited = process.definitions(holder, target.side, target.selector).first();
    finding.related.extend(
        inherited.map(|definition| Label::new(definition.method.place, "this is the method that changes")),
    );
    if severity == Severity::Note {
        finding.notes.push(format!(
            "a note, since {class} may override it privately, which is not seen and can change with any release"
        ));
    }
    finding.group = Some(Group { title: format!("{class} in {root}"), item: selector });
    finding.chain = chain;
    finding.harmed_owner = context.owner_of(holder);
    Some(finding)
}

/// Whether code gives the class the method, or may, which keeps the change from its superclass.
fn may_be_added<'a>(context: &Context<'_, 'a>, hook: &Hook<'a>) -> bool {
    let is_added_first = hook.slot.method == hook.target && !hook.slot.is_unread;
    let mut additions =
        context.launch.swizzling.rewrites.iter().filter(|rewrite| rewrite.how == Rewiring::Add);
    is_added_first
        || additions.any(|add| {
            add.origin.run == hook.origin.run && add.method.is_none_or(|method| method == hook.target)
        })
}

/// The nearest class that has the method. `None` if a class on the way cannot be seen in full.
fn holder_of<'a>(process: &Process<'a>, method: MethodRef<'a>) -> Option<ClassRef<'a>> {
    let is_seen = |class: &ClassRef<'a>| match *class {
        ClassRef::Own(id) => process.link.class_abilities(id).has_all_metadata,
        ClassRef::External(_) => process.is_system(*class),
    };
    let has_method = |class: &ClassRef<'a>| {
        !process.definitions(*class, method.side, method.selector).is_empty()
            || process.system_implements(*class, method.side, method.selector)
    };
    process.ancestry(method.class).find(|class| has_method(class) || !is_seen(class)).filter(has_method)
}
