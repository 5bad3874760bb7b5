//! Calls of bodies. Callers that a body cannot tell apart share one trace of it, its summary.

mod replay;

use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::frame::{Frame, MAX_ARGUMENTS};
use super::value::Value;
use super::{BodyKey, Callee, Tracer};
use crate::analysis::graph::{Effect, Guard, Node, NodeId, Obstacle, Routine, Step};
use crate::model::Problem;
use crate::runtime::{ClassRef, Definition};
use crate::source::Place;

const MAX_CALL_DEPTH: usize = 1000;
/// The limit on nested calls, statements and expressions together, since all of them fill the stack.
const MAX_NESTING: usize = 12_000;
/// How often a body may be on the stack, each time with other arguments.
const MAX_REENTRIES: usize = 16;
/// Past this many variants of one body under one root, its arguments are taken as unknown.
const MAX_VARIANTS: usize = 512;

#[derive(Default)]
pub(super) struct Summaries<'a> {
    variants: FxHashMap<BodyKey<'a>, Variants<'a>>,
    /// Keyed by the body, the mask of the arguments that it looked at, and their values.
    known: FxHashMap<(BodyKey<'a>, u64, Vec<Value<'a>>), Summary<'a>>,
    /// The node of each piece of work that the roots of locked dependencies share.
    shared_work: FxHashMap<&'a str, NodeId>,
}

#[derive(Default)]
struct Variants<'a> {
    /// The sets of arguments that the body's summaries depend on.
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
    table_use: TableUse,
    validity: Validity,
}

/// What code does with the method table each time that it runs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TableUse {
    None,
    Reads,
    Writes,
}

/// When a summary can stand for another call. Code that swizzles must be traced each time that it runs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Validity {
    Always,
    AtVersion(usize),
    InRehearsals,
}

/// A call that is being traced.
pub(super) struct ActiveCall<'a> {
    pub step: Step<'a>,
    /// The method that runs, with the class that it was sent to.
    pub receiver: Option<(Definition<'a>, ClassRef<'a>)>,
    /// The guards of this call and of all that lead to it.
    guard: Guard,
}

impl Summary<'_> {
    /// The summary of a body that is still being traced, or that cannot be.
    fn unknown(node: NodeId, observed: u64) -> Self {
        Self {
            node,
            returns: Value::Unknown,
            observed,
            uses_state: false,
            asks_thread: false,
            table_use: TableUse::None,
            validity: Validity::Always,
        }
    }
}

