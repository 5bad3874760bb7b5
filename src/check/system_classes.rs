//! Classes that have the name of one of the system's.

use super::context::ProcessContext;
use crate::finding::{Finding, Group, Label, Severity};

/// Xcode's templates give every app these classes. So only Apple's own apps have them, and no other app loads those.
const TEMPLATE_NAMES: [&str; 3] = ["AppDelegate", "SceneDelegate", "ViewController"];

pub fn check(context: &ProcessContext<'_, '_>) -> Vec<Finding> {
    let link = &context.process.link;
    let findings = link.classes.iter_enumerated().filter_map(|(id, (_, class))| {
        let provider = context.process.system.class_provider(&class.name)?;
        link.registered(&class.name).find(|registered| *registered == id)?;
        let framework = provider.framework.unwrap_or("the system");
        let mut finding = context.finding(
            Severity::Warning,
            class.name.to_string(),
            format!("class {} has the name of a class in {framework}", class.name),
            Label::new(
                class.place,
                format!("a lookup by name finds either class once {framework} is loaded"),
            ),
            "give the class a prefix",
        );
        finding.group = Some(Group { title: framework.to_owned(), item: class.name.to_string() });
        if TEMPLATE_NAMES.contains(&class.name.as_str()) {
            finding.lower_to_note("nearly every app has a class of this name");
        }
        Some(finding)
    });
    findings.collect()
}
