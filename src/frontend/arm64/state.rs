//! The registers and stack slots at one point of a function.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut, Range};

use super::decode::Register;
use super::value::Value;

pub const POINTER_BYTES: u8 = 8;

#[derive(Clone)]
pub struct State {
    registers: Box<[Value; Register::COUNT]>,
    /// The size and value of each known slot, by its offset. Slots do not overlap.
    slots: BTreeMap<i64, (u8, Value)>,
    /// Whether `v0` has been set for the next call, which then has a floating-point argument.
    pub has_float_argument: bool,
}

/// Somewhere that a value can be kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Location {
    Register(Register),
    Slot { offset: i64, size: u8 },
}

impl State {
    pub fn at_entry() -> Self {
        let registers = Box::new([Value::Unknown; Register::COUNT]);
        let mut state = Self { registers, slots: BTreeMap::new(), has_float_argument: false };
        state[Register::STACK_POINTER] = Value::Stack(0);
        state
    }

    /// The value of the general register with this number.
    pub fn x(&self, number: u16) -> Value {
        self[Register::x(number)]
    }

    /// Every location whose value is known.
    pub fn known(&self) -> impl Iterator<Item = (Location, Value)> {
        let registers = Register::lasting().map(|register| (Location::Register(register), self[register]));
        let slots =
            self.slots.iter().map(|(&offset, &(size, value))| (Location::Slot { offset, size }, value));
        registers.chain(slots).filter(|(_, value)| *value != Value::Unknown)
    }

    /// A measure of the work that copying or comparing the state takes.
    pub fn weight(&self) -> usize {
        Register::COUNT / 8 + self.slots.len()
    }

    pub fn get(&self, location: Location) -> Value {
        match location {
            Location::Register(register) => self[register],
            Location::Slot { offset, size } => self.load(offset, size),
        }
    }

    pub fn set(&mut self, location: Location, value: Value) {
        match location {
            Location::Register(register) => self[register] = value,
            Location::Slot { offset, size } => self.store(offset, size, value),
        }
    }

    pub fn load(&self, offset: i64, size: u8) -> Value {
        let Some((&start, &(stored, value))) = self.slots.range(..=offset).next_back() else {
            return Value::Unknown;
        };
        let skipped = offset.abs_diff(start);
        match value {
            _ if skipped.saturating_add(size.into()) > stored.into() => Value::Unknown,
            Value::Integer(number) => {
                let bytes = number.cast_unsigned() >> (skipped * 8);
                Value::Integer((bytes & u64::MAX >> (64 - u32::from(size) * 8)).cast_signed())
            }
            _ if skipped == 0 => value,
            _ => Value::Unknown,
        }
    }

    /// The pointer in a field of the struct at `base`.
    pub fn field(&self, base: i64, offset: i64) -> Value {
        self.load(base.wrapping_add(offset), POINTER_BYTES)
    }

    pub fn store(&mut self, offset: i64, size: u8, value: Value) {
        self.forget(offset..offset.saturating_add(size.into()));
        if value != Value::Unknown {
            self.slots.insert(offset, (size, value));
        }
    }

    /// The slots that start within a range: the offset, size and value of each.
    pub fn slots_in(&self, range: Range<i64>) -> Vec<(i64, u8, Value)> {
        let slots = self.slots.range(range.start..range.end.max(range.start));
        slots.map(|(&offset, &(size, value))| (offset, size, value)).collect()
    }

    /// Forgets every slot that overlaps a range.
    pub fn forget(&mut self, range: Range<i64>) {
        for (offset, size, _) in self.slots_in(range.start.saturating_sub(POINTER_BYTES.into())..range.end) {
            if offset.saturating_add(size.into()) > range.start {
                self.slots.remove(&offset);
            }
        }
    }

    /// Forgets the unbroken run of numbers from an offset on. Machine code does not show where a struct or a
    /// buffer ends, but what a callee fills in has been cleared at most.
    pub fn forget_numbers_from(&mut self, mut offset: i64) {
        while let Some(&(size, Value::Integer(_))) = self.slots.get(&offset) {
            self.slots.remove(&offset);
            offset = offset.wrapping_add(size.into());
        }
    }

    /// Leaves the registers as a call does that returns `result`.
    pub fn return_from_call(&mut self, result: Value) {
        Register::caller_saved().for_each(|register| self[register] = Value::Unknown);
        self[Register::x(0)] = result;
        self.has_float_argument = false;
    }

    /// Puts `new` wherever `old` is kept.
    pub fn replace(&mut self, old: Value, new: Value) {
        let values = self.registers.iter_mut().chain(self.slots.values_mut().map(|(_, value)| value));
        values.filter(|value| **value == old).for_each(|value| *value = new);
    }
}

impl Index<Register> for State {
    type Output = Value;

    fn index(&self, register: Register) -> &Value {
        &self.registers[register.index()]
    }
}

impl IndexMut<Register> for State {
    fn index_mut(&mut self, register: Register) -> &mut Value {
        &mut self.registers[register.index()]
    }
}
