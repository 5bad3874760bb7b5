//! What git leaves in a file that it could not merge.

use std::sync::LazyLock;

use memchr::memmem::Finder;

/// The offset of the first line that opens a merge conflict.
pub fn first_conflict_marker(text: &str) -> Option<usize> {
    static MARKER: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("<<<<<<<"));
    MARKER.find_iter(text.as_bytes()).find(|at| *at == 0 || text[..*at].ends_with('\n'))
}
