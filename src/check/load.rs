//! Rules about `+load` itself, whatever its body does.

use super::context::Context;
use crate::finding::{Finding, Label, Severity};
use crate::model::Side;
use crate::model::body::Expr;
use crate::runtime::{ClassRef, Definition, Holder};
use crate::source::Place;

pub fn every(context: &Context<'_, '_>) -> Vec<Finding> {
    let findings = context.process.roots.iter().filter(|root| root.load().is_some()).map(|root| {
        let name = context.root(root);
        let (message, label) =
            (format!("{name} runs before main"), Label::new(root.place(), "runs on every launch"));
        context.finding(Severity::Warning, name, message, label, "call the setup from the code that needs it")
    });
    findings.collect()
}

pub fn on_swift_class(context: &Context<'_, '_>) -> Vec<Finding> {
    let (process, link) = (context.process, &context.process.link);
    let findings = link.categories.iter_enumerated().filter_map(|(id, (object, category))| {
        category.members.nonlazy?;
        let (definer, class) = link.classes[link.category_classes[id]?];
        let swift = class.swift.filter(|_| link.are_paired(*object, definer))?;
        let name = context.labels().holder(Holder::Category(id));
        let is_certain = !process.is_folded(id) || swift.has_metadata_initializer;
        let (place, what) = category.members.load().map_or((category.place, "is non-lazy"), |load| (load.place, "has a +load"));
        let mut finding = context.finding(
            Severity::Error,
            name.to_string(),
            format!("{name} {what}, and {} is a Swift class", class.name),
            Label::new(place, if is_certain { "the runtime aborts the launch" } else { "the runtime can abort the launch" }),
            "move the work to the +load of an Objective-C helper class, or to a constructor",
        );
        finding.related.push(Label::new(class.place, "declared in Swift"));
        if !is_certain {
            let note = "a linker that merges the category into its class hides the fault, unless the class has a metadata initializer";
            finding.notes.push(note.to_owned());
        }
        Some(finding)
    });
    findings.collect()
}

pub fn sent_to_super(context: &Context<'_, '_>) -> Vec<Finding> {
    let process = context.process;
    let own = process.link.classes.indices().flat_map(|class| context.methods(Holder::Class(class)));
    let senders =
        own.chain(context.category_methods()).filter(|definition| definition.method.mentions_super_load);
    let findings = senders.filter_map(|sender| {
        let (place, name, class) =
            (super_load_in(context, sender)?, context.definition(sender), context.class_of(sender));
        let inherited = process
            .superclass(class)
            .and_then(|superclass: ClassRef<'_>| process.dispatch(superclass, Side::Class, "load"));
        let is_paired = |load: &Definition<'_>| {
            process.link.are_paired(process.object_of(sender.holder), process.object_of(load.holder))
        };
        let inherited = inherited.filter(|load| load.method.is_load()).filter(is_paired);
        let (severity, message, label) = match inherited {
            Some(load) => (
                Severity::Error,
                format!("{name} runs {} a second time", context.definition(load)),
                format!("sends +load again, with {} as self", process.name(class)),
            ),
            None => (
                Severity::Warning,
                format!("{name} calls [super load]"),
                "repeats any +load that a superclass or its categories gain".to_owned(),
            ),
        };
        let help = "delete the line; the runtime calls each +load itself";
        let mut finding = context.finding(severity, name, message, Label::new(place, label), help);
        finding
            .related
            .extend(inherited.map(|load| Label::new(load.method.place, "the runtime calls this as well")));
        finding.harmed_owner = inherited.and_then(|load| context.owner_of(context.class_of(load)));
        Some(finding)
    });
    findings.collect()
}

fn super_load_in<'a>(context: &Context<'_, 'a>, sender: Definition<'a>) -> Option<Place> {
    let mut found = None;
    context.process.body(sender, context.evidence.code)?.walk(&mut |expr| {
        if let Expr::Send { receiver, selector, place, .. }
        | Expr::Dot { base: receiver, name: selector, place } = expr
            && selector == "load"
            && matches!(&**receiver, Expr::Name(name, _) if name == "super")
        {
            found.get_or_insert(*place);
        }
    });
    found
}
