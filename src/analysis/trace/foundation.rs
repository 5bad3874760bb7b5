//! Messages that the system answers: what they give back, and whether they are hazards.

use super::Tracer;
use super::calls::hazard;
use super::frame::Frame;
use super::queues::wait_for_main_thread;
use super::sends::Receiver;
use super::value::{NIL, Queue, Value};
use crate::analysis::graph::{Effect, Hazard, Obstacle};
use crate::catalog::{Api, ApiKind};
use crate::model::{Severity, Side};
use crate::runtime::{ClassRef, Naming};
use crate::source::Place;

/// Strings are built only to become selectors and class names.
const MAX_STRING: usize = 256;

/// How the class methods that give a class's usual instance start.
const ACCESSORS: [&str; 7] = ["shared", "default", "standard", "current", "main", "general", "ephemeral"];

/// Whether the system calls a method's last argument before it returns.
pub fn calls_block_at_once(selector: &str) -> bool {
    selector.starts_with("enumerate")
        && (selector.ends_with("usingBlock:") || selector.ends_with("UsingBlock:"))
        || ["PassingTest:", "passingTest:", "UsingComparator:", "usingComparator:"]
            .iter()
            .any(|end| selector.ends_with(end))
        || matches!(
            selector,
            "performBlockAndWait:" | "performWithoutAnimation:" | "performAsCurrentTraitCollection:"
        )
}

impl<'a> Tracer<'_, 'a> {
    pub(super) fn system_send(
        &mut self,
        frame: &mut Frame<'a>,
        receiver: Receiver<'a>,
        selector: &'a str,
        arguments: &[Value<'a>],
        api: Option<&'a Api>,
        place: Place,
    ) -> Value<'a> {
        if let Some(value) = self.perform(frame, receiver.value, selector, arguments, place) {
            return value;
        }
        if let Some(api) = api {
            self.hazardous_send(frame, receiver, selector, arguments, api, place);
        }
        if let Some(value) = self.object_message(frame, receiver.value, selector, arguments, place) {
            return value;
        }
        if let Some(text) = built_string(frame, receiver.value, selector, arguments) {
            return Value::String(self.evidence.texts.add(&text));
        }
        match receiver.start {
            Some((class @ ClassRef::External(name), Side::Class)) if self.is_system(class) => {
                made_by(name, selector)
            }
            Some((class, _)) if api.is_some() || self.is_answered_by_system(class) => Value::Unknown,
            _ => {
                if api.is_none() {
                    let obstacle =
                        receiver.start.map_or(Obstacle::UnknownReceiver, |_| Obstacle::NoDefinition);
                    frame.pass_over(obstacle, Some(selector), place);
                    self.run_noescape_blocks(frame, selector, arguments, place);
                }
                Value::Unknown
            }
        }
    }

    /// Whether no class between this one and the system's can hide a method.
    fn is_answered_by_system(&mut self, class: ClassRef<'a>) -> bool {
        let link = &self.process.link;
        let is_read = |class: &ClassRef<'_>| matches!(class, ClassRef::Own(id) if link.class_abilities(*id).has_all_metadata);
        self.process.ancestry(class).find(|class| !is_read(class)).is_some_and(|class| self.is_system(class))
    }

    fn hazardous_send(
        &mut self,
        frame: &mut Frame<'a>,
        receiver: Receiver<'a>,
        selector: &str,
        arguments: &[Value<'a>],
        api: &'a Api,
        place: Place,
    ) {
        let call = match receiver.value.as_receiver() {
            Some((class, side)) => self.process.labels(Naming::Finding).method(class, side, selector),
            None => format!("-{selector}"),
        };
        let is_background = matches!(receiver.value, Value::Queue(Queue::Private(_)));
        let waits = wait_flag(selector)
            .and_then(|index| arguments.get(index))
            .map(|flag| frame.observe(*flag).truth());
        match waits {
            Some(Some(false)) if is_background => {
                let (kind, does) = (ApiKind::Concurrency, "sends work to an operation queue");
                frame.record(
                    Effect::Hazard(Box::new(Hazard {
                        kind,
                        severity: Severity::Warning,
                        does,
                        call,
                        awaits_thread: false,
                    })),
                    place,
                );
            }
            Some(Some(false) | None) => {}
            _ if selector.starts_with("add")
                && api.kind == ApiKind::Concurrency
                && api.is_built_in
                && !is_background => {}
            _ => hazard(frame, api, None, call, place),
        }
    }

    /// `performSelector:` and those of its relatives that send at once on the main thread.
    fn perform(
        &mut self,
        frame: &mut Frame<'a>,
        receiver: Value<'a>,
        selector: &str,
        arguments: &[Value<'a>],
        place: Place,
    ) -> Option<Value<'a>> {
        let passed = match (selector, arguments) {
            (
                "performSelector:" | "performSelector:withObject:" | "performSelector:withObject:withObject:",
                [_, rest @ ..],
            ) => rest,
            (_, [_, object, waits, ..]) if selector.starts_with("performSelectorOnMainThread:") => {
                if frame.observe(*waits).truth() != Some(true) {
                    return Some(Value::Unknown);
                }
                if !self.is_on_main_thread {
                    wait_for_main_thread(frame, &format!("-{selector}"), place);
                }
                std::slice::from_ref(object)
            }
            _ => return None,
        };
        Some(self.send_value(frame, receiver, arguments[0], passed, place))
    }

    /// What `NSObject` answers.
    fn object_message(
        &mut self,
        frame: &mut Frame<'a>,
        receiver: Value<'a>,
        selector: &str,
        arguments: &[Value<'a>],
        place: Place,
    ) -> Option<Value<'a>> {
        let mut first = || arguments.first().map_or(Value::Unknown, |argument| frame.observe(*argument));
        Some(match (selector, receiver) {
            ("self" | "retain" | "autorelease" | "copy" | "UTF8String", _) => receiver,
            ("class", Value::Class(_) | Value::Subclass(_) | Value::Receiver(_, Side::Class)) => receiver,
            ("class", Value::Metaclass(_)) => receiver,
            ("class", _) => receiver.isa(),
            ("superclass", _) => self.superclass_of(receiver),
            ("alloc" | "allocWithZone:" | "new", Value::Class(class) | Value::Subclass(class)) => {
                let made = match self
                    .process
                    .ancestry(class)
                    .any(|class| class == ClassRef::External("NSOperationQueue"))
                {
                    true if matches!(class, ClassRef::External(_)) => Value::Queue(Queue::Private(place)),
                    _ => Value::Instance { class, is_exact: true },
                };
                if selector != "allocWithZone:"
                    && self.look_up(class, Side::Class, "allocWithZone:").definition.is_some()
                {
                    self.send(frame, Receiver::of(receiver), "allocWithZone:", &[NIL], place);
                }
                if selector == "new" {
                    self.send(frame, Receiver::of(made), "init", &[], place)
                } else {
                    made
                }
            }
            ("mainQueue" | "currentQueue", Value::Class(ClassRef::External("NSOperationQueue"))) => {
                Value::Queue(Queue::Main)
            }
            ("currentThread" | "currentRunLoop", Value::Class(class @ ClassRef::External(_))) => {
                frame.asks_thread = true;
                Value::some_instance(class)
            }
            ("isEqualToString:" | "isEqual:", Value::String(text)) => match first() {
                Value::String(other) => Value::from_truth(Some(text == other)),
                _ => Value::Unknown,
            },
            ("isEqual:", Value::Class(_) | Value::Subclass(_)) => Value::from_truth(receiver.equals(first())),
            ("isSubclassOfClass:", Value::Class(class) | Value::Subclass(class)) => match first() {
                Value::Class(base) => {
                    Value::from_truth(self.process.ancestry(class).any(|class| class == base).then_some(true))
                }
                _ => Value::Unknown,
            },
            ("instanceMethodForSelector:", _) => {
                let method = receiver.method(first());
                self.implementation_value(frame, method)
            }
            ("methodForSelector:", Value::Receiver(..)) => {
                first().as_selector().map_or(Value::Unknown, Value::OwnImplementation)
            }
            ("methodForSelector:", _) => {
                let method = receiver.isa().method(first());
                self.implementation_value(frame, method)
            }
            ("instancesRespondToSelector:", _) => {
                let method = receiver.method(first());
                self.responds(frame, method)
            }
            (_, Value::Instance { .. } | Value::Queue(_)) if selector.starts_with("init") => receiver,
            _ => return None,
        })
    }
}

