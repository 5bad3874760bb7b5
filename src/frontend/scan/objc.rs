//! The `_class_t` or `_category_t` that clang emits for an `@implementation`.

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::interfaces::Interfaces;
use super::summary::Subject;
use super::translation_unit::TranslationUnit;
use crate::catalog::{SystemClass, SystemTable};
use crate::frontend::syntax::file_scope::{DeclaredProperty, Implementation, Interface, InterfaceKind};
use crate::model::{
    Category, Class, Members, Method, Name, OrderedMap, Property, Side, Types, Unit, Variable,
};

pub struct Emitter<'a, 's> {
    pub translation: &'a TranslationUnit<'s>,
    pub interfaces: Interfaces<'a, 's>,
    pub system: &'static SystemTable,
}

impl Emitter<'_, '_> {
    pub fn emit(&mut self, mut implementation: Implementation, unit: &mut Unit) {
        if let Some(class) = self.translation.class_of_alias(&implementation.name) {
            implementation.name = class.clone();
        }
        match implementation.category.take() {
            None => {
                let interface = self.interfaces.of_implemented(&implementation.name).all().next();
                let is_private =
                    interface.is_some_and(|it| it.kind == InterfaceKind::Class && it.place.file == unit.file);
                unit.private_classes.extend(is_private.then(|| implementation.name.clone()));
                unit.classes.push(self.class(implementation));
            }
            Some(name) => unit.categories.extend(self.category(implementation, name)),
        }
    }

