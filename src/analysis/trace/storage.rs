//! Variables. Locals follow control flow; globals, statics and instance variables hold what all of
//! the launch code traced so far has stored in them.

use super::frame::{Frame, Local};
use super::value::{NIL, Queue, Value};
use super::{BodyKey, Callee, Tracer};
use crate::analysis::graph::{Effect, GlobalId, Routine};
use crate::link::{ObjectId, Symbol};
use crate::model::body::{Expr, Statement};
use crate::model::{Global, Side, Variable};
use crate::runtime::ClassRef;
use crate::source::Place;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Cell<'a> {
    Global(GlobalId<'a>),
    /// A `static` in a function or method.
    Static(BodyKey<'a>, &'a str),
    /// An instance variable or its property, for all instances at once.
    Field(ClassRef<'a>, &'a str),
}

impl<'a> Tracer<'_, 'a> {
    pub(super) fn declare(
        &mut self,
        frame: &mut Frame<'a>,
        variable: &'a Variable,
        is_static: bool,
        value: Option<Value<'a>>,
    ) {
        let type_name = variable.type_name.as_deref();
        let cell = frame.home.filter(|_| is_static).map(|home| Cell::Static(home, &variable.name));
        let value = value.map(|value| self.typed(value, type_name, frame.object));
        if let (Some(cell), Some(value)) = (cell, value) {
            self.store(cell, frame.observe(value));
        }
        let value = value.filter(|_| !is_static).unwrap_or(Value::Unknown);
        frame.locals.push(Local { cell, ..Local::new(&variable.name, type_name, value) });
    }

    /// The value of a name, or `None` if no variable, function or known constant has the name.
    pub(super) fn read_name(
        &mut self,
        frame: &mut Frame<'a>,
        name: &'a str,
        place: Place,
    ) -> Option<Value<'a>> {
        if let Some(local) = frame.local(name).copied() {
            frame.state_uses += usize::from(local.holds_state);
            return Some(local.cell.map_or(local.value, |cell| self.load(frame, cell)));
        }
        if let Some(constant) = constant(name) {
            return Some(constant);
        }
        match self.symbol(frame.object, name) {
            Some((_, Symbol::Function(_))) => Some(Value::Function(name)),
            Some((object, Symbol::Global(global))) => Some(self.read_global(frame, object, global, place)),
            None => self.field(frame, name).map(|(cell, _)| self.load(frame, cell)),
        }
    }

    fn read_global(
        &mut self,
        frame: &mut Frame<'a>,
        object: ObjectId,
        global: &'a Global,
        place: Place,
    ) -> Value<'a> {
        let id = GlobalId { object, name: &global.variable.name };
        if let Some(value) = self.fixed_flag(object, global) {
            return value;
        }
        if global.initial.is_none() {
            frame.record(Effect::Read(id), place);
        } else if !self.stored.contains_key(&Cell::Global(id)) {
            let body = self.body(object, global.initial);
            let callee = Callee { routine: Routine::Function(id.name.into()), object, body };
            let (_, initial) = self.enter(&mut Frame::new(object, None), callee, &[], place);
            self.store(Cell::Global(id), initial);
        }
        self.load(frame, Cell::Global(id))
    }

    /// A `static BOOL` that no code in its file changes is a switch that was set at compile time.
    fn fixed_flag(&mut self, object: ObjectId, global: &'a Global) -> Option<Value<'a>> {
        let is_flag = matches!(global.variable.type_name.as_deref(), Some("BOOL" | "bool" | "Boolean"));
        if !is_flag || !global.is_static || self.is_changed(object, &global.variable.name) {
            return None;
        }
        if global.initial.is_none() {
            return Some(NIL);
        }
        match &self.body(object, global.initial)?.1.statements[..] {
            [Statement::Return(Some(Expr::Integer(number)))] => Some(Value::Integer(*number)),
            [Statement::Return(Some(Expr::Name(name, _)))] => constant(name),
            _ => None,
        }
    }

    pub(super) fn assign_name(
        &mut self,
        frame: &mut Frame<'a>,
        name: &'a str,
        value: Value<'a>,
        is_assignment: bool,
        place: Place,
    ) {
        let object = frame.object;
        let (cell, type_name) = match frame.local(name) {
            Some(Local { cell: Some(cell), type_name, .. }) => (*cell, *type_name),
            Some(local) => {
                // `self = [super init]` keeps the receiver even if what `init` gives is unknown.
                if name != "self" || value != Value::Unknown {
                    local.value = self.typed(value, local.type_name, object);
                }
                return;
            }
            None => match (self.symbol(object, name), self.field(frame, name)) {
                (Some((object, Symbol::Global(global))), _) => {
                    let id = GlobalId { object, name: &global.variable.name };
                    frame.record(Effect::Write { global: id, is_assignment }, place);
                    (Cell::Global(id), global.variable.type_name.as_deref())
                }
                (None, Some(field)) => field,
                _ => return,
            },
        };
        let value = self.typed(frame.observe(value), type_name, object);
        self.store(cell, value);
    }

    /// The instance variable that a name means in the current method, with its type.
    fn field(&self, frame: &Frame<'a>, name: &'a str) -> Option<(Cell<'a>, Option<&'a str>)> {
        let method = frame.method.filter(|definition| definition.method.side == Side::Instance)?;
        self.field_of(self.process.class_holding(method.holder), name)
    }

    pub(super) fn field_of(&self, class: ClassRef<'a>, name: &'a str) -> Option<(Cell<'a>, Option<&'a str>)> {
        let bare = name.strip_prefix('_').unwrap_or(name);
        let own = self.process.ancestry(class).map_while(|class| match class {
            ClassRef::Own(id) => Some((class, self.process.link.classes[id].1)),
            ClassRef::External(_) => None,
        });
        let mut declarations = own.filter_map(|(owner, class)| {
            let ivar = class.ivars.iter().find(|ivar| ivar.name == name).map(|ivar| &ivar.type_name);
            let property = || class.members.properties.iter().find(|property| property.name == bare);
            Some((Cell::Field(owner, bare), ivar.or_else(|| Some(&property()?.type_name))?.as_deref()))
        });
        declarations.next()
    }

    /// What no launch code has stored is nil, or out of sight, so nothing is followed through it.
    pub(super) fn load(&mut self, frame: &mut Frame<'a>, cell: Cell<'a>) -> Value<'a> {
        let value = self.stored.get(&cell).copied().unwrap_or(Value::Unknown);
        if !matches!(value, Value::String(_) | Value::Selector(_)) {
            frame.note_state_read();
        }
        value
    }

    pub(super) fn store(&mut self, cell: Cell<'a>, value: Value<'a>) {
        let kept = match value {
            // A flag can change out of sight, and a stored block runs whenever its keeper likes.
            Value::Integer(0) => return,
            Value::Integer(_) | Value::Block(_) | Value::Function(_) => Value::Unknown,
            Value::Instance { class, .. } => Value::some_instance(class),
            other => other,
        };
        self.stored.entry(cell).and_modify(|old| *old = old.join(kept)).or_insert(kept);
    }
}

fn constant(name: &str) -> Option<Value<'static>> {
    Some(match name {
        "nil" | "Nil" | "NULL" | "nullptr" | "__null" | "NO" | "FALSE" | "false" | "__objc_no"
        | "DISPATCH_TIME_NOW" => NIL,
        "YES" | "TRUE" | "true" | "__objc_yes" => Value::Integer(1),
        "DISPATCH_TIME_FOREVER" => Value::Forever,
        "_dispatch_main_q" => Value::Queue(Queue::Main),
        _ => return None,
    })
}
