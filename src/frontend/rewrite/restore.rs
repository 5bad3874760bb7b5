//! Puts back in a body's tokens what the rewriter moved out of it: blocks and string literals.
//!
//! It also removes the numbers that the rewriter counts up through a file, so that two equal bodies
//! have equal digests.

use std::ops::Range;

use super::items::{GeneratedFunction, Items};
use crate::frontend::syntax::{Limit, MAX_BRACKET_DEPTH, MAX_TOKENS, Token, TokenKind, Tokens};

pub struct Restorer<'a, 's> {
    items: &'a Items<'a, 's>,
    /// How many tokens may still be copied for this file. It is limited because a block is copied for each use.
    budget: usize,
}

impl<'a, 's> Restorer<'a, 's> {
    pub fn new(items: &'a Items<'a, 's>) -> Self {
        Self { items, budget: MAX_TOKENS.min(items.tokens.len() * 8) }
    }

    pub fn restore(&mut self, range: Range<usize>) -> Result<Vec<Token<'s>>, Limit> {
        let mut restored = Vec::with_capacity(range.len());
        self.copy(range, &[], 0, &mut restored)?;
        Ok(restored)
    }

    /// Copies a range of tokens to `out`, restoring as it goes.
    /// `by_address` names the static variables that the block being copied reaches through a pointer.
    fn copy(
        &mut self,
        range: Range<usize>,
        by_address: &[&str],
        depth: usize,
        out: &mut Vec<Token<'s>>,
    ) -> Result<(), Limit> {
        if depth > MAX_BRACKET_DEPTH {
            return Err(Limit::BracketDepth);
        }
        self.spend(range.len())?;
        let tokens = &self.items.tokens[..range.end];
        let mut index = range.start;
        while let Some(token) = tokens.get(index) {
            let operand = tokens.text(index + 1);
            if token.is(b'&') {
                if let Some(literal) = self.string(operand) {
                    out.push(token.with(TokenKind::String, literal));
                    index += 2;
                    continue;
                }
                if let Some(block) = self.block(operand, index) {
                    let captures = if tokens.is(index + 2, b'(') {
                        index + 2..tokens.skip(index + 2)
                    } else {
                        index + 2..index + 2
                    };
                    index = captures.end;
                    self.copy_block(*token, block, &tokens[captures], depth, out)?;
                    continue;
                }
            }
            let is_parenthesized = tokens.is(index.wrapping_sub(1), b'(') && tokens.is(index + 2, b')');
            if !(token.is(b'*') && is_parenthesized && by_address.contains(&operand)) {
                out.push(Token { text: plain_word(token.text), ..*token });
            }
            index += 1;
        }
        Ok(())
    }

    /// Writes `^(parameters){statements}`.
    fn copy_block(
        &mut self,
        at: Token<'s>,
        block: &GeneratedFunction,
        captures: &[Token<'s>],
        depth: usize,
        out: &mut Vec<Token<'s>>,
    ) -> Result<(), Limit> {
        let tokens = self.items.tokens;
        let addresses = captures.windows(3).filter(|three| three[0].is(b',') && three[1].is(b'&'));
        let by_address: Vec<_> = addresses.map(|three| three[2].text).collect();
        // The first parameter is the block itself, and the first statements copy captures out of it.
        let mut parameters = block.signature.parameters.clone();
        parameters.start = parameters
            .clone()
            .find(|index| tokens.is(*index, b','))
            .map_or(parameters.end, |comma| comma + 1);
        let mut body = block.body.clone();
        while let Some(end) = body.clone().find(|index| tokens.is(*index, b';'))
            && tokens.text(end.wrapping_sub(3)) == "__cself"
        {
            body.start = end + 1;
        }

        self.spend(block.body.len() - body.len())?;

        let punct = |text: &'static str| at.with(TokenKind::Punct(text.as_bytes()[0]), text);
        out.extend([punct("^"), punct("(")]);
        self.copy(parameters, &[], depth + 1, out)?;
        out.extend([punct(")"), punct("{")]);
        self.copy(body, &by_address, depth + 1, out)?;
        out.push(punct("}"));
        Ok(())
    }

    fn spend(&mut self, tokens: usize) -> Result<(), Limit> {
        self.budget = self.budget.checked_sub(tokens).ok_or(Limit::Tokens)?;
        Ok(())
    }

    fn string(&self, symbol: &str) -> Option<&'s str> {
        let table = symbol.starts_with("__NSConstantStringImpl_").then(|| self.items.table(symbol))?.ok()?;
        table.iter().find(|token| token.kind == TokenKind::String).map(|token| token.text)
    }

    /// The function of the block that `symbol` constructs. Of several with one name, it is the nearest
    /// before its use.
    fn block(&self, symbol: &str, used_at: usize) -> Option<&'a GeneratedFunction> {
        let (owner, number) = symbol.strip_prefix("__")?.rsplit_once("_block_impl_")?;
        let nearest = |owner: &str| {
            let candidates = self.items.functions(&format!("__{owner}_block_func_{number}"));
            candidates[..candidates.partition_point(|candidate| candidate.body.end < used_at)].last()
        };
        nearest(owner).or_else(|| nearest(owner.strip_prefix("global_")?))
    }
}

fn plain_word(word: &str) -> &str {
    const NUMBERED: [&str; 3] = ["__break_label_", "__continue_label_", "__Stret"];
    match word {
        "objc_exception_throw" => "throw",
        // The SDK's macros expand `dispatch_once` to these names.
        "_dispatch_once" | "_dispatch_once_f" => &word[1..],
        "__null" => "nil",
        _ => NUMBERED.into_iter().find(|prefix| word.starts_with(prefix)).unwrap_or(word),
    }
}
