//! The run that a command ends with. The process exits right after it, so it is not freed.

use std::mem::ManuallyDrop;

use super::Error;
use super::console::Console;
use crate::driver::{Options, Reading, Run};
use crate::report::terminal::printable;
use crate::source::relative;

/// Reads what `options` names and passes it to `answer`. Freeing it afterwards would only delay the exit.
pub fn read<T>(
    options: Options,
    console: &Console,
    answer: impl FnOnce(&Reading<'_>) -> Result<T, Error>,
) -> Result<T, Error> {
    name_missing_paths(&options, console);
    let run = ManuallyDrop::new(Run::plan(options)?);
    let reading = ManuallyDrop::new(run.read()?);
    answer(&reading)
}

/// A list of changed files also holds deleted ones, so under `--focus` a missing path is no error. It may as
/// well be a typing mistake.
fn name_missing_paths(options: &Options, console: &Console) {
    let missing = options.request.paths.iter().filter(|path| options.request.focus && !path.exists());
    for path in missing {
        let name = relative(path, &options.working_folder);
        console
            .remark(|out| writeln!(out, "note: {} does not exist, so it was not checked", printable(&name)));
    }
}