/// The argument that says whether the call waits.
fn wait_flag(selector: &str) -> Option<usize> {
    selector.split(':').position(|part| part.starts_with("waitUntil")).filter(|index| *index > 0)
}

/// The result of a class method of the system's. By convention an accessor, or a method that is
/// named after its class, gives an instance.
fn made_by<'a>(class: &'a str, selector: &str) -> Value<'a> {
    // The name may be the class's last word or its last two, as in `+[NSProcessInfo processInfo]`.
    let mut nouns = class.rmatch_indices(char::is_uppercase).take(2).map(|(start, _)| &class[start..]);
    let is_named_after =
        nouns.any(|noun| selector.get(..noun.len()).is_some_and(|start| start.eq_ignore_ascii_case(noun)));
    if is_named_after || ACCESSORS.iter().any(|start| selector.starts_with(start)) {
        return Value::some_instance(ClassRef::External(class));
    }
    Value::Unknown
}

/// The ways in which swizzling code derives an alias from a selector.
fn built_string<'a>(
    frame: &mut Frame<'a>,
    receiver: Value<'a>,
    selector: &str,
    arguments: &[Value<'a>],
) -> Option<String> {
    let mut strings = arguments.iter().map(|argument| match frame.observe(*argument) {
        Value::String(text) => Some(text),
        _ => None,
    });
    let built = match (selector, receiver) {
        ("stringByAppendingString:", Value::String(start)) => [start, strings.next()??].concat(),
        ("stringWithUTF8String:", Value::Class(_)) => strings.next()??.to_owned(),
        ("stringWithFormat:", Value::Class(_)) => {
            let mut pieces = strings.next()??.split('%');
            let start = pieces.next()?.to_owned();
            pieces.try_fold(start, |built, piece| {
                Some(built + strings.next()?? + piece.strip_prefix(['@', 's'])?)
            })?
        }
        _ => return None,
    };
    (built.len() <= MAX_STRING).then_some(built)
}
