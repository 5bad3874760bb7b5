//! Follows the pragmas that turn a compiler warning off for part of a file.

use super::syntax::Tokens;
use super::syntax::lexer::Text;
use crate::source::{At, Place, Sources};

/// Whether `#pragma clang diagnostic`, or its `GCC` or `_Pragma` form, has the warning ignored at a place.
pub fn is_silenced(place: Place, warning: &str, sources: &Sources) -> bool {
    let offset = match place.at {
        At::Offset(offset, _) => Some(offset),
        At::Line(line) => sources.line_start(place.file, line),
        At::Address(_) | At::Unknown => None,
    };
    let before = offset.and_then(|offset| sources.text(place.file).ok()?.get(..offset as usize));
    let Some(text) = before.filter(|text| text.contains(warning)) else { return false };
    let mut tokens = Vec::new();
    Text { text, file: place.file, offset: 0, version: 0 }.lex(&mut tokens);

    let (mut is_ignored, mut pushed) = (false, Vec::new());
    for at in 0..tokens.len() {
        let words: Vec<&str> = match tokens.text(at) {
            "pragma" => (at + 1..at + 5).map(|word| tokens.text(word)).collect(),
            "_Pragma" => tokens.text(at + 2).trim_matches('"').split_whitespace().collect(),
            _ => continue,
        };
        match words[..] {
            [_, "diagnostic", "push", ..] => pushed.push(is_ignored),
            [_, "diagnostic", "pop", ..] => is_ignored = pushed.pop().unwrap_or(is_ignored),
            [_, "diagnostic", level, named] if named.trim_matches(['"', '\\']) == warning => {
                is_ignored = level == "ignored";
            }
            _ => {}
        }
    }
    is_ignored
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn a_pragma_holds_until_it_is_undone() {
        for (text, expected) in [
            ("#pragma clang diagnostic ignored \"-Wx\"", true),
            ("#  pragma GCC diagnostic push\n_Pragma(\"clang diagnostic ignored \\\"-Wx\\\"\")", true),
            (
                "#pragma clang diagnostic push\n#pragma clang diagnostic ignored \"-Wx\"\n#pragma clang diagnostic pop",
                false,
            ),
            ("#pragma clang diagnostic ignored \"-Wx\"\n#pragma clang diagnostic warning \"-Wx\"", false),
            ("#pragma clang diagnostic ignored \"-Wxy\"", false),
            ("/* #pragma clang diagnostic ignored \"-Wx\" */", false),
        ] {
            let sources = Sources::new("/".into());
            let file = sources.insert(Path::new("/A.m"), text);
            assert_eq!(is_silenced(Place::offset(file, text.len()), "-Wx", &sources), expected, "{text}");
        }
    }
}
