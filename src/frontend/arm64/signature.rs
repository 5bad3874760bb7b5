//! How a function, a method or a block gets its arguments.

use super::decode::Register;
use super::state::State;
use super::value::{CMD, SELF, Terms, Value, VariableId};

/// How many integers and pointers a call passes in registers.
pub const ARGUMENT_REGISTERS: u16 = 8;
const MAX_PARAMETERS: usize = 64;
/// Where a block's own struct is taken to lie on the stack, far from the frame of its function.
const BLOCK_OFFSET: i64 = 1 << 40;

/// What is known where a body starts.
pub struct Entry {
    pub state: State,
    pub parameters: Vec<VariableId>,
    pub returns_value: bool,
}

/// How a type is passed, as far as it matters for the arguments after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Passing {
    Nothing,
    /// In the next `x` register.
    General,
    /// In vector registers.
    Float,
    /// A struct that takes a number of `x` registers.
    Other,
}

impl Entry {
    /// A C function's types are gone, so each argument register is a parameter.
    pub fn of_function(terms: &mut Terms) -> Self {
        Self::with_registers_from(0, terms)
    }

    /// A block's function gets the block in `x0`, and finds the captures there.
    pub fn of_block(captures: &[(i64, u8, Value)], terms: &mut Terms) -> Self {
        let mut entry = Self::with_registers_from(1, terms);
        entry.state[Register::x(0)] = Value::Stack(BLOCK_OFFSET);
        for &(offset, size, value) in captures {
            entry.state.store(BLOCK_OFFSET + offset, size, value);
        }
        entry
    }

    /// `types` is the method's type encoding, such as `v24@0:8d16`.
    pub fn of_method(selector: &str, types: &str, terms: &mut Terms) -> Self {
        let mut state = State::at_entry();
        state[Register::x(0)] = Value::Variable(SELF);
        state[Register::x(1)] = Value::Variable(CMD);
        let passings = passings(types);
        let parameters: Vec<_> = (0..argument_count(selector)).map(|_| terms.new_variable()).collect();
        let mut registers = 2..ARGUMENT_REGISTERS;
        // The result, `self` and `_cmd` come first.
        for (index, parameter) in (3..).zip(&parameters) {
            match passings.get(index).unwrap_or(&Passing::General) {
                Passing::Float => state.has_float_argument = true,
                Passing::General => {
                    let Some(number) = registers.next() else { break };
                    state[Register::x(number)] = Value::Variable(*parameter);
                }
                _ => break,
            }
        }
        let returns_value = passings.first().is_none_or(|result| *result == Passing::General);
        Self { state, parameters, returns_value }
    }

    fn with_registers_from(first: u16, terms: &mut Terms) -> Self {
        let mut entry = Self { state: State::at_entry(), parameters: Vec::new(), returns_value: true };
        for number in first..ARGUMENT_REGISTERS {
            let parameter = terms.new_variable();
            entry.state[Register::x(number)] = Value::Variable(parameter);
            entry.parameters.push(parameter);
        }
        entry
    }
}

/// Whether a class method gives an instance of its class by convention, as `+[CartStore sharedStore]` does. Its declared
/// return type is gone.
pub fn gives_instance(class: &str, selector: &str) -> bool {
    let noun =
        ["shared", "default", "current", "standard"].iter().find_map(|start| selector.strip_prefix(start));
    noun.is_some_and(|noun| noun == "Instance" || class.ends_with(noun))
}

pub fn argument_count(selector: &str) -> u16 {
    selector.matches(':').count().min(MAX_PARAMETERS) as u16
}

/// How each type in a method's encoding is passed. Each is followed by a number, its offset in a frame.
fn passings(encoding: &str) -> Vec<Passing> {
    let (mut depth, mut is_quoted) = (0_usize, false);
    let is_offset = |letter: char| {
        match letter {
            '"' => is_quoted = !is_quoted,
            '{' | '(' | '[' | '<' if !is_quoted => depth += 1,
            '}' | ')' | ']' | '>' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        letter.is_ascii_digit() && depth == 0 && !is_quoted
    };
    let mut types = vec![String::new()];
    for (letter, is_offset) in encoding.chars().zip(encoding.chars().map(is_offset)) {
        match types.last_mut() {
            Some(last) if !is_offset => last.push(letter),
            _ => types.push(String::new()),
        }
    }
    types.iter().filter(|encoded| !encoded.is_empty()).map(|encoded| passing(encoded)).collect()
}

fn passing(encoded: &str) -> Passing {
    const QUALIFIERS: [char; 7] = ['r', 'n', 'N', 'o', 'O', 'R', 'V'];
    const MAX_FLOAT_FIELDS: usize = 4;
    let encoded = encoded.trim_start_matches(QUALIFIERS);
    match encoded.chars().next() {
        Some('v') => Passing::Nothing,
        Some('f' | 'd' | 'D') => Passing::Float,
        Some('{' | '(') => {
            // What follows each `=`, up to a bracket, is a run of fields.
            let fields: String =
                encoded.split('=').skip(1).flat_map(|rest| rest.split(['{', '}']).next()).collect();
            let is_floats =
                (1..=MAX_FLOAT_FIELDS).contains(&fields.len()) && fields.chars().all(|it| "fd".contains(it));
            if is_floats { Passing::Float } else { Passing::Other }
        }
        _ => Passing::General,
    }
}

#[cfg(test)]
mod tests {
    use super::Passing::{Float, General, Nothing, Other};
    use super::passings;

    #[test]
    fn an_encoding_says_which_arguments_take_a_general_register() {
        let encoding =
            "Vv80@0:8d16{CGRect={CGPoint=dd}{CGSize=dd}}24@\"Log4J\"56^{Box=[4i]}64{_NSRange=QQ}72";
        assert_eq!(passings(encoding), [Nothing, General, General, Float, Float, General, General, Other]);
    }
}
