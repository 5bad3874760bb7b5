//! What git leaves in a file that it could not merge.

use std::sync::LazyLock;

use memchr::memmem::Finder;

/// Where a source's first whole conflict starts. A lone marker may be art in a comment.
pub fn merge_conflict(text: &str) -> Option<usize> {
    let start = first_conflict_marker(text)?;
    text[start..].split_once("\n=======\n")?.1.contains(">>>>>>> ").then_some(start)
}

/// The offset of the first line that opens a merge conflict.
pub fn first_conflict_marker(text: &str) -> Option<usize> {
    static MARKER: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("<<<<<<<"));
    MARKER.find_iter(text.as_bytes()).find(|at| *at == 0 || text[..*at].ends_with('\n'))
}
