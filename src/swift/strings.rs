//! The contents of Swift's string literals.

use std::ops::Range;

use super::{Lexer, Token};

#[derive(Debug, PartialEq, Eq)]
pub enum StringPart {
    Text(String),
    /// The code between `\(` and `)`, as a span of the file.
    Interpolation(Range<usize>),
}

/// Splits a string of one line, raw or not. Gives `None` for a multiline string or a regular expression.
pub fn string_parts(file: &str, literal: &Token<'_>) -> Option<Vec<StringPart>> {
    let quoted = literal.text.trim_matches('#');
    let hashes = literal.text.find('"')?;
    let contents = quoted.strip_prefix('"')?.strip_suffix('"')?;
    if contents.starts_with("\"\"") {
        return None;
    }
    let escape = format!("\\{}", "#".repeat(hashes));
    let mut position = literal.offset + hashes + 1;
    let end = position + contents.len();

    let mut parts = Vec::new();
    while let Some((text, escaped)) = file.get(position..end)?.split_once(&escape) {
        parts.push(StringPart::Text(text.to_owned()));
        position = end - escaped.len();
        let character = escaped.chars().next()?;
        if character == '(' {
            let code = Lexer::new(file, position..end).next()?.span();
            position = code.end + 1;
            parts.push(StringPart::Interpolation(code));
        } else {
            position += character.len_utf8();
            parts.push(StringPart::Text(unescaped(character).into()));
        }
    }
    parts.push(StringPart::Text(file[position..end].to_owned()));
    Some(parts)
}

fn unescaped(character: char) -> char {
    match character {
        'n' => '\n',
        't' => '\t',
        _ => character,
    }
}
