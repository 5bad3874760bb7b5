//! A header's interfaces, kept for the other units that see the same text through the same macros.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::outline::Lookups;
use super::per_file::PerFile;
use super::preprocess::Macros;
use crate::frontend::syntax::file_scope::Interface;
use crate::frontend::syntax::lexer::Text;

/// The first parse of each excerpt of each header, by the offset at which the excerpt starts.
#[derive(Default)]
pub struct InterfaceCache(PerFile<Mutex<FxHashMap<u32, Arc<CachedExcerpt>>>>);

pub struct CachedExcerpt {
    /// The offset and length of each stretch of text that was in force.
    stretches: Vec<(u32, usize)>,
    lookups: Lookups,
    pub interfaces: Vec<Arc<Interface>>,
}

impl InterfaceCache {
    pub fn get(&self, texts: &[Text<'_>], macros: &Macros<'_>) -> Option<Arc<CachedExcerpt>> {
        let first = texts.first()?;
        let parsed = self.0.get(first.file).lock().get(&first.offset)?.clone();
        let version_at =
            |offset| texts[texts.partition_point(|text| text.offset <= offset).saturating_sub(1)].version;
        (stretches(texts).eq(parsed.stretches.iter().copied())
            && macros.agree_with(&parsed.lookups, version_at))
        .then_some(parsed)
    }

    pub fn keep(&self, texts: &[Text<'_>], lookups: Lookups, interfaces: &[Arc<Interface>]) {
        let Some(first) = texts.first() else { return };
        let parsed = || {
            Arc::new(CachedExcerpt {
                stretches: stretches(texts).collect(),
                lookups,
                interfaces: interfaces.to_vec(),
            })
        };
        self.0.get(first.file).lock().entry(first.offset).or_insert_with(parsed);
    }
}

fn stretches(texts: &[Text<'_>]) -> impl Iterator<Item = (u32, usize)> {
    texts.iter().map(|text| (text.offset, text.text.len()))
}
