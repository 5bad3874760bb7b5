//! Turns `@implementation`s into classes and categories, with what their `@interface`s add.

use std::path::Path;

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::body;
use super::context::{ParseContext, attribute_argument, attributes, has_attribute, type_name, variable};
use super::unit::Bodies;
use super::wrapper::Cursor;
use crate::model::{Category, Class, Members, Method, Name, Property, SdkClass, Side, Variable};

/// The `@interface`s of each class in a translation unit: its own, its extensions and its categories.
pub struct Interfaces<'p>(FxHashMap<Name, Vec<Cursor<'p>>>);

impl<'p> Interfaces<'p> {
    pub fn new(declarations: &[Cursor<'p>]) -> Self {
        let mut by_class: FxHashMap<Name, Vec<Cursor<'p>>> = FxHashMap::default();
        for &declaration in declarations {
            let class = match declaration.kind() {
                CXCursor_ObjCInterfaceDecl => Some(declaration.name()),
                CXCursor_ObjCCategoryDecl => extended_class(declaration),
                _ => None,
            };
            if let Some(class) = class {
                by_class.entry(class).or_default().push(declaration);
            }
        }
        Self(by_class)
    }

    pub fn class(
        &self,
        implementation: Cursor<'p>,
        context: &ParseContext<'p>,
        bodies: &mut Bodies,
    ) -> Class {
        let source_name = implementation.name();
        let own: Vec<_> =
            self.of(&source_name).filter(|it| is_primary(*it) || it.name().is_empty()).collect();
        let mut members = self.members(implementation, &source_name, &own, context, bodies);
        let declared =
            own.iter().chain([&implementation]).flat_map(|it| it.children_of(CXCursor_ObjCIvarDecl));
        let mut ivars: Vec<_> = declared.map(variable).filter(|ivar| !ivar.name.is_empty()).collect();
        for synthesis in implementation.children_of(CXCursor_ObjCSynthesizeDecl) {
            let declaration = synthesis.referenced();
            let ivar =
                synthesis.children_of(CXCursor_MemberRef).next().map_or(declaration.name(), Cursor::name);
            if ivars.iter().all(|known| known.name != ivar) {
                ivars.push(Variable { name: ivar, ..variable(declaration) });
            }
            synthesize(declaration, &mut members, context);
        }
        let name = self.runtime_name(&source_name);
        Class {
            superclass: self.superclass(&source_name).map(|superclass| self.runtime_name(&superclass)),
            source_name: Some(source_name).filter(|source_name| *source_name != name),
            name,
            place: context.head_place(implementation),
            members,
            ivars,
            swift: None,
        }
    }

    /// Reads a category. It is `None` where clang emits none: the class is unknown, or the category is empty.
    pub fn category(
        &self,
        implementation: Cursor<'p>,
        context: &ParseContext<'p>,
        bodies: &mut Bodies,
    ) -> Option<Category> {
        let (class, name) = (extended_class(implementation)?, implementation.name());
        let own: Vec<_> = self.of(&class).filter(|it| !is_primary(*it) && it.name() == name).collect();
        let mut members = self.members(implementation, &class, &own, context, bodies);
        let from_protocols = protocol_methods(&own, |_| true);
        for method in &mut members.methods {
            method.is_from_protocol = from_protocols.contains(&(method.side, method.selector.clone()));
        }
        let is_empty =
            members.methods.is_empty() && members.protocols.is_empty() && members.properties.is_empty();
        let place = context.head_place(implementation);
        (!is_empty).then(|| Category { class: self.runtime_name(&class), name, place, members })
    }

    /// The classes that headers in `sdk` declare, with the methods that those headers give them.
    pub fn sdk_classes(&self, sdk: &Path, context: &ParseContext<'p>) -> Vec<SdkClass> {
        let class = |name: &Name| {
            let in_sdk: Vec<_> = self.of(name).filter(|it| context.is_under(*it, sdk)).collect();
            in_sdk.iter().find(|interface| is_primary(**interface))?;
            // A category on the root class is an informal protocol: it declares what others may implement.
            let superclass = self.superclass(name);
            let implemented: Vec<_> =
                in_sdk.into_iter().filter(|it| superclass.is_some() || is_primary(*it)).collect();
            let mut methods = protocol_methods(&implemented, |method| !method.is_optional());
            methods.extend(implemented.iter().flat_map(|it| it.children()).filter_map(method_key));
            Some(SdkClass { name: name.clone(), superclass, methods: methods.into_iter().collect() })
        };
        self.0.keys().filter_map(class).collect()
    }

    fn of(&self, class: &str) -> impl Iterator<Item = Cursor<'p>> {
        self.0.get(class).into_iter().flatten().copied()
    }

