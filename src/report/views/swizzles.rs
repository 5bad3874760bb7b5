//! `loadlint swizzles`: each hooked method as its chain, then the swizzles that are in none.

use std::io::{self, Write};

use crate::report::chains::{ending, group_subclasses};
use crate::report::table::{Cell, Table};
use crate::report::terminal::{BOLD, DIM, printable};
use crate::view::{HookedView, ProgramView, SwizzleView};

pub fn write_swizzles(out: &mut dyn Write, programs: &[ProgramView]) -> io::Result<()> {
    super::write_programs(out, programs, write_program)
}

fn write_program(out: &mut dyn Write, program: &ProgramView) -> io::Result<()> {
    if program.swizzles.is_empty() {
        writeln!(out, "  No launch code that was followed swizzles a method.")?;
    }
    for group in group_subclasses(&program.hooked) {
        writeln!(out, "\n{BOLD}{}{BOLD:#}", printable(&group.chain.method))?;
        write_chain(out, group.chain)?;
        for sentence in group.subclass_sentences() {
            writeln!(out, "  {DIM}{}{DIM:#}", printable(&sentence))?;
        }
    }
    write_list(out, "Not resolved", &program.unresolved_swizzles())?;
    write_list(out, "After main, in +initialize", &Vec::from_iter(&program.later_swizzles))
}

pub(super) fn write_chain(out: &mut dyn Write, chain: &HookedView) -> io::Result<()> {
    let rows = chain.runs.iter().zip(&chain.bodies).enumerate().map(|(index, (name, body))| {
        let installer =
            body.installed.as_ref().map(|it| format!("by {}{}", it.root, if it.may { " (may)" } else { "" }));
        [
            Cell::ordinal(index + 1),
            Cell::plain(&format!("{name}{}", if body.may { " (may)" } else { "" })),
            Cell::plain(body.owner.as_deref().unwrap_or("not read")),
            Cell::plain(&installer.unwrap_or_default()),
            body.location().map(Cell::place).unwrap_or_default(),
        ]
    });
    Table::from_iter(rows).write(out)?;
    let Some(ending) = ending(chain.end) else { return Ok(()) };
    writeln!(out, "  {BOLD}{ending}:{BOLD:#} {}", printable(chain.reason.as_deref().unwrap_or_default()))
}

fn write_list(out: &mut dyn Write, title: &str, swizzles: &[&SwizzleView]) -> io::Result<()> {
    if !swizzles.is_empty() {
        writeln!(out, "\n{BOLD}{title}{BOLD:#}")?;
    }
    // A loop gives the same swizzle many times.
    let rows = swizzles.chunk_by(|a, b| a == b).map(|same| {
        let swizzle = same[0];
        let what: Vec<_> = swizzle.method.iter().chain(&swizzle.unresolved).map(String::as_str).collect();
        let times = if same.len() > 1 { format!(" ({} times)", same.len()) } else { String::new() };
        [
            Cell::plain(&swizzle.root),
            Cell::plain(&swizzle.owner),
            Cell::plain(&(what.join(": ") + &times)),
            Cell::place(&swizzle.location),
        ]
    });
    Table::from_iter(rows).write(out)
}