    fn class(&mut self, mut implementation: Implementation) -> Class {
        let declared = self.interfaces.of_implemented(&implementation.name);
        implementation.is_nonlazy |= declared.is_nonlazy;
        let declared: Vec<_> = declared.all().collect();
        let superclass =
            declared.first().and_then(|first| first.superclass.clone()).or(implementation.superclass.take());
        let mut members = self.members(&mut implementation, &declared);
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

    /// Gives `None` where clang emits nothing: for a category without methods, protocols or properties.
    fn category(&mut self, mut implementation: Implementation, name: Name) -> Option<Category> {
        implementation.is_nonlazy |= self.interfaces.of(Subject::Class(&implementation.name)).is_nonlazy;
        let declared: Vec<_> =
            self.interfaces.of(Subject::Category(&implementation.name, &name)).all().collect();
        let mut members = self.members(&mut implementation, &declared);
        members.properties = merged_properties(&declared).map(|declared| declared.property).collect();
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
    fn members(&mut self, implementation: &mut Implementation, declared: &[Arc<Interface>]) -> Members {
        let direct = declared_selectors(declared, |is_direct| is_direct);
        let inherited =
            implementation.has_direct_members.then(|| self.all_declarations(&implementation.name));
        let inherited = inherited.as_ref().map(|(found, outside)| {
            (declared_selectors(found, |_| true), self.system_lineage(outside.as_deref()))
        });
        let is_new = |method: &Method| {
            inherited.as_ref().is_some_and(|(selectors, outside)| {
                !selectors.contains(&(method.side, &method.selector))
                    && !implements(outside, method.side, &method.selector)
                    && !self.system.is_protocol_method(method.side, &method.selector)
                    && (outside.is_empty() || !(method.is_load() || method.is_initialize()))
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
        members.decide_laziness(implementation.is_nonlazy);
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
            found.extend(self.interfaces.of(Subject::CategoriesOf(&name)).all());
        }
        let protocols = self.interfaces.protocols(&found);
        found.extend(protocols);
        (found, outside)
    }

    /// A class from outside the project, and its superclasses. One that is not known is an `NSObject`.
    fn system_lineage(&self, class: Option<&str>) -> Vec<SystemClass> {
        let first = class.and_then(|name| self.system.class(name).or_else(|| self.system.class("NSObject")));
        std::iter::successors(first, |class| self.system.class(class.superclass()?)).collect()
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
        let mut properties: Vec<_> = merged_properties(declared).collect();
        let explicit: FxHashMap<&Name, &Name> =
            implementation.synthesized.iter().map(|(name, ivar)| (name, ivar)).collect();
        if properties.is_empty() && explicit.is_empty() {
            return;
        }
        let (mut inherited, outside) = self.interfaces.lineage(superclass.cloned());
        let protocols = self.interfaces.protocols(&inherited);
        inherited.extend(protocols);
        let mut undeclared: FxHashSet<&Name> = explicit.keys().copied().collect();
        if !undeclared.is_empty() {
            properties.iter().for_each(|declared| _ = undeclared.remove(&declared.property.name));
        }
        if !undeclared.is_empty() {
            let elsewhere = [self.interfaces.protocols(declared), inherited.clone()].concat();
            let is_wanted = |declared: &DeclaredProperty| undeclared.contains(&declared.property.name);
            properties.extend(merged_properties(&elsewhere).filter(is_wanted));
        }
        let provided =
            inherited.iter().flat_map(|interface| &interface.properties).map(|declared| &declared.property);
        let provided =
            provided.filter(|property| property.side == Side::Instance).map(|property| &property.name);
        let not_implicit: FxHashSet<&Name> = provided.chain(&implementation.dynamic).collect();
        let written = members.methods.iter().chain(&members.direct_methods);
        let mut defined =
            FxHashSet::with_capacity_and_hasher(members.methods.len() + 2 * properties.len(), FxBuildHasher);
        defined.extend(written.filter(|method| method.side == Side::Instance).map(|method| &method.selector));
        let system_classes = self.system_lineage(outside.as_deref());
        let mut ivar_names =
            FxHashSet::with_capacity_and_hasher(ivars.len() + properties.len(), FxBuildHasher);
        ivar_names.extend(ivars.iter().map(|ivar| ivar.name.clone()));
        ivars.reserve_exact(properties.len());
        let (mut accessors, mut direct_accessors) = (Vec::with_capacity(2 * properties.len()), Vec::new());
        for DeclaredProperty { property, spelled_type, is_direct } in &properties {
            let name = match explicit.get(&property.name) {
                _ if property.side == Side::Class => continue,
                Some(&ivar) => ivar.clone(),
                None if not_implicit.contains(&property.name) => continue,
                None if property.accessors().all(|selector| defined.contains(selector)) => continue,
                None if implements(&system_classes, Side::Instance, &property.getter) => continue,
                None => Name::joined(&["_", &property.name]),
            };
            for selector in property.accessors().filter(|selector| defined.insert(*selector)) {
                let is_getter = *selector == property.getter;
                let types =
                    if is_getter { spelled_type.clone() } else { Name::joined(&["(void)", spelled_type]) };
                let method = Method {
                    is_synthesized: true,
                    types: Types::Spelled(types),
                    ..Method::new(Side::Instance, selector.clone(), property.place)
                };
                if *is_direct { direct_accessors.push(method) } else { accessors.push(method) }
            }
            if ivar_names.insert(name.clone()) {
                ivars.push(Variable { name, type_name: property.type_name.clone() });
            }
        }
        members.methods.reserve_exact(accessors.len());
        members.methods.append(&mut accessors);
        members.direct_methods.append(&mut direct_accessors);
        members.properties = properties.into_iter().map(|declared| declared.property).collect();
        members.properties.shrink_to_fit();
    }
}

fn implements(classes: &[SystemClass], side: Side, selector: &str) -> bool {
    classes.iter().any(|class| class.implements(side, selector))
}

/// Each property of the interfaces, once. A property is read-only only if all its declarations say so.
fn merged_properties(interfaces: &[Arc<Interface>]) -> impl Iterator<Item = DeclaredProperty> {
    let count = interfaces.iter().map(|interface| interface.properties.len()).sum();
    let mut merged = OrderedMap::with_capacity_and_hasher(count, FxBuildHasher);
    for declared in interfaces.iter().flat_map(|interface| &interface.properties) {
        let Property { side, name, setter, .. } = &declared.property;
        let (_, first_setter) = merged.entry((side, name)).or_insert((declared, setter));
        if first_setter.is_none() {
            *first_setter = setter;
        }
    }
    merged.into_values().map(|(first, setter)| {
        let mut declared = first.clone();
        if declared.property.setter.is_none() {
            declared.property.setter.clone_from(setter);
        }
        declared
    })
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
            selectors.extend(property.accessors().map(|selector| (property.side, selector)));
        }
    }
    selectors
}
