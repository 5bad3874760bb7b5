//! Passes what a target lacks on to the images and programs that link it.

use crate::model::{BuildPlan, OrderedMap};
use crate::project::assemble::link_graph::{linked_into, targets_of};

pub fn spread(plan: &mut BuildPlan) {
    let targets = &mut plan.targets;
    for image in targets.indices() {
        // What is missing from a static library is missing from the link of every image that takes it.
        if targets[image].kind.is_image() {
            let linked = linked_into(image, targets);
            targets[image].is_incomplete = linked.iter().any(|target| targets[*target].is_incomplete);
        }
    }
    for program in &mut plan.programs {
        program.targets = targets_of(program, targets);
        let mut by_name = OrderedMap::default();
        for unseen in program.targets.iter().flat_map(|target| &targets[*target].unseen) {
            by_name.entry(unseen.name()).or_insert(unseen);
        }
        program.unseen = by_name.into_values().cloned().collect();
    }
}
