//! Classes, categories and constructors as the compiler emits them, before any linking.

use rayon::prelude::*;

use crate::analysis::Evidence;
use crate::model::{InitializerKind, Members, Method, NonLazy, Side, Types, Unit};
use crate::source::Place;
use crate::view::{CategoryView, ClassView, ConstructorView, MembersView, MethodView, PropertyView};

pub fn classes(evidence: Evidence<'_>) -> Vec<ClassView> {
    let views = of_units(evidence, |unit, owner| {
        let views = unit.classes.iter().map(|class| ClassView {
            name: class.name.to_string(),
            superclass: class.superclass.as_ref().map(ToString::to_string),
            members: members(evidence, &class.members, class.place, owner),
            ivars: class.ivars.iter().map(|ivar| ivar.name.to_string()).collect(),
            swift: class.swift.is_some(),
        });
        views.collect()
    });
    each_once(views, |class| (class.name.clone(), class.members.location.clone()))
}

pub fn categories(evidence: Evidence<'_>) -> Vec<CategoryView> {
    let views = of_units(evidence, |unit, owner| {
        let views = unit.categories.iter().map(|category| CategoryView {
            class: category.class.to_string(),
            name: category.name.to_string(),
            members: members(evidence, &category.members, category.place, owner),
        });
        views.collect()
    });
    each_once(views, |category| {
        // One binary, or one use of a macro, can hold two categories of the same name.
        let first_method = category.members.methods.first().map(|method| method.name.clone());
        let location = category.members.location.clone();
        let within_binary = first_method.filter(|_| location.line.is_none());
        (category.class.clone(), category.name.clone(), location, within_binary)
    })
}

pub fn constructors(evidence: Evidence<'_>) -> Vec<ConstructorView> {
    let views = of_units(evidence, |unit, _| {
        let constructors =
            unit.initializers.iter().filter(|entry| entry.kind == InitializerKind::Constructor);
        let views = constructors.map(|entry| ConstructorView {
            name: entry.name.to_string(),
            location: evidence.sources.locate(entry.place),
        });
        views.collect()
    });
    each_once(views, |constructor| (constructor.location.clone(), constructor.name.clone()))
}

/// Why the compiler put a class or category in the non-lazy list, or left it out.
pub fn laziness(members: &Members) -> &'static str {
    match members.nonlazy {
        Some(NonLazy::Load) => "defines +load",
        Some(NonLazy::DirectLoad) => "defines a direct +load, which the runtime never calls",
        Some(NonLazy::Attribute) => "is marked objc_nonlazy_class",
        None if members.load().is_some() => "has a +load, but is not in the non-lazy list",
        None => "has no +load",
    }
}

/// The views of every unit with its owner's name, in the order of the plan's inputs.
fn of_units<T: Send>(evidence: Evidence<'_>, views: impl Fn(&Unit, &str) -> Vec<T> + Sync) -> Vec<T> {
    let Evidence { plan, facts, .. } = evidence;
    let mut is_listed = vec![false; facts.units.len()];
    let mut units = Vec::new();
    for (input, ids) in plan.inputs.iter().zip(&facts.units_of_input) {
        for &id in ids {
            if !std::mem::replace(&mut is_listed[id.index()], true) {
                units.push((&facts.units[id], plan.owners[input.owner].name.as_str()));
            }
        }
    }
    units.into_par_iter().flat_map_iter(|(unit, owner)| views(unit, owner)).collect()
}

/// Sorts by `key`, and keeps only the first copy of a definition that several units hold.
fn each_once<T, K: Ord>(mut views: Vec<T>, key: impl Fn(&T) -> K) -> Vec<T> {
    views.sort_by_cached_key(&key);
    views.dedup_by_key(|view| key(view));
    views
}

fn members(evidence: Evidence<'_>, members: &Members, place: Place, owner: &str) -> MembersView {
    let method = |method: &Method| MethodView {
        name: method.side.signed(&method.selector),
        synthesized: method.is_synthesized,
        types: match &method.types {
            Types::Spelled(types) | Types::Encoded(types) => Some(types.to_string()),
            Types::Unknown => None,
        },
        // A synthesized accessor's place may be in a header, and the view has no field for the file.
        line: (method.place.file == place.file).then(|| evidence.sources.locate(method.place).line).flatten(),
    };
    let properties = members.properties.iter().map(|property| PropertyView {
        name: property.name.to_string(),
        class_property: property.side == Side::Class,
        getter: property.getter.to_string(),
        setter: property.setter.as_ref().map(ToString::to_string),
    });
    MembersView {
        location: evidence.sources.locate(place),
        owner: owner.to_owned(),
        nonlazy: members.nonlazy.is_some(),
        reason: laziness(members).to_owned(),
        methods: members.methods.iter().map(method).collect(),
        direct_methods: members.direct_methods.iter().map(method).collect(),
        protocols: members.protocols.iter().map(ToString::to_string).collect(),
        properties: properties.collect(),
    }
}
