//! What first realizes a class, and the runtime functions that do it in each era.

use rustc_hash::FxHashMap;

use crate::analysis::{Cause, Effect, Realized, Step, StepId, Use};
use crate::link::ClassId;
use crate::model::{NonLazy, RuntimeEra};
use crate::query::program::{Program, use_phrase};
use crate::runtime::{ClassRef, Holder, Listing};
use crate::view::{RuntimePathView, StepView};

pub struct Realization<'s, 'a> {
    pub class: ClassRef<'a>,
    /// The class that is asked for: `class` itself, or a subclass that brings it along.
    pub asked: ClassRef<'a>,
    pub trigger: Trigger<'s, 'a>,
}

pub enum Trigger<'s, 'a> {
    Listed(Listing),
    /// The runtime realizes `NSObject`, which is non-lazy in its own image.
    Runtime,
    /// Launch code uses the class. `how` is `None` for a scan of all classes.
    Code {
        root: usize,
        how: Option<Use>,
        steps: Vec<&'s Step<'a>>,
        may: bool,
    },
    /// Nothing realizes the class before `main`, so its first message will.
    FirstMessage,
}

/// All that can realize a class before `main`, indexed once so that any number of classes can be asked about.
pub struct Triggers<'s, 'a> {
    program: Program<'s, 'a>,
    /// The entry of a non-lazy list that first realizes each class.
    listings: FxHashMap<ClassRef<'a>, (ClassRef<'a>, Listing)>,
    realized: FxHashMap<ClassId, &'s Realized>,
    /// The steps that use each external class, or a subclass of it.
    uses: FxHashMap<ClassRef<'a>, Vec<StepId>>,
    /// The steps that realize every class.
    scans: Vec<StepId>,
}

impl<'s, 'a> Triggers<'s, 'a> {
    pub fn new(program: Program<'s, 'a>) -> Self {
        let Program { process, launch, .. } = program;
        // The runtime takes classes before categories. In each group, a class's own entry beats a subclass's.
        let mut listings: FxHashMap<_, (ClassRef<'a>, Listing)> = FxHashMap::default();
        for &entry in &process.listed {
            for class in process.ancestry(entry.0) {
                let rank = |(listed, listing)| (matches!(listing, Listing::Target(_)), listed != class);
                let first = listings.entry(class).or_insert(entry);
                if rank(entry) < rank(*first) {
                    *first = entry;
                }
            }
        }
        let mut uses: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut scans = Vec::new();
        for (id, step) in launch.steps() {
            match step.effect {
                Effect::Use { class, .. } => {
                    for ancestor in process.ancestry(class).filter(|it| matches!(it, ClassRef::External(_))) {
                        uses.entry(ancestor).or_default().push(id);
                    }
                }
                Effect::RealizeAll(_) => scans.push(id),
                _ => {}
            }
        }
        let realized = launch.timeline.realized.iter().map(|realized| (realized.class, realized)).collect();
        Self { program, listings, realized, uses, scans }
    }

    pub fn realization(&self, class: ClassRef<'a>) -> Realization<'s, 'a> {
        let first = match (class, self.listings.get(&class)) {
            (ClassRef::External("NSObject"), _) => Some((class, Trigger::Runtime)),
            (_, Some((asked, listing))) => Some((*asked, Trigger::Listed(*listing))),
            (ClassRef::Own(id), None) => self.use_of_own(id),
            (ClassRef::External(_), None) => self.use_of_external(class),
        };
        let (asked, trigger) = first.unwrap_or((class, Trigger::FirstMessage));
        Realization { class, asked, trigger }
    }

    fn use_of_own(&self, mut id: ClassId) -> Option<(ClassRef<'a>, Trigger<'s, 'a>)> {
        let launch = self.program.launch;
        loop {
            let realized = self.realized.get(&id)?;
            match realized.cause {
                Cause::SuperclassOf(subclass) => id = subclass,
                Cause::Listed(listing) => return Some((ClassRef::Own(id), Trigger::Listed(listing))),
                Cause::Code { root, how, trail } => {
                    let steps = launch.timeline.steps(trail, &launch.nodes);
                    return Some((ClassRef::Own(id), Trigger::Code { root, how, steps, may: realized.may }));
                }
            }
        }
    }

    /// The launch code that first uses an external class. The timeline holds only the program's own.
    fn use_of_external(&self, class: ClassRef<'a>) -> Option<(ClassRef<'a>, Trigger<'s, 'a>)> {
        let launch = self.program.launch;
        let goals = self.uses.get(&class).into_iter().flatten().chain(&self.scans);
        let paths = launch.paths_to(goals.copied().collect(), |_| true);
        let root = *paths.roots().first()?;
        let steps = paths.from(launch.entries[root]);
        let (asked, how) = match steps.last()?.effect {
            Effect::Use { class: used, how, .. } => (used, Some(how)),
            _ => (class, None),
        };
        let may = steps.iter().any(|step| step.guard.may);
        Some((asked, Trigger::Code { root, how, steps, may }))
    }
}

impl<'s, 'a> Program<'s, 'a> {
    /// Why the class is realized, as a clause that starts with `it`.
    pub(super) fn cause(self, realization: &Realization<'s, 'a>) -> String {
        let process = self.process;
        let category = |id| self.labels().holder(Holder::Category(id));
        let predicate = match &realization.trigger {
            Trigger::Listed(Listing::NonLazy(NonLazy::Load)) => "defines +load".to_owned(),
            Trigger::Listed(Listing::NonLazy(NonLazy::DirectLoad)) => "defines a direct +load".to_owned(),
            Trigger::Listed(Listing::NonLazy(NonLazy::Attribute)) => {
                "is marked objc_nonlazy_class".to_owned()
            }
            Trigger::Listed(Listing::Promoted(id)) => {
                format!("became non-lazy when the linker folded {} into it", category(*id))
            }
            Trigger::Listed(Listing::Target(id)) => format!("has the non-lazy category {}", category(*id)),
            Trigger::Runtime => "is non-lazy in the runtime itself".to_owned(),
            Trigger::Code { root, how, .. } => {
                format!("is {} by {}", use_phrase(*how), self.labels().root(&process.roots[*root]))
            }
            Trigger::FirstMessage => "is sent its first message".to_owned(),
        };
        match realization.asked == realization.class {
            true => format!("it {predicate}"),
            false => {
                format!("it is a superclass of {}, which {predicate}", self.labels().class(realization.asked))
            }
        }
    }

