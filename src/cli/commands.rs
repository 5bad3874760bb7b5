//! What each command asks of the driver, and which renderer shows the answer.

use std::io::{self, Write};
use std::path::Path;

use clap::CommandFactory;
use serde::Serialize;

use super::args::{Cli, Command, InputArgs, ViewArgs, ViewFormat};
use super::console::Console;
use super::{Error, Status, check, diff};
use crate::catalog::{self, RulePage, did_you_mean, unknown_rule_help};
use crate::driver::{self, Analysis};
use crate::report::terminal::printable;
use crate::report::{html, views};
use crate::view::{CategoryView, ModelView, ProblemView, ProgramView};
use crate::{query, report};

pub fn dispatch(command: Command, console: &Console) -> Result<Status, Error> {
    match command {
        Command::Check(args) => return check::run(&args, console),
        Command::Model { only, view } => {
            let analysis = analyze(&view)?;
            let mut model = query::model(analysis.simulation);
            if let Some(name) = &only {
                keep_only(&mut model, name)?;
            }
            let write = if only.is_some() { views::write_structs } else { views::write_model };
            show(console, view.format, &model, &analysis.problems(), |out| write(out, &model))?;
        }
        Command::Order(view) => {
            let analysis = analyze(&view)?;
            let launch = Programs { programs: query::programs(analysis.simulation) };
            show(console, view.format, &launch, &analysis.problems(), |out| {
                views::write_order(out, &launch.programs)
            })?;
        }
        Command::Cost(view) => {
            let analysis = analyze(&view)?;
            let costs = Programs { programs: query::programs(analysis.simulation) };
            show(console, view.format, &costs, &analysis.problems(), |out| {
                views::write_cost(out, &costs.programs)
            })?;
        }
        Command::Why { subject, view } => {
            let analysis = analyze(&view)?;
            let why = query::why(analysis.simulation, &subject, view.input.build.runtime)?;
            show(console, view.format, &why, &analysis.problems(), |out| views::write_why(out, &why))?;
        }
        Command::Plan(view) => {
            let planned = driver::plan(view.input.options()?)?;
            let plan = query::plan(planned.plan, planned.sources);
            show(console, view.format, &plan, &planned.problems(), |out| report::plan::write(out, &plan))?;
        }

        Command::Diff { old, new, format, build } => return diff::run([&old, &new], format, &build, console),
        Command::Report { output, input } => write_report(&output, &input, console)?,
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
            // The generator panics on a failed write, so it gets memory and not the pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "loadlint", &mut script);
            console.print(|out| out.write_all(&script))?;
        }
    }
    Ok(Status::Clean)
}

#[derive(Serialize)]
struct Programs {
    programs: Vec<ProgramView>,
}

#[derive(Serialize)]
struct Rules {
    rules: &'static [RulePage],
}

fn write_report(output: &Path, input: &InputArgs, console: &Console) -> Result<(), Error> {
    let analysis = driver::analyze(input.options()?)?;
    let (programs, findings) = (query::programs(analysis.simulation), analysis.findings());
    let (problems, sources) = (analysis.problems(), analysis.simulation.evidence.sources);
    let page =
        html::page(&html::Report { programs: &programs, findings: &findings, problems: &problems, sources });
    console.problems(&problems);
    std::fs::write(output, page)
        .map_err(|cause| Error::Write { destination: output.display().to_string(), cause })?;
    console.remark(|out| writeln!(out, "Wrote {}", printable(&output.to_string_lossy())));
    Ok(())
}

fn analyze(view: &ViewArgs) -> Result<Analysis, Error> {
    Ok(driver::analyze(view.input.options()?)?)
}

/// Prints a view as JSON, or through `human` with the problems on standard error.
fn show(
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
    Ok(())
}
