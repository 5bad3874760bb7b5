//! One program's launch: its images, events, realized classes and contested methods.

use rayon::prelude::*;

use super::coverage::coverage;
use crate::analysis::{Cause, Event, Evidence, Launch, Realized, Use};
use crate::link::ObjectId;
use crate::model::{BodyId, InitializerKind, NonLazy, Owner, flag_name};
use crate::runtime::{
    ClassRef, Contest, Definition, Holder, Labels, Listing, Naming, Process, Root, RootKind,
};
use crate::view::{
    DefinitionView, DispatchView, EventKind, EventView, ImageView, OrderView, ProgramView, RealizedView,
    SummaryView,
};

#[derive(Clone, Copy)]
pub struct Program<'s, 'a> {
    pub evidence: Evidence<'a>,
    pub launch: &'s Launch<'a>,
    pub process: &'s Process<'a>,
}

impl<'s, 'a> Program<'s, 'a> {
    pub fn new(evidence: Evidence<'a>, launch: &'s Launch<'a>) -> Self {
        Self { evidence, launch, process: &launch.process }
    }

    pub fn labels(self) -> Labels<'s, 'a> {
        self.process.labels(Naming::Program)
    }

    pub fn view(self) -> ProgramView {
        let (link, timeline) = (&self.process.link, &self.launch.timeline);
        let images = link.images.iter().map(|image| ImageView {
            name: image.name.to_string(),
            classes: image.classes.len(),
            categories: image.categories.len(),
            prebuilt: image.is_prebuilt,
        });
        let (swizzles, later_swizzles) = self.swizzles();
        ProgramView {
            name: link.program.name.to_string(),
            order: self.order(),
            linker: flag_name(&self.evidence.linker),
            platform: flag_name(&link.program.platform),
            images: images.collect(),
            events: timeline.events.iter().map(|event| self.event(event)).collect(),
            realized: timeline.realized.iter().map(|realized| self.realized(realized)).collect(),
            dispatch: self.dispatch(),
            swizzles,
            later_swizzles,
            hooked: self.hooked(),
            cost: self.cost(),
            coverage: coverage(link.program, self.evidence),
        }
    }

    pub fn summary(self) -> SummaryView {
        let Process { link, roots, .. } = self.process;
        let loads = roots.iter().filter(|root| root.load().is_some()).count();
        SummaryView {
            name: link.program.name.to_string(),
            order: self.order(),
            is_test: self.evidence.plan.targets[link.program.root].is_test,
            loads,
            constructors: roots.len() - loads,
            bodies_not_read: roots.iter().filter(|root| !self.is_read(root.object, root.body())).count(),
            classes: link.classes.len(),
            classes_realized: self.launch.timeline.realized.len(),
            heaviest: self.ranked_roots().first().map(|(root, _)| self.labels().root(root)),
            coverage: coverage(link.program, self.evidence),
        }
    }

    pub fn order(self) -> OrderView {
        OrderView::from(&self.process.link.order)
    }

