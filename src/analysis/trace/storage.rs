//! Variables. Locals follow control flow; globals, statics and instance variables hold what all of
//! the launch code traced so far has stored in them.

use super::changes::Changes;
use super::frame::{Frame, Local};
use super::summaries::TableUse;
use super::value::{NIL, Value, constant};
use super::{BodyKey, Callee, Tracer};
use crate::analysis::graph::{Effect, GlobalId, Routine};
use crate::link::{ObjectId, Symbol};
use crate::model::body::{Expr, Statement, Storage};
use crate::model::{Global, Language, Side, Variable};
use crate::runtime::ClassRef;
use crate::source::Place;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Cell<'a> {
    Global(GlobalId<'a>),
    /// A `static` in a function or method.
    Static(BodyKey<'a>, &'a str),
    /// An instance variable or its property, for all instances at once.
    Field(ClassRef<'a>, &'a str),
    /// A local that a block shares or a pointer reaches, by a number of its own.
    Local(usize),
    /// Any local of which nothing more can be known, since code out of sight can change it.
    Escaped,
}

impl<'a> Tracer<'_, 'a> {
    pub(super) fn new_local(
        &mut self,
        frame: &mut Frame<'a>,
        variable: &'a Variable,
        storage: Storage,
        value: Option<Value<'a>>,
    ) -> Local<'a> {
        let type_name = variable.type_name.as_deref();
        let cell =
            frame.home.filter(|_| storage == Storage::Static).map(|home| Cell::Static(home, &variable.name));
        let value = value.map(|value| self.typed(value, type_name, frame.object));
        if let (Some(cell), Some(value)) = (cell, value) {
            self.store(cell, frame.observe(value));
        }
        let value = value.filter(|_| cell.is_none()).unwrap_or(Value::Unknown);
        Local { cell, is_shared: storage == Storage::Shared, ..Local::new(&variable.name, type_name, value) }
    }

    /// Keeps only the declared class of each local that some code can change.
    pub(super) fn forget(&mut self, frame: &mut Frame<'a>, changes: &Changes<'a>) {
        for local in
            frame.locals.iter_mut().filter(|local| local.name != "self" && changes.includes(local.name))
        {
            local.value = self.typed(Value::Unknown, local.type_name, frame.object);
            if changes.takes_address_of(local.name) {
                local.cell.get_or_insert(Cell::Escaped);
            }
        }
    }

    /// A cell for a local that other code can now reach.
    pub(super) fn new_cell(&mut self, value: Value<'a>) -> Cell<'a> {
        let cell = Cell::Local(self.stored.len());
        self.store(cell, value);
        cell
    }

    /// `&name`. Whoever gets the address may change the variable, then or later.
    pub(super) fn address_of(&mut self, frame: &mut Frame<'a>, name: &'a str, place: Place) -> Value<'a> {
        let object = frame.object;
        if let Some(local) = frame.local(name).filter(|local| local.cell.is_none() && name != "self") {
            // Only a method's implementation is followed through a pointer, and an object is none.
            let is_object = self.typed(Value::Unknown, local.type_name, object) != Value::Unknown;
            local.cell = Some(if is_object { Cell::Escaped } else { self.new_cell(Value::Unknown) });
        }
        let cell = self.assign_name(frame, name, Value::Unknown, false, place);
        cell.and_then(|cell| self.stored.get_index_of(&cell)).map_or(Value::Unknown, Value::Address)
    }

    /// Reads `*pointer`, or stores into it.
    pub(super) fn dereference(
        &mut self,
        frame: &mut Frame<'a>,
        pointer: &'a Expr,
        new: Option<Value<'a>>,
    ) -> Value<'a> {
        let pointer = self.known(frame, pointer);
        let Value::Address(index) = pointer else {
            let is_code = matches!(pointer, Value::Function(..) | Value::Implementation(..));
            return if is_code { pointer } else { Value::Unknown };
        };
        let Some((&cell, _)) = self.stored.get_index(index) else { return Value::Unknown };
        let Some(new) = new else { return self.load(frame, cell) };
        let new = frame.observe(new);
        self.assign(frame, cell, new);
        new
    }

    /// A C++ function may take a flag or a number by reference, which the call does not show.
    pub(super) fn forget_passed_numbers(&mut self, frame: &mut Frame<'a>, arguments: &'a [Expr]) {
        let file = self.process.link.objects[frame.object].unit.file;
        for argument in arguments {
            if let Expr::Name(name, _) = argument
                && let Some(local) =
                    frame.local(name).filter(|local| matches!(local.value, Value::Integer(_)))
                && Language::of(self.evidence.sources.path(file)).is_cxx()
            {
                local.value = Value::Unknown;
            }
        }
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
            return Some(match local.cell {
                None => local.value,
                Some(cell @ Cell::Static(..)) => self.load(frame, cell),
                Some(cell) => {
                    let value = self.load(frame, cell);
                    self.typed(value, local.type_name, frame.object)
                }
            });
        }
        if let Some(constant) = constant(name) {
            return Some(constant);
        }
        match self.symbol(frame.object, name) {
            Some((_, Symbol::Function(_))) => Some(Value::Function(frame.object, name)),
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
        if global.initial.is_none() || global.is_constructed_at_launch {
            frame.record(Effect::Read(id), place);
        }
        if global.initial.is_some() && !self.stored.contains_key(&Cell::Global(id)) {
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

    /// Stores into a variable, and gives its cell if it has one.
    pub(super) fn assign_name(
        &mut self,
        frame: &mut Frame<'a>,
        name: &'a str,
        value: Value<'a>,
        is_assignment: bool,
        place: Place,
    ) -> Option<Cell<'a>> {
        let object = frame.object;
        let (cell, type_name) = match frame.local(name) {
            Some(Local { cell: Some(cell), type_name, .. }) => (*cell, *type_name),
            Some(local) => {
                // `self = [super init]` keeps the receiver even if what `init` gives is unknown.
                if name != "self" || value != Value::Unknown {
                    local.value = self.typed(value, local.type_name, object);
                }
                return None;
            }
            None => match (self.symbol(object, name), self.field(frame, name)) {
                (Some((object, Symbol::Global(global))), _) => {
                    let id = GlobalId { object, name: &global.variable.name };
                    frame.record(Effect::Write { global: id, is_assignment }, place);
                    (Cell::Global(id), global.variable.type_name.as_deref())
                }
                (None, Some(field)) => field,
                _ => return None,
            },
        };
        let value = self.typed(frame.observe(value), type_name, object);
        self.assign(frame, cell, value);
        Some(cell)
    }

    /// Stores into a variable. A saved implementation replaces the last, since a hook calls whichever is there.
    fn assign(&mut self, frame: &mut Frame<'a>, cell: Cell<'a>, value: Value<'a>) {
        if let Some(probe) = &mut self.probe {
            probe.has_stored = true;
        }
        let holds_code = matches!(self.stored.get(&cell), Some(Value::Implementation(..)));
        if holds_code && (self.rewirer.is_rehearsal || self.guard_from_root(frame).may) {
            return;
        }
        if matches!(value, Value::Implementation(..)) && !matches!(cell, Cell::Field(..) | Cell::Escaped) {
            self.use_table(frame, TableUse::Writes);
            self.stored.insert(cell, value);
        } else {
            self.store(cell, value);
        }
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

    /// The value in a cell. One that launch code has not stored is unknown, since other code may have set it.
    pub(super) fn load(&mut self, frame: &mut Frame<'a>, cell: Cell<'a>) -> Value<'a> {
        let value = self.stored.get(&cell).copied().unwrap_or(Value::Unknown);
        let is_local = matches!(cell, Cell::Local(_) | Cell::Escaped);
        if !is_local && !matches!(value, Value::String(_) | Value::Selector(_)) {
            frame.note_state_read();
        }
        value
    }

    pub(super) fn store(&mut self, cell: Cell<'a>, value: Value<'a>) {
        let kept = match value {
            _ if cell == Cell::Escaped => return,
            // A flag can change out of sight, and a stored block runs whenever its keeper likes.
            Value::Integer(0) if !matches!(cell, Cell::Local(_)) => return,
            Value::Integer(_) | Value::Block(_) | Value::Function(..) => Value::Unknown,
            Value::Instance { class, .. } => Value::some_instance(class),
            other => other,
        };
        self.stored.entry(cell).and_modify(|old| *old = old.join(kept)).or_insert(kept);
    }
}
