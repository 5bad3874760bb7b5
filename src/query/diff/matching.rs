//! Pairs the items of two lists.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

/// Two lists paired by name. The nth of a name in one goes with the nth of that name in the other.
pub struct Matching<'a, Item> {
    /// The old and new item of each pair, in the order of the new list.
    pub both: Vec<(&'a Item, &'a Item)>,
    /// For each pair, the position of its old item in the old list.
    pub old_positions: Vec<usize>,
    pub only_old: Vec<&'a Item>,
    pub only_new: Vec<&'a Item>,
}

impl<'a, Item> Matching<'a, Item> {
    pub fn of(old: &'a [Item], new: &'a [Item], name: impl Fn(&Item) -> &String) -> Self {
        let mut waiting: FxHashMap<&String, Vec<usize>> = FxHashMap::default();
        for (index, item) in old.iter().enumerate().rev() {
            waiting.entry(name(item)).or_default().push(index);
        }
        let (mut both, mut old_positions, mut only_new) = (Vec::new(), Vec::new(), Vec::new());
        for item in new {
            match waiting.get_mut(name(item)).and_then(Vec::pop) {
                Some(index) => {
                    both.push((&old[index], item));
                    old_positions.push(index);
                }
                None => only_new.push(item),
            }
        }
        let left: BTreeSet<usize> = waiting.into_values().flatten().collect();
        Self { both, old_positions, only_old: left.into_iter().map(|index| &old[index]).collect(), only_new }
    }
}
