//! What runs before `main`: each program's launch, computed once for all rules and queries.

mod call_tree;
mod cost;
mod graph;
mod owners;
mod paths;
mod selectors;
mod swizzles;
mod texts;
mod timeline;
mod trace;
mod work;

use std::sync::{Arc, OnceLock};

use index_vec::IndexVec;
use rayon::prelude::*;

pub use self::call_tree::{Branch, CallTrees};
pub use self::cost::{NeededBy, RootCost};
pub use self::graph::*;
pub use self::paths::Paths;
pub use self::selectors::SelectorIndex;
pub use self::swizzles::{
    Chain, ChainEnd, ChainLink, Chains, Hook, Implementation, MethodTable, Miss, Origin, Outcome, Swizzling,
    is_dumped, is_protocol_method, opposite,
};
pub use self::texts::BuiltTexts;
pub use self::timeline::{Cause, Event, Realized, Timeline};
use self::trace::Tracer;
pub use self::work::{HEAVY_CALLS, Work, own_work};
use crate::catalog::{ApiTable, NameTable, System};
use crate::config::Config;
use crate::link::{self, Build, Object, ObjectId};
use crate::model::{BodyId, BuildPlan, Code, Facts, Linker, LockedBody, NonLazy, Problem, Program};
use crate::runtime::{self, ClassRef, Definition, Holder, Listing, Process, Sdk};
use crate::source::Sources;

/// The results of the earlier stages, which are all that the reasoning may look at.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub plan: &'a BuildPlan,
    pub facts: &'a Facts,
    pub code: &'a dyn Code,
    pub config: &'a Config,
    pub sources: &'a Sources,
    pub linker: Linker,
    pub texts: &'a BuiltTexts,
    /// The texts of the tables that `--system` gives.
    pub system_tables: &'a [String],
}

impl<'a> Evidence<'a> {
    /// What the lock has kept of a body, if its object came from the lock.
    pub fn locked_body(self, object: &Object<'_>, body: BodyId) -> Option<&'a LockedBody> {
        let stand_ins = &self.plan.stand_ins;
        stand_ins.keys.get(&object.target)?;
        let locked = self.plan.targets[object.target].inputs.iter().find_map(|input| {
            let position = self.facts.units_of_input[*input].iter().position(|unit| *unit == object.id)?;
            stand_ins.objects.get(input)?.get(position)
        });
        locked?.bodies().nth(body.0 as usize)
    }
}

pub struct Simulation<'a> {
    pub evidence: Evidence<'a>,
    /// The launch of each program that was simulated.
    pub launches: Vec<Launch<'a>>,
    pub problems: Vec<Problem>,
}

pub struct Launch<'a> {
    pub process: Process<'a>,
    pub timeline: Timeline<'a>,
    pub nodes: Nodes<'a>,
    /// The node of each of the process's roots.
    pub entries: Vec<NodeId>,
    /// Every `+initialize` that can run, whether or not launch code triggers it.
    pub initializes: Vec<Initialize<'a>>,
    pub swizzling: Swizzling<'a>,
    /// Who needs each node before `main`.
    pub users: IndexVec<NodeId, NeededBy>,
    /// The realizations that an attribute asks for, which no root accounts for.
    unprompted: Vec<(ObjectId, NodeId)>,
    /// The steps that are hazards, swizzles or added methods.
    notable: Vec<StepId>,
    callers: OnceLock<paths::Callers>,
}

pub struct Initialize<'a> {
    pub definition: Definition<'a>,
    /// What the method does when a subclass inherits it.
    pub for_subclass: NodeId,
    /// What the method does when the first message to its class comes from another thread.
    pub off_main_thread: NodeId,
}

pub fn simulate<'a>(evidence: Evidence<'a>, programs: &'a [Program]) -> Simulation<'a> {
    simulate_beside(evidence, programs, |_| ()).0
}

