//! The method lists as launch code changes them, with objc4's lookup.

use crate::analysis::graph::MethodRef;
use crate::link::ObjectId;
use crate::model::{OrderedMap, Side};
use crate::runtime::{ClassRef, Definition, Labels, Process};

/// System classes that other classes are meant to inherit from, and that have few private methods.
const PLAIN_BASES: [&str; 3] = ["NSObject", "UIResponder", "NSResponder"];

/// How the selectors of an app's delegates start. No base class implements them.
const DELEGATE_CALLBACKS: [&str; 3] = ["application", "scene", "userNotificationCenter"];

/// What an `IMP` points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Implementation<'a> {
    Method(Definition<'a>),
    /// A C function, with the object in whose code its name is looked up.
    Function(ObjectId, &'a str),
    /// A block, as an index into the tracer's closures.
    Block(usize),
    /// Whatever a class whose code was not read runs for a selector, be it its own or inherited.
    Unread(MethodRef<'a>),
    /// There is no such method.
    Missing,
    Unknown,
}

/// A `Method`: an entry in the lists of the class that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot<'a> {
    pub method: MethodRef<'a>,
    /// Whether it is in code that was not read, such as the system's. The program's entries come before it.
    pub is_unread: bool,
}

/// The result of `class_getInstanceMethod`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Found<'a> {
    pub asked: MethodRef<'a>,
    /// The class and side that hold the method, or `None` if it is missing.
    holder: Option<(ClassRef<'a>, Side)>,
    is_unread: bool,
    /// False if the method is only taken to exist, as a private one is.
    pub is_certain: bool,
}

#[derive(Clone, Copy)]
struct Content<'a> {
    code: Implementation<'a>,
    /// Whether the change would have gone another way if a class has a private override.
    is_assumed: bool,
}

/// Only the changes are kept. Everything else is looked up in the process.
#[derive(Clone, Default)]
pub struct MethodTable<'a> {
    changed: OrderedMap<Slot<'a>, Content<'a>>,
    /// Methods were added of which only the class, or only the selector, is known.
    classes_in_doubt: Vec<ClassRef<'a>>,
    selectors_in_doubt: Vec<&'a str>,
}

impl<'a> Implementation<'a> {
    /// The body as it is named in the source.
    pub fn label(self, labels: Labels<'_, 'a>) -> String {
        match self {
            Self::Method(definition) => labels.definition(definition),
            Self::Function(_, name) => name.to_owned(),
            Self::Block(_) => "block".to_owned(),
            Self::Unread(method) => labels.method(method.class, method.side, method.selector),
            Self::Missing | Self::Unknown => "unknown code".to_owned(),
        }
    }
}

impl<'a> Found<'a> {
    pub fn slot(self) -> Option<Slot<'a>> {
        let (class, side) = self.holder?;
        Some(Slot { method: MethodRef { class, side, ..self.asked }, is_unread: self.is_unread })
    }

    /// The same method, or else `NULL`.
    pub fn or_null(self) -> Self {
        Self { is_certain: self.is_certain && self.holder.is_none(), ..self }
    }

    pub fn is_found(self) -> Option<bool> {
        self.is_certain.then_some(self.holder.is_some())
    }
}

