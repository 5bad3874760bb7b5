//! The terminal text of the commands that show a `view`, such as `order`, `cost`, `why` and `plan`.
//!
//! Only layout is decided here. The same views become JSON in `report::json`, and a page in `report::html`.

mod calls;
mod cost;
mod measured;
mod model;
mod observed;
mod order;
mod plan;
mod rules;
mod savings;
mod structs;
mod swizzles;
mod why;

use std::io::{self, Write};

pub use self::cost::{write_cost, write_top_changes};
pub use self::model::write_model;
pub use self::observed::write_observed;
pub use self::order::write_order;
pub use self::plan::write_plan;
pub use self::rules::{write_rule, write_rules};
pub use self::structs::write_structs;
pub use self::swizzles::write_swizzles;
pub use self::why::write_why;
use super::coverage;
use super::terminal::{BOLD, DIM, printable};
use super::wording;
use crate::view::ProgramView;

/// Writes each program under a heading that says what its simulation rests on, the heaviest first. Among
/// several, those with nothing to show share one line.
fn write_programs(
    out: &mut dyn Write,
    programs: &[ProgramView],
    write_body: impl Fn(&mut dyn Write, &ProgramView) -> io::Result<()>,
) -> io::Result<()> {
    let is_idle = |program: &&ProgramView| {
        let ProgramView { events, realized, dispatch, .. } = program;
        let is_measured = program.cost.measured.is_some();
        programs.len() > 1 && !is_measured && events.is_empty() && realized.is_empty() && dispatch.is_empty()
    };
    let (idle, busy): (Vec<_>, Vec<_>) = ProgramView::heaviest_first(programs).into_iter().partition(is_idle);
    let mut gap = "";
    for program in busy {
        write!(out, "{gap}")?;
        write_heading(out, program)?;
        write_body(out, program)?;
        gap = "\n";
    }
    let names: Vec<_> = idle.iter().map(|program| printable(&program.name)).collect();
    if programs.is_empty() {
        writeln!(out, "No program holds these files.")?;
    } else if !names.is_empty() {
        let is_whole = idle.iter().all(|program| program.coverage.is_whole());
        let part = if is_whole { "" } else { " in the part that was read" };
        writeln!(out, "{gap}Programs with no launch work{part}: {}", names.join(", "))?;
        write_not_read(out, "", &idle)?;
    }
    Ok(())
}

fn write_heading(out: &mut dyn Write, program: &ProgramView) -> io::Result<()> {
    let (name, basis) = (printable(&program.name), wording::basis(program));
    writeln!(out, "{BOLD}{name}{BOLD:#} {DIM}({}){DIM:#}", printable(&basis))
}

/// Says what the totals of some programs leave out, if anything.
fn write_not_read(out: &mut dyn Write, indent: &str, programs: &[&ProgramView]) -> io::Result<()> {
    let sentence = coverage::not_read(programs.iter().map(|program| &program.coverage));
    sentence.map_or(Ok(()), |sentence| writeln!(out, "{indent}{BOLD}{}{BOLD:#}", printable(&sentence)))
}

/// Writes `nothing` for a program without launch work, unless a part of it was not read.
fn write_no_work(out: &mut dyn Write, program: &ProgramView, nothing: &str) -> io::Result<()> {
    if program.coverage.is_whole() {
        return writeln!(out, "  {nothing}");
    }
    writeln!(out, "  Before main, {}.", coverage::NOTHING_IN_PART)?;
    write_not_read(out, "  ", &[program])
}