/// Also gives what `other_work` makes of each process. It runs beside the tracer, which can use only one thread.
pub fn simulate_beside<'a, T: Send>(
    evidence: Evidence<'a>,
    programs: &'a [Program],
    other_work: impl Fn(&Process<'a>) -> T + Sync,
) -> (Simulation<'a>, Vec<T>) {
    let apis = OnceLock::new();
    let given = Arc::new(NameTable::new(evidence.system_tables.iter().map(String::as_str)));
    let simulate = |program: &'a Program| {
        let process = start(evidence, program, System::new(program.platform, Arc::clone(&given)));
        let (trace, result) = rayon::join(|| trace(evidence, &process, &apis), || other_work(&process));
        (launch(process, trace), result)
    };
    let ((launches, problems), results): ((Vec<_>, Vec<_>), _) = programs.par_iter().map(simulate).unzip();
    (Simulation { evidence, launches, problems: problems.concat() }, results)
}

fn start<'a>(evidence: Evidence<'a>, program: &'a Program, system: System<'a>) -> Process<'a> {
    let Evidence { plan, facts, code, sources, linker, .. } = evidence;
    let sdk: Sdk<'a> = facts.sdk_classes.iter().map(|class| (class.name.as_str(), class)).collect();
    runtime::start(link::link(Build { plan, facts, code, sources, linker }, program), system, sdk)
}

fn launch<'a>(process: Process<'a>, trace: Trace<'a>) -> (Launch<'a>, Vec<Problem>) {
    let Trace { nodes, entries, unprompted, initializes, swizzling, problems: in_trace } = trace;
    let problems = [&process.link.problems[..], &process.problems, &in_trace].concat();

    let (timeline, (users, notable)) = rayon::join(
        || timeline::timeline(&process, &nodes, &entries),
        || (cost::users(&nodes, &entries, unprompted.iter().map(|(_, node)| *node)), paths::notable(&nodes)),
    );
    (
        Launch {
            process,
            timeline,
            nodes,
            entries,
            initializes,
            swizzling,
            users,
            unprompted,
            notable,
            callers: OnceLock::new(),
        },
        problems,
    )
}

struct Trace<'a> {
    nodes: Nodes<'a>,
    entries: Vec<NodeId>,
    unprompted: Vec<(ObjectId, NodeId)>,
    initializes: Vec<Initialize<'a>>,
    swizzling: Swizzling<'a>,
    problems: Vec<Problem>,
}

fn trace<'a>(evidence: Evidence<'a>, process: &Process<'a>, apis: &OnceLock<ApiTable<'a>>) -> Trace<'a> {
    let table = || apis.get_or_init(|| ApiTable::new(&evidence.config.apis));
    let mut tracer = Tracer::new(evidence, process, &table);
    let entries = (0..process.roots.len()).map(|root| tracer.root(root)).collect();
    let table_at_main = tracer.rewirer.table.clone();
    let unprompted = process.listed.iter().filter_map(|(class, listing)| {
        Some((unprompted_by(process, *class, *listing)?, tracer.realization(*class)))
    });
    let unprompted = unprompted.collect();
    let initializes = process.initializes().map(|definition| {
        // The send to the class itself counts for what it swizzles.
        tracer.initialize(definition, false);
        (definition, tracer.initialize(definition, true))
    });
    let initializes: Vec<_> = initializes.collect();
    tracer.leave_main_thread();
    let initializes = initializes.into_iter().map(|(definition, for_subclass)| Initialize {
        definition,
        for_subclass,
        off_main_thread: tracer.initialize(definition, false),
    });
    let initializes = initializes.collect();
    let memory = tracer.take_memory();
    let swizzling = Swizzling::new(process, evidence.code, table_at_main, tracer.rewirer, memory);
    Trace { nodes: tracer.nodes, entries, unprompted, initializes, swizzling, problems: tracer.problems }
}

/// The object that makes a class non-lazy with no `+load` that will be called.
fn unprompted_by<'a>(process: &Process<'a>, class: ClassRef<'a>, listing: Listing) -> Option<ObjectId> {
    let holder = match (listing, class) {
        (Listing::Promoted(category) | Listing::Target(category), _) => Holder::Category(category),
        (Listing::NonLazy(NonLazy::Load), _) | (_, ClassRef::External(_)) => return None,
        (Listing::NonLazy(_), ClassRef::Own(class)) => Holder::Class(class),
    };
    process.members(holder).load().is_none().then(|| process.object_of(holder))
}
