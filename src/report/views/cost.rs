//! `loadlint cost`: owners and roots, heaviest first.

use std::io::{self, Write};
use std::iter::once;

use crate::report::table::{Cell, Table};
use crate::report::terminal::{DIM, printable};
use crate::report::wording;
use crate::view::{Counts, OwnerCostView, ProgramView, RootCostView};

pub fn write_cost(out: &mut dyn Write, programs: &[ProgramView]) -> io::Result<()> {
    super::write_programs(out, programs, |out, program| {
        let cost = &program.cost;
        if cost.total == Counts::default() {
            return super::write_no_work(out, program, "No launch work.");
        }
        let work = wording::work(&cost.total);
        writeln!(out, "  Score {:.1}: {}", cost.total.score, printable(&work))?;
        super::write_not_read(out, "  ", &[program])?;
        write_owners(out, &cost.owners)?;
        write_roots(out, &cost.roots)
    })?;
    if programs.iter().any(|program| !program.cost.roots.is_empty()) {
        writeln!(out, "\n{DIM}{}", wording::SCORE_MEANING)?;
        writeln!(out, "`saves` is the part that no other root needs. Totals count shared work once.{DIM:#}")?;
    }
    Ok(())
}

fn write_owners(out: &mut dyn Write, owners: &[OwnerCostView]) -> io::Result<()> {
    let header = [
        number_title("score"),
        number_title("+load"),
        number_title("constructors"),
        title("owner"),
        title("work"),
    ];
    let rows = owners.iter().map(|OwnerCostView { name, vendored, counts }| {
        [
            score(counts),
            Cell::plain(&counts.loads.to_string()).aligned_right(),
            Cell::plain(&counts.constructors.to_string()).aligned_right(),
            Cell::plain(&if *vendored { format!("{name} (vendored)") } else { name.clone() }),
            Cell::plain(&wording::work(counts)),
        ]
    });
    writeln!(out)?;
    once(header).chain(rows).collect::<Table<5>>().write(out)
}

fn write_roots(out: &mut dyn Write, roots: &[RootCostView]) -> io::Result<()> {
    if roots.is_empty() {
        return Ok(());
    }
    let header =
        [number_title("score"), number_title("saves"), title("root"), title("owner"), title("place")];
    let rows = roots.iter().map(|root| {
        let RootCostView { counts, saved, label, owner, location, .. } = root;
        [score(counts), score(saved), Cell::plain(label), Cell::plain(owner), Cell::place(location)]
    });
    let table: Table<5> = once(header).chain(rows).collect();
    let indent = table.indent(2);
    writeln!(out)?;
    table.write_row(out, 0)?;
    for (index, root) in roots.iter().enumerate() {
        table.write_row(out, index + 1)?;
        let (work, saved) = (wording::work(&root.counts), wording::work(&root.saved));
        let unread = if root.body_read { "" } else { "; body not read, so it may do more" };
        writeln!(out, "{indent}  {DIM}{}{unread}{DIM:#}", printable(&work))?;
        if saved != work {
            writeln!(out, "{indent}  {DIM}deleting it saves: {}{DIM:#}", printable(&saved))?;
        }
    }
    Ok(())
}

fn score(counts: &Counts) -> Cell {
    Cell::plain(&format!("{:.1}", counts.score)).aligned_right()
}

fn title(text: &str) -> Cell {
    Cell::styled(text, DIM)
}

fn number_title(text: &str) -> Cell {
    title(text).aligned_right()
}
