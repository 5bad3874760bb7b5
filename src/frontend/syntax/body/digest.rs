//! A hash of a body that is the same for different spellings of the same code.
//!
//! It ignores layout, comments, trailing commas, the names of variables, dot syntax against brackets, and the usual ways to
//! read or change one field of a frame.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use rustc_hash::FxBuildHasher;

use crate::frontend::syntax::{Token, TokenKind, Tokens};
use crate::model::Variable;
use crate::model::body::Statement;

/// Longer bodies are seldom written twice, so their variables keep their names past this many.
const MAX_VARIABLES: usize = 32;

/// The digest is never 0, which stands for an unknown body.
pub fn digest(tokens: &[Token<'_>], parameters: &[Variable], statements: &[Statement]) -> u64 {
    let locals = statements.iter().filter_map(|statement| match statement {
        Statement::Declare { variable, .. } => Some(variable),
        _ => None,
    });
    let variables: Vec<&str> =
        parameters.iter().chain(locals).take(MAX_VARIABLES).map(|it| &*it.name).collect();
    let mut words = plain_words(tokens, &variables);
    words.retain(|word| !word.is_empty());
    FxBuildHasher.hash_one(with_plain_geometry(words.join(" "))) | 1
}

/// A bracket that is still open.
struct Bracket {
    start: usize,
    /// Where the keywords of a message stand.
    keywords: Vec<usize>,
}

/// The usual spelling of each token. One that the usual spelling lacks is empty.
fn plain_words<'t>(tokens: &[Token<'t>], variables: &[&str]) -> Vec<Cow<'t, str>> {
    let mut words: Vec<Cow<'t, str>> = Vec::with_capacity(tokens.len());
    let mut open: Vec<Bracket> = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let before = at.wrapping_sub(1);
        let message = open.last_mut().filter(|bracket| tokens.is(bracket.start, b'['));
        let follows_value = tokens.kind(before).nesting() < 0
            || matches!(tokens.kind(before), TokenKind::Word | TokenKind::Number | TokenKind::String);
        let is_keyword =
            token.kind == TokenKind::Word && follows_value && matches!(tokens.text(at + 1), ":" | "]");
        let variable = variables.iter().position(|name| *name == token.text);
        words.push(match (message, variable) {
            (Some(message), _) if is_keyword => {
                message.keywords.push(at);
                token.text.into()
            }
            (_, Some(number)) if !matches!(tokens.text(before), "." | "->") => format!("${number}").into(),
            _ if token.is(b',') && matches!(tokens.text(at + 1), "}" | "]") => "".into(),
            _ => plain_constant(token),
        });
        match token.kind.nesting() {
            1 => open.push(Bracket { start: at, keywords: Vec::new() }),
            -1 => open.pop().iter().for_each(|bracket| rewrite_brackets(tokens, bracket, &mut words)),
            _ => {}
        }
    }
    words
}

fn plain_constant<'t>(token: &Token<'t>) -> Cow<'t, str> {
    match token.text {
        "Nil" | "NULL" | "nullptr" => "nil",
        "true" | "TRUE" => "YES",
        "false" | "FALSE" => "NO",
        number
            if token.kind == TokenKind::Number
                && number.contains('.')
                && !number.contains(['e', 'E', 'x', 'X']) =>
        {
            number.trim_end_matches(['f', 'F']).trim_end_matches('0')
        }
        other => other,
    }
    .into()
}

/// Writes a getter or setter with dot syntax, and drops the braces around one simple statement. The last of
/// `words` is the closing bracket.
fn rewrite_brackets(tokens: &[Token<'_>], bracket: &Bracket, words: &mut [Cow<'_, str>]) {
    let (start, end) = (bracket.start, words.len() - 1);
    let is_path = |words: &[Cow<'_, str>]| {
        words
            .iter()
            .flat_map(|word| word.chars())
            .all(|letter| letter.is_alphanumeric() || "_$. ".contains(letter))
    };
    match bracket.keywords[..] {
        [keyword] if is_path(&words[start + 1..keyword]) => match tokens.text(keyword).strip_prefix("set") {
            _ if keyword + 1 == end => words[keyword] = format!(". {}", words[keyword]).into(),
            Some(name) if name.starts_with(|letter: char| letter.is_ascii_uppercase()) => {
                words[keyword] = format!(". {}{}", name[..1].to_ascii_lowercase(), &name[1..]).into();
                words[keyword + 1] = "=".into();
            }
            _ => return,
        },
        [] if tokens.is(start, b'{') && matches!(tokens.text(start.wrapping_sub(1)), ")" | "else") => {
            let first_stop = (start + 1..end).find(|at| matches!(tokens.text(*at), ";" | "{" | "if"));
            if first_stop != Some(end - 1) {
                return;
            }
        }
        _ => return,
    }
    (words[start], words[end]) = ("".into(), "".into());
}

/// Many libraries add the same accessors for a view's frame, each in its own words.
fn with_plain_geometry(text: String) -> String {
    static SYNONYMS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
        include_str!("../../../../rules/synonyms.txt")
            .lines()
            .filter_map(|line| line.split_once("  =>  "))
            .collect()
    });
    if !text.contains("CG") {
        return text;
    }
    SYNONYMS.iter().fold(
        text,
        |text, (other, usual)| if text.contains(other) { text.replace(other, usual) } else { text },
    )
}
