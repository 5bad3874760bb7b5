//! The lines that close a check, as plain text: a few, however many programs there are.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::Checked;
use crate::finding::Severity;
use crate::report::coverage::{self, NOTHING_IN_PART};
use crate::report::terminal::counted;
use crate::view::{Certainty, SummaryView};

const MAX_PROGRAMS: usize = 4;
/// With this many failing findings, a team is more likely to accept them than to fix them today.
const MANY_FINDINGS: usize = 10;

/// The work before `main`, and then what those totals leave out.
pub fn before_main(checked: &Checked<'_>) -> Vec<String> {
    let programs = checked.run.programs.as_slice();
    let mut lines = launch_work(programs);
    lines.extend(coverage::not_read(programs.iter().map(|program| &program.coverage)));
    lines
}

fn launch_work(programs: &[SummaryView]) -> Vec<String> {
    let roots = |program: &SummaryView| program.loads + program.constructors;
    let (mut busy, idle): (Vec<_>, Vec<_>) =
        programs.iter().partition(|program| roots(program) + program.classes_realized > 0);
    let may_be_more = idle.iter().any(|program| !program.coverage.is_whole());
    busy.sort_by_key(|program| (program.is_test, Reverse((program.loads, program.constructors))));
    match (programs, busy.as_slice()) {
        ([], _) => Vec::new(),
        (_, []) if may_be_more => vec![format!("Before main: {NOTHING_IN_PART}.")],
        ([_], []) => vec!["Before main: no +load and no constructors.".to_owned()],
        (_, []) => vec![format!("Before main: no +load and no constructors in {} programs.", programs.len())],
        ([_], [program]) => vec![format!("Before main: {} See `loadlint cost`.", work(program))],
        _ => {
            let mut lines = vec![format!(
                "Before main, {}{} of {} programs {} work. See `loadlint cost`.",
                if may_be_more { "at least " } else { "" },
                busy.len(),
                programs.len(),
                if busy.len() == 1 { "does" } else { "do" }
            )];
            lines.extend(
                busy.iter()
                    .take(MAX_PROGRAMS)
                    .map(|program| format!("  {}: {}", program.name, work(program))),
            );
            if busy.len() > MAX_PROGRAMS {
                lines.push(format!("  … and {} more", busy.len() - MAX_PROGRAMS));
            }
            lines
        }
    }
}

fn work(program: &SummaryView) -> String {
    let SummaryView { loads, classes_realized, .. } = program;
    let constructors = counted(program.constructors, "constructor", "constructors");
    let classes = counted(program.classes, "class", "classes");
    let heaviest = program.heaviest.as_ref().map(|root| format!(" Heaviest: {root}.")).unwrap_or_default();
    let part = if program.coverage.is_whole() { "" } else { " in the part that was read" };
    let unread = match program.bodies_not_read {
        0 => String::new(),
        count => format!(" ({} not read)", counted(count, "body", "bodies")),
    };
    format!(
        "{loads} +load, {constructors}{unread}{part}; {classes_realized} of {classes} realized.{heaviest}"
    )
}

/// `1 error, 1 warning (9 notes hidden) in 628 files; link order from Shop.xcodeproj`.
pub fn totals(checked: &Checked<'_>) -> String {
    let run = checked.run;
    if run.files == 0 && checked.problems.is_empty() {
        return "Nothing to check in these files".to_owned();
    }
    let count = |severity| checked.findings.iter().filter(|finding| finding.severity == severity).count();
    let list = |parts: &[(usize, &str, &str)]| {
        let present = parts.iter().filter(|(count, ..)| *count > 0);
        present.map(|(count, one, many)| counted(*count, one, many)).collect::<Vec<_>>().join(", ")
    };
    let notes = count(Severity::Note);
    let (shown_notes, hidden_notes) = if checked.shows_notes { (notes, 0) } else { (0, notes) };
    let mut line = list(&[
        (count(Severity::Error), "error", "errors"),
        (count(Severity::Warning), "warning", "warnings"),
        (shown_notes, "note", "notes"),
    ]);
    if line.is_empty() {
        line.push_str("No errors or warnings");
    }
    let not_shown = list(&[
        (hidden_notes, "note hidden", "notes hidden"),
        (run.suppressed, "suppressed", "suppressed"),
        (run.in_baseline, "in the baseline", "in the baseline"),
    ]);
    if !not_shown.is_empty() {
        line += &format!(" ({not_shown})");
    }
    line += &format!(" in {}", counted(run.files, "file", "files"));
    if run.files_in_no_target > 0 {
        line += &format!(", {} of them in no target", run.files_in_no_target);
    }
    let parts = [line, list(&[(checked.problems.len(), "problem", "problems")]), link_order(&run.programs)];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; ")
}

/// Names the source of the largest program's order, and counts the others.
fn link_order(programs: &[SummaryView]) -> String {
    let mut programs: Vec<_> = programs.iter().collect();
    programs.sort_by_key(|program| (program.is_test, Reverse(program.classes)));
    let orders = programs.into_iter().map(|program| &program.order);
    let (known, assumed): (Vec<_>, Vec<_>) = orders.partition(|order| order.link_order == Certainty::Known);
    let [files, reasons] = [&known, &assumed].map(|orders| {
        let mut seen = FxHashSet::default();
        let sources =
            orders.iter().map(|order| &order.link_order_source).filter(|source| seen.insert(*source));
        crate::finding::listed(&Vec::from_iter(sources), 1)
    });
    match (known.len(), assumed.len()) {
        (0, 0) => String::new(),
        (_, 0) => format!("link order from {files}"),
        (0, _) => format!("link order assumed ({reasons})"),
        (_, assumed) => {
            format!("link order from {files}, assumed for {}", counted(assumed, "program", "programs"))
        }
    }
}

pub fn next_steps(checked: &Checked<'_>) -> Vec<String> {
    let run = checked.run;
    let mut steps = Vec::new();
    if run.files > 0 && run.files_in_no_target == run.files {
        steps.push("A file in no target is linted alone; add it to one to find its collisions.".to_owned());
    }
    if let [first, second, rest @ ..] = &run.unpaired_libraries[..] {
        let paths = shlex::try_join([first.as_str(), second]).unwrap_or_default();
        let (count, more) = (run.unpaired_libraries.len(), if rest.is_empty() { "" } else { " …" });
        steps.push(format!(
            "{count} libraries were each checked alone. To pair them, name them: `loadlint {paths}{more}`."
        ));
    }
    if run.stale_in_baseline > 0 {
        let entries = counted(run.stale_in_baseline, "baseline entry is", "baseline entries are");
        steps.push(format!("{entries} no longer needed; `--prune-baseline` removes what is stale."));
    }
    if run.in_baseline == 0 && checked.findings.iter().filter(|it| checked.fails(it)).count() >= MANY_FINDINGS
    {
        steps.push("To accept these and be stopped only by new ones: `--write-baseline FILE`.".to_owned());
    }
    steps
}
