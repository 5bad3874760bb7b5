//! The Objective-C runtime: the class hierarchy, attached categories, method lookup, and the order
//! of `+load`. It reads no body, so all that it says is exact.

mod hierarchy;
mod labels;
mod loading;
mod methods;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

pub use self::loading::{Listing, Root, RootKind};
pub use self::methods::{Contest, Definition, Holder};
use crate::catalog::{self, SystemTable};
use crate::link::{CategoryId, ClassId, Link};
use crate::model::{OrderedSet, Problem, SdkClass};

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
    superclasses: Vec<Option<ClassRef<'a>>>,
    /// Those of the program's classes, then those of `externals`.
    tables: Vec<Table<'a>>,
    /// The external classes that have categories.
    externals: OrderedSet<&'a str>,
    system: &'static SystemTable,
    sdk: Sdk<'a>,
}

/// What the headers of `--sdk` declare, by class.
pub type Sdk<'a> = FxHashMap<&'a str, &'a SdkClass>;

/// A class's array of method lists.
#[derive(Default)]
struct Table<'a> {
    /// Most classes have none.
    categories: Option<Box<Categories>>,
    index: OnceLock<Box<methods::Index<'a>>>,
}

#[derive(Default)]
struct Categories {
    /// Those in the class's base list, in lookup order.
    folded: Vec<CategoryId>,
    /// The others, in reverse lookup order.
    attached: Vec<CategoryId>,
    /// How many `__objc_catlist` entries they came in.
    attachments: usize,
}

pub fn start<'a>(link: Link<'a>, sdk: Sdk<'a>) -> Process<'a> {
    let (superclasses, problems) = hierarchy::superclasses(&link);
    let mut process = Process {
        roots: Vec::new(),
        listed: Vec::new(),
        problems,
        superclasses,
        tables: link.classes.iter().map(|_| Table::default()).collect(),
        externals: OrderedSet::default(),
        system: catalog::system(link.program.platform),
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
                self.tables[*class].categories.get_or_insert_default().folded.clone_from(categories);
            }
            for entry in &image.lists.categories {
                let index = self.link.category_classes[entry[0]].unwrap_or_else(|| {
                    let name = self.link.categories[entry[0]].1.class.as_str();
                    let (position, is_new) = self.externals.insert_full(name);
                    self.tables.extend(is_new.then(Table::default));
                    self.link.classes.len() + position
                });
                let categories = self.tables[index].categories.get_or_insert_default();
                categories.attached.extend(entry.iter().rev());
                categories.attachments += 1;
            }
        }
    }

    fn table(&self, class: ClassRef<'_>) -> Option<&Table<'a>> {
        match class {
            ClassRef::Own(id) => Some(&self.tables[id]),
            ClassRef::External(name) => {
                Some(&self.tables[self.link.classes.len() + self.externals.get_index_of(name)?])
            }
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
        let own = (0..self.link.classes.len()).map(ClassRef::Own);
        own.chain(self.externals.iter().map(|name| ClassRef::External(name)))
    }

    /// How many times `attachCategories` adds a category to the class.
    pub fn attachments(&self, class: ClassRef<'_>) -> usize {
        self.categories(class).map_or(0, |categories| categories.attachments)
    }

    /// Whether the linker made the category part of its class, so that it is never attached.
    pub fn is_folded(&self, category: CategoryId) -> bool {
        // Each list is in link order or its reverse.
        self.link.category_classes[category].is_some_and(|class| {
            let folded = self.folded(class);
            folded.binary_search(&category).is_ok()
                || folded.binary_search_by(|other| category.cmp(other)).is_ok()
        })
    }
}
