//! Splits Ruby into tokens. As in Ruby, what precedes `/`, `%` and `<<` decides what they start.

use super::strings::{self, Piece, Quoting};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TokenKind<'t> {
    /// A name or a keyword.
    Word(&'t str),
    /// `key:` in a hash or among arguments.
    Label(&'t str),
    Number(i64),
    /// A string, a symbol, or a number with a fraction.
    Text(Vec<Piece<'t>>),
    /// `%w[…]`.
    Words(Vec<&'t str>),
    Regex(Vec<Piece<'t>>),
    Command(Vec<Piece<'t>>),
    Sign(&'t str),
    LineEnd,
    End,
}

#[derive(Clone, Debug)]
pub struct Token<'t> {
    pub kind: TokenKind<'t>,
    pub offset: usize,
    pub follows_space: bool,
}

/// Longer signs come before their prefixes.
const SIGNS: [&str; 32] = [
    "**=", "<=>", "===", "...", "<<=", ">>=", "&&=", "||=", "&.", "**", "==", "!=", ">=", "<=", "&&", "||",
    "<<", ">>", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "=~", "!~", "..", "::", "->", "=>",
];

/// The keywords after which a value starts, rather than an operator.
const OPENING_KEYWORDS: [&str; 14] = [
    "and", "case", "do", "else", "elsif", "if", "not", "or", "return", "then", "unless", "until", "when",
    "while",
];

/// The last token is always [`TokenKind::End`].
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut lexer = Lexer { text, rest: text, tokens: Vec::new(), heredocs: Vec::new() };
    lexer.skip_block_comments();
    loop {
        let follows_space = lexer.skip_space();
        let offset = lexer.offset();
        let Some(first) = lexer.rest.chars().next() else { break };
        if let Some(kind) = lexer.token(first, follows_space) {
            lexer.tokens.push(Token { kind, offset, follows_space });
        }
    }
    lexer.tokens.push(Token { kind: TokenKind::End, offset: text.len(), follows_space: true });
    lexer.tokens
}

struct Lexer<'t> {
    text: &'t str,
    rest: &'t str,
    tokens: Vec<Token<'t>>,
    /// The heredocs whose bodies start on the next line.
    heredocs: Vec<Heredoc<'t>>,
}

struct Heredoc<'t> {
    token: usize,
    closing_word: &'t str,
    quoting: Quoting,
}

impl<'t> Lexer<'t> {
    fn token(&mut self, first: char, follows_space: bool) -> Option<TokenKind<'t>> {
        let after = &self.rest[first.len_utf8()..];
        let starts_value = self.expects_value() || (follows_space && self.may_be_argument(after));
        let literal = match first {
            '\n' => return self.line_end(),
            ';' => Some((TokenKind::LineEnd, after)),
            '"' | '\'' => Some(self.string(first, after)),
            '`' if self.previous() == Some(&TokenKind::Word("def")) => None,
            '`' => Some(strings::delimited(after, first, Quoting::Double, TokenKind::Command)),
            '/' if starts_value => Some(regex(after, first)),
            '%' if starts_value => percent_literal(after),
            '<' if starts_value => self.heredoc(after),
            ':' if !after.starts_with(':') => symbol(after),
            '0'..='9' => Some(number(self.rest)),
            _ if is_word_start(first) => Some(self.word_or_label()),
            _ => None,
        };
        let (kind, rest) = literal.unwrap_or_else(|| {
            let long = SIGNS.iter().find(|sign| self.rest.starts_with(**sign));
            let (sign, rest) = self.rest.split_at(long.map_or(first.len_utf8(), |sign| sign.len()));
            (TokenKind::Sign(sign), rest)
        });
        self.rest = rest;
        Some(kind)
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn previous(&self) -> Option<&TokenKind<'t>> {
        self.tokens.last().map(|token| &token.kind)
    }

    fn expects_value(&self) -> bool {
        match self.previous() {
            None | Some(TokenKind::LineEnd | TokenKind::Label(_)) => true,
            Some(TokenKind::Sign(sign)) => !matches!(*sign, ")" | "]" | "}" | "."),
            Some(TokenKind::Word(word)) => OPENING_KEYWORDS.contains(word),
            Some(_) => false,
        }
    }

    /// `puts /a/` passes a value, while `count / 2` and `count /= 2` compute.
    fn may_be_argument(&self, after: &str) -> bool {
        matches!(self.previous(), Some(TokenKind::Word(_))) && !after.starts_with([' ', '='])
    }

    /// Skips blanks, a comment and escaped line ends, and tells whether there were any.
    fn skip_space(&mut self) -> bool {
        let start = self.offset();
        loop {
            self.rest = self.rest.trim_start_matches(|it: char| it != '\n' && it.is_whitespace());
            match self.rest.strip_prefix("\\\n") {
                Some(rest) => self.rest = rest,
                None => break,
            }
        }
        if self.rest.starts_with('#') {
            self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
        }
        self.offset() > start
    }

    fn skip_block_comments(&mut self) {
        while self.rest.starts_with("=begin") {
            let closing_line = self.rest.split_once("\n=end").map_or("", |(_, rest)| rest);
            self.rest = closing_line.split_once('\n').map_or("", |(_, rest)| rest);
        }
        if self.rest.starts_with("__END__") {
            self.rest = "";
        }
    }

    /// Passes blank lines too. A line that starts with `.method` continues the one before it.
    fn line_end(&mut self) -> Option<TokenKind<'t>> {
        while let Some(rest) = self.rest.strip_prefix('\n') {
            self.rest = rest;
            self.read_heredoc_bodies();
            self.skip_block_comments();
            self.skip_space();
        }
        let continues =
            self.rest.starts_with("&.") || (self.rest.starts_with('.') && !self.rest.starts_with(".."));
        (!continues).then_some(TokenKind::LineEnd)
    }

    fn heredoc(&mut self, after: &'t str) -> Option<(TokenKind<'t>, &'t str)> {
        let opening = after.strip_prefix('<')?;
        let opening = opening.strip_prefix(['-', '~']).unwrap_or(opening);
        let (closing_word, rest) = match opening.chars().next()? {
            quote @ ('"' | '\'') if after[1..].starts_with(['-', '~']) || self.expects_value() => {
                opening[1..].split_once(quote)?
            }
            first
                if first.is_ascii_uppercase()
                    || (first.is_alphabetic() && after[1..].starts_with(['-', '~'])) =>
            {
                word(opening)
            }
            _ => return None,
        };
        let quoting = if opening.starts_with('\'') { Quoting::Single } else { Quoting::Double };
        self.heredocs.push(Heredoc { token: self.tokens.len(), closing_word, quoting });
        Some((TokenKind::Text(Vec::new()), rest))
    }

    fn read_heredoc_bodies(&mut self) {
        for Heredoc { token, closing_word, quoting } in std::mem::take(&mut self.heredocs) {
            let lines = self.rest.split_inclusive('\n').take_while(|line| line.trim() != closing_word);
            let (body, closing_line) = self.rest.split_at(lines.map(str::len).sum());
            self.tokens[token].kind = TokenKind::Text(strings::pieces(body, quoting));
            self.rest = closing_line.split_once('\n').map_or("", |(_, rest)| rest);
        }
    }

    fn string(&self, quote: char, after: &'t str) -> (TokenKind<'t>, &'t str) {
        let quoting = if quote == '"' { Quoting::Double } else { Quoting::Single };
        let (body, rest) = strings::split_at_close(after, quote, quoting);
        let starts_entry =
            matches!(self.previous(), Some(TokenKind::Sign("{" | "," | "(") | TokenKind::LineEnd));
        match label_end(rest).filter(|_| starts_entry) {
            Some(rest) => (TokenKind::Label(body), rest),
            None => (TokenKind::Text(strings::pieces(body, quoting)), rest),
        }
    }

    fn word_or_label(&self) -> (TokenKind<'t>, &'t str) {
        let (name, rest) = word(self.rest);
        let may_be_label = !matches!(self.previous(), Some(TokenKind::Sign("?" | ".")));
        match label_end(rest).filter(|_| may_be_label) {
            Some(rest) => (TokenKind::Label(name), rest),
            None => (TokenKind::Word(name), rest),
        }
    }
}

