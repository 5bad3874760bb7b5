//! What a profile says about a whole launch, and the time that no known root explains.

use std::io::{self, Write};

use crate::report::table::{Cell, Table};
use crate::report::terminal::{BOLD, printable};
use crate::report::wording::milliseconds;
use crate::view::MeasuredView;

pub(super) fn write_totals(out: &mut dyn Write, measured: &MeasuredView) -> io::Result<()> {
    let of = measured.process.as_ref().map(|name| format!(" in {}", printable(name))).unwrap_or_default();
    if measured.before_main_ms == 0.0 {
        writeln!(
            out,
            "  {BOLD}The profile has no sample before main{of}.{BOLD:#} Record with the App Launch template."
        )?;
    } else {
        let (all, in_roots) = (milliseconds(measured.before_main_ms), milliseconds(measured.in_roots_ms));
        writeln!(out, "  Measured {all} before main{of}, {in_roots} of it in known roots.")?;
    }
    if measured.unsymbolicated_ms > 0.0 {
        let time = milliseconds(measured.unsymbolicated_ms);
        writeln!(
            out,
            "  {BOLD}{time} is in roots that are not symbolicated, so a known root may take longer than shown.{BOLD:#}"
        )?;
    }
    let left_out =
        [(measured.other_ms, "after main or on other threads"), (measured.without_stack_ms, "with no stack")];
    let left_out = left_out.iter().filter(|(time, _)| *time > 0.0);
    let left_out: Vec<_> =
        left_out.map(|(time, reason)| format!("{} {reason}", milliseconds(*time))).collect();
    if !left_out.is_empty() {
        writeln!(out, "  Not counted: {}.", left_out.join("; "))?;
    }
    if measured.unit_assumed {
        writeln!(out, "  Folded stacks have no unit, so each count is taken as 1 ms.")?;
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
