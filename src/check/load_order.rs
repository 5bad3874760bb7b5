//! A root that reads a global which only a later or unordered root assigns.

use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use super::context::Context;
use crate::analysis::{Effect, GlobalId, NeededBy, NodeId, Paths, Step, StepId};
use crate::finding::{Finding, Group, Label, Severity};
use crate::link::ClassId;
use crate::model::OrderedMap;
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
    for (global, accesses) in
        accesses(context).into_iter().filter(|(_, accesses)| accesses.can_race(&launch.users))
    {
        // A global that is tested before it is read is an optional setting, such as a delegate.
        let is_unguarded = |step: &Step<'_>| !(step.guard.may && step.guard.once);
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
