//! `loadlint order`: what runs before `main`, image by image.

use std::io::{self, Write};

use rustc_hash::FxHashSet;

use crate::report::table::{Cell, Table};
use crate::report::terminal::{BOLD, DIM, printable};
use crate::report::wording;
use crate::view::{EventView, ProgramView};

pub fn write_order(out: &mut dyn Write, programs: &[ProgramView]) -> io::Result<()> {
    super::write_programs(out, programs, write_launch)
}

pub(super) fn write_launch(out: &mut dyn Write, program: &ProgramView) -> io::Result<()> {
    if program.events.is_empty() {
        return super::write_no_work(out, program, "No code of this program runs before main.");
    }
    let mut position = 0;
    for (image, events) in program.events_by_image() {
        writeln!(out, "\n{BOLD}Image {}{BOLD:#}", printable(image))?;
        let rows = events.iter().map(|event| {
            position += usize::from(event.depth == 0);
            row(event, position)
        });
        Table::from_iter(rows).write(out)?;
    }
    writeln!(out, "\nThen main, after {}.", wording::roots(&program.cost.total))?;
    super::write_not_read(out, "", &[program])?;
    let busy_images: FxHashSet<&str> = program.events_by_image().map(|(image, _)| image).collect();
    let names = program.images.iter().map(|image| image.name.as_str());
    let quiet_images: Vec<_> = names.filter(|name| !busy_images.contains(name)).map(printable).collect();
    if !quiet_images.is_empty() {
        writeln!(out, "{DIM}Images in which nothing runs: {}{DIM:#}", quiet_images.join(", "))?;
    }
    Ok(())
}

fn row(event: &EventView, position: usize) -> [Cell; 4] {
    let (number, branch) = match event.depth {
        0 => (Cell::ordinal(position), String::new()),
        depth => (Cell::default(), format!("{}└ ", "  ".repeat(depth - 1))),
    };
    [
        number,
        Cell::plain(&format!("{branch}{}", event.label)),
        Cell::plain(&wording::remarks(event).join("; ")),
        Cell::place(&event.location),
    ]
}
