//! The bodies that launch code is likely to run, parsed while the unit is first scanned. With them, few
//! units need their tokens and macros again.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::files::{Files, Slot};
use super::headers::FEW_HEADERS;
use super::parse::BodyTokens;
use super::summary::Key;
use super::translation::Translation;
use crate::model::body::{Body, Expr};
use crate::model::{BodyId, Method, Name, Unit};

pub struct Early {
    /// Sorted.
    bodies: Box<[(BodyId, Body)]>,
    /// The unit's own headers, where they are few and nothing else in it defines inline functions.
    headers: Option<Box<[Slot]>>,
}

/// The class of a method, and the name of a method, a function or a variable.
type Symbol<'u> = (Option<&'u str>, &'u str);

impl Early {
    /// `None` for a unit without launch code. A body past a limit is left to whoever asks for it.
    pub fn new(unit: &Unit, translation: &Translation<'_>, located: &[BodyTokens]) -> Option<Box<Self>> {
        let roots = methods(unit).filter(|(_, method)| method.is_load() || method.is_initialize());
        let mut pending: Vec<_> = roots.map(|(class, method)| (Some(class), method.body)).collect();
        pending.extend(unit.initializers.iter().map(|initializer| (None, initializer.body)));
        if pending.is_empty() {
            return None;
        }
        let (mut bodies, mut is_parsed) = (Vec::new(), vec![false; located.len()]);
        let symbols = LazyCell::new(|| symbols(unit));
        while let Some((class, id)) = pending.pop() {
            let Some(id) = id.filter(|id| !std::mem::replace(&mut is_parsed[id.0 as usize], true)) else {
                continue;
            };
            let Ok(body) = translation.body(&translation.tokens, &located[id.0 as usize]) else { continue };
            body.walk(&mut |expr| {
                pending.extend(named(expr, class).and_then(|it| symbols.get(&it).copied()))
            });
            bodies.push((id, body));
        }
        bodies.sort_unstable_by_key(|(id, _)| id.0);
        let visits = &translation.own.preprocessed.headers.visits;
        let headers = (visits.len() <= FEW_HEADERS && translation.records.is_empty())
            .then(|| visits.iter().map(|visit| visit.file.slot()).collect());
        Some(Box::new(Self { bodies: bodies.drain(..).collect(), headers }))
    }

    pub fn body(&self, id: BodyId) -> Option<&Body> {
        Some(&self.bodies[self.bodies.binary_search_by_key(&id.0, |(id, _)| id.0).ok()?].1)
    }

    /// Whether the unit, its prefix aside, is sure to see no such inline function or C++ class.
    pub fn lacks(&self, definition: Key, files: Files<'_>) -> bool {
        let defines = |slot: &Slot| files.open(*slot).is_ok_and(|file| file.may_define(definition));
        self.headers.as_ref().is_some_and(|headers| !headers.iter().any(defines))
    }
}

fn methods(unit: &Unit) -> impl Iterator<Item = (&str, &Method)> {
    let classes = unit.classes.iter().map(|class| (&class.name, &class.members));
    let holders = classes.chain(unit.categories.iter().map(|category| (&category.class, &category.members)));
    holders.flat_map(|(class, members)| members.methods.iter().map(|method| (class.as_str(), method)))
}

/// Each with its class, again, since that one outlives the body in which the symbol is named.
fn symbols(unit: &Unit) -> FxHashMap<Symbol<'_>, (Option<&str>, Option<BodyId>)> {
    let methods = methods(unit).map(|(class, method)| (Some(class), &method.selector, method.body));
    let functions = unit.functions.iter().map(|function| (None, &function.name, function.body));
    let globals = unit.globals.iter().map(|global| (None, &global.variable.name, global.initial));
    let all = methods.chain(functions).chain(globals).filter(|(.., body)| body.is_some());
    all.map(|(class, name, body)| ((class, name.as_str()), (class, body))).collect()
}

fn named<'e>(expr: &'e Expr, own_class: Option<&'e str>) -> Option<Symbol<'e>> {
    let method = |receiver: &'e Expr, selector: &'e Name| {
        let class = receiver.first_receiver()?;
        Some((Some(if class == "self" { own_class? } else { class }), selector.as_str()))
    };
    match expr {
        Expr::Name(name, _) if name != "self" => Some((None, name)),
        Expr::Send { receiver, selector, .. } => method(receiver, selector),
        Expr::Dot { base, name, .. } => method(base, name),
        _ => None,
    }
}
