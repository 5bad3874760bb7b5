//! Builds the call graph by running bodies on what is known of their values.
//!
//! A body is traced once for each set of arguments that it can tell apart. What cannot be followed
//! is recorded as such, never guessed.

mod blocks;
mod budget;
mod calls;
mod classes;
mod expressions;
mod failures;
mod flow;
mod foundation;
mod frame;
mod introspection;
mod queues;
mod sends;
mod storage;
mod symbols;
mod value;

use rustc_hash::{FxHashMap, FxHashSet};

use self::budget::Budget;
use self::flow::Extent;
use self::frame::{Frame, Local, MAX_ARGUMENTS};
use self::value::Value;
use super::Evidence;
use super::graph::{Effect, Node, NodeId, Nodes, Obstacle, Routine};
use crate::catalog::ApiTable;
use crate::link::ObjectId;
use crate::model::body::{Body, Expr};
use crate::model::{BodyId, Initializer, InitializerKind, OrderedMap, OrderedSet, Problem};
use crate::runtime::{ClassRef, Definition, Process, Root, RootKind};
use crate::source::Place;

const MAX_CALL_DEPTH: usize = 1000;
/// The limit on nested calls, statements and expressions together, since all of them fill the stack.
const MAX_NESTING: usize = 12_000;
/// How often a body may be on the stack, each time with other arguments.
const MAX_REENTRIES: usize = 16;
/// Past this many variants of one body under one root, its arguments are taken as unknown.
const MAX_VARIANTS: usize = 512;

pub struct Tracer<'t, 'a> {
    pub nodes: Nodes<'a>,
    pub problems: Vec<Problem>,
    evidence: Evidence<'a>,
    process: &'t Process<'a>,
    /// Gives the table of hazardous calls. It is a function so that a program with no launch code never parses the tables.
    apis: &'t dyn Fn() -> &'t ApiTable<'a>,
    symbols: symbols::Symbols<'a>,
    classes: classes::ClassCache<'a>,
    /// The value in each cell. A pointer to a cell is its index.
    stored: OrderedMap<storage::Cell<'a>, Value<'a>>,
    /// Closures and arrays are numbered, so that a [`Value`] can name one and stay small.
    closures: OrderedSet<blocks::Closure<'a>>,
    arrays: OrderedSet<Vec<Value<'a>>>,
    /// The private queues that have been given work to do in the background.
    busy_queues: FxHashSet<Place>,
    variants: FxHashMap<BodyKey<'a>, Variants<'a>>,
    summaries: FxHashMap<(BodyKey<'a>, u64, Vec<Value<'a>>), Summary<'a>>,
    budget: Budget,
    entries: usize,
    call_depth: usize,
    nesting: usize,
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
    /// An inline function of a header, as one object compiles it.
    Inline(ObjectId, &'a str),
    /// A block with the values that it captured, as an index into the tracer's closures.
    Closure(usize),
}

#[derive(Default)]
struct Variants<'a> {
    /// The sets of arguments that its summaries depend on.
    masks: Vec<u64>,
    on_stack: Vec<(Vec<Value<'a>>, NodeId)>,
    /// The last entry that added variants, and how many.
    added: (usize, usize),
}

#[derive(Clone, Copy)]
struct Summary<'a> {
    node: NodeId,
    returns: Value<'a>,
    observed: u64,
    uses_state: bool,
    asks_thread: bool,
}