    pub fn owner(self, object: ObjectId) -> &'a Owner {
        &self.evidence.plan.owners[self.process.link.objects[object].owner]
    }

    pub fn root_event(self, root: &Root<'a>) -> EventView {
        let kind = match root.kind {
            RootKind::ClassLoad(_) | RootKind::CategoryLoad(_) => EventKind::Load,
            RootKind::Initializer(entry) => match entry.kind {
                InitializerKind::Constructor => EventKind::Constructor,
                InitializerKind::CxxGlobal => EventKind::CxxInitializer,
            },
        };
        EventView {
            label: self.labels().root(root),
            kind,
            image: self.process.link.images[root.image].name.to_string(),
            owner: self.owner(root.object).name.to_string(),
            depth: 0,
            may: root.may(),
            body_read: self.is_read(root.object, root.body()),
            note: root.is_promoted().then(|| "promoted by the linker".to_owned()),
            location: self.evidence.sources.locate(root.place()),
        }
    }

    fn event(self, event: &Event<'a>) -> EventView {
        let process = self.process;
        let Some((definition, receiver)) = event.triggered else {
            return self.root_event(&process.roots[event.root]);
        };
        let (method, object) = (definition.method, process.object_of(definition.holder));
        let mut label = self.labels().definition(definition);
        if receiver != process.class_holding(definition.holder) {
            label += &format!(" self={}", self.labels().class(receiver));
        }
        EventView {
            label,
            kind: if method.is_load() { EventKind::Load } else { EventKind::Initialize },
            image: process.link.image_of(object).name.to_string(),
            owner: self.owner(object).name.to_string(),
            depth: event.depth,
            may: event.may,
            body_read: self.is_read(object, method.body),
            note: method.is_load().then(|| "sent by hand".to_owned()),
            location: self.evidence.sources.locate(method.place),
        }
    }

    fn is_read(self, object: ObjectId, body: Option<BodyId>) -> bool {
        body.and_then(|body| self.evidence.code.body(self.process.link.objects[object].id, body)).is_some()
    }

    fn realized(self, realized: &Realized) -> RealizedView {
        let object = self.process.link.classes[realized.class].0;
        RealizedView {
            class: self.labels().class(ClassRef::Own(realized.class)).into_owned(),
            image: self.process.link.image_of(object).name.to_string(),
            owner: self.owner(object).name.to_string(),
            reason: self.reason(realized.cause),
            may: realized.may,
        }
    }

    fn reason(self, cause: Cause) -> String {
        let process = self.process;
        let category = |id| self.labels().holder(Holder::Category(id));
        match cause {
            Cause::Listed(Listing::NonLazy(NonLazy::Load)) => "defines +load".to_owned(),
            Cause::Listed(Listing::NonLazy(NonLazy::DirectLoad)) => "defines a direct +load".to_owned(),
            Cause::Listed(Listing::NonLazy(NonLazy::Attribute)) => "marked objc_nonlazy_class".to_owned(),
            Cause::Listed(Listing::Promoted(id)) => format!("promoted by the linker for {}", category(id)),
            Cause::Listed(Listing::Target(id)) => format!("has the non-lazy category {}", category(id)),
            Cause::SuperclassOf(id) => format!("superclass of {}", self.labels().class(ClassRef::Own(id))),
            Cause::Code { root, how, .. } => {
                format!("{} by {}", use_phrase(how), self.labels().root(&process.roots[root]))
            }
        }
    }

    /// The methods that have several definitions, sorted by class, then by side and selector.
    fn dispatch(self) -> Vec<DispatchView> {
        let mut classes: Vec<_> = self.process.classes().collect();
        classes.sort_by_key(|class| self.process.name(*class));
        let contests = classes.into_par_iter().flat_map_iter(|class| self.process.contests(class));
        contests.filter_map(|contest| self.contest(&contest)).collect()
    }

    fn contest(self, contest: &Contest<'_, 'a>) -> Option<DispatchView> {
        let process = self.process;
        let rivals = self.rivals(contest.definitions);
        let &[winner, next, ..] = &rivals[..] else { return None };
        let definitions: Vec<_> = rivals.iter().map(|definition| self.definition(*definition)).collect();
        Some(DispatchView {
            method: self.labels().method(contest.class, winner.method.side, &winner.method.selector),
            order: definitions.iter().map(|definition| definition.name.clone()).collect(),
            definitions,
            reason: process.why_it_wins(winner, next),
            winner_known: rivals[1..].iter().all(|other| process.is_winner_known(winner, *other)),
        })
    }

    /// Keeps the first definition, and those that are taken to be in one process with it.
    pub fn rivals(self, definitions: &[Definition<'a>]) -> Vec<Definition<'a>> {
        let object = |definition: &Definition<'a>| self.process.object_of(definition.holder);
        let is_paired =
            |other: &Definition<'a>| self.process.link.are_paired(object(&definitions[0]), object(other));
        definitions.iter().copied().filter(is_paired).collect()
    }

    pub fn definition(self, definition: Definition<'a>) -> DefinitionView {
        DefinitionView {
            name: self.labels().origin(definition).into_owned(),
            image: self.process.link.image_of(self.process.object_of(definition.holder)).name.to_string(),
            synthesized: definition.method.is_synthesized,
            location: self.evidence.sources.locate(definition.method.place),
        }
    }
}

/// The words for what launch code does to a class. `None` stands for a scan of all classes.
pub fn use_phrase(how: Option<Use>) -> &'static str {
    match how {
        Some(Use::Message) => "sent a message",
        Some(Use::Lookup) => "looked up by name",
        Some(Use::Introspection) => "passed to the runtime",
        None => "swept up in a class scan",
    }
}
