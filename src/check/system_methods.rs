//! Methods that categories put on the system's classes.

use super::context::ProcessContext;
use super::overrides::{beaten_by, callers_served, is_dealloc, lower_if_deliberate};
use super::prefix::is_prefixed;
use crate::catalog::Provider;
use crate::finding::{Finding, Group, Label, Severity};
use crate::model::Method;
use crate::runtime::{ClassRef, Definition, Holder};

/// The system's method that a category's definition hides.
struct Hidden<'a> {
    /// The category's class, or the superclass from which that inherits the method.
    class: ClassRef<'a>,
    /// Who provides the method, if no public header declares it.
    private: Option<Provider<'a>>,
}

pub fn replaced(context: &ProcessContext<'_, '_>) -> Vec<Finding> {
    let findings = on_external_classes(context).filter_map(|definition| {
        let hidden = hidden_by(context, definition)?;
        let mut finding = replacement(context, definition, &hidden);
        if let Some(winner) = beaten_by(context, definition) {
            let (name, is_known) =
                (context.origin(winner), context.process.is_winner_known(winner, definition));
            let order = if is_known { "" } else { " in the assumed link order" };
            finding.primary.message = format!("never runs{order}, since {name} comes before it");
            finding.lower_to_note(&format!("{name} has a finding for the same method"));
        }
        match hidden.private {
            Some(Provider { is_loaded: false, .. }) => {
                finding.lower_to_note("not every app loads that framework")
            }
            Some(Provider { is_harmless: true, .. }) => {
                finding.lower_to_note("a category with this name usually does just what Apple's method does");
            }
            _ if is_log_format(context, definition) => {
                finding
                    .lower_to_note("it is usually replaced on purpose, to change how collections are logged");
            }
            _ => lower_if_deliberate(context, &mut finding, definition),
        }
        Some(finding)
    });
    findings.collect()
}

fn replacement<'a>(
    context: &ProcessContext<'_, 'a>,
    definition: Definition<'a>,
    hidden: &Hidden<'a>,
) -> Finding {
    let (origin, method, name) = (
        context.origin(definition),
        context.method_of(definition),
        definition.method.side.signed(&definition.method.selector),
    );
    let (class, declarer) =
        (context.process.name(context.class_of(definition)), context.process.name(hidden.class));
    let framework = hidden.private.map(|provider| provider.framework.unwrap_or("the system"));
    let (severity, message, kind) = match framework {
        None if class == declarer => {
            (Severity::Error, format!("{origin} replaces the system's {method}"), "")
        }
        None => (
            Severity::Warning,
            format!("{origin} overrides {name}, which {class} has from {declarer}"),
            ", inherited",
        ),
        Some(framework) if class == declarer => (
            Severity::Warning,
            format!("{origin} replaces {method}, a private method of {framework}"),
            ", private",
        ),
        Some(framework) => (
            Severity::Warning,
            format!(
                "{origin} overrides {name}, a private method of {framework} that {class} has from {declarer}"
            ),
            ", private",
        ),
    };
    let (label, help) = if is_dealloc(definition.method) {
        (
            format!("runs instead of the framework's teardown, for every {class}"),
            "attach a helper with objc_setAssociatedObject, and clean up in the helper's -dealloc",
        )
    } else if framework.is_some() {
        (format!("{}; Apple's code may call it", callers_served(context, definition)), "give it a prefix")
    } else {
        let harm = if class == declarer {
            "Apple's own is lost"
        } else {
            "any private version that the class has is lost"
        };
        (
            format!("{}; {harm}", callers_served(context, definition)),
            "override it in a subclass, or give it a prefix",
        )
    };
    let primary = Label::new(definition.method.place, label);
    let mut finding = context.finding(severity, context.definition(definition), message, primary, help);
    finding.group = Some(Group { title: origin + kind, item: name });
    finding
}

/// Apps replace these methods so that logs show text outside ASCII as it is.
fn is_log_format<'a>(context: &ProcessContext<'_, 'a>, definition: Definition<'a>) -> bool {
    matches!(context.class_of(definition), ClassRef::External("NSArray" | "NSDictionary" | "NSSet"))
        && definition.method.selector.starts_with("descriptionWithLocale:")
}

