//! A unit's entries in `__mod_init_func`: constructors, then the initializers of C++ globals.

use rustc_hash::FxHashMap;

use super::Tokens;
use super::cxx::{Entity, Judge, Lookup, Surroundings, VariableDeclaration, Work};
use super::cxx_type::CxxType;
use super::declarator::is_macro_like;
use super::file_scope::{BodyTokens, Scope};
use crate::model::{BodyId, Global, Initializer, InitializerKind, Variable};

/// Lists the initializers of a unit's own `scope`, and adds their bodies to it.
pub fn initializers(unit: &dyn Surroundings<'_>, scope: &mut Scope) -> Vec<Initializer> {
    let mut constructors: Vec<_> =
        scope.functions.iter().filter_map(|found| Some((found.priority?, &found.function))).collect();
    constructors.sort_by_key(|(priority, _)| *priority);
    let constructors = constructors.into_iter().map(|(_, function)| Initializer {
        name: function.name.clone(),
        kind: InitializerKind::Constructor,
        may: false,
        place: function.place,
        body: function.body,
    });
    let mut initializers: Vec<_> = constructors.collect();
    if unit.is_cxx() {
        initializers.extend(cxx_globals(unit, scope));
    }
    initializers
}

fn cxx_globals(unit: &dyn Surroundings<'_>, scope: &mut Scope) -> Vec<Initializer> {
    // One macro can define several globals at one place.
    let own_name = |global: &Global| global.variable.name.rsplit("::").next().unwrap_or_default().to_owned();
    let positions: FxHashMap<_, usize> =
        scope.globals.iter().map(|global| (global.place, own_name(global))).zip(0..).collect();
    let (mut judge, mut initializers) = (Judge::default(), Vec::new());
    for (position, declared) in unit.index().own.all.iter().enumerate() {
        let lookup = Lookup::in_namespace(unit, declared.namespace.clone());
        let variable = match &declared.entity {
            Entity::Variable(variable) => variable,
            Entity::VariableOrFunction(variable) if is_given_a_value(&lookup, variable) => variable,
            _ => continue,
        };
        if variable.is_external() || variable.has("thread_local") || is_made_by_unknown_macro(variable) {
            continue;
        }
        let lookup = lookup.in_owner(&variable.owner.clone().unwrap_or_default());
        let construction = judge.construction(&lookup, variable);
        let work = construction.max(judge.destruction(&lookup, variable));
        if work == Work::None {
            continue;
        }
        let (name, place) = (variable.name.clone(), variable.place);
        let is_constructed_at_launch = construction == Work::Certain;
        match positions.get(&(place, name.to_string())) {
            Some(&known) => scope.globals[known].is_constructed_at_launch = is_constructed_at_launch,
            None => scope.globals.push(Global {
                variable: Variable { name: declared.name.clone(), type_name: None },
                is_static: variable.has("static"),
                is_constructed_at_launch,
                place,
                initial: None,
            }),
        }
        let (may, body) = (work == Work::Possible, Some(BodyId(scope.bodies.len() as u32)));
        scope.bodies.push(BodyTokens::Construction(position));
        initializers.push(Initializer { name, kind: InitializerKind::CxxGlobal, may, place, body });
    }
    initializers
}

/// Whether `name` in `T x(name)` is a variable or an enumerator.
fn is_given_a_value<'s>(lookup: &Lookup<'_, 's>, variable: &VariableDeclaration<'s>) -> bool {
    let first =
        variable.value.split_commas(1..variable.value.len().saturating_sub(1)).next().unwrap_or_default();
    let path = CxxType::parse(&variable.value, first).path;
    let means = |path: &[_], is_wanted: fn(&Entity<'s>) -> bool| {
        lookup.find(path).0.iter().any(|it| is_wanted(&it.entity))
    };
    means(&path, |it| matches!(it, Entity::Variable(_)))
        || means(&path[..path.len().saturating_sub(1)], |it| matches!(it, Entity::Enumeration))
        || (path.len() == 1
            && means(&path, |it| matches!(it, Entity::Function(_)))
            && !means(&path, |it| matches!(it, Entity::Class(_))))
}

/// Whether a macro from a missing header stands where the type should, so that this may be no variable at all.
fn is_made_by_unknown_macro(variable: &VariableDeclaration<'_>) -> bool {
    is_macro_like(variable.declared.name()) && variable.value.is_empty()
}
