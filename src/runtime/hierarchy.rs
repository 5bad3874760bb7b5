//! Superclasses, from the program and from the system tables.

use index_vec::{IndexVec, index_vec};

use super::{ClassRef, Process};
use crate::link::{CategoryId, ClassId, Link, ObjectId};
use crate::model::{Class, Problem, Side};

/// Real hierarchies are about ten classes deep.
const MAX_ANCESTRY: usize = 1000;

const ROOT: &str = "NSObject";

/// Each class's superclass. A cycle, or a chain past the limit, is cut and reported.
pub(super) fn superclasses<'a>(link: &Link<'a>) -> (IndexVec<ClassId, Option<ClassRef<'a>>>, Vec<Problem>) {
    let resolve = |(id, &(object, class)): (ClassId, &(ObjectId, &'a Class))| {
        let name = class.superclass.as_deref()?;
        // In Swift, `class Logger: Vendor.Logger` names another class.
        let own =
            link.bind(object, name).filter(|found| *found != id || link.abilities(object).has_runtime_names);
        Some(own.map_or(ClassRef::External(name), ClassRef::Own))
    };
    let mut superclasses: IndexVec<ClassId, _> = link.classes.iter_enumerated().map(resolve).collect();

    const ON_PATH: usize = usize::MAX;
    let (mut depths, mut path, mut problems) = (index_vec![0; superclasses.len()], Vec::new(), Vec::new());
    for start in link.classes.indices() {
        let mut next = Some(ClassRef::Own(start));
        let mut depth = loop {
            match next {
                Some(ClassRef::Own(class)) if depths[class] == 0 => {
                    depths[class] = ON_PATH;
                    path.push(class);
                    next = superclasses[class];
                }
                Some(ClassRef::Own(class)) => break depths[class],
                _ => break 0,
            }
        };
        while let Some(id) = path.pop() {
            if depth >= MAX_ANCESTRY {
                let (object, class) = link.classes[id];
                let fault = match depth {
                    ON_PATH => "inherits from itself".to_owned(),
                    _ => format!("has more superclasses than the limit of {MAX_ANCESTRY}"),
                };
                // Swift names are read without their modules, so a cycle among them proves nothing.
                if link.abilities(object).has_runtime_names {
                    problems.push(Problem::new(
                        class.place,
                        format!("{} {fault}, so its superclass is ignored", class.name),
                    ));
                }
                (superclasses[id], depth) = (None, 0);
            }
            depth += 1;
            depths[id] = depth;
        }
    }
    (superclasses, problems)
}

impl<'a> Process<'a> {
    /// The class that a name in an object's code means.
    pub fn class_named(&self, from: ObjectId, name: &'a str) -> ClassRef<'a> {
        self.link.bind(from, name).map_or(ClassRef::External(name), ClassRef::Own)
    }

    pub fn class_of(&self, category: CategoryId) -> ClassRef<'a> {
        let name = &self.link.categories[category].1.class;
        self.link.category_classes[category].map_or(ClassRef::External(name), ClassRef::Own)
    }

    pub fn superclass(&self, class: ClassRef<'a>) -> Option<ClassRef<'a>> {
        let name = match class {
            ClassRef::Own(id) => return self.superclasses[id],
            ClassRef::External(name) => name,
        };
        let declared = self.system.superclass(name);
        let superclass = declared.or_else(|| self.sdk.get(name)?.superclass.as_deref());
        match superclass {
            Some(superclass) => Some(ClassRef::External(superclass)),
            None if self.is_system(class) || name == ROOT => None,
            // Whatever lies between an unknown class and the root, the root is nearly always this one.
            None => Some(ClassRef::External(ROOT)),
        }
    }

    /// The class, then its superclasses.
    pub fn ancestry(&self, class: ClassRef<'a>) -> impl Iterator<Item = ClassRef<'a>> {
        std::iter::successors(Some(class), |class| self.superclass(*class)).take(2 * MAX_ANCESTRY)
    }

    /// Whether the class belongs to the system frameworks.
    pub fn is_system(&self, class: ClassRef<'_>) -> bool {
        matches!(class, ClassRef::External(name) if self.system.has_class(name) || self.sdk.contains_key(name))
    }

    /// Whether the system is known to give the class itself this method in every process. Without
    /// `--system`, few private methods are known.
    pub fn system_implements(&self, class: ClassRef<'_>, side: Side, selector: &str) -> bool {
        let ClassRef::External(name) = class else { return false };
        self.system_declares(class, side, selector)
            || self.system.private_method(name, side, selector).is_some_and(|provider| provider.is_loaded)
    }

    /// Whether the system's public headers give the class itself this method.
    pub fn system_declares(&self, class: ClassRef<'_>, side: Side, selector: &str) -> bool {
        let ClassRef::External(name) = class else { return false };
        self.system.built_in.class(name).is_some_and(|class| class.implements(side, selector))
            || self.sdk.get(name).is_some_and(|class| {
                class.methods.iter().any(|method| method.0 == side && method.1 == selector)
            })
    }
}
