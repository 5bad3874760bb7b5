//! Where the code of one program uses some selectors.

use rustc_hash::FxHashMap;

use super::Evidence;
use crate::link::{Link, ObjectId};
use crate::model::{Name, SelectorUse};

/// The uses of the selectors that were asked about. Building it searches the program's files once, so ask
/// about all selectors together.
#[derive(Default)]
pub struct SelectorIndex {
    uses: FxHashMap<Name, Vec<(ObjectId, SelectorUse)>>,
}

impl SelectorIndex {
    pub fn new(evidence: Evidence<'_>, link: &Link<'_>, selectors: &[&str]) -> Self {
        let mut index = Self::default();
        if selectors.is_empty() {
            return index;
        }
        let units: Vec<_> = link.objects.iter().map(|object| object.unit).collect();
        for (object, uses) in link.objects.indices().zip(evidence.code.selector_uses(&units, selectors)) {
            for found in uses {
                index.uses.entry(found.selector.clone()).or_default().push((object, found));
            }
        }
        index
    }

    /// Each use with the linked object that holds it, in link order. A use in a header, as in a macro, is
    /// given once for every object that includes the header.
    pub fn uses(&self, selector: &str) -> &[(ObjectId, SelectorUse)] {
        self.uses.get(selector).map_or(&[], Vec::as_slice)
    }
}
