//! The function or method in which a place lies.

use crate::model::{BodyId, Category, Method, Unit};
use crate::source::{At, Place};

pub struct Enclosing<'a> {
    pub body: BodyId,
    /// The method with its category, if the body is of one.
    pub category_method: Option<(&'a Category, &'a Method)>,
}

/// The last body of the unit that starts before a place in the same file.
pub fn enclosing(unit: &Unit, place: Place) -> Option<Enclosing<'_>> {
    let in_categories = unit.categories.iter().flat_map(|category| {
        category
            .members
            .methods
            .iter()
            .map(move |method| (method.place, method.body, Some((category, method))))
    });
    let in_classes =
        unit.classes.iter().flat_map(|class| &class.members.methods).map(|it| (it.place, it.body));
    let functions = unit.functions.iter().map(|it| (it.place, it.body));
    let initializers = unit.initializers.iter().map(|it| (it.place, it.body));
    let others = in_classes.chain(functions).chain(initializers).map(|(start, body)| (start, body, None));

    let starts_before =
        |start: Place| start.file == place.file && start.at <= place.at && place.at != At::Unknown;
    let before =
        in_categories.chain(others).filter(|(start, body, _)| body.is_some() && starts_before(*start));
    let (_, body, category_method) = before.max_by_key(|(start, ..)| start.at)?;
    Some(Enclosing { body: body?, category_method })
}
