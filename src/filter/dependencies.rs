//! The user cannot edit a dependency, so a warning wholly inside one is only a note.
//!
//! This runs after the rule levels are applied: a rule that a team makes an error is one in dependencies too.

use rustc_hash::FxHashMap;

use crate::analysis::Evidence;
use crate::finding::{Finding, Severity};
use crate::model::OwnerId;
use crate::source::FileId;

pub fn lower(findings: &mut [Finding], evidence: &Evidence<'_>) {
    let Evidence { plan, facts, .. } = evidence;
    if !plan.owners.iter().any(|owner| owner.is_vendored) {
        return;
    }
    let mut owners: FxHashMap<FileId, OwnerId> = FxHashMap::default();
    owners.reserve(plan.inputs.len());
    for (input, units) in plan.inputs.iter().zip(&facts.units_of_input) {
        owners.extend(
            units
                .iter()
                .map(|unit| facts.units[*unit].file)
                .chain([input.file])
                .map(|file| (file, input.owner)),
        );
    }
    for finding in findings.iter_mut().filter(|finding| finding.severity == Severity::Warning) {
        // A header has no owner of its own.
        let involved: Vec<_> = finding.labels().filter_map(|label| owners.get(&label.place.file)).collect();
        if let Some(owner) = involved.first().map(|owner| &plan.owners[**owner])
            && owner.is_vendored
            && involved.iter().all(|other| *other == involved[0])
        {
            finding.severity = Severity::Note;
            finding.notes.push(format!("a note, since all of it is inside the dependency {}", owner.name));
        }
    }
}
