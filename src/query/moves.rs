//! Tells which items kept their order between two lists, so that as few as possible are said to have moved.

use std::collections::BTreeSet;

/// The indices of a longest rising subsequence.
pub fn longest_rising_run(values: &[usize]) -> BTreeSet<usize> {
    // `ends[n]` is the index of the least value that ends a run of n + 1.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(values.len());
    for (index, value) in values.iter().enumerate() {
        let length = ends.partition_point(|end| values[*end] < *value);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    std::iter::successors(ends.last().copied(), |index| previous[*index]).collect()
}
