//! Finds the declarations of a C++ name from one place: in a namespace, and perhaps in a class.

use std::sync::Arc;

use super::declarations::Class;
use super::{Declared, Entity, Surroundings};
use crate::catalog::standard_library;
use crate::frontend::syntax::Token;
use crate::frontend::syntax::cxx_type::CxxType;
use crate::frontend::syntax::declarator::is_builtin_type;
use crate::model::Name;

/// The most aliases that are followed for one type. The bound also ends a cycle.
const MAX_ALIASES: usize = 16;
/// The most base classes that are searched for a member.
const MAX_BASES: usize = 64;

#[derive(Clone)]
pub struct Lookup<'a, 's> {
    pub unit: &'a dyn Surroundings<'s>,
    pub namespace: Name,
    /// The class whose member is being read.
    pub class: Option<Arc<Class<'s>>>,
    pub parameters: Vec<(Name, CxxType)>,
}

impl<'a, 's> Lookup<'a, 's> {
    pub fn in_namespace(unit: &'a dyn Surroundings<'s>, namespace: Name) -> Self {
        Self { unit, namespace, class: None, parameters: Vec::new() }
    }

    pub fn in_class(unit: &'a dyn Surroundings<'s>, class: Arc<Class<'s>>) -> Self {
        Self { class: Some(class.clone()), ..Self::in_namespace(unit, class.namespace.clone()) }
    }

    /// The place of a member that is defined outside its class. It stays this one if `owner` is no known class.
    pub fn in_owner(self, owner: &CxxType) -> Self {
        match self.class_of(owner) {
            Some(class) => Self::in_class(self.unit, class),
            None if owner.path.is_empty() => self,
            None => {
                Self::in_namespace(self.unit, Name::joined(&[&self.namespace, "::", &owner.path.join("::")]))
            }
        }
    }

