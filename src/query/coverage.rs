//! What was read of a program, and what was not.

use std::collections::BTreeSet;

use crate::analysis::Evidence;
use crate::model::{Input, Program, Unseen};
use crate::source::last_component;
use crate::view::{CoverageView, UnseenView};

pub fn coverage(program: &Program, evidence: Evidence<'_>) -> CoverageView {
    let Evidence { plan, facts, .. } = evidence;
    let mut unseen: Vec<_> = program.unseen.iter().map(missing_part).collect();
    let mut read = BTreeSet::new();
    for target in program.targets.iter().map(|target| &plan.targets[*target]) {
        read.extend(target.dependency.as_ref().map(|dependency| dependency.name.as_str()));
        for &id in &target.inputs {
            let input = &plan.inputs[id];
            let owner = &plan.owners[input.owner];
            read.extend(owner.is_vendored.then_some(owner.name.as_str()));
            if facts.is_unread(id, input.file) {
                let part = unread_file(input, evidence);
                unseen.extend((!unseen.contains(&part)).then_some(part));
            }
        }
    }
    for dependency in unseen.iter().filter_map(|part| part.dependency.as_deref()) {
        read.remove(dependency);
    }
    let locked = program.targets.iter().filter(|target| plan.stand_ins.keys.contains_key(*target));
    let from_lock: BTreeSet<_> = locked
        .filter_map(|target| Some(plan.targets[*target].dependency.as_ref()?.name.to_string()))
        .collect();
    let dependencies_read = read.into_iter().map(str::to_owned).collect();
    CoverageView { dependencies_read, from_lock: Vec::from_iter(from_lock), unseen }
}

fn missing_part(unseen: &Unseen) -> UnseenView {
    let dependency = unseen.of_dependency();
    UnseenView {
        name: unseen.name().to_owned(),
        reason: unseen.reason.clone(),
        next_step: unseen.next_step.clone(),
        dependency: dependency.map(|dependency| dependency.name.to_string()),
        version: dependency.and_then(|dependency| dependency.version.clone()),
    }
}

fn unread_file(input: &Input, evidence: Evidence<'_>) -> UnseenView {
    let owner = &evidence.plan.owners[input.owner];
    let path = evidence.sources.name(input.file);
    UnseenView {
        name: if owner.is_vendored { last_component(path) } else { path }.to_owned(),
        reason: "a file that could not be read".to_owned(),
        next_step: None,
        dependency: owner.is_vendored.then(|| owner.name.to_string()),
        version: owner.dependency.as_ref().and_then(|dependency| dependency.version.clone()),
    }
}
