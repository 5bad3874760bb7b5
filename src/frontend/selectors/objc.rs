//! The selectors that an Objective-C text uses, found in one pass over its tokens.

use crate::frontend::syntax::lexer::Text;
use crate::frontend::syntax::{Token, TokenKind, Tokens};
use crate::model::{Property, UseForm};
use crate::source::{FileId, Place};

/// A bracket that is still open, and the keywords that have been seen directly inside it.
struct Bracket {
    is_square: bool,
    selector: String,
    first_keyword: Option<Place>,
    /// How many `?` still wait for their `:`.
    conditionals: usize,
}

/// Calls `found` with every selector that the text may send.
pub fn find(text: &str, file: FileId, mut found: impl FnMut(&str, UseForm, Place)) {
    let mut tokens = Vec::new();
    Text { text, file, offset: 0, version: 0 }.lex(&mut tokens);
    sends(&tokens, &mut found);
    for (at, token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::Punct(b'.') => dot_syntax(&tokens, at + 1, &mut found),
            TokenKind::Punct(b'@') if tokens.word(at + 1) == Some("selector") && tokens.is(at + 2, b'(') => {
                let parts = tokens[at + 3..].iter().map(|part| part.text);
                let selector: String = parts.take_while(|part| !matches!(*part, ")" | "@")).collect();
                found(&selector, UseForm::Selector, tokens.get(at + 3).unwrap_or(token).place());
            }
            TokenKind::String if !matches!(tokens.text(at.wrapping_sub(1)), "import" | "include") => {
                // Key-value coding sends each key of a path, and may set the last.
                for key in token.text.trim_matches('"').split('.') {
                    found(key, UseForm::String, token.place());
                    found(&Property::default_setter(key), UseForm::String, token.place());
                }
            }
            _ => {}
        }
    }
}

fn sends(tokens: &[Token<'_>], found: &mut impl FnMut(&str, UseForm, Place)) {
    let mut open: Vec<Bracket> = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let before = at.wrapping_sub(1);
        match (token.kind.nesting(), open.last_mut()) {
            (1, _) => open.push(Bracket {
                is_square: token.is(b'['),
                selector: String::new(),
                first_keyword: None,
                conditionals: 0,
            }),
            (-1, _) => match open.pop().filter(|bracket| bracket.is_square) {
                Some(Bracket { selector, first_keyword: Some(place), .. }) => {
                    found(&selector, UseForm::Send, place)
                }
                Some(_) if is_keyword(tokens, before) => {
                    found(tokens.text(before), UseForm::Send, tokens[before].place())
                }
                _ => {}
            },
            (_, Some(bracket)) if token.is(b'?') => bracket.conditionals += 1,
            (_, Some(bracket)) if token.is(b':') && bracket.conditionals > 0 => bracket.conditionals -= 1,
            (_, Some(bracket)) if token.is(b':') && bracket.is_square => {
                bracket.first_keyword.get_or_insert(tokens[before].place());
                bracket.selector.push_str(if is_keyword(tokens, before) { tokens.text(before) } else { "" });
                bracket.selector.push(':');
            }
            _ => {}
        }
    }
}

/// Whether a token is a word that follows a whole expression, and so is no part of it.
fn is_keyword(tokens: &[Token<'_>], at: usize) -> bool {
    let before = at.wrapping_sub(1);
    let ends_expression = match tokens.kind(before) {
        TokenKind::Word | TokenKind::Number | TokenKind::String | TokenKind::Character => true,
        // A backslash continues the line of a macro.
        kind => kind.nesting() < 0 || matches!(tokens.text(before), "++" | "--" | "\\"),
    };
    tokens.word(at).is_some() && ends_expression
}

/// Dot syntax sends the getter, the setter or both, depending on what follows the name.
fn dot_syntax(tokens: &[Token<'_>], at: usize, found: &mut impl FnMut(&str, UseForm, Place)) {
    let Some(name) = tokens.word(at) else { return };
    let (next, place) = (tokens.text(at + 1), tokens[at].place());
    let setter = Property::default_setter(name);
    if next != "=" {
        found(name, UseForm::Dot, place);
        found(&format!("is{}", &setter["set".len()..setter.len() - 1]), UseForm::Dot, place);
    }
    if matches!(
        next,
        "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>=" | "++" | "--"
    ) {
        found(&setter, UseForm::Dot, place);
    }
}
