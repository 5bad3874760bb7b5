//! The `_class_t` or `_category_t` that clang emits for an `@implementation`.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::interfaces::Interfaces;
use super::parse::{DeclaredProperty, Implementation, Interface, InterfaceKind};
use super::summary::Subject;
use super::translation::Translation;
use crate::catalog::SystemTable;
use crate::model::{Category, Class, Members, Method, Name, NonLazy, Side, Types, Unit, Variable};

pub struct Emitter<'a, 's> {
    pub translation: &'a Translation<'s>,
    pub interfaces: Interfaces<'a, 's>,
    pub system: &'static SystemTable,
}

impl Emitter<'_, '_> {
    pub fn emit(&mut self, mut implementation: Implementation, unit: &mut Unit) {
        if let Some(class) = self.translation.class_of_alias(&implementation.name) {
            implementation.name = class.clone();
        }
        match implementation.category.take() {
            None => unit.classes.push(self.class(implementation)),
            Some(name) => unit.categories.extend(self.category(implementation, name)),
        }
    }

    fn class(&mut self, mut implementation: Implementation) -> Class {
        let declared = self.interfaces.of_implemented(&implementation.name);
        let superclass =
            declared.first().and_then(|first| first.superclass.clone()).or(implementation.superclass.take());
        let mut members = self.members(&mut implementation, &declared, &declared);
        let mut ivars: Vec<Variable> =
            declared.iter().flat_map(|interface| &interface.ivars).cloned().collect();
        ivars.append(&mut implementation.ivars);
        self.synthesize(&implementation, &declared, superclass.as_ref(), &mut members, &mut ivars);
        let runtime_name = declared.first().and_then(|first| first.runtime_name.clone());
        Class {
            source_name: runtime_name.as_ref().map(|_| implementation.name.clone()),
            name: runtime_name.unwrap_or(implementation.name),
            superclass: superclass.map(|name| self.runtime_name(name)),
            place: implementation.place,
            members,
            ivars,
            swift: None,
        }
    }

    /// Clang emits nothing for a category without methods, protocols or properties.
    fn category(&mut self, mut implementation: Implementation, name: Name) -> Option<Category> {
        let class = self.interfaces.of(Subject::Class(&implementation.name));
        let declared = self.interfaces.of(Subject::Category(&implementation.name, &name));
        let mut members = self.members(&mut implementation, &declared, &class);
        members.properties =
            merged_properties(&declared).into_iter().map(|declared| declared.property).collect();
        if !members.protocols.is_empty() {
            let protocols = self.interfaces.protocols(&declared);
            let selectors = declared_selectors(&protocols, |_| true);
            for method in &mut members.methods {
                method.is_from_protocol = selectors.contains(&(method.side, &method.selector));
            }
        }
        let is_empty =
            members.methods.is_empty() && members.protocols.is_empty() && members.properties.is_empty();
        (!is_empty).then(|| Category {
            class: self.runtime_name(implementation.name),
            name,
            place: implementation.place,
            members,
        })
    }

    fn runtime_name(&mut self, written: Name) -> Name {
        let name = self.translation.class_of_alias(&written).cloned().unwrap_or(written);
        self.interfaces
            .of(Subject::Class(&name))
            .first()
            .and_then(|first| first.runtime_name.clone())
            .unwrap_or(name)
    }

    /// The written methods and the protocols. `declared` are the implementation's own interfaces.
    fn members(
        &mut self,
        implementation: &mut Implementation,
        declared: &[Arc<Interface>],
        class: &[Arc<Interface>],
    ) -> Members {
        let direct = declared_selectors(declared, |is_direct| is_direct);
        let inherited =
            implementation.has_direct_members.then(|| self.all_declarations(&implementation.name));
        let inherited = inherited
            .as_ref()
            .map(|(found, outside)| (declared_selectors(found, |_| true), outside.as_deref()));
        let is_new = |method: &Method| {
            inherited.as_ref().is_some_and(|(selectors, outside)| {
                !selectors.contains(&(method.side, &method.selector))
                    && !self.is_in_system(*outside, method.side, &method.selector)
                    && !self.system.is_protocol_method(method.side, &method.selector)
                    && !(outside.is_some() && (method.is_load() || method.is_initialize()))
            })
        };
        let mut members =
            Members { methods: Vec::with_capacity(implementation.methods.len()), ..Members::default() };
        for (method, is_marked) in std::mem::take(&mut implementation.methods) {
            let is_direct = is_marked || direct.contains(&(method.side, &method.selector)) || is_new(&method);
            if is_direct { members.direct_methods.push(method) } else { members.methods.push(method) }
        }
        let mut adopted = FxHashSet::default();
        let protocols = declared.iter().flat_map(|interface| &interface.protocols);
        members.protocols = protocols.filter(|name| adopted.insert(*name)).cloned().collect();
        members.nonlazy = if members.load().is_some() {
            Some(NonLazy::Load)
        } else if members.direct_methods.iter().any(Method::is_load) {
            Some(NonLazy::DirectLoad)
        } else {
            (implementation.is_nonlazy || class.iter().any(|interface| interface.is_nonlazy))
                .then_some(NonLazy::Attribute)
        };
        members
    }

    /// Whatever can declare a method of `class`, and its first superclass that no header declares.
    fn all_declarations(&mut self, class: &Name) -> (Vec<Arc<Interface>>, Option<Name>) {
        let (mut found, outside) = self.interfaces.lineage(Some(class.clone()));
        let classes = found
            .iter()
            .filter(|interface| interface.kind == InterfaceKind::Class)
            .map(|interface| interface.name.clone());
        for name in classes.chain(outside.clone()).chain(["NSObject".into()]).collect::<Vec<_>>() {
            found.extend(self.interfaces.of(Subject::CategoriesOf(&name)));
        }
        let protocols = self.interfaces.protocols(&found);
        found.extend(protocols);
        (found, outside)
    }

