//! The runtime's work on a class, as nodes that all its users share.

use rustc_hash::FxHashMap;

use super::Tracer;
use super::frame::Frame;
use super::value::Value;
use crate::analysis::graph::{Effect, NodeId, Use};
use crate::catalog::Api;
use crate::link::ObjectId;
use crate::model::{Property, Side};
use crate::runtime::{ClassRef, Definition, Holder};
use crate::source::Place;

/// The nodes and lookups that have been worked out for classes so far.
#[derive(Default)]
pub struct ClassCache<'a> {
    realizations: FxHashMap<ClassRef<'a>, NodeId>,
    initializations: FxHashMap<ClassRef<'a>, NodeId>,
    realization_of_all: Option<NodeId>,
    is_system: FxHashMap<&'a str, bool>,
    lookups: FxHashMap<(ClassRef<'a>, Side, &'a str), Lookup<'a>>,
    /// The properties of each class and its categories.
    properties: FxHashMap<ClassRef<'a>, FxHashMap<(Side, &'a str), &'a Property>>,
}

/// What a message means to a class.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    pub definition: Option<Definition<'a>>,
    pub api: Option<&'a Api>,
}

impl<'a> Tracer<'_, 'a> {
    /// The class that a name stands for, if the program or the system has one.
    pub(super) fn known_class(&mut self, object: ObjectId, name: &'a str) -> Option<ClassRef<'a>> {
        let class = self.process.class_named(object, name);
        (matches!(class, ClassRef::Own(_)) || self.is_system(class)).then_some(class)
    }

    pub(super) fn is_system(&mut self, class: ClassRef<'a>) -> bool {
        let ClassRef::External(name) = class else { return false };
        *self.classes.is_system.entry(name).or_insert_with(|| self.process.is_system(class))
    }

    pub(super) fn look_up(&mut self, class: ClassRef<'a>, side: Side, selector: &'a str) -> Lookup<'a> {
        let (process, apis) = (self.process, (self.apis)());
        *self.classes.lookups.entry((class, side, selector)).or_insert_with(|| {
            let ancestry: Vec<_> = process.ancestry(class).map(|class| process.name(class)).collect();
            Lookup {
                definition: process.dispatch(class, side, selector),
                api: apis.message(&ancestry, Some(side), selector),
            }
        })
    }

    pub(super) fn declared_property(
        &mut self,
        class: ClassRef<'a>,
        side: Side,
        name: &'a str,
    ) -> Option<&'a Property> {
        let process = self.process;
        let index = |class: &ClassRef<'a>| {
            let mut by_name = FxHashMap::default();
            for property in process.holders(*class).flat_map(|holder| &process.members(holder).properties) {
                by_name.entry((property.side, property.name.as_str())).or_insert(property);
            }
            by_name
        };
        process.ancestry(class).find_map(|class| {
            self.classes.properties.entry(class).or_insert_with_key(index).get(&(side, name)).copied()
        })
    }

    pub(super) fn use_class(&mut self, frame: &mut Frame<'a>, class: ClassRef<'a>, how: Use, place: Place) {
        if self.probe.is_some() {
            return;
        }
        let node = if how == Use::Message {
            self.initialization(class, frame.object, place)
        } else {
            self.realization(class)
        };
        frame.record(Effect::Use { class, how, node }, place);
    }

    /// `realizeClassWithoutSwift`: the superclass first.
    pub fn realization(&mut self, class: ClassRef<'a>) -> NodeId {
        if let Some(node) = self.classes.realizations.get(&class) {
            return *node;
        }
        let node = self.reserve(None);
        self.classes.realizations.insert(class, node);
        let holder = self.process.holders(class).last();
        // A system class with no category of the program's costs the program nothing.
        if let Some(holder) = holder {
            let (mut frame, place) = self.frame_of(holder);
            if let Some(superclass @ ClassRef::Own(_)) = self.process.superclass(class) {
                frame.record(Effect::Call(self.realization(superclass)), place);
            }
            frame.record(Effect::Realize(class), place);
            self.nodes[node].steps = frame.steps.into();
        }
        node
    }

    /// `realizeAllClasses`.
    pub(super) fn realize_all(&mut self, frame: &mut Frame<'a>, place: Place) {
        let node = self.classes.realization_of_all.unwrap_or_else(|| {
            let (mut all, count) = (Frame::new(frame.object, None), self.process.link.classes.len());
            self.classes.realizations.reserve(count);
            for class in self.process.classes() {
                all.record(Effect::Call(self.realization(class)), place);
            }
            let node = self.reserve(None);
            self.nodes[node].steps = all.steps.into();
            node
        });
        self.classes.realization_of_all = Some(node);
        frame.record(Effect::RealizeAll(node), place);
    }

    /// `initializeNonMetaClass`: the superclass first, then a real message, which a class can inherit.
    /// It is traced at once, so that the code after the send sees what it stores.
    fn initialization(&mut self, class: ClassRef<'a>, object: ObjectId, place: Place) -> NodeId {
        if let Some(node) = self.classes.initializations.get(&class) {
            return *node;
        }
        let node = self.reserve(None);
        self.classes.initializations.insert(class, node);
        let mut frame = Frame::new(object, None);
        frame.record(Effect::Call(self.realization(class)), place);
        if let Some(superclass) = self.process.superclass(class) {
            self.nesting += 1;
            frame.record(Effect::Call(self.initialization(superclass, object, place)), place);
            self.nesting -= 1;
        }
        if let Some(definition) = self.process.dispatch(class, Side::Class, "initialize") {
            let place = definition.method.place;
            frame.object = self.process.object_of(definition.holder);
            let is_rehearsal = !self.rewirer.initialized.insert(class);
            let mut send = |tracer: &mut Self| {
                tracer.enter(&mut frame, tracer.method(definition), &[Value::Class(class)], place)
            };
            let (body, _) = self.as_own_run(|tracer| tracer.rehearse_if(is_rehearsal, &mut send));
            frame.guard.once = true;
            frame.record(Effect::Initialize { class, node: body }, place);
        }
        self.nodes[node].steps = frame.steps.into();
        node
    }

    fn frame_of(&self, holder: Holder) -> (Frame<'a>, Place) {
        (Frame::new(self.process.object_of(holder), None), self.process.place_of(holder))
    }
}
