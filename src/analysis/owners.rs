//! Which owner each compiled file belongs to.

use rustc_hash::FxHashMap;

use super::Evidence;
use crate::model::OwnerId;
use crate::source::FileId;

impl Evidence<'_> {
    /// The owner of each source and binary. A header has no owner of its own.
    pub fn owners_by_file(&self) -> FxHashMap<FileId, OwnerId> {
        let mut owners = FxHashMap::default();
        owners.reserve(self.plan.inputs.len());
        for (input, units) in self.plan.inputs.iter().zip(&self.facts.units_of_input) {
            let files = units.iter().map(|unit| self.facts.units[*unit].file).chain([input.file]);
            owners.extend(files.map(|file| (file, input.owner)));
        }
        owners
    }
}
