//! The analysis that a command ends with. The process exits right after it, so it is not freed.

use std::mem::ManuallyDrop;

use super::Error;
use crate::driver::{Analysis, Run};

/// Analyses `run` and passes the result to `answer`. Freeing it afterwards would only delay the exit.
pub fn analyze<T>(run: Run, answer: impl FnOnce(&Analysis<'_>) -> Result<T, Error>) -> Result<T, Error> {
    let run = ManuallyDrop::new(run);
    let reading = ManuallyDrop::new(run.read()?);
    let analysis = ManuallyDrop::new(reading.simulate());
    answer(&analysis)
}
