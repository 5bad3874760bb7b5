//! The `check` command: its output in each format, and its exit status.

use std::fs::OpenOptions;
use std::io::{BufWriter, Write};

use super::args::{CheckArgs, CheckFormat, FailOn};
use super::console::Console;
use super::{Error, Status, last_run, rewrite};
use crate::config::only_one_below;
use crate::driver::{BaselineChange, CheckOutcome, Run};
use crate::filter::Tally;
use crate::finding::listed;
use crate::project::repository_of;
use crate::report::check::{Checked, checkstyle, github, gitlab, human, json, sarif, xcode};
use crate::report::terminal::{counted, printable};
use crate::report::trouble;
use crate::source::relative;

/// More problems than this would push the findings off the screen.
const MAX_PROBLEMS: usize = 8;

pub fn run(args: &CheckArgs, console: &Console) -> Result<Status, Error> {
    if args.fixes.fix || args.fixes.diff {
        rewrite::fix(args, console)?;
    }
    last_run::read(args.options()?, console, |reading| {
        warn_of_unused_settings(args, reading.run, console);
        let mut outcome = reading.check()?;
        // The diff stands in place of the report.
        if !args.fixes.diff {
            reading.offer_fixes(&mut outcome.findings, args.fixes.unsafe_fixes);
        }
        if args.fixes.verify_fixes || args.fixes.fix {
            reading.verify_fixes(&mut outcome.findings)?;
        }
        if args.input.focus || !matches!(args.format, CheckFormat::Human | CheckFormat::Json) {
            outcome.findings = reading.placed_for_author(&outcome.findings);
        }
        report(args, &outcome, reading.run, console)
    })
}

fn report(args: &CheckArgs, outcome: &CheckOutcome, run: &Run, console: &Console) -> Result<Status, Error> {
    let sources = &run.sources;
    let checked = Checked {
        findings: &outcome.findings,
        problems: &outcome.problems,
        run: &outcome.summary,
        sources,
        repository: repository_of(sources.working_folder()).unwrap_or(sources.working_folder()),
        shows_notes: args.show_notes || args.fail_on == FailOn::Note,
        fail_on: args.fail_on.severity(),
    };
    if !args.fixes.diff {
        print(args.format, &checked, console)?;
    }
    let messages: String = checked.problems.iter().map(|problem| problem.message.as_str()).collect();
    console.hint_at_sandbox(&messages);
    if let Some(change) = &outcome.baseline_change {
        console.remark(|out| writeln!(out, "{}", printable(&describe_baseline_change(change, run))));
    }
    if let Some(reason) = failure_for_unread_code(args, outcome, run) {
        console.remark(|out| writeln!(out, "error: {}", printable(&reason)));
        return Ok(Status::Failed);
    }
    let fails =
        args.write_baseline.is_none() && checked.findings.iter().any(|finding| checked.fails(finding));
    Ok(if fails { Status::Failed } else { Status::Clean })
}

/// Why the run fails whatever its findings are.
fn failure_for_unread_code(args: &CheckArgs, outcome: &CheckOutcome, run: &Run) -> Option<String> {
    let CheckOutcome { unread, unread_in_focus, .. } = outcome;
    // The setting is for the gate, and recording a baseline is no gate.
    let must_be_complete =
        args.fail_on_incomplete || run.config.fail_on_incomplete && args.write_baseline.is_none();
    if must_be_complete && !unread.is_empty() {
        return Some(format!("the check is incomplete; not read in full: {}", listed(unread, MAX_PROBLEMS)));
    }
    if args.fail_on != FailOn::Never && !unread_in_focus.is_empty() {
        return Some(format!("{} could not be read at all", listed(unread_in_focus, MAX_PROBLEMS)));
    }
    None
}

/// A run at the root of a repository would otherwise pass over the app's baseline without a word.
fn warn_of_unused_settings(args: &CheckArgs, run: &Run, console: &Console) {
    if run.config.path.is_none()
        && let [folder] = args.input.paths.as_slice()
        && let Some(file) = only_one_below(&run.sources.absolute(folder))
    {
        let name = run.sources.display(&file);
        let name = printable(&name);
        console
            .remark(|out| writeln!(out, "note: {name} is not used; name its folder, or pass it to --config"));
    }
}

fn describe_baseline_change(change: &BaselineChange, run: &Run) -> String {
    match change {
        BaselineChange::Pruned { path, tally } => {
            let removed = counted(tally.dropped, "stale entry", "stale entries");
            let mut text = format!("Removed {removed} from {}", run.sources.display(path));
            if tally.kept > 0 {
                text += &format!(", and kept {} that this run could not have found", tally.kept);
            }
            text + "."
        }
        BaselineChange::Recorded { path, findings, tally: Tally { added, dropped, kept } } => {
            let mut text = format!(
                "Recorded {} in {}: {added} added, {dropped} dropped, {kept} kept that this run could not have found.",
                counted(*findings, "finding", "findings"),
                run.sources.display(path)
            );
            if run.config.baseline.as_ref() != Some(path) {
                let path = relative(path, &run.config.folder);
                text += &format!(
                    " To use it in every run, put `baseline = {path:?}` at the top of loadlint.toml."
                );
            }
            text
        }
    }
}

fn print(format: CheckFormat, checked: &Checked<'_>, console: &Console) -> Result<(), Error> {
    let document = match format {
        CheckFormat::Human => {
            console.print_styled(|out| human::write_findings(out, checked))?;
            print_problems(checked, console);
            return console.print_styled(|out| human::write_summary(out, checked));
        }
        CheckFormat::Github => {
            append_step_summary(checked)?;
            github::write
        }
        CheckFormat::Json => json::write,
        CheckFormat::Xcode => xcode::write,
        CheckFormat::Sarif => sarif::write,
        CheckFormat::Gitlab => gitlab::write,
        CheckFormat::Checkstyle => checkstyle::write,
    };
    // These are files that a service reads; it would show the problems to nobody.
    if matches!(format, CheckFormat::Sarif | CheckFormat::Gitlab | CheckFormat::Checkstyle) {
        console.problems(checked.problems);
    }
    console.print(|out| document(out, checked))
}

fn print_problems(checked: &Checked<'_>, console: &Console) {
    console.remark(|out| match checked.shows_notes {
        true => trouble::write_every_problem(out, checked.problems),
        false => trouble::write_first_problems(out, checked.problems, MAX_PROBLEMS),
    });
}

fn append_step_summary(checked: &Checked<'_>) -> Result<(), Error> {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    let appended = OpenOptions::new().create(true).append(true).open(&path).and_then(|file| {
        let mut out = BufWriter::new(file);
        github::write_step_summary(&mut out, checked)?;
        out.flush()
    });
    appended
        .map_err(|cause| Error::Write { destination: format!("the step summary {}", path.display()), cause })
}
