//! `+initialize`, which unlike `+load` is an ordinary message: one definition hides the others, and
//! subclasses inherit it.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use crate::analysis::{Effect, Rewiring, Step};
use crate::finding::{Finding, Label, Severity};
use crate::link::ClassId;
use crate::runtime::{ClassRef, Definition, Holder};

pub fn in_category(context: &Context<'_, '_>) -> Vec<Finding> {
    let link = &context.process.link;
    // A linker moves a category's `+initialize` into its class, where only a symbol or a second one shows it.
    let prebuilt =
        link.images.iter().filter(|image| image.is_prebuilt).flat_map(|image| image.classes.iter());
    let folded = prebuilt.flat_map(|class| context.methods(Holder::Class(class)));
    let folded = folded.filter(|own| own.method.is_initialize() && own.is_in_category());
    let definitions =
        context.category_methods().filter(|definition| definition.method.is_initialize()).chain(folded);
    definitions.map(|definition| misplaced(context, definition)).collect()
}

fn misplaced<'a>(context: &Context<'_, 'a>, definition: Definition<'a>) -> Finding {
    /// A few rivals show the clash, and each other category gets a finding of its own.
    const MAX_RIVALS: usize = 8;
    let (class, origin) = (context.process.name(context.class_of(definition)), context.origin(definition));
    let rivals: Vec<_> = context.rivals(definition).take(MAX_RIVALS).collect();
    let (severity, message, label) = match rivals.first() {
        Some(rival) => (
            Severity::Error,
            format!("{origin} and {} both define +initialize, and only one runs", context.origin(*rival)),
            "a category's +initialize hides the others",
        ),
        None => (
            Severity::Warning,
            format!("{origin} defines +initialize, which hides any that {class} has or gains"),
            "only one +initialize per class runs",
        ),
    };
    let help = "do the work in a dispatch_once accessor, or in a helper class's own +initialize";
    let mut finding = context.finding(
        severity,
        context.definition(definition),
        message,
        Label::new(definition.method.place, label),
        help,
    );
    let related = rivals.iter().map(|rival| {
        Label::new(
            rival.method.place,
            if rival.is_in_category() { "another category's" } else { "never runs" },
        )
    });
    finding.related = related.collect();
    finding.harmed_owner = context.owner_of(context.class_of(definition));
    finding
}

pub fn unguarded_swizzle(context: &Context<'_, '_>) -> Vec<Finding> {
    let is_exchange =
        |step: &Step<'_>| matches!(step.effect, Effect::Swizzle { how: Rewiring::Exchange, .. });
    let is_repeated =
        |step: &Step<'_>| !step.guard.once && (is_exchange(step) || matches!(step.effect, Effect::Call(_)));
    let paths = context.launch.paths(is_exchange, is_repeated);
    let inheritors = LazyCell::new(|| inheritors(context));
    let findings = context.launch.initializes.iter().filter_map(|initialize| {
        let steps = paths.from(initialize.for_subclass);
        let (first, exchange) = (steps.first()?, steps.last()?);
        let site = steps.iter().rfind(|step| step.object == first.object).unwrap_or(exchange);
        let (name, class) =
            (context.definition(initialize.definition), context.class_of(initialize.definition));
        let subclass = inheritors.get(&class).copied();
        let mut finding = context.finding(
            if subclass.is_some() { Severity::Error } else { Severity::Warning },
            name.clone(),
            format!("{name} exchanges two methods again for each subclass, which swaps them back"),
            Label::new(site.place, "runs once for the class and once for every subclass, KVO's included"),
            &format!("guard it with `if (self == [{} class])` or dispatch_once", context.process.name(class)),
        );
        let label =
            |class| Label::new(context.process.place_of(Holder::Class(class)), "inherits that +initialize");
        finding.related.extend(subclass.map(label));
        finding.chain = context.chain(&steps);
        let mut hooks = context.launch.swizzling.hooks.iter();
        let own_hook = hooks.find(|hook| hook.origin.start().place == first.place);
        finding.harmed_owner = own_hook.and_then(|hook| context.owner_of(hook.target.class));
        Some(finding)
    });
    findings.collect()
}

/// For each class, its first subclass with no `+initialize` of its own.
fn inheritors<'a>(context: &Context<'_, 'a>) -> FxHashMap<ClassRef<'a>, ClassId> {
    let process = context.process;
    let initialized: FxHashSet<_> =
        context.launch.initializes.iter().map(|own| context.class_of(own.definition)).collect();
    let without =
        process.link.classes.indices().rev().filter(|id| !initialized.contains(&ClassRef::Own(*id)));
    without.filter_map(|id| Some((process.superclass(ClassRef::Own(id))?, id))).collect()
}
