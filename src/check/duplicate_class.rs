//! Classes that one program defines twice.

use super::context::ProcessContext;
use crate::finding::{Finding, Group, Label, Severity, listed};
use crate::link::{ClassId, Link};
use crate::runtime::ClassRef;

pub fn check(context: &ProcessContext<'_, '_>) -> Vec<Finding> {
    let link = &context.process.link;
    let findings = link.namesakes().into_iter().filter_map(|id| {
        let (object, class) = &link.classes[id];
        let mut copies = link.registered(&class.name).peekable();
        copies.next_if_eq(&id)?;
        let others: Vec<_> = copies.filter(|copy| link.are_paired(*object, link.classes[*copy].0)).collect();
        (!others.is_empty()).then(|| duplicate(context, [vec![id], others].concat()))
    });
    findings.collect()
}

fn duplicate(context: &ProcessContext<'_, '_>, copies: Vec<ClassId>) -> Finding {
    let link: &Link<'_> = &context.process.link;
    let image = |class: &ClassId| link.image_of(link.classes[*class].0);
    let target = |class: &ClassId| link.objects[link.classes[*class].0].target;
    let place = |class: &ClassId| link.classes[*class].1.place;
    let (name, last) = (&link.classes[copies[0]].1.name, &copies[copies.len() - 1]);
    let mut images: Vec<_> = copies.iter().map(|class| image(class).name.to_string()).collect();
    images.dedup();
    let fails_to_link = copies.windows(2).any(|pair| image(&pair[0]).classes.contains(pair[1]));
    let is_one_file = copies.iter().all(|class| place(class) == place(last));
    let is_for_tests = !fails_to_link && copies.iter().filter(|class| !image(class).is_test).count() < 2;

    let times = if copies.len() == 2 { "twice".to_owned() } else { format!("{} times", copies.len()) };
    let message = match fails_to_link {
        true => format!("class {name} is defined {times}, which fails to link in one image"),
        false => format!("class {name} is defined in {}, so the process has it {times}", listed(&images, 4)),
    };
    let library = &context.evidence.plan.targets[target(last)];
    let is_static_library =
        copies.iter().all(|class| target(class) == target(last)) && !library.kind.is_image();
    let help = match is_one_file {
        true if is_static_library => &format!(
            "make the static library {} dynamic, or link it into only one of these images",
            library.name
        ),
        true => "link its file or library into one image, and let the others depend on that",
        false => "depend on the class once, or give the private copy a prefix",
    };
    let label = |class: &ClassId| match (is_one_file, images.len()) {
        (true, _) => Label::new(place(class), format!("linked into {}", listed(&images, 4))),
        (false, 1) => {
            Label::new(place(class), if class == last { "defined again here" } else { "defined here" })
        }
        (false, _) => Label::new(place(class), format!("defined here in {}", image(class).name)),
    };
    let severity = if is_for_tests { Severity::Note } else { Severity::Error };
    let mut finding = context.finding(severity, name.to_string(), message, label(last), help);
    finding.related = copies.iter().filter(|class| place(class) != place(last)).map(label).collect();
    // Copies in two images split the class's state for every user of it, whoever owns the class.
    if images.len() == 1 {
        finding.harmed_owner = context.owner_of(ClassRef::Own(*last));
    }
    if is_for_tests {
        finding.notes.push("a note, since the extra copy is only in a test bundle".to_owned());
    }

    // Two copies of a library are one thing to fix.
    let ProcessContext { evidence, .. } = context;
    let folder = |class: &ClassId| {
        evidence.sources.name(place(class).file).rsplit_once('/').map_or(".", |(folder, _)| folder).to_owned()
    };
    let mut parts = if fails_to_link { copies.iter().map(folder).collect() } else { images };
    parts.dedup();
    finding.group = Some(Group { title: listed(&parts, 4), item: name.to_string() });
    finding
}
