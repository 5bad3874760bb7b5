//! The files that a unit has entered. Every include asks, so they are kept in an array by file id.

use std::cell::Cell;

use crate::source::FileId;

thread_local! {
    /// A blank array with a slot for every file. Each unit reuses it, since making one takes long.
    static MARKS: Cell<Vec<Option<bool>>> = Cell::default();
}

/// For each file, whether it may be entered only once.
pub struct Entered {
    marks: Vec<Option<bool>>,
    ids: Vec<FileId>,
}

impl Entered {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { marks: MARKS.take(), ids: Vec::with_capacity(capacity) }
    }

    pub fn get(&self, id: FileId) -> Option<bool> {
        *self.marks.get(id.index())?
    }

    pub fn insert(&mut self, id: FileId, is_once: bool) {
        if self.marks.len() <= id.index() {
            self.marks.resize(id.index() + 1, None);
        }
        if self.marks[id.index()].replace(is_once).is_none() {
            self.ids.push(id);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, bool)> {
        self.ids.iter().filter_map(|id| Some((*id, self.get(*id)?)))
    }
}

impl Drop for Entered {
    fn drop(&mut self) {
        self.ids.iter().for_each(|id| self.marks[id.index()] = None);
        MARKS.set(std::mem::take(&mut self.marks));
    }
}
