//! Which class a name means, where several images or languages define one.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{ClassId, Link, ObjectId};
use crate::catalog;
use crate::model::Class;

/// The classes that bear each name, in link order.
#[derive(Default)]
pub struct Names<'a>(FxHashMap<&'a str, SmallVec<[ClassId; 4]>>);

impl<'a> Names<'a> {
    pub fn new(classes: &IndexVec<ClassId, (ObjectId, &'a Class)>) -> Self {
        let mut names = Self(FxHashMap::with_capacity_and_hasher(classes.len(), Default::default()));
        for (id, (_, class)) in classes.iter_enumerated() {
            for name in std::iter::once(&class.name).chain(&class.source_name) {
                names.0.entry(name.as_str()).or_default().push(id);
            }
        }
        names
    }

    fn bearers(&self, name: &str) -> &[ClassId] {
        self.0.get(name).map_or(&[], |bearers| bearers)
    }
}

impl Link<'_> {
    /// The class that a reference in an object binds to: the nearest one, then the first linked.
    pub fn bind(&self, from: ObjectId, name: &str) -> Option<ClassId> {
        let user = &self.objects[from];
        let bearers = self.names.bearers(name);
        let from_user = &bearers[bearers.partition_point(|class| self.classes[*class].0 < from)..];
        let own = &from_user[..from_user.partition_point(|class| self.classes[*class].0 == from)];
        let uses_runtime_names = user.unit.abilities.has_runtime_names;
        let is_visible = |class: &ClassId| !uses_runtime_names || self.is_visible_to_objc(*class, name);
        if let Some(class) = own.iter().copied().find(is_visible) {
            return Some(class);
        }
        let mut visible = bearers.iter().copied().filter(is_visible);
        if bearers.len() < 2 {
            return visible.next();
        }
        let reach = self.reach(user.image);
        visible.min_by_key(|class| {
            let object = &self.objects[self.classes[*class].0];
            let distance = reach.iter().position(|image| *image == object.image).unwrap_or(reach.len());
            let is_of_other_language = uses_runtime_names && !object.unit.abilities.has_runtime_names;
            (is_of_other_language, distance, object.target != user.target)
        })
    }

    /// The class that `objc_getClass` gives. Of two, the runtime keeps the one that it reads first.
    pub fn look_up(&self, name: &str) -> Option<ClassId> {
        let position = |class: &ClassId| {
            self.attach_order.iter().position(|image| *image == self.objects[self.classes[*class].0].image)
        };
        self.registered(name).min_by_key(position)
    }

    /// The classes that share a name with another, in link order.
    pub fn namesakes(&self) -> Vec<ClassId> {
        let shared = self.names.0.values().filter(|bearers| bearers.len() > 1);
        let mut classes: Vec<_> = shared.flatten().copied().collect();
        classes.sort_unstable();
        classes.dedup();
        classes
    }

    /// The classes whose runtime name is sure to be `name`, in link order.
    pub fn registered(&self, name: &str) -> impl Iterator<Item = ClassId> {
        self.names.bearers(name).iter().copied().filter(move |id| {
            let (object, class) = self.classes[*id];
            // Swift mangles the name of a class unless `@objc(Name)` gives it another.
            class.name == name && (self.abilities(object).has_runtime_names || class.source_name.is_some())
        })
    }

    /// Objective-C sees a Swift class only if it has a superclass, and only by its Objective-C name.
    fn is_visible_to_objc(&self, class: ClassId, name: &str) -> bool {
        let (object, class) = self.classes[class];
        self.abilities(object).has_runtime_names
            || class.name == name
                && class.superclass.is_some()
                && catalog::system(self.program.platform).class(name).is_none()
    }
}
