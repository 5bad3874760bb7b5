//! What each command asks of the driver, and which renderer shows the answer.

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use serde::Serialize;

use super::args::{Cli, Command, InputArgs, ViewArgs, ViewFormat};
use super::console::Console;
use super::launch;
use super::{Error, Status, check, diff, last_run, lock, rewrite};
use crate::analysis::Simulation;
use crate::catalog::{self, RulePage, did_you_mean, unknown_rule_help};
use crate::driver::replace::{HTML_PAGE, OutputKind, replace_file};
use crate::driver::{self, Reading, Run, SYSTEM_TABLE};
use crate::model::{Profile, RuntimeEra};
use crate::report::terminal::printable;
use crate::report::{html, views};
use crate::view::callers::CallerView;
use crate::view::{CategoryView, ModelView, ProblemView, WhyView};
use crate::{query, report};

pub fn dispatch(command: Command, console: &Console) -> Result<Status, Error> {
    match command {
        Command::Check(args) => return check::run(&args, console),
        Command::Model { only, view } => show_model(&view, only.as_deref(), console)?,
        Command::Order(args) => launch::order(&args, console)?,
        Command::Cost(args) => launch::cost(&args, console)?,
        Command::Swizzles(view) => launch::swizzles(&view, console)?,
        Command::Why { subject, callers, view } => analyze(&view.input, console, |reading, simulation| {
            let why = query::why(simulation, &subject, view.input.build.runtime)?;
            let callers = callers.then(|| rewrite::callers(&subject, reading)).transpose()?;
            let answer = WhyWithCallers { why, callers };
            show(console, view.format, &answer, &reading.problems(&simulation.problems), |out| {
                views::write_why(out, &answer.why)?;
                answer.callers.iter().try_for_each(|callers| report::callers::write(out, callers))
            })
        })?,
        Command::Rename(args) => return rewrite::rename(&args, console),
        Command::Plan(view) => {
            let run = Run::plan(view.input.options()?)?;
            let plan = query::plan(&run.plan, &run.sources);
            show(console, view.format, &plan, &run.problems(), |out| views::write_plan(out, &plan))?;
        }
        Command::Diff(args) => return diff::run(&args, console),
        Command::Lock(args) => return lock::run(&args, console),
        Command::Report { output, profile, input } => {
            let profile = profile.read()?;
            analyze(&input, console, |reading, simulation| {
                write_report(&output, profile.as_ref(), input.build.runtime, reading, simulation, console)
            })?;
        }
        Command::Distil { dumps, output } => write_system_table(&dumps, &output, console)?,
        Command::Explain { rule, format } => {
            let unknown = || Error::NoSuchRule { suggestion: unknown_rule_help(&rule), name: rule.clone() };
            let page = catalog::rule(&rule).ok_or_else(unknown)?;
            show(console, format, page, &[], |out| views::write_rule(out, page))?;
        }
        Command::Rules { format } => {
            let list = Rules { rules: catalog::rules() };
            show(console, format, &list, &[], |out| views::write_rules(out, list.rules))?;
        }
        Command::Completions { shell } => {
            // The generator panics on a failed write, so it writes to memory and not to the pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "loadlint", &mut script);
            console.print(|out| out.write_all(&script))?;
        }
    }
    Ok(Status::Clean)
}

#[derive(Serialize)]
struct WhyWithCallers {
    #[serde(flatten)]
    why: WhyView,
    #[serde(skip_serializing_if = "Option::is_none")]
    callers: Option<Vec<CallerView>>,
}

#[derive(Serialize)]
struct Rules {
    rules: &'static [RulePage],
}

fn write_system_table(dumps: &[PathBuf], output: &Path, console: &Console) -> Result<(), Error> {
    let distilled = driver::distil(dumps, std::env::current_dir().map_err(Error::WorkingFolder)?)?;
    console.problems(&distilled.problems);
    write_file(output, SYSTEM_TABLE, &distilled.table, console)
}

pub(super) fn analyze(
    input: &InputArgs,
    console: &Console,
    answer: impl FnOnce(&Reading<'_>, &Simulation<'_>) -> Result<(), Error>,
) -> Result<(), Error> {
    last_run::read(input.options()?, console, |reading| {
        answer(reading, &ManuallyDrop::new(reading.simulate()))
    })
}

fn show_model(view: &ViewArgs, only: Option<&str>, console: &Console) -> Result<(), Error> {
    analyze(&view.input, console, |reading, simulation| {
        let mut model = query::model(simulation);
        if let Some(name) = only {
            keep_only(&mut model, name)?;
        }
        let write = if only.is_some() { views::write_structs } else { views::write_model };
        show(console, view.format, &model, &reading.problems(&simulation.problems), |out| write(out, &model))
    })
}

fn write_report(
    output: &Path,
    profile: Option<&Profile>,
    era: RuntimeEra,
    reading: &Reading<'_>,
    simulation: &Simulation<'_>,
    console: &Console,
) -> Result<(), Error> {
    let programs = query::with_details(launch::measured_programs(simulation, profile)?, simulation, era);
    let (findings, problems) = (reading.check()?.findings, reading.problems(&simulation.problems));
    let page = html::page(&html::Report {
        programs: &programs,
        findings: &findings,
        owners: &query::finding_owners(&findings, simulation),
        problems: &problems,
        sources: &reading.run.sources,
    });
    console.problems(&problems);
    write_file(output, HTML_PAGE, &page, console)
}

fn write_file(output: &Path, kind: OutputKind, text: &str, console: &Console) -> Result<(), Error> {
    let working_folder = std::env::current_dir().map_err(Error::WorkingFolder)?;
    replace_file(&working_folder.join(output), kind, text.as_bytes())
        .map_err(|cause| Error::Replace { name: output.display().to_string(), cause })?;
    console.remark(|out| writeln!(out, "Wrote {}", printable(&output.to_string_lossy())));
    Ok(())
}

/// Prints a view as JSON, or through `human` with the problems on standard error.
pub(super) fn show(
    console: &Console,
    format: ViewFormat,
    view: &impl Serialize,
    problems: &[ProblemView],
    human: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    match format {
        ViewFormat::Json => console.print(|out| report::json::write(out, view, problems)),
        ViewFormat::Human => {
            console.problems(problems);
            console.print_styled(human)
        }
    }
}

/// Leaves only the classes named `Class`, or the categories named `Class(Category)`.
fn keep_only(model: &mut ModelView, name: &str) -> Result<(), Error> {
    let wanted: String = name.split_whitespace().collect();
    let full_name = |category: &CategoryView| format!("{}({})", category.class, category.name);
    let classes = model.classes.iter().map(|class| class.name.clone());
    let names: Vec<String> = classes.chain(model.categories.iter().map(full_name)).collect();
    if !names.contains(&wanted) {
        let suggestion = did_you_mean(&wanted, names.iter().map(String::as_str));
        return Err(Error::NoSuchStruct { name: name.to_owned(), suggestion });
    }
    model.classes.retain(|class| class.name == wanted);
    model.categories.retain(|category| full_name(category) == wanted);
    model.constructors.clear();
    model.programs.clear();
    model.inventories.clear();
    Ok(())
}
