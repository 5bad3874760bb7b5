//! The changes that would save most, which `loadlint cost` opens with.

use std::io::{self, Write};

use super::measured::time;
use crate::report::table::{Cell, Table};
use crate::report::terminal::{BOLD, DIM, printable};
use crate::report::wording;
use crate::view::SavingView;

pub(super) fn write_savings(out: &mut dyn Write, savings: &[SavingView], limit: usize) -> io::Result<()> {
    let savings: Vec<_> = savings.iter().filter(|saving| saving.is_worthwhile()).take(limit).collect();
    if savings.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n{BOLD}Changes that save most{BOLD:#}")?;
    let rows = savings.iter().enumerate().map(|(index, saving)| {
        [
            Cell::ordinal(index + 1),
            time(saving.measured_ms),
            Cell::styled(&saving.label, BOLD),
            Cell::plain(&owner(&saving.owner, saving.vendored)),
            Cell::place(&saving.location),
        ]
    });
    let table = Table::from_iter(rows);
    let indent = table.indent(2);
    for (index, saving) in savings.iter().enumerate() {
        table.write_row(out, index)?;
        writeln!(
            out,
            "{indent}Saves {:.1}: {}",
            saving.saved.score,
            printable(&wording::work(&saving.saved))
        )?;
        writeln!(out, "{indent}{}", printable(&saving.advice))?;
        if saving.roots.len() > 1 {
            writeln!(
                out,
                "{indent}{DIM}The place is that of the heaviest, {}.{DIM:#}",
                printable(&saving.heaviest)
            )?;
        }
    }
    Ok(())
}

pub(super) fn owner(name: &str, is_vendored: bool) -> String {
    if is_vendored { format!("{name} (vendored)") } else { name.to_owned() }
}
