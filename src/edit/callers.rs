//! Who sends a selector, and which declarations each sender sees.

use super::codebase::{Codebase, Holder};
use super::declarations::ContainerKind;
use super::mentions::{Form, mentions};
use super::receivers::Receiver;
use crate::model::{Unit, UseForm};
use crate::query::MethodName;
use crate::source::extension;
use crate::view::callers::{CallerView, DeclarationView};

/// The places that may send the selector to the class, in path and line order.
pub fn callers(codebase: &Codebase<'_>, class: &str, method: &MethodName) -> Vec<CallerView> {
    let evidence = codebase.evidence;
    let is_related = |other: &str| codebase.are_related(class, other);
    let holders = codebase.holders(&method.selector).iter();
    let holders: Vec<_> =
        holders.filter(|it| is_related(it.class) && method.side.is_none_or(|side| side == it.side)).collect();
    let mut callers = Vec::new();
    for mention in mentions(codebase, &method.selector) {
        let form = match mention.form {
            Form::Dynamic => continue,
            _ if mention.assigns_to_getter(&method.selector) => continue,
            Form::Send | Form::SplitSend | Form::OddlySpaced => "message",
            Form::Selector => "@selector",
            Form::Dot(_) => "dot syntax",
            Form::String => "string",
            Form::MacroArgument => "macro argument",
        };
        let receiver = match mention.receiver {
            Receiver::Object(class, _) if is_related(class) || !codebase.is_class(class) => {
                Some(class.to_owned())
            }
            Receiver::Object(..) | Receiver::Struct => continue,
            Receiver::Unknown => None,
        };
        let mut seen: Vec<&Holder<'_>> = holders
            .iter()
            .copied()
            .filter(|it| codebase.sees(mention.file.written.id, it.place.file))
            .collect();
        seen.sort_by_key(|it| (it.class, it.category, it.kind == ContainerKind::Implementation));
        seen.dedup_by_key(|it| (it.class, it.category));
        let sees = seen
            .iter()
            .map(|it| DeclarationView { name: it.title(), location: evidence.sources.locate(it.place) });
        callers.push(CallerView {
            location: evidence.sources.locate(mention.place()),
            form,
            receiver,
            sees: sees.collect(),
        });
    }

    let is_foreign = |unit: &&Unit| {
        unit.selector_references.is_some() || extension(evidence.sources.path(unit.file)) == b"swift"
    };
    let units: Vec<&Unit> = evidence.facts.units.iter().filter(is_foreign).collect();
    for found in evidence.code.selector_uses(&units, &[method.selector.as_str()]).into_iter().flatten() {
        let form = if found.form == UseForm::Binary { "binary" } else { "Swift" };
        callers.push(CallerView {
            location: evidence.sources.locate(found.place),
            form,
            receiver: None,
            sees: Vec::new(),
        });
    }
    callers.sort_by(|a, b| a.location.cmp(&b.location));
    callers.dedup_by(|a, b| a.location == b.location);
    callers
}
