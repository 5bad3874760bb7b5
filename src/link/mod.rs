//! The static linker and the dynamic loader: which objects enter which image, in what order, and
//! what becomes of their Objective-C lists.

mod archives;
mod ids;
mod images;
mod line;
mod merge;
mod names;
mod symbols;

use index_vec::IndexVec;

pub use self::ids::{CategoryId, ClassId, IdRange, ImageId, ObjectId};
pub use self::merge::Lists;
pub use self::symbols::Exports;
pub use crate::model::Symbol;
use crate::model::{
    Abilities, Basis, BuildPlan, Category, Class, Code, Facts, LinkOrder, Linker, Name, OwnerId, Problem,
    Program, TargetId, Unit, UnitId,
};
use crate::source::Sources;

/// The results of the earlier stages that linking needs.
#[derive(Clone, Copy)]
pub struct Build<'a> {
    pub plan: &'a BuildPlan,
    pub facts: &'a Facts,
    pub code: &'a dyn Code,
    pub sources: &'a Sources,
    pub linker: Linker,
}

/// One program, linked and loaded. Objects, classes and categories lie image by image, in link order.
pub struct Link<'a> {
    pub program: &'a Program,
    /// The link order is `Known` only if that of every part is known.
    pub order: LinkOrder,
    /// The images in the order in which they are initialized: each follows those that it depends on.
    pub images: IndexVec<ImageId, Image>,
    /// The order in which the runtime attaches the images' categories. The last one wins.
    pub attach_order: Vec<ImageId>,
    pub objects: IndexVec<ObjectId, Object<'a>>,
    pub classes: IndexVec<ClassId, (ObjectId, &'a Class)>,
    pub categories: IndexVec<CategoryId, (ObjectId, &'a Category)>,
    /// Archive members that are sure to be left out of an image.
    pub dropped: Vec<Object<'a>>,
    /// The class of each category, if the program defines it.
    pub category_classes: IndexVec<CategoryId, Option<ClassId>>,
    pub problems: Vec<Problem>,
    names: names::Names<'a>,
}

pub struct Image {
    pub name: Name,
    /// Whether the image was read from a linked binary.
    pub is_prebuilt: bool,
    pub is_test: bool,
    pub is_order_known: bool,
    /// The images that it links, in link order.
    pub deps: Vec<ImageId>,
    pub objects: IdRange<ObjectId>,
    pub classes: IdRange<ClassId>,
    pub categories: IdRange<CategoryId>,
    pub lists: Lists,
}

/// A unit on a link line. A unit that two images link is two objects.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub id: UnitId,
    pub unit: &'a Unit,
    pub owner: OwnerId,
    /// The target that lists the object.
    pub target: TargetId,
    pub image: ImageId,
    /// Whether the object's place among its target's objects is known.
    pub is_order_known: bool,
}

pub fn link<'a>(build: Build<'a>, program: &'a Program) -> Link<'a> {
    let loaded = images::load(build, program);
    let mut link = Link {
        program,
        order: build.plan.targets[program.root].order.clone(),
        images: IndexVec::new(),
        attach_order: loaded.attach_order,
        objects: IndexVec::new(),
        classes: IndexVec::new(),
        categories: IndexVec::new(),
        dropped: Vec::new(),
        category_classes: IndexVec::new(),
        problems: loaded.problems,
        names: names::Names::default(),
    };
    for draft in &loaded.images {
        link.add(draft);
    }
    link.names = names::Names::new(&link.classes);
    link.category_classes =
        link.categories.iter().map(|(object, category)| link.bind(*object, &category.class)).collect();
    for (id, draft) in loaded.images.iter_enumerated() {
        let image = &link.images[id];
        link.images[id].lists = match draft.prebuilt {
            Some(linked) => Lists::as_linked(linked, image),
            None => merge::merge(&link, image, merge::MergeMode::of(build.linker, draft.has_relative_lists)),
        };
    }
    if let Some(unsure) = link.objects.iter().find(|object| !object.is_order_known && object.is_ordered())
        && matches!(link.order, LinkOrder::Known(_))
    {
        let target = &build.plan.targets[unsure.target];
        link.order = match &target.order {
            LinkOrder::Known(_) => {
                LinkOrder::Assumed(format!("lld orders the members of {} as it needs them", target.name))
            }
            assumed => assumed.clone(),
        };
    }
    link
}

impl<'a> Link<'a> {
    fn add(&mut self, draft: &images::ImageDraft<'a>) {
        let image = self.images.next_idx();
        let (first_object, first_class, first_category) =
            (self.objects.next_idx(), self.classes.next_idx(), self.categories.next_idx());
        for object in &draft.objects {
            let id = self.objects.push(Object { image, ..*object });
            self.classes.extend(object.unit.classes.iter().map(|class| (id, class)));
            self.categories.extend(object.unit.categories.iter().map(|category| (id, category)));
        }
        self.dropped.extend(draft.dropped.iter().map(|object| Object { image, ..*object }));
        self.images.push(Image {
            name: draft.name.clone(),
            is_prebuilt: draft.prebuilt.is_some(),
            is_test: draft.is_test,
            is_order_known: draft.is_order_known,
            deps: draft.deps.clone(),
            objects: IdRange { start: first_object, end: self.objects.next_idx() },
            classes: IdRange { start: first_class, end: self.classes.next_idx() },
            categories: IdRange { start: first_category, end: self.categories.next_idx() },
            lists: Lists::default(),
        });
    }

    pub fn image_of(&self, object: ObjectId) -> &Image {
        &self.images[self.objects[object].image]
    }

    pub fn abilities(&self, object: ObjectId) -> Abilities {
        self.objects[object].unit.abilities
    }

    /// What the unit that defines a class can tell.
    pub fn class_abilities(&self, class: ClassId) -> Abilities {
        self.abilities(self.classes[class].0)
    }

    /// Whether two objects are taken to be in one process. Sources in no target are not.
    pub fn are_paired(&self, a: ObjectId, b: ObjectId) -> bool {
        a == b || self.program.basis != Basis::Unlinked
    }

    /// Whether it is known, not assumed, which of two objects comes first.
    pub fn is_order_known(&self, a: ObjectId, b: ObjectId) -> bool {
        let (first, second) = (&self.objects[a], &self.objects[b]);
        if first.image != second.image {
            return self.images.iter().all(|image| image.deps.len() < 2 || image.is_order_known)
                && self.program.basis == Basis::Declared;
        }
        a == b
            || first.is_order_known
                && second.is_order_known
                && (first.target == second.target || self.images[first.image].is_order_known)
    }

    /// An image and all that it depends on, in the order in which it looks for symbols.
    pub fn reach(&self, image: ImageId) -> Vec<ImageId> {
        let mut is_listed = index_vec::index_vec![false; self.images.len()];
        is_listed[image] = true;
        let (mut found, mut next) = (vec![image], 0);
        while let Some(&current) = found.get(next) {
            let deps = self.images[current].deps.iter().copied();
            found.extend(deps.filter(|dep| !std::mem::replace(&mut is_listed[*dep], true)));
            next += 1;
        }
        found
    }
}

impl Object<'_> {
    /// Whether the object holds anything for which link order matters.
    fn is_ordered(&self) -> bool {
        self.has_metadata() || !self.unit.initializers.is_empty()
    }

    fn has_metadata(&self) -> bool {
        !self.unit.classes.is_empty() || !self.unit.categories.is_empty()
    }
}
