//! Builds the call graph by running bodies on what is known of their values.
//!
//! A body is traced once for each set of arguments that it can tell apart. What cannot be followed
//! is recorded as such, never guessed.

mod blocks;
mod budget;
mod calls;
mod changes;
mod classes;
mod expressions;
mod failures;
mod flow;
mod foundation;
mod frame;
mod introspection;
mod method_functions;
mod overloads;
mod probe;
mod queues;
mod rewirer;
mod sends;
mod storage;
mod summaries;
mod symbols;
mod value;

use rustc_hash::FxHashSet;

use self::budget::Budget;
use self::flow::Extent;
use self::frame::{Frame, Local};
pub use self::probe::{Behaviour, Destination, Onward};
pub use self::rewirer::Rewirer;
use self::summaries::{ActiveCall, Summaries};
use self::value::Value;
use super::Evidence;
use super::graph::{Effect, Node, NodeId, Nodes, Routine};
use crate::catalog::ApiTable;
use crate::link::ObjectId;
use crate::model::body::{Body, Expr};
use crate::model::{BodyId, Initializer, InitializerKind, OrderedMap, OrderedSet, Problem};
use crate::runtime::{ClassRef, Definition, Process, RootKind};
use crate::source::Place;

pub struct Tracer<'t, 'a> {
    pub nodes: Nodes<'a>,
    pub problems: Vec<Problem>,
    evidence: Evidence<'a>,
    process: &'t Process<'a>,
    /// Gives the table of hazardous calls. It is a function so that a program with no launch code never parses the tables.
    apis: &'t dyn Fn() -> &'t ApiTable<'a>,
    symbols: symbols::Symbols<'a>,
    overloads: overloads::Overloads<'a>,
    classes: classes::ClassCache<'a>,
    /// The value in each cell. A pointer to a cell is its index.
    stored: OrderedMap<storage::Cell<'a>, Value<'a>>,
    /// Closures and arrays are numbered, so that a [`Value`] can name one and stay small.
    closures: OrderedSet<blocks::Closure<'a>>,
    arrays: OrderedSet<Vec<Value<'a>>>,
    /// The private queues that have been given work to do in the background.
    busy_queues: FxHashSet<Place>,
    /// Whether the code runs on the main thread, as all launch code does.
    is_on_main_thread: bool,
    summaries: Summaries<'a>,
    pub rewirer: Rewirer<'a>,
    /// Set while a hook is traced to see how it calls on.
    probe: Option<probe::Probe<'a>>,
    /// The calls from the root, or from the `+initialize` that it triggered, to the current body.
    calls: Vec<ActiveCall<'a>>,
    /// The root that is being traced, or `None` after launch.
    current_root: Option<usize>,
    /// The number of the root's or `+initialize`'s run, and how many there have been.
    run: usize,
    runs: usize,
    budget: Budget,
    entries: usize,
    call_depth: usize,
    nesting: usize,
}

/// The values that launch code has left in variables.
#[derive(Clone, Default)]
pub struct Memory<'a> {
    stored: OrderedMap<storage::Cell<'a>, Value<'a>>,
    closures: OrderedSet<blocks::Closure<'a>>,
    arrays: OrderedSet<Vec<Value<'a>>>,
}

/// A body to run, and where it stands.
#[derive(Clone)]
struct Callee<'a> {
    routine: Routine<'a>,
    object: ObjectId,
    /// The body with its key, if it could be read.
    body: Option<(BodyKey<'a>, &'a Body)>,
}

/// Tells a body from all others in the program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum BodyKey<'a> {
    Defined(ObjectId, BodyId),
    /// An inline function of a header as one object compiles it, with its position among its overloads.
    Inline(ObjectId, &'a str, usize),
    /// A block with the values that it captured, as an index into the tracer's closures.
    Closure(usize),
}

