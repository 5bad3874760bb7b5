//! A root that reads a global which only a later or unordered root assigns or constructs.

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use crate::analysis::{Effect, GlobalId, NeededBy, NodeId, Paths, Step, StepId};
use crate::finding::{Finding, Group, Label, Severity};
use crate::link::{ClassId, ObjectId};
use crate::model::{Global, OrderedMap};
use crate::runtime::{Holder, Process, Root};

/// The steps of launch code that touch one global.
#[derive(Default)]
struct Accesses {
    reads: Vec<StepId>,
    writes: Vec<StepId>,
    /// Whether the global is also counted up, or filled through its address.
    has_other_writes: bool,
}

pub fn check(context: &Context<'_, '_>) -> Vec<Finding> {
    let launch = context.launch;
    let mut findings = Vec::new();
    let mut constructed = ConstructedGlobals::default();
    for (global, accesses) in accesses(context) {
        if let Some(definition) = constructed.definition(context.process, global) {
            findings.extend(used_before_construction(context, global, definition, accesses));
            continue;
        }
        if !accesses.can_race(&launch.users) {
            continue;
        }
        let unguarded = accesses.reads.into_iter().filter(|read| is_unguarded(launch.step(*read)));
        let reads = launch.paths_to(unguarded.collect(), is_unguarded);
        let any_writes = launch.paths_to(accesses.writes.clone(), |_| true);
        // A write in `+initialize` happens for whichever root messages the class first, so it is left out.
        let writes = launch.paths_to(accesses.writes, |step| matches!(step.effect, Effect::Call(_)));
        let writers = writes.roots();
        let readers = reads.roots().into_iter().filter(|root| !any_writes.reaches(launch.entries[*root]));
        // What runs once is done by the first root that gets there.
        let mut spent = FxHashSet::default();
        let readers = readers.filter(|root| {
            let once =
                reads.ids_from(launch.entries[*root]).filter(|step| launch.step(*step).guard.once).last();
            once.is_none_or(|step| spent.insert(step))
        });
        findings
            .extend(readers.filter_map(|reader| finding(context, global, reader, &writers, &reads, &writes)));
    }
    findings
}

/// A global that is tested before it is read is an optional setting, such as a delegate.
fn is_unguarded(step: &Step<'_>) -> bool {
    !(step.guard.may && step.guard.once)
}

/// The C++ globals that get their value at launch, for each object that has been asked about.
#[derive(Default)]
struct ConstructedGlobals<'a>(FxHashMap<ObjectId, FxHashMap<&'a str, Option<&'a Global>>>);

impl<'a> ConstructedGlobals<'a> {
    fn definition(&mut self, process: &Process<'a>, global: GlobalId<'a>) -> Option<&'a Global> {
        let of_object = self.0.entry(global.object).or_insert_with(|| {
            let mut by_name = FxHashMap::default();
            for it in &process.link.objects[global.object].unit.globals {
                // Namesakes in two namespaces cannot be told apart.
                let constructed = it.is_constructed_at_launch.then_some(it);
                by_name
                    .entry(it.variable.name.as_str())
                    .and_modify(|first| *first = None)
                    .or_insert(constructed);
            }
            by_name
        });
        *of_object.get(global.name)?
    }
}

/// Reports each `+load` that uses a C++ global of its own image. All of an image's `+load`s run before its
/// initializers.
fn used_before_construction<'a>(
    context: &Context<'_, 'a>,
    global: GlobalId<'a>,
    definition: &Global,
    accesses: Accesses,
) -> Vec<Finding> {
    let (process, launch) = (context.process, context.launch);
    let uses =
        accesses.reads.into_iter().chain(accesses.writes).filter(|step| is_unguarded(launch.step(*step)));
    let paths = launch.paths_to(uses.collect(), is_unguarded);
    let finding = |index: usize| {
        let root = &process.roots[index];
        let is_in_same_image = root.image == process.link.objects[global.object].image;
        root.load().filter(|_| is_in_same_image && process.link.are_paired(root.object, global.object))?;
        let (name, steps) = (context.root(root), paths.from(launch.entries[index]));
        let last = steps.last()?;
        let label = match last.effect {
            Effect::Write { .. } => "assigned here, and then overwritten by its initializer",
            _ => "still all zeros here",
        };
        let mut finding = context.finding(
            Severity::Error,
            format!("{name} uses {}", global.name),
            format!("{name} uses the C++ global {} before it is constructed", global.name),
            Label::new(last.place, label),
            "make it a static local of a function that returns it, so that it is constructed on first use",
        );
        finding
            .related
            .push(Label::new(definition.place, "constructed here, after every +load of its image"));
        finding.chain = context.chain(&steps);
        finding.harmed_owner = Some(process.link.objects[root.object].owner);
        finding.group =
            Some(Group { title: format!("{}, constructed after +load", global.name), item: name });
        Some(finding)
    };
    paths.roots().into_iter().filter_map(finding).collect()
}

