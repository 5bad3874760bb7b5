//! What the HTML page shows besides the programs' views and the findings.

use rayon::prelude::*;

use super::{call_trees, each_program};
use crate::analysis::Simulation;
use crate::finding::Finding;
use crate::model::{Name, RuntimeEra};
use crate::view::{ProgramDetailView, ProgramView};

/// Adds the call trees and the answers about classes to each view of [`super::programs`].
pub fn with_details(
    programs: Vec<ProgramView>,
    simulation: &Simulation<'_>,
    era: RuntimeEra,
) -> Vec<ProgramDetailView> {
    let classes = each_program(simulation, |program| program.every_class(era));
    let parts = (programs, call_trees(simulation), classes).into_par_iter();
    parts.map(|(program, call_trees, classes)| ProgramDetailView { program, call_trees, classes }).collect()
}

/// The owner of each finding: that of the first of its places that has one.
pub fn finding_owners(findings: &[Finding], simulation: &Simulation<'_>) -> Vec<Option<Name>> {
    let evidence = simulation.evidence;
    let owners = evidence.owners_by_file();
    let owner = |finding: &Finding| finding.labels().find_map(|label| owners.get(&label.place.file).copied());
    findings.iter().map(|finding| Some(evidence.plan.owners[owner(finding)?].name.clone())).collect()
}
