//! The output for people of `model`, `order`, `cost`, `why`, `explain` and `rules`.

mod cost;
mod model;
mod order;
mod rules;
mod structs;
mod why;

use std::io::{self, Write};

pub use self::cost::write_cost;
pub use self::model::write_model;
pub use self::order::write_order;
pub use self::rules::{write_rule, write_rules};
pub use self::structs::write_structs;
pub use self::why::write_why;
use super::terminal::{BOLD, DIM, printable};
use super::wording;
use crate::view::ProgramView;

/// Writes each program under a heading that says what its simulation rests on.
fn write_programs(
    out: &mut dyn Write,
    programs: &[ProgramView],
    write_body: impl Fn(&mut dyn Write, &ProgramView) -> io::Result<()>,
) -> io::Result<()> {
    if programs.is_empty() {
        return writeln!(out, "No program holds these files.");
    }
    for (index, program) in programs.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        let (name, basis) = (printable(&program.name), wording::basis(program));
        writeln!(out, "{BOLD}{name}{BOLD:#} {DIM}({}){DIM:#}", printable(&basis))?;
        write_body(out, program)?;
    }
    Ok(())
}
