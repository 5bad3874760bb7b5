//! Categories and `+load` methods in archive members that the linker leaves out.

use rustc_hash::FxHashSet;

use super::context::Context;
use crate::finding::{Finding, Group, Label, Severity};
use crate::link::Object;
use crate::model::Linkage;
use crate::source::Place;

pub fn check(context: &Context<'_, '_>) -> Vec<Finding> {
    let link = &context.process.link;
    if link.dropped.is_empty() {
        return Vec::new();
    }
    // An object that another image of the process links is not lost.
    let identity = |object: &Object<'_>| match &object.unit.linkage {
        Linkage::Member(name) => (object.unit.file, Some(name.clone())),
        _ => (object.unit.file, None),
    };
    let linked: FxHashSet<_> = link.objects.iter().map(identity).collect();
    let lost: Vec<_> = link.dropped.iter().filter(|object| !linked.contains(&identity(object))).collect();
    let lost_classes: FxHashSet<_> =
        lost.iter().flat_map(|object| &object.unit.classes).map(|class| &class.name).collect();

    let mut findings = Vec::new();
    for object in lost {
        for category in &object.unit.categories {
            let fate = match category.members.load() {
                Some(_) => "its +load never runs",
                None if category.members.methods.is_empty() || lost_classes.contains(&category.class) => {
                    continue;
                }
                None => "its methods are unrecognized selectors at run time",
            };
            findings.push(finding(
                context,
                object,
                format!("{}({})", category.class, category.name),
                category.place,
                fate,
            ));
        }
        for class in &object.unit.classes {
            let name = format!("+[{} load]", class.name);
            findings.extend(
                class.members.load().map(|load| finding(context, object, name, load.place, "never runs")),
            );
        }
    }
    findings
}

fn finding(
    context: &Context<'_, '_>,
    object: &Object<'_>,
    name: String,
    place: Place,
    fate: &str,
) -> Finding {
    let image = &context.process.link.images[object.image].name;
    let library = match object.unit.linkage {
        Linkage::Member(_) => context.evidence.sources.name(object.unit.file),
        _ => &context.evidence.plan.targets[object.target].name,
    };
    let mut finding = context.finding(
        Severity::Warning,
        format!("{name} in {image}"),
        format!("{name} is not linked into {image}: nothing needs a symbol of its file in the static library {library}"),
        Label::new(place, fate),
        &format!("add -ObjC to the linker flags of {image}, or -force_load the library"),
    );
    finding.group = Some(Group { title: format!("{library} in {image}"), item: name });
    finding
}