/// The reads and writes of each global, in the order in which launch code first touches the globals.
fn accesses<'a>(context: &Context<'_, 'a>) -> OrderedMap<GlobalId<'a>, Accesses> {
    let mut all = OrderedMap::<_, Accesses>::default();
    let nodes = context
        .launch
        .nodes
        .iter_enumerated()
        .filter(|(id, _)| context.launch.users[*id] != NeededBy::Nobody);
    for (id, node) in nodes {
        for (index, step) in node.steps.iter().enumerate() {
            let (Effect::Read(global) | Effect::Write { global, .. }) = step.effect else { continue };
            let accesses = all.entry(global).or_default();
            match step.effect {
                Effect::Write { is_assignment: true, .. } => accesses.writes.push(StepId { node: id, index }),
                Effect::Write { .. } => accesses.has_other_writes = true,
                _ => accesses.reads.push(StepId { node: id, index }),
            }
        }
    }
    all
}

impl Accesses {
    /// Rules out, without a search, a global that one root keeps to itself or that is made on first use.
    fn can_race(&self, users: &IndexVec<NodeId, NeededBy>) -> bool {
        let Some(&StepId { node: first, .. }) = self.writes.first() else { return false };
        let is_private = users[first] != NeededBy::Several
            && self.reads.iter().all(|read| users[read.node] == users[first]);
        let is_lazy = self
            .reads
            .iter()
            .all(|read| self.writes.binary_search_by_key(&read.node, |write| write.node).is_ok());
        !self.has_other_writes && !is_private && !is_lazy
    }
}

fn finding<'a>(
    context: &Context<'_, 'a>,
    global: GlobalId<'a>,
    reader: usize,
    writers: &[usize],
    reads: &Paths<'_, 'a>,
    writes: &Paths<'_, 'a>,
) -> Option<Finding> {
    let (process, entries) = (context.process, &context.launch.entries);
    let writer = *writers.first().filter(|writer| {
        process.link.are_paired(process.roots[reader].object, process.roots[**writer].object)
    })?;
    if writers.iter().any(|writer| always_precedes(process, *writer, reader)) {
        return None;
    }
    let is_certain =
        writers.iter().all(|writer| reader < *writer && always_precedes(process, reader, *writer));
    let (name, other) = (context.root(&process.roots[reader]), context.root(&process.roots[writer]));
    let (to_read, to_write): (Vec<&Step<'a>>, _) =
        (reads.from(entries[reader]), writes.from(entries[writer]));
    let (message, label) = match is_certain {
        true => (format!("{name} reads {} before {other} sets it", global.name), "still unset here"),
        false => (
            format!("{name} reads {}, which {other} sets; the linker decides which runs first", global.name),
            "may still be unset here",
        ),
    };
    let mut finding = context.finding(
        if is_certain { Severity::Error } else { Severity::Warning },
        format!("{name} reads {}", global.name),
        message,
        Label::new(to_read.last()?.place, label),
        "read it through a dispatch_once accessor that also sets it",
    );
    finding.related.push(Label::new(to_write.last()?.place, format!("set here, under {other}")));
    finding.chain = context.chain(&to_read);
    finding.harmed_owner = Some(process.link.objects[process.roots[reader].object].owner);
    finding.group = Some(Group { title: format!("{}, set by {other}", global.name), item: name });
    Some(finding)
}

/// Whether the language orders two roots, whatever the order of the files.
pub(super) fn always_precedes(process: &Process<'_>, first: usize, second: usize) -> bool {
    let (a, b) = (&process.roots[first], &process.roots[second]);
    let (image_a, image_b) = (process.link.objects[a.object].image, process.link.objects[b.object].image);
    if image_a != image_b {
        return first < second && process.link.reach(image_b).contains(&image_a);
    }
    match (phase(a), phase(b)) {
        (LoadPhase::Class(base), LoadPhase::Class(class)) if inherits(process, class, base) => true,
        (x, y) if x.rank() != y.rank() => x.rank() < y.rank(),
        _ => a.object == b.object && first < second,
    }
}

#[derive(Clone, Copy)]
enum LoadPhase {
    Class(ClassId),
    Category,
    Initializer,
}

impl LoadPhase {
    fn rank(self) -> u8 {
        match self {
            Self::Class(_) => 0,
            Self::Category => 1,
            Self::Initializer => 2,
        }
    }
}

/// The phase that the source gives a root. One linker may promote a category's `+load`, but another will not.
fn phase(root: &Root<'_>) -> LoadPhase {
    match root.load().map(|load| load.holder) {
        Some(Holder::Class(class)) => LoadPhase::Class(class),
        Some(Holder::Category(_)) => LoadPhase::Category,
        None => LoadPhase::Initializer,
    }
}

fn inherits(process: &Process<'_>, class: ClassId, base: ClassId) -> bool {
    use crate::runtime::ClassRef::Own;
    process.ancestry(Own(class)).skip(1).any(|ancestor| ancestor == Own(base))
}
