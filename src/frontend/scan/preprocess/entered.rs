//! The files that a unit has entered. Each include asks, so the answer is an index and no hash.

use std::cell::Cell;

use crate::frontend::scan::files::Slot;

thread_local! {
    /// All blank. It is as long as the run has files, so each unit takes it from the last.
    static MARKS: Cell<Vec<Option<bool>>> = Cell::default();
}

/// For each file, whether it may be entered only once.
pub struct Entered {
    marks: Vec<Option<bool>>,
    slots: Vec<Slot>,
}

impl Entered {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { marks: MARKS.take(), slots: Vec::with_capacity(capacity) }
    }

    pub fn get(&self, slot: Slot) -> Option<bool> {
        *self.marks.get(slot.index())?
    }

    /// Says whether the file is new.
    pub fn insert(&mut self, slot: Slot, is_once: bool) -> bool {
        if self.marks.len() <= slot.index() {
            self.marks.resize(slot.index() + 1, None);
        }
        let is_new = self.marks[slot.index()].replace(is_once).is_none();
        if is_new {
            self.slots.push(slot);
        }
        is_new
    }

    pub fn iter(&self) -> impl Iterator<Item = (Slot, bool)> {
        self.slots.iter().filter_map(|slot| Some((*slot, self.get(*slot)?)))
    }
}

impl Drop for Entered {
    fn drop(&mut self) {
        self.slots.iter().for_each(|slot| self.marks[slot.index()] = None);
        MARKS.set(std::mem::take(&mut self.marks));
    }
}
