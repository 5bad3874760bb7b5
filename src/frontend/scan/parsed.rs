//! A header's interfaces, kept for the other units that see the same text through the same macros.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::parse::Interface;
use super::preprocess::{Lookups, Macros};
use crate::frontend::syntax::lexer::Text;

/// The first parse of each excerpt of one header, by where its text starts.
#[derive(Default)]
pub struct ParsedExcerpts(Mutex<FxHashMap<u32, Arc<Parsed>>>);

pub struct Parsed {
    /// The offset and length of each stretch of text that was in force.
    stretches: Vec<(u32, usize)>,
    lookups: Lookups,
    pub interfaces: Vec<Arc<Interface>>,
}

impl ParsedExcerpts {
    pub fn get(&self, texts: &[Text<'_>], macros: &Macros<'_>) -> Option<Arc<Parsed>> {
        let parsed = self.0.lock().get(&texts.first()?.offset)?.clone();
        let version_at =
            |offset| texts[texts.partition_point(|text| text.offset <= offset).saturating_sub(1)].version;
        (stretches(texts).eq(parsed.stretches.iter().copied()) && parsed.lookups.hold(macros, version_at))
            .then_some(parsed)
    }

    pub fn keep(&self, texts: &[Text<'_>], lookups: Lookups, interfaces: &[Arc<Interface>]) {
        let Some(first) = texts.first() else { return };
        let parsed = || {
            Arc::new(Parsed {
                stretches: stretches(texts).collect(),
                lookups,
                interfaces: interfaces.to_vec(),
            })
        };
        self.0.lock().entry(first.offset).or_insert_with(parsed);
    }
}

fn stretches(texts: &[Text<'_>]) -> impl Iterator<Item = (u32, usize)> {
    texts.iter().map(|text| (text.offset, text.text.len()))
}
