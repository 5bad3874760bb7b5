//! Blocks. One is followed only where something is known to call it at once.

use super::frame::{Frame, Local};
use super::value::Value;
use super::{BodyKey, Callee, Tracer};
use crate::analysis::graph::{Effect, Guard, Routine};
use crate::link::ObjectId;
use crate::model::body::{Body, Expr};
use crate::runtime::Definition;
use crate::source::Place;

/// A block with the variables that it captured.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Closure<'a> {
    body: &'a Body,
    object: ObjectId,
    method: Option<Definition<'a>>,
    home: Option<BodyKey<'a>>,
    captured: Vec<Local<'a>>,
}

impl<'a> Closure<'a> {
    pub fn open(&self, frame: &mut Frame<'a>) {
        frame.method = self.method;
        frame.home = self.home;
        frame.locals.clone_from(&self.captured);
    }
}

impl<'a> Tracer<'_, 'a> {
    /// A block as a value, with the variables that it mentions.
    pub(super) fn close(&mut self, frame: &mut Frame<'a>, body: &'a Body) -> Value<'a> {
        let mut captured: Vec<Local<'a>> = Vec::new();
        body.walk(&mut |expr| match expr {
            Expr::Name(name, _) => {
                let name = if name == "super" { "self" } else { name };
                if let Some(local) = frame.local(name).copied()
                    && !captured.iter().any(|other| other.name == name)
                {
                    captured.push(Local { value: frame.observe(local.value), ..local });
                }
            }
            // The block can change a `__block` variable at any time.
            Expr::Assign { target, .. } => {
                if let Expr::Name(name, _) = &**target
                    && let Some(local) = frame.local(name)
                {
                    local.value = Value::Unknown;
                }
            }
            _ => {}
        });
        // Blocks wrapped in blocks have no end of variants, so only one level is kept.
        for local in &mut captured {
            let holds_block = |local: &Local<'_>| matches!(local.value, Value::Block(_));
            if matches!(local.value, Value::Block(inner) if self.closures[inner].captured.iter().any(holds_block))
            {
                local.value = Value::Unknown;
            }
        }
        Value::Block(
            self.closures
                .insert_full(Closure {
                    body,
                    object: frame.object,
                    method: frame.method,
                    home: frame.home,
                    captured,
                })
                .0,
        )
    }

    /// Calls a block or a function, given as the expression that was passed.
    pub(super) fn run_now(
        &mut self,
        frame: &mut Frame<'a>,
        code: &'a Expr,
        arguments: &[Value<'a>],
        place: Place,
    ) -> Value<'a> {
        if let Expr::Block(body) = code {
            return self.run_in_place(frame, body, arguments);
        }
        let code = match code {
            Expr::Name(name, at) => self.read_name(frame, name, *at).unwrap_or(Value::Function(name)),
            other => self.expr(frame, other),
        };
        self.invoke(frame, code, arguments, place)
    }

    /// Calls a block or a function, given as a value.
    pub(super) fn invoke(
        &mut self,
        frame: &mut Frame<'a>,
        code: Value<'a>,
        arguments: &[Value<'a>],
        place: Place,
    ) -> Value<'a> {
        let callee = match frame.observe(code) {
            Value::Function(name) => self.function(frame.object, name),
            Value::Block(index) => {
                let Closure { body, object, .. } = self.closures[index];
                Some(Callee { routine: Routine::Block, object, body: Some((BodyKey::Closure(index), body)) })
            }
            _ => None,
        };
        let Some(callee) = callee else {
            frame.record(Effect::NotFollowed, place);
            return Value::Unknown;
        };
        self.call(frame, callee, &[&[Value::Unknown], arguments].concat(), place)
    }

    /// A literal that runs at once is part of the body around it, and can change its variables.
    fn run_in_place(&mut self, frame: &mut Frame<'a>, body: &'a Body, arguments: &[Value<'a>]) -> Value<'a> {
        let (scope, outer) =
            (frame.locals.len(), (frame.after_return, frame.after_jump, frame.returned.take()));
        for (index, parameter) in body.parameters.iter().enumerate() {
            self.declare(
                frame,
                parameter,
                false,
                arguments.get(index).copied().filter(|value| *value != Value::Unknown),
            );
        }
        self.statements(frame, &body.statements);
        frame.locals.truncate(scope);
        let returned = frame.returned.unwrap_or(Value::Unknown);
        (frame.after_return, frame.after_jump, frame.returned) = outer;
        returned
    }

    /// Runs a block that is passed to unread code, if the declaration says that the block does not escape.
    pub(super) fn run_noescape_blocks(
        &mut self,
        frame: &mut Frame<'a>,
        callee: &str,
        arguments: &[Value<'a>],
        place: Place,
    ) {
        let mut blocks = arguments.iter().filter(|value| matches!(value, Value::Block(_)));
        // Of two blocks, it is not known which one the promise is about.
        if let (Some(block), None) = (blocks.next(), blocks.next())
            && self.evidence.code.declares_noescape(self.process.link.objects[frame.object].unit, callee)
        {
            self.invoke(frame, *block, &[], place);
        }
    }

    pub(super) fn run_once(
        &mut self,
        frame: &mut Frame<'a>,
        code: &'a Expr,
        arguments: &[Value<'a>],
        place: Place,
    ) {
        let outer = frame.guard;
        frame.guard = outer | Guard { may: false, once: true };
        self.run_now(frame, code, arguments, place);
        frame.guard = outer;
    }
}
