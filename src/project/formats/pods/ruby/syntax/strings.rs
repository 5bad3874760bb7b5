//! Finds the end of a quoted literal, and splits its body at `#{…}`.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece<'t> {
    Literal(String),
    /// What stands between `#{` and `}`.
    Code(&'t str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    /// No interpolation, and only quotes and backslashes are escaped.
    Single,
    Double,
    /// Interpolation, with escapes left to the regular expression.
    Regex,
}

/// Reads the literal that `open` started, and returns it with the text after it.
pub fn delimited<'t, T>(
    text: &'t str,
    open: char,
    quoting: Quoting,
    wrap: fn(Vec<Piece<'t>>) -> T,
) -> (T, &'t str) {
    let (body, rest) = split_at_close(text, open, quoting);
    (wrap(pieces(body, quoting)), rest)
}

/// Splits around the sign that closes `open`. Brackets nest, and nothing inside `#{…}` closes.
pub fn split_at_close(text: &str, open: char, quoting: Quoting) -> (&str, &str) {
    let pairs = [('(', ')'), ('[', ']'), ('{', '}'), ('<', '>')];
    let close = pairs.iter().find(|(it, _)| *it == open).map_or(open, |(_, close)| *close);
    let mut depth = 0usize;
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        let rest = characters.as_str();
        match character {
            '\\' => drop(characters.next()),
            '#' if quoting != Quoting::Single && rest.starts_with('{') => {
                characters = split_code(&rest[1..]).1.chars()
            }
            _ if character == close && depth == 0 => return (&text[..text.len() - rest.len() - 1], rest),
            _ if character == close => depth -= 1,
            _ if character == open => depth += 1,
            _ => {}
        }
    }
    (text, "")
}

/// Splits around the brace that ends an interpolation.
fn split_code(text: &str) -> (&str, &str) {
    let mut depth = 0usize;
    for (at, character) in text.char_indices() {
        match character {
            '{' => depth += 1,
            '}' if depth == 0 => return (&text[..at], &text[at + 1..]),
            '}' => depth -= 1,
            _ => {}
        }
    }
    (text, "")
}

pub fn pieces(body: &str, quoting: Quoting) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut literal = String::new();
    let mut characters = body.chars();
    while let Some(character) = characters.next() {
        let rest = characters.as_str();
        match (character, quoting) {
            ('\\', Quoting::Regex) => literal.extend([character].into_iter().chain(characters.next())),
            ('\\', Quoting::Single) if rest.starts_with(['\\', '\'']) => literal.extend(characters.next()),
            ('\\', Quoting::Double) => literal.extend(characters.next().and_then(unescaped)),
            ('#', Quoting::Double | Quoting::Regex) if rest.starts_with('{') => {
                let (code, rest) = split_code(&rest[1..]);
                pieces.extend([Piece::Literal(std::mem::take(&mut literal)), Piece::Code(code)]);
                characters = rest.chars();
            }
            _ => literal.push(character),
        }
    }
    pieces.push(Piece::Literal(literal));
    pieces
}

fn unescaped(character: char) -> Option<char> {
    match character {
        '\n' => None,
        'n' => Some('\n'),
        't' => Some('\t'),
        's' => Some(' '),
        _ => Some(character),
    }
}
