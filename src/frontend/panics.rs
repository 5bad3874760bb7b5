//! Turns a panic in a front end into a problem with one file, so that the rest of the run goes on.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::model::Problem;
use crate::source::{FileId, Place};

/// Runs `read`, which reads `file` or a part of it.
pub fn catching_panics<T>(file: FileId, read: impl FnOnce() -> T) -> Result<T, Problem> {
    // Readers share only cells that are set once and tables that only grow, so a panic leaves none half changed.
    catch_unwind(AssertUnwindSafe(read)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        let message = format!("was not fully read because of a bug in loadlint ({cause}); please report it");
        Problem::new(Place::whole(file), message)
    })
}
