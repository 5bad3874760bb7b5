//! What the runtime and dyld call before `main`: `prepare_load_methods`, `call_load_methods`, and
//! then each image's initializers.

use super::{ClassRef, Definition, Holder, Process};
use crate::link::{CategoryId, ClassId, ImageId, ObjectId};
use crate::model::{BodyId, Initializer, NonLazy};

#[derive(Clone, Copy, Debug)]
pub struct Root<'a> {
    /// The image that is being initialized when the root runs.
    pub image: ImageId,
    pub object: ObjectId,
    pub kind: RootKind<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum RootKind<'a> {
    /// A `+load` from the class queue. A category holds it if the linker promoted the category's class.
    ClassLoad(Definition<'a>),
    CategoryLoad(Definition<'a>),
    Initializer(&'a Initializer),
}

/// Why a class is realized before any of its code needs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    NonLazy(NonLazy),
    /// The linker folded this non-lazy category into the class.
    Promoted(CategoryId),
    /// This non-lazy category extends the class.
    Target(CategoryId),
}

impl<'a> Root<'a> {
    pub fn load(&self) -> Option<Definition<'a>> {
        match self.kind {
            RootKind::ClassLoad(definition) | RootKind::CategoryLoad(definition) => Some(definition),
            RootKind::Initializer(_) => None,
        }
    }

    /// Whether the compiler may work out a C++ global's value, so that this root does not exist.
    pub fn may(&self) -> bool {
        matches!(self.kind, RootKind::Initializer(initializer) if initializer.may)
    }

    pub fn is_promoted(&self) -> bool {
        matches!(self.kind, RootKind::ClassLoad(Definition { holder: Holder::Category(_), .. }))
    }

    pub fn body(&self) -> Option<BodyId> {
        match self.kind {
            RootKind::ClassLoad(load) | RootKind::CategoryLoad(load) => load.method.body,
            RootKind::Initializer(initializer) => initializer.body,
        }
    }

    pub fn place(&self) -> crate::source::Place {
        match self.kind {
            RootKind::ClassLoad(definition) | RootKind::CategoryLoad(definition) => definition.method.place,
            RootKind::Initializer(initializer) => initializer.place,
        }
    }
}

pub(super) fn schedule<'a>(process: &Process<'a>) -> (Vec<Root<'a>>, Vec<(ClassRef<'a>, Listing)>) {
    let link = &process.link;
    let mut listed = Vec::new();
    for image in link.attach_order.iter().map(|image| &link.images[*image]) {
        listed.extend(
            image.lists.nonlazy_classes.iter().map(|class| (ClassRef::Own(*class), listing(process, *class))),
        );
    }

    let mut roots = Vec::new();
    let mut is_scheduled = index_vec::index_vec![false; link.classes.len()];
    for (id, image) in link.images.iter_enumerated() {
        let root = |definition: Definition<'a>, kind| Root {
            image: id,
            object: process.object_of(definition.holder),
            kind,
        };
        for class in &image.lists.nonlazy_classes {
            // `schedule_class_load`: superclasses first, each class once.
            let unscheduled = process.ancestry(ClassRef::Own(*class)).map_while(|class| match class {
                ClassRef::Own(class) if !std::mem::replace(&mut is_scheduled[class], true) => Some(class),
                _ => None,
            });
            let start = roots.len();
            roots.extend(
                unscheduled
                    .filter_map(|class| process.base_load(class))
                    .map(|load| root(load, RootKind::ClassLoad(load))),
            );
            roots[start..].reverse();
        }
        for &category in &image.lists.nonlazy_categories {
            listed.push((process.class_of(category), Listing::Target(category)));
            let holder = Holder::Category(category);
            let load = process.load_in(holder);
            roots.extend(load.map(|load| root(load, RootKind::CategoryLoad(load))));
        }
        for object in image.objects.iter() {
            let initializers = link.objects[object].unit.initializers.iter();
            roots.extend(initializers.map(|initializer| Root {
                image: id,
                object,
                kind: RootKind::Initializer(initializer),
            }));
        }
    }
    (roots, listed)
}

fn listing(process: &Process<'_>, class: ClassId) -> Listing {
    let is_nonlazy = |category: &&CategoryId| process.members(Holder::Category(**category)).nonlazy.is_some();
    match process.folded(class).iter().find(is_nonlazy) {
        Some(category) => Listing::Promoted(*category),
        None => Listing::NonLazy(process.members(Holder::Class(class)).nonlazy.unwrap_or(NonLazy::Attribute)),
    }
}
