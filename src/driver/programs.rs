//! Simulates and checks the programs of a plan a few at a time, so that memory does not grow with their number.

use rustc_hash::FxHashMap;

use super::hosts;
use crate::analysis::{self, Evidence};
use crate::finding::Finding;
use crate::model::{Problem, Program};
use crate::view::SummaryView;
use crate::{check, query};

/// How many programs are in memory at once. They are simulated in parallel.
const BATCH_SIZE: usize = 16;

/// What is left of the programs once their launches are dropped.
#[derive(Default)]
pub struct CheckedPrograms {
    /// The findings of all programs, each once.
    pub findings: Vec<Finding>,
    /// A summary for each program of the plan.
    pub summaries: Vec<SummaryView>,
    pub problems: Vec<Problem>,
}

pub fn check_all(evidence: Evidence<'_>) -> CheckedPrograms {
    let programs = &evidence.plan.programs;
    let guests = hosts::guests(evidence);
    let simulated: Vec<usize> = (0..programs.len()).filter(|index| !guests.contains_key(index)).collect();

    let mut checked = CheckedPrograms::default();
    let mut summaries = FxHashMap::default();
    for indices in simulated.chunks(BATCH_SIZE) {
        let batch: Vec<Program> = indices.iter().map(|index| programs[*index].clone()).collect();
        let (simulation, of_processes) =
            analysis::simulate_beside(evidence, &batch, |process| check::of_process(evidence, process));
        let (findings, of_batch) =
            rayon::join(|| check::of_launches(&simulation, of_processes), || query::summaries(&simulation));
        summaries.extend(indices.iter().copied().zip(of_batch));
        checked.problems.extend(simulation.problems);
        checked.findings.extend(findings);
        check::merge_repeats(&mut checked.findings, evidence);
    }
    check::lower_variants(&mut checked.findings);

    for (index, program) in programs.iter().enumerate() {
        checked.summaries.push(match guests.get(&index) {
            Some(guest) => {
                guest.share_findings(program, &mut checked.findings, evidence.plan);
                guest.summary(program, &summaries[&guest.host], evidence.plan)
            }
            None => summaries[&index].clone(),
        });
    }
    if !guests.is_empty() {
        let positions: FxHashMap<_, _> = programs.iter().map(|program| &program.name).zip(0..).collect();
        for finding in &mut checked.findings {
            finding.programs.sort_by_key(|name| positions[name]);
        }
    }
    checked
}
