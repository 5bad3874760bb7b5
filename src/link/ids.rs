//! Positions in the tables of a [`Link`](super::Link).

use index_vec::Idx;

index_vec::define_index_type! {
    pub struct ImageId = u32;
}

index_vec::define_index_type! {
    pub struct ObjectId = u32;
}

index_vec::define_index_type! {
    pub struct ClassId = u32;
}

index_vec::define_index_type! {
    pub struct CategoryId = u32;
}

/// Consecutive ids, such as those of one image's classes. A `Range` of ids cannot be iterated.
#[derive(Clone, Copy)]
pub struct IdRange<Id> {
    pub start: Id,
    pub end: Id,
}

impl<Id: Idx> IdRange<Id> {
    pub fn iter(self) -> impl Iterator<Item = Id> + Clone {
        (self.start.index()..self.end.index()).map(Id::from_usize)
    }

    pub fn contains(self, id: Id) -> bool {
        (self.start..self.end).contains(&id)
    }

    pub fn len(self) -> usize {
        self.end.index() - self.start.index()
    }
}
