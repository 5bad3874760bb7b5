//! How classes, categories and methods are named to users.

use std::borrow::Cow;

use super::{ClassRef, Definition, Holder, Process, Root, RootKind};
use crate::model::{Class, Side};

impl<'a> Process<'a> {
    /// The runtime name.
    pub fn name(&self, class: ClassRef<'a>) -> &'a str {
        match class {
            ClassRef::Own(id) => &self.link.classes[id].1.name,
            ClassRef::External(name) => name,
        }
    }

    /// `Store`, or `Store@Kit` where two images define the class.
    pub fn class_label(&self, class: ClassRef<'a>) -> Cow<'a, str> {
        let name = self.name(class);
        let ClassRef::Own(id) = class else { return name.into() };
        let image = self.link.image_of(self.link.classes[id].0);
        let mut copies = self.link.registered(name);
        if self.link.class_abilities(id).has_runtime_names
            && copies.any(|copy| !image.classes.contains(&copy))
        {
            return format!("{name}@{}", image.name).into();
        }
        name.into()
    }

    /// `Store` or `Store(Sync)`.
    pub fn holder_label(&self, holder: Holder) -> Cow<'a, str> {
        match holder {
            Holder::Class(id) => self.class_label(ClassRef::Own(id)),
            Holder::Category(id) => {
                format!("{}({})", self.name(self.class_of(id)), self.link.categories[id].1.name).into()
            }
        }
    }

    /// Where a definition was written, even if a linker has moved it.
    pub fn origin_label(&self, definition: Definition<'a>) -> Cow<'a, str> {
        match &definition.method.folded_from {
            Some(category) => {
                format!("{}({category})", self.name(self.class_holding(definition.holder))).into()
            }
            None => self.holder_label(definition.holder),
        }
    }

    /// `-[Store(Sync) refresh]`.
    pub fn definition_label(&self, definition: Definition<'a>) -> String {
        let (method, class) = (definition.method, self.class_holding(definition.holder));
        let mut origin = self.origin_label(definition);
        // As in the source, even where `objc_runtime_name` renames the class.
        if let ClassRef::Own(id) = class
            && let Class { name, source_name: Some(source_name), swift: None, .. } = self.link.classes[id].1
        {
            origin = origin.replacen(name.as_str(), source_name, 1).into();
        }
        format!("{}[{origin} {}]", method.side.sign(), method.selector)
    }

    /// `-[Store refresh]`.
    pub fn method_label(&self, class: ClassRef<'a>, side: Side, selector: &str) -> String {
        format!("{}[{} {selector}]", side.sign(), self.class_label(class))
    }

    pub fn root_label(&self, root: &Root<'a>) -> String {
        match root.kind {
            RootKind::ClassLoad(definition) | RootKind::CategoryLoad(definition) => {
                self.definition_label(definition)
            }
            RootKind::Initializer(initializer) => initializer.name.to_string(),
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
        } else if !image.objects.contains(&second) {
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
