//! The rules.

use crate::analysis::Simulation;
use crate::finding::Finding;

/// The findings of the rules for which `is_enabled` holds, each once, in path and line order.
pub fn run(_simulation: &Simulation<'_>, _is_enabled: &(dyn Fn(&str) -> bool + Sync)) -> Vec<Finding> {
    unimplemented!()
}
