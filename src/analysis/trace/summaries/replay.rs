//! Launch code of a dependency that is not installed. Its recorded steps are taken in place of its body.

use super::TableUse;
use crate::analysis::graph::{Effect, Guard, Hazard, MethodRef, NodeId, Obstacle, Rewiring, Routine, Use};
use crate::analysis::swizzles::Gap;
use crate::analysis::trace::frame::Frame;
use crate::analysis::trace::sends::Receiver;
use crate::analysis::trace::value::Value;
use crate::analysis::trace::{BodyKey, Tracer};
use crate::catalog::ApiKind;
use crate::model::{LockedAction, LockedStep, Name, NamedMethod};
use crate::source::Place;

impl<'a> Tracer<'_, 'a> {
    /// Takes the steps that a lock has for a body, if it has any.
    pub(super) fn replay(&mut self, frame: &mut Frame<'a>, body: BodyKey<'a>) {
        let BodyKey::Defined(object, id) = body else { return };
        let body = self.evidence.locked_body(&self.process.link.objects[object], id);
        if let Some(steps) = body.and_then(|body| body.steps.as_ref()) {
            self.take_steps(frame, steps);
            // The steps are of one run. A subclass that inherits a `+initialize` must not swizzle again.
            frame.table_use = TableUse::None;
        }
    }

    fn take_steps(&mut self, frame: &mut Frame<'a>, steps: &'a [LockedStep]) {
        let place = Place::whole(self.process.link.objects[frame.object].unit.file);
        for LockedStep { action, may, once } in steps {
            frame.guard = Guard { may: *may, once: *once };
            self.act(frame, action, place);
        }
        frame.guard = Guard::default();
    }

    fn act(&mut self, frame: &mut Frame<'a>, action: &'a LockedAction, place: Place) {
        let (process, object) = (self.process, frame.object);
        let class = |name: &'a Name| process.class_named(object, name);
        let method_ref = |it: &'a NamedMethod| MethodRef {
            class: class(&it.class),
            side: it.side,
            selector: &it.selector,
        };
        match action {
            LockedAction::Messages(name) => self.use_class(frame, class(name), Use::Message, place),
            LockedAction::LooksUp(name) => self.use_class(frame, class(name), Use::Lookup, place),
            LockedAction::Inspects(name) => self.use_class(frame, class(name), Use::Introspection, place),
            LockedAction::ScansClasses => self.realize_all(frame, place),
            LockedAction::Resends { method, receiver } => {
                let start = Some((class(&method.class), method.side));
                let receiver = Receiver { value: Value::Class(class(receiver)), start };
                self.send(frame, receiver, &method.selector, &[], place);
            }
            LockedAction::Hazard { kind, severity, call, does, awaits_thread } => {
                let Some(kind) = ApiKind::named(kind) else { return };
                let (severity, awaits_thread) = (*severity, *awaits_thread);
                let hazard = Hazard { kind, severity, does, call: call.clone(), awaits_thread };
                frame.record(Effect::Hazard(Box::new(hazard)), place);
            }
            LockedAction::Swizzles { method, hook } => {
                note_swizzle(frame, place);
                let code = hook.as_ref().map_or(Value::Unknown, |name| Value::Function(object, name));
                self.replace_method(frame, method_ref(method), code);
            }
            LockedAction::TriesToSwizzle(method) => {
                note_swizzle(frame, place);
                self.give_up(frame, Rewiring::Replace, method.as_ref().map(method_ref), Gap::Method);
            }
            &LockedAction::Counts { swizzles, calls_not_followed } => {
                frame.guard.once = true;
                for _ in 0..swizzles {
                    frame.record(Effect::Swizzle { how: Rewiring::Replace, call: "a swizzle" }, place);
                }
                for _ in 0..calls_not_followed {
                    frame.pass_over(Obstacle::UnreadBody, None, place);
                }
            }
            LockedAction::Shares(name) => {
                let node = self.shared_work(frame, name);
                frame.record(Effect::Call(node), place);
            }
        }
    }

    fn shared_work(&mut self, caller: &Frame<'a>, name: &'a Name) -> NodeId {
        if let Some(node) = self.summaries.shared_work.get(name.as_str()) {
            return *node;
        }
        let node = self.reserve(Some(Routine::Function(name.clone())));
        self.summaries.shared_work.insert(name, node);
        let body = self.evidence.plan.stand_ins.shared_work.get(name);
        let mut frame = Frame::new(caller.object, None);
        self.take_steps(&mut frame, body.and_then(|it| it.steps.as_deref()).unwrap_or_default());
        self.nodes[node].steps = frame.steps.into();
        node
    }
}

/// Gives a swizzle the step that its origin ends with. `Add` costs nothing, since the lock has its own count.
fn note_swizzle(frame: &mut Frame<'_>, place: Place) {
    frame.guard.once = true;
    frame.record(Effect::Swizzle { how: Rewiring::Add, call: "a swizzle" }, place);
}
