//! `loadlint model`: what the compiler emits, then what the launch makes of it.

use std::io::{self, Write};

use super::order::write_launch;
use crate::report::table::{Cell, Table};
use crate::report::terminal::{BOLD, DIM};
use crate::view::{MembersView, ModelView, ProgramView};

pub fn write_model(out: &mut dyn Write, model: &ModelView) -> io::Result<()> {
    let classes = model.classes.iter().map(|class| {
        let superclass = class.superclass.as_ref().map_or_else(String::new, |name| format!(" : {name}"));
        let language = if class.swift { " (Swift)" } else { "" };
        (format!("{}{superclass}{language}", class.name), &class.members)
    });
    write_records(out, "Classes", classes.collect())?;
    let categories = model.categories.iter().map(|it| (format!("{}({})", it.class, it.name), &it.members));
    write_records(out, "Categories", categories.collect())?;
    if !model.constructors.is_empty() {
        writeln!(out, "{BOLD}Constructors{BOLD:#} ({})", model.constructors.len())?;
        let rows = model.constructors.iter().map(|it| [Cell::plain(&it.name), Cell::place(&it.location)]);
        Table::from_iter(rows).write(out)?;
        writeln!(out)?;
    }
    super::write_programs(out, &model.programs, |out, program| {
        write_launch(out, program)?;
        write_realized(out, program)?;
        write_dispatch(out, program)
    })
}

fn write_records(
    out: &mut dyn Write,
    title: &str,
    mut records: Vec<(String, &MembersView)>,
) -> io::Result<()> {
    if records.is_empty() {
        return Ok(());
    }
    let nonlazy = records.iter().filter(|(_, members)| members.nonlazy).count();
    writeln!(out, "{BOLD}{title}{BOLD:#} ({nonlazy} non-lazy, {} lazy)", records.len() - nonlazy)?;
    records.sort_by_key(|(_, members)| !members.nonlazy);
    let rows = records.iter().map(|(name, members)| {
        let laziness = if members.nonlazy { Cell::styled("non-lazy", BOLD) } else { Cell::plain("lazy") };
        [laziness, Cell::plain(name), Cell::plain(&members.reason), Cell::place(&members.location)]
    });
    Table::from_iter(rows).write(out)?;
    writeln!(out)
}

fn write_realized(out: &mut dyn Write, program: &ProgramView) -> io::Result<()> {
    if program.realized.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n{BOLD}Realized before main{BOLD:#} {DIM}(lazy classes can be, too){DIM:#}")?;
    let rows = program.realized.iter().map(|realized| {
        let may = if realized.may { "may be: " } else { "" };
        [Cell::plain(&realized.class), Cell::plain(&format!("{may}{}", realized.reason))]
    });
    Table::from_iter(rows).write(out)
}

fn write_dispatch(out: &mut dyn Write, program: &ProgramView) -> io::Result<()> {
    if program.dispatch.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n{BOLD}Methods with several definitions{BOLD:#} {DIM}(the first one runs){DIM:#}")?;
    let rows = program.dispatch.iter().map(|contest| {
        let doubt = if contest.winner_known { "" } else { "if linked in the assumed order" };
        [Cell::plain(&contest.method), Cell::plain(&contest.order.join(" > ")), Cell::styled(doubt, DIM)]
    });
    Table::from_iter(rows).write(out)
}
