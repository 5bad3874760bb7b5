//! `loadlint cost`: the changes that save most, then owners and roots, heaviest first.

use std::io::{self, Write};
use std::iter::once;

use rustc_hash::FxHashSet;

use super::measured::{self, time};
use super::savings::{owner, write_savings};
use crate::report::table::{Cell, Table};
use crate::report::terminal::{DIM, counted, printable};
use crate::report::wording;
use crate::source::Location;
use crate::view::{CostView, Counts, ProgramView, Weight};

const CHANGES_SHOWN: usize = 5;
/// The roots of a larger change share one row of the table of roots.
const MOST_ROOTS_APART: usize = 3;

/// A row of the table of roots.
struct RootRow<'v> {
    label: &'v str,
    owner: &'v str,
    location: &'v Location,
    counts: &'v Counts,
    saved: &'v Counts,
    measured_ms: Option<f64>,
    remark: &'static str,
}

pub fn write_cost(out: &mut dyn Write, programs: &[ProgramView]) -> io::Result<()> {
    write_each(out, programs, |out, cost| {
        write_savings(out, &cost.savings, CHANGES_SHOWN)?;
        write_owners(out, cost)?;
        write_roots(out, cost)?;
        cost.measured.as_ref().map_or(Ok(()), |view| measured::write_unattributed(out, view))
    })?;
    if has_roots(programs) {
        writeln!(out, "{DIM}`saves` is the part that no other root needs. Totals count shared work once.")?;
        writeln!(out, "`--top N` lists N changes, and `loadlint why ROOT` shows what a root calls.{DIM:#}")?;
    }
    Ok(())
}

/// Writes only the changes, under the lines that say what they rest on.
pub fn write_top_changes(out: &mut dyn Write, programs: &[ProgramView]) -> io::Result<()> {
    write_each(out, programs, |out, cost| write_savings(out, &cost.savings, usize::MAX))
}

fn has_roots(programs: &[ProgramView]) -> bool {
    programs.iter().any(|program| !program.cost.roots.is_empty())
}

fn write_each(
    out: &mut dyn Write,
    programs: &[ProgramView],
    write_tables: impl Fn(&mut dyn Write, &CostView) -> io::Result<()>,
) -> io::Result<()> {
    super::write_programs(out, programs, |out, program| {
        let cost = &program.cost;
        if let Some(host) = cost.host.as_ref().filter(|_| cost.roots.iter().all(|root| root.in_host)) {
            writeln!(out, "  It adds no root that was read to its host, {}.", printable(host))?;
            return super::write_not_read(out, "  ", &[program]);
        }
        if cost.total == Counts::default() {
            super::write_no_work(out, program, "No launch work.")?;
        } else {
            write_totals(out, cost)?;
            super::write_not_read(out, "  ", &[program])?;
        }
        if let Some(view) = &cost.measured {
            measured::write_totals(out, view)?;
        }
        write_tables(out, cost)
    })?;
    if has_roots(programs) {
        writeln!(out, "\n{DIM}{}{DIM:#}", wording::SCORE_MEANING)?;
    }
    Ok(())
}

fn write_totals(out: &mut dyn Write, cost: &CostView) -> io::Result<()> {
    writeln!(out, "  Score {:.1}: {}", cost.total.score, printable(&wording::work(&cost.total)))?;
    if let Some(host) = &cost.host {
        writeln!(
            out,
            "  The score includes its host, {}, whose roots are not repeated here.",
            printable(host)
        )?;
    }
    if let Some(share) = cost.share_followed() {
        let calls = counted(cost.calls_followed + cost.total.calls_not_followed, "call", "calls");
        let rest = if cost.total.calls_not_followed > 0 { " The others may hide more work." } else { "" };
        writeln!(out, "  Followed {} of {calls} ({share}%).{rest}", cost.calls_followed)?;
    }
    Ok(())
}

