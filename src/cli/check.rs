//! The `check` command: its output in each format, and its exit status.

use std::fs::OpenOptions;
use std::io::{BufWriter, Write};

use super::args::{CheckArgs, CheckFormat, FailOn};
use super::console::Console;
use super::{Error, Status, last_run};
use crate::config::only_one_below;
use crate::driver::{Analysis, BaselineChange, CheckOutcome, Run};
use crate::project::repository_of;
use crate::report::check::{Checked, checkstyle, github, gitlab, human, json, sarif, xcode};
use crate::report::terminal::{counted, printable};
use crate::source::relative;

/// More problems than this would push the findings off the screen.
const MAX_PROBLEMS: usize = 8;

pub fn run(args: &CheckArgs, console: &Console) -> Result<Status, Error> {
    let run = Run::plan(args.options()?)?;
    warn_of_unused_settings(args, &run, console);
    last_run::analyze(run, |analysis| report(args, analysis, console))
}

fn report(args: &CheckArgs, analysis: &Analysis<'_>, console: &Console) -> Result<Status, Error> {
    let outcome = analysis.check()?;
    let sources = &analysis.run.sources;
    let checked = Checked {
        findings: &outcome.findings,
        problems: &outcome.problems,
        run: &outcome.summary,
        sources,
        repository: repository_of(sources.working_folder()).unwrap_or(sources.working_folder()),
        shows_notes: args.show_notes || args.fail_on == FailOn::Note,
        fail_on: args.fail_on.severity(),
    };
    print(args.format, &checked, console)?;
    let messages: String = checked.problems.iter().map(|problem| problem.message.as_str()).collect();
    console.hint_at_sandbox(&messages);
    if let Some(change) = describe_baseline_change(&outcome, analysis.run) {
        console.remark(|out| writeln!(out, "{}", printable(&change)));
    }
    let fails = checked.findings.iter().any(|finding| checked.fails(finding));
    Ok(if fails { Status::Failed } else { Status::Clean })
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

fn describe_baseline_change(outcome: &CheckOutcome, run: &Run) -> Option<String> {
    let mut text;
    match outcome.baseline_change.as_ref()? {
        BaselineChange::Pruned { path, removed } => {
            let removed = counted(*removed, "stale entry", "stale entries");
            text = format!("Removed {removed} from {}.", run.sources.display(path));
            if !outcome.problems.is_empty() {
                text += " Nothing is called stale while there are problems.";
            }
        }
        BaselineChange::Recorded { path, findings } => {
            let findings = counted(*findings, "finding", "findings");
            text = format!("Recorded {findings} in {}.", run.sources.display(path));
            if run.config.baseline.as_ref() != Some(path) {
                let path = relative(path, &run.config.folder);
                text += &format!(
                    " To use it in every run, put `baseline = {path:?}` at the top of loadlint.toml."
                );
            }
        }
    }
    Some(text)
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
    match checked.problems.split_at_checked(MAX_PROBLEMS) {
        Some((first, rest @ [_, _, ..])) if !checked.shows_notes => {
            console.problems(first);
            console.remark(|out| {
                writeln!(out, "… and {} more problems, which `--show-notes` lists", rest.len())
            });
        }
        _ => console.problems(checked.problems),
    }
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
