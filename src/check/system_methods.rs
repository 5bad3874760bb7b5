//! Methods that categories put on the system's classes.

use super::context::{Context, signed};
use super::prefix::is_prefixed;
use crate::catalog::{self, SystemClass};
use crate::finding::{Finding, Group, Label, Severity};
use crate::model::{Basis, Method, Platform, Side};
use crate::runtime::{ClassRef, Definition, Holder};

pub fn replaced(context: &Context<'_, '_>) -> Vec<Finding> {
    let findings = on_system_classes(context).filter_map(|definition| {
        let (class, declarer) = (context.class_of(definition), declarer(context, definition)?);
        let (origin, method) = (context.origin(definition), context.method_of(definition));
        let (class_name, name) = (context.process.name(class), signed(definition.method));
        let (severity, message, label) = if is_dealloc(definition.method) {
            let label = format!("runs instead of the framework's teardown, for every {class_name}");
            (Severity::Error, format!("{origin} replaces the system's {method}"), label)
        } else if declarer == class {
            let label = "runs for every caller, Apple's code included".to_owned();
            (Severity::Error, format!("{origin} replaces the system's {method}"), label)
        } else {
            let message = format!(
                "{origin} overrides {name}, which {class_name} has from {}",
                context.process.name(declarer)
            );
            (
                Severity::Warning,
                message,
                format!("runs for every {class_name}, and hides any private version that it has"),
            )
        };
        let help = match is_dealloc(definition.method) {
            true => "attach a helper with objc_setAssociatedObject, and clean up in the helper's -dealloc",
            false => "override it in a subclass, or give it a prefix",
        };
        let primary = Label::new(definition.method.place, label);
        let mut finding = context.finding(severity, context.definition(definition), message, primary, help);
        let title = if severity == Severity::Error { origin } else { format!("{origin}, inherited") };
        finding.group = Some(Group { title, item: name });
        if may_be_for_another_platform(context, definition) {
            finding.severity = Severity::Note;
            finding.notes.push(
                "a note, since the file is in no target and another platform lacks the method".to_owned(),
            );
        }
        Some(finding)
    });
    findings.collect()
}

pub fn unprefixed(context: &Context<'_, '_>) -> Vec<Finding> {
    let system = catalog::system(context.process.link.program.platform);
    let is_unprefixed = |definition: &Definition<'_>| {
        let Method { side, selector, is_from_protocol, .. } = definition.method;
        !is_prefixed(selector, &context.evidence.config.prefixes)
            && !is_from_protocol
            && !system.is_protocol_method(*side, selector)
    };
    let findings = on_system_classes(context)
        .filter(is_unprefixed)
        .filter(|definition| {
            declarer(context, *definition).is_none() && context.rivals(*definition).next().is_none()
        })
        .map(|definition| {
            let (origin, name) = (context.origin(definition), signed(definition.method));
            let mut finding = context.finding(
                Severity::Note,
                context.definition(definition),
                format!("{origin} adds {name} to a system class without a prefix"),
                Label::new(definition.method.place, "can meet a private or future method of the same name"),
                "give it a prefix, as in abc_name",
            );
            finding.group = Some(Group { title: origin, item: name });
            finding
        });
    findings.collect()
}

/// The methods that categories put on system classes, without `+load`, which hides nothing, and
/// `+initialize`, which has a rule of its own.
fn on_system_classes<'c, 'a>(context: &'c Context<'_, 'a>) -> impl Iterator<Item = Definition<'a>> + 'c {
    let process = context.process;
    let categories =
        process.link.categories.indices().filter(|category| process.is_system(process.class_of(*category)));
    categories.flat_map(|category| context.methods(Holder::Category(category))).filter(|definition| {
        !definition.method.is_load()
            && !definition.method.is_initialize()
            && !definition.method.selector.starts_with('.')
    })
}

/// The nearest system class that declares the method.
fn declarer<'a>(context: &Context<'_, 'a>, definition: Definition<'a>) -> Option<ClassRef<'a>> {
    let Method { side, selector, .. } = definition.method;
    // No public selector of Apple's has an underscore, which spares the search for most prefixed ones.
    let mut ancestry =
        context.process.ancestry(context.class_of(definition)).take_while(|_| !selector.contains('_'));
    ancestry.find(|class| {
        is_dealloc(definition.method) || context.process.system_implements(*class, *side, selector)
    })
}

/// Whether the method may fill a gap of another platform. A source in no target has only a guessed one.
fn may_be_for_another_platform<'a>(context: &Context<'_, 'a>, definition: Definition<'a>) -> bool {
    let (program, method) = (context.process.link.program, definition.method);
    let other =
        catalog::system(if program.platform == Platform::Macos { Platform::Ios } else { Platform::Macos });
    let lacks_it = |class| {
        let mut ancestry =
            std::iter::successors(Some(class), |class: &SystemClass| other.class(class.superclass()?));
        !ancestry.any(|class| class.implements(method.side, &method.selector))
    };
    program.basis == Basis::Unlinked
        && other.class(context.process.name(context.class_of(definition))).is_some_and(lacks_it)
}

fn is_dealloc(method: &Method) -> bool {
    method.side == Side::Instance && method.selector == "dealloc"
}
