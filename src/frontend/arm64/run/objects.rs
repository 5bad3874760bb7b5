//! Blocks and literal arrays, which are built in memory, and what becomes of a stack address that is given away.

use super::memory::constant;
use super::{Path, Runner};
use crate::frontend::arm64::binary::{Binary, Contents, Pointee};
use crate::frontend::arm64::flow::Action;
use crate::frontend::arm64::state::{POINTER_BYTES, State};
use crate::frontend::arm64::value::{Term, Terms, Value, VariableId};

/// The fields of a block.
pub mod block {
    pub const FUNCTION: i64 = 16;
    pub const DESCRIPTOR: i64 = 24;
    pub const CAPTURES: i64 = 32;
}

/// The fields of a `__block` variable's struct, in which the variable itself comes last.
pub mod shared {
    pub const FORWARDING: i64 = 8;
    pub const SIZE: i64 = 20;
    /// The size of the struct for an object. A larger one holds more than one value.
    pub const MAX_BYTES: i64 = 48;
}

const MAX_BLOCK_BYTES: u64 = 1024;
const MAX_ELEMENTS: i64 = 512;

impl Runner<'_> {
    /// A value as it can be used away from this stack frame. An address on the stack is a block, or else unknown.
    pub(super) fn portable(&mut self, state: &State, value: Value) -> Value {
        match value {
            Value::Stack(offset) => self.stack_block(state, offset).unwrap_or(Value::Unknown),
            _ => constant_object(self.binary, self.terms, value),
        }
    }

    /// The same for a value that is passed or stored. Whoever gets an address may change what is there.
    pub(super) fn give_away(&mut self, path: &mut Path, value: Value) -> Value {
        if let Value::Stack(start) = value {
            match self.capture_range(&path.state, start) {
                Some(captures) => {
                    path.state.slots_in(captures).into_iter().for_each(|slot| self.share(path, slot))
                }
                None => self.escape(&mut path.state, start),
            }
        }
        self.portable(&path.state, value)
    }

    /// Turns a `__block` variable that a block captures into a variable of the body.
    fn share(&mut self, path: &mut Path, (capture, _, captured): (i64, u8, Value)) {
        let Value::Stack(start) = captured else { return };
        let forwarding = path.state.field(start, shared::FORWARDING);
        let pointer = match self.terms.get(forwarding) {
            Some(Term::Shared { offset, .. }) if *offset != 0 => forwarding,
            _ if forwarding == captured => self.share_struct(path, start),
            // Where the block cannot escape, the variable is a plain slot.
            _ => {
                let (size, variable) = self.shared_variable(path, start);
                self.escape(&mut path.state, start);
                path.state.store(start, size, Value::Variable(variable));
                self.terms.add(Term::Shared { variable, offset: 0 })
            }
        };
        path.state.store(capture, POINTER_BYTES, pointer);
    }

    /// Where the block can escape, code reaches the variable through the pointer that its struct has to itself.
    fn share_struct(&mut self, path: &mut Path, start: i64) -> Value {
        let pointer = match path.state.load(start.wrapping_add(shared::SIZE), 4) {
            Value::Integer(size @ 32..=shared::MAX_BYTES) => {
                let offset = size - i64::from(POINTER_BYTES);
                let (_, variable) = self.shared_variable(path, start.wrapping_add(offset));
                self.terms.add(Term::Shared { variable, offset })
            }
            _ => Value::Unknown,
        };
        path.state.store(start.wrapping_add(shared::FORWARDING), POINTER_BYTES, pointer);
        pointer
    }

    /// The size of the slot at an offset, and a new variable that starts with its value.
    fn shared_variable(&mut self, path: &Path, offset: i64) -> (u8, VariableId) {
        let slot = path.state.slots_in(offset..offset.saturating_add(1)).pop();
        let (size, first) = slot.map_or((POINTER_BYTES, Value::Unknown), |(_, size, value)| (size, value));
        let variable = self.terms.new_variable();
        self.record(path.node, Action::Copy(first), Some(variable));
        (size, variable)
    }

    pub(super) fn escape(&mut self, state: &mut State, offset: i64) {
        state.forget_numbers_from(offset);
        state.forget(offset..offset.saturating_add(1));
        self.escaped.insert(offset);
    }

    fn stack_block(&mut self, state: &State, start: i64) -> Option<Value> {
        let slots = state.slots_in(self.capture_range(state, start)?);
        let Value::Address(function) = state.field(start, block::FUNCTION) else { return None };
        let captures = slots.into_iter().filter(|(_, _, value)| !matches!(value, Value::Stack(_)));
        let captures = captures.map(|(offset, size, value)| (offset - start, size, value)).collect();
        Some(self.terms.add(Term::Block { function, captures }))
    }

    /// Where the captures are, if a block has been built at a stack offset. One that cannot escape may have the
    /// class of a global block.
    fn capture_range(&self, state: &State, start: i64) -> Option<std::ops::Range<i64>> {
        const SIZE_FIELD: u64 = 8;
        self.terms.import(state.field(start, 0)).filter(|class| is_block_class(class))?;
        let Value::Address(descriptor) = state.field(start, block::DESCRIPTOR) else { return None };
        let size = self.binary.integer(descriptor.wrapping_add(SIZE_FIELD), 8)?.min(MAX_BLOCK_BYTES);
        Some(start.checked_add(block::CAPTURES)?..start.checked_add_unsigned(size)?)
    }

    /// The array of `count` objects that lie on the stack, or in a constant.
    pub(super) fn array(&mut self, state: &State, objects: Value, count: Value) -> Option<Value> {
        let Value::Integer(count @ 0..=MAX_ELEMENTS) = count else { return None };
        let element = |index: i64| {
            let value = match objects {
                Value::Stack(start) => state.field(start, index * 8),
                Value::Address(start) if self.binary.contents(start) == Some(Contents::Constants) => {
                    constant(self.binary, self.terms, start.wrapping_add_signed(index * 8), POINTER_BYTES)
                }
                _ => Value::Unknown,
            };
            self.portable(state, value)
        };
        let elements = (0..count).map(element).collect();
        Some(self.terms.add(Term::Array(elements)))
    }
}

/// The global block or constant array at an address. Any other value is given back as it is.
pub fn constant_object(binary: &Binary, terms: &mut Terms, value: Value) -> Value {
    const COUNT: u64 = 8;
    const OBJECTS: u64 = 16;
    let Value::Address(address) = value else { return value };
    let term = if binary.contents(address) == Some(Contents::ArrayObjects) {
        let count =
            binary.integer(address.wrapping_add(COUNT), 8).filter(|count| *count <= MAX_ELEMENTS as u64);
        count.zip(binary.pointer(address.wrapping_add(OBJECTS)).address()).map(|(count, objects)| {
            let element =
                |index: u64| constant(binary, terms, objects.wrapping_add(index * 8), POINTER_BYTES);
            Term::Array((0..count).map(element).collect())
        })
    } else if matches!(binary.pointer(address), Pointee::Import(class) if is_block_class(&class)) {
        let function = binary.pointer(address.wrapping_add_signed(block::FUNCTION)).address();
        let function = function.filter(|function| binary.contents(*function) == Some(Contents::Code));
        function.map(|function| Term::Block { function, captures: Vec::new() })
    } else {
        None
    };
    term.map_or(value, |term| terms.add(term))
}

fn is_block_class(symbol: &str) -> bool {
    matches!(symbol, "__NSConcreteStackBlock" | "__NSConcreteGlobalBlock")
}
