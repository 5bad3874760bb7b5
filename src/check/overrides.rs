//! What the rules about a category that hides a method share, so that their findings agree.

use super::context::ProcessContext;
use crate::analysis::Evidence;
use crate::finding::Finding;
use crate::link::Object;
use crate::model::{Method, Side};
use crate::runtime::{ClassRef, Definition};

/// Clang's warning that a category implements a method of its class.
const OVERRIDE_WARNING: &str = "-Wobjc-protocol-method-implementation";

/// Says for which callers a winning definition runs.
pub fn callers_served<'a>(context: &ProcessContext<'_, 'a>, winner: Definition<'a>) -> &'static str {
    let ClassRef::External(name) = context.class_of(winner) else { return "runs for every caller" };
    let Method { side, selector, .. } = winner.method;
    let process = context.process;
    let is_apples = || {
        process.ancestry(ClassRef::External(name)).any(|it| process.system_implements(it, *side, selector))
    };
    match process.system.built_in.class(name).filter(|class| class.is_cluster() && *side == Side::Instance) {
        Some(cluster) if cluster.has_primitive(*side, selector) => {
            "is hidden by the private subclasses of this class cluster, which all override it"
        }
        Some(_) if is_apples() => "runs unless a private subclass of this class cluster overrides it",
        _ => "runs for every caller",
    }
}

/// The definition of the same class that comes before this one, if it loses a collision.
pub fn beaten_by<'a>(context: &ProcessContext<'_, 'a>, definition: Definition<'a>) -> Option<Definition<'a>> {
    let Method { side, selector, .. } = definition.method;
    let all = context.process.definitions(context.class_of(definition), *side, selector).iter().copied();
    all.take_while(|other| other.holder != definition.holder)
        .find(|other| context.are_rivals(definition, *other))
}

/// Makes a note of an override whose author has silenced the compiler. A `-dealloc` is never safe.
pub fn lower_if_deliberate<'a>(
    context: &ProcessContext<'_, 'a>,
    finding: &mut Finding,
    definition: Definition<'a>,
) {
    let object = &context.process.link.objects[context.process.object_of(definition.holder)];
    if !is_dealloc(definition.method) && is_deliberate(context.evidence, object, definition.method) {
        finding.lower_to_note("a pragma silences clang's warning about it, so it seems to be meant");
    }
}

/// Whether a pragma silences the compiler's warning that a method replaces another.
pub fn is_deliberate(evidence: Evidence<'_>, object: &Object<'_>, method: &Method) -> bool {
    match method.body.and_then(|body| evidence.locked_body(object, body)) {
        Some(locked) => locked.is_deliberate,
        None => evidence.code.is_warning_silenced(method.place, OVERRIDE_WARNING),
    }
}

pub fn is_dealloc(method: &Method) -> bool {
    method.side == Side::Instance && method.selector == "dealloc"
}
