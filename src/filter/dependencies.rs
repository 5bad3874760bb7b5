//! The user cannot edit a dependency, so a warning wholly inside one is only a note. So is an error whose harm
//! stays inside that dependency's own classes.
//!
//! This runs after the rule levels are applied: a rule that a team makes an error is one in dependencies too.

use crate::analysis::Evidence;
use crate::finding::{Finding, Severity};
use crate::source::At;

pub fn lower(findings: &mut [Finding], evidence: &Evidence<'_>) {
    let Evidence { plan, config, .. } = evidence;
    if !plan.owners.iter().any(|owner| owner.is_vendored) {
        return;
    }
    let owners = evidence.owners_by_file();
    for finding in findings.iter_mut().filter(|finding| finding.severity != Severity::Note) {
        let involved: Vec<_> = finding.labels().filter_map(|label| owners.get(&label.place.file)).collect();
        let Some(&&id) = involved.first() else { continue };
        let is_made_an_error = config.levels.get(finding.rule) == Some(&Some(Severity::Error));
        let is_contained =
            finding.severity == Severity::Warning || (finding.harmed_owner == Some(id) && !is_made_an_error);
        let owner = &plan.owners[id];
        let note = if is_contained && owner.is_vendored && involved.iter().all(|other| **other == id) {
            format!("a note, since all of it is inside the dependency {}", owner.name)
        } else if is_hazard_in_binary(finding) && involved.iter().all(|id| plan.owners[**id].is_vendored) {
            "a note, since all of it is inside dependencies".to_owned()
        } else {
            continue;
        };
        finding.severity = Severity::Note;
        finding.notes.push(note);
    }
}

/// Whether a warning is of a hazardous call in machine code. One closed SDK is often several binaries, each with an
/// owner of its own.
fn is_hazard_in_binary(finding: &Finding) -> bool {
    finding.severity == Severity::Warning
        && finding.rule.ends_with("-before-main")
        && matches!(finding.primary.place.at, At::Address(_))
}
