//! Lowers the instructions that compute in registers.
//!
//! The decoder reports encodings, not aliases: `mov` is `ORR`, `ADD`, `MOVZ` or `MOVN`, and `cmn` is `ADDS`.

use yaxpeax_arm::armv8::a64::{Instruction, Opcode, Operand, SIMDSizeCode, ShiftStyle};

use super::{Input, Lowering, Operation, Operator, Register, general, is_wide};

const SCRATCH: Input = Input::Register(Register::SCRATCH);
const PAGE_MASK: u64 = !0xfff;

impl Lowering<'_> {
    /// `None` for an instruction that is not modelled.
    pub(super) fn arithmetic(&mut self, instruction: &Instruction) -> Option<()> {
        use Opcode::*;
        let (opcode, [first, second, third, fourth]) = (instruction.opcode, instruction.operands);
        if matches!(opcode, FCMP | FCMPE | FCCMP | FCCMPE | ADCS | SBCS | SETF8 | SETF16 | RMIF) {
            self.set(Register::FLAGS, Input::Unknown);
            return (!matches!(opcode, ADCS | SBCS)).then_some(());
        }
        let Some(to) = general(first) else { return self.vector(instruction) };
        let is_wide = is_wide(first);
        match (opcode, second) {
            (ADD, _) if self.relocation.is_some() => self.set(to, self.relocated()?),
            (ADRP, Operand::PCOffset(offset)) if self.relocation.is_none() => {
                self.set(to, Input::Address((self.address & PAGE_MASK).wrapping_add_signed(offset)));
            }
            (ADR | MOVZ, _) => self.set(to, self.input(second)),
            (MOVN, _) => self.compute(to, Operator::Xor, self.input(second), Input::Integer(-1), is_wide),
            (MOVK, Operand::ImmShift(_, shift)) => {
                let others = Input::Integer(!0xffff_i64.wrapping_shl(shift.into()));
                self.compute(to, Operator::And, Input::Register(to), others, is_wide);
                self.compute(to, Operator::Or, Input::Register(to), self.input(second), is_wide);
            }
            (FMOV, Operand::SIMDRegister(SIMDSizeCode::D, number)) => {
                self.set(to, Input::Register(Register::halves(number)[0]));
            }
            (UBFM | SBFM, _) => self.bit_field(to, instruction)?,
            (CSEL | CSINC | CSINV | CSNEG, _) => self.select(to, instruction)?,
            (CCMP | CCMN, _) => {
                let Operand::ConditionCode(code) = fourth else { return None };
                self.operations.push(Operation::Condition(code));
                self.compare(self.input(first), self.input(second), opcode == CCMN, is_wide);
                let (then, otherwise) = (Input::Register(Register::FLAGS), self.input(third));
                self.operations.push(Operation::Select { to: Register::FLAGS, then, otherwise });
            }
            (MADD, _) => {
                let (left, right) = (self.input(second), self.input(third));
                self.compute(Register::SCRATCH, Operator::Multiply, left, right, is_wide);
                self.compute(to, Operator::Add, self.input(fourth), SCRATCH, is_wide);
            }
            _ => self.two_operands(to, instruction)?,
        }
        Some(())
    }

    fn two_operands(&mut self, to: Register, instruction: &Instruction) -> Option<()> {
        use Opcode::*;
        let (opcode, [first, second, third, _]) = (instruction.opcode, instruction.operands);
        let operator = match opcode {
            ADD | ADDS => Operator::Add,
            SUB | SUBS => Operator::Subtract,
            AND | ANDS | BIC | BICS => Operator::And,
            ORR | ORN => Operator::Or,
            EOR | EON => Operator::Xor,
            LSLV => Operator::ShiftLeft,
            LSRV => Operator::ShiftRight,
            ASRV => Operator::ShiftRightSigned,
            _ => return None,
        };
        let (is_wide, left, mut right) = (is_wide(first), self.input(second), self.shifted(third));
        if matches!(opcode, BIC | BICS | ORN | EON) {
            self.compute(Register::SCRATCH, Operator::Xor, right, Input::Integer(-1), is_wide);
            right = SCRATCH;
        }
        if matches!(opcode, ADDS | SUBS) {
            self.compare(left.clone(), right.clone(), opcode == ADDS, is_wide);
        }
        self.compute(to, operator, left, right, is_wide);
        if matches!(opcode, ANDS | BICS) {
            self.compare(Input::Register(to), Input::Integer(0), false, is_wide);
        }
        Some(())
    }

    fn compare(&mut self, left: Input, mut right: Input, is_negated: bool, is_wide: bool) {
        if is_negated {
            self.compute(Register::FLAGS, Operator::Subtract, Input::Integer(0), right, is_wide);
            right = Input::Register(Register::FLAGS);
        }
        self.compute(Register::FLAGS, Operator::Compare, left, right, is_wide);
    }

    /// The value of an operand that may be a shifted or extended register.
    pub(super) fn shifted(&mut self, operand: Operand) -> Input {
        let Operand::RegShift(style, amount, size, number) = operand else { return self.input(operand) };
        let register = Operand::Register(size, number);
        let amount = Input::Integer(amount.into());
        let (operator, right) = match style {
            ShiftStyle::LSL | ShiftStyle::UXTX | ShiftStyle::SXTX => (Operator::Add, Input::Integer(0)),
            ShiftStyle::LSR => (Operator::ShiftRight, amount.clone()),
            ShiftStyle::ASR => (Operator::ShiftRightSigned, amount.clone()),
            ShiftStyle::UXTB => (Operator::And, Input::Integer(0xff)),
            ShiftStyle::UXTH => (Operator::And, Input::Integer(0xffff)),
            ShiftStyle::UXTW => (Operator::And, Input::Integer(0xffff_ffff)),
            ShiftStyle::SXTB => (Operator::SignExtend, Input::Integer(8)),
            ShiftStyle::SXTH => (Operator::SignExtend, Input::Integer(16)),
            ShiftStyle::SXTW => (Operator::SignExtend, Input::Integer(32)),
            ShiftStyle::ROR => return Input::Unknown,
        };
        if matches!(style, ShiftStyle::LSR | ShiftStyle::ASR) {
            self.compute(Register::SCRATCH, operator, self.input(register), right, is_wide(register));
        } else if style == ShiftStyle::LSL && amount == Input::Integer(0) {
            return self.input(register);
        } else {
            self.compute(Register::SCRATCH, operator, self.input(register), right, true);
            self.compute(Register::SCRATCH, Operator::ShiftLeft, SCRATCH, amount, true);
        }
        SCRATCH
    }

    /// Shifts and extensions are all bit-field moves: some bits are cut out, extended and put in place.
    fn bit_field(&mut self, to: Register, instruction: &Instruction) -> Option<()> {
        let [first, source, Operand::Immediate(rotation), Operand::Immediate(top), ..] = instruction.operands
        else {
            return None;
        };
        let (is_wide, rotation, top) = (is_wide(first), i64::from(rotation), i64::from(top));
        let register_bits = if is_wide { 64 } else { 32 };
        let (lowest, position) = if top >= rotation { (rotation, 0) } else { (0, register_bits - rotation) };
        let width = top - lowest + 1;
        let (extend, by) = match instruction.opcode {
            Opcode::SBFM => (Operator::SignExtend, width),
            _ => (Operator::And, (u64::MAX >> (64 - width).clamp(0, 63)).cast_signed()),
        };
        self.compute(to, Operator::ShiftRight, self.input(source), Input::Integer(lowest), is_wide);
        // A plain left shift drops the high bits by itself.
        if position == 0 || position + width < register_bits {
            self.compute(to, extend, Input::Register(to), Input::Integer(by), is_wide);
        }
        self.compute(to, Operator::ShiftLeft, Input::Register(to), Input::Integer(position), is_wide);
        Some(())
    }

    fn select(&mut self, to: Register, instruction: &Instruction) -> Option<()> {
        let [first, then, otherwise, Operand::ConditionCode(code)] = instruction.operands else {
            return None;
        };
        let otherwise = self.input(otherwise);
        let (operator, left, right) = match instruction.opcode {
            Opcode::CSINC => (Operator::Add, otherwise, Input::Integer(1)),
            Opcode::CSINV => (Operator::Xor, otherwise, Input::Integer(-1)),
            Opcode::CSNEG => (Operator::Subtract, Input::Integer(0), otherwise),
            _ => (Operator::Add, otherwise, Input::Integer(0)),
        };
        self.compute(Register::SCRATCH, operator, left, right, is_wide(first));
        self.operations.push(Operation::Condition(code));
        self.operations.push(Operation::Select { to, then: self.input(then), otherwise: SCRATCH });
        Some(())
    }

    /// Compilers copy and clear pairs of pointers through vector registers, such as a block's captures.
    fn vector(&mut self, instruction: &Instruction) -> Option<()> {
        use Operand::{SIMDRegister, SIMDRegisterElements, SIMDRegisterElementsLane};
        use SIMDSizeCode::{D, Q};
        let [first, second, third, fourth] = instruction.operands;
        let (SIMDRegister(_, to) | SIMDRegisterElements(_, to, _) | SIMDRegisterElementsLane(_, to, ..)) =
            first
        else {
            if instruction.opcode == Opcode::SVC {
                self.set(Register::x(0), Input::Unknown);
            }
            return None;
        };
        let read = |number| Register::halves(number).map(Input::Register);
        let [low, high] = match (instruction.opcode, first, second) {
            (Opcode::MOVI, ..) if self.input(second) == Input::Integer(0) => [0, 0].map(Input::Integer),
            (Opcode::FMOV, SIMDRegister(D, _), _) => [self.input(second), Input::Integer(0)],
            (Opcode::DUP, SIMDRegisterElements(Q, _, D), _) => [self.input(second), self.input(second)],
            (Opcode::ORR, _, SIMDRegisterElements(Q, from, _)) if second == third => read(from),
            (Opcode::EXT, _, SIMDRegisterElements(Q, from, _))
                if second == third && fourth == Operand::Imm16(8) =>
            {
                let [low, high] = read(from);
                [high, low]
            }
            (Opcode::INS, SIMDRegisterElementsLane(_, _, D, lane), _) => {
                let mut halves = read(to);
                *halves.get_mut(usize::from(lane))? = self.input(second);
                halves
            }
            _ => return None,
        };
        let [to_low, to_high] = Register::halves(to);
        self.set(Register::SCRATCH, high);
        self.set(to_low, low);
        self.set(to_high, SCRATCH);
        Some(())
    }
}