pub fn unprefixed(context: &ProcessContext<'_, '_>) -> Vec<Finding> {
    let findings = on_external_classes(context)
        .filter(|definition| !is_prefixed(&definition.method.selector, &context.evidence.config.prefixes))
        .filter(|definition| context.process.is_system(context.class_of(*definition)))
        .filter(|definition| !is_named_by_protocol(context, *definition))
        .filter(|definition| {
            hidden_by(context, *definition).is_none() && context.rivals(*definition).next().is_none()
        })
        .map(|definition| {
            let (origin, name) =
                (context.origin(definition), definition.method.side.signed(&definition.method.selector));
            let help = match delegate_protocol(context, definition.method) {
                Some(protocol) => {
                    format!("if it is the callback of {protocol}, adopt that protocol; else give it a prefix")
                }
                None => "give it a prefix, as in abc_name".to_owned(),
            };
            let mut finding = context.finding(
                Severity::Note,
                context.definition(definition),
                format!("{origin} adds {name} to a system class without a prefix"),
                Label::new(definition.method.place, "can meet a private or future method of the same name"),
                &help,
            );
            finding.group = Some(Group { title: origin, item: name });
            finding
        });
    findings.collect()
}

/// Whether the method must have its name: the category adopts a protocol that declares it, or the method
/// is a callback that any object may implement.
fn is_named_by_protocol<'a>(context: &ProcessContext<'_, 'a>, definition: Definition<'a>) -> bool {
    let (system, Method { side, selector, .. }) = (context.process.system.built_in, definition.method);
    let mut adopted = context.process.members(definition.holder).protocols.iter();
    let is_on_root = context.class_of(definition) == ClassRef::External("NSObject");
    definition.method.is_from_protocol
        || adopted.any(|protocol| system.protocol_declares(protocol, *side, selector))
        || system.is_informal_protocol_method(*side, selector)
        || is_on_root && delegate_protocol(context, definition.method).is_some()
}

/// The system's delegate or data source protocol that declares a method.
fn delegate_protocol(context: &ProcessContext<'_, '_>, method: &Method) -> Option<&'static str> {
    let mut protocols = context.process.system.built_in.protocols_declaring(method.side, &method.selector);
    protocols.find(|name| name.ends_with("Delegate") || name.ends_with("DataSource"))
}

/// The methods that categories put on classes that the program does not define, without `+load`, which
/// hides nothing, and `+initialize`, which has a rule of its own.
fn on_external_classes<'c, 'a>(
    context: &'c ProcessContext<'_, 'a>,
) -> impl Iterator<Item = Definition<'a>> + 'c {
    let process = context.process;
    let categories =
        process.link.categories.indices().filter(|id| matches!(process.class_of(*id), ClassRef::External(_)));
    categories.flat_map(|category| context.methods(Holder::Category(category))).filter(
        |Definition { method, .. }| {
            !method.is_load() && !method.is_initialize() && !method.selector.starts_with('.')
        },
    )
}

/// The nearest public method that the definition hides. Without one, the nearest private method, and of
/// those one that is always loaded.
fn hidden_by<'a>(context: &ProcessContext<'_, 'a>, definition: Definition<'a>) -> Option<Hidden<'a>> {
    let (process, own) = (context.process, context.class_of(definition));
    let Method { side, selector, .. } = definition.method;
    let private = |class| {
        let provider = process.system.private_method(process.name(class), *side, selector)?;
        Some(Hidden { class, private: Some(provider) })
    };
    if !process.is_system(own) {
        return private(own);
    }
    let is_declarer = |class: &ClassRef<'a>| {
        is_dealloc(definition.method) || process.system_declares(*class, *side, selector)
    };
    let public = process.ancestry(own).find(is_declarer).map(|class| Hidden { class, private: None });
    let is_optional = |hidden: &Hidden<'a>| hidden.private.is_some_and(|provider| !provider.is_loaded);
    public.or_else(|| process.ancestry(own).filter_map(private).min_by_key(is_optional))
}
