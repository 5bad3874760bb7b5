//! Blocks. One is followed only where something is known to call it at once.

use super::changes::Changes;
use super::flow::Extent;
use super::frame::{Frame, Local};
use super::rewirer::OnceToken;
use super::value::Value;
use super::{BodyKey, Callee, Tracer};
use crate::analysis::graph::{Guard, Obstacle, Routine};
use crate::link::ObjectId;
use crate::link::Symbol;
use crate::model::OrderedSet;
use crate::model::body::{Body, Expr, Storage};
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
        self.probe_block(frame, body);
        let (mut names, mut changes) = (OrderedSet::default(), Changes::default());
        body.walk(&mut |expr| {
            self.budget.spend(1);
            changes.note(expr);
            if let Expr::Name(name, _) = expr {
                names.insert(if name == "super" { "self" } else { name });
            }
        });
        let capture = |name| self.capture(frame, name, body.shares_variables, &changes);
        let mut captured: Vec<_> = names.into_iter().filter_map(capture).collect();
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

    /// The block's copy of a local. One that both sides can change moves to a cell that they share.
    fn capture(
        &mut self,
        frame: &mut Frame<'a>,
        name: &str,
        is_by_reference: bool,
        changes: &Changes<'a>,
    ) -> Option<Local<'a>> {
        let mut local = *frame.local(name)?;
        local.value = frame.observe(local.value);
        if name != "self" && (local.is_shared || is_by_reference) {
            // The block can run at any time, so what it assigns is unknown from here on.
            let value = if changes.includes(name) { Value::Unknown } else { local.value };
            match local.cell {
                None => local.cell = Some(self.new_cell(value)),
                Some(cell) if changes.includes(name) => self.store(cell, value),
                Some(_) => {}
            }
            frame.local(name)?.cell = local.cell;
        }
        Some(local)
    }

    pub(super) fn block(&self, closure: usize) -> Callee<'a> {
        let Closure { body, object, .. } = self.closures[closure];
        Callee { routine: Routine::Block, object, body: Some((BodyKey::Closure(closure), body)) }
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
            Expr::Name(name, at) => {
                self.read_name(frame, name, *at).unwrap_or(Value::Function(frame.object, name))
            }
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
        if self.probe_call(frame, code, arguments, place) {
            return Value::Unknown;
        }
        let callee = match frame.observe(code) {
            Value::Function(object, name) => match self.function_taking(object, name, arguments.len()) {
                Ok(callee) => callee,
                Err(obstacle) => return frame.pass_over(obstacle, Some(name), place),
            },
            Value::Block(index) => self.block(index),
            _ => return frame.pass_over(Obstacle::UnknownPointer, None, place),
        };
        self.call(frame, callee, &[&[Value::Unknown], arguments].concat(), place)
    }

    /// A literal that runs at once is part of the body around it, and can change its variables.
    pub(super) fn run_in_place(
        &mut self,
        frame: &mut Frame<'a>,
        body: &'a Body,
        arguments: &[Value<'a>],
    ) -> Value<'a> {
        let (scope, outer) = (frame.locals.len(), (frame.after_return, frame.returned.take()));
        for (index, parameter) in body.parameters.iter().enumerate() {
            let value = arguments.get(index).copied().filter(|value| *value != Value::Unknown);
            let local = self.new_local(frame, parameter, Storage::Automatic, value);
            frame.locals.push(local);
        }
        self.statements(frame, &body.statements, Extent::Block);
        frame.locals.truncate(scope);
        let returned = frame.returned.unwrap_or(Value::Unknown);
        (frame.after_return, frame.returned) = outer;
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

    /// `dispatch_once`. Code whose token is spent keeps its place in the graph, but swizzles nothing again.
    pub(super) fn run_once(&mut self, frame: &mut Frame<'a>, token: &'a Expr, code: &'a Expr, place: Place) {
        let token = self.once_token(frame, token).unwrap_or(OnceToken::Call(frame.home, place));
        let is_rehearsal = self.rewirer.is_rehearsal || !self.rewirer.spent_tokens.insert(token);
        let outer = frame.guard;
        frame.guard = outer | Guard { may: false, once: true };
        self.rehearse_if(is_rehearsal, |tracer| tracer.run_now(frame, code, &[], place));
        frame.guard = outer;
    }

    fn once_token(&mut self, frame: &mut Frame<'a>, token: &'a Expr) -> Option<OnceToken<'a>> {
        let variable = if let Expr::AddressOf(variable) = token { variable } else { token };
        let Expr::Name(name, place) = variable else { return None };
        if frame.local(name).is_some() {
            return Some(OnceToken::Local(frame.home, name, *place));
        }
        match self.symbol(frame.object, name)? {
            (object, Symbol::Global(_)) => Some(OnceToken::Global(object, name)),
            _ => None,
        }
    }
}
