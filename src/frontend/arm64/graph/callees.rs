//! What a direct call or jump leads to: a linker's stub, a piece of the caller, or a function.

use rustc_hash::FxHashMap;

use crate::frontend::arm64::binary::{Binary, Contents, Pointee};
use crate::frontend::arm64::decode::{
    Control, Decoded, INSTRUCTION_BYTES, Input, Operation, Operator, Register, decode,
};
use crate::frontend::arm64::library;
use crate::frontend::mangling::c_name;
use crate::model::Name;

const MAX_STUB_INSTRUCTIONS: usize = 6;
const MAX_PIECE_INSTRUCTIONS: usize = 64;
/// A longer function is taken to return, without a look at its code.
const MAX_FAILURE_INSTRUCTIONS: usize = 64;

/// The target behind a stub, or else the target itself. A selector stub gives `_objc_msgSend$selector`, the
/// symbol that stands for it in an object.
pub fn behind_stub(binary: &Binary, target: Input) -> Input {
    match target {
        Input::Address(address) => stub_target(binary, address, true).unwrap_or(target),
        other => other,
    }
}

fn stub_target(binary: &Binary, start: u64, may_chain: bool) -> Option<Input> {
    const SELECTOR: Register = Register::x(1);
    const USED: [Register; 4] = [SELECTOR, Register::x(16), Register::x(17), Register::ADDRESS];
    let mut registers: FxHashMap<Register, Input> = FxHashMap::default();
    for Decoded { operations, control } in instructions(binary, start).take(MAX_STUB_INSTRUCTIONS) {
        for operation in operations {
            let (to, value) = stub_step(binary, &registers, operation)?;
            registers.insert(Some(to).filter(|to| USED.contains(to))?, value);
        }
        let target = match control {
            Control::Next => continue,
            Control::Jump(Input::Register(register)) => registers.remove(&register)?,
            // A small selector stub jumps on to the stub of `objc_msgSend`.
            Control::Jump(Input::Address(next)) if may_chain && registers.contains_key(&SELECTOR) => {
                stub_target(binary, next, false)?
            }
            _ => return None,
        };
        return match (registers.remove(&SELECTOR), target) {
            (None, target) => Some(target),
            (Some(Input::Address(selector)), Input::Import(send)) if send == "_objc_msgSend" => {
                Some(Input::Import(format!("{send}${}", binary.string(selector)?).into()))
            }
            _ => None,
        };
    }
    None
}

/// The register that one of a stub's operations sets, and its value.
fn stub_step(
    binary: &Binary,
    registers: &FxHashMap<Register, Input>,
    operation: Operation,
) -> Option<(Register, Input)> {
    let plus = |register, offset| match registers.get(&register)? {
        Input::Address(address) => Some(address.wrapping_add_signed(offset)),
        _ => None,
    };
    Some(match operation {
        Operation::Set { to, value: value @ Input::Address(_) } => (to, value),
        Operation::Compute {
            to,
            operator: Operator::Add,
            left: Input::Register(base),
            right: Input::Integer(offset),
            ..
        } => (to, Input::Address(plus(base, offset)?)),
        Operation::Load { to, offset, size: 8 } => {
            let slot = plus(Register::ADDRESS, offset)
                .filter(|slot| binary.contents(*slot) != Some(Contents::Variables))?;
            match binary.pointer(slot) {
                Pointee::Address(address) => (to, Input::Address(address)),
                Pointee::Import(symbol) => (to, Input::Import(symbol)),
                Pointee::Null => return None,
            }
        }
        _ => return None,
    })
}

/// The instructions of a piece that `-Oz` has moved out of its callers, up to its return or its jump.
///
/// A piece obeys no calling convention, so it must run in its caller's own state. Stripping removes its name, so
/// any short code without a name, a conditional branch or a frame of its own is taken for one.
pub fn outlined_piece(binary: &Binary, start: u64) -> Option<Vec<Decoded>> {
    let symbol = binary.symbols.get(&start);
    if symbol.is_some_and(|symbol| !symbol.starts_with("OUTLINED_FUNCTION")) {
        return None;
    }
    let mut piece = Vec::new();
    for decoded in instructions(binary, start).take(MAX_PIECE_INSTRUCTIONS) {
        let control = decoded.control.clone();
        piece.push(decoded);
        match control {
            Control::Next | Control::Call(_) => {}
            Control::Return | Control::Jump(_) => {
                return (symbol.is_some() || !has_frame(&piece)).then_some(piece);
            }
            Control::Branch { .. } | Control::Trap => break,
        }
    }
    None
}

/// Whether code both sets up a frame and takes it down. A piece may do one of the two for its caller.
fn has_frame(code: &[Decoded]) -> bool {
    let operations = || code.iter().flat_map(|decoded| &decoded.operations);
    let sets_up = |it: &Operation| {
        matches!(it, Operation::Store { value: Input::Register(Register::FRAME_POINTER), .. })
    };
    let takes_down = |it: &Operation| matches!(it, Operation::Load { to: Register::FRAME_POINTER, .. });
    operations().any(sets_up) && operations().any(takes_down)
}

/// Whether a call never comes back. What follows one is other code, such as a `@catch`.
pub fn never_returns(binary: &Binary, callee: &Input) -> bool {
    let is_listed = |symbol: &Name| library::never_returns(c_name(symbol));
    let start = match callee {
        Input::Import(symbol) => return is_listed(symbol),
        Input::Address(start) => *start,
        _ => return false,
    };
    let range = start..binary.function_end(start);
    let count = ((range.end - range.start) / INSTRUCTION_BYTES) as usize;
    let stays_inside = |decoded: &Decoded| match &decoded.control {
        Control::Return => false,
        Control::Jump(Input::Address(target)) => range.contains(target),
        Control::Jump(_) => false,
        _ => true,
    };
    (1..=MAX_FAILURE_INSTRUCTIONS).contains(&count)
        && instructions(binary, start).take(count).take_while(stays_inside).count() == count
}

/// The instructions from an address on, as far as they can be decoded.
fn instructions(binary: &Binary, start: u64) -> impl Iterator<Item = Decoded> {
    (0..).map_while(move |index| decode(binary, start.checked_add(index * INSTRUCTION_BYTES)?))
}
