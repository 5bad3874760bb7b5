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
        Self::new(Some(&at.file), line as usize, column, text)
    }

    pub fn new(name: Option<&str>, line: usize, column: usize, text: &str) -> Option<Self> {
        let (split, _) = text.char_indices().skip(column - 1).find(|(_, first)| !first.is_whitespace())?;
        let (before, after) = text.split_at(split);
        let shown = |character| if character == '\t' { character } else { visible(character) };
        let hidden = before.chars().count().saturating_sub(BEFORE);
        let mut text = String::from(if hidden > 0 { "…" } else { "" });
        text.extend(before.chars().skip(hidden).map(shown));
        let start = text.len();
        text.extend(after.trim_end().chars().take(AFTER).map(shown));
        let underlined = start..start + head(&text[start..]).len();
        text.extend(after.trim_end().chars().nth(AFTER).map(|_| '…'));
        Some(Self { name: name.map(|name| printable(name).into_owned()), line, column, text, underlined })
    }

    /// The length of the underlined part, in characters.
    pub fn width(&self) -> usize {
        self.text[self.underlined.clone()].chars().count()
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

/// A place has no end, so this guesses what starts there: a name, a string, a declaration up to its
/// first argument, or a message.
fn head(text: &str) -> &str {
    if let Some(rest) = ["class ", "static ", "func ", "var "].iter().find_map(|word| text.strip_prefix(word))
        && !rest.is_empty()
    {
        return &text[..text.len() - rest.len() + head(rest).len()];
    }
    let first = text.chars().next().map_or(0, char::len_utf8);
    let rest = &text[first..];
    let is_in_name = |character: char| character.is_alphanumeric() || "_-:".contains(character);
    let length = match &text[..first] {
        "\"" => rest.find('"').map(|end| end + 1),
        "-" | "+" | "@" | "[" => {
            let mut depth = usize::from(text.starts_with('['));
            rest.char_indices().find_map(|(index, character)| {
                depth += usize::from(character == '[');
                depth = depth.saturating_sub(usize::from(character == ']'));
                match character {
                    ':' | ']' if depth == 0 || character == ':' && depth == 1 => Some(index + 1),
                    '{' | ';' | '/' => Some(index),
                    _ => None,
                }
            })
        }
        _ => rest.find(|character| !is_in_name(character)),
    };
    &text[..first + rest[..length.unwrap_or(rest.len())].trim_end().len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_underline_ends_with_what_starts_at_the_place() {
        for (text, expected) in [
            ("- (int)year { // why", "- (int)year"),
            ("+ (id)dateWith:(int)a b:(int)b", "+ (id)dateWith:"),
            ("[[Store shared] open]];", "[[Store shared] open]"),
            ("dispatch_sync(queue, ^{", "dispatch_sync"),
            ("\"lod\", \"b\"", "\"lod\""),
            ("class func row(_ a: Int)", "class func row"),
            ("é", "é"),
        ] {
            assert_eq!(head(text), expected);
        }
    }

    #[test]
    fn a_long_line_is_cut_around_the_place() {
        let line = format!("{}\x1bcall(){}", "é".repeat(5000), "x".repeat(5000));
        let mut out = Vec::new();
        Excerpt::new(Some("A.m"), 7, 5002, &line).unwrap().write(&mut out, "here", 7).unwrap();
        let drawn = anstream::adapter::strip_str(str::from_utf8(&out).unwrap()).to_string();
        assert!(drawn.contains("[A.m:7:5002]") && drawn.contains("é␛call()x"), "{drawn}");
        assert!(drawn.chars().count() < 500, "{drawn}");
    }
}
