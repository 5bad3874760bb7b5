//! The changes in a terminal.

use std::io::{self, Write};

use clap::builder::styling::AnsiColor;

use super::{Effect, caveats, dependencies, sections, totals, verdict};
use crate::report::table::{Cell, Table};
use crate::report::terminal::{BOLD, DIM, printable};
use crate::view::DiffView;

pub fn write_human(out: &mut dyn Write, diff: &DiffView) -> io::Result<()> {
    for program in &diff.own {
        writeln!(out, "{BOLD}{}{BOLD:#} {DIM}({}){DIM:#}", printable(&program.name), totals(program))?;
        for section in sections(program) {
            let (sign, color) = match section.effect {
                Effect::Worse => ("+", AnsiColor::Red),
                Effect::Neutral => ("~", AnsiColor::Yellow),
                Effect::Better => ("-", AnsiColor::Green),
            };
            writeln!(out, "\n{BOLD}{}{BOLD:#}", section.title)?;
            let rows = section.rows.iter().map(|row| {
                let place = row.location.map(Cell::place).unwrap_or_default();
                [
                    Cell::styled(sign, color.on_default()),
                    Cell::plain(row.subject),
                    Cell::plain(&row.detail),
                    place,
                ]
            });
            Table::from_iter(rows).write(out)?;
        }
        writeln!(out)?;
    }
    for row in dependencies::rows(diff, &|name| printable(name).into_owned()) {
        writeln!(out, "{BOLD}{}{BOLD:#}{}", row.name, row.versions)?;
        row.effects.iter().try_for_each(|effect| writeln!(out, "  {effect}"))?;
        writeln!(out)?;
    }
    writeln!(out, "{}", verdict(diff))?;
    caveats(diff, |name| printable(name).into_owned()).iter().try_for_each(|caveat| writeln!(out, "{caveat}"))
}
