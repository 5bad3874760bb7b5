//! Categories and `+load` methods in archive members that the linker leaves out.

use rustc_hash::FxHashSet;

use super::context::ProcessContext;
use super::senders::{searched_code, system_may_send, use_phrase};
use crate::analysis::SelectorIndex;
use crate::finding::{Finding, Group, Label, Severity};
use crate::link::Object;
use crate::model::{Category, Linkage};
use crate::runtime::ClassRef;
use crate::source::Place;

pub fn check(context: &ProcessContext<'_, '_>) -> Vec<Finding> {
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

    let is_missed = |category: &&Category| {
        let members = &category.members;
        members.load().is_some() || !members.methods.is_empty() && !lost_classes.contains(&category.class)
    };
    let methods = lost
        .iter()
        .flat_map(|object| &object.unit.categories)
        .filter(is_missed)
        .flat_map(|it| &it.members.methods);
    let selectors: Vec<_> =
        methods.filter(|method| !method.is_load()).map(|method| method.selector.as_str()).collect();
    let index = SelectorIndex::new(context.evidence, link, &selectors);

    let mut findings = Vec::new();
    for object in &lost {
        let categories = object.unit.categories.iter().filter(is_missed);
        findings.extend(categories.map(|category| lost_category(context, object, category, &index)));
        for class in &object.unit.classes {
            let name = format!("+[{} load]", class.name);
            findings.extend(
                class.members.load().map(|load| finding(context, object, name, load.place, "never runs")),
            );
        }
    }
    findings
}

/// A lost `+load` always matters. Other methods matter only if something may send them.
fn lost_category<'a>(
    context: &ProcessContext<'_, 'a>,
    object: &Object<'a>,
    category: &'a Category,
    index: &SelectorIndex,
) -> Finding {
    let name = format!("{}({})", category.class, category.name);
    if category.members.load().is_some() {
        return finding(context, object, name, category.place, "its +load never runs");
    }
    let fate = "its methods are unrecognized selectors at run time";
    let mut finding = finding(context, object, name, category.place, fate);
    let methods = &category.members.methods;
    let uses = methods.iter().flat_map(|method| index.uses(&method.selector)).map(|(_, found)| found);
    let class = context
        .process
        .link
        .look_up(&category.class)
        .map_or(ClassRef::External(&category.class), ClassRef::Own);
    if let Some(found) = uses.min_by_key(|found| found.form) {
        finding
            .related
            .push(Label::new(found.place, format!("{} {} here", found.selector, use_phrase(found.form))));
    } else if let Some(method) = methods.iter().find(|method| system_may_send(context, class, method)) {
        finding.primary.message =
            format!("the system never finds its {}", method.side.signed(&method.selector));
    } else {
        finding.lower_to_note(&format!("no {} sends any of its methods", searched_code(context)));
        finding.group.iter_mut().for_each(|group| group.title.push_str(", not sent"));
    }
    finding
}

fn finding(
    context: &ProcessContext<'_, '_>,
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