impl<'a> Tracer<'_, 'a> {
    /// The conditions between the root and the frame's current statement.
    pub(super) fn guard_from_root(&self, frame: &Frame<'a>) -> Guard {
        self.calls.last().map_or(Guard::default(), |call| call.guard) | frame.current_guard()
    }

    /// Starts afresh, so that every body is traced again.
    pub(super) fn forget_summaries(&mut self) {
        self.summaries = Summaries::default();
        self.budget = Budget::default();
    }

    /// Records a call and gives its result. `arguments` starts with `self`.
    pub(super) fn call(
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

    pub(super) fn enter(
        &mut self,
        frame: &mut Frame<'a>,
        callee: Callee<'a>,
        arguments: &[Value<'a>],
        place: Place,
    ) -> (NodeId, Value<'a>) {
        let count = callee.body.map_or(0, |(_, body)| body.parameters.len() + 1).min(MAX_ARGUMENTS);
        let given = arguments.iter().map(|argument| frame.peek(*argument));
        let given = given.chain(std::iter::repeat(Value::Unknown)).take(count).collect();
        let summary = self.summarize(frame, callee, given, place);
        frame.note_table_use(summary.table_use);
        for argument in selected(arguments, summary.observed) {
            frame.observe(argument);
        }
        frame.state_uses += usize::from(summary.uses_state);
        frame.asks_thread |= summary.asks_thread;
        (summary.node, summary.returns)
    }

    fn summarize(
        &mut self,
        caller: &Frame<'a>,
        callee: Callee<'a>,
        mut arguments: Vec<Value<'a>>,
        place: Place,
    ) -> Summary<'a> {
        let Some((key, body)) = callee.body else { return self.unread(callee, Obstacle::UnreadBody, place) };
        if let Some(summary) = self.reuse(key, &mut arguments) {
            return summary;
        }
        if self.is_past_a_limit(key, place) || self.is_beside_the_probe(&callee, &arguments) {
            return self.unread(callee, Obstacle::Limit, place);
        }

        let node = self.reserve(Some(callee.routine.clone()));
        let variants = self.summaries.variants.entry(key).or_default();
        variants.added.1 += 1;
        variants.on_stack.push((arguments.clone(), node));
        let receiver = match (&callee.routine, arguments[0]) {
            (Routine::Method(definition), Value::Class(class)) => Some((*definition, class)),
            _ => None,
        };
        let (step, guard) = (caller.step(Effect::Call(node), place), self.guard_from_root(caller));
        let (version, rehearsed_uses) = (self.rewirer.version, self.rewirer.rehearsed_uses);

        self.calls.push(ActiveCall { step, receiver, guard });
        self.call_depth += 1;
        let (mut frame, returns) = self.run(&callee, key, body, &arguments);
        self.replay(&mut frame, key);
        self.call_depth -= 1;
        self.calls.pop();

        let Frame { observed, state_uses, asks_thread, table_use, .. } = frame;
        let validity = match table_use {
            _ if self.rewirer.is_rehearsal && self.rewirer.rehearsed_uses != rehearsed_uses => {
                Validity::InRehearsals
            }
            TableUse::Writes => Validity::AtVersion(version),
            TableUse::Reads if returns != Value::Unknown => Validity::AtVersion(version),
            _ => Validity::Always,
        };
        let summary =
            Summary { node, returns, observed, uses_state: state_uses > 0, asks_thread, table_use, validity };
        self.nodes[node].steps = frame.steps.into();
        let variants = self.summaries.variants.entry(key).or_default();
        variants.on_stack.pop();
        if !variants.masks.contains(&observed) {
            variants.masks.push(observed);
        }
        self.summaries.known.insert((key, observed, selected(&arguments, observed).collect()), summary);
        summary
    }

    /// A summary that fits the arguments, or that of the same call if it is still being traced.
    fn reuse(&mut self, key: BodyKey<'a>, arguments: &mut [Value<'a>]) -> Option<Summary<'a>> {
        let Summaries { variants, known, .. } = &mut self.summaries;
        let variants = variants.entry(key).or_default();
        if variants.added.0 != self.entries {
            variants.added = (self.entries, 0);
        }
        let is_capped = variants.added.1 >= MAX_VARIANTS;
        if is_capped {
            arguments.fill(Value::Unknown);
        }
        let is_valid = |summary: &&Summary<'a>| match summary.validity {
            Validity::Always => true,
            Validity::AtVersion(version) => !self.rewirer.is_rehearsal && version == self.rewirer.version,
            Validity::InRehearsals => self.rewirer.is_rehearsal,
        };
        let find = |mask: &u64| known.get(&(key, *mask, selected(arguments, *mask).collect()));
        if let Some(summary) =
            variants.masks.iter().filter_map(find).find(|summary| is_capped || is_valid(summary))
        {
            self.rewirer.rehearsed_uses += usize::from(summary.validity == Validity::InRehearsals);
            return Some(*summary);
        }
        let (_, node) = variants.on_stack.iter().find(|(same, _)| same == arguments)?;
        Some(Summary::unknown(*node, u64::MAX))
    }

    fn is_past_a_limit(&mut self, key: BodyKey<'a>, place: Place) -> bool {
        let reentries = self.summaries.variants.get(&key).map_or(0, |variants| variants.on_stack.len());
        if reentries >= MAX_REENTRIES || self.budget.is_spent() && self.call_depth > 0 {
            return true;
        }
        let limit = match (self.call_depth >= MAX_CALL_DEPTH, self.nesting >= MAX_NESTING) {
            (true, _) => format!("{MAX_CALL_DEPTH} calls"),
            (false, true) => format!("{MAX_NESTING} levels of calls, statements and expressions"),
            (false, false) => return false,
        };
        let message = format!("this call is deeper than the limit of {limit}, so it was not followed");
        self.problems.push(Problem::new(place, message));
        true
    }

    fn unread(&mut self, callee: Callee<'a>, obstacle: Obstacle, place: Place) -> Summary<'a> {
        let mut frame = Frame::new(callee.object, None);
        frame.pass_over(obstacle, None, place);
        Summary::unknown(
            self.nodes.push(Node { routine: Some(callee.routine), steps: frame.steps.into() }),
            0,
        )
    }
}

fn selected<'v, 'a>(arguments: &'v [Value<'a>], mask: u64) -> impl Iterator<Item = Value<'a>> + 'v {
    let numbered = arguments.iter().take(MAX_ARGUMENTS).enumerate();
    numbered.filter(move |(index, _)| mask >> index & 1 == 1).map(|(_, argument)| *argument)
}
