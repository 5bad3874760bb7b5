//! A program with all that a reader of the HTML page can open or look up.

use super::{CallTreeView, ProgramView, WhyView};

pub struct ProgramDetailView {
    pub program: ProgramView,
    /// The tree of each root, in launch order.
    pub call_trees: Vec<CallTreeView>,
    /// What `why` says of each class, the system's included.
    pub classes: Vec<WhyView>,
}
