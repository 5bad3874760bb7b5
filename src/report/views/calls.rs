//! A root's call tree, as `loadlint why` prints it.

use std::io::{self, Write};

use clap::builder::styling::Style;

use crate::report::table::{Cell, Table};
use crate::report::terminal::{BOLD, DIM, printable};
use crate::report::wording;
use crate::view::{CallKind, CallView, RootAnswerView};

/// Rows below this depth are indented no further, so that a long chain of calls stays readable.
const DEEPEST_INDENT: usize = 24;

pub(super) fn write_root(out: &mut dyn Write, root: &RootAnswerView) -> io::Result<()> {
    let origin = format!("{}, {}", root.owner, wording::place(&root.location));
    writeln!(out, "\n{BOLD}{}{BOLD:#} {DIM}({}){DIM:#}", printable(&root.label), printable(&origin))?;
    writeln!(out, "  Score {:.1}: {}", root.counts.score, printable(&wording::work(&root.counts)))?;
    if root.saved != root.counts {
        writeln!(
            out,
            "  Deleting it saves {:.1}: {}",
            root.saved.score,
            printable(&wording::work(&root.saved))
        )?;
    }
    let calls = &root.tree.calls;
    if !calls.is_empty() {
        writeln!(out)?;
    }
    let rows = calls.iter().zip(branches(calls)).map(|(call, branch)| {
        let style =
            if matches!(call.kind, CallKind::Heavy | CallKind::Swizzle) { BOLD } else { Style::new() };
        let remarks =
            [call.remark.as_deref(), call.may.then_some("may run"), call.shared.then_some("shared")];
        [
            Cell::styled(&format!("{branch}{}", call.label), style),
            Cell::plain(&remarks.into_iter().flatten().collect::<Vec<_>>().join("; ")),
            Cell::place(&call.location),
        ]
    });
    Table::from_iter(rows).write(out)
}

/// The lines to the left of each row. They are drawn from the last row up, since a line goes on only while a
/// later row hangs from it.
fn branches(calls: &[CallView]) -> Vec<String> {
    let mut has_later_row = Vec::new();
    let upward = calls.iter().rev().map(|call| {
        let depth = call.depth.min(DEEPEST_INDENT);
        has_later_row.resize(depth + 1, false);
        let outer = has_later_row[..depth].iter().map(|goes_on| if *goes_on { "│ " } else { "  " });
        let branch: String = outer.chain([if has_later_row[depth] { "├ " } else { "└ " }]).collect();
        has_later_row[depth] = true;
        branch
    });
    let mut branches: Vec<_> = upward.collect();
    branches.reverse();
    branches
}
