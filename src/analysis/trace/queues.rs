//! Dispatch queues, semaphores and operation queues, where the arguments decide if a call is a hazard.

use super::Tracer;
use super::calls::hazard;
use super::frame::Frame;
use super::value::{Queue, Value};
use crate::analysis::graph::{Effect, Hazard, Obstacle, Step};
use crate::catalog::ApiKind;
use crate::model::Severity;
use crate::model::body::Expr;
use crate::source::Place;

const SEMAPHORE_WAIT: &str = "dispatch_semaphore_wait";

impl<'a> Tracer<'_, 'a> {
    /// Traces a call of a dispatch function, with any block that it runs at once. `None` for other functions.
    pub(super) fn queue_function(
        &mut self,
        frame: &mut Frame<'a>,
        name: &'a str,
        arguments: &'a [Expr],
        place: Place,
    ) -> Option<Value<'a>> {
        // The `_f` forms take a context, then a function, where the others take a block.
        match (name.strip_suffix("_f").unwrap_or(name), arguments) {
            ("dispatch_once" | "_dispatch_once" | "pthread_once", [token, .., code])
            | ("std::call_once", [token, code, ..]) => {
                self.run_once(frame, token, code, place);
            }
            (
                "dispatch_sync"
                | "dispatch_barrier_sync"
                | "dispatch_async_and_wait"
                | "dispatch_barrier_async_and_wait",
                [queue, .., code],
            ) => {
                let queue = self.known(frame, queue);
                self.wait_for_queue(frame, name, queue, place);
                self.run_now(frame, code, &[], place);
            }
            ("dispatch_async" | "dispatch_barrier_async", [queue, .., code])
            | ("dispatch_after" | "dispatch_group_async", [_, queue, .., code]) => {
                let queue = self.known(frame, queue);
                self.expr(frame, code);
                self.send_to_queue(frame, name, queue, code, place);
            }
            ("dispatch_apply", [_, .., code]) => {
                self.report(frame, name, Severity::Warning, place);
                self.for_each(frame, Value::Unknown, code, place);
            }
            ("dispatch_block_perform" | "os_activity_initiate" | "os_activity_apply", [.., code]) => {
                self.run_now(frame, code, &[], place);
            }
            (
                SEMAPHORE_WAIT | "dispatch_group_wait" | "dispatch_block_wait" | "dispatch_wait",
                [object, timeout],
            ) => {
                let severity = match (self.known(frame, object), self.known(frame, timeout)) {
                    (Value::Semaphore { is_lock: true }, _) | (_, Value::Integer(0)) => {
                        return Some(Value::Unknown);
                    }
                    (_, Value::Forever) => Severity::Error,
                    _ => Severity::Warning,
                };
                self.report(frame, name, severity, place);
            }
            // A semaphore that was made out of sight is a lock if the code that waits also signals.
            ("dispatch_semaphore_signal", [semaphore]) => {
                let is_unknown = self.known(frame, semaphore) == Value::Unknown;
                let is_wait = |step: &Step<'_>| matches!(&step.effect, Effect::Hazard(wait) if wait.call == SEMAPHORE_WAIT);
                if let Some(wait) = frame.steps.iter().rposition(is_wait).filter(|_| is_unknown) {
                    frame.steps.remove(wait);
                }
            }
            ("dispatch_semaphore_create", [count]) => {
                return Some(Value::Semaphore { is_lock: self.known(frame, count) != Value::Integer(0) });
            }
            ("dispatch_get_main_queue", _) => return Some(Value::Queue(Queue::Main)),
            ("dispatch_get_global_queue", _) => return Some(Value::Queue(Queue::Global)),
            ("dispatch_queue_create", _) => return Some(Value::Queue(Queue::Private(place))),
            ("dispatch_queue_create_with_target", [_, _, target]) => {
                return Some(match self.known(frame, target) {
                    Value::Integer(0) | Value::Queue(Queue::Global | Queue::Private(_)) => {
                        Value::Queue(Queue::Private(place))
                    }
                    _ => Value::Unknown,
                });
            }
            ("dispatch_get_specific" | "dispatch_queue_get_label" | "dispatch_get_current_queue", _) => {
                frame.asks_thread = true;
            }
            _ => return None,
        }
        Some(Value::Unknown)
    }

    fn wait_for_queue(&mut self, frame: &mut Frame<'a>, name: &str, queue: Value<'a>, place: Place) {
        match queue {
            Value::Queue(Queue::Main) if !self.is_on_main_thread => wait_for_main_thread(frame, name, place),
            // A global queue runs the block on the thread that waits, which only the main thread should avoid.
            Value::Queue(Queue::Global) if !self.is_on_main_thread => {}
            // The usual way to avoid the deadlock is to ask which queue this is.
            Value::Queue(Queue::Main) if frame.asks_thread && frame.is_conditional() => {}
            Value::Queue(Queue::Main) => {
                let (kind, does) = (ApiKind::Blocking, "deadlocks on the main queue");
                let deadlock = Hazard {
                    kind,
                    severity: Severity::Error,
                    does,
                    call: name.to_owned(),
                    awaits_thread: false,
                };
                frame.record(Effect::Hazard(Box::new(deadlock)), place);
            }
            Value::Queue(Queue::Global) => self.report(frame, name, Severity::Warning, place),
            Value::Queue(Queue::Private(made)) if self.busy_queues.contains(&made) => {
                self.report(frame, name, Severity::Warning, place);
            }
            // A queue with nothing to do is a lock.
            _ => self.report(frame, name, Severity::Note, place),
        }
    }

    fn send_to_queue(
        &mut self,
        frame: &mut Frame<'a>,
        name: &'a str,
        queue: Value<'a>,
        code: &'a Expr,
        place: Place,
    ) {
        match queue {
            Value::Queue(Queue::Main) => {}
            Value::Queue(Queue::Private(_)) if is_guarded_write(code) => {
                self.report(frame, name, Severity::Note, place)
            }
            Value::Queue(queue) => {
                if let Queue::Private(made) = queue {
                    self.busy_queues.insert(made);
                }
                self.report(frame, name, Severity::Warning, place);
            }
            _ => _ = frame.pass_over(Obstacle::UnknownQueue, Some(name), place),
        }
    }

    fn report(&self, frame: &mut Frame<'a>, name: &str, severity: Severity, place: Place) {
        if let Some(api) = (self.apis)().function(name) {
            hazard(frame, api, Some(severity), name.to_owned(), place);
        }
    }
}

/// Records that code on a background thread waits for the main one.
pub(super) fn wait_for_main_thread(frame: &mut Frame<'_>, call: &str, place: Place) {
    let (kind, does) = (ApiKind::Blocking, "waits for the main queue");
    let wait = Hazard { kind, severity: Severity::Warning, does, call: call.to_owned(), awaits_thread: true };
    frame.record(Effect::Hazard(Box::new(wait)), place);
}

/// Whether a block only adds to or removes from collections, so that its queue serves as their lock.
fn is_guarded_write(code: &Expr) -> bool {
    let (mut changes, mut others) = (0, 0);
    code.walk(&mut |expr| match expr {
        Expr::Send { selector, .. }
            if ["addObject", "setObject:", "removeObject"]
                .iter()
                .any(|start| selector.starts_with(start)) =>
        {
            changes += 1;
        }
        Expr::Assign { target, .. } if matches!(**target, Expr::Index { .. }) => changes += 1,
        Expr::Send { .. } | Expr::Call { .. } => others += 1,
        _ => {}
    });
    changes > 0 && others == 0
}
