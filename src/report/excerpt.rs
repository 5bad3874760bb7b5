//! One line of source with a part of it underlined, drawn by miette.

use std::io;
use std::ops::Range;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError, MietteSpanContents,
    Report, SourceCode, SourceSpan, SpanContents,
};

use super::terminal::{printable, visible};
use crate::source::{Place, Sources};

/// How many characters of a long line are shown before and after the place.
const BEFORE: usize = 60;
const AFTER: usize = 100;

#[derive(Clone, Debug)]
pub struct Excerpt {
    name: Option<String>,
    /// The line number, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    column: usize,
    /// The part of the line that is shown, with control characters made visible.
    text: String,
    underlined: Range<usize>,
}

impl Excerpt {
    /// The excerpt at a place, or `None` for a place without text, as in a binary.
    pub fn of(place: Place, sources: &Sources) -> Option<Self> {
        let at = sources.locate(place);
        let (line, column) = (at.line?, at.column? as usize);
        let start = sources.line_start(place.file, line)? as usize;
        let text = sources.text(place.file).ok()?.get(start..)?.lines().next()?;
        Self::new(Some(&at.file), line as usize, column, text, sources.covered(place)?)
    }

    /// The line `text`, with as much of `covered` underlined as it holds, and at least one character.
    pub fn new(name: Option<&str>, line: usize, column: usize, text: &str, covered: &str) -> Option<Self> {
        let (split, _) = text.char_indices().skip(column - 1).find(|(_, first)| !first.is_whitespace())?;
        let (before, after) = text.split_at(split);
        let shown = |character| if character == '\t' { character } else { visible(character) };
        let hidden = before.chars().count().saturating_sub(BEFORE);
        let mut text = String::from(if hidden > 0 { "…" } else { "" });
        text.extend(before.chars().skip(hidden).map(shown));
        let start = text.len();
        text.extend(after.trim_end().chars().take(AFTER).map(shown));
        let width = covered.trim_start().chars().take(AFTER).count().max(1);
        let underlined = start..start + text[start..].chars().take(width).map(char::len_utf8).sum::<usize>();
        text.extend(after.trim_end().chars().nth(AFTER).map(|_| '…'));
        Some(Self { name: name.map(|name| printable(name).into_owned()), line, column, text, underlined })
    }

    /// Draws the excerpt with room for line numbers up to `last_line`, so that excerpts line up.
    pub fn write(&self, out: &mut dyn io::Write, label: &str, last_line: usize) -> io::Result<()> {
        let label = (!label.is_empty()).then(|| printable(label).into_owned());
        let span = LabeledSpan::new_with_span(label, self.underlined.clone());
        let report = Report::new(MietteDiagnostic::new("").with_label(span)).with_source_code(self.clone());
        let mut drawn = String::new();
        GraphicalReportHandler::new_themed(GraphicalTheme::unicode())
            .render_report(&mut drawn, report.as_ref())
            .map_err(io::Error::other)?;
        let indent = last_line.to_string().len().saturating_sub(self.line.to_string().len());
        // miette's first line is the empty message and its last only closes the frame, so both are cut.
        let mut lines = drawn.lines().skip(1).collect::<Vec<_>>();
        lines.pop();
        lines.iter().try_for_each(|line| writeln!(out, "{:indent$}{line}", ""))
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _span: &SourceSpan,
        _lines_before: usize,
        _lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (data, whole) = (self.text.as_bytes(), SourceSpan::from(0..self.text.len()));
        let (line, column) = (self.line - 1, self.column - 1);
        Ok(Box::new(match self.name.clone() {
            Some(name) => MietteSpanContents::new_named(name, data, whole, line, column, 1),
            None => MietteSpanContents::new(data, whole, line, column, 1),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_cut_around_the_place() {
        let line = format!("{}\x1bcall(){}", "é".repeat(5000), "x".repeat(5000));
        let mut out = Vec::new();
        Excerpt::new(Some("A.m"), 7, 5002, &line, "call()").unwrap().write(&mut out, "here", 7).unwrap();
        let drawn = anstream::adapter::strip_str(str::from_utf8(&out).unwrap()).to_string();
        assert!(drawn.contains("[A.m:7:5002]") && drawn.contains("é␛call()x"), "{drawn}");
        assert!(drawn.chars().count() < 500, "{drawn}");
    }
}