fn label_end(text: &str) -> Option<&str> {
    text.strip_prefix(':').filter(|rest| !rest.starts_with(':'))
}

fn is_word_start(character: char) -> bool {
    character.is_alphabetic() || matches!(character, '_' | '@' | '$')
}

/// Splits after a name, with its `?` or `!`. Globals such as `$?` are names too.
fn word(text: &str) -> (&str, &str) {
    let end = text.find(|it: char| !is_word_start(it) && !it.is_ascii_digit()).unwrap_or(text.len());
    let (name, rest) = text.split_at(end);
    let has_suffix = match name {
        "$" => rest.starts_with(|it: char| it.is_ascii_punctuation()),
        _ => rest.starts_with(['?', '!']) && (!rest[1..].starts_with('=') || rest[1..].starts_with("=>")),
    };
    text.split_at(end + usize::from(has_suffix))
}

fn symbol(after: &str) -> Option<(TokenKind<'_>, &str)> {
    let (name, rest) = match after.chars().next()? {
        quote @ ('"' | '\'') => {
            return Some(strings::delimited(&after[1..], quote, Quoting::Double, TokenKind::Text));
        }
        first if is_word_start(first) => {
            let (name, rest) = word(after);
            let is_setter = rest.starts_with('=') && !rest[1..].starts_with(['>', '=', '~']);
            after.split_at(name.len() + usize::from(is_setter))
        }
        _ => {
            let operator = ["[]=", "[]", "<=>", "==", "<<", "+", "*", "&", "|"]
                .iter()
                .find(|it| after.starts_with(**it))?;
            after.split_at(operator.len())
        }
    };
    Some((TokenKind::Text(vec![Piece::Literal(name.to_owned())]), rest))
}

