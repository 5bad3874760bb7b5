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
use crate::model::{Problem, SdkClass};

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
    /// Those of the program's classes, then those of the external classes that have categories.
    tables: Vec<Table<'a>>,
    externals: FxHashMap<&'a str, usize>,
    system: &'static SystemTable,
    sdk: Sdk<'a>,
}

/// What the headers of `--sdk` declare, by class.
pub type Sdk<'a> = FxHashMap<&'a str, &'a SdkClass>;

/// A class's array of method lists.
struct Table<'a> {
    class: ClassRef<'a>,
    /// The categories in its base list, in lookup order.
    folded: Vec<CategoryId>,
    /// The other categories, in reverse lookup order.
    attached: Vec<CategoryId>,
    /// How many `__objc_catlist` entries they came in.
    attachments: usize,
    index: OnceLock<Box<methods::Index<'a>>>,
}

pub fn start<'a>(link: Link<'a>, sdk: Sdk<'a>) -> Process<'a> {
    let (superclasses, problems) = hierarchy::superclasses(&link);
    let mut process = Process {
        roots: Vec::new(),
        listed: Vec::new(),
        problems,
        superclasses,
        tables: (0..link.classes.len()).map(|class| Table::new(ClassRef::Own(class))).collect(),
        externals: FxHashMap::default(),
        system: catalog::system(link.program.platform),
        sdk,
        link,
    };
    process.attach_categories();
    (process.roots, process.listed) = loading::schedule(&process);
    process
}

impl<'a> Table<'a> {
    fn new(class: ClassRef<'a>) -> Self {
        Self { class, folded: Vec::new(), attached: Vec::new(), attachments: 0, index: OnceLock::new() }
    }
}

impl<'a> Process<'a> {
    /// `load_categories_nolock` and `attachCategories`. Waiting for a class to be realized changes
    /// when a list is attached, never where.
    fn attach_categories(&mut self) {
        for image in self.link.attach_order.iter().map(|image| &self.link.images[*image]) {
            for (class, categories) in &image.lists.folded {
                self.tables[*class].folded.clone_from(categories);
            }
            for entry in &image.lists.categories {
                let index = self.link.category_classes[entry[0]].unwrap_or_else(|| {
                    let name = self.link.categories[entry[0]].1.class.as_str();
                    *self.externals.entry(name).or_insert_with(|| {
                        self.tables.push(Table::new(ClassRef::External(name)));
                        self.tables.len() - 1
                    })
                });
                self.tables[index].attached.extend(entry.iter().rev());
                self.tables[index].attachments += 1;
            }
        }
    }

    fn table(&self, class: ClassRef<'_>) -> Option<&Table<'a>> {
        match class {
            ClassRef::Own(id) => Some(&self.tables[id]),
            ClassRef::External(name) => self.externals.get(name).map(|index| &self.tables[*index]),
        }
    }

    /// The program's classes, then the external classes that have categories.
    pub fn classes(&self) -> impl Iterator<Item = ClassRef<'a>> {
        self.tables.iter().map(|table| table.class)
    }

    /// How many times `attachCategories` adds a category to the class.
    pub fn attachments(&self, class: ClassRef<'_>) -> usize {
        self.table(class).map_or(0, |table| table.attachments)
    }

    /// Whether the linker made the category part of its class, so that it is never attached.
    pub fn is_folded(&self, category: CategoryId) -> bool {
        // Each list is in link order or its reverse.
        self.link.category_classes[category].is_some_and(|class| {
            let folded = &self.tables[class].folded;
            folded.binary_search(&category).is_ok()
                || folded.binary_search_by(|other| category.cmp(other)).is_ok()
        })
    }
}
