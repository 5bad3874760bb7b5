//! The Objective-C runtime: the class hierarchy, attached categories, method lookup, and the order
//! of `+load`. It reads no body, so all that it says is exact.

mod hierarchy;
mod labels;
mod loading;
mod methods;

use std::sync::OnceLock;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

pub use self::labels::{Labels, Naming};
pub use self::loading::{Listing, Root, RootKind};
pub use self::methods::{Contest, Definition, Holder};
use crate::catalog::System;
use crate::link::{CategoryId, ClassId, Link};
use crate::model::{OrderedMap, Problem, SdkClass};

/// A class of the program, or one that it only names: the system's, or one whose code was not found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClassRef<'a> {
    Own(ClassId),
    External(&'a str),
}

/// A program after `map_images` and the discovery of its categories.
pub struct Process<'a> {
    pub link: Link<'a>,
    /// Every `+load` and initializer, in the order in which they are called.
    pub roots: Vec<Root<'a>>,
    /// The classes that are realized whatever the code does, in order, without their superclasses.
    pub listed: Vec<(ClassRef<'a>, Listing)>,
    pub problems: Vec<Problem>,
    superclasses: IndexVec<ClassId, Option<ClassRef<'a>>>,
    own_tables: IndexVec<ClassId, MethodLists<'a>>,
    /// The tables of the external classes that have categories.
    external_tables: OrderedMap<&'a str, MethodLists<'a>>,
    pub system: System<'a>,
    sdk: Sdk<'a>,
}

/// What the headers of `--sdk` declare, by class.
pub type Sdk<'a> = FxHashMap<&'a str, &'a SdkClass>;

/// A class's array of method lists.
#[derive(Default)]
struct MethodLists<'a> {
    /// Boxed, because most classes have no category.
    categories: Option<Box<Categories>>,
    index: OnceLock<Box<methods::MethodIndex<'a>>>,
}

#[derive(Default)]
struct Categories {
    /// The categories that the linker folded into the class's base list, in lookup order.
    folded: Vec<CategoryId>,
    /// The categories that the runtime attaches, in reverse lookup order.
    attached: Vec<CategoryId>,
    /// How many `__objc_catlist` entries the attached categories came in.
    attachments: usize,
}

pub fn start<'a>(link: Link<'a>, system: System<'a>, sdk: Sdk<'a>) -> Process<'a> {
    let (superclasses, problems) = hierarchy::superclasses(&link);
    let mut process = Process {
        roots: Vec::new(),
        listed: Vec::new(),
        problems,
        superclasses,
        own_tables: link.classes.iter().map(|_| MethodLists::default()).collect(),
        external_tables: OrderedMap::default(),
        system,
        sdk,
        link,
    };
    process.attach_categories();
    (process.roots, process.listed) = loading::schedule(&process);
    process
}

impl<'a> Process<'a> {
    /// `load_categories_nolock` and `attachCategories`. Waiting for a class to be realized changes
    /// when a list is attached, never where.
    fn attach_categories(&mut self) {
        for image in self.link.attach_order.iter().map(|image| &self.link.images[*image]) {
            for (class, categories) in &image.lists.folded {
                self.own_tables[*class].categories.get_or_insert_default().folded.clone_from(categories);
            }
            for entry in &image.lists.categories {
                let table = match self.link.category_classes[entry[0]] {
                    Some(class) => &mut self.own_tables[class],
                    None => self.external_tables.entry(&self.link.categories[entry[0]].1.class).or_default(),
                };
                let categories = table.categories.get_or_insert_default();
                categories.attached.extend(entry.iter().rev());
                categories.attachments += 1;
            }
        }
    }

    fn table(&self, class: ClassRef<'_>) -> Option<&MethodLists<'a>> {
        match class {
            ClassRef::Own(id) => Some(&self.own_tables[id]),
            ClassRef::External(name) => self.external_tables.get(name),
        }
    }

    fn categories(&self, class: ClassRef<'_>) -> Option<&Categories> {
        self.table(class)?.categories.as_deref()
    }

    fn folded(&self, class: ClassId) -> &[CategoryId] {
        self.categories(ClassRef::Own(class)).map_or(&[], |categories| &categories.folded)
    }

    /// The program's classes, then the external classes that have categories.
    pub fn classes(&self) -> impl Iterator<Item = ClassRef<'a>> {
        let own = self.link.classes.indices().map(ClassRef::Own);
        own.chain(self.external_tables.keys().map(|name| ClassRef::External(name)))
    }

    /// How many times `attachCategories` adds a category to the class.
    pub fn attachments(&self, class: ClassRef<'_>) -> usize {
        self.categories(class).map_or(0, |categories| categories.attachments)
    }

    /// Whether the linker made the category part of its class, so that it is never attached.
    pub fn is_folded(&self, category: CategoryId) -> bool {
        // The folded categories are sorted by id, upward or downward according to the linker.
        self.link.category_classes[category].is_some_and(|class| {
            let folded = self.folded(class);
            folded.binary_search(&category).is_ok()
                || folded.binary_search_by(|other| category.cmp(other)).is_ok()
        })
    }
}