    /// Whether a class from outside the project has a method. One that is not known is an `NSObject`.
    fn is_in_system(&self, class: Option<&str>, side: Side, selector: &str) -> bool {
        let first = class.and_then(|name| self.system.class(name).or_else(|| self.system.class("NSObject")));
        let mut lineage = std::iter::successors(first, |class| self.system.class(class.superclass()?));
        lineage.any(|class| class.implements(side, selector))
    }

    /// Adds the properties, and the accessors and ivars of clang's `DefaultSynthesizeProperties`.
    fn synthesize(
        &mut self,
        implementation: &Implementation,
        declared: &[Arc<Interface>],
        superclass: Option<&Name>,
        members: &mut Members,
        ivars: &mut Vec<Variable>,
    ) {
        let mut properties = merged_properties(declared);
        let explicit: FxHashMap<&Name, &Name> =
            implementation.synthesized.iter().map(|(name, ivar)| (name, ivar)).collect();
        if properties.is_empty() && explicit.is_empty() {
            return;
        }
        let (mut inherited, outside) = self.interfaces.lineage(superclass.cloned());
        let protocols = self.interfaces.protocols(&inherited);
        inherited.extend(protocols);
        let own: FxHashSet<Name> = properties.iter().map(|declared| declared.property.name.clone()).collect();
        if explicit.keys().any(|name| !own.contains(*name)) {
            let elsewhere =
                merged_properties(&[self.interfaces.protocols(declared), inherited.clone()].concat());
            let is_wanted = |name: &Name| explicit.contains_key(name) && !own.contains(name);
            properties.extend(elsewhere.into_iter().filter(|declared| is_wanted(&declared.property.name)));
        }
        let provided =
            inherited.iter().flat_map(|interface| &interface.properties).map(|declared| &declared.property);
        let provided =
            provided.filter(|property| property.side == Side::Instance).map(|property| &property.name);
        let not_implicit: FxHashSet<&Name> = provided.chain(&implementation.dynamic).collect();
        let written = members
            .methods
            .iter()
            .chain(&members.direct_methods)
            .filter(|method| method.side == Side::Instance);
        let mut defined: FxHashSet<Name> = written.map(|method| method.selector.clone()).collect();
        let mut ivar_names: FxHashSet<Name> = ivars.iter().map(|ivar| ivar.name.clone()).collect();
        for DeclaredProperty { property, spelled_type, is_direct } in properties {
            let ivar = match explicit.get(&property.name) {
                _ if property.side == Side::Class => None,
                Some(ivar) => Some((*ivar).clone()),
                None if not_implicit.contains(&property.name) => None,
                None if defined.contains(&property.getter)
                    && property.setter.iter().all(|setter| defined.contains(setter)) =>
                {
                    None
                }
                None if self.is_in_system(outside.as_deref(), Side::Instance, &property.getter) => None,
                None => Some(Name::from_iter(["_", property.name.as_str()])),
            };
            if let Some(name) = ivar {
                let setter = property
                    .setter
                    .clone()
                    .map(|setter| (setter, Name::from_iter(["(void)", spelled_type.as_str()])));
                let accessors = std::iter::once((property.getter.clone(), spelled_type)).chain(setter);
                let missing = accessors.filter(|(selector, _)| defined.insert(selector.clone())).map(
                    |(selector, types)| Method {
                        is_synthesized: true,
                        types: Types::Spelled(types),
                        ..Method::new(Side::Instance, selector, property.place)
                    },
                );
                if is_direct {
                    members.direct_methods.extend(missing)
                } else {
                    members.methods.extend(missing)
                }
                ivars.extend(
                    ivar_names
                        .insert(name.clone())
                        .then(|| Variable { name, type_name: property.type_name.clone() }),
                );
            }
            members.properties.push(property);
        }
    }
}

/// Each property once. It is read-only only if all its declarations say so.
fn merged_properties(interfaces: &[Arc<Interface>]) -> Vec<DeclaredProperty> {
    let mut merged: Vec<DeclaredProperty> = Vec::new();
    let mut positions = FxHashMap::default();
    for declared in interfaces.iter().flat_map(|interface| &interface.properties) {
        let position =
            *positions.entry((declared.property.side, &declared.property.name)).or_insert(merged.len());
        match merged.get_mut(position) {
            Some(first) if first.property.setter.is_none() => {
                first.property.setter.clone_from(&declared.property.setter)
            }
            Some(_) => {}
            None => merged.push(declared.clone()),
        }
    }
    merged
}

/// The methods and accessors that interfaces declare, chosen by whether they are direct.
fn declared_selectors(
    interfaces: &[Arc<Interface>],
    is_wanted: impl Fn(bool) -> bool,
) -> FxHashSet<(Side, &Name)> {
    let mut selectors = FxHashSet::default();
    for interface in interfaces {
        selectors.extend(
            interface
                .methods
                .iter()
                .filter(|method| is_wanted(method.is_direct))
                .map(|method| (method.side, &method.selector)),
        );
        for DeclaredProperty { property, .. } in
            interface.properties.iter().filter(|declared| is_wanted(declared.is_direct))
        {
            selectors.extend(
                std::iter::once(&property.getter)
                    .chain(&property.setter)
                    .map(|selector| (property.side, selector)),
            );
        }
    }
    selectors
}
