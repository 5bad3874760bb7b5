//! What a profile says about a whole launch, and the time that no known root explains.

use std::io::{self, Write};

use clap::builder::styling::Style;

use crate::report::table::{Cell, Table};
use crate::report::terminal::{BOLD, printable};
use crate::report::wording::{milliseconds, profile_sentences};
use crate::view::MeasuredView;

pub(super) fn write_totals(out: &mut dyn Write, measured: &MeasuredView) -> io::Result<()> {
    for (sentence, is_warning) in profile_sentences(measured) {
        let style = if is_warning { BOLD } else { Style::new() };
        writeln!(out, "  {style}{}{style:#}", printable(&sentence))?;
    }
    Ok(())
}

pub(super) fn write_unattributed(out: &mut dyn Write, measured: &MeasuredView) -> io::Result<()> {
    if !measured.unattributed.is_empty() {
        writeln!(out, "\n{BOLD}Before main, in no known root{BOLD:#}")?;
    }
    let rows =
        measured.unattributed.iter().map(|part| [time(Some(part.measured_ms)), Cell::plain(&part.label)]);
    Table::from_iter(rows).write(out)
}

/// A measured time. Without a profile the cell is empty, and its column takes no room.
pub(super) fn time(measured_ms: Option<f64>) -> Cell {
    Cell::plain(&measured_ms.map(milliseconds).unwrap_or_default()).aligned_right()
}
