//! The small instruction set that arm64 is reduced to.

use crate::model::Name;

pub struct Decoded {
    pub operations: Vec<Operation>,
    pub control: Control,
}

#[derive(Clone, Debug)]
pub enum Operation {
    Set {
        to: Register,
        value: Input,
    },
    /// Unless `is_wide`, it works on 32 bits.
    Compute {
        to: Register,
        operator: Operator,
        left: Input,
        right: Input,
        is_wide: bool,
    },
    /// Sets [`Register::TEST`] to whether the flags meet a condition code.
    Condition(u8),
    /// Chooses by [`Register::TEST`].
    Select {
        to: Register,
        then: Input,
        otherwise: Input,
    },
    /// Reads at [`Register::ADDRESS`] plus `offset`.
    Load {
        to: Register,
        offset: i64,
        size: u8,
    },
    /// Writes at [`Register::ADDRESS`] plus `offset`.
    Store {
        value: Input,
        offset: i64,
        size: u8,
    },
    Call(Input),
}

/// Where control goes after an instruction's operations.
#[derive(Clone, Debug)]
pub enum Control {
    Next,
    Call(Input),
    Jump(Input),
    /// Jumps or goes on, as [`Register::TEST`] says.
    Branch {
        target: u64,
        if_nonzero: bool,
    },
    Return,
    Trap,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Unknown,
    Register(Register),
    Integer(i64),
    Address(u64),
    /// The address of a symbol that another file defines.
    Import(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    /// Extends the sign of as many low bits as the right operand says.
    SignExtend,
    /// Gives the flags of a subtraction.
    Compare,
}

/// A general register, one half of a vector register, or one of the lifter's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Register(u8);

impl Register {
    pub const FRAME_POINTER: Self = Self(29);
    pub const STACK_POINTER: Self = Self(31);
    const FIRST_VECTOR: u8 = 32;
    pub const FLAGS: Self = Self(96);
    /// The rest hold values only within one instruction.
    pub const TEST: Self = Self(97);
    pub const ADDRESS: Self = Self(98);
    pub const SCRATCH: Self = Self(99);
    pub const DISCARD: Self = Self(100);
    pub const COUNT: usize = 101;

    pub const fn x(number: u16) -> Self {
        Self(number as u8 % 32)
    }

    /// The low and the high 8 bytes of a vector register.
    pub const fn halves(number: u16) -> [Self; 2] {
        let low = Self::FIRST_VECTOR + number as u8 % 32 * 2;
        [Self(low), Self(low + 1)]
    }

    /// The registers that carry values from one instruction to the next.
    pub fn lasting() -> impl Iterator<Item = Self> {
        (0..=Self::FLAGS.0).map(Self)
    }

    /// The registers that a called function may change.
    pub fn caller_saved() -> impl Iterator<Item = Self> {
        let vectors = (0..8).chain(16..32).flat_map(Self::halves);
        (0..18).map(Self).chain(vectors).chain([Self::FLAGS])
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}
