//! Tokens, which borrow their text, and the small questions that parsers ask of a list of them.

use std::ops::Range;

use crate::source::{FileId, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    String,
    Character,
    Punct(u8),
    /// Punctuation of two or three characters.
    Operator,
    /// Balanced braces and all between them, not yet lexed.
    Group,
    /// The part of a body that lies between two directives, not yet lexed.
    Stretch,
    /// Stands after a macro's replacement while that is rescanned, and past the end of a list.
    End,
}

impl TokenKind {
    /// The change in bracket depth: 1 for an opening bracket, -1 for a closing one, else 0.
    #[inline(always)]
    pub fn nesting(self) -> isize {
        const BY_BYTE: [i8; 256] = {
            let mut table = [0; 256];
            (table[b'(' as usize], table[b'[' as usize], table[b'{' as usize]) = (1, 1, 1);
            (table[b')' as usize], table[b']' as usize], table[b'}' as usize]) = (-1, -1, -1);
            table
        };
        BY_BYTE[usize::from(if let Self::Punct(byte) = self { byte } else { 0 })].into()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'s> {
    pub text: &'s str,
    pub kind: TokenKind,
    /// Where the token was written or, if a macro made it, where the macro was used.
    pub file: FileId,
    pub offset: u32,
    /// How many macro definitions precede the token in its unit.
    pub version: u32,
    pub follows_space: bool,
    pub expansion: Expansion,
}

/// What macros have done to a token. It is one byte, which keeps a token at 32.
#[derive(Clone, Copy, Debug, Default)]
pub struct Expansion(u8);

impl Expansion {
    const FROZEN: u8 = 0x80;
    /// The bits for the length of the name that a made token stands in place of. Any other token has 0.
    const NAME_LENGTH: u8 = !Self::FROZEN;

    /// Whether the token named a macro inside that macro's own expansion, so that it is never expanded.
    pub fn is_frozen(self) -> bool {
        self.0 & Self::FROZEN != 0
    }

    pub fn freeze(&mut self) {
        self.0 |= Self::FROZEN;
    }
}

impl<'s> Token<'s> {
    /// The token's own text or, if a macro made it, the macro's name.
    pub fn place(&self) -> Place {
        Place::span(self.file, self.offset as usize..self.offset as usize + self.written_length())
    }

    fn written_length(&self) -> usize {
        match self.expansion.0 & Expansion::NAME_LENGTH {
            0 if self.is_unlexed() => 1,
            0 => self.text.len(),
            length => length.into(),
        }
    }

    /// The place from this token to `last`. What a macro starts is placed at the macro's name alone.
    pub fn through(&self, last: &Self) -> Place {
        let is_made = self.expansion.0 & Expansion::NAME_LENGTH != 0;
        if is_made { self.place() } else { self.place().through(last.place()) }
    }

    pub fn is(&self, punct: u8) -> bool {
        self.kind == TokenKind::Punct(punct)
    }

    pub fn is_unlexed(&self) -> bool {
        matches!(self.kind, TokenKind::Group | TokenKind::Stretch)
    }

    pub fn word(&self) -> Option<&'s str> {
        (self.kind == TokenKind::Word).then_some(self.text)
    }

    pub fn with(self, kind: TokenKind, text: &str) -> Token<'_> {
        let Self { file, offset, version, follows_space, .. } = self;
        let expansion = Expansion(self.written_length().min(Expansion::NAME_LENGTH.into()) as u8);
        Token { text, kind, file, offset, version, follows_space, expansion }
    }
}

/// Lookups that never go out of bounds: past the end there is only [`TokenKind::End`].
pub trait Tokens<'s> {
    fn kind(&self, index: usize) -> TokenKind;
    fn text(&self, index: usize) -> &'s str;

    /// The place of some tokens, the first of which must exist.
    fn place(&self, range: Range<usize>) -> Place;

    fn is(&self, index: usize, punct: u8) -> bool {
        self.kind(index) == TokenKind::Punct(punct)
    }

    fn word(&self, index: usize) -> Option<&'s str> {
        (self.kind(index) == TokenKind::Word).then(|| self.text(index))
    }

    /// The word after an `@`.
    fn directive(&self, index: usize) -> Option<&'s str> {
        if self.is(index, b'@') { self.word(index + 1) } else { None }
    }

    /// What lies between the bracket at `open` and its partner. An `@end` closes all brackets, so
    /// one missing bracket cannot swallow the next class.
    fn inside(&self, open: usize) -> Range<usize> {
        let (mut depth, mut index) = (0, open);
        loop {
            let kind = self.kind(index);
            depth += kind.nesting();
            // `&` and `|` make the three tests one branch, since the next token cannot be predicted.
            let may_end = (depth <= 0) & (kind.nesting() < 0)
                | (kind == TokenKind::End)
                | (kind == TokenKind::Punct(b'@'));
            if may_end && (kind != TokenKind::Punct(b'@') || self.text(index + 1) == "end") {
                break;
            }
            index += 1;
        }
        (open + 1).min(index)..index
    }

    /// The index after the token at `index` or, if that opens a bracket, after its partner.
    #[inline]
    fn skip(&self, index: usize) -> usize {
        if self.kind(index).nesting() <= 0 {
            return index + 1;
        }
        let end = self.inside(index).end;
        end + usize::from(self.kind(end).nesting() < 0)
    }

    /// The index after the `>` that closes the `<` at `open`, if only types lie between them.
    fn skip_angles(&self, open: usize) -> Option<usize> {
        /// The most tokens to search. The bound keeps a long run of comparisons linear.
        const REACH: usize = 400;
        let mut depth = 0_i32;
        for index in open..open + REACH {
            match (self.kind(index), self.text(index)) {
                (TokenKind::Punct(b'<'), _) => depth += 1,
                (TokenKind::Punct(b'>'), _) => depth -= 1,
                (TokenKind::Operator, ">>") => depth -= 2,
                (
                    TokenKind::Word
                    | TokenKind::Number
                    | TokenKind::Punct(b'*' | b'&' | b',' | b':' | b'^' | b'(' | b')'),
                    _,
                )
                | (TokenKind::Operator, "::" | "...") => {}
                (TokenKind::Operator, "&&") if matches!(self.text(index + 1), ")" | "," | ">" | "...") => {}
                _ => return None,
            }
            if depth <= 0 {
                return Some(index + 1);
            }
        }
        None
    }

    /// Cuts a range at the commas that no bracket encloses.
    fn split_commas(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut next = range.start;
        std::iter::from_fn(move || {
            let (start, mut end) = (next, next);
            while end < range.end && !self.is(end, b',') {
                let angles = if self.is(end, b'<') { self.skip_angles(end) } else { None };
                end = angles.unwrap_or_else(|| self.skip(end));
            }
            next = end + 1;
            (start < range.end).then_some(start..end.min(range.end))
        })
    }
}

impl<'s> Tokens<'s> for [Token<'s>] {
    fn kind(&self, index: usize) -> TokenKind {
        self.get(index).map_or(TokenKind::End, |token| token.kind)
    }

    fn text(&self, index: usize) -> &'s str {
        self.get(index).map_or("", |token| token.text)
    }

    fn place(&self, range: Range<usize>) -> Place {
        self[range.start].through(&self[range.end.clamp(range.start + 1, self.len()) - 1])
    }
}
