//! A table with a value for each file, which any thread may reach without a lock.

use crate::source::FileId;

#[derive(Default)]
pub struct PerFile<T>(boxcar::Vec<T>);

impl<T: Default> PerFile<T> {
    pub fn get(&self, id: FileId) -> &T {
        loop {
            match self.0.get(id.index()) {
                Some(value) => return value,
                // Another thread may be growing the table too. A spare slot does no harm.
                None => _ = self.0.push(T::default()),
            }
        }
    }
}
