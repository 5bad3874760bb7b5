//! Distils dumps of an operating system into a table that `--system` reads.

use std::path::{Path, PathBuf};

use super::replace::OutputKind;
use super::{Error, problems};
use crate::catalog::{Detail, TABLE_HEADER, write_table};
use crate::frontend::system::read_dump;
use crate::source::{Sources, read_start};
use crate::view::ProblemView;

pub const SYSTEM_TABLE: OutputKind = OutputKind { name: "a system table", recognizes: is_table };

pub struct Distilled {
    pub table: String,
    pub problems: Vec<ProblemView>,
}

pub fn distil(dumps: &[PathBuf], working_folder: PathBuf) -> Result<Distilled, Error> {
    let sources = Sources::new(working_folder);
    let (mut classes, mut unread) = (Vec::new(), Vec::new());
    for path in dumps {
        let mut dump = read_dump(&sources.absolute(path), &sources)?;
        classes.append(&mut dump.classes);
        unread.append(&mut dump.problems);
    }
    Ok(Distilled {
        table: write_table(&classes, Detail::Compact),
        problems: problems::located(&unread, &sources),
    })
}

fn is_table(path: &Path) -> bool {
    read_start(path).is_ok_and(|start| String::from_utf8_lossy(&start).contains(TABLE_HEADER))
}
