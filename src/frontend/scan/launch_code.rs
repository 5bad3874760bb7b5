//! Parses a unit's launch code while the unit is scanned. Units are scanned on every thread, but the tracer runs on one.

use rustc_hash::FxHashMap;

use crate::model::body::{Body, Expr};
use crate::model::{BodyId, Method, Unit};

pub fn has_launch_code(unit: &Unit) -> bool {
    !unit.initializers.is_empty() || methods(unit).any(is_launch_method)
}

/// Calls `parse` for each body of launch code, then for the unit's own methods and functions that those name.
/// Going deeper would mostly parse bodies that the tracer never reaches.
pub fn parse_ahead<'b>(unit: &Unit, parse: impl Fn(BodyId) -> Option<&'b Body>) {
    let of_methods = methods(unit).map(|method| (method.selector.as_str(), method.body));
    let of_functions = unit.functions.iter().map(|function| (function.name.as_str(), function.body));
    let mut unnamed: FxHashMap<_, _> = of_methods.chain(of_functions).collect();

    let of_initializers = unit.initializers.iter().map(|initializer| initializer.body);
    let of_launch_methods = methods(unit).filter(|method| is_launch_method(method)).map(|method| method.body);
    for body in of_initializers.chain(of_launch_methods).flatten().filter_map(&parse) {
        body.walk(&mut |expr| {
            if let Expr::Name(name, _) | Expr::Selector(name) | Expr::Send { selector: name, .. } = expr {
                unnamed.remove(name.as_str()).flatten().and_then(&parse);
            }
        });
    }
}

fn is_launch_method(method: &Method) -> bool {
    method.is_load() || method.is_initialize()
}

fn methods(unit: &Unit) -> impl Iterator<Item = &Method> {
    let of_classes = unit.classes.iter().map(|class| &class.members);
    of_classes
        .chain(unit.categories.iter().map(|category| &category.members))
        .flat_map(|members| &members.methods)
}
