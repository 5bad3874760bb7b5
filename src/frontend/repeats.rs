//! The inputs whose code another input already holds. Reading both would find everything twice.

use index_vec::{IndexVec, index_vec};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::batch::Batch;
use super::reader::UnitCode;
use super::rewrite;
use crate::model::{Basis, BuildPlan, InputId, InputKind, LinkOrder, Unit};
use crate::source::{FileId, Sources};

pub(super) fn inputs(plan: &BuildPlan, batches: &[Batch<'_>], sources: &Sources) -> FxHashSet<InputId> {
    included_sources(plan, batches, sources)
        .into_iter()
        .chain(rewritten_copies(plan, batches, sources))
        .collect()
}

/// Picks which to leave out where a run has both a source and the rewriter's output for it. The one that
/// is more surely linked stays, or else the source. A build that lists both keeps both.
fn rewritten_copies(plan: &BuildPlan, batches: &[Batch<'_>], sources: &Sources) -> Vec<InputId> {
    let was_read = |batch: &&Batch<'_>| matches!(batch.units.first(), Some((_, UnitCode::Read { .. })));
    let inputs = batches.iter().filter(was_read).flat_map(|batch| batch.inputs.iter().copied());
    let mut outputs: FxHashMap<FileId, Vec<InputId>> = FxHashMap::default();
    for id in inputs.filter(|id| plan.inputs[*id].kind == InputKind::Source) {
        for original in rewrite::originals(plan.inputs[id].file, sources) {
            outputs.entry(original).or_default().push(id);
        }
    }
    if outputs.is_empty() {
        return Vec::new();
    }

    let (unlinked, assumed, listed) = (0, 1, 2);
    let mut standing: IndexVec<InputId, u8> = index_vec![unlinked; plan.inputs.len()];
    for (id, target) in plan.targets.iter_enumerated() {
        if !plan.programs.iter().any(|program| program.root == id && program.basis == Basis::Unlinked) {
            let level = if matches!(target.order, LinkOrder::Known(_)) { listed } else { assumed };
            target.inputs.iter().for_each(|input| standing[*input] = level.max(standing[*input]));
        }
    }
    let pairs = plan.inputs.iter_enumerated().flat_map(|(source, input)| {
        outputs.get(&input.file).into_iter().flatten().map(move |output| (source, *output))
    });
    let copy = |(source, output): (InputId, InputId)| match standing[output] > standing[source] {
        true => Some(source),
        false => (standing[output] < listed).then_some(output),
    };
    pairs.filter_map(copy).collect()
}

/// The sources that another source includes, and that no project says are compiled too.
fn included_sources(plan: &BuildPlan, batches: &[Batch<'_>], sources: &Sources) -> Vec<InputId> {
    let mut is_compiled = vec![false; sources.count()];
    plan.inputs.iter().for_each(|input| is_compiled[input.file.index()] = true);
    let units = || batches.par_iter().flat_map_iter(|batch| &batch.units).map(|(unit, _)| unit);
    // The last list is the unit's own; any before it are a prefix header's.
    let sources_in = |unit: &Unit| {
        let own = unit.includes.last().map_or(&[][..], |list| list);
        own.iter().copied().filter(|file| is_compiled[file.index()]).collect::<Vec<_>>()
    };
    let included: FxHashSet<FileId> = units().flat_map_iter(sources_in).collect();
    if included.is_empty() {
        return Vec::new();
    }
    let included: FxHashSet<FileId> =
        units().filter(|unit| !included.contains(&unit.file)).flat_map_iter(sources_in).collect();
    let known = plan.targets.iter().filter(|target| matches!(target.order, LinkOrder::Known(_)));
    let listed: FxHashSet<InputId> = known.flat_map(|target| &target.inputs).copied().collect();
    plan.inputs
        .indices()
        .filter(|id| included.contains(&plan.inputs[*id].file) && !listed.contains(id))
        .collect()
}
