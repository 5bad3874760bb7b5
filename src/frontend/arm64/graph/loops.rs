//! The order of a graph's blocks, and its loops.

use std::collections::BTreeSet;

use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};

use super::BlockId;
use crate::frontend::arm64::Failure;

/// How many blocks all of a function's loops may hold together. Nested loops count theirs again.
const MAX_BLOCKS_IN_LOOPS: usize = 200_000;

/// The addresses that `start` leads to. Of two successors, the one that is listed first comes first where it can.
pub fn reverse_postorder(start: u64, successors: impl Fn(u64) -> Vec<u64>) -> Vec<u64> {
    let (mut order, mut seen) = (Vec::new(), FxHashSet::from_iter([start]));
    let mut stack = vec![(start, successors(start))];
    while let Some((address, unvisited)) = stack.last_mut() {
        match unvisited.pop() {
            Some(next) if seen.insert(next) => stack.push((next, successors(next))),
            Some(_) => {}
            None => {
                order.push(*address);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

/// For each block that a later one jumps back to, the blocks from which that jump can be reached.
pub fn find(
    successors: &IndexVec<BlockId, Vec<BlockId>>,
) -> Result<FxHashMap<BlockId, Vec<BlockId>>, Failure> {
    let mut predecessors: IndexVec<BlockId, Vec<BlockId>> = index_vec![Vec::new(); successors.len()];
    for (block, targets) in successors.iter_enumerated() {
        targets.iter().for_each(|target| predecessors[*target].push(block));
    }
    let (mut loops, mut total) = (FxHashMap::default(), 0);
    for (header, sources) in predecessors.iter_enumerated() {
        if sources.iter().all(|source| *source < header) {
            continue;
        }
        let (mut body, mut waiting) = (BTreeSet::from([header]), sources.clone());
        while let Some(block) = waiting.pop() {
            if block > header && body.insert(block) {
                waiting.extend(&predecessors[block]);
            }
        }
        total += body.len();
        if total > MAX_BLOCKS_IN_LOOPS {
            return Err(Failure::TooComplex);
        }
        loops.insert(header, Vec::from_iter(body));
    }
    Ok(loops)
}