fn write_owners(out: &mut dyn Write, cost: &CostView) -> io::Result<()> {
    let with_roots: FxHashSet<_> =
        cost.roots.iter().filter(|root| !root.in_host).map(|root| &root.owner).collect();
    let owners = cost.owners.iter().filter(|it| cost.host.is_none() || with_roots.contains(&it.name));
    let header = [
        time_title(cost),
        number_title("score"),
        number_title("+load"),
        number_title("constructors"),
        title("owner"),
        title("work"),
    ];
    let rows = owners.map(|it| {
        [
            time(it.measured_ms),
            score(&it.counts),
            Cell::plain(&it.counts.loads.to_string()).aligned_right(),
            Cell::plain(&it.counts.constructors.to_string()).aligned_right(),
            Cell::plain(&owner(&it.name, it.vendored)),
            Cell::plain(&wording::work(&it.counts)),
        ]
    });
    if !cost.owners.is_empty() {
        writeln!(out)?;
        once(header).chain(rows).collect::<Table<6>>().write(out)?;
    }
    Ok(())
}

fn write_roots(out: &mut dyn Write, cost: &CostView) -> io::Result<()> {
    let roots = root_rows(cost);
    if roots.is_empty() {
        return Ok(());
    }
    let header = [
        time_title(cost),
        number_title("score"),
        number_title("saves"),
        title("root"),
        title("owner"),
        title("place"),
    ];
    let rows = roots.iter().map(|root| {
        let &RootRow { counts, saved, label, owner, location, measured_ms, .. } = root;
        [
            time(measured_ms),
            score(counts),
            score(saved),
            Cell::plain(label),
            Cell::plain(owner),
            Cell::place(location),
        ]
    });
    let table: Table<6> = once(header).chain(rows).collect();
    let indent = table.indent(3);
    writeln!(out)?;
    table.write_row(out, 0)?;
    for (index, root) in roots.iter().enumerate() {
        table.write_row(out, index + 1)?;
        let (work, saved) = (wording::work(root.counts), wording::work(root.saved));
        writeln!(out, "{indent}  {DIM}{}{}{DIM:#}", printable(&work), root.remark)?;
        if saved != work {
            writeln!(out, "{indent}  {DIM}deleting it saves: {}{DIM:#}", printable(&saved))?;
        }
    }
    Ok(())
}

fn root_rows(cost: &CostView) -> Vec<RootRow<'_>> {
    let groups = cost.savings.iter().filter(|saving| saving.roots.len() > MOST_ROOTS_APART);
    let grouped: FxHashSet<_> = groups.clone().flat_map(|saving| &saving.roots).collect();
    let singles = cost.roots.iter().filter(|root| !root.in_host && !grouped.contains(&root.position));
    let singles = singles.map(|root| RootRow {
        label: &root.label,
        owner: &root.owner,
        location: &root.location,
        counts: &root.counts,
        saved: &root.saved,
        measured_ms: root.measured_ms,
        remark: match (root.body_read, root.measured_by_file) {
            (false, _) => "; body not read, so it may do more",
            (true, true) => "; the file's first C++ initializer has the time of all",
            (true, false) => "",
        },
    });
    let unread: FxHashSet<_> =
        cost.roots.iter().filter(|root| !root.body_read).map(|root| root.position).collect();
    let groups = groups.map(|saving| RootRow {
        label: &saving.label,
        owner: &saving.owner,
        location: &saving.location,
        counts: &saving.counts,
        saved: &saving.saved,
        measured_ms: saving.measured_ms,
        remark: match saving.roots.iter().any(|root| unread.contains(root)) {
            true => "; some bodies not read, so they may do more",
            false => "",
        },
    });
    let mut rows: Vec<_> = singles.chain(groups).collect();
    let weight = |row: &RootRow<'_>| Weight::new(row.measured_ms, row.counts);
    rows.sort_by(|a, b| weight(b).compare(weight(a)));
    rows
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

fn time_title(cost: &CostView) -> Cell {
    number_title(if cost.measured.is_some() { "time" } else { "" })
}
