//! `loadlint order --observed`: where a real launch agrees with the simulation, and where it does not.

use std::io::{self, Write};

use crate::report::table::{Cell, Table};
use crate::report::terminal::{BOLD, DIM};
use crate::view::{LoggedLoadView, ObservedView, ProgramView, SimulatedLoadView};

pub fn write_observed(out: &mut dyn Write, view: &ObservedView, program: &ProgramView) -> io::Result<()> {
    super::write_heading(out, program)?;
    let ObservedView { matched, reordered, not_observed, unknown, system, .. } = view;
    let simulated = matched.len() + reordered.len() + not_observed.len();
    writeln!(out, "  Of {simulated} simulated +load, {} ran in the simulated order.", matched.len())?;
    super::write_not_read(out, "  ", &[program])?;
    write_section(out, "Ran in another order", reordered.iter().map(simulated_row(moved)))?;
    write_section(out, "Simulated, but not in the log", not_observed.iter().map(simulated_row(renamed)))?;
    write_section(out, "Ran, but loadlint did not know of it", unknown.iter().map(logged_row))?;
    write_section(out, "Matched", matched.iter().map(simulated_row(renamed)))?;
    write_section(out, "Taken to be Apple's own", system.iter().map(logged_row))?;
    writeln!(
        out,
        "\n{DIM}The log shows only +load, so constructors and C++ initializers are not compared.{DIM:#}"
    )
}

fn write_section<const COLUMNS: usize>(
    out: &mut dyn Write,
    title: &str,
    rows: impl ExactSizeIterator<Item = [Cell; COLUMNS]>,
) -> io::Result<()> {
    if rows.len() > 0 {
        writeln!(out, "\n{BOLD}{title}{BOLD:#} ({})", rows.len())?;
    }
    Table::from_iter(rows).write(out)
}

fn simulated_row(remark: fn(&SimulatedLoadView) -> String) -> impl Fn(&SimulatedLoadView) -> [Cell; 5] {
    move |load| {
        [
            Cell::ordinal(load.number),
            Cell::plain(&load.label),
            Cell::plain(&remark(load)),
            Cell::plain(&load.owner),
            Cell::place(&load.location),
        ]
    }
}

fn logged_row(load: &LoggedLoadView) -> [Cell; 2] {
    [Cell::plain(&load.label), Cell::styled(&format!("line {} of the log", load.log_line), DIM)]
}

fn moved(load: &SimulatedLoadView) -> String {
    let turn =
        |after: &Option<String>| after.as_ref().map_or("first".to_owned(), |other| format!("after {other}"));
    format!("ran {}, simulated {}", turn(&load.ran_after), turn(&load.simulated_after))
}

fn renamed(load: &SimulatedLoadView) -> String {
    let other = load.logged.as_ref().filter(|logged| logged.label != load.label);
    other.map(|logged| format!("logged as {}", logged.label)).unwrap_or_default()
}
