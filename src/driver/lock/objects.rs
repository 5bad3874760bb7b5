//! What a lock keeps of each linked object of a dependency.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::launch_code::{self, LaunchCode};
use crate::analysis::{Evidence, Launch};
use crate::check;
use crate::link::ObjectId;
use crate::model::{
    BodyId, Linkage, LockedBody, LockedHolder, LockedImage, LockedInitializer, LockedMethod, LockedObject,
    Members, Method, Name, method_hash,
};

pub struct ObjectRecorder<'r, 'a> {
    evidence: Evidence<'a>,
    launch: &'r Launch<'a>,
    pub code: LaunchCode,
    /// The class and selector of each category method in a dependency.
    extended: FxHashSet<(&'a str, &'a str)>,
    sends: FxHashMap<ObjectId, BTreeSet<Name>>,
}

impl<'r, 'a> ObjectRecorder<'r, 'a> {
    pub fn new(evidence: Evidence<'a>, launch: &'r Launch<'a>) -> Self {
        let link = &launch.process.link;
        let in_dependencies =
            link.objects.iter().filter(|object| evidence.plan.owners[object.owner].is_vendored);
        let mut extended = FxHashSet::default();
        for unit in in_dependencies.map(|object| object.unit) {
            for category in &unit.categories {
                extended.extend(category.members.methods.iter().map(|it| (&*category.class, &*it.selector)));
            }
            for class in &unit.classes {
                let folded = class.members.methods.iter().filter(|method| method.folded_from.is_some());
                extended.extend(folded.map(|method| (&*class.name, &*method.selector)));
            }
        }
        let selectors: BTreeSet<&str> = extended.iter().map(|(_, selector)| *selector).collect();
        let (mut sends, mut seen) = (FxHashMap::<_, BTreeSet<_>>::default(), FxHashSet::default());
        for (object, selector) in check::live_uses(evidence, &launch.process, &Vec::from_iter(selectors)) {
            if seen.insert((link.objects[object].owner, selector.clone())) {
                sends.entry(object).or_default().insert(selector);
            }
        }
        Self { evidence, launch, code: launch_code::record(evidence, launch), extended, sends }
    }

    /// `None` for an object that holds nothing that the launch or a rule could notice.
    pub fn object(&self, id: ObjectId, path: String) -> Option<LockedObject> {
        let unit = self.launch.process.link.objects[id].unit;
        let mut object = LockedObject {
            path,
            has_source_names: !unit.abilities.has_runtime_names,
            ..LockedObject::default()
        };
        match &unit.linkage {
            Linkage::Object => {}
            Linkage::Member(name) => object.member = Some(name.clone()),
            Linkage::Linked(image) => {
                object.image = Some(LockedImage {
                    name: image.name.clone(),
                    loads: image.loads.clone(),
                    nonlazy_classes: image.nonlazy_classes.clone(),
                    nonlazy_categories: image.nonlazy_categories.clone(),
                });
            }
        }
        object.classes.extend(unit.classes.iter().map(|class| LockedHolder {
            name: class.name.clone(),
            base: class.superclass.clone(),
            source_name: class.source_name.clone(),
            swift: class.swift,
            ..self.members(id, &class.name, &class.members)
        }));
        object.categories.extend(unit.categories.iter().map(|category| LockedHolder {
            name: category.name.clone(),
            base: Some(category.class.clone()),
            ..self.members(id, &category.class, &category.members)
        }));
        object.initializers.extend(unit.initializers.iter().map(|it| LockedInitializer {
            kind: it.kind,
            name: it.name.clone(),
            may: it.may,
            body: self.work(id, it.body),
        }));
        object.sends.extend(self.sends.get(&id).into_iter().flatten().cloned());
        let parts =
            object.classes.len() + object.categories.len() + object.initializers.len() + object.sends.len();
        (parts > 0 || object.image.is_some()).then_some(object)
    }

    fn members(&self, object: ObjectId, class: &str, members: &Members) -> LockedHolder {
        let is_named = |it: &&Method| {
            it.is_load() || it.is_initialize() || self.extended.contains(&(class, it.selector.as_str()))
        };
        let (mut named, others): (Vec<&Method>, Vec<&Method>) = members.methods.iter().partition(is_named);
        // The sort is stable, so of two methods with one name the winner stays first.
        named.sort_by(|a, b| (a.side, &a.selector).cmp(&(b.side, &b.selector)));
        let mut hashed_methods: Vec<_> = others.iter().map(|it| method_hash(it.side, &it.selector)).collect();
        hashed_methods.sort_unstable();
        let methods = named.par_iter().map(|method| self.method(object, method)).collect();
        LockedHolder { nonlazy: members.nonlazy, methods, hashed_methods, ..LockedHolder::default() }
    }

    fn method(&self, object: ObjectId, method: &Method) -> LockedMethod {
        let linked = &self.launch.process.link.objects[object];
        LockedMethod {
            side: method.side,
            selector: method.selector.clone(),
            types: method.types.clone(),
            is_synthesized: method.is_synthesized,
            is_from_protocol: method.is_from_protocol,
            folded_from: method.folded_from.clone(),
            body: LockedBody {
                digest: check::body_digest(self.evidence, linked, method),
                is_deliberate: check::is_deliberate(self.evidence, linked, method),
                is_in_header: method.place.file != linked.unit.file,
                ..self.work(object, method.body)
            },
        }
    }

    fn work(&self, object: ObjectId, body: Option<BodyId>) -> LockedBody {
        let unit = self.launch.process.link.objects[object].id;
        LockedBody {
            steps: body.and_then(|body| self.code.steps.get(&(unit, body)).cloned()),
            ..LockedBody::default()
        }
    }
}
