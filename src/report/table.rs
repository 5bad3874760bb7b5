//! Rows of users' text in aligned columns.

use std::io::{self, Write};

use clap::builder::styling::Style;
use unicode_width::UnicodeWidthStr;

use crate::report::terminal::{DIM, printable};
use crate::source::Location;

/// A longer cell pushes the rest of its own row to the right, and leaves the other rows as they are.
const WIDEST_COLUMN: usize = 52;

#[derive(Default)]
pub struct Cell {
    text: String,
    style: Style,
    is_right_aligned: bool,
}

impl Cell {
    pub fn plain(text: &str) -> Self {
        Self::styled(text, Style::new())
    }

    pub fn styled(text: &str, style: Style) -> Self {
        Self { text: printable(text).into_owned(), style, is_right_aligned: false }
    }

    pub fn place(location: &Location) -> Self {
        Self::styled(&crate::report::wording::place(location), DIM)
    }

    /// The number of a row.
    pub fn ordinal(number: usize) -> Self {
        Self::styled(&number.to_string(), DIM).aligned_right()
    }

    pub fn aligned_right(self) -> Self {
        Self { is_right_aligned: true, ..self }
    }

    fn width(&self) -> usize {
        self.text.width()
    }
}

pub struct Table<const COLUMNS: usize> {
    rows: Vec<[Cell; COLUMNS]>,
    widths: [usize; COLUMNS],
}

impl<const COLUMNS: usize> FromIterator<[Cell; COLUMNS]> for Table<COLUMNS> {
    fn from_iter<Rows: IntoIterator<Item = [Cell; COLUMNS]>>(rows: Rows) -> Self {
        let rows: Vec<_> = rows.into_iter().collect();
        let widths = std::array::from_fn(|column| {
            let widths = rows.iter().map(|row| row[column].width());
            widths.filter(|width| *width <= WIDEST_COLUMN).max().unwrap_or(0)
        });
        Self { rows, widths }
    }
}

impl<const COLUMNS: usize> Table<COLUMNS> {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        (0..self.rows.len()).try_for_each(|row| self.write_row(out, row))
    }

    pub fn write_row(&self, out: &mut dyn Write, row: usize) -> io::Result<()> {
        // Padding is written only when text follows it, so that no line ends in spaces.
        let mut owed = 0;
        for (cell, width) in self.rows[row].iter().zip(self.widths) {
            let padding = width.saturating_sub(cell.width());
            if !cell.text.is_empty() {
                let (before, after) = if cell.is_right_aligned { (padding, 0) } else { (0, padding) };
                let Cell { text, style, .. } = cell;
                write!(out, "{}{style}{text}{style:#}", " ".repeat(owed + 2 + before))?;
                owed = after;
            } else if width > 0 {
                owed += 2 + width;
            }
        }
        writeln!(out)
    }

    /// The spaces that put a line of its own under `column`.
    pub fn indent(&self, column: usize) -> String {
        let shown = self.widths[..column].iter().filter(|width| **width > 0);
        " ".repeat(2 + shown.map(|width| width + 2).sum::<usize>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_and_combining_characters_keep_the_columns_aligned() {
        let rows = ["商店", "Cafe\u{301}", "Store"].map(|name| [Cell::plain(name), Cell::plain("x")]);
        let mut text = Vec::new();
        Table::from_iter(rows).write(&mut text).unwrap();
        assert_eq!(String::from_utf8(text).unwrap(), "  商店   x\n  Cafe\u{301}   x\n  Store  x\n");
    }
}
