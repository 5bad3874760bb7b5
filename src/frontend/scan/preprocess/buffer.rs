//! Lists of tokens whose memory is used again.
//!
//! Every unit makes and drops several long lists. The allocator would give each one memory that is not
//! in the processor's cache.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use crate::frontend::syntax::Token;

const MAX_SPARES: usize = 32;
const MAX_SPARE_TOKENS: usize = 1 << 15;

thread_local! {
    static SPARES: RefCell<Vec<Vec<Token<'static>>>> = const { RefCell::new(Vec::new()) };
}

#[derive(Default)]
pub struct Buffer<'s>(Vec<Token<'s>>);

impl<'s> Buffer<'s> {
    /// An empty list, in the memory that this thread gave up last.
    pub fn spare() -> Self {
        Self(SPARES.with_borrow_mut(Vec::pop).unwrap_or_default())
    }

    /// For a list that will be kept: it takes no more memory than it needs.
    pub fn copy_of(tokens: &[Token<'s>]) -> Self {
        Self(tokens.to_vec())
    }
}

impl Drop for Buffer<'_> {
    fn drop(&mut self) {
        if (1..=MAX_SPARE_TOKENS).contains(&self.0.capacity()) {
            // Collecting keeps the allocation, and the new list borrows nothing.
            self.0.clear();
            let spare =
                std::mem::take(&mut self.0).into_iter().map(|token| token.with(token.kind, "")).collect();
            SPARES.with_borrow_mut(|spares| spares.extend((spares.len() < MAX_SPARES).then_some(spare)));
        }
    }
}

impl<'s> Deref for Buffer<'s> {
    type Target = Vec<Token<'s>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Buffer<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
