//! Passes over bodies without lexing them. They are most of a source file, and few are ever needed.

use super::lexer::{Text, next_token};
use super::literal::{comment_end, quoted_end};
use super::window::{WIDE, Window, equal};
use super::{Limit, MAX_BRACKET_DEPTH, MAX_TOKENS, Token, TokenKind};

/// Appends the tokens of stretches that follow one another. Braces that close in the same stretch become
/// one [`TokenKind::Group`], unless they are a namespace's. A body that directives cut into several keeps its
/// braces, with [`TokenKind::Stretch`] between them.
pub fn lex_grouped<'s>(texts: &[Text<'s>], tokens: &mut Vec<Token<'s>>) -> Result<(), Limit> {
    // The braces that are open while a partner is searched for.
    let mut open: Vec<usize> = Vec::new();
    // The braces of this stretch that do not close in it, last first. Their partners are not sought again.
    let mut unclosed: Vec<usize> = Vec::new();
    // A failed search has read the rest of the file. Allowing only one keeps the pass linear.
    let mut may_close_later = true;
    let (mut index, mut at) = (0, 0);
    'stretches: while let Some(text) = texts.get(index) {
        let bytes = text.text.as_bytes();
        index += 1;
        at = text.lex_plain(at, tokens);
        while let Some((mut kind, mut range)) = next_token(bytes, at) {
            if kind == TokenKind::Punct(b'{')
                && unclosed.pop_if(|brace| *brace == range.start).is_none()
                && !opens_namespace(tokens)
            {
                open.clear();
                if let Some(end) = closing_brace(bytes, range.end, &mut open)? {
                    (kind, range.end) = (TokenKind::Group, end + 1);
                } else {
                    unclosed = open.iter().rev().copied().collect();
                    let is_body = may_close_later && opens_body(tokens);
                    if is_body && let Some((count, end)) = closing_later(&texts[index..], &mut open)? {
                        tokens.push(text.token(kind, range.clone(), at));
                        tokens.push(stretch(text.slice(range.end..bytes.len())));
                        tokens.extend(texts[index..index + count].iter().copied().map(stretch));
                        tokens.push(stretch(texts[index + count].slice(0..end)));
                        unclosed.clear();
                        (index, at) = (index + count, end);
                        continue 'stretches;
                    }
                    may_close_later &= !is_body;
                }
            }
            if tokens.len() >= MAX_TOKENS {
                return Err(Limit::Tokens);
            }
            tokens.push(text.token(kind, range.clone(), at));
            at = text.lex_plain(range.end, tokens);
        }
        at = 0;
    }
    Ok(())
}

fn stretch(text: Text<'_>) -> Token<'_> {
    text.token(TokenKind::Stretch, 0..text.text.len(), 0)
}

/// Whether the head of a method or a function comes last, rather than that of a class or a value.
fn opens_body(tokens: &[Token<'_>]) -> bool {
    const LONGEST_HEAD: usize = 256;
    let is_in_head =
        |token: &&Token<'_>| !matches!(token.kind, TokenKind::Group | TokenKind::Punct(b';' | b'{' | b'}'));
    let length = tokens.iter().rev().take(LONGEST_HEAD).take_while(is_in_head).count();
    let head = &tokens[tokens.len() - length..];
    let (Some(first), Some(last)) = (head.first(), head.last()) else { return false };
    (first.is(b'-') || first.is(b'+') || last.is(b')'))
        && length < LONGEST_HEAD
        && !head.iter().any(|token| matches!(token.text, "@" | "=" | "class" | "struct" | "union"))
}

/// Whether `namespace a::b` or `extern "C"` comes last: what their braces hold is at file scope.
fn opens_namespace(tokens: &[Token<'_>]) -> bool {
    match tokens {
        [.., keyword, language] if language.kind == TokenKind::String => keyword.text == "extern",
        _ => {
            let name = tokens
                .iter()
                .rev()
                .take(16)
                .take_while(|token| token.kind == TokenKind::Word || token.text == "::");
            name.into_iter().any(|token| token.text == "namespace")
        }
    }
}

/// The first `}` from `at` that closes none of the braces in `open`, which is updated on the way.
fn closing_brace(bytes: &[u8], mut at: usize, open: &mut Vec<usize>) -> Result<Option<usize>, Limit> {
    while at < bytes.len() {
        let (window, base) = (Window::<WIDE>::at(bytes, at), at);
        let mut marks = window.mask(|it| {
            equal(it, b'{') | equal(it, b'}') | equal(it, b'"') | equal(it, b'\'') | equal(it, b'/')
        });
        at += WIDE;
        while marks != 0 {
            let found = base + marks.trailing_zeros() as usize;
            marks &= marks - 1;
            match bytes[found] {
                b'{' if open.len() >= MAX_BRACKET_DEPTH => return Err(Limit::BracketDepth),
                b'{' => open.push(found),
                b'}' if open.pop().is_none() => return Ok(Some(found)),
                b'}' => {}
                b'/' => (at, marks) = (comment_end(bytes, found).unwrap_or(found + 1), 0),
                _ => (at, marks) = (quoted_end(bytes, found), 0),
            }
        }
    }
    Ok(None)
}

/// Continues [`closing_brace`] through `texts`, and gives the index of the text and the offset in it.
fn closing_later(texts: &[Text<'_>], open: &mut Vec<usize>) -> Result<Option<(usize, usize)>, Limit> {
    for (index, text) in texts.iter().enumerate() {
        if let Some(end) = closing_brace(text.text.as_bytes(), 0, open)? {
            return Ok(Some((index, end)));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Sources;

    /// Each `#` stands for a directive.
    fn grouped(text: &str) -> Vec<&str> {
        let file = Sources::new("/".into()).id("/a.m".as_ref());
        let mut tokens = Vec::new();
        let texts: Vec<_> = text.split('#').map(|text| Text { text, file, offset: 0, version: 0 }).collect();
        lex_grouped(&texts, &mut tokens).unwrap();
        tokens.iter().map(|token| token.text).collect()
    }

    #[test]
    fn literals_and_comments_hide_braces() {
        let body = r#"{ '}'; "\"}"; /* } */ R"x(")})x"; 1'000; // }
        }"#;
        assert_eq!(grouped(&format!("f() {body} g")), ["f", "(", ")", body, "g"]);
    }

    #[test]
    fn an_unclosed_brace_stays_a_token() {
        assert_eq!(grouped("{ a { b } { c"), ["{", "a", "{ b }", "{", "c"]);
    }

    #[test]
    fn only_bodies_are_passed_over_across_directives() {
        assert_eq!(
            grouped("f() { a {#b#} c } g {}"),
            ["f", "(", ")", "{", " a {", "b", "} c ", "}", "g", "{}"]
        );
        assert_eq!(grouped("@interface A () {#a; }")[5..], ["{", "a", ";", "}"]);
        assert_eq!(grouped("f() { a#b")[3..], ["{", "a", "b"]);
    }

    #[test]
    fn namespaces_are_entered() {
        assert_eq!(grouped("namespace a::b { f {} }"), ["namespace", "a", "::", "b", "{", "f", "{}", "}"]);
    }
}