impl<'a> MethodTable<'a> {
    /// `class_getInstanceMethod`. A system method is taken to be held by the nearest class that was not read,
    /// since that class may override it privately.
    pub fn find(&self, process: &Process<'a>, asked: MethodRef<'a>) -> Found<'a> {
        let found = |holder: Option<MethodRef<'a>>, is_unread, is_certain| Found {
            asked,
            holder: holder.map(|method| (method.class, method.side)),
            is_unread,
            is_certain,
        };
        let is_systems = levels(process, asked).any(|level| is_declared(process, level));
        for level in levels(process, asked) {
            if self.has_entry(process, level) {
                return found(Some(level), false, true);
            }
            let is_changed = || self.changed.contains_key(&Slot { method: level, is_unread: true });
            let may_have_it = is_declared(process, level)
                || is_unread(process, level.class) && !is_dumped(process, level.class);
            if may_have_it && is_systems || is_changed() {
                return found(Some(level), true, is_systems);
            }
        }
        if self.is_sure_to_lack(process, asked) {
            return found(None, false, true);
        }
        let holder = levels(process, asked).find(|level| is_unread(process, level.class));
        found(holder.or(Some(asked)), true, false)
    }

    /// `method_getImplementation`.
    pub fn code(&self, process: &Process<'a>, found: Found<'a>) -> Implementation<'a> {
        let Some(slot) = found.slot() else { return Implementation::Missing };
        if let Some(content) = self.changed.get(&slot) {
            return content.code;
        }
        let definition = definition(process, slot.method).filter(|_| !slot.is_unread);
        definition.map_or(Implementation::Unread(slot.method), Implementation::Method)
    }

    /// `method_setImplementation`.
    pub fn set(&mut self, process: &Process<'a>, slot: Slot<'a>, code: Implementation<'a>) {
        let is_assumed = self.is_assumed(slot) || slot.is_unread && !is_declared(process, slot.method);
        self.changed.insert(slot, Content { code, is_assumed });
    }

    /// The entry that the class itself has, without its superclasses.
    pub fn own_slot(&self, process: &Process<'a>, method: MethodRef<'a>) -> Option<Slot<'a>> {
        if self.has_entry(process, method) {
            return Some(Slot { method, is_unread: false });
        }
        Some(Slot { method, is_unread: true })
            .filter(|slot| is_declared(process, method) || self.changed.contains_key(slot))
    }

    /// Gives a class an entry that it lacks. `is_assumed` says that a private override would have prevented it.
    pub fn add(&mut self, method: MethodRef<'a>, code: Implementation<'a>, is_assumed: bool) {
        self.changed.insert(Slot { method, is_unread: false }, Content { code, is_assumed });
    }

    /// Notes that a method was added whose class or selector is unknown.
    pub fn add_unknown(&mut self, class: Option<ClassRef<'a>>, selector: Option<&'a str>) {
        self.classes_in_doubt.extend(class);
        self.selectors_in_doubt.extend(selector);
    }

    pub fn is_assumed(&self, slot: Slot<'a>) -> bool {
        self.changed.get(&slot).is_some_and(|content| content.is_assumed)
    }

    pub fn changed_slots(&self) -> impl Iterator<Item = Slot<'a>> {
        self.changed.keys().copied()
    }

    /// Whether launch code has changed or added the class's own entry.
    pub fn is_changed(&self, method: MethodRef<'a>) -> bool {
        [false, true].into_iter().any(|is_unread| self.changed.contains_key(&Slot { method, is_unread }))
    }

    fn has_entry(&self, process: &Process<'a>, method: MethodRef<'a>) -> bool {
        self.changed.contains_key(&Slot { method, is_unread: false }) || definition(process, method).is_some()
    }

    /// Whether a method that the lookup did not find cannot be hidden anywhere.
    fn is_sure_to_lack(&self, process: &Process<'a>, asked: MethodRef<'a>) -> bool {
        let MethodRef { class, side, selector } = asked;
        let resolver = if side == Side::Class { "resolveClassMethod:" } else { "resolveInstanceMethod:" };
        let is_in_doubt = |class| {
            self.classes_in_doubt.contains(&class) || is_unread(process, class) && !process.is_system(class)
        };
        if self.selectors_in_doubt.contains(&selector)
            || process.ancestry(class).any(is_in_doubt)
            || process.dispatch(class, Side::Class, resolver).is_some()
        {
            return false;
        }
        let other_side = MethodRef { side: opposite(side), ..asked };
        if levels(process, other_side)
            .any(|level| self.has_entry(process, level) || is_declared(process, level))
        {
            return true;
        }
        if matches!(class, ClassRef::External(_)) {
            return false;
        }
        let base = process.ancestry(class).find(|class| process.is_system(*class));
        let has_plain_base = base.is_none_or(|base| PLAIN_BASES.contains(&process.name(base)));
        // A base class implements some informal protocols, but no delegate's callbacks.
        let may_be_inherited = selector.starts_with('_')
            || is_protocol_method(process, asked)
                && !DELEGATE_CALLBACKS.iter().any(|start| selector.starts_with(start));
        is_named_like_a_hook(selector) || has_plain_base && !may_be_inherited
    }
}

/// The classes in which a lookup searches, in order. The root metaclass inherits from the root class.
fn levels<'a>(process: &Process<'a>, asked: MethodRef<'a>) -> impl Iterator<Item = MethodRef<'a>> {
    let root = (asked.side == Side::Class).then(|| process.ancestry(asked.class).last()).flatten();
    let last = root.map(|class| MethodRef { class, side: Side::Instance, ..asked });
    process.ancestry(asked.class).map(move |class| MethodRef { class, ..asked }).chain(last)
}

fn definition<'a>(process: &Process<'a>, method: MethodRef<'a>) -> Option<Definition<'a>> {
    process.definitions(method.class, method.side, method.selector).first().copied()
}

fn is_declared<'a>(process: &Process<'a>, method: MethodRef<'a>) -> bool {
    process.system_implements(method.class, method.side, method.selector)
}

pub fn is_protocol_method<'a>(process: &Process<'a>, method: MethodRef<'a>) -> bool {
    process.system.built_in.is_protocol_method(method.side, method.selector)
}

/// Whether a class can have methods that were not read.
pub fn is_unread<'a>(process: &Process<'a>, class: ClassRef<'a>) -> bool {
    match class {
        ClassRef::Own(id) => !process.link.class_abilities(id).has_all_metadata,
        ClassRef::External(_) => true,
    }
}

/// Whether `--system` lists all the methods of a class.
pub fn is_dumped<'a>(process: &Process<'a>, class: ClassRef<'a>) -> bool {
    matches!(class, ClassRef::External(name) if process.system.knows_every_method(name))
}

/// Whether a selector has a form that Apple's private ones do not: `abc_viewDidLoad` or `swizzledViewDidLoad`.
fn is_named_like_a_hook(selector: &str) -> bool {
    !selector.starts_with('_') && (selector.contains('_') || selector.to_lowercase().contains("swizzle"))
}

pub fn opposite(side: Side) -> Side {
    if side == Side::Class { Side::Instance } else { Side::Class }
}
