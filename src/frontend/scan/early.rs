//! The bodies that launch code is likely to run, parsed while the unit is first scanned. With them, few
//! units need their tokens and macros again.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::files::Files;
use super::headers::FEW_HEADERS;
use super::parse::BodyTokens;
use super::summary::Key;
use super::translation::Translation;
use crate::model::body::{Body, Expr};
use crate::model::{BodyId, Method, Unit};
use crate::source::FileId;

pub struct Early {
    /// Sorted.
    bodies: Box<[(BodyId, Body)]>,
    /// The unit's own headers, where they are few and nothing else in it defines inline functions.
    headers: Option<Box<[FileId]>>,
}

/// What a body can name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Symbol<'u> {
    Method { class: &'u str, selector: &'u str },
    Function(&'u str),
    Variable(&'u str),
}

/// A body, and the class that `self` means in it.
type Guess<'u> = (Option<BodyId>, Option<&'u str>);

impl Early {
    /// `None` for a unit without launch code. A body past a limit ends the guessing, and reports nothing.
    pub fn new(unit: &Unit, translation: &Translation<'_>, located: &[BodyTokens]) -> Option<Box<Self>> {
        let roots = methods(unit).filter(|(_, method)| method.is_load() || method.is_initialize());
        let mut pending: Vec<Guess<'_>> = roots.map(|(class, method)| (method.body, Some(class))).collect();
        pending.extend(unit.initializers.iter().map(|initializer| (initializer.body, None)));
        if pending.is_empty() {
            return None;
        }
        let (mut bodies, mut is_parsed) = (Vec::new(), vec![false; located.len()]);
        let (methods, others) = (LazyCell::new(|| method_symbols(unit)), LazyCell::new(|| c_symbols(unit)));
        while let Some((id, class)) = pending.pop() {
            let is_new = |id: &BodyId| !std::mem::replace(&mut is_parsed[id.0 as usize], true);
            let Some(id) = id.filter(is_new) else { continue };
            let Ok(body) = translation.body(&translation.tokens, &located[id.0 as usize]) else { break };
            body.walk(&mut |expr| match named(expr, class) {
                Some(symbol @ Symbol::Method { .. }) => pending.extend(methods.get(&symbol)),
                Some(symbol) => pending.extend(others.get(&symbol)),
                None => {}
            });
            bodies.push((id, body));
        }
        bodies.sort_unstable_by_key(|(id, _)| id.0);
        let visits = &translation.own.preprocessed.headers.visits;
        let headers = (visits.len() <= FEW_HEADERS && translation.records.is_empty())
            .then(|| visits.iter().map(|visit| visit.file.id()).collect());
        Some(Box::new(Self { bodies: bodies.drain(..).collect(), headers }))
    }

    pub fn body(&self, id: BodyId) -> Option<&Body> {
        Some(&self.bodies[self.bodies.binary_search_by_key(&id.0, |(id, _)| id.0).ok()?].1)
    }

    /// Whether the unit, its prefix aside, is sure to see no such inline function or C++ class.
    pub fn lacks(&self, definition: Key, files: Files<'_>) -> bool {
        let defines = |id: &FileId| files.open(*id).is_ok_and(|file| file.may_define(definition));
        self.headers.as_ref().is_some_and(|headers| !headers.iter().any(defines))
    }
}

fn methods(unit: &Unit) -> impl Iterator<Item = (&str, &Method)> {
    let classes = unit.classes.iter().map(|class| (&class.name, &class.members));
    let holders = classes.chain(unit.categories.iter().map(|category| (&category.class, &category.members)));
    holders.flat_map(|(class, members)| members.methods.iter().map(|method| (class.as_str(), method)))
}

fn method_symbols(unit: &Unit) -> FxHashMap<Symbol<'_>, Guess<'_>> {
    let written: Vec<_> = methods(unit).filter(|(_, method)| method.body.is_some()).collect();
    let entries = written.into_iter();
    entries
        .map(|(class, it)| (Symbol::Method { class, selector: &it.selector }, (it.body, Some(class))))
        .collect()
}

fn c_symbols(unit: &Unit) -> FxHashMap<Symbol<'_>, Guess<'_>> {
    let functions = unit.functions.iter().map(|it| (Symbol::Function(&it.name), (it.body, None)));
    let variables = unit.globals.iter().map(|it| (Symbol::Variable(&it.variable.name), (it.initial, None)));
    functions.chain(variables).collect()
}

fn named<'e>(expr: &'e Expr, own_class: Option<&'e str>) -> Option<Symbol<'e>> {
    match expr {
        Expr::Name(name, _) => Some(Symbol::Variable(name)),
        Expr::Call { callee, .. } => Some(Symbol::Function(first_name(callee)?)),
        Expr::Send { receiver, selector, .. } | Expr::Dot { base: receiver, name: selector, .. } => {
            let name = first_name(receiver)?;
            Some(Symbol::Method { class: if name == "self" { own_class? } else { name }, selector })
        }
        _ => None,
    }
}

/// The name that a chain of sends starts from. After `alloc`, `new` or `shared`, it still tells the class.
fn first_name(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Name(name, _) => Some(name),
        Expr::Send { receiver, .. } => first_name(receiver),
        _ => None,
    }
}