impl<'t, 'a> Tracer<'t, 'a> {
    pub fn new(
        evidence: Evidence<'a>,
        process: &'t Process<'a>,
        apis: &'t dyn Fn() -> &'t ApiTable<'a>,
    ) -> Self {
        Self {
            nodes: Nodes::new(),
            problems: Vec::new(),
            evidence,
            process,
            apis,
            symbols: symbols::Symbols::default(),
            overloads: None,
            classes: classes::ClassCache::default(),
            stored: OrderedMap::default(),
            closures: OrderedSet::default(),
            arrays: OrderedSet::default(),
            busy_queues: FxHashSet::default(),
            is_on_main_thread: true,
            summaries: Summaries::default(),
            rewirer: Rewirer::default(),
            probe: None,
            calls: Vec::new(),
            current_root: None,
            run: 0,
            runs: 0,
            budget: Budget::default(),
            entries: 0,
            call_depth: 0,
            nesting: 0,
        }
    }

    /// A tracer for code that runs after launch. It changes no method.
    pub fn with_memory(
        evidence: Evidence<'a>,
        process: &'t Process<'a>,
        apis: &'t dyn Fn() -> &'t ApiTable<'a>,
        Memory { stored, closures, arrays }: Memory<'a>,
    ) -> Self {
        let rewirer = Rewirer { is_rehearsal: true, ..Rewirer::default() };
        Self { stored, closures, arrays, rewirer, ..Self::new(evidence, process, apis) }
    }

