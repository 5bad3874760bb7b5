//! Turns one instruction into a few simple operations, so that the rest of the lifter knows no encodings.

mod arithmetic;
mod memory;
mod operation;

use yaxpeax_arch::{Decoder as _, U8Reader};
use yaxpeax_arm::armv8::a64::{InstDecoder, Instruction, Opcode, Operand, SizeCode};

pub use self::operation::{Control, Decoded, Input, Operation, Operator, Register};
use super::binary::{Binary, Contents, Pointee, Relocation};

pub const INSTRUCTION_BYTES: u64 = 4;

/// `None` where the bytes are not an instruction.
pub fn decode(binary: &Binary, address: u64) -> Option<Decoded> {
    let is_code =
        address.is_multiple_of(INSTRUCTION_BYTES) && binary.contents(address) == Some(Contents::Code);
    let word = (binary.integer(address, 4).filter(|_| is_code)? as u32).to_le_bytes();
    let instruction = InstDecoder::default().decode(&mut U8Reader::new(&word)).ok()?;
    let mut lowering =
        Lowering { address, relocation: binary.relocations.get(&address), operations: Vec::new() };
    let control = lowering.control(&instruction).unwrap_or_else(|| {
        lowering.data(&instruction);
        Control::Next
    });
    Some(Decoded { operations: lowering.operations, control })
}

/// Collects the operations of one instruction.
struct Lowering<'b> {
    address: u64,
    relocation: Option<&'b Relocation>,
    operations: Vec<Operation>,
}

impl Lowering<'_> {
    /// Lowers a branch, a call or a trap. The forms that authenticate a pointer act as the plain ones.
    fn control(&mut self, instruction: &Instruction) -> Option<Control> {
        use Opcode::*;
        let [first, second, third, _] = instruction.operands;
        Some(match instruction.opcode {
            B | BR | BRAA | BRAAZ | BRAB | BRABZ => Control::Jump(self.input(first)),
            BL | BLR | BLRAA | BLRAAZ | BLRAB | BLRABZ => Control::Call(self.input(first)),
            RET | RETAA | RETAB | RETAASPPC | RETABSPPC | RETAASPPCR | RETABSPPCR => Control::Return,
            BRK | HLT | UDF => Control::Trap,
            Bcc(code) | BCcc(code) => {
                self.operations.push(Operation::Condition(code));
                self.branch(first, true)?
            }
            CBZ | CBNZ => {
                self.set(Register::TEST, self.input(first));
                self.branch(second, instruction.opcode == CBNZ)?
            }
            TBZ | TBNZ => {
                let Operand::Imm16(bit) = second else { return None };
                let mask = Input::Integer(1_i64.wrapping_shl(bit.into()));
                self.compute(Register::TEST, Operator::And, self.input(first), mask, true);
                self.branch(third, instruction.opcode == TBNZ)?
            }
            _ => return None,
        })
    }

    fn branch(&self, target: Operand, if_nonzero: bool) -> Option<Control> {
        let Operand::PCOffset(offset) = target else { return None };
        Some(Control::Branch { target: self.address.wrapping_add_signed(offset), if_nonzero })
    }

    fn data(&mut self, instruction: &Instruction) {
        let is_modelled = keeps_values(instruction.opcode)
            || self.memory(instruction).is_some()
            || self.arithmetic(instruction).is_some();
        if !is_modelled {
            self.forget(instruction.operands[0]);
        }
    }

    /// An instruction that is not modelled makes its destination unknown.
    fn forget(&mut self, destination: Operand) {
        use Operand::*;
        let vectors = match destination {
            SIMDRegisterGroup(_, first, _, count) | SIMDRegisterGroupLane(first, _, count, _) => {
                first..first + u16::from(count)
            }
            SIMDRegister(_, number)
            | SIMDRegisterElements(_, number, _)
            | SIMDRegisterElementsLane(_, number, ..)
            | SIMDRegisterElementsMultipleLane(_, number, ..) => number..number + 1,
            RegisterPair(_, first) => {
                self.forget(Register(SizeCode::X, first));
                return self.forget(Register(SizeCode::X, (first + 1).min(31)));
            }
            _ => 0..0,
        };
        for register in vectors.flat_map(self::Register::halves).chain(general(destination)) {
            self.set(register, Input::Unknown);
        }
    }

    /// The value of an operand that needs no operation of its own.
    fn input(&self, operand: Operand) -> Input {
        match operand {
            Operand::Register(_, 31) => Input::Integer(0),
            Operand::Immediate(number) => Input::Integer(number.into()),
            Operand::Imm16(number) => Input::Integer(number.into()),
            Operand::Imm64(number) => Input::Integer(number.cast_signed()),
            Operand::ImmShift(number, shift) => Input::Integer(i64::from(number).wrapping_shl(shift.into())),
            Operand::PCOffset(offset) => {
                self.relocated().unwrap_or(Input::Address(self.address.wrapping_add_signed(offset)))
            }
            _ => general(operand).map_or(Input::Unknown, Input::Register),
        }
    }

    /// What the linker will put into the instruction, whose own immediate is zero in an object.
    fn relocated(&self) -> Option<Input> {
        Some(match self.relocation? {
            Relocation::Direct(target) | Relocation::ThroughTable(target) => match target {
                Pointee::Address(address) => Input::Address(*address),
                Pointee::Import(symbol) => Input::Import(symbol.clone()),
                Pointee::Null => Input::Unknown,
            },
            Relocation::Opaque => Input::Unknown,
        })
    }

    fn set(&mut self, to: Register, value: Input) {
        self.operations.push(Operation::Set { to, value });
    }

    fn compute(&mut self, to: Register, operator: Operator, left: Input, right: Input, is_wide: bool) {
        self.operations.push(Operation::Compute { to, operator, left, right, is_wide });
    }
}

/// The general register that an operand names. Number 31 is the stack pointer in some operands, and zero in others.
fn general(operand: Operand) -> Option<Register> {
    match operand {
        Operand::Register(_, 31) => Some(Register::DISCARD),
        Operand::Register(_, number) | Operand::RegisterOrSP(_, number) => Some(Register::x(number)),
        _ => None,
    }
}

/// Whether an operand is a whole register, not its low 32 bits.
fn is_wide(operand: Operand) -> bool {
    !matches!(operand, Operand::Register(SizeCode::W, _) | Operand::RegisterOrSP(SizeCode::W, _))
}

/// Whether an instruction only signs a pointer, checks its signature, or gives a hint.
fn keeps_values(opcode: Opcode) -> bool {
    use Opcode::*;
    let signs = matches!(opcode, PACIA | PACIB | PACDA | PACDB | PACIZA | PACIZB | PACDZA | PACDZB);
    let checks = matches!(opcode, AUTIA | AUTIB | AUTDA | AUTDB | AUTIZA | AUTIZB | AUTDZA | AUTDZB);
    signs || checks || matches!(opcode, XPACI | XPACD | PRFM | PRFUM)
}
