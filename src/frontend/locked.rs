//! Turns the objects of a lock into units, like those of a binary whose code cannot be read.

use rustc_hash::FxHashMap;

use super::{ReadUnit, Reading, References, UnitBodies};
use crate::model::body::Body;
use crate::model::{
    Abilities, BodyId, BuildPlan, Category, Class, Facts, Initializer, InputId, Linkage, LinkedImage,
    LockedBody, LockedHolder, LockedInitializer, LockedObject, Members, Method, Name, Side, Unit,
    method_hash,
};
use crate::source::{At, FileId, Place};

/// Starts the selector of a method of which the lock has only a hash.
const HASH_SIGN: char = '#';

pub fn read(input: InputId, plan: &BuildPlan) -> Reading {
    let file = plan.inputs[input].file;
    let objects = plan.stand_ins.objects.get(&input).into_iter().flatten();
    let mut builder = UnitBuilder { file, places: 0, bodies: Vec::new() };
    Reading { units: objects.map(|object| builder.unit(object)).collect(), problems: Vec::new() }
}

/// Gives hashed methods their names back where a category has them, so that the two can collide.
pub fn name_hashed_methods(facts: &mut Facts) {
    let categories = facts.units.iter().flat_map(|unit| &unit.categories);
    let names: FxHashMap<Name, (Side, Name)> = (categories.flat_map(|category| &category.members.methods))
        .map(|it| (hashed_name(method_hash(it.side, &it.selector)), (it.side, it.selector.clone())))
        .collect();
    let classes = facts.units.iter_mut().flat_map(|unit| &mut unit.classes);
    for method in classes.flat_map(|class| &mut class.members.methods) {
        if let Some(name) = names.get(&method.selector) {
            (method.side, method.selector) = name.clone();
        }
    }
}

fn hashed_name(hash: u32) -> Name {
    format!("{HASH_SIGN}{hash:08x}").into()
}

struct UnitBuilder {
    file: FileId,
    places: u32,
    /// In the order of [`LockedObject::bodies`].
    bodies: Vec<Option<Body>>,
}

impl UnitBuilder {
    fn unit(&mut self, object: &LockedObject) -> ReadUnit {
        let mut unit = Unit::new(self.file);
        unit.linkage = linkage(object);
        unit.selector_references = Some(object.sends.clone());
        unit.abilities = Abilities {
            has_lines: false,
            has_runtime_names: !object.has_source_names,
            ..Abilities::DECLARATIONS
        };
        for class in &object.classes {
            unit.classes.push(Class {
                name: class.name.clone(),
                source_name: class.source_name.clone(),
                superclass: class.base.clone(),
                place: self.place(),
                members: self.members(class),
                ivars: Vec::new(),
                swift: class.swift,
            });
        }
        for category in &object.categories {
            unit.categories.push(Category {
                class: category.base.clone().unwrap_or_default(),
                name: category.name.clone(),
                place: self.place(),
                members: self.members(category),
            });
        }
        for LockedInitializer { kind, name, may, body } in &object.initializers {
            let (place, body) = (self.place(), self.body(body));
            unit.initializers.push(Initializer { name: name.clone(), kind: *kind, may: *may, place, body });
        }
        let bodies = UnitBodies::Locked(std::mem::take(&mut self.bodies));
        ReadUnit { unit, bodies, references: References::Unseen }
    }

    fn members(&mut self, holder: &LockedHolder) -> Members {
        let mut members = Members::default();
        for method in &holder.methods {
            members.methods.push(Method {
                is_synthesized: method.is_synthesized,
                is_from_protocol: method.is_from_protocol,
                types: method.types.clone(),
                folded_from: method.folded_from.clone(),
                body: self.body(&method.body),
                ..Method::new(method.side, method.selector.clone(), self.place())
            });
        }
        for hash in &holder.hashed_methods {
            members.methods.push(Method::new(Side::Instance, hashed_name(*hash), self.place()));
        }
        members.nonlazy = holder.nonlazy;
        members
    }

    /// Launch code gets an empty body, in whose place the tracer replays the locked steps.
    fn body(&mut self, locked: &LockedBody) -> Option<BodyId> {
        self.bodies.push(locked.steps.is_some().then(Body::default));
        Some(BodyId(self.bodies.len() as u32 - 1))
    }

    /// A lock has no lines, but places must still tell definitions apart.
    fn place(&mut self) -> Place {
        self.places += 1;
        Place { file: self.file, at: At::Address(self.places) }
    }
}

fn linkage(object: &LockedObject) -> Linkage {
    match (&object.image, &object.member) {
        (Some(image), _) => Linkage::Linked(Box::new(LinkedImage {
            name: image.name.clone(),
            is_executable: false,
            loads: image.loads.clone(),
            nonlazy_classes: image.nonlazy_classes.clone(),
            nonlazy_categories: image.nonlazy_categories.clone(),
        })),
        (None, Some(member)) => Linkage::Member(member.clone()),
        (None, None) => Linkage::Object,
    }
}
