//! Whether two definitions of a method do the same.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxBuildHasher;

use super::context::ProcessContext;
use crate::analysis::Evidence;
use crate::link::Object;
use crate::model::body::Expr;
use crate::model::{Method, OrderedSet, Types};
use crate::runtime::Definition;

pub fn have_one_body<'a>(context: &ProcessContext<'_, 'a>, a: Definition<'a>, b: Definition<'a>) -> bool {
    let has_one_convention =
        type_difference(a, b).is_none_or(|(a, b)| without_classes(a) == without_classes(b));
    let digest = |it: Definition<'a>| {
        body_digest(
            context.evidence,
            &context.process.link.objects[context.process.object_of(it.holder)],
            it.method,
        )
    };
    has_one_convention && digest(a).is_some_and(|first| digest(b) == Some(first))
}

/// The types of both definitions, where they can be compared and differ.
pub fn type_difference<'a>(winner: Definition<'a>, loser: Definition<'a>) -> Option<(&'a str, &'a str)> {
    match (&winner.method.types, &loser.method.types) {
        (Types::Spelled(a), Types::Spelled(b)) | (Types::Encoded(a), Types::Encoded(b)) if a != b => {
            Some((a, b))
        }
        _ => None,
    }
}

/// Writes each object type as `id`, since all objects are passed alike.
fn without_classes(types: &str) -> String {
    static OBJECT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\((instancetype|[A-Z][[:word:]]+ ?(<[^()]*>)? ?\*)\)").expect("the pattern is valid")
    });
    OBJECT.replace_all(types, "(id)").into_owned()
}

/// A hash of a method's body, and of the static functions and constants that it reaches. Another file may have
/// the same names for other things. `None` if any of them cannot be read.
pub fn body_digest(evidence: Evidence<'_>, object: &Object<'_>, method: &Method) -> Option<u64> {
    if let Some(locked) = evidence.locked_body(object, method.body?) {
        return locked.digest;
    }
    let functions = object.unit.functions.iter().filter(|it| it.is_static).map(|it| (&it.name, it.body));
    let constants =
        object.unit.globals.iter().filter(|it| it.is_static).map(|it| (&it.variable.name, it.initial));
    let statics = functions.chain(constants);

    let mut bodies = OrderedSet::from_iter([method.body?]);
    let mut digests = Vec::new();
    while let Some(id) = bodies.get_index(digests.len()) {
        let body = evidence.code.body(object.id, *id).filter(|body| body.digest != 0)?;
        digests.push(body.digest);
        body.walk(&mut |expr| {
            if let Expr::Name(name, _) = expr {
                bodies
                    .extend(statics.clone().filter(|(known, _)| *known == name).filter_map(|(_, body)| body));
            }
        });
    }
    Some(FxBuildHasher.hash_one(digests))
}