/// A fraction stays text, since in a podspec it is a version.
fn number(text: &str) -> (TokenKind<'_>, &str) {
    let digits =
        |text: &str| text.find(|it: char| !it.is_ascii_alphanumeric() && it != '_').unwrap_or(text.len());
    let mut end = digits(text);
    if let Some(fraction) = text[end..].strip_prefix('.')
        && fraction.starts_with(|it: char| it.is_ascii_digit())
    {
        end += 1 + digits(fraction);
    }
    let (written, rest) = text.split_at(end);
    let as_text = |_| TokenKind::Text(vec![Piece::Literal(written.to_owned())]);
    (written.replace('_', "").parse().map_or_else(as_text, TokenKind::Number), rest)
}

fn regex(after: &str, open: char) -> (TokenKind<'_>, &str) {
    let (body, rest) = strings::split_at_close(after, open, Quoting::Regex);
    let (flags, rest) = rest.split_at(rest.find(|it: char| !it.is_ascii_lowercase()).unwrap_or(rest.len()));
    // Ruby's `^` and `$` always match at line ends.
    let flags: String = flags.chars().filter(|flag| matches!(flag, 'i' | 'x')).chain(['m']).collect();
    let mut pieces = vec![Piece::Literal(format!("(?{flags})"))];
    pieces.extend(strings::pieces(body, Quoting::Regex));
    (TokenKind::Regex(pieces), rest)
}

fn percent_literal(after: &str) -> Option<(TokenKind<'_>, &str)> {
    let opening = after.strip_prefix(['w', 'W', 'i', 'I', 'q', 'Q', 'r', 'x']).unwrap_or(after);
    let open = opening.chars().next().filter(|it| it.is_ascii_punctuation() && *it != '=')?;
    let body = &opening[1..];
    Some(match after.chars().next()? {
        'w' | 'W' | 'i' | 'I' => {
            let (words, rest) = strings::split_at_close(body, open, Quoting::Single);
            (TokenKind::Words(words.split_whitespace().collect()), rest)
        }
        'r' => regex(body, open),
        'x' => strings::delimited(body, open, Quoting::Double, TokenKind::Command),
        'q' => strings::delimited(body, open, Quoting::Single, TokenKind::Text),
        _ => strings::delimited(body, open, Quoting::Double, TokenKind::Text),
    })
}