impl Summary<'_> {
    /// The summary of a body that is still being traced, or that cannot be.
    fn unknown(node: NodeId, observed: u64) -> Self {
        Self { node, returns: Value::Unknown, observed, uses_state: false, asks_thread: false }
    }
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
            classes: classes::ClassCache::default(),
            stored: OrderedMap::default(),
            closures: OrderedSet::default(),
            arrays: OrderedSet::default(),
            busy_queues: FxHashSet::default(),
            variants: FxHashMap::default(),
            summaries: FxHashMap::default(),
            budget: Budget::default(),
            entries: 0,
            call_depth: 0,
            nesting: 0,
        }
    }

    /// The node of all that a root does and needs. Roots are traced in launch order, so that each
    /// sees what the earlier ones have stored.
    pub fn root(&mut self, root: &Root<'a>) -> NodeId {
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
        self.entry(self.process.object_of(definition.holder), definition.method.place, |tracer, frame| {
            tracer.call(frame, tracer.method(definition), &[receiver], definition.method.place);
        })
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
        trace(self, &mut frame);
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

    /// Records a call and gives its result. `arguments` starts with `self`.
    fn call(
        &mut self,
        frame: &mut Frame<'a>,
        callee: Callee<'a>,
        arguments: &[Value<'a>],
        place: Place,
    ) -> Value<'a> {
        let (node, returns) = self.enter(frame, callee, arguments, place);
        frame.record(Effect::Call(node), place);
        returns
    }

    fn enter(
        &mut self,
        frame: &mut Frame<'a>,
        callee: Callee<'a>,
        arguments: &[Value<'a>],
        place: Place,
    ) -> (NodeId, Value<'a>) {
        let count = callee.body.map_or(0, |(_, body)| body.parameters.len() + 1).min(MAX_ARGUMENTS);
        let given = arguments.iter().map(|argument| frame.peek(*argument));
        let summary = self.summarize(
            callee,
            given.chain(std::iter::repeat(Value::Unknown)).take(count).collect(),
            place,
        );
        for argument in selected(arguments, summary.observed) {
            frame.observe(argument);
        }
        frame.state_uses += usize::from(summary.uses_state);
        frame.asks_thread |= summary.asks_thread;
        (summary.node, summary.returns)
    }

    fn summarize(&mut self, callee: Callee<'a>, mut arguments: Vec<Value<'a>>, place: Place) -> Summary<'a> {
        let Some((key, body)) = callee.body else { return self.unread(callee, Obstacle::UnreadBody, place) };
        let variants = self.variants.entry(key).or_default();
        if variants.added.0 != self.entries {
            variants.added = (self.entries, 0);
        }
        let is_capped = variants.added.1 >= MAX_VARIANTS;
        if is_capped {
            arguments.fill(Value::Unknown);
        }
        let find = |mask: &u64| self.summaries.get(&(key, *mask, selected(&arguments, *mask).collect()));
        if let Some(summary) = variants.masks.iter().find_map(find) {
            return *summary;
        }
        if let Some((_, node)) = variants.on_stack.iter().find(|(same, _)| *same == arguments) {
            return Summary::unknown(*node, u64::MAX);
        }
        if variants.on_stack.len() >= MAX_REENTRIES || self.budget.is_spent() && self.call_depth > 0 {
            return self.unread(callee, Obstacle::Limit, place);
        }
        if self.call_depth >= MAX_CALL_DEPTH || self.nesting >= MAX_NESTING {
            let limit = match self.call_depth >= MAX_CALL_DEPTH {
                true => format!("{MAX_CALL_DEPTH} calls"),
                false => format!("{MAX_NESTING} levels of calls, statements and expressions"),
            };
            let message = format!("this call is deeper than the limit of {limit}, so it was not followed");
            self.problems.push(Problem::new(place, message));
            return self.unread(callee, Obstacle::Limit, place);
        }

        let node = self.nodes.push(Node { routine: Some(callee.routine.clone()), steps: Box::default() });
        variants.added.1 += 1;
        variants.on_stack.push((arguments.clone(), node));
        self.call_depth += 1;
        let (frame, returns) = self.run(&callee, key, body, &arguments);
        self.call_depth -= 1;

        let Frame { observed, state_uses, asks_thread, .. } = frame;
        let summary = Summary { node, returns, observed, uses_state: state_uses > 0, asks_thread };
        self.nodes[node].steps = frame.steps.into();
        let variants = self.variants.entry(key).or_default();
        variants.on_stack.pop();
        if !variants.masks.contains(&summary.observed) {
            variants.masks.push(summary.observed);
        }
        self.summaries
            .insert((key, summary.observed, selected(&arguments, summary.observed).collect()), summary);
        summary
    }

    fn unread(&mut self, callee: Callee<'a>, obstacle: Obstacle, place: Place) -> Summary<'a> {
        let mut frame = Frame::new(callee.object, None);
        frame.pass_over(obstacle, None, place);
        Summary::unknown(
            self.nodes.push(Node { routine: Some(callee.routine), steps: frame.steps.into() }),
            0,
        )
    }

    fn run(
        &mut self,
        callee: &Callee<'a>,
        key: BodyKey<'a>,
        body: &'a Body,
        arguments: &[Value<'a>],
    ) -> (Frame<'a>, Value<'a>) {
        let mut frame = Frame::new(callee.object, None);
        frame.home = Some(key);
        if let BodyKey::Closure(closure) = key {
            self.closures[closure].open(&mut frame);
        } else if let Routine::Method(definition) = callee.routine {
            frame.method = Some(definition);
            frame.locals.push(Local::new("self", None, Value::Parameter(0)));
            frame.locals.push(Local::new("_cmd", None, Value::Selector(&definition.method.selector)));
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

fn selected<'v, 'a>(arguments: &'v [Value<'a>], mask: u64) -> impl Iterator<Item = Value<'a>> + 'v {
    let numbered = arguments.iter().take(MAX_ARGUMENTS).enumerate();
    numbered.filter(move |(index, _)| mask >> index & 1 == 1).map(|(_, argument)| *argument)
}
