//! The `check` command: the baseline's flags, the format, and the exit status.

use std::fs::OpenOptions;
use std::io::{BufWriter, Write};

use super::args::{CheckArgs, CheckFormat, FailOn};
use super::console::Console;
use super::{Error, Status};
use crate::config::{Config, only_one_below};
use crate::driver::{self, Applied, BaselineFile, Planned};
use crate::project::repository_of;
use crate::report::check::{Checked, checkstyle, github, gitlab, human, json, sarif, xcode};
use crate::report::terminal::{counted, printable};
use crate::source::relative;
use crate::view::RunView;

/// More problems than this would push the findings off the screen.
const MAX_PROBLEMS: usize = 8;

pub fn run(args: &CheckArgs, console: &Console) -> Result<Status, Error> {
    let planned = driver::plan(args.input.options()?)?;
    let sources = planned.sources;
    warn_of_unused_settings(args, &planned, console);
    let mut baseline = open_baseline(args, &planned)?;
    let analysis = planned.analyze()?;
    let (selection, overview) = rayon::join(|| driver::keep(analysis.select()), || analysis.overview());
    let mut applied = Applied::default();
    if let Some(baseline) = &mut baseline {
        if args.write_baseline.is_some() {
            baseline.record(&selection.findings, sources)?;
        }
        applied = baseline.apply(selection, &analysis);
        if args.prune_baseline {
            baseline.prune(&applied.stale)?;
        }
    }
    let run = RunView {
        suppressed: selection.suppressed,
        in_baseline: applied.accepted,
        stale_in_baseline: if args.prune_baseline { 0 } else { applied.stale.len() },
        ..overview
    };
    let checked = Checked {
        findings: &selection.findings,
        problems: &analysis.problems(),
        run: &run,
        sources,
        repository: repository_of(sources.working_folder()).unwrap_or(sources.working_folder()),
        shows_notes: args.show_notes || args.fail_on == FailOn::Note,
        fail_on: args.fail_on.severity(),
    };
    print(args.format, &checked, console)?;
    console.hint_at_sandbox(
        &checked.problems.iter().map(|problem| problem.message.as_str()).collect::<String>(),
    );
    if let Some(baseline) = &baseline
        && let Some(change) = baseline_change(
            args,
            baseline,
            &applied,
            analysis.simulation.evidence.config,
            !checked.problems.is_empty(),
        )
    {
        console.remark(|out| writeln!(out, "{}", printable(&change)));
    }
    Ok(if checked.findings.iter().any(|finding| checked.fails(finding)) {
        Status::Failed
    } else {
        Status::Clean
    })
}

/// A run at the root of a repository would otherwise pass over the app's baseline without a word.
fn warn_of_unused_settings(args: &CheckArgs, planned: &Planned, console: &Console) {
    let Planned { sources, config, .. } = *planned;
    if config.path.is_none()
        && let [folder] = args.input.paths.as_slice()
        && let Some(file) = only_one_below(&sources.absolute(folder))
    {
        let name = sources.display(&file);
        let name = printable(&name);
        console
            .remark(|out| writeln!(out, "note: {name} is not used; name its folder, or pass it to --config"));
    }
}

/// Comes before the analysis, so that a bad baseline is refused at once.
fn open_baseline(args: &CheckArgs, planned: &Planned) -> Result<Option<BaselineFile>, Error> {
    let Planned { sources, config, .. } = *planned;

    if let Some(path) = &args.write_baseline {
        return Ok(Some(BaselineFile::blank(&sources.absolute(path), sources)?));
    }
    match args.baseline.as_ref().map(|path| sources.absolute(path)).or_else(|| config.baseline.clone()) {
        Some(path) if !args.no_baseline => Ok(Some(BaselineFile::read(&path, sources)?)),
        None if args.prune_baseline => Err(Error::NoBaseline),
        _ => Ok(None),
    }
}

fn baseline_change(
    args: &CheckArgs,
    baseline: &BaselineFile,
    applied: &Applied,
    config: &Config,
    has_problems: bool,
) -> Option<String> {
    let name = &baseline.name;
    if args.prune_baseline {
        let removed = counted(applied.stale.len(), "stale entry", "stale entries");
        let caveat = if has_problems { " Nothing is called stale while there are problems." } else { "" };
        return Some(format!("Removed {removed} from {name}.{caveat}"));
    }
    args.write_baseline.as_ref()?;
    let mut change = format!("Recorded {} in {name}.", counted(applied.accepted, "finding", "findings"));
    if config.baseline.as_ref() != Some(&baseline.path) {
        let path = relative(&baseline.path, &config.folder);
        change += &format!(" To use it in every run, put `baseline = {path:?}` at the top of loadlint.toml.");
    }
    Some(change)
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
