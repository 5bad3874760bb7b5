//! The JSON of every command: a version, the view's own fields, and the problems.

use std::io::{self, Write};

use serde::Serialize;

use crate::view::ProblemView;

/// The JSON's version. It changes only when a field is removed or changes its meaning.
pub const VERSION: u32 = 1;

pub fn write(out: &mut dyn Write, view: &impl Serialize, problems: &[ProblemView]) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<'a, View> {
        version: u32,
        #[serde(flatten)]
        view: View,
        problems: &'a [ProblemView],
    }
    write_value(out, &Document { version: VERSION, view, problems })
}

/// Writes any value as indented JSON with a final newline.
pub fn write_value(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    // A concrete writer lets the many small writes be inlined.
    let mut out = io::BufWriter::new(out);
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}
