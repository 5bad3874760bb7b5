//! How classes, categories and methods are named to users.

use std::borrow::Cow;

use super::{ClassRef, Definition, Holder, Process, Root, RootKind};
use crate::model::{Class, Side};

/// Which of a class's names a label uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// The runtime name alone, so that a finding reads the same in every program and has one name for a class.
    Finding,
    /// The runtime name, with `@Image` where two images define the class. A body is named as in the source.
    Program,
}

/// Formats the names of one program's classes and methods.
#[derive(Clone, Copy)]
pub struct Labels<'p, 'a> {
    process: &'p Process<'a>,
    naming: Naming,
}

impl<'a> Labels<'_, 'a> {
    /// `Store` or `Store@Kit`.
    pub fn class(self, class: ClassRef<'a>) -> Cow<'a, str> {
        let (link, name) = (&self.process.link, self.process.name(class));
        if let (ClassRef::Own(id), Naming::Program) = (class, self.naming) {
            let image = link.image_of(link.classes[id].0);
            let is_in_other_image = |copy| !image.classes.contains(copy);
            if link.class_abilities(id).has_runtime_names && link.registered(name).any(is_in_other_image) {
                return format!("{name}@{}", image.name).into();
            }
        }
        name.into()
    }

    /// `Store` or `Store(Sync)`.
    pub fn holder(self, holder: Holder) -> Cow<'a, str> {
        match holder {
            Holder::Class(id) => self.class(ClassRef::Own(id)),
            Holder::Category(id) => self.category(holder, &self.process.link.categories[id].1.name),
        }
    }

    /// The holder in which a definition was written, even if a linker has moved it.
    pub fn origin(self, definition: Definition<'a>) -> Cow<'a, str> {
        match &definition.method.folded_from {
            Some(category) => self.category(definition.holder, category),
            None => self.holder(definition.holder),
        }
    }

    fn category(self, holder: Holder, name: &str) -> Cow<'a, str> {
        format!("{}({name})", self.process.name(self.process.class_holding(holder))).into()
    }

    /// `-[Store(Sync) refresh]`.
    pub fn definition(self, definition: Definition<'a>) -> String {
        let (method, class) = (definition.method, self.process.class_holding(definition.holder));
        let mut origin = self.origin(definition);
        if let (ClassRef::Own(id), Naming::Program) = (class, self.naming)
            && let Class { name, source_name: Some(source_name), swift: None, .. } =
                self.process.link.classes[id].1
        {
            origin = origin.replacen(name.as_str(), source_name, 1).into();
        }
        format!("{}[{origin} {}]", method.side.sign(), method.selector)
    }

    /// `-[Store refresh]`.
    pub fn method(self, class: ClassRef<'a>, side: Side, selector: &str) -> String {
        format!("{}[{} {selector}]", side.sign(), self.class(class))
    }

    pub fn root(self, root: &Root<'a>) -> String {
        match root.kind {
            RootKind::ClassLoad(load) | RootKind::CategoryLoad(load) => self.definition(load),
            RootKind::Initializer(initializer) => initializer.name.to_string(),
        }
    }
}

impl<'a> Process<'a> {
    pub fn labels(&self, naming: Naming) -> Labels<'_, 'a> {
        Labels { process: self, naming }
    }

    /// The runtime name of a class.
    pub fn name(&self, class: ClassRef<'a>) -> &'a str {
        match class {
            ClassRef::Own(id) => &self.link.classes[id].1.name,
            ClassRef::External(name) => name,
        }
    }

    /// Why the first of two definitions of a method wins, as the end of a sentence about it.
    pub fn why_it_wins(&self, winner: Definition<'a>, other: Definition<'a>) -> String {
        let (first, second) = (self.object_of(winner.holder), self.object_of(other.holder));
        let image = self.link.image_of(first);
        let (Holder::Category(a), Holder::Category(b)) = (winner.holder, other.holder) else {
            return match other.is_in_category() {
                true => format!("comes first in the method lists of {}", image.name),
                false => "a category always comes before its class".to_owned(),
            };
        };
        if !self.is_winner_known(winner, other) {
            "whichever is linked last wins, and the link order is assumed".to_owned()
        } else if !image.objects.contains(second) {
            format!(
                "the categories of {} are attached after those of {}",
                image.name,
                self.link.image_of(second).name
            )
        } else if image.is_prebuilt {
            format!("comes first in the method lists of {}", image.name)
        } else if a < b {
            format!("the linker's category merging puts it first in {}", image.name)
        } else if first == second {
            "comes later in its file".to_owned()
        } else {
            format!("linked last in {}", image.name)
        }
    }
}