    fn primary(&self, class: &str) -> Option<Cursor<'p>> {
        self.of(class).find(|interface| is_primary(*interface))
    }

    fn superclass(&self, class: &str) -> Option<Name> {
        self.primary(class)?.children_of(CXCursor_ObjCSuperClassRef).next().map(Cursor::name)
    }

    fn runtime_name(&self, class: &Name) -> Name {
        self.primary(class)
            .and_then(|it| attribute_argument(it, "objc_runtime_name"))
            .unwrap_or(class.clone())
    }

    fn members(
        &self,
        implementation: Cursor<'p>,
        class: &str,
        own: &[Cursor<'p>],
        context: &ParseContext<'p>,
        bodies: &mut Bodies,
    ) -> Members {
        let mut members = Members::default();
        for child in own.iter().flat_map(|interface| interface.children()) {
            match child.kind() {
                CXCursor_ObjCProtocolRef if !members.protocols.contains(&child.name()) => {
                    members.protocols.push(child.name());
                }
                CXCursor_ObjCPropertyDecl => {
                    add_property(property(child, context), &mut members.properties);
                }
                _ => {}
            }
        }
        let properties: Vec<_> =
            self.of(class).flat_map(|it| it.children_of(CXCursor_ObjCPropertyDecl)).collect();
        for definition in implementation.children() {
            let Some((side, selector)) = method_key(definition) else { continue };
            let body = bodies.add(body::of_function(definition, context));
            let method = Method { body, ..Method::new(side, selector, context.head_place(definition)) };
            if is_direct(definition, &properties) {
                &mut members.direct_methods
            } else {
                &mut members.methods
            }
            .push(method);
        }
        let mut marked = [implementation].into_iter().chain(self.primary(class));
        members.decide_laziness(marked.any(|it| has_attribute(it, "objc_nonlazy_class")));
        members
    }
}

fn is_primary(interface: Cursor<'_>) -> bool {
    interface.kind() == CXCursor_ObjCInterfaceDecl
}

fn extended_class(category: Cursor<'_>) -> Option<Name> {
    category.children_of(CXCursor_ObjCClassRef).next().map(Cursor::name).filter(|name| !name.is_empty())
}

fn method_key(method: Cursor<'_>) -> Option<(Side, Name)> {
    match method.kind() {
        CXCursor_ObjCClassMethodDecl => Some((Side::Class, method.name())),
        CXCursor_ObjCInstanceMethodDecl => Some((Side::Instance, method.name())),
        _ => None,
    }
}

/// Whether a method is `objc_direct`.
/// Where clang infers that, it puts the attribute on the method's sign or on the property's name.
fn is_direct<'p>(method: Cursor<'p>, properties: &[Cursor<'p>]) -> bool {
    attributes(method).any(|attribute| {
        let location = attribute.location();
        matches!(location.token().trim_matches('_'), "objc_direct" | "+" | "-")
            || properties.iter().any(|property| property.location() == location)
    })
}

fn property<'p>(declaration: Cursor<'p>, context: &ParseContext<'p>) -> Property {
    let has = |attribute| declaration.has_property_attribute(attribute);
    Property {
        name: declaration.name(),
        side: if has(CXObjCPropertyAttr_class) { Side::Class } else { Side::Instance },
        type_name: type_name(&declaration.type_spelling()),
        getter: declaration.getter(),
        setter: (!has(CXObjCPropertyAttr_readonly)).then(|| declaration.setter()),
        place: context.head_place(declaration),
    }
}

/// Adds a property and returns its index. An extension may declare a property again to make it writable.
fn add_property(property: Property, properties: &mut Vec<Property>) -> usize {
    let index =
        properties.iter().position(|known| (&known.name, known.side) == (&property.name, property.side));
    let Some(index) = index else {
        properties.push(property);
        return properties.len() - 1;
    };
    properties[index].setter = properties[index].setter.take().or(property.setter);
    index
}

/// Adds the accessors that are not written out.
fn synthesize<'p>(declaration: Cursor<'p>, members: &mut Members, context: &ParseContext<'p>) {
    let index = add_property(property(declaration, context), &mut members.properties);
    let Property { getter, setter, place, .. } = members.properties[index].clone();
    for selector in [getter].into_iter().chain(setter) {
        let is_accessor = |method: &Method| method.side == Side::Instance && method.selector == selector;
        if members.methods.iter().chain(&members.direct_methods).any(is_accessor) {
            continue;
        }
        let mut declared = declaration.parent().children_of(CXCursor_ObjCInstanceMethodDecl);
        let is_direct = declared.any(|method| method.name() == selector && is_direct(method, &[declaration]));
        let method = Method { is_synthesized: true, ..Method::new(Side::Instance, selector, place) };
        if is_direct { &mut members.direct_methods } else { &mut members.methods }.push(method);
    }
}

/// The methods that the protocols of `interfaces` declare or inherit.
fn protocol_methods<'p>(
    interfaces: &[Cursor<'p>],
    counts: impl Fn(Cursor<'p>) -> bool,
) -> FxHashSet<(Side, Name)> {
    let (mut methods, mut seen) = (FxHashSet::default(), FxHashSet::default());
    let mut waiting: Vec<_> =
        interfaces.iter().flat_map(|it| it.children_of(CXCursor_ObjCProtocolRef)).collect();
    while let Some(reference) = waiting.pop() {
        if seen.insert(reference.name()) {
            let protocol = reference.referenced();
            waiting.extend(protocol.children_of(CXCursor_ObjCProtocolRef));
            methods.extend(protocol.children().into_iter().filter(|it| counts(*it)).filter_map(method_key));
        }
    }
    methods
}
