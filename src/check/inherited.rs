//! A category that hides a method which its class inherits from another owner's class.

use super::context::ProcessContext;
use super::overrides::{beaten_by, is_dealloc};
use super::same_body::have_one_body;
use super::senders::system_may_send;
use crate::finding::{Finding, Group, Label, Severity};
use crate::model::body::{Body, Expr};
use crate::model::{Method, Property};
use crate::runtime::{ClassRef, Definition};

pub fn check(context: &ProcessContext<'_, '_>) -> Vec<Finding> {
    let hidden = context
        .category_methods()
        .filter_map(|definition| Some((definition, hidden_by(context, definition)?)));
    hidden.map(|(definition, inherited)| finding(context, definition, inherited)).collect()
}

/// The inherited definition that would run without this one, if it does something that is now lost.
fn hidden_by<'a>(context: &ProcessContext<'_, 'a>, definition: Definition<'a>) -> Option<Definition<'a>> {
    let (process, class, method) = (context.process, context.class_of(definition), definition.method);
    // The runtime calls each `+load`, ARC calls the superclass's `-dealloc`, and `+initialize` has its own rule.
    if method.is_load() || method.is_initialize() || is_dealloc(method) {
        return None;
    }
    let superclass = process.superclass(class).filter(|superclass| matches!(superclass, ClassRef::Own(_)))?;
    let inherited = process.dispatch(superclass, method.side, &method.selector)?;
    let is_hidden = matches!(context.class_of(inherited), ClassRef::Own(_))
        && context.process.owner_of(inherited) != context.process.owner_of(definition)
        && context.are_rivals(definition, inherited)
        && context.rivals(definition).all(|rival| rival.is_in_category())
        && beaten_by(context, definition).is_none();
    let body = |definition| process.body(definition, context.evidence.code);
    let is_lost = || {
        body(definition).is_some_and(|body| !calls_super(body, method))
            && body(inherited).is_none_or(has_effect)
            && !have_one_body(context, definition, inherited)
    };
    (is_hidden && is_lost()).then_some(inherited)
}

fn calls_super(body: &Body, method: &Method) -> bool {
    let is_super = |expr: &Expr| matches!(expr, Expr::Name(name, _) if name == "super");
    let mut is_found = false;
    body.walk(&mut |expr| {
        is_found |= match expr {
            // An initializer calls the designated one, whatever its name.
            Expr::Send { receiver, selector, .. }
                if selector.starts_with("init") && method.selector.starts_with("init") =>
            {
                matches!(&**receiver, Expr::Name(name, _) if name == "super" || name == "self")
            }
            Expr::Send { receiver, selector, .. } => is_super(receiver) && *selector == method.selector,
            Expr::Dot { base, name, .. } => {
                is_super(base)
                    && (*name == method.selector || Property::default_setter(name) == method.selector)
            }
            Expr::Name(name, _) => name.starts_with("objc_msgSendSuper"),
            _ => false,
        };
    });
    is_found
}

/// Whether a body does more than give a constant or fail, as one that is meant to be overridden does.
fn has_effect(body: &Body) -> bool {
    const FAILURES: [&str; 5] = ["NSAssert", "NSCAssert", "NSException", "abort", "assert"];
    let (mut acts, mut fails) = (false, false);
    body.walk(&mut |expr| match expr {
        Expr::Name(name, _) => fails |= FAILURES.contains(&name.as_str()),
        Expr::Send { selector, .. } if selector == "doesNotRecognizeSelector:" => fails = true,
        Expr::Send { .. } | Expr::Call { .. } | Expr::Assign { .. } | Expr::Dot { .. } => acts = true,
        _ => {}
    });
    acts && !(fails && body.statements.len() <= 2)
}

fn finding<'a>(
    context: &ProcessContext<'_, 'a>,
    definition: Definition<'a>,
    inherited: Definition<'a>,
) -> Finding {
    let (origin, class) = (context.origin(definition), context.class_of(definition));
    let owner = &context.evidence.plan.owners[context.process.owner_of(inherited)].name;
    let mut finding = context.finding(
        Severity::Warning,
        context.definition(definition),
        format!("{origin} hides {} of {owner}, and never calls super", context.definition(inherited)),
        Label::new(definition.method.place, format!("runs for every {}", context.process.name(class))),
        "call super for what the category does not handle",
    );
    let fate = format!("never runs for {}", context.process.name(class));
    finding.related.push(Label::new(inherited.method.place, fate));
    finding.group =
        Some(Group { title: origin, item: definition.method.side.signed(&definition.method.selector) });
    let owns_class = context.owner_of(class) == Some(context.process.owner_of(definition));
    if owns_class && !system_may_send(context, class, definition.method) {
        finding
            .lower_to_note("the class and the category have one owner, so this may be an ordinary override");
    }
    finding
}
