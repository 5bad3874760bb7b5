//! Who may send a method, for the rules that are quiet about one that nobody sends.

use super::context::ProcessContext;
use crate::model::{Method, UseForm};
use crate::runtime::ClassRef;

/// Whether the system may send the method: a callback of one of its protocols, or one of its own methods.
pub fn system_may_send<'a>(context: &ProcessContext<'_, 'a>, class: ClassRef<'a>, method: &Method) -> bool {
    let (process, Method { side, selector, .. }) = (context.process, method);
    process.system.built_in.is_protocol_method(*side, selector)
        || process.ancestry(class).any(|class| process.system_implements(class, *side, selector))
}

/// What a use says of its selector, in words that are no surer than its form.
pub fn use_phrase(form: UseForm) -> &'static str {
    match form {
        UseForm::Send => "is sent",
        UseForm::Binary => "is referred to",
        UseForm::Selector | UseForm::Dot | UseForm::Swift | UseForm::String => "may be sent",
    }
}

/// The code in which a search for senders has looked, to complete "no …" in a note.
pub fn searched_code(context: &ProcessContext<'_, '_>) -> &'static str {
    if context.process.link.program.unseen.is_empty() { "linked code" } else { "code that was read" }
}
