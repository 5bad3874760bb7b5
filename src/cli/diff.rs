//! The `diff` command.

use std::path::Path;

use super::args::{BuildArgs, DiffFormat};
use super::console::Console;
use super::{Error, Status};
use crate::view::{ModelView, ProblemView};
use crate::{driver, query, report};

pub fn run(
    versions: [&Path; 2],
    format: DiffFormat,
    build: &BuildArgs,
    console: &Console,
) -> Result<Status, Error> {
    let (old, mut problems) = model(versions[0], build)?;
    let (new, new_problems) = model(versions[1], build)?;
    problems.extend(new_problems);
    problems.sort_unstable();
    problems.dedup();
    let diff = query::diff(&old, &new);
    match format {
        DiffFormat::Json => console.print(|out| report::json::write(out, &diff, &problems))?,
        DiffFormat::Markdown => console.print(|out| report::diff::write_markdown(out, &diff, &problems))?,
        DiffFormat::Human => {
            console.problems(&problems);
            console.print_styled(|out| report::diff::write_human(out, &diff))?;
        }
    }
    Ok(if diff.regressed { Status::Failed } else { Status::Clean })
}

fn model(path: &Path, build: &BuildArgs) -> Result<(ModelView, Vec<ProblemView>), Error> {
    if driver::saved::is_model(path) {
        return Ok(driver::saved::read(path).map_err(driver::Error::from)?);
    }
    Ok(driver::model_of_tree(build.options(&[path.to_owned()])?)?)
}