    pub fn take_memory(&mut self) -> Memory<'a> {
        use std::mem::take;
        Memory {
            stored: take(&mut self.stored),
            closures: take(&mut self.closures),
            arrays: take(&mut self.arrays),
        }
    }

    /// The node of all that a root does and needs. Roots are traced in launch order, so that each
    /// sees what the earlier ones have stored.
    pub fn root(&mut self, position: usize) -> NodeId {
        let root = &self.process.roots[position];
        self.current_root = Some(position);
        self.entry(root.object, root.place(), |tracer, frame| match root.kind {
            RootKind::ClassLoad(load) | RootKind::CategoryLoad(load) => {
                let class = tracer.process.class_holding(load.holder);
                frame.record(Effect::Call(tracer.realization(class)), root.place());
                tracer.call(frame, tracer.method(load), &[Value::Class(class)], root.place());
            }
            RootKind::Initializer(initializer) => tracer.initializer(frame, initializer),
        })
    }

    /// The node of a `+initialize` as the runtime sends it to its own class, or to a subclass.
    pub fn initialize(&mut self, definition: Definition<'a>, is_for_subclass: bool) -> NodeId {
        let class = self.process.class_holding(definition.holder);
        let receiver = if is_for_subclass { Value::Subclass(class) } else { Value::Class(class) };
        let (object, place) = (self.process.object_of(definition.holder), definition.method.place);
        self.current_root = None;
        // The subclass is only imagined, and launch code may have run the class's own already.
        let is_rehearsal = is_for_subclass || !self.rewirer.initialized.insert(class);
        self.entry(object, place, |tracer, frame| {
            tracer.rehearse_if(is_rehearsal, |tracer| {
                tracer.call(frame, tracer.method(definition), &[receiver], place)
            });
        })
    }

    /// Has all later code traced as if it ran on a background thread. What bodies did on the main thread no
    /// longer holds.
    pub fn leave_main_thread(&mut self) {
        self.is_on_main_thread = false;
        self.summaries = Summaries::default();
        self.busy_queues.clear();
    }

    /// Traces code with or without effect on the method table.
    fn rehearse_if<T>(&mut self, is_rehearsal: bool, trace: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.rewirer.is_rehearsal, is_rehearsal);
        let result = trace(self);
        self.rewirer.is_rehearsal = outer;
        result
    }

    /// Traces code that the runtime calls by itself, so that no caller is part of its origin.
    fn as_own_run<T>(&mut self, trace: impl FnOnce(&mut Self) -> T) -> T {
        self.runs += 1;
        let outer = (std::mem::take(&mut self.calls), std::mem::replace(&mut self.run, self.runs));
        let result = trace(self);
        (self.calls, self.run) = outer;
        result
    }

    fn entry(
        &mut self,
        object: ObjectId,
        place: Place,
        trace: impl FnOnce(&mut Self, &mut Frame<'a>),
    ) -> NodeId {
        self.entries += 1;
        let mut frame = Frame::new(object, None);
        self.budget.start_root();
        self.as_own_run(|tracer| trace(tracer, &mut frame));
        self.problems.extend(self.budget.take_complaint().map(|message| Problem::new(place, message)));
        self.nodes.push(Node { routine: None, steps: frame.steps.into() })
    }

    fn initializer(&mut self, frame: &mut Frame<'a>, initializer: &'a Initializer) {
        let body = self.body(frame.object, initializer.body);
        let routine = Routine::Function(initializer.name.clone());
        let callee = Callee { routine, object: frame.object, body };
        let value = self.call(frame, callee, &[Value::Unknown], initializer.place);

        // A compiler may fold a call into a constant, but never a send.
        let mut has_send = false;
        body.inspect(|(_, body)| body.walk(&mut |expr| has_send |= matches!(expr, Expr::Send { .. })));
        if initializer.kind == InitializerKind::CxxGlobal && has_send {
            self.assign_name(frame, &initializer.name, value, true, initializer.place);
        }
    }

    fn body(&self, object: ObjectId, body: Option<BodyId>) -> Option<(BodyKey<'a>, &'a Body)> {
        let id = body?;
        Some((
            BodyKey::Defined(object, id),
            self.evidence.code.body(self.process.link.objects[object].id, id)?,
        ))
    }

    fn method(&self, definition: Definition<'a>) -> Callee<'a> {
        let object = self.process.object_of(definition.holder);
        let body = self.body(object, definition.method.body);
        Callee { routine: Routine::Method(definition), object, body }
    }

    fn reserve(&mut self, routine: Option<Routine<'a>>) -> NodeId {
        self.nodes.push(Node { routine, steps: Box::default() })
    }

    fn run(
        &mut self,
        callee: &Callee<'a>,
        key: BodyKey<'a>,
        body: &'a Body,
        arguments: &[Value<'a>],
    ) -> (Frame<'a>, Value<'a>) {
        let mut frame = Frame::new(callee.object, None);
        (frame.home, frame.body) = (Some(key), Some(body));
        if let BodyKey::Closure(closure) = key {
            self.closures[closure].open(&mut frame);
        } else if let Routine::Method(definition) = callee.routine {
            frame.method = Some(definition);
            frame.locals.push(Local::new("self", None, Value::Parameter(0)));
            let selector = match self.probe.as_ref().filter(|_| self.call_depth == 1) {
                Some(probe) => probe.selector,
                None => Some(definition.method.selector.as_str()),
            };
            frame.locals.push(Local::new("_cmd", None, selector.map_or(Value::Unknown, Value::Selector)));
        }
        frame.arguments.push(arguments[0]);
        for (parameter, argument) in body.parameters.iter().zip(&arguments[1..]) {
            let type_name = parameter.type_name.as_deref();
            frame.locals.push(Local::new(
                &parameter.name,
                type_name,
                Value::Parameter(frame.arguments.len()),
            ));
            frame.arguments.push(self.typed(*argument, type_name, callee.object));
        }
        self.statements(&mut frame, &body.statements, Extent::Body);

        let returned = frame.returned.unwrap_or(Value::Unknown);
        let returns = match body.return_type.as_deref() {
            Some("instancetype") if returned == Value::Unknown && !matches!(key, BodyKey::Closure(_)) => {
                let receiver = frame.observe(Value::Parameter(0)).as_receiver();
                receiver.map_or(Value::Unknown, |(class, _)| Value::some_instance(class))
            }
            type_name => self.typed(returned, type_name, callee.object),
        };
        (frame, returns)
    }

    /// An unknown value of a declared class is some instance of it.
    fn typed(&mut self, value: Value<'a>, type_name: Option<&'a str>, object: ObjectId) -> Value<'a> {
        let class: Option<ClassRef<'a>> =
            type_name.filter(|_| value == Value::Unknown).and_then(|name| self.known_class(object, name));
        class.map_or(value, Value::some_instance)
    }
}
