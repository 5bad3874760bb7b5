//! A finding's fix, as JSON and SARIF carry it.

use serde::Serialize;

use crate::finding::Fix;
use crate::source::{Edit, Place, Sources};

#[derive(Serialize)]
pub struct FixJson<'a> {
    title: &'a str,
    safe: bool,
    verified: bool,
    edits: Vec<EditJson<'a>>,
}

/// Lines and columns count from 1, and the end is the first character that stays.
#[derive(Serialize)]
pub struct EditJson<'a> {
    file: &'a str,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    text: &'a str,
}

impl<'a> FixJson<'a> {
    pub fn of(fix: &'a Fix, sources: &'a Sources) -> Self {
        let edits = fix.edits.iter().map(|edit| EditJson::of(edit, sources)).collect();
        Self { title: &fix.title, safe: fix.is_safe, verified: fix.is_verified, edits }
    }
}

impl<'a> EditJson<'a> {
    pub fn of(edit: &'a Edit, sources: &'a Sources) -> Self {
        let position = |offset| sources.locate(Place::offset(edit.file, offset)).line_and_column();
        let ((line, column), (end_line, end_column)) = (position(edit.range.start), position(edit.range.end));
        Self { file: sources.name(edit.file), line, column, end_line, end_column, text: &edit.text }
    }
}
