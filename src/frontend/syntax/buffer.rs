//! Lists of tokens whose memory is used again.
//!
//! Every unit makes and drops several long lists. The allocator would give each one memory that is not
//! in the processor's cache.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use super::Token;

const MAX_SPARES: usize = 32;
const MAX_SPARE_TOKENS: usize = 1 << 15;

thread_local! {
    static SPARES: RefCell<Vec<Vec<Token<'static>>>> = const { RefCell::new(Vec::new()) };
}

#[derive(Default)]
pub struct TokenBuffer<'s>(Vec<Token<'s>>);

impl<'s> TokenBuffer<'s> {
    /// An empty list, in the memory that this thread gave up last.
    pub fn spare() -> Self {
        Self(SPARES.with_borrow_mut(Vec::pop).unwrap_or_default())
    }

    /// A copy that takes no more memory than it needs, for a list that will be kept.
    pub fn copy_of(tokens: &[Token<'s>]) -> Self {
        Self(tokens.to_vec())
    }
}

impl Drop for TokenBuffer<'_> {
    fn drop(&mut self) {
        if (1..=MAX_SPARE_TOKENS).contains(&self.0.capacity()) {
            // Mapping the empty list changes its lifetime to `'static` and keeps its allocation.
            self.0.clear();
            let spare =
                std::mem::take(&mut self.0).into_iter().map(|token| token.with(token.kind, "")).collect();
            SPARES.with_borrow_mut(|spares| spares.extend((spares.len() < MAX_SPARES).then_some(spare)));
        }
    }
}

impl<'s> Deref for TokenBuffer<'s> {
    type Target = Vec<Token<'s>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for TokenBuffer<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
