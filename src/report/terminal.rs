//! What all output for people shares: styles, and text that cannot drive the terminal.

use std::borrow::Cow;
use std::fmt::{self, Display};

use clap::builder::styling::{AnsiColor, Style};

use crate::finding::Severity;
use crate::source::Location;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

pub fn severity_style(severity: Severity) -> Style {
    match severity {
        Severity::Error => AnsiColor::Red.on_default().bold(),
        Severity::Warning => AnsiColor::Yellow.on_default().bold(),
        Severity::Note => AnsiColor::Cyan.on_default().bold(),
    }
}

/// Users' text on one line, with a visible sign for each control character.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.chars().all(|character| visible(character) == character) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.chars().map(visible).collect())
}

/// The character itself, or a sign for one that would move the cursor or reorder the line.
pub fn visible(character: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match character {
        '\0'..' ' => {
            char::from_u32(CONTROL_PICTURES + character as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
        }
        '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ => character,
    }
}

/// Shows a location as `file:line:column`, as far as it is known.
pub struct Position<'a>(pub &'a Location);

impl Display for Position<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.0.file))?;
        [self.0.line, self.0.column].iter().map_while(|part| *part).try_for_each(|part| write!(f, ":{part}"))
    }
}

/// `1 error`, `2 errors`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

#[cfg(test)]
mod tests {
    use super::printable;

    #[test]
    fn control_characters_become_signs() {
        assert_eq!(printable("a\x1b[2J\n\u{9b}\u{202e}é"), "a␛[2J␊\u{fffd}\u{fffd}é");
    }
}