    pub fn class_of(&self, written: &CxxType) -> Option<Arc<Class<'s>>> {
        self.class_at(&self.resolve_type(written).path)
    }

    pub fn is_enumeration(&self, resolved: &CxxType) -> bool {
        self.find(&resolved.path).0.iter().any(|it| matches!(it.entity, Entity::Enumeration))
    }

    /// The class that a call means by this name, which may be a nested one.
    pub fn class_called(&self, name: &str) -> Option<Arc<Class<'s>>> {
        self.class_at(&[name]).or_else(|| self.unit.index().nested.lock().get(name).cloned())
    }

    /// The declarations that a name may mean, nearest first, and the class that they are members of.
    pub fn find(&self, path: &[impl AsRef<str>]) -> (Vec<Declared<'s>>, Option<Arc<Class<'s>>>) {
        let Some((name, qualifier)) = path.split_last() else { return (Vec::new(), None) };
        let name = name.as_ref();
        let Some(last_qualifier) = qualifier.last().map(AsRef::as_ref) else {
            let member = self
                .class
                .as_ref()
                .filter(|class| class.name != name)
                .and_then(|class| self.member_of(class, name));
            return member
                .map_or_else(|| (self.visible(name), None), |(members, class)| (members, Some(class)));
        };
        match self.class_at(qualifier).and_then(|class| self.member_of(&class, name)) {
            Some((members, class)) => (members, Some(class)),
            None => {
                let mut found = self.at_file_scope(name);
                found.retain(|declared| innermost(&declared.namespace) == last_qualifier);
                (found, None)
            }
        }
    }

    pub(super) fn class_at(&self, path: &[impl AsRef<str>]) -> Option<Arc<Class<'s>>> {
        let (name, qualifier) = path.split_last()?;
        if path.len() > MAX_ALIASES || path[0].as_ref() == "std" || is_builtin_type(name.as_ref()) {
            return None;
        }
        if let Some(own) =
            self.class.as_ref().filter(|class| qualifier.is_empty() && class.name == name.as_ref())
        {
            return Some(own.clone());
        }
        let (found, outer) = self.find(path);
        let class = found
            .into_iter()
            .find_map(|it| if let Entity::Class(class) = it.entity { Some(class) } else { None })?;
        if outer.is_some() {
            self.unit.index().nested.lock().entry(class.name.clone()).or_insert_with(|| class.clone());
        }
        Some(class)
    }

    fn at_file_scope(&self, name: &str) -> Vec<Declared<'s>> {
        self.unit.index().own.named(name).cloned().chain(self.unit.in_headers(name)).collect()
    }

    /// What an unqualified name means at file scope. A type may come from any namespace, since a header may have
    /// brought it into view.
    fn visible(&self, name: &str) -> Vec<Declared<'s>> {
        let (own, mut found) = (&self.unit.index().own, self.at_file_scope(name));
        let is_used = |namespace: &str| {
            own.named(innermost(namespace)).any(|it| matches!(it.entity, Entity::UsedNamespace))
        };
        let is_around = |namespace: &str| {
            namespace.is_empty() || self.namespace.split("::").any(|part| part == innermost(namespace))
        };
        let is_visible =
            |declared: &Declared<'s>| is_around(&declared.namespace) || is_used(&declared.namespace);
        found.retain(|it| match it.entity {
            Entity::UsedNamespace | Entity::VariableOrFunction(_) => false,
            Entity::Class(_) | Entity::Enumeration | Entity::Alias(_) => true,
            Entity::Function(_) | Entity::Variable(_) => is_visible(it),
        });
        found.sort_by_key(|it| (!is_visible(it), std::cmp::Reverse(it.namespace.len())));
        found
    }

    /// The members with a name, from the class or from the nearest base class that has any.
    pub(super) fn member_of(
        &self,
        class: &Arc<Class<'s>>,
        name: &str,
    ) -> Option<(Vec<Declared<'s>>, Arc<Class<'s>>)> {
        let mut classes = vec![class.clone()];
        for next in 0..MAX_BASES {
            let class = classes.get(next)?.clone();
            let members: Vec<_> =
                class.members(self.unit).named(name).filter(|_| class.name != name).cloned().collect();
            if !members.is_empty() {
                return Some((members, class));
            }
            // Only file-scope names are tried for a base, so that a cycle of bases cannot recurse.
            let base = |base: &CxxType| {
                Self::in_namespace(self.unit, class.namespace.clone())
                    .visible(base.name())
                    .into_iter()
                    .find_map(|it| match it.entity {
                        Entity::Class(base) if base.place != class.place => Some(base),
                        _ => None,
                    })
            };
            classes.extend(class.bases.iter().filter_map(base));
        }
        None
    }

    /// The same path with `std` in front, where the code can leave that out.
    fn standard_path(&self, path: &[Name]) -> Option<Vec<Name>> {
        let (first, library) = (path.first()?, standard_library());
        let is_listed = || {
            library.is_namespace(first)
                || library.made_by(first).is_some()
                || library.type_named(first).is_some()
                || first == "async"
        };
        let uses_std =
            || self.unit.index().own.named("std").next().is_some() || !self.unit.in_headers("std").is_empty();
        (first != "std" && !is_builtin_type(first) && is_listed() && uses_std())
            .then(|| [&["std".into()], path].concat())
    }

    fn is_standard_type(&self, written: &CxxType) -> bool {
        self.resolve_type(written)
            .standard_name()
            .is_some_and(|name| standard_library().type_named(&name).is_some())
    }

    /// The declared type of a global or, for `auto x = new T`, that of what it is given.
    pub fn type_of_variable(&self, declared: &CxxType, value: &[Token<'s>]) -> CxxType {
        let type_end = value
            .iter()
            .position(|token| token.is(b'(') || token.is(b'{') || token.is_unlexed())
            .unwrap_or(value.len());
        let is_new = value.get(1).is_some_and(|token| token.text == "new");
        let written =
            CxxType { is_indirect: is_new || declared.is_indirect, ..CxxType::parse(value, 0..type_end) };
        let pointer = written.standard_name().and_then(|name| standard_library().made_by(&name));
        self.resolve_type(&match pointer {
            _ if !declared.is_auto() => declared.clone(),
            Some(pointer) => CxxType { arguments: written.arguments, ..CxxType::named(&["std", pointer]) },
            None if is_new || self.class_of(&written).is_some() || self.is_standard_type(&written) => written,
            None => CxxType::default(),
        })
    }

    /// A type with its aliases followed, and with `std` in front where the code left that out.
    pub fn resolve_type(&self, written: &CxxType) -> CxxType {
        let mut resolved = written.clone();
        for _ in 0..MAX_ALIASES {
            if resolved.path.first().is_none_or(|first| first == "std" || is_builtin_type(first)) {
                break;
            }
            let alias = |path: &[Name]| match self.find(path).0.into_iter().next()?.entity {
                Entity::Alias(meant) => Some(meant),
                _ => None,
            };
            if let Some(meant) = alias(&resolved.path) {
                let arguments = if meant.arguments.is_empty() { resolved.arguments } else { meant.arguments };
                let (is_indirect, is_array) =
                    (resolved.is_indirect || meant.is_indirect, resolved.is_array || meant.is_array);
                resolved = CxxType { path: meant.path, arguments, is_indirect, is_array, ..resolved };
            } else if let Some(meant) =
                (resolved.path.len() > 1).then(|| alias(&resolved.path[..1])).flatten()
            {
                resolved.path.splice(..1, meant.path);
            } else {
                let standard =
                    self.standard_path(&resolved.path).filter(|_| self.find(&resolved.path).0.is_empty());
                resolved.path = standard.unwrap_or(resolved.path);
                break;
            }
        }
        resolved
    }
}

pub(super) fn innermost(namespace: &str) -> &str {
    namespace.rsplit("::").next().unwrap_or(namespace)
}