    /// The launch code that leads to the class, or else the definition that has it listed.
    pub(super) fn chain(self, realization: &Realization<'s, 'a>) -> Vec<StepView> {
        let process = self.process;
        let holder = match (&realization.trigger, realization.asked) {
            (Trigger::Code { root, steps, .. }, _) => {
                let root = &process.roots[*root];
                let calls = self
                    .launch
                    .chain(steps, self.labels())
                    .into_iter()
                    .map(|label| self.step(label.message, label.place));
                let mut chain: Vec<_> = calls.collect();
                // A C++ global has no function of its own to start the chain.
                let label = self.labels().root(root);
                if chain.first().is_none_or(|first| first.label != label) {
                    chain.insert(0, self.step(label, root.place()));
                }
                return chain;
            }
            (Trigger::Listed(Listing::Promoted(id) | Listing::Target(id)), _) => Holder::Category(*id),
            (Trigger::Listed(Listing::NonLazy(_)), ClassRef::Own(id)) => Holder::Class(id),
            _ => return Vec::new(),
        };
        let label = self.labels().holder(holder);
        vec![match process.members(holder).load() {
            Some(load) => self.step(format!("+[{label} load]"), load.place),
            None => self.step(label.into_owned(), process.place_of(holder)),
        }]
    }
}

impl Realization<'_, '_> {
    /// Whether `map_images` realizes the class, and so before any category is discovered.
    pub fn precedes_categories(&self) -> bool {
        matches!(self.trigger, Trigger::Runtime | Trigger::Listed(Listing::NonLazy(_) | Listing::Promoted(_)))
    }

    /// When the class is realized, in words such as `before main, in map_images`.
    pub fn time(&self) -> &'static str {
        match self.trigger {
            _ if self.precedes_categories() => "before main, in map_images",
            Trigger::Code { may: true, .. } => "before main if control flow gets there",
            Trigger::Code { .. } => "before main, by launch code",
            Trigger::FirstMessage => "on first use",
            _ => "before main, in prepare_load_methods",
        }
    }

    /// The paths that realize the class and, if it has categories to attach, attach them, in order.
    pub fn paths(&self, has_categories: bool, era: RuntimeEra) -> Vec<RuntimePathView> {
        let path = |title: &str, parts: &[&[&str]]| RuntimePathView {
            title: title.to_owned(),
            calls: parts.concat().into_iter().map(str::to_owned).collect(),
        };
        let entry: &[&str] = match self.trigger {
            _ if self.precedes_categories() => &["map_images", "_read_images"],
            Trigger::Listed(_) | Trigger::Runtime => &["load_images", "prepare_load_methods"],
            Trigger::Code { how: Some(Use::Lookup), .. } => &["objc_getClass", "look_up_class"],
            Trigger::Code { how: Some(Use::Introspection), .. } => {
                &["class_getInstanceMethod", "lookUpImpOrForward"]
            }
            Trigger::Code { how: None, .. } => &["objc_getClassList", "realizeAllClasses"],
            Trigger::Code { .. } | Trigger::FirstMessage => &["objc_msgSend", "lookUpImpOrForward"],
        };
        // A subclass realizes its superclass by calling the same function again.
        let realize = ["realizeClassWithoutSwift", "realizeClassWithoutSwift", "methodizeClass"];
        let realize = &realize[usize::from(self.asked == self.class)..];
        let (discover, queue, at_once, from_queue): (&[&str], &[&str], &[&str], &[&str]) = match era {
            RuntimeEra::Objc756 => (
                &["map_images", "_read_images", "addUnattachedCategoryForClass"],
                &[],
                &["remethodizeClass", "attachCategories"],
                &["attachCategories"],
            ),
            RuntimeEra::Objc781 => (
                &["load_images", "loadAllCategories", "load_categories_nolock"],
                &["addForClass"],
                &["attachCategories"],
                &["attachToClass", "attachCategories"],
            ),
        };
        match (has_categories, self.precedes_categories()) {
            (false, _) => vec![path("realized", &[entry, realize])],
            (true, true) => vec![path("realized", &[entry, realize]), path("attached", &[discover, at_once])],
            (true, false) => vec![
                path("queued", &[discover, queue]),
                path("realized and attached", &[entry, realize, from_queue]),
            ],
        }
    }
}
