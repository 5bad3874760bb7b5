//! Splits Ruby into tokens, well enough to find its literals.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token<'t> {
    Word(&'t str),
    /// A string, symbol or number. A template may hold `#{…}`.
    Text {
        raw: &'t str,
        is_template: bool,
    },
    /// `%w[…]`.
    Words(&'t str),
    /// `key:` in a hash or in arguments.
    Label(&'t str),
    Sign(&'t str),
    /// A regular expression or a shell command.
    Opaque,
    LineEnd,
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = text;
    // The heredocs whose bodies start on the next line: the index of each token, and its closing word.
    let mut heredocs: Vec<(usize, &str)> = Vec::new();
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let follows_value =
            matches!(tokens.last(), Some(Token::Word(_) | Token::Text { .. } | Token::Sign(")" | "]" | "}")));
        let (token, next) = match first {
            '\n' => {
                rest = after;
                for (index, end) in heredocs.drain(..) {
                    let lines = rest.split_inclusive('\n').take_while(|line| line.trim() != end);
                    let (raw, closing) = rest.split_at(lines.map(str::len).sum());
                    tokens[index] = Token::Text { raw, is_template: true };
                    rest = closing.split_once('\n').map_or("", |(_, rest)| rest);
                }
                if rest.starts_with("=begin") {
                    rest = rest.split_once("\n=end").map_or("", |(_, rest)| rest);
                }
                (Some(Token::LineEnd), rest)
            }
            ';' => (Some(Token::LineEnd), after),
            '#' => (None, after.find('\n').map_or("", |end| &after[end..])),
            '\\' => (None, after.strip_prefix('\n').unwrap_or(after)),
            _ if first.is_whitespace() => (None, after),
            '"' | '\'' => {
                let (raw, next) = quoted(after, first);
                match next
                    .strip_prefix(": ")
                    .filter(|_| matches!(tokens.last(), Some(Token::Sign("{" | ",") | Token::LineEnd)))
                {
                    Some(next) => (Some(Token::Label(raw)), next),
                    None => (Some(Token::Text { raw, is_template: first == '"' }), next),
                }
            }
            '`' => (Some(Token::Opaque), quoted(after, first).1),
            '/' if !follows_value => (Some(Token::Opaque), quoted(after, first).1),
            '%' if percent_literal(after).is_some() => {
                percent_literal(after).map_or((None, after), |(it, next)| (Some(it), next))
            }
            ':' if after.starts_with(is_word_start) => {
                let (raw, next) = word(after);
                (Some(Token::Text { raw, is_template: false }), next)
            }
            '<' if heredoc_end(after).is_some() => {
                let (end, next) = heredoc_end(after).unwrap_or_default();
                heredocs.push((tokens.len(), end));
                (Some(Token::Opaque), next)
            }
            '0'..='9' => {
                let (raw, next) = rest
                    .split_at(rest.find(|it: char| !it.is_ascii_digit() && it != '.').unwrap_or(rest.len()));
                (Some(Token::Text { raw, is_template: false }), next)
            }
            _ if is_word_start(first) => match word(rest) {
                (name, next) if next.starts_with(':') && !next.starts_with("::") => {
                    (Some(Token::Label(name)), &next[1..])
                }
                (name, next) => (Some(Token::Word(name)), next),
            },
            _ => {
                let long = ["||=", "=>", "==", "!=", "=~", "+=", "<<", "&&", "||", "::", "<=", ">="];
                let length = long
                    .iter()
                    .find(|sign| rest.starts_with(**sign))
                    .map_or(first.len_utf8(), |sign| sign.len());
                (Some(Token::Sign(&rest[..length])), &rest[length..])
            }
        };
        tokens.extend(token);
        rest = next;
    }
    tokens
}

fn is_word_start(character: char) -> bool {
    character.is_alphabetic() || matches!(character, '_' | '@' | '$')
}

fn word(text: &str) -> (&str, &str) {
    let end = text.find(|it: char| !is_word_start(it) && !it.is_ascii_digit()).unwrap_or(text.len());
    let has_suffix = text[end..].starts_with(['?', '!']) && !text[end..].starts_with("!=");
    text.split_at(end + usize::from(has_suffix))
}

/// Splits after the closing quote. Quotes inside `#{…}` close nothing.
fn quoted(text: &str, close: char) -> (&str, &str) {
    let mut depth = 0usize;
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '{' if depth > 0 || (close != '\'' && text[..at].ends_with('#')) => depth += 1,
            '}' if depth > 0 => depth -= 1,
            _ if character == close && depth == 0 => return (&text[..at], &text[at + 1..]),
            _ => {}
        }
    }
    (text, "")
}

fn percent_literal(text: &str) -> Option<(Token<'_>, &str)> {
    let rest = text.strip_prefix(['w', 'W', 'i', 'q', 'Q', 'r']).unwrap_or(text);
    let close = [('(', ')'), ('[', ']'), ('{', '}')].iter().find(|(open, _)| rest.starts_with(*open))?.1;
    let mut depth = 0;
    let end = rest.find(|character| {
        depth += i32::from(rest.starts_with(character)) - i32::from(character == close);
        depth == 0
    });
    let (raw, next) = end.map_or((&rest[1..], ""), |end| (&rest[1..end], &rest[end + 1..]));
    let is_list = text.starts_with(['w', 'W', 'i']);
    Some((
        if is_list { Token::Words(raw) } else { Token::Text { raw, is_template: !text.starts_with('q') } },
        next,
    ))
}

/// The word that closes the heredoc which `<` and `text` open.
fn heredoc_end(text: &str) -> Option<(&str, &str)> {
    let rest = text.strip_prefix('<')?;
    let rest = rest.strip_prefix(['-', '~']).unwrap_or(rest);
    let (end, next) = word(rest.strip_prefix(['"', '\'']).unwrap_or(rest));
    let is_heredoc = end.starts_with(|it: char| it.is_ascii_uppercase())
        || (!end.is_empty() && text[1..].starts_with(['-', '~']));
    is_heredoc.then(|| (end, next.strip_prefix(['"', '\'']).unwrap_or(next)))
}
