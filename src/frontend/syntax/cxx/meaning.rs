//! Answers the parser of bodies, which asks whether a name is a type, a variable or a function.

use std::sync::Arc;

use super::declarations::Class;
use super::lookup::{Lookup, innermost};
use super::{Declared, Entity, VariableDeclaration};
use crate::catalog::standard_library;
use crate::frontend::syntax::body::{Callable, CxxNames, Dialect, Meaning};
use crate::frontend::syntax::cxx_type::CxxType;
use crate::frontend::syntax::declarator::is_builtin_type;
use crate::model::Name;
use crate::model::body::{Expr, Statement};
use crate::source::Place;

impl CxxNames for Lookup<'_, '_> {
    fn meaning(&self, path: &[&str]) -> Option<Meaning> {
        if let [name] = path {
            let own_type =
                self.class.as_ref().filter(|_| *name == "this").map(|class| CxxType::named(&[&class.name]));
            let parameter = || {
                self.parameters
                    .iter()
                    .find(|(parameter, _)| parameter == name)
                    .map(|(_, declared)| declared.clone())
            };
            if let Some(declared) = own_type.or_else(parameter) {
                return Some(Meaning::Variable((*name).into(), declared));
            }
        }
        let (found, class) = if path[0] == "std" { (Vec::new(), None) } else { self.find(path) };
        let resolved = self.resolve(&CxxType::named(path));
        match resolved.standard_name() {
            Some(name) if standard_library().type_named(&name).is_some() && !name.ends_with("::now") => {
                Some(Meaning::Type(resolved))
            }
            Some(name) => Some(Meaning::Function(Callable::named(format!("std::{name}")))),
            None => self.meaning_of(&found, class.as_ref(), path),
        }
    }

    fn member(&self, of: &CxxType, name: &str) -> Option<Meaning> {
        if let Some(standard) = self.resolve(of).standard_name() {
            return Some(Meaning::Function(Callable::named(format!("std::{standard}::{name}"))));
        }
        let (members, class) = self.member_of(&self.class_of(of)?, name)?;
        self.meaning_of(&members, Some(&class), &[name])
            .filter(|meaning| !matches!(meaning, Meaning::Type(_)))
    }

    fn constructor(&self, of: &CxxType, count: usize) -> Option<Callable> {
        if let Some(name) = of.standard_name() {
            // Without arguments, a standard type starts no thread and opens no file.
            return (count > 0).then(|| Callable::named(format!("std::{name}")));
        }
        let Some(class) = self.class_at(&of.path) else {
            let is_unknown_class =
                !is_builtin_type(of.name()) && !of.is_named_like_c() && !self.is_enumeration(of);
            return (count > 0 && is_unknown_class).then(|| Callable::named(of.name()));
        };
        let constructors = class.constructors(self.unit);
        let is_written = constructors.iter().any(|it| !it.is_defaulted && it.arity.contains(&count));
        let within = Self::in_class(self.unit, class.clone());
        let has_work = |field: &Arc<VariableDeclaration<'_>>| {
            !field.value.is_empty()
                || (!field.declared.is_indirect && within.class_of(&field.declared).is_some())
        };
        let is_implicit =
            || count == 0 && (!class.bases.is_empty() || class.fields(self.unit).iter().any(has_work));
        let arities = constructors.iter().map(|it| it.arity.clone()).collect();
        (is_written || is_implicit()).then(|| Callable { arities, ..Callable::named(class.name.clone()) })
    }

    fn resolve(&self, written: &CxxType) -> CxxType {
        self.resolve_type(written)
    }
}

impl<'s> Lookup<'_, 's> {
    fn meaning_of(
        &self,
        found: &[Declared<'s>],
        class: Option<&Arc<Class<'s>>>,
        path: &[&str],
    ) -> Option<Meaning> {
        let first = found.iter().find(|it| matches!(it.entity, Entity::Class(_))).or(found.first())?;
        let within = class.map_or_else(
            || Self::in_namespace(self.unit, first.namespace.clone()),
            |class| Self::in_class(self.unit, class.clone()),
        );
        let qualified = |outer: &str| {
            if outer.is_empty() { first.name.clone() } else { Name::joined(&[outer, "::", &first.name]) }
        };
        let owner = class.map(|class| class.name.as_str());
        Some(match &first.entity {
            Entity::Class(_) | Entity::Alias(_) => Meaning::Type(self.resolve(&CxxType::named(path))),
            Entity::Variable(variable) if class.is_some() && !variable.has("static") => {
                Meaning::Field(within.resolve(&variable.declared))
            }
            Entity::Variable(variable) => Meaning::Variable(
                qualified(owner.unwrap_or_default()),
                within.type_of_variable(&variable.declared, &variable.value),
            ),
            Entity::Function(function) => {
                let overloads = found
                    .iter()
                    .filter(|it| it.namespace == first.namespace)
                    .filter_map(|it| it.entity.function());
                Meaning::Function(Callable {
                    name: qualified(owner.unwrap_or(innermost(&first.namespace))),
                    arities: overloads.map(|overload| overload.arity.clone()).collect(),
                    returns: Some(within.resolve(&function.returns)),
                })
            }
            Entity::Enumeration | Entity::VariableOrFunction(_) | Entity::UsedNamespace => return None,
        })
    }
}

impl Dialect for Lookup<'_, '_> {
    fn original(&self, place: Place) -> Place {
        self.unit.dialect().original(place)
    }

    fn expr(&self, expr: Expr) -> Expr {
        self.unit.dialect().expr(expr)
    }

    fn statements(&self, statements: Vec<Statement>) -> Vec<Statement> {
        self.unit.dialect().statements(statements)
    }

    fn cxx_names(&self) -> Option<&dyn CxxNames> {
        self.unit.is_cxx().then_some(self)
    }
}
