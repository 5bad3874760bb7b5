//! Lowers loads and stores.

use yaxpeax_arm::armv8::a64::{Instruction, Opcode, Operand, SIMDSizeCode};

use super::{Input, Lowering, Operation, Operator, Register, general, is_wide};
use crate::frontend::arm64::binary::Relocation;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Load,
    SignedLoad,
    Store,
    /// A store that reports its success in its first operand.
    ExclusiveStore,
}

impl Lowering<'_> {
    /// `None` for an instruction that does not use memory.
    pub(super) fn memory(&mut self, instruction: &Instruction) -> Option<()> {
        let position = instruction.operands.iter().position(is_address);
        let Some((access, size)) = access(instruction.opcode) else {
            let position =
                position.filter(|at| !matches!(instruction.operands[*at], Operand::PCOffset(_)))?;
            self.other_access(instruction, position);
            return Some(());
        };
        let (mut registers, address) = (&instruction.operands[..position?], instruction.operands[position?]);
        if let Some(Relocation::ThroughTable(_)) = self.relocation {
            self.set(general(*registers.first()?)?, self.relocated()?);
            return Some(());
        }
        self.point_at(address);
        if access == Access::ExclusiveStore {
            self.forget(*registers.first()?);
            registers = &registers[1..];
        }
        let mut offset = 0;
        for operand in registers {
            for (register, size) in parts(*operand, size) {
                self.transfer(access, *operand, register, offset, size);
                offset += i64::from(size);
            }
        }
        Some(())
    }

    fn transfer(&mut self, access: Access, operand: Operand, register: Register, offset: i64, size: u8) {
        if matches!(access, Access::Store | Access::ExclusiveStore) {
            let value =
                if register == Register::DISCARD { Input::Integer(0) } else { Input::Register(register) };
            return self.operations.push(Operation::Store { value, offset, size });
        }
        self.operations.push(Operation::Load { to: register, offset, size });
        if access == Access::SignedLoad {
            let bits = Input::Integer(i64::from(size) * 8);
            self.compute(register, Operator::SignExtend, Input::Register(register), bits, is_wide(operand));
        }
    }

    /// Atomic updates and vector accesses. What they leave in memory is unknown.
    fn other_access(&mut self, instruction: &Instruction, position: usize) {
        use Opcode::*;
        let [first, second, ..] = instruction.operands;
        self.point_at(instruction.operands[position]);
        let result = match instruction.opcode {
            CAS(_) | CASB(_) | CASH(_) => first,
            ST1 | ST2 | ST3 | ST4 => {
                let unknown = |offset| Operation::Store { value: Input::Unknown, offset, size: 8 };
                return self.operations.extend([unknown(0), unknown(8)]);
            }
            _ if position == 2 && general(second).is_some() => second,
            _ => return self.forget(first),
        };
        let size = if is_wide(result) { 8 } else { 4 };
        self.operations.push(Operation::Load {
            to: general(result).unwrap_or(Register::DISCARD),
            offset: 0,
            size,
        });
        self.operations.push(Operation::Store { value: Input::Unknown, offset: 0, size });
    }

    /// Sets [`Register::ADDRESS`], and updates the base register where the operand asks for that.
    fn point_at(&mut self, operand: Operand) {
        if let Some(target) = self.relocated() {
            return self.set(Register::ADDRESS, target);
        }
        let (base, before, after) = match operand {
            Operand::RegPreIndex(base, offset, updates) => {
                let offset = Input::Integer(offset.into());
                (base, offset.clone(), updates.then_some(offset))
            }
            Operand::RegPostIndex(base, step) => (base, Input::Integer(0), Some(Input::Integer(step.into()))),
            Operand::RegPostIndexReg(base, _) => (base, Input::Integer(0), Some(Input::Unknown)),
            Operand::RegRegOffset(base, index, size, style, amount) => {
                (base, self.shifted(Operand::RegShift(style, amount, size, index)), None)
            }
            literal => return self.set(Register::ADDRESS, self.input(literal)),
        };
        let base = Register::x(base);
        self.compute(Register::ADDRESS, Operator::Add, Input::Register(base), before, true);
        if let Some(step) = after {
            self.compute(base, Operator::Add, Input::Register(base), step, true);
        }
    }
}

fn is_address(operand: &Operand) -> bool {
    use Operand::*;
    matches!(
        operand,
        RegPreIndex(..) | RegPostIndex(..) | RegPostIndexReg(..) | RegRegOffset(..) | PCOffset(_)
    )
}

/// What a plain load or store does, and how many bytes it moves where its register does not tell.
fn access(opcode: Opcode) -> Option<(Access, Option<u8>)> {
    use Opcode::*;
    Some(match opcode {
        LDR | LDUR | LDP | LDNP | LDAR | LDAPR | LDAPUR | LDXR | LDAXR | LDXP | LDAXP | LDRAA | LDRAB => {
            (Access::Load, None)
        }
        LDRB | LDURB | LDARB | LDAPRB | LDAPURB | LDXRB | LDAXRB => (Access::Load, Some(1)),
        LDRH | LDURH | LDARH | LDAPRH | LDAPURH | LDXRH | LDAXRH => (Access::Load, Some(2)),
        LDRSB | LDURSB | LDAPURSB => (Access::SignedLoad, Some(1)),
        LDRSH | LDURSH | LDAPURSH => (Access::SignedLoad, Some(2)),
        LDRSW | LDURSW | LDAPURSW | LDPSW => (Access::SignedLoad, Some(4)),
        STR | STUR | STP | STNP | STLR | STLUR => (Access::Store, None),
        STRB | STURB | STLRB | STLURB => (Access::Store, Some(1)),
        STRH | STURH | STLRH | STLURH => (Access::Store, Some(2)),
        STXR | STLXR | STXP | STLXP => (Access::ExclusiveStore, None),
        STXRB | STLXRB => (Access::ExclusiveStore, Some(1)),
        STXRH | STLXRH => (Access::ExclusiveStore, Some(2)),
        _ => return None,
    })
}

/// The registers that an operand stands for, each with the bytes that it moves.
fn parts(operand: Operand, size: Option<u8>) -> Vec<(Register, u8)> {
    let Operand::SIMDRegister(code, number) = operand else {
        let size = size.unwrap_or(if is_wide(operand) { 8 } else { 4 });
        return general(operand).map(|register| (register, size)).into_iter().collect();
    };
    let [low, high] = Register::halves(number);
    match code {
        SIMDSizeCode::B => vec![(low, 1)],
        SIMDSizeCode::H => vec![(low, 2)],
        SIMDSizeCode::S => vec![(low, 4)],
        SIMDSizeCode::D => vec![(low, 8)],
        SIMDSizeCode::Q => vec![(low, 8), (high, 8)],
    }
}
