//! Collections whose order never follows a hash, so that output does not either.

use std::hash::Hash;

/// A map that keeps its keys in the order in which they came.
pub type OrderedMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
pub type OrderedSet<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;

/// The starts and all that `next` leads to from them, each once, nearest first.
pub fn breadth_first<T: Copy + Eq + Hash, Next: IntoIterator<Item = T>>(
    starts: impl IntoIterator<Item = T>,
    next: impl Fn(T) -> Next,
) -> Vec<T> {
    let mut reached = OrderedSet::from_iter(starts);
    let mut visited = 0;
    while let Some(&item) = reached.get_index(visited) {
        reached.extend(next(item));
        visited += 1;
    }
    Vec::from_iter(reached)
}
